"""The open document as the window sees it: its undo history, selection and current result.

Gestures come in here, and views listen here. No view talks to another.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from slr_desktop.formats.questions import ColumnsAsked
from slr_desktop.model import edits
from slr_desktop.model.document import Document, Drag
from slr_desktop.model.errors import NO_MEMORY, Cancelled, InputError, Progress
from slr_desktop.model.points import BLOCK_ROWS, Chunk, Points
from slr_desktop.model.questions import Questions
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Settings
from slr_desktop.model.snapshot import Snapshot
from slr_desktop.model.steps import Edit, ReplaceTable
from slr_desktop.model.table import NO_ROWS, Rows, Table
from slr_desktop.ui.history import History, Step
from slr_desktop.ui.jobs import Worker
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.refitter import Refitter
from slr_desktop.ui.waiting import wait_for

T = TypeVar("T")
_MOST_LIVE_SAMPLES = 40
_QUICK_CELLS = 2_000_000
"""An edit of any kind to a table of so many is over before anyone waits."""
EXPORTING = "Exporting"
"""The title of a task that closing the window must not silently end."""


@dataclass(frozen=True)
class Origin:
    """What the document is called, and where it is saved."""

    title: str = "Untitled"
    example: bool = False
    project: Path | None = None
    stamp: str = ""
    """Of the project's file when it was last read or written."""


class Change(NamedTuple):
    edit: Edit
    rows: Rows | None
    """The points changed in place; None when anything may have changed."""
    before: Chunk | None
    """What those were, if they are few."""
    renumbers: bool
    """Whether a point’s number may mean another point now."""
    replayed: bool = False
    """By an undo or a redo."""


class Session(QObject):
    replaced = Signal()
    """Another document was loaded."""
    edited = Signal(object)
    """With a `Change`, after an edit, an undo or a redo."""
    refitted = Signal()
    """`result` is new: after `replaced`, `edited` or `asked`, and on every move of a drag."""
    asked = Signal()
    """Settings changed that leave the fit as it is: the questions, the views, the report."""
    settled = Signal()
    """Any setting may be new: after `replaced`, `edited` or `asked`."""
    source_changed = Signal()
    """The table is another, or was read in another way."""
    caught_up = Signal()
    """A slow method's line, or a large table's checks, have arrived."""
    held = Signal()
    """A drag began or ended."""
    selected = Signal()
    data_changed_under = Signal(object)
    """With the `Questions` as they were before the data changed."""
    woke = Signal()
    noticed = Signal(object)
    told = Signal(str)
    """A passing confirmation, for the status bar."""
    tasks_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document()
        self.document.defers = True
        self._refitter = Refitter(self)
        self._refitter.finished.connect(self.caught_up)
        self._refitter.finished.connect(self.refitted)
        self._origin, self._first_task = Origin(), ""
        self.history = History(self)
        self.selection: Rows = NO_ROWS
        """Of points, which need not be rows."""
        self.awake = False
        """False until the first paint, so that the line need not wait for scipy to load."""
        self.tasks: dict[str, tuple[str, Worker]] = {}
        self._drag: Drag | None = None
        self._live: Result | None = None
        self._is_deleting = False
        self._views: dict[str, tuple[Callable[[], Any], Callable[[Any], object]]] = {}

    @property
    def origin(self) -> Origin:
        """A table that was read or pasted since is no longer the example."""
        origin, source = self._origin, self.settings.source
        if source is None or origin.project:
            return origin
        return Origin(source.name or "Pasted data")

    @origin.setter
    def origin(self, origin: Origin) -> None:
        self._origin = origin

    @property
    def shows_hint(self) -> bool:
        """Whether the task is still the one that came with the example."""
        return self.origin.example and self.settings.task == self._first_task

    @property
    def source_path(self) -> Path | None:
        source = self.settings.source
        return Path(source.path) if source and source.path else None

    @property
    def is_unsaved(self) -> bool:
        """Outside a project, merely switching views on and off is no work."""
        return not self.history.isClean() if self.origin.project else self.history.has_work

    @property
    def is_as_loaded(self) -> bool:
        """Whether the table and its fit have had no edit."""
        return not self.history.has_refitted

    @property
    def is_exporting(self) -> bool:
        return any(title == EXPORTING and worker.busy for title, worker in self.tasks.values())

    @property
    def result(self) -> Result:
        return self._live or self.document.result

    @property
    def result_for_samples(self) -> Result:
        """A long list of samples would slow a drag, so it keeps the result from before the drag."""
        is_short = len(self.document.result.samples) <= _MOST_LIVE_SAMPLES
        return self.result if is_short else self.document.result

    @property
    def table(self) -> Table:
        return self.document.table

    @property
    def settings(self) -> Settings:
        return self.document.settings

    @property
    def points(self) -> Points:
        return self.document.points

    @property
    def rows(self) -> Points:
        return self.document.rows

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def wake(self) -> None:
        if not self.awake:
            self.awake = True
            self._catch_up()
            self.refitted.emit()
            self.woke.emit()

    def _catch_up(self) -> None:
        if self.awake:
            self._refitter.follow(self.document)

    def load(self, document: Document, origin: Origin, view: Mapping[str, Any] = {}) -> None:
        """Start afresh on another document. The caller has already asked about unsaved work."""
        self.cancel_drag()
        self.document.revision += 1  # Whatever still reads the old document is out of date.
        self.document, self.origin, self.selection = document, origin, NO_ROWS
        document.defers, self._first_task = True, document.settings.task
        self._catch_up()
        self.history.clear()
        self.replaced.emit()
        self.source_changed.emit()
        self.settled.emit()  # First, since some pages are there only with their settings.
        for key, (_, restore) in self._views.items():
            restore(view.get(key))
        self.selected.emit()
        self.refitted.emit()

    def remember(
        self, key: str, state: Callable[[], Any], restore: Callable[[Any], object]
    ) -> None:
        """Have a part of the window's layout saved as JSON. `restore` gets None for a default."""
        self._views[key] = (state, restore)

    def view_state(self) -> dict[str, Any]:
        return {key: state() for key, (state, _) in self._views.items()}

    def apply(self, edit: Edit | Callable[[], Edit], *, continued: bool = False) -> bool:
        """Make an edit and record it, or say why not.

        A function that builds the edit has its complaints shown too. A `continued` edit
        joins the last undo step if that has the same name.
        """
        self.cancel_drag()
        try:
            edit = edit if isinstance(edit, Edit) else edit()
            if not edit.steps:
                return True
            before, asked_of = self.settings, ColumnsAsked(self.table, self.settings)
            inverse, change = self._make(edit, can_cancel=True)
            asked = asked_of.followed(self.table, self.settings)
            again = self.document.apply(edits.change_settings(self.settings, "", questions=asked))
        except InputError as error:
            self.complain(str(error))
            return False
        except Cancelled:
            self.told.emit("Cancelled. Nothing has changed.")
            return False
        except MemoryError:
            self.complain(NO_MEMORY)
            return False
        finally:
            self._catch_up()
        step = Step(Edit(inverse.name, again.steps + inverse.steps), self.replay, continued)
        step.refits = change is not None
        step.only_views = (
            not step.refits and replace(before, views=self.settings.views) == self.settings
        )
        self.history.push(step)
        self._announce(change)
        if change is not None:
            self.data_changed_under.emit(before.questions)
        return True

    def change(self, name: str, **settings: Any) -> bool:
        return self.apply(lambda: edits.change_settings(self.settings, name, **settings))

    def replay(self, edit: Edit) -> Edit:
        """Undo or redo; returns the edit that goes back the other way."""
        self.cancel_drag()
        inverse, change = self._make(edit, can_cancel=False)
        self._catch_up()
        self._announce(change and change._replace(replayed=True))
        return inverse

    def _make(self, edit: Edit, *, can_cancel: bool) -> tuple[Edit, Change | None]:
        document, was, count = self.document, self.settings, len(self.points)
        if edit.keeps_fit_of(was):
            return document.apply(edit), None
        rows, before = edit.rows, None
        if rows is not None and len(rows) <= BLOCK_ROWS and not was.per_x:
            before = self.points.at(self.points.points_of(rows))
        if before is not None or len(self.table) * len(self.table.columns) <= _QUICK_CELLS:
            inverse = document.apply(edit)
        else:
            inverse = self._make_aside(edit, can_cancel)
        now = self.settings
        is_derived_anew = len(self.points) != count or (was.replicates, was.per_x) != (
            now.replicates,
            now.per_x,
        )
        local = self.points.points_of(rows) if rows is not None and document.was_local else None
        return inverse, Change(edit, local, before, edit.renumbers or is_derived_anew)

    def _make_aside(self, edit: Edit, can_cancel: bool) -> Edit:
        """In a copy, so that the window can paint the old state meanwhile, and keep it."""

        def work(progress: Progress) -> tuple[Document, Edit]:
            fork = self.document.forked(edit)
            return fork, fork.apply(edit, progress)

        self._refitter.stop()
        fork, inverse = wait_for(edit.name, work, can_cancel=can_cancel)
        self.document.adopt(fork)
        return inverse

    def _announce(self, change: Change | None) -> None:
        lost_selection = change and change.renumbers and len(self.selection)
        if lost_selection:
            self.selection = NO_ROWS
        if change is None:
            self.asked.emit()
        else:
            self.edited.emit(change)
            if any(isinstance(step, ReplaceTable) for step in change.edit.steps):
                self.source_changed.emit()
        if lost_selection:
            self.selected.emit()
        self.settled.emit()
        self.refitted.emit()

    def ask(self, name: str, questions: Questions) -> None:
        """Keys typed into one box are one undo step. A deletion begins the next."""
        lost = questions.characters_lost(self.settings.questions)
        continued, self._is_deleting = not lost or (lost == 1 and self._is_deleting), lost > 0
        edit = edits.change_settings(self.settings, name, questions=questions)
        self.apply(edit, continued=continued)

    def switch_view(self, view: str, on: bool, title: str) -> None:
        name = f"{title} {'on' if on else 'off'}"
        self.change(name, views=replace(self.settings.views, **{view: on}))

    def select(self, rows: Rows) -> None:
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selected.emit()

    def grab(self, row: int) -> None:
        self.cancel_drag()
        if not self.document.result.pending:
            self._refitter.stop()  # The choice of intervals must not flip during the drag.
        self._drag = self.document.hold(row)
        point = self.points.at(slice(row, row + 1))
        self._live = self._drag.at(float(point.x[0]), float(point.y[0]))
        self.held.emit()

    def drag_to(self, x: float, y: float) -> None:
        if self._drag is not None:
            self._live = self._drag.at(x, y)
            self.refitted.emit()

    def drop(self) -> None:
        drag, held = self._drag, self.result.held
        if drag is None or held is None:
            return
        edit = drag.edit(held.x, held.y)
        if edit.steps:
            self._drag = self._live = None
            self.apply(edit)
            self.held.emit()
        self.cancel_drag()

    def cancel_drag(self) -> None:
        if self._drag is not None:
            self._drag = self._live = None
            self._catch_up()
            self.held.emit()
            self.refitted.emit()

    def notify(self, notice: Notice) -> None:
        self.noticed.emit(notice)

    def complain(self, text: str) -> None:
        self.notify(Notice(text, problem=True))

    @contextmanager
    def refusals_shown(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.complain(str(error))

    def if_unchanged(self, done: Callable[[T], object], verb: str) -> Callable[[T], None]:
        """`done`, but refusing a result once the table it was made from has changed."""
        snapshot = Snapshot(self.document)

        def guarded(result: T) -> None:
            snapshot.require_current(verb)
            done(result)

        return guarded

    def run_task(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        *,
        quick: bool = False,
    ) -> None:
        """Long work with progress and Cancel. It replaces an unfinished task of the same key."""
        if key in self.tasks:
            worker = self.tasks[key][1]
        else:
            worker = Worker(self)
            worker.refused.connect(self.complain)
            worker.progressed.connect(self.tasks_changed)
        self.tasks[key] = (title, worker)
        worker.run(work, done, quick=quick)
