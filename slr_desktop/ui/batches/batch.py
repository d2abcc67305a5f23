"""Files under the same settings. The row of the one that is open follows its edits."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from slr_desktop.formats.exports.batch import FileResult
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.formats.project import read_project
from slr_desktop.formats.reading.reader import Reader
from slr_desktop.formats.reuse import MOST_FILES, Template
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.ui.files.projects import SUFFIX, stamp_of
from slr_desktop.ui.session import Origin
from slr_desktop.ui.shell import Shell

_TASK = "open"


def _result_of(path: Path, document: Callable[[], Document]) -> FileResult:
    try:
        return FileResult.of(path, ExportedFit.of(document(), path.name))
    except (InputError, MemoryError) as error:
        return FileResult.failed(path, error)


def _fit_all(
    like: Template | Path, paths: list[Path], progress: Progress
) -> tuple[Template, list[FileResult]]:
    if isinstance(like, Path):
        project = read_project(like)
        like = Template.of(project.table, project.settings)
    results = []
    for done, path in enumerate(paths):

        def share(own: float, done: int = done) -> None:
            progress((done + own) / len(paths))

        share(0)
        results.append(_result_of(path, partial(like.document, Reader(path), share)))
    return like, results


def _read_one(like: Template, path: Path, progress: Progress) -> Document:
    try:
        return like.document(Reader(path), progress)
    except InputError as error:
        raise InputError(f"The settings cannot be used with “{path.name}”. {error}") from error


class Batch(QObject):
    changed = Signal()

    def __init__(self, shell: Shell, may_discard: Callable[[], bool]) -> None:
        super().__init__(shell.frame)
        self._shell, self._session, self._may_discard = shell, shell.session, may_discard
        self._like: Template | None = None
        self._kept: list[FileResult] = []
        """As each file was read, or last saved."""
        self._projects: dict[int, Path] = {}
        self._live: FileResult | None = None
        self.open_place: int | None = None
        self._session.replaced.connect(self._leave)
        self._session.settled.connect(self._follow)
        self._session.caught_up.connect(self._follow)
        self._session.history.cleanChanged.connect(self._follow)

    @property
    def results(self) -> list[FileResult]:
        live = self._live
        return [
            live if live and at == self.open_place else each for at, each in enumerate(self._kept)
        ]

    def start(self, paths: list[Path]) -> None:
        """A project among them gives the settings; otherwise the open work does."""
        session = self._session
        projects = [each for each in paths if each.suffix.lower() == SUFFIX]
        paths = sorted((each for each in paths if each not in projects), key=_in_counting_order)
        if len(projects) > 1 or not paths:
            raise InputError("Give tables, and at most one project for their settings.")
        if len(paths) > MOST_FILES:
            raise InputError(f"Give at most {MOST_FILES:,} files at a time.")
        if not projects and (
            not len(session.table) or (session.origin.example and not session.settings.source)
        ):
            raise InputError(
                "Several files are fitted with the settings of the open work. "
                "Open one of them or a project first."
            )
        like = projects[0] if projects else Template.of(session.table, session.settings)
        if len(paths) == 1 and isinstance(like, Template):
            show = partial(self._show, None, Origin(paths[0].name), session.view_state()["drawer"])
            session.run_task(
                _TASK, f"Reading {paths[0].name}", partial(_read_one, like, paths[0]), show
            )
        else:
            session.run_task(_TASK, "Fitting the files", partial(_fit_all, like, paths), self._list)

    def _list(self, fitted: tuple[Template, list[FileResult]]) -> None:
        (self._like, self._kept), self._projects = fitted, {}
        self._leave()
        self._shell.drawer.provide("files", True)
        self._shell.drawer.open("files")

    def close(self) -> None:
        self._like, self._kept = None, []
        self._leave()
        self._shell.drawer.provide("files", False)

    def document(self, place: int, progress: Progress) -> Document:
        """As it stands in the list, which is why a file that has changed since is refused."""
        if place == self.open_place:
            return self._session.document
        if place in self._projects:
            project = read_project(self._projects[place], progress)
            return Document(project.table, project.settings)
        assert self._like is not None
        path, listed, *_ = self._kept[place]
        document = _read_one(self._like, path, progress)
        if listed and listed.settings.source != document.settings.source:
            raise InputError(f"“{path.name}” has changed since it was listed. Use it anew.")
        return document

    def open(self, place: int) -> None:
        if place != self.open_place:
            path, saved = self._kept[place].path, self._projects.get(place)
            origin = (
                Origin(saved.name, project=saved, stamp=stamp_of(saved))
                if saved
                else Origin(path.name)
            )
            show = partial(self._show, place, origin, "files")
            self._session.run_task(
                _TASK, f"Reading {path.name}", partial(self.document, place), show
            )

    def _show(
        self, place: int | None, origin: Origin, page: str | None, document: Document
    ) -> None:
        if self._may_discard():
            self._session.load(document, origin, {"drawer": page})
            self.open_place = place
            self._follow()

    def _leave(self) -> None:
        self.open_place = self._live = None
        self.changed.emit()

    def _follow(self) -> None:
        session, place = self._session, self.open_place
        if place is None or not session.document.result.is_checked:
            return
        self._live = _result_of(self._kept[place].path, lambda: session.document)
        if session.origin.project and not session.is_unsaved:
            self._kept[place], self._projects[place] = self._live, session.origin.project
        self.changed.emit()


def _in_counting_order(path: Path) -> list[str]:
    """Week 2 comes before week 10."""
    return [
        part.zfill(20) if part.isdecimal() else part
        for part in re.split(r"(\d+)", str(path).casefold())
    ]
