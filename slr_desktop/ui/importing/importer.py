"""From a file or pasted text to the open document, and reading it again."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QMenu

from slr_desktop.formats.reading import Choice, ColumnOptions, Level, Note, Reader, ReadOptions
from slr_desktop.formats.reading.options import overlaid
from slr_desktop.formats.reading.typed.answers import unread_cells_again
from slr_desktop.formats.reading.values.columns import OPEN_TEXTS
from slr_desktop.model import edits
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.fingerprint import fingerprint
from slr_desktop.model.numbers import counted
from slr_desktop.model.settings import Settings
from slr_desktop.ui.commands import Command
from slr_desktop.ui.importing import loading
from slr_desktop.ui.importing.column_menu import fill_column_menu
from slr_desktop.ui.importing.drops import Drops
from slr_desktop.ui.importing.loading import Earlier, Loaded, Request, Sight
from slr_desktop.ui.importing.record import VIEW_KEY, Records
from slr_desktop.ui.importing.remarks import Remarks
from slr_desktop.ui.importing.row_choices import RowChoices
from slr_desktop.ui.session import Origin

if TYPE_CHECKING:
    from slr_desktop.ui.window import Window

DATA_PATTERNS = "*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods *.parquet *.sav *.dta"
_TASK = "open"
_MOST_UNDONE_CELLS = 2_000_000
"""Past this, Reload starts a new history, or each one would keep a whole table in memory."""


class Importer(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._records = Records(self._session)
        self._dialog: QDialog | None = None
        window.commands.add(
            Command("reload", "Re&load", self._reload, "File", 2, "F5"),
            Command("import-options", "&Import options…", self._preview, "File", 2, "Shift+F5"),
            Command("paste-table", "Paste as &new table", self._paste, "Edit", 3, "Ctrl+Shift+V"),
        )
        Remarks(self._session, self._records, self._answer)
        Drops(window, self._session, self._open_dropped, self.paste_table)
        RowChoices(window)
        self._records.changed.connect(self._follow_source)
        self._follow_source()

    def open(self, path: Path) -> None:
        """The open work is given up only once the file has been read."""
        self._start(Request(Reader(path.absolute()), ReadOptions(), "Open"))

    def paste_table(self, text: str) -> None:
        session, settings = self._session, self._session.settings
        kept = Settings(level=settings.level, alpha=settings.alpha, notation=settings.notation)
        if not session.origin.example:
            kept = replace(kept, model=settings.model, through_origin=settings.through_origin)
        self._start(Request(Reader(text), ReadOptions(), "Paste table", settings=kept))

    def _paste(self) -> None:
        self.paste_table(QGuiApplication.clipboard().text())

    def _open_dropped(self, path: Path) -> None:
        self._window.data.finish_typing()
        self._window.files.open(path)

    def _follow_source(self) -> None:
        """Whatever was under way was meant for the table that has just gone."""
        session, commands = self._session, self._window.commands
        if _TASK in session.tasks:
            session.tasks[_TASK][1].cancel()
        self._show_dialog(None)
        commands["reload"].setEnabled(session.origin.source is not None)
        commands["import-options"].setEnabled(self._source() is not None)

    def _source(self) -> Path | str | None:
        return self._session.origin.source or self._records.current.pasted

    def _options(self) -> ReadOptions:
        return self._session.origin.options or ReadOptions()

    def _again(self, verb: str, options: ReadOptions) -> Request:
        session, source = self._session, self._source()
        if source is None:
            raise InputError("The text that was pasted is no longer kept. Paste it again.")
        record, revision = self._records.current, session.document.revision
        earlier = Earlier(session.table.view(), session.settings, record, revision, self._options())
        return Request(Reader(source), options, verb, earlier)

    def _reload(self) -> None:
        self._read_again("Reload", self._options())

    def _read_again(self, verb: str, options: ReadOptions) -> None:
        try:
            self._start(self._again(verb, options))
        except InputError as error:
            self._session.complain(str(error))

    def _preview(self) -> None:
        request = self._again("Change import options", self._options())
        work, title = partial(loading.look, request), f"Reading {request.name}"
        self._session.run_task(_TASK, title, work, self._arrive, quick=request.is_quick)

    def add_column_menu(self, menu: QMenu, index: int) -> None:
        """Only a column that came from the source can be read in another way."""
        names = self._records.current.names
        if index < len(names) and self._source() is not None:
            column, options = self._session.table.columns[index], self._options()
            inner = menu.addMenu("Read &as")
            fill_column_menu(inner, column, options.of_column(names[index]), self._read_column)

    def _read_column(self, column: ColumnOptions) -> None:
        self._read_again("Change how a column is read", self._options().with_column(column))

    def _start(self, request: Request) -> None:
        self._show_dialog(None)
        work, done = partial(_attempt, request), partial(self._report, request)
        title = f"Reading {request.name}"
        self._session.run_task(_TASK, title, work, done, quick=request.is_quick)

    def _report(self, request: Request, outcome: Loaded | Sight | str) -> None:
        if not isinstance(outcome, str):
            self._arrive(outcome)
            return
        text = outcome
        if isinstance(request.source, Path) and request.name not in text:
            text = f"Could not read “{request.name}”. {text}"
        self._session.complain(text)

    def _arrive(self, outcome: Loaded | Sight) -> None:
        session, earlier = self._session, outcome.request.earlier
        self._window.data.finish_typing()
        if earlier and earlier.revision != session.document.revision:
            # The work changed during the reading, so what is to be kept must be found afresh.
            self._read_again(outcome.request.verb, outcome.request.options)
        elif isinstance(outcome, Sight):
            from slr_desktop.ui.importing.preview import Preview

            preview = Preview(self._window, outcome)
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

        box = drop_edits_box(self._window, loaded.request.name, _undoable(loaded))
        box.accepted.connect(partial(self._take, loaded))
        self._show_dialog(box)

    def _take(self, loaded: Loaded) -> None:
        session, request, document = self._session, loaded.request, loaded.document
        if request.earlier:
            self._take_again(loaded, request.earlier)
        elif isinstance(request.source, str):
            edit = edits.replace_table(request.verb, document.table, document.settings)
            origin = Origin("Pasted data", options=request.options)
            self._records.replace_table(edit, origin, loaded.record)
        elif self._window.files.may_discard():
            origin = Origin(request.name, source=request.source, options=request.options)
            session.load(document, origin, {VIEW_KEY: loaded.record})

    def _take_again(self, loaded: Loaded, earlier: Earlier) -> None:
        session, request, document = self._session, loaded.request, loaded.document
        origin, history = replace(session.origin, options=request.options), session.history
        unchanged = loaded.record.fingerprint == earlier.record.fingerprint
        same_choices = (origin, document.settings) == (session.origin, session.settings)
        if unchanged and same_choices and not loaded.drops_edits:
            session.told.emit(f"Nothing has changed in {request.name}.")
            return
        # A file that was only read again holds nothing that closing would lose.
        nothing_to_save = history.isClean() and origin.project is None
        if _undoable(loaded):
            edit = edits.replace_table(request.verb, document.table, document.settings)
            if not self._records.replace_table(edit, origin, loaded.record):
                return
        else:
            session.load(document, origin, {**session.view_state(), VIEW_KEY: loaded.record})
            history.resetClean()
        if nothing_to_save:
            history.setClean()
        session.told.emit(f"Read {counted(len(document.table), 'row')} from {request.name}.")
        if lost := earlier.lost_choices(document.settings):
            session.complain(lost)

    def _answer(self, note: Note, choice: Choice) -> None:
        options = self._options().changed_by(choice.change)
        if not self._answer_in_place(note, choice, options):
            self._read_again(choice.label, options)

    def _answer_in_place(self, note: Note, choice: Choice, options: ReadOptions) -> bool:
        """Where the cells still have their text, no source is needed and every edit survives."""
        session, record, index = self._session, self._records.current, note.column
        if index is None or index >= len(session.table.columns):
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
        rules = overlaid(usual, options.of_column(record.names[index]))
        rows, cells, said = unread_cells_again(column, rules)
        table = session.table.view()
        table.columns[index] = column = column.take(np.arange(len(column)))
        column.put(rows, cells)
        notes = [n for n in record.notes if all(c.change != choice.change for c in n.choices)]
        if is_question:
            column.style = cells.style
            notes += [replace(each, column=index) for each in said]
        if fingerprint(session.table) == record.fingerprint:
            record = replace(record, fingerprint=fingerprint(table))
        return self._records.replace_table(
            edits.replace_table(choice.label, table, session.settings),
            replace(session.origin, options=options),
            replace(record, notes=tuple(notes)),
        )


def _attempt(request: Request, progress: Progress) -> Loaded | Sight | str:
    try:
        return loading.attempt(request, progress)
    except InputError as error:
        return str(error)


def _undoable(loaded: Loaded) -> bool:
    table = loaded.document.table
    return len(table) * len(table.columns) <= _MOST_UNDONE_CELLS
