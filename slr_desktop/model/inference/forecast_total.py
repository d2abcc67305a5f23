"""The total of several forecasts. They share the line's error, so their intervals do not add."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from slr_desktop.model.inference.corrected import CorrectedFit
from slr_desktop.model.inference.shared_line import SharedLine, trend_of
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import Line
from slr_desktop.model.questions import Questions
from slr_desktop.model.table import Floats, Kind

_MOST_FORECASTS = 2000


class Total(NamedTuple):
    y: float
    low: float
    high: float


@np.errstate(all="ignore")
def forecast_total(line: Line, asked: Questions) -> Total | None:
    """Of new points on distinct dates. None where that means nothing, or has no interval."""
    fit, x = trend_of(line), np.sort(asked.x)
    is_forecast = line.x.kind is Kind.DATE and line.y.kind is Kind.NUMBER
    if not (is_forecast and fit and fit.t_critical and 1 < len(x) <= _MOST_FORECASTS):
        return None
    if len(np.unique(x)) < len(x):
        return None
    at, y = line.x.forward(x), line.fitted(x)
    # Where y is logged, each error counts in proportion to its forecast, to first order.
    shares = y / y.sum() if line.y.logged else np.ones(len(y))
    whole, variance = float(shares.sum()), 0.0
    if isinstance(line, SharedLine) and (seasons := line.seasons):
        own = line.season_of(at)
        of_seasons = np.bincount(own, shares, seasons.season.length)
        variance = float(np.nansum(of_seasons**2 / seasons.weights)) - whole**2 / fit.summary.weight
        pivoted = at - seasons.mean_x[own] + fit.summary.x.mean
    else:
        pivoted = at
    centre = np.array([shares @ pivoted / whole])
    weights = line.new_weights(x, y, asked.new_weight, asked.new_sd)
    variance += _of_total(fit, at, weights, shares, centre)
    total, margin = float(y.sum()), fit.t_critical * fit.error_scale * math.sqrt(variance)
    ends = (
        total * np.exp([-margin, margin])
        if line.y.logged
        else np.array([total - margin, total + margin])
    )
    return Total(total, *ends.tolist()) if np.isfinite(ends).all() else None


def _of_total(fit: Fit, at: Floats, weights: Floats, shares: Floats, centre: Floats) -> float:
    """The variance, from the line's height at the forecasts' `centre` and their own errors."""
    whole, sizes = float(shares.sum()), shares * np.sqrt(fit.own_variance(at, weights))
    of_line = whole**2 * float(fit.height_variance(centre)[0])
    if not isinstance(fit, CorrectedFit):
        return of_line + _of_sum(sizes, 0)
    variance, memory = of_line + _of_sum(sizes, fit.correction.correlation), fit.correction.memory
    if memory is None or at[0] <= memory.last:
        return variance
    shared = whole * float(shares @ fit.still_felt(at) * fit.covariance_with_last(centre)[0])
    return max(variance - 2 * shared, _of_total(fit.textbook, at, weights, shares, centre))


def _of_sum(sizes: Floats, correlation: float) -> float:
    """The variance of a sum of errors of which each is that alike to the next."""
    variance = earlier = 0.0
    for size in sizes.tolist():
        variance += size * (size + 2 * earlier)
        earlier = correlation * (earlier + size)
    return variance
