"""Paints typeset runs, wrapping only between them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy

from slr_desktop.model.text.typeset import Break, Run, left_to_right, printable
from slr_desktop.ui.theme import scaled_font
from slr_desktop.ui.widgets.labels import plain_tip

_SMALLER = 0.8
_RISE, _DROP = 0.42, 0.2
"""As shares of the font's ascent."""
_NUMBER = re.compile(r"[^a-zA-Z]{0,30}")
"""A number cut short would be another number."""
_ELIDE = Qt.TextElideMode.ElideMiddle
_SIZES = (1.35, 1.2, 1.1)


class _Placed(NamedTuple):
    text: str
    font: QFont
    at: QPointF
    line: int


@lru_cache(maxsize=64)
def _font_at(font: QFont, depth: int, least_points: float) -> tuple[QFont, QFontMetricsF]:
    scale = min(max(_SMALLER**depth, least_points / font.pointSizeF()), 1)
    smaller = scaled_font(font, scale) if depth else font
    return smaller, QFontMetricsF(smaller)


class Typeset:
    def __init__(
        self,
        runs: Sequence[Run],
        font: QFont,
        room: float = 1e9,
        *,
        least_points: float = 0,
        most_lines: int = 99,
    ) -> None:
        """What cannot wrap into the room is shortened. No script is under `least_points`."""
        self._font, self._least_points, self._room = font, least_points, room
        metrics = self._type_of(Run(""))[1]
        raised = max((run.level for run in runs), default=0)
        lowered = any(run.level < 0 for run in runs)
        above = metrics.ascent() * (1 + 0.25 * max(raised, 0))
        self._line_height = above + metrics.descent() + 0.1 * metrics.ascent() * lowered
        self._placed: list[_Placed] = []
        self._widths: list[float] = []
        self.is_whole = True
        for row, line in enumerate(self._wrapped(runs, most_lines)):
            left = 0.0
            for run in line:
                (own, own_metrics), text = self._type_of(run), printable(run.text)
                width = own_metrics.horizontalAdvance(text)
                if left + width > room + 0.5:
                    self.is_whole = False
                    if not _NUMBER.fullmatch(text):
                        text = own_metrics.elidedText(text, _ELIDE, room - left)
                        width = own_metrics.horizontalAdvance(text)
                lift = metrics.ascent() * run.level * (_RISE if run.level > 0 else _DROP)
                at = QPointF(left, row * self._line_height + above - lift)
                self._add(_Placed(text, own, at, row))
                left += width
            self._widths.append(left)
        self.width, self.lines = max(self._widths), len(self._widths)

    def _type_of(self, run: Run) -> tuple[QFont, QFontMetricsF]:
        return _font_at(self._font, abs(run.level), self._least_points)

    def _wrapped(self, runs: Sequence[Run], most_lines: int) -> list[list[Run]]:
        """A term or a factor moves down whole if that keeps it on one line."""
        widths = [self._type_of(run)[1].horizontalAdvance(run.text) for run in runs]

        def width_to(first: int, joint: Break) -> float:
            later = (i for i in range(first + 1, len(runs)) if runs[i].break_before >= joint)
            return sum(widths[first : next(later, len(runs))])

        lines: list[list[Run]] = [[]]
        left = 0.0
        for index, run in enumerate(runs):
            if run.break_before and left and len(lines) < most_lines:
                joints = map(Break, range(run.break_before, 0, -1))
                pieces = (width_to(index, joint) for joint in joints)
                if left + next((w for w in pieces if w <= self._room), self._room) > self._room:
                    left = 0.0
                    lines.append([])
            line = lines[-1]
            if line and run.break_before is Break.WORD and run.level == line[-1].level:
                line[-1] = line[-1]._replace(text=line[-1].text + run.text)
            else:
                line.append(run if line or not index else run._replace(text=run.text.lstrip()))
            left += widths[index]
        return lines

    def _add(self, piece: _Placed) -> None:
        """Neighbours are joined where they can be, so that an SVG or a PDF holds whole texts."""
        if self._placed and (last := self._placed[-1]).at.y() == piece.at.y():
            text = last.text + piece.text
            if left_to_right(text) == text:
                self._placed[-1] = last._replace(text=text)
                return
        self._placed.append(piece)

    @property
    def height(self) -> float:
        return self.lines * self._line_height

    def paint(self, painter: QPainter, corner: QPointF, *, centred: bool = False) -> None:
        for text, font, at, line in self._placed:
            indent = (self.width - self._widths[line]) / 2 if centred else 0
            painter.setFont(font)
            painter.drawText(corner + at + QPointF(indent, 0), text)


def set_whole(
    runs: list[Run],
    flat: Callable[[], list[Run]],
    font: QFont,
    room: float,
    least_points: float = 0,
) -> Typeset:
    """An equation, in its `flat` form if the usual one would be cut."""
    usual = Typeset(runs, font, room, least_points=least_points)
    return usual if usual.is_whole else Typeset(flat(), font, room, least_points=least_points)


class TypesetLabel(QLabel):
    """Its `text` is the plain form, for screen readers. It gets smaller type before it wraps."""

    def __init__(self, name: str, colour: Callable[[], str]) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._colour = colour
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._plain, self._runs = "", list[Run]()
        self._flat: Callable[[], list[Run]] = list
        self._type = self.font()
        self._set = Typeset([], self._type)

    def text(self) -> str:
        return self._plain

    def show_runs(
        self,
        plain: str,
        runs: list[Run],
        flat: Callable[[], list[Run]] | None = None,
        *,
        steady: bool,
    ) -> None:
        """While `steady` it keeps its type, and grows only if it must."""
        self._plain, self._runs, self._flat = plain, runs, flat or runs.copy
        if steady:
            self._set = set_whole(runs, self._flat, self._type, self.width())
            if self._set.height > self.height():
                self.setFixedHeight(round(self._set.height + 1))
        else:
            self.setText(plain)
            self.setToolTip(plain_tip(plain))
            self._arrange()
        self.update()

    def _arrange(self) -> None:
        for size in _SIZES:
            self._type = scaled_font(QApplication.font(), size, bold=True)
            if Typeset(self._runs, self._type).width <= 0.94 * self.width():
                break
        self._set = set_whole(self._runs, self._flat, self._type, self.width())
        tallest = QFontMetricsF(scaled_font(QApplication.font(), _SIZES[0], bold=True)).height()
        self.setFixedHeight(round(max(self._set.height, tallest) + 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(self._colour()))
            self._set.paint(painter, QPointF())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._arrange()
