"""The window's three columns. The plot in the middle keeps at least half the width."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QScrollArea,
    QSplitter,
    QSplitterHandle,
    QVBoxLayout,
    QWidget,
)

from slr_desktop.ui.commands import Command, Commands
from slr_desktop.ui.theme import theme_of
from slr_desktop.ui.widgets.controls import named

_ANSWER_DIGITS = 42
_CROWDED_ANSWER_DIGITS = 34
_LEAST_ANSWER_DIGITS = 30
_LEAST_DATA_DIGITS = 24
_NARROWEST_DIGIT = 7
"""In pixels. Margins and scroll bars do not shrink with a small font, as Windows has."""


class _Rule(QSplitterHandle):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme_of(self).rule))


class RuledSplitter(QSplitter):
    def __init__(self, orientation: Qt.Orientation = Qt.Orientation.Horizontal) -> None:
        super().__init__(orientation, childrenCollapsible=False, handleWidth=1)

    def createHandle(self) -> QSplitterHandle:
        return _Rule(self.orientation(), self)


class Sides(RuledSplitter):
    answers_switched = Signal(bool)

    def __init__(
        self, commands: Commands, data: QWidget, middle: QWidget, data_width: Callable[[], int]
    ) -> None:
        super().__init__()
        self._commands, self._data, self._data_width = commands, data, data_width
        self._middle, self._is_set_by_hand = middle, False
        holder = QWidget()
        self._answers = QVBoxLayout(holder)
        self._answers.setContentsMargins(14, 4, 12, 8)
        self._answers.setSpacing(12)
        self._answers.addStretch()
        self._scroller = scroller = named(QScrollArea(widgetResizable=True), "side")
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setBackgroundRole(QPalette.ColorRole.Base)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setMinimumWidth(240)
        scroller.setWidget(holder)
        for part in (data, middle, scroller):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._leave_alone)
        commands.add(
            Command("show-table", "&Data table", self.show_data, "View", 7, "F9", True),
            Command(
                "show-answers",
                "&Equation and prediction",
                self.show_answers,
                "View",
                7,
                "Shift+F9",
                True,
            ),
        )

    def add_answer(self, widget: QWidget, above: QWidget | None = None) -> None:
        """To the right column; by default at its end."""
        place = self._answers.count() - 1 if above is None else self._answers.indexOf(above)
        self._answers.insertWidget(place, widget)

    def scroll_to(self, widget: QWidget) -> None:
        self._scroller.ensureWidgetVisible(widget, 0, 8)

    def show_data(self, is_shown: bool) -> None:
        self._show("show-table", self._data, is_shown)

    def show_answers(self, is_shown: bool) -> None:
        self._show("show-answers", self._scroller, is_shown)
        self.answers_switched.emit(is_shown)

    def _show(self, key: str, side: QWidget, is_shown: bool) -> None:
        self._commands[key].setChecked(is_shown)
        if not is_shown and side.isAncestorOf(self.window().focusWidget()):
            self._middle.setFocus()
        side.setVisible(is_shown)
        self.share_out()

    def _leave_alone(self) -> None:
        self._is_set_by_hand = True

    def start_afresh(self) -> None:
        self._is_set_by_hand = False
        self.share_out()

    def share_out(self) -> None:
        """The grid gets what its columns need, of what the answers and half the width leave."""
        if self._is_set_by_hand:
            return
        whole, digit = self.width(), QFontMetrics(QApplication.font()).horizontalAdvance("0")
        digit = max(digit, _NARROWEST_DIGIT)
        least_data = _LEAST_DATA_DIGITS * digit * self._data.isVisibleTo(self)
        half = whole // 2 - 2 * self.handleWidth()
        answers = max(half - least_data, _LEAST_ANSWER_DIGITS * digit)
        beside_grid = half - self._data_width() * bool(least_data)
        wanted = min(max(beside_grid, _CROWDED_ANSWER_DIGITS * digit), _ANSWER_DIGITS * digit)
        answers = max(min(answers, wanted, round(0.38 * whole)), self._scroller.minimumWidth())
        answers *= self._scroller.isVisibleTo(self)
        data = max(min(self._data_width(), half - answers), least_data) * bool(least_data)
        self.setSizes([data, whole - data - answers - 2 * self.handleWidth(), answers])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:  # Once the grid has followed it too.
            QTimer.singleShot(0, self, self.share_out)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.share_out()
