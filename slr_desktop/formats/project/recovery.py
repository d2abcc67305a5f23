"""A copy of unsaved work that outlives a crash.

The copy is a folder with two projects in it. The base holds the whole table, and is written only
when rows or columns come or go. The patch holds the rows changed since, with the settings and the
view, and names its base. Replacing the patch is the one step that makes a snapshot count.

A base is read from the live table on another thread, so it may catch half of an edit. That edit's
rows are in the next patch, and no patch names the base before then.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from slr_desktop.formats.project.archive import Project, ProjectError, read_project, write_project
from slr_desktop.formats.project.typed_json import decoded
from slr_desktop.formats.writing import WriteError
from slr_desktop.model.document import Document
from slr_desktop.model.snapshot import Snapshot
from slr_desktop.model.steps import ChangeSettings, Edit, PutCells, SetMark
from slr_desktop.model.table import NO_ROWS, Kind, Rows, Table

PATCH = "patch.slr"
MAX_PATCH_CELLS = 2**16


@dataclass(frozen=True)
class WorkName:
    """What the work was called, and the project file it was last saved in."""

    name: str
    path: Path | None = None
    stamp: str = ""
    """Of that file when it was last read or written."""


@dataclass(frozen=True)
class RecoveryCopy:
    folder: Path
    origin: WorkName
    time: datetime


@dataclass(frozen=True)
class _PatchNote:
    """What a patch holds in place of a window's layout."""

    base: str
    rows: tuple[int, ...]
    origin: WorkName
    view: dict[str, Any]


class Journal:
    """Keeps the copy of one document, in a folder of its own.

    All but the writing belongs to the thread that edits.
    """

    def __init__(self, folder: Path, document: Document) -> None:
        self._folder, self._document = folder, document
        self._generation = 0
        self._changed: list[Rows] | None = None
        """The rows edited since the base was begun; None when a new base is needed."""
        self._label_counts: list[int] = []
        self._noted = document.revision
        self._written = self._committed = ""

    def note(self, edit: Edit) -> None:
        """Call this for every edit, undo and redo."""
        self._noted += 1
        for step in edit.steps:
            if isinstance(step, PutCells | SetMark) and self._changed is not None:
                self._changed.append(step.rows)
            elif not isinstance(step, ChangeSettings):
                self._changed = None

    def prepare(self, origin: WorkName, view: dict[str, Any]) -> Callable[[], bool]:
        """The next write, to be run on any thread and finished before another is prepared.

        It returns False if an edit overtook it; then the earlier snapshot stands until the next.
        """
        document, snapshot = self._document, Snapshot(self._document)
        rows, base = self._patch_rows(), None
        if rows is None:
            rows, base = NO_ROWS, self._begin_base()
        name = self._base_name
        note = {"base": name, "rows": rows.tolist(), "origin": vars(origin), "view": view}
        patch = Project(_patch_table(document.table, rows), document.settings, note)

        def write() -> bool:
            if base is not None:
                self._write_base(name, base)
                if not snapshot.is_current:
                    return False
            write_project(self._folder / PATCH, patch)
            self._committed = name
            self._drop_unused_bases()
            return True

        return write

    @property
    def _base_name(self) -> str:
        return f"base-{self._generation}.slr"

    def _patch_rows(self) -> Rows | None:
        table = self._document.table
        if self._changed is None or self._written != self._base_name:
            return None
        # An edit that failed is never noted, yet the base may have caught it half done.
        if self._noted != self._document.revision:
            return None
        if sum(map(len, self._changed)) * len(table.columns) > MAX_PATCH_CELLS:
            return None
        # A patch holds a text cell's code alone, so the base must know every label.
        if self._label_counts != [len(column.labels) for column in table.columns]:
            return None
        self._changed = [np.unique(np.concatenate([NO_ROWS, *self._changed]))]
        return self._changed[0]

    def _begin_base(self) -> Project:
        table = self._document.table
        self._generation += 1
        self._changed, self._noted = [], self._document.revision
        self._label_counts = [len(column.labels) for column in table.columns]
        return Project(table.view(), self._document.settings)

    def _write_base(self, name: str, base: Project) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise WriteError(f"Could not make “{self._folder}”: {error.strerror}.") from error
        self._drop_unused_bases()
        write_project(self._folder / name, base)
        self._written = name

    def _drop_unused_bases(self) -> None:
        for path in self._folder.glob("base-*"):
            if path.name != self._committed:
                with suppress(OSError):
                    path.unlink()


def find_copy(folder: Path) -> RecoveryCopy | None:
    """What a folder holds, without reading its table; None if no snapshot was completed."""
    try:
        note = decoded(_PatchNote, read_project(folder / PATCH).view)
    except ValueError:
        return None
    if not (folder / note.base).is_file():
        return None
    return RecoveryCopy(
        folder, note.origin, datetime.fromtimestamp((folder / PATCH).stat().st_mtime)
    )


def recover(folder: Path) -> Project:
    patch = read_project(folder / PATCH)
    note = decoded(_PatchNote, patch.view)
    table = read_project(folder / note.base).table
    changed, rows = patch.table.columns, np.array(note.rows, np.intp)
    if len(changed) != len(table.columns) or (rows >= len(table)).any():
        raise ProjectError("The copy of the unsaved work is damaged.")
    for column, cells in zip(table.columns, changed, strict=True):
        column.put(rows, replace(cells, labels=column.labels))
    table.excluded[rows], table.drawn[rows] = patch.table.excluded, patch.table.drawn
    return Project(table, patch.settings, note.view)


def _patch_table(table: Table, rows: Rows) -> Table:
    """Those rows, with text cells as bare codes."""
    taken = table.take(rows)
    bare = [replace(column, kind=Kind.NUMBER, labels=[]) for column in taken.columns]
    return replace(taken, columns=bare)
