"""Estimates the line's errors where the textbook's do not hold, as in docs/statistics.md."""

from __future__ import annotations

import math

import numpy as np

from slr_desktop.model.checks.pattern import unbiased, variance_inflation
from slr_desktop.model.checks.series import ONE, RESIDUAL, Series, X, steps
from slr_desktop.model.checks.spread import fitted_scatter
from slr_desktop.model.checks.sums import Sums
from slr_desktop.model.inference.corrected import Correction, Memory, Scatter
from slr_desktop.model.lines.row_measures import ROUNDING
from slr_desktop.model.settings import Errors, Weighting
from slr_desktop.model.summary import products
from slr_desktop.model.table import Floats, Kind
from slr_desktop.model.variable import is_year

_FEWEST_STEPS = 3
_LEAST_DF = 4
_CLEAR_SWING = 2.33
"""In standard errors of the second partial autocorrelation."""
_STRONGEST_SWING = -0.7
_FADED = 1e-9


def estimate_correction(sums: Sums, method: Errors, *, is_uneven: bool) -> Correction | None:
    """None where the residuals are too few to say anything."""
    if sums.fit.exact:
        return None
    if method is Errors.HC3:
        return _hc3(sums)
    if sums.series.length < _FEWEST_STEPS or sums.series.sums[RESIDUAL, RESIDUAL] <= ROUNDING:
        return None
    return _serial(sums, fitted_scatter(sums) if is_uneven else Scatter())


def _hc3(sums: Sums) -> Correction:
    """Each row's own residual, as it would be were the row left out, stands for its error."""
    fit, covariance = sums.fit, np.zeros((2, 2))
    centre = 0 if fit.settings.through_origin else 1 / math.sqrt(fit.summary.weight)
    for part in sums.scan:
        free = 1 - part.leverage
        # A row that the line must pass through has no residual, and takes the usual error.
        errors = np.divide(part.scaled, free, out=np.ones(len(free)), where=free >= ROUNDING)
        covariance += products(np.array([errors * (centre * part.roots), errors * part.lever]))
    (height, shared), (_, slope) = covariance.tolist()
    scatter = fitted_scatter(sums).times(math.sqrt((fit.df + height + slope) / fit.n))
    return Correction(Errors.HC3, height, slope, shared, fit.df, fit.df, scatter)


def _serial(sums: Sums, scatter: Scatter) -> Correction:
    """The errors are taken to be AR(1): each is a fixed share of the last, plus fresh noise."""
    fit, length, squares = sums.fit, sums.series.length, sums.series.sums[RESIDUAL, RESIDUAL]
    correlation = _correlation(sums.series)
    pattern, sizes, with_last = _serial_pattern(sums, scatter, correlation)
    # What the line soaks up of the errors' variance is missing from the residuals.
    variance = squares / max(sizes - pattern.trace(), ROUNDING * sizes)
    (height, shared), (_, slope) = (variance * pattern).tolist()
    is_remembered = correlation > 0 and not scatter.rise and _is_series_in_time(sums)

    def effective_df(inflation: float) -> float:
        terms = fit.n - fit.df
        independent = length / max(inflation, (1 + correlation**2) / (1 - correlation**2))
        return min(max(independent - terms, _LEAST_DF), max(length - terms, 1))

    return Correction(
        Errors.SERIAL,
        height,
        slope,
        shared,
        effective_df(pattern.diagonal().max()),
        effective_df(pattern[1, 1]),
        scatter.times(math.sqrt((fit.df + height + slope) / fit.n)),
        correlation,
        _memory(sums, variance * with_last) if is_remembered else None,
    )


def _is_series_in_time(sums: Sums) -> bool:
    """One plain point for each date or year, so that a forecast is the series' next."""
    fit, x = sums.fit, sums.fit.summary.x
    are_years = is_year(fit.x.name) and not fit.x.logged
    is_plain = fit.settings.weighting is Weighting.NONE and not fit.settings.through_origin
    is_in_order = sums.order is not None or sums.is_x_monotone
    is_series = is_in_order and sums.series.length == fit.n and x.span > 0
    return is_plain and is_series and (fit.x.kind is Kind.DATE or are_years)


def _memory(sums: Sums, with_last: Floats) -> Memory:
    fit, x = sums.fit, sums.fit.summary.x
    # A table may run from the newest date back, and the series is much the same both ways.
    height, slope = with_last[0] / math.sqrt(fit.n), abs(with_last[1]) / math.sqrt(fit.sxx)
    return Memory(x.low, x.high, x.span / (fit.n - 1), float(height), float(slope))


def _correlation(series: Series) -> float:
    """Between neighbouring errors, or a lower one that stands in for it where they swing.

    A season's errors swing back and cancel. AR(1) alone would take them for a slow drift, and hide
    a plain trend. Where a second lag is clear, this gives the long-run variance of AR(2).
    """
    changes = series.changes[RESIDUAL, RESIDUAL]
    seen = 1 - changes / series.sums[RESIDUAL, RESIDUAL] / 2
    drift = unbiased(seen, series.length)
    second = (seen - 1 - 2 * series.momentum / changes) / (1 + seen) if changes and seen > 0 else 0
    if second > -_CLEAR_SWING / math.sqrt(series.length):
        return drift
    damping = variance_inflation(max(second, _STRONGEST_SWING))
    inflation = max(variance_inflation(seen + (drift - seen) * damping) * damping, 1)
    return float((inflation - 1) / (inflation + 1))


def _serial_pattern(
    sums: Sums, scatter: Scatter, correlation: float
) -> tuple[Floats, float, Floats]:
    """For errors of that size: the covariance of height and slope, the errors' summed variance,
    and the covariance of those two with the last error."""
    fit, spread = sums.fit, sums.fit.summary.x
    centre = 0 if fit.settings.through_origin else 1 / math.sqrt(fit.summary.weight)
    pivot = spread.mean if fit.settings.through_origin else 0.0
    pattern, sizes, carried = np.zeros((2, 2)), 0.0, np.zeros(2)
    for block in steps(sums.scan.in_order(sums.order)):
        size = scatter.at(spread.mean + spread.span * block[X] / block[ONE])
        lever = (block[X] * spread.span + block[ONE] * pivot) / math.sqrt(fit.sxx)
        terms = np.array([block[ONE] * centre, lever]) * size
        faded = _fading_sums(terms, correlation, carried)
        with_earlier = products(terms, faded)
        pattern += with_earlier + with_earlier.T - products(terms)
        sizes, carried = sizes + float(np.square(size).sum()), faded[:, -1]
    return pattern, sizes, carried


def _fading_sums(terms: Floats, share: float, carried: Floats) -> Floats:
    """Each term plus `share` of the sum before it, by doubling, which needs no loop over rows."""
    faded, reach = terms.copy(), 1
    faded[:, 0] += share * carried
    while reach < faded.shape[1] and share > _FADED:
        faded[:, reach:] += share * faded[:, :-reach]
        share, reach = share * share, 2 * reach
    return faded
