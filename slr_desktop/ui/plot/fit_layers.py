"""The live parts of the main plot: bands, lines, moves and predictions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from slr_desktop.model.figure_options import Stroke
from slr_desktop.model.lines.line import Line
from slr_desktop.model.table import Floats, as_rows
from slr_desktop.model.text.fit_tables import answer_text
from slr_desktop.ui.plot.layer import Labels, Layer, PaintContext
from slr_desktop.ui.plot.marks import (
    Mark,
    occupy_marks,
    paint_curve,
    paint_label,
    paint_mark,
    paint_marks,
    pen,
    polygon,
    radius_among,
)
from slr_desktop.ui.plot.room import Room
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import tint

_BAND_STEPS = 48
_CURVE_STEPS = 160
_MOST_INTERVALS = 40
_STROKES = {
    Stroke.SOLID: Qt.PenStyle.SolidLine,
    Stroke.DASHED: Qt.PenStyle.DashLine,
    Stroke.DOTTED: Qt.PenStyle.DotLine,
}


def line_pen(context: PaintContext) -> QPen:
    width = 2.2 * context.scale * context.style.line_width
    return pen(context.theme.line, width, _STROKES[context.style.stroke])


def extrapolation_pen(context: PaintContext) -> QPen:
    width = 1.4 * context.scale * context.style.line_width
    is_solid = context.style.stroke is Stroke.SOLID
    return pen(tint(context.theme.line, 0.75 if is_solid else 0.4), width, Qt.PenStyle.DashLine)


def ghost_pen(context: PaintContext) -> QPen:
    return pen(context.theme.muted, 1.4 * context.scale, Qt.PenStyle.DashLine)


def band_fill(context: PaintContext, *, of_mean: bool) -> QColor:
    return tint(context.theme.line, 0.17 if of_mean else 0.07)


def band_edge(context: PaintContext) -> QPen:
    return pen(tint(context.theme.line, 0.55), 1, Qt.PenStyle.DashLine)


def _is_straight(fit: Line, context: PaintContext) -> bool:
    logs = (context.frame.x.log, context.frame.y.log)
    return (fit.x.logged, fit.y.logged) == logs and fit.settings.season is None


def _across(fit: Line, context: PaintContext, ends: Sequence[float]) -> Floats:
    if season := fit.settings.season:
        span = context.frame.x.values(np.array(ends))
        if (corners := season.corners(fit.x_ends(), span, context.frame.x.length)) is not None:
            return context.frame.x.drawable(corners)
        return np.linspace(ends[0], ends[1], int(ends[1] - ends[0]) + 2)  # It goes in steps.
    return np.linspace(
        ends[0], ends[1], _BAND_STEPS if _is_straight(fit, context) else _CURVE_STEPS
    )


def _in_sight(context: PaintContext, x: Floats) -> list[float]:
    """The pixels of these x, as far as the axis goes."""
    axis = context.frame.x
    return [min(max(each, axis.start), axis.end) for each in axis.drawable(x).tolist()]


def paint_fit(
    painter: QPainter, context: PaintContext, fit: Line, with_pen: QPen, ends: Sequence[float]
) -> None:
    """Between two pixels."""
    if ends[1] - ends[0] < 0.5:
        return
    frame, across = context.frame, np.array(ends)
    down = frame.y.drawable(fit.fitted(frame.x.values(across)))
    if not (_is_straight(fit, context) and np.abs(down).max() < 10 * frame.y.start):
        across = _across(fit, context, ends)
        down = frame.y.drawable(fit.fitted(frame.x.values(across)))
    paint_curve(painter, across, down, with_pen)


def _paint_line(painter: QPainter, context: PaintContext, fit: Line, ends: Sequence[float]) -> None:
    """Solid among the data, and dashed beyond them."""
    frame, stops = context.frame, [ends[0], *_in_sight(context, fit.x_ends()), ends[1]]
    beyond = extrapolation_pen(context)
    pens, down = (beyond, line_pen(context), beyond), None
    if _is_straight(fit, context):
        down = frame.y.drawable(fit.fitted(frame.x.values(np.array(stops)))).tolist()
    for index, with_pen in enumerate(pens):
        if down and max(map(abs, down)) < 10 * frame.y.start:
            painter.setPen(with_pen)
            painter.drawLine(QLineF(stops[index], down[index], stops[index + 1], down[index + 1]))
        else:
            paint_fit(painter, context, fit, with_pen, stops[index : index + 2])


class LineLayer(Layer):
    depth = 40

    def __init__(self, session: Session, reach: Callable[[Line], Floats | None]) -> None:
        """`reach` gives the x between which to draw a line; None for the whole width."""
        self._session, self._reach = session, reach

    @property
    def shown(self) -> bool:
        """The line and everything that would give it away."""
        return not self._session.settings.views.hide_best

    def bands(self) -> tuple[bool, bool]:
        """Whether the band for the mean, and the one for a new observation, can be seen."""
        result = self._session.result
        if not self.shown or result.fit is None or not result.fit.has_bands:
            return False, False
        asked = result.questions
        unknown = result.settings.weighting.needs_column and not (asked.new_weight or asked.new_sd)
        unknown = unknown or bool(result.fit.no_reading_intervals)
        return result.settings.views.mean_band, result.settings.views.new_band and not unknown

    def _ends(self, context: PaintContext) -> list[float]:
        fit = self._session.result.fit
        reach = None if fit is None else self._reach(fit)
        return (
            _in_sight(context, reach)
            if reach is not None
            else [context.frame.x.start, context.frame.x.end]
        )

    def paint_still(self, painter: QPainter, context: PaintContext) -> None:
        if self.shown and (before := self._session.result.before) is not None:
            paint_fit(painter, context, before, ghost_pen(context), self._ends(context))

    def paint_live(self, painter: QPainter, context: PaintContext) -> None:
        result = self._session.result
        if not self.shown:
            return
        fit, ends = result.fit, self._ends(context)
        if fit is not None and self._session.awake and any(self.bands()):
            self._paint_bands(painter, context, _across(fit, context, ends))
        if fit is not None:
            _paint_line(painter, context, fit, ends)
        if self._session.awake:
            self._paint_predictions(painter, context)

    def _paint_bands(self, painter: QPainter, context: PaintContext, across: Floats) -> None:
        limits = self._session.result.predict(context.frame.x.values(across))
        if limits is None:
            return
        ends = [limits.mean_low, limits.mean_high, limits.new_low, limits.new_high]
        mean_low, mean_high, new_low, new_high = context.frame.y.drawable(np.array(ends))
        mean_shown, new_shown = self.bands()
        for shown, low, high, of_mean in (
            (new_shown, new_low, new_high, False),
            (mean_shown, mean_low, mean_high, True),
        ):
            known = ~np.isnan(low + high)
            if not shown or not known.any():
                continue
            x, low, high = across[known], low[known], high[known]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(band_fill(context, of_mean=of_mean))
            # The fills are faint, so smoothing their edges would cost time and show nothing.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPolygon(
                polygon(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edge in () if of_mean else (low, high):
                paint_curve(painter, x, edge, band_edge(context))

    def _paint_predictions(self, painter: QPainter, context: PaintContext) -> None:
        fit, predictions = self._session.result.fit, self._session.result.on_plot.predictions
        if fit is None or not predictions:
            return
        frame = context.frame
        x, y = frame.x.drawable(predictions.x), frame.y.drawable(predictions.y)
        if len(x) == 1 and not np.isnan(x + y).any():
            painter.setPen(pen(context.theme.prediction, 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(x[0], frame.y.start, x[0], y[0]))
            painter.drawLine(QLineF(frame.x.start, y[0], x[0], y[0]))
        if len(x) <= _MOST_INTERVALS:
            low, high = frame.y.drawable(np.array([predictions.new_low, predictions.new_high]))
            bars = np.column_stack([x, low, x, high])
            painter.setPen(pen(context.theme.prediction, 1.5 * context.scale))
            for bar in bars[~np.isnan(bars).any(axis=1)].tolist():
                painter.drawLine(QLineF(*bar))
        # Marks that fall on the same pixel column would only cover each other.
        apart = np.unique(np.rint(x / 2), return_index=True)[1] if len(x) > 1 else [0]
        paint_marks(
            painter, context, Mark.PREDICTION, x[apart], y[apart], radius_among(4 * len(apart))
        )

    def occupy(self, room: Room, context: PaintContext) -> None:
        result, (x_axis, y_axis) = self._session.result, context.frame
        if not self.shown or result.fit is None:
            return
        across = _across(result.fit, context, self._ends(context))
        along = x_axis.values(across)
        for line in filter(None, (result.fit, result.before)):
            room.add_curve(across, y_axis.drawable(line.fitted(along)))
        if not self._session.awake:
            return
        if self.bands()[1] and (band := result.predict(along)):
            for edge in (band.new_low, band.new_high):
                room.add_curve(across, y_axis.drawable(edge), is_faint=True)
        if asked := result.on_plot.predictions:
            x = x_axis.drawable(asked.x)
            y, low, high = y_axis.drawable(np.array([asked.y, asked.new_low, asked.new_high]))
            occupy_marks(room, context, x, y)
            if len(x) <= _MOST_INTERVALS:
                room.add_bars(x, low, x, high)

    def labels(self, context: PaintContext) -> Labels | None:
        if not (context.style.answer_labels and self.shown):
            return None
        fit, asked = self._session.result.fit, self._session.result.on_plot.predictions
        if fit is None or not asked:
            return None
        x, y = context.frame.x.drawable(asked.x), context.frame.y.drawable(asked.y)
        chosen = np.arange(len(x)) if len(x) <= _MOST_INTERVALS else [x.argmin(), x.argmax()]
        texts = [answer_text(fit, asked[int(index)].y) for index in chosen]
        return Labels(texts, x[chosen], y[chosen], is_series=True)


class MovesLayer(Layer):
    """Each moved point with the ghost that it left, and the point that is held."""

    depth = 50

    def __init__(self, session: Session) -> None:
        self._session = session
        self._home = (0.0, 0.0)

    def paint_still(self, painter: QPainter, context: PaintContext) -> None:
        points, held = self._session.points, self._session.result.held
        rows = points.displaced_rows()
        if held is not None:
            rows = rows[rows != held.row]
            home = points.as_entered(as_rows(held.row)).at()
            self._home = home.x[0], home.y[0]
        if len(rows):
            was, now = points.as_entered(rows).at(), points.at(rows)
            _paint_moves(painter, context, np.array([was.x, now.x]), np.array([was.y, now.y]))

    def paint_live(self, painter: QPainter, context: PaintContext) -> None:
        result = self._session.result
        if (held := result.held) is None:
            return
        at = context.frame.point(held.x, held.y)
        if (held.x, held.y) == self._home:
            paint_mark(painter, context, Mark.POINT, at)
        else:
            x, y = self._home
            _paint_moves(painter, context, np.array([[x], [held.x]]), np.array([[y], [held.y]]))
        paint_mark(painter, context, Mark.SELECTED, at)
        if context.frame.rect.contains(at):
            paint_label(painter, context, f"{result.x.text(held.x)},  {result.y.text(held.y)}", at)


def _paint_moves(painter: QPainter, context: PaintContext, x: Floats, y: Floats) -> None:
    """`x` and `y` hold a row of entered values and a row of moved ones."""
    x, y = context.frame.x.drawable(x), context.frame.y.drawable(y)
    painter.setPen(pen(context.theme.moved, 1, Qt.PenStyle.DotLine))
    trails = np.column_stack([x[0], y[0], x[1], y[1]])
    for trail in trails[~np.isnan(trails).any(axis=1)].tolist():
        painter.drawLine(QLineF(*trail))
    paint_marks(painter, context, Mark.GHOST, x[0], y[0])
    paint_marks(painter, context, Mark.MOVED, x[1], y[1])
