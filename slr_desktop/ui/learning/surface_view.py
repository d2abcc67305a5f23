"""The error surface: every line as a place on a map, with your line as a dot to drag."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QPainter, QShowEvent

from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.teaching import guess
from slr_desktop.model.teaching.guess import Guess
from slr_desktop.model.teaching.surface import Surface
from slr_desktop.ui.learning.your_layer import paint_handle
from slr_desktop.ui.learning.your_line import YourLine
from slr_desktop.ui.plot.canvas import Canvas
from slr_desktop.ui.plot.layer import Gesture, Layer, PaintContext
from slr_desktop.ui.plot.legend import Entry, line_swatch, paint_legend
from slr_desktop.ui.plot.marks import paint_curve, pen, polygon
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import tint

Key = Qt.Key
_ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_NUDGE_PIXELS = 3


def _paint_least(painter: QPainter, context: PaintContext, at: QPointF) -> None:
    arms = (QPointF(5, 5) * context.scale, QPointF(5, -5) * context.scale)
    painter.setPen(pen(context.theme.line, 2.4 * context.scale))
    painter.drawLines([QLineF(at - arm, at + arm) for arm in arms])


_LEGEND = [
    Entry("sum of squares", line_swatch(lambda context: pen(context.theme.accent, 1.5))),
    Entry("the least", lambda painter, context, box: _paint_least(painter, context, box.center())),
    Entry("your line", lambda painter, context, box: paint_handle(painter, context, box.center())),
]


class SurfaceView(Canvas):
    def __init__(self, session: Session, yours: YourLine) -> None:
        super().__init__("Sum of squares over slope and intercept")
        self.setObjectName("error-surface")
        self.setAccessibleDescription("The arrow keys move your line.")
        self.session, self.yours = session, yours
        self.surface = Surface(0, 1)
        self._mapped: Fit | None = None
        self.add_layer(_Map(self))
        session.refitted.connect(self._follow)
        yours.changed.connect(self._follow)

    def margins(self) -> QMarginsF:
        return QMarginsF(8, QFontMetricsF(self.font()).height() + 10, 18, 4)

    def showEvent(self, event: QShowEvent) -> None:
        self._mapped = None
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        fit, at_rest = (
            self.session.result.least_squares,
            not (self.session.dragging or self.yours.moving),
        )
        if at_rest and (fit is not self._mapped or not self._dot_in_sight()):
            self.fit_to_data()
        self.viewport().update()

    def _dot_in_sight(self) -> bool:
        dot = self.dot()
        return dot is None or self.frame.rect.contains(dot)

    def fit_to_data(self) -> None:
        super().fit_to_data()
        self._mapped = fit = self.session.result.least_squares
        if fit is None:
            self.repaint_still()
            return
        self.surface = Surface.around(fit, self.yours.line if self.yours.on else None)
        if fit.settings.through_origin:
            title, (across, up) = "Sum of squares", self.surface.profile(fit)
        else:
            at = float(fit.x.back(np.array([self.surface.at]))[0])
            title = f"Height at {fit.x.rounded_text(at)}" if self.surface.at else "Intercept"
            _, _, across, up = self.surface.contours(fit)[0]
        self.set_axes(("Slope", title))
        self.show_ranges((across.min(), across.max()), (up.min(), up.max()), (0.04, 0.07))

    def point_of(self, fit: Fit, line: Guess) -> QPointF:
        if fit.settings.through_origin:
            return self.frame.point(line.b, guess.sum_of_squares(fit, line))
        return self.frame.point(*self.surface.place(line))

    def dot(self) -> QPointF | None:
        fit = self.session.result.least_squares
        return self.point_of(fit, self.yours.line) if fit and self.yours.on else None

    def line_at(self, position: QPointF) -> Guess:
        (x, y), area = self.frame, self.frame.rect.adjusted(3, 3, -3, -3)
        slope = x.value(min(max(position.x(), area.left()), area.right()))
        height = y.value(min(max(position.y(), area.top()), area.bottom()))
        return self.surface.line_at(slope, height, (x.resolution(slope), y.resolution(height)))

    def paint_still(self, painter: QPainter, context: PaintContext) -> None:
        if self._mapped is None:
            painter.fillRect(self.rect(), QColor(context.theme.paper))
            painter.setFont(context.font)
            painter.setPen(QColor(context.theme.muted))
            flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
            painter.drawText(
                self.rect(), flags, self.session.result.no_least_squares("The error surface is")
            )
        else:
            super().paint_still(painter, context)
            paint_legend(
                painter, context, _LEGEND, QRectF(context.frame.x.start, 4, self.width(), 20)
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        fit, arrow = self.session.result.least_squares, _ARROWS.get(Key(event.key()))
        if fit is None or arrow is None or self.gesture is not None:
            super().keyPressEvent(event)
            return
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        old = self.yours.line
        new = self.line_at(self.point_of(fit, old) + QPointF(*arrow) * stride * _NUDGE_PIXELS)
        # Only the coordinate that the key stands for may change.
        if arrow[1]:
            new = Guess(new.a + (new.b - old.b) * self.surface.at, old.b)
        elif not self.surface.at:
            new = Guess(old.a, new.b)
        self.yours.place(new, continued=event.isAutoRepeat())


class _Map(Layer):
    def __init__(self, view: SurfaceView) -> None:
        self._view = view

    def paint_live(self, painter: QPainter, context: PaintContext) -> None:
        view, frame = self._view, context.frame
        if (fit := view.session.result.least_squares) is None:
            return
        if fit.settings.through_origin:
            slopes, sums = view.surface.profile(fit)
            curve = pen(context.theme.accent, 1.5 * context.scale)
            paint_curve(painter, frame.x.drawable(slopes), frame.y.drawable(sums), curve)
        else:
            self._paint_contours(painter, context, fit)
        if (dot := view.dot()) is not None:
            paint_handle(painter, context, dot)
        _paint_least(painter, context, view.point_of(fit, Guess(fit.a, fit.b)))

    def _paint_contours(self, painter: QPainter, context: PaintContext, fit: Fit) -> None:
        labels = []
        for contour in self._view.surface.contours(fit):
            x, y = (
                context.frame.x.drawable(contour.slopes),
                context.frame.y.drawable(contour.heights),
            )
            ring = polygon(x, y)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(context.theme.accent, 0.08))
            painter.drawPolygon(ring)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(context.theme.accent, 1))
            painter.drawPolyline(ring)
            labels.append((contour.label, QPointF(x[0], y[0])))
        # At the ellipses' right ends, as long as they do not run into each other.
        taken = QRectF()
        painter.setPen(QColor(context.theme.ink))
        for text, at in labels:
            box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-2, 0, 2, 0)
            box.moveCenter(at)
            box.moveRight(min(box.right(), context.frame.x.end))
            if not box.intersects(taken):
                painter.fillRect(taken := box, tint(context.theme.paper, 0.8))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def press(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture | None:
        plain = modifiers == Qt.KeyboardModifier.NoModifier
        return (
            _DotDrag(self._view, position)
            if plain and self._view.session.result.least_squares
            else None
        )


class _DotDrag(Gesture):
    """A press away from the dot brings it there."""

    def __init__(self, view: SurfaceView, start: QPointF) -> None:
        self._view, dot = view, view.dot()
        on_dot = dot is not None and QLineF(dot, start).length() <= 10 * view.context.scale
        self._offset = dot - start if dot is not None and on_dot else QPointF()
        view.yours.grab()
        if not on_dot:
            view.yours.drag_to(view.line_at(start))

    def move(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._view.yours.drag_to(self._view.line_at(position + self._offset))

    def finish(self) -> None:
        self._view.yours.drop()

    def cancel(self) -> None:
        self._view.yours.cancel()
