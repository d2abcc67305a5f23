"""A dot for each simulated slope. Pointing at one, or stepping to it by key, chooses its repeat."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent

from slr_desktop.model.inference.simulation import Simulation
from slr_desktop.model.lesson_options import Mode
from slr_desktop.model.numbers import number
from slr_desktop.model.table import Floats, Mask, Rows
from slr_desktop.ui.lessons.number_line import NumberLine
from slr_desktop.ui.plot.frame import Axis
from slr_desktop.ui.plot.marks import pen
from slr_desktop.ui.theme import theme_of

_MOST_ROUND = 600
_LEAST_ROUND_PIXELS = 3
_SPREADS = 3.5
_OUTLYING = 0.002
"""A resample of nearly one x can have any slope. So many at each end may stand at the edge."""


class _Stacks(NamedTuple):
    axis: Axis
    width: float
    rise: float
    """A dot's, in pixels."""
    repeats: Rows
    """By stack, and within it from the bottom up."""
    starts: Rows
    """Of each stack among those, and the end of the last."""


class DotPlot(NumberLine):
    pointed = Signal(object)
    """With a repeat, or None."""

    def __init__(self) -> None:
        super().__init__("dot-plot", "The simulated slopes. Left and Right show one at a time.")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.chosen: int | None = None
        self._found: Simulation | None = None
        self._stacks: _Stacks | None = None

    def present(self, found: Simulation | None, *, steady: bool = False) -> None:
        """While `steady` the axis only gives way, so that it is the dots that are seen to move."""
        was, self._found = self._stacks.axis if steady and self._stacks else None, found
        self._stacks = self._stacked(found, was) if found else None
        self.update()

    def _stacked(self, found: Simulation, was: Axis | None) -> _Stacks:
        known = np.flatnonzero(~np.isnan(found.slopes))
        slopes, (low, high) = found.slopes[known], _usual_range(found)
        if len(slopes):
            least, most = np.quantile(slopes, [_OUTLYING, 1 - _OUTLYING], method="nearest").tolist()
            low, high = min(low, least), max(high, most)
        axis = self.axis(low, high)
        if was is not None:
            axis = (
                was
                if was.low <= low and high <= was.high
                else self.axis(min(low, was.low), max(high, was.high))
            )
        width = self.fontMetrics().height() * (0.6 if len(slopes) <= 150 else 0.35)
        count = max(int(axis.length / width), 1)
        stacks = np.clip((axis.pixels(slopes) - axis.start) // width, 0, count - 1).astype(np.int16)
        sizes = np.bincount(stacks, minlength=count)
        rise = min(width, (self.base - self.top) / max(sizes.max(), 1))
        # The marked ones lie on top of their stack, so that it can be painted as two bars.
        order = np.argsort(2 * stacks + found.marked[known], kind="stable")
        return _Stacks(axis, width, rise, known[order], np.append(0, np.cumsum(sizes)))

    def centre_of(self, repeat: int) -> QPointF | None:
        if self._stacks is None:
            return None
        x, y = self._centres(self._stacks, np.flatnonzero(self._stacks.repeats == repeat))
        return QPointF(x[0], y[0]) if len(x) else None

    def _centres(self, own: _Stacks, places: Rows) -> tuple[Floats, Floats]:
        stacks = np.searchsorted(own.starts, places, "right") - 1
        below = places - own.starts[stacks]
        return own.axis.start + (stacks + 0.5) * own.width, self.base - (below + 0.5) * own.rise

    def _repeat_at(self, position: QPointF) -> int | None:
        if (own := self._stacks) is None:
            return None
        stack = int((position.x() - own.axis.start) // own.width)
        if not 0 <= stack < len(own.starts) - 1:
            return None
        size, height = own.starts[stack + 1] - own.starts[stack], self.base - position.y()
        if not size or not -own.width <= height <= size * own.rise + own.width:
            return None
        return int(own.repeats[own.starts[stack] + min(max(int(height / own.rise), 0), size - 1)])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._repeat_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self._found and (count := len(self._found.slopes)):
            self.pointed.emit(((-1 if self.chosen is None else self.chosen) + step) % count)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.present(self._found)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (own := self._stacks) is None or (found := self._found) is None:
            return
        theme = theme_of(self)
        with QPainter(self) as painter:
            self._paint_dots(
                painter, own, found.marked[own.repeats], (QColor(theme.point), QColor(theme.line))
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_axis(painter, own.axis)
            for value, name, is_dashed in _marks(found):
                self.paint_mark(painter, own.axis.pixel(value), name, is_dashed=is_dashed)
            if self.chosen is not None and (centre := self.centre_of(self.chosen)) is not None:
                if found.mode is Mode.SAMPLE:
                    slope, margin = found.slopes[self.chosen], found.margins[self.chosen]
                    reach = own.axis.pixel(slope + margin) - own.axis.pixel(slope)
                    painter.setPen(pen(theme.moved, 2))
                    painter.drawLine(centre - QPointF(reach, 0), centre + QPointF(reach, 0))
                painter.setPen(pen(theme.ink, 2))
                painter.setBrush(QColor(theme.moved))
                painter.drawEllipse(centre, own.width / 2 + 1, own.width / 2 + 1)

    def _paint_dots(
        self, painter: QPainter, own: _Stacks, marked: Mask, colours: tuple[QColor, QColor]
    ) -> None:
        if len(marked) <= _MOST_ROUND and own.rise >= _LEAST_ROUND_PIXELS:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            x, y = self._centres(own, np.arange(len(marked)))
            for left, top, is_marked in zip(x.tolist(), y.tolist(), marked.tolist(), strict=True):
                painter.setBrush(colours[is_marked])
                painter.drawEllipse(QPointF(left, top), 0.45 * own.width, 0.45 * own.width)
            return
        plain = np.diff(np.append(0, np.cumsum(~marked))[own.starts]).tolist()
        for stack, size in enumerate(np.diff(own.starts).tolist()):
            left = own.axis.start + stack * own.width
            for count, colour in ((size, colours[1]), (plain[stack], colours[0])):
                if count and (colour is colours[0] or count > plain[stack]):
                    height = max(count * own.rise, 2)
                    painter.fillRect(
                        QRectF(left, self.base - height, own.width - 1, height), colour
                    )


def _usual_range(found: Simulation) -> tuple[float, float]:
    """Where the slopes will fall, so that the axis holds still while the dots arrive."""
    source, fit = found.source, found.source.fit
    if found.mode is Mode.SAMPLE:
        middle = source.truth.slope
        spread = source.truth.scatter / math.sqrt(source.x.var() * len(source.x))
    elif found.mode is Mode.SHUFFLE:
        middle = source.hypothesis.null_slope
        spread = math.hypot(math.sqrt(fit.rss / fit.sxx), fit.b - middle) / math.sqrt(fit.n - 1)
    else:
        middle, spread = fit.b, fit.slope.se or 0.0
    ends = [
        middle - _SPREADS * spread,
        middle + _SPREADS * spread,
        *(each for each, *_ in _marks(found)),
    ]
    return min(ends), max(ends)


def _marks(found: Simulation) -> list[tuple[float, str, bool]]:
    if found.mode is Mode.SAMPLE:
        return [(slope := found.source.truth.slope, f"true slope {number(slope, 4)}", False)]
    if found.low is not None and found.high is not None:
        step = (found.high - found.low) / 50
        return [
            (each, number(each, 3, step, padded=True), True) for each in (found.low, found.high)
        ]
    return [(slope := found.source.fit.b, f"the data’s slope {number(slope, 4)}", False)]
