"""pyqtgraph's axes and grid, arranged around their labels and given our ticks."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsScene

from slr_desktop.ui.plot.frame import Axis, Frame
from slr_desktop.ui.plot.layer import PaintContext
from slr_desktop.ui.plot.ticks import Ticks, ticks
from slr_desktop.ui.theme import Theme

_GAP = 6
_ENOUGH_TICKS = 7
"""Asking for this many gives at least two, whatever round step that leads to."""


class Axes:
    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        scene.addItem(self._box)
        self._bottom, self._left = (self._axis(side) for side in ("bottom", "left"))
        self._outer = QRectF()
        self._arranged: tuple[object, Frame] | None = None
        self._theme: Theme | None = None

    def _axis(self, side: str) -> pg.AxisItem:
        axis = pg.AxisItem(side, linkView=self._box)
        axis.setStyle(tickTextOffset=_GAP, tickAlpha=255, autoExpandTextSpace=False)
        axis.setGrid(255)
        self._scene.addItem(axis)
        return axis

    def arrange(self, frame: Frame, outer: QRectF, font: QFont, area: QRectF | None) -> Frame:
        """Fit the axes inside `outer`, or around `area` if one is given."""
        request = (frame.placed(outer), outer, font.key(), area)
        if self._arranged is None or self._arranged[0] != request:
            self._arranged = (request, self._arrange(frame, outer, font, area))
        return self._arranged[1]

    def _arrange(self, frame: Frame, outer: QRectF, font: QFont, area: QRectF | None) -> Frame:
        metrics = QFontMetricsF(font)
        line = math.ceil(metrics.height())

        def widest(labels: Ticks) -> float:
            return max((metrics.horizontalAdvance(text) for _, text in labels), default=0)

        below = 2 * line + 2 * _GAP
        lines = (outer.height() - below) / line
        y_ticks = ticks(frame.y, int(max(lines / 2.8, min(lines / 1.5, _ENOUGH_TICKS))))
        if area is None:
            # In steps, so that the area does not shift whenever a label gains a digit.
            beside = line + 2 * _GAP + math.ceil(widest(y_ticks) / line + 0.01) * line
            area = outer.marginsRemoved(QMarginsF(beside, 0, 0, below))
            area = QRectF(area.toRect())
            area.setSize(area.size().expandedTo(QRectF(0, 0, 20, 20).size()))
        most = max(int(area.width() / (4.5 * line)), _ENOUGH_TICKS)
        x_ticks = ticks(frame.x, most)
        across = frame.placed(area).x

        def crowded(labels: Ticks) -> bool:
            gaps = np.diff(across.pixels(np.array([value for value, _ in labels])))
            return bool((gaps < widest(labels) + line).any())

        while crowded(x_ticks):
            x_ticks = ticks(frame.x, most := most - 1) if most > 3 else x_ticks[::2]

        self._outer = outer
        self._box.setGeometry(area)
        x, y = frame
        self._box.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
        self._bottom.setHeight(line + 2 * _GAP)
        self._bottom.setGeometry(area.left(), area.bottom(), area.width(), line + 2 * _GAP)
        self._left.setWidth(area.left())
        self._left.setGeometry(0, area.top(), area.left(), area.height())
        for item, axis, labels in ((self._bottom, x, x_ticks), (self._left, y, y_ticks)):
            item.setTickFont(font)
            item.setTicks([_along(axis, labels)])
        return frame.placed(area)

    def paint(
        self, painter: QPainter, context: PaintContext, whole: QRectF, titles: tuple[str, str]
    ) -> None:
        for axis in (self._bottom, self._left) if context.theme != self._theme else ():
            axis.setPen(pg.mkPen(context.theme.muted, cosmetic=False))
            axis.setTickPen(pg.mkPen(context.theme.rule, cosmetic=False))
            axis.setTextPen(context.theme.muted)
        self._theme = context.theme
        self._scene.render(painter, whole, whole)

        # Titles are painted as plain text, since pyqtgraph would read a column's name as HTML.
        painter.save()
        painter.setFont(context.font)
        painter.setPen(QColor(context.theme.ink))
        area, line = context.frame.rect, QFontMetricsF(context.font).height()
        self._title(painter, titles[0], area.left(), self._outer.bottom() - line, area.width())
        painter.rotate(-90)
        self._title(painter, titles[1], -area.bottom(), self._outer.left(), area.height())
        painter.restore()

    @staticmethod
    def _title(painter: QPainter, text: str, left: float, top: float, width: float) -> None:
        metrics = QFontMetricsF(painter.font())
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
        painter.drawText(
            QRectF(left, top, width, metrics.height()), Qt.AlignmentFlag.AlignCenter, text
        )


def _along(axis: Axis, labels: Ticks) -> Ticks:
    return [(math.log10(value), text) for value, text in labels] if axis.log else labels
