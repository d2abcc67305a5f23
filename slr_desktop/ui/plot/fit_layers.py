"""The live parts of the main plot: bands, lines, moves and predictions."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from slr_desktop.model.lines.line import Line
from slr_desktop.model.table import Floats, as_rows
from slr_desktop.ui.plot.layer import Layer, Look
from slr_desktop.ui.plot.marks import (
    Mark,
    paint_curve,
    paint_label,
    paint_mark,
    paint_marks,
    pen,
    polygon,
    radius_among,
)
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import tint

_BAND_STEPS = 48
_CURVE_STEPS = 160
_MOST_INTERVALS = 40


def line_pen(look: Look) -> QPen:
    return pen(look.theme.line, 2.2 * look.scale)


def ghost_pen(look: Look) -> QPen:
    return pen(look.theme.muted, 1.4 * look.scale, Qt.PenStyle.DashLine)


def band_fill(look: Look, *, of_mean: bool) -> QColor:
    return tint(look.theme.line, 0.17 if of_mean else 0.07)


def band_edge(look: Look) -> QPen:
    return pen(tint(look.theme.line, 0.55), 1, Qt.PenStyle.DashLine)


def _is_straight(fit: Line, look: Look) -> bool:
    return (fit.x.logged, fit.y.logged) == (look.frame.x.log, look.frame.y.log)


def _across(fit: Line, look: Look) -> Floats:
    axis = look.frame.x
    return np.linspace(
        axis.start, axis.end, _BAND_STEPS if _is_straight(fit, look) else _CURVE_STEPS
    )


def paint_fit(painter: QPainter, look: Look, fit: Line, with_pen: QPen) -> None:
    across = _across(fit, look)
    down = look.frame.y.drawable(fit.fitted(look.frame.x.values(across)))
    if _is_straight(fit, look) and np.abs(down).max() < 10 * look.frame.y.start:
        across, down = across[[0, -1]], down[[0, -1]]
    paint_curve(painter, across, down, with_pen)


class LineLayer(Layer):
    depth = 40

    def __init__(self, session: Session) -> None:
        self._session = session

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
        return result.settings.views.mean_band, result.settings.views.new_band and not unknown

    def paint_live(self, painter: QPainter, look: Look) -> None:
        result = self._session.result
        if not self.shown:
            return
        if result.fit is not None and self._session.awake and any(self.bands()):
            self._paint_bands(painter, look, _across(result.fit, look))
        if result.before is not None:
            paint_fit(painter, look, result.before, ghost_pen(look))
        if result.fit is not None:
            paint_fit(painter, look, result.fit, line_pen(look))
        if self._session.awake:
            self._paint_predictions(painter, look)

    def _paint_bands(self, painter: QPainter, look: Look, across: Floats) -> None:
        limits = self._session.result.predict(look.frame.x.values(across))
        if limits is None:
            return
        ends = [limits.mean_low, limits.mean_high, limits.new_low, limits.new_high]
        mean_low, mean_high, new_low, new_high = look.frame.y.drawable(np.array(ends))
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
            painter.setBrush(band_fill(look, of_mean=of_mean))
            # The fills are faint, so smoothing their edges would cost time and show nothing.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPolygon(
                polygon(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edge in () if of_mean else (low, high):
                paint_curve(painter, x, edge, band_edge(look))

    def _paint_predictions(self, painter: QPainter, look: Look) -> None:
        predictions = self._session.result.on_plot.predictions
        if not predictions:
            return
        frame = look.frame
        x, y = frame.x.drawable(predictions.x), frame.y.drawable(predictions.y)
        if len(x) == 1 and not np.isnan(x + y).any():
            painter.setPen(pen(look.theme.prediction, 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(x[0], frame.y.start, x[0], y[0]))
            painter.drawLine(QLineF(frame.x.start, y[0], x[0], y[0]))
        if len(x) <= _MOST_INTERVALS:
            low, high = frame.y.drawable(np.array([predictions.new_low, predictions.new_high]))
            bars = np.column_stack([x, low, x, high])
            painter.setPen(pen(look.theme.prediction, 1.5 * look.scale))
            for bar in bars[~np.isnan(bars).any(axis=1)].tolist():
                painter.drawLine(QLineF(*bar))
        # Marks that fall on the same pixel column would only cover each other.
        _, apart = np.unique(np.rint(x / 2), return_index=True)
        paint_marks(
            painter, look, Mark.PREDICTION, x[apart], y[apart], radius_among(4 * len(apart))
        )


class MovesLayer(Layer):
    """Each moved point with the ghost that it left, and the point that is held."""

    depth = 50

    def __init__(self, session: Session) -> None:
        self._session = session
        self._home = (0.0, 0.0)

    def paint_still(self, painter: QPainter, look: Look) -> None:
        points, held = self._session.points, self._session.result.held
        rows = points.displaced_rows()
        if held is not None:
            rows = rows[rows != held.row]
            home = points.as_entered(as_rows(held.row)).at()
            self._home = home.x[0], home.y[0]
        if len(rows):
            was, now = points.as_entered(rows).at(), points.at(rows)
            _paint_moves(painter, look, np.array([was.x, now.x]), np.array([was.y, now.y]))

    def paint_live(self, painter: QPainter, look: Look) -> None:
        result = self._session.result
        if (held := result.held) is None:
            return
        at = look.frame.point(held.x, held.y)
        if (held.x, held.y) == self._home:
            paint_mark(painter, look, Mark.POINT, at)
        else:
            x, y = self._home
            _paint_moves(painter, look, np.array([[x], [held.x]]), np.array([[y], [held.y]]))
        paint_mark(painter, look, Mark.SELECTED, at)
        if look.frame.rect.contains(at):
            paint_label(painter, look, f"{result.x.text(held.x)},  {result.y.text(held.y)}", at)


def _paint_moves(painter: QPainter, look: Look, x: Floats, y: Floats) -> None:
    """`x` and `y` hold a row of entered values and a row of moved ones."""
    x, y = look.frame.x.drawable(x), look.frame.y.drawable(y)
    painter.setPen(pen(look.theme.moved, 1, Qt.PenStyle.DotLine))
    trails = np.column_stack([x[0], y[0], x[1], y[1]])
    for trail in trails[~np.isnan(trails).any(axis=1)].tolist():
        painter.drawLine(QLineF(*trail))
    paint_marks(painter, look, Mark.GHOST, x[0], y[0])
    paint_marks(painter, look, Mark.MOVED, x[1], y[1])
