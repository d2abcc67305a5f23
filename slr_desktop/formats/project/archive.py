"""The `.slr` project: a zip of versioned JSON and Parquet. docs/project-file.md describes it."""

from __future__ import annotations

import json
import os
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from slr_desktop import __version__
from slr_desktop.formats.project.migrations import migrated
from slr_desktop.formats.project.rows import TableLayout, layout_of, read_rows, write_rows
from slr_desktop.formats.project.typed_json import decoded, strict_json
from slr_desktop.formats.reading.limits import check_bytes, check_shape
from slr_desktop.formats.writing import safely_written
from slr_desktop.model.errors import InputError, Progress, no_progress
from slr_desktop.model.fingerprint import fingerprint
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Table

FORMAT = "slr-desktop-project"
VERSION = 2
_MOST_PASTED_SAVED = 200_000
MANIFEST = "project.json"
MAX_MANIFEST_BYTES = 2**27


class ProjectError(InputError):
    """The file is not a project that this version can open."""


@dataclass(frozen=True, eq=False)
class Project:
    table: Table
    settings: Settings = field(default_factory=Settings)
    view: dict[str, Any] = field(default_factory=dict)
    """The window's layout, as JSON values: the zoom, the open tab."""


def write_project(path: Path, project: Project, progress: Progress = no_progress) -> None:
    """`progress` is last called after the last cell was read, and may still call the save off."""
    layout = layout_of(project.table)
    _check_shape(layout)
    manifest = strict_json(
        {
            "format": FORMAT,
            "version": VERSION,
            "written_by": f"SLR Desktop {__version__}",
            "table": asdict(layout),
            "settings": asdict(_as_saved(project, path.parent)),
            "view": project.view,
        }
    )
    with safely_written(path) as file, ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, manifest, ZIP_DEFLATED)
        write_rows(archive, project.table, layout, progress)
        # Nothing is saved that could not be opened again.
        _check_size(archive)
        progress(1.0)


def read_project(path: Path, progress: Progress = no_progress) -> Project:
    try:
        file = path.open("rb")
    except OSError as error:
        raise ProjectError(f"Could not open “{path.name}”: {error.strerror}.") from error
    try:
        with file:
            check_bytes(os.fstat(file.fileno()).st_size, "on disk")
            if file.read(2) != b"PK":
                raise InputError("It is not an SLR Desktop project.")
            with ZipFile(file) as archive:
                return _read(archive, path.parent, progress)
    except InputError as error:
        raise ProjectError(f"Could not open “{path.name}”. {error}") from error
    # RuntimeError is how zipfile meets a password, and json a bottomless nesting.
    except (BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, RuntimeError) as error:
        raise ProjectError(f"Could not open “{path.name}”. It is damaged or cut short.") from error
    except MemoryError as error:
        raise ProjectError(f"There is not enough memory to open “{path.name}”.") from error


def _as_saved(project: Project, folder: Path) -> Settings:
    if (source := project.settings.source) is None:
        return project.settings
    path, pasted = source.path, source.pasted
    try:
        # A full path would tell whoever is given the project about its author's folders.
        path = path and os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:  # On another Windows drive there is no relative path, so Reload will ask.
        path = None
    # A note's button needs the pasted text, but rows that were since deleted must not be saved.
    is_needed = pasted and len(pasted) < _MOST_PASTED_SAVED and any(n.choices for n in source.notes)
    if not (is_needed and fingerprint(project.table) == source.fingerprint):
        pasted = None
    return replace(project.settings, source=replace(source, path=path, pasted=pasted))


def _read(archive: ZipFile, folder: Path, progress: Progress) -> Project:
    manifest = _manifest(archive)
    layout = decoded(TableLayout, manifest["table"])
    settings = decoded(Settings, manifest["settings"])
    if (source := settings.source) and source.path:
        path = os.path.normpath(folder.absolute() / source.path)
        settings = replace(settings, source=replace(source, path=path))
    view = decoded(dict, manifest["view"])
    _check_shape(layout)
    table = read_rows(archive, layout, progress)
    settings.check_against(table)
    return Project(table, settings, view)


def _manifest(archive: ZipFile) -> dict[str, Any]:
    if MANIFEST not in archive.namelist():
        raise InputError("It is not an SLR Desktop project.")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in archive.infolist()):
        raise ValueError("unknown compression")
    _check_size(archive)
    manifest = json.loads(archive.read(MANIFEST))
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError("It is not an SLR Desktop project.")
    if (version := decoded(int, manifest["version"])) > VERSION:
        raise InputError(
            f"It was saved by a newer SLR Desktop, in format {version}; this one reads up to "
            f"format {VERSION}. Update SLR Desktop to open it."
        )
    return migrated(manifest, version)


def _check_shape(layout: TableLayout) -> None:
    check_shape(layout.rows, len(layout.columns))


def _check_size(archive: ZipFile) -> None:
    check_bytes(sum(entry.file_size for entry in archive.infolist()), "unpacked")
    if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise InputError(f"Its settings and view take more than {MAX_MANIFEST_BYTES >> 20} MB.")
