"""The import preview: what to predict from what, and how the source is to be read."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QMenu,
    QProgressBar,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from slr_desktop.formats.columns import require_two_candidates
from slr_desktop.model.errors import InputError
from slr_desktop.model.numbers import counted
from slr_desktop.model.read_options import ColumnOptions
from slr_desktop.model.source import Choice, Level, Note, open_question
from slr_desktop.ui.importing import loading
from slr_desktop.ui.importing.axis_choice import AxisChoice
from slr_desktop.ui.importing.column_menu import fill_column_menu
from slr_desktop.ui.importing.loading import HEAD_ROWS, Loaded, PreviewData
from slr_desktop.ui.importing.option_form import OptionForm
from slr_desktop.ui.importing.preview_tables import PreviewTable, ReadModel, SourceModel
from slr_desktop.ui.importing.remarks import notices_of
from slr_desktop.ui.jobs import Worker
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.panels.notices import NoticeBar
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named
from slr_desktop.ui.widgets.labels import plain_label
from slr_desktop.ui.widgets.sketch import Sketch

_TYPING_PAUSE_MS = 200
_SIZE = QSize(980, 620)
_ROW_ACTIONS = {
    "header_row": "Make this the header row",
    "first_row": "Make this the first row",
    "last_row": "Make this the last row",
    "keep_rows": "Read this row as data",
    "skip_rows": "Leave this row out",
}


class Preview(QDialog):
    loaded = Signal(object)
    """With a `Loaded`, once the dialog has closed."""

    def __init__(self, parent: QWidget, seen: PreviewData) -> None:
        super().__init__(parent)
        self.setObjectName("import-preview")
        request = seen.request
        self.setWindowTitle(f"Import {request.name}")
        self._seen = seen
        self._topics: list[str] = []
        self._accepting = False
        """The user accepted before the last change to the options had been read."""
        self._worker = Worker(self)
        self._worker.progressed.connect(self._show_progress)
        self._worker.refused.connect(self._refuse)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._look)
        self._axes = AxisChoice()
        self._axes.changed.connect(self._show_choice)
        # A session of its own, only to carry this dialog's notices.
        self._messages = Session(self)
        self._notices = named(NoticeBar(self._messages), "import-notices")
        self._read_model = ReadModel()
        self._read = PreviewTable(self._read_model, "import-table", "The table as it was read")
        self._source = PreviewTable(SourceModel(), "import-source", "The source as it stands")
        self._tabs = named(QTabWidget(), "import-tabs", "Views of the data")
        self._tabs.addTab(self._read, "&Table")
        self._tabs.addTab(self._source, "Sou&rce rows")
        self._form = OptionForm(request.options)
        self._form.changed.connect(self._follow_form)
        self._source.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        headings = self._read.horizontalHeader()
        headings.setSectionsClickable(True)
        headings.sectionClicked.connect(self._show_column_menu)
        headings.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        headings.customContextMenuRequested.connect(self._show_menu_at)
        for option, label in _ROW_ACTIONS.items():
            action = self._source.addAction(label)
            action.setData(option)
            action.triggered.connect(self._take_row)
        self._sketch = Sketch()
        self._count = named(plain_label(muted=True), "import-count")
        self._progress = named(QProgressBar(textVisible=False), "import-progress", "Progress")
        buttons, role = QDialogButtonBox(self), QDialogButtonBox.ButtonRole
        verb = "Open" if isinstance(request.source, Path) else "Paste"
        self._accept = buttons.addButton("Apply" if request.earlier else verb, role.AcceptRole)
        named(self._accept, "import-accept").setDefault(True)
        named(buttons.addButton("Cancel", role.RejectRole), "import-cancel")
        buttons.accepted.connect(self._finish)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._stop)
        self._lay_out(buttons)
        self._show(seen)
        self._axes.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._read.reveal(self._axes.pair())

    def _lay_out(self, buttons: QWidget) -> None:
        side = QVBoxLayout()
        side.addWidget(plain_label("How to read it", muted=True, bold=True))
        side.addWidget(self._form)
        side.addWidget(self._sketch, 1)
        left = QVBoxLayout()
        left.addWidget(self._notices)
        left.addWidget(self._tabs, 1)
        middle = QHBoxLayout()
        middle.setSpacing(14)
        middle.addLayout(left, 1)
        middle.addLayout(side)
        self._progress.setFixedSize(160, 12)
        self._progress.hide()
        bottom = QHBoxLayout()
        bottom.addWidget(self._count, 1)
        bottom.addWidget(self._progress, 0, Qt.AlignmentFlag.AlignVCenter)
        bottom.addWidget(buttons)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(12)
        layout.addWidget(self._axes)
        layout.addLayout(middle, 1)
        layout.addLayout(bottom)
        self.resize(self.screen().availableSize().boundedTo(_SIZE))

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self._worker.busy

    def _stop(self) -> None:
        self._accepting = False
        self._axes.setEnabled(True)
        self._pause.stop()
        self._worker.cancel()

    def _follow_form(self) -> None:
        self._stop()
        self._pause.start()

    def _take_row(self) -> None:
        action, row = self.sender(), self._source.currentIndex().row()
        if isinstance(action, QAction) and row >= 0:
            self._form.take_row(action.data(), row + 1)

    def _show_menu_at(self, position: QPoint) -> None:
        self._show_column_menu(self._read.horizontalHeader().logicalIndexAt(position))

    def _show_column_menu(self, index: int) -> None:
        if self._seen.reading is None or index < 0:
            return
        column, headings = self._seen.reading.table.columns[index], self._read.horizontalHeader()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        options = self._seen.request.options.of_column(column.name)
        fill_column_menu(menu, column, options, self._read_column)
        corner = QPoint(headings.sectionViewportPosition(index), headings.height())
        menu.popup(headings.viewport().mapToGlobal(corner))

    def _read_column(self, column: ColumnOptions) -> None:
        self._form.set(self._seen.request.options.with_column(column))

    def _look(self) -> None:
        try:
            request = replace(self._seen.request, options=self._form.options())
        except InputError as error:
            self._show(replace(self._seen, reading=None, problem=str(error)))
            return
        self._worker.run(partial(loading.read_for_preview, request), self._show)

    def _refuse(self, message: str) -> None:
        self._show(replace(self._seen, reading=None, problem=message))

    def _show(self, seen: PreviewData) -> None:
        self._seen, reading = seen, seen.reading
        self._axes.show_reading(seen)
        self._form.show_found(seen)
        self._read.show_reading(seen)
        self._source.show_reading(seen)
        self._tabs.setTabEnabled(0, reading is not None)
        self._count.setText(_count(seen))
        accepting, self._accepting = self._accepting, False
        self._show_choice()
        if accepting and self._accept.isEnabled():
            self._finish()

    def _show_choice(self) -> None:
        reading, pair = self._seen.reading, self._axes.columns()
        self._read_model.mark(dict(zip(pair, "x" + "y" * len(pair), strict=False)))
        self._read.reveal(pair)
        self._sketch.show_columns([reading.table.columns[i] for i in pair] if reading else [])
        notes = reading.plan.notes if reading else ()
        if reading and reading.is_partial:
            # The rows still unread may well settle a column that the first ones leave open.
            notes = tuple(n for n in notes if n.level is not Level.QUESTION or n.column is None)
        obstacle = self._obstacle(pair)
        self._accept.setEnabled(not obstacle and not open_question(notes, pair))
        notices = notices_of(notes, pair, self._answer)
        withdrawn = [Notice("", topic=topic) for topic in self._topics]
        for notice in (*withdrawn, Notice(obstacle, problem=True), *notices):
            self._messages.notify(notice)
        self._topics = [notice.topic for notice in notices]

    def _obstacle(self, pair: tuple[int, ...]) -> str:
        """Why there is nothing to fit; empty if there is."""
        reading = self._seen.reading
        if reading is None:
            return self._seen.problem
        try:
            require_two_candidates(reading)
        except InputError as error:
            return f"{error} Check the options beside the table."
        return "" if pair else self._axes.lack

    def _answer(self, _note: Note, choice: Choice) -> None:
        self._form.set(self._seen.request.options.changed_by(choice.change))

    def _finish(self) -> None:
        if self.busy:
            self._accepting = True
        else:
            self._axes.hold()
            work = partial(loading.finish, self._seen, self._axes.names())
            self._worker.run(work, self._arrive)

    def _arrive(self, outcome: Loaded | PreviewData) -> None:
        self._accepting = False
        if isinstance(outcome, PreviewData):
            self._show(outcome)
        else:
            self.accept()
            self.loaded.emit(outcome)

    def _show_progress(self) -> None:
        self._progress.setVisible(self._worker.busy and not self._seen.request.is_quick)
        self._progress.setValue(round(100 * self._worker.share))


def _count(seen: PreviewData) -> str:
    if seen.reading is None:
        return ""
    table = seen.reading.table
    size = counted(len(table.columns), "column")
    if seen.reading.is_partial:
        return f"The first rows of {size}. The rest are read afterwards."
    shown = f" The first {HEAD_ROWS:,} rows are shown." if len(table) > HEAD_ROWS else ""
    hint = "Click a heading to change how its column is read."
    return f"{counted(len(table), 'row')}, {size}.{shown} {hint}"
