"""From a file or pasted text to the open document, and reading it again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QFileDialog, QMenu

from slr_desktop.formats.questions import ColumnsAsked, without_readings
from slr_desktop.formats.reading.reader import Reader
from slr_desktop.formats.reading.typed.answers import unread_cells_again
from slr_desktop.formats.reading.values.columns import OPEN_TEXTS
from slr_desktop.formats.reuse import Template
from slr_desktop.model import edits
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.fingerprint import fingerprint
from slr_desktop.model.numbers import counted, listed
from slr_desktop.model.read_options import ColumnOptions, ReadOptions, overlaid
from slr_desktop.model.settings import Settings
from slr_desktop.model.snapshot import Snapshot
from slr_desktop.model.source import Choice, Level, Note, Source
from slr_desktop.ui.importing import loading
from slr_desktop.ui.importing.column_menu import fill_column_menu
from slr_desktop.ui.importing.loading import Loaded, OpenWork, PreviewData, Request
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.session import Origin
from slr_desktop.ui.shell import Shell

_TASK = "open"
_PASTED = "pasted"
_KEPT_AT_A_PASTE = ("questions", "views", "your_lines", "figure", "report")
_MOST_UNDONE_CELLS = 2_000_000
"""Past this, Reload starts a new history, or each one would keep a whole table in memory."""


class Importer(QObject):
    def __init__(self, shell: Shell, may_discard: Callable[[], bool]) -> None:
        super().__init__(shell.frame)
        self._shell, self._session = shell, shell.session
        self._may_discard = may_discard
        self._dialog: QDialog | None = None
        self._session.source_changed.connect(self._drop_unfinished)

    def open(self, path: Path) -> None:
        """The open work is given up only once the file has been read."""
        self._start(Request(Reader(path.absolute()), ReadOptions(), "Open"))

    def paste_table(self, text: str) -> None:
        session, settings = self._session, self._session.settings
        kept = Settings(level=settings.level, alpha=settings.alpha, notation=settings.notation)
        if not session.origin.example:
            kept = replace(
                kept,
                task=settings.task,
                model=settings.model,
                method=settings.method,
                through_origin=settings.through_origin,
            )
        kept = replace(kept, **{name: getattr(settings, name) for name in _KEPT_AT_A_PASTE})
        is_own = not session.origin.example and len(session.table)
        like = Template.of(session.table, settings) if is_own else None
        kept = replace(kept, questions=without_readings(kept.questions)) if like else kept
        self._start(Request(Reader(text), ReadOptions(), "Paste table", settings=kept, like=like))

    def _drop_unfinished(self) -> None:
        """Whatever was under way was meant for the table that has just gone."""
        session = self._session
        if _TASK in session.tasks:
            session.tasks[_TASK][1].cancel()
        self._show_dialog(None)
        session.notify(Notice("", topic=_PASTED))

    @property
    def _source(self) -> Source:
        return self._session.settings.source or Source()

    def _again(self, verb: str, options: ReadOptions) -> Request | None:
        """None if the user would not say where the file is."""
        source = self._source
        if not self._source.can_be_read_again:
            raise InputError("The text that was pasted is no longer kept. Paste it again.")
        place = source.pasted or self._session.source_path or self._ask_for_file(source.name)
        earlier = OpenWork(Snapshot(self._session.document))
        return Request(Reader(place), options, verb, earlier) if place else None

    def _ask_for_file(self, name: str) -> Path | None:
        chosen, _ = QFileDialog.getOpenFileName(self._shell.frame, f"Where is “{name}”?", name)
        return Path(chosen) if chosen else None

    def reload(self) -> None:
        self._read_again("Reload", self._source.options)

    def _read_again(self, verb: str, options: ReadOptions) -> None:
        try:
            if request := self._again(verb, options):
                self._start(request)
        except InputError as error:
            self._session.complain(str(error))

    def preview(self) -> None:
        if request := self._again("Change import options", self._source.options):
            work, title = partial(loading.read_for_preview, request), f"Reading {request.name}"
            self._session.run_task(_TASK, title, work, self._arrive, quick=request.is_quick)

    def add_column_menu(self, menu: QMenu, index: int) -> None:
        """Only a column that came from the source can be read in another way."""
        name = self._source.name_of(index)
        if name is not None and self._source.can_be_read_again:
            column, rules = self._session.table.columns[index], self._source.options.of_column(name)
            fill_column_menu(menu.addMenu("Read &as"), column, rules, self._read_column)

    def _read_column(self, column: ColumnOptions) -> None:
        self._read_again("Change how a column is read", self._source.options.with_column(column))

    def _start(self, request: Request) -> None:
        self._show_dialog(None)
        work, done = partial(_attempt, request), partial(self._report, request)
        title = f"Reading {request.name}"
        self._session.run_task(_TASK, title, work, done, quick=request.is_quick)

    def _report(self, request: Request, outcome: Loaded | PreviewData | str) -> None:
        if not isinstance(outcome, str):
            self._arrive(outcome)
            return
        text = outcome
        if isinstance(request.source, Path) and request.name not in text:
            text = f"Could not read “{request.name}”. {text}"
        self._session.complain(text)

    def _arrive(self, outcome: Loaded | PreviewData) -> None:
        session, earlier = self._session, outcome.request.earlier
        self._shell.data.finish_typing()
        if earlier and not earlier.is_still(session.settings):
            # The work changed during the reading, so what is to be kept must be found afresh.
            self._read_again(outcome.request.verb, outcome.request.options)
        elif isinstance(outcome, PreviewData):
            from slr_desktop.ui.importing.preview import Preview

            preview = Preview(self._shell.frame, outcome)
            preview.loaded.connect(self._arrive)
            self._show_dialog(preview)
        elif outcome.drops_edits:
            self._confirm(outcome)
        else:
            self._take(outcome)

    def _show_dialog(self, dialog: QDialog | None) -> None:
        old, self._dialog = self._dialog, dialog
        if old is not None:
            old.reject()
            old.deleteLater()
        if dialog is not None:
            dialog.finished.connect(self._forget_dialog)
            dialog.open()

    def _forget_dialog(self) -> None:
        if self._dialog is not None and self._dialog is self.sender():
            self._dialog.deleteLater()
            self._dialog = None

    def _confirm(self, loaded: Loaded) -> None:
        from slr_desktop.ui.importing.confirmation import drop_edits_box

        box = drop_edits_box(self._shell.frame, loaded.request.name, _undoable(loaded))
        box.accepted.connect(partial(self._take, loaded))
        self._show_dialog(box)

    def _take(self, loaded: Loaded) -> None:
        session, request, document = self._session, loaded.request, loaded.document
        if request.earlier:
            self._take_again(loaded, request.earlier)
        elif isinstance(request.source, str):
            before = session.settings
            edit = edits.replace_table(request.verb, document.table, document.settings)
            if session.apply(edit) and (lost := _not_kept(before, session.settings)):
                text = f"The pasted table has other columns, so it goes without {lost}."
                session.notify(Notice(text, topic=_PASTED))
        elif self._may_discard():
            session.load(document, Origin(request.name))

    def _take_again(self, loaded: Loaded, earlier: OpenWork) -> None:
        session, request, document = self._session, loaded.request, loaded.document
        history = session.history
        if document.settings == session.settings and not loaded.drops_edits:
            session.told.emit(f"Nothing has changed in {request.name}.")
            return
        # A file that was only read again holds nothing that closing would lose.
        nothing_to_save = not session.is_unsaved and session.origin.project is None
        if _undoable(loaded):
            if not session.apply(
                edits.replace_table(request.verb, document.table, document.settings)
            ):
                return
        else:
            was = session.settings.questions
            asked = ColumnsAsked(session.table, session.settings).followed(
                document.table, document.settings
            )
            document.apply(edits.change_settings(document.settings, "", questions=asked))
            session.load(document, session.origin, session.view_state())
            session.data_changed_under.emit(was)
            history.resetClean()
        if nothing_to_save:
            history.setClean()
        session.told.emit(f"Read {counted(len(document.table), 'row')} from {request.name}.")
        if lost := earlier.lost_choices(document):
            session.complain(lost)

    def answer(self, note: Note, choice: Choice) -> None:
        options = self._source.options.changed_by(choice.change)
        if not self._answer_in_place(note, choice, options):
            self._read_again(choice.label, options)

    def _answer_in_place(self, note: Note, choice: Choice, options: ReadOptions) -> bool:
        """Where the cells still have their text, no source is needed and every edit survives."""
        session, source, index = self._session, self._source, note.column
        if index is None or (name := source.name_of(index)) is None:
            return False
        column, is_question = session.table.columns[index], note.level is Level.QUESTION
        keeps_codes = any(each.codes == "keep" for each in choice.change.columns)
        if not column.unreadable or not (
            keeps_codes or (is_question and len(column) <= OPEN_TEXTS)
        ):
            return False
        usual = ColumnOptions(
            kind=column.kind, decimal=column.style.decimal, missing=options.missing
        )
        rules = overlaid(usual, options.of_column(name))
        rows, cells, said = unread_cells_again(column, rules)
        table = session.table.view()
        table.columns[index] = column = column.take(np.arange(len(column)))
        column.put(rows, cells)
        notes = [n for n in source.notes if all(c.change != choice.change for c in n.choices)]
        if is_question:
            column.style = cells.style
            notes += [replace(each, column=index) for each in said]
        if fingerprint(session.table) == source.fingerprint:
            source = replace(source, fingerprint=fingerprint(table))
        source = replace(source, options=options, notes=tuple(notes))
        settings = replace(session.settings, source=source)
        return session.apply(edits.replace_table(choice.label, table, settings))


def _attempt(request: Request, progress: Progress) -> Loaded | PreviewData | str:
    try:
        return loading.attempt(request, progress)
    except InputError as error:
        return str(error)


def _not_kept(before: Settings, now: Settings) -> str:
    choices = {
        "the weights": (before.weighting is not now.weighting, False),
        "the filters": (before.filters or before.x_range, now.filters or now.x_range),
        "the formulas": (before.formulas, now.formulas),
        "the groups": (before.group_column is not None, now.group_column is not None),
        "the calibration run": (before.run, now.run),
    }
    lost = [name for name, (had, has) in choices.items() if had and not has]
    return listed(lost, len(lost))


def _undoable(loaded: Loaded) -> bool:
    table = loaded.document.table
    return len(table) * len(table.columns) <= _MOST_UNDONE_CELLS
