"""Whether the scatter changes along x."""

from __future__ import annotations

import math

import numpy as np

from slr_desktop.model.diagnostics.finding import (
    ALARM,
    Finding,
    NextStep,
    Verdict,
    nothing_found,
    p_text,
    too_few,
    unjudged,
)
from slr_desktop.model.diagnostics.measures import ROUNDING
from slr_desktop.model.diagnostics.scan import Scan, UsedBlock
from slr_desktop.model.distributions import f_p, normal_above
from slr_desktop.model.edits import change_settings
from slr_desktop.model.numbers import number
from slr_desktop.model.settings import Weighting
from slr_desktop.model.summary import EMPTY, Summary, merge, summarise
from slr_desktop.model.table import Floats, Kind

TITLE = "Uneven spread"
_SLIGHT = 0.01
"""The least share of the variation in the residuals' size that x must account for."""
_BY_POWER = (Weighting.NONE, Weighting.INVERSE_X, Weighting.INVERSE_X_SQUARED)


def check_spread(scan: Scan) -> tuple[Finding, float | None]:
    """The finding, and the p of Koenker's Breusch-Pagan test.

    The finding regresses the standardized residuals' size on x, not their square: with skewed x,
    one squared residual far out can set off Breusch-Pagan.
    """
    fit = scan.fit
    squares = sizes = EMPTY
    for part in () if fit.exact else scan:
        scaled, size = part.measures.scaled, np.abs(part.measures.standardized)
        known = ~np.isnan(size)
        squares = merge(squares, summarise(part.position, scaled * scaled))
        sizes = merge(sizes, summarise(part.position[known], size[known]))
    breusch_pagan = None
    if squares.sxx and fit.df > 1:
        breusch_pagan = 2 * normal_above(math.sqrt(fit.n * _explained(squares)))
    return unjudged(TITLE, fit) or _judge(scan, sizes), breusch_pagan


def _explained(summary: Summary) -> float:
    varies = summary.syy > ROUNDING * summary.weight
    return summary.slope * summary.sxy / summary.syy if varies else 0.0


def _judge(scan: Scan, sizes: Summary) -> Finding:
    fit = scan.fit
    if not sizes.sxx:
        return too_few(TITLE, 1, f"values of {fit.x.name} with scatter", 2)
    explained, df = _explained(sizes), sizes.n - 2
    p = f_p(explained * df / max(1 - explained, ROUNDING), 1, df)
    # Residuals at two values of x, two at each, are equal in size whatever the spread.
    if p >= ALARM or explained < _SLIGHT or fit.df < 4:
        return nothing_found(TITLE, fit, f"The scatter is about even along {fit.x.name}", p)

    # For the rows below and above the mean x: their count, and their sums of size and of x.
    sums = np.zeros((3, 2))
    for part in scan:
        side = (part.position > sizes.x.mean).astype(np.intp)
        size = np.abs(part.measures.scaled)
        sums += [np.bincount(side, values, 2) for values in (None, size, part.chunk.x)]
    (low, high), (low_x, high_x) = (sums[1:] / np.maximum(sums[0], 1)).tolist()
    widens = sizes.slope > 0
    wide, narrow = (high, low) if widens else (low, high)
    times = f"{number(wide / narrow, 2)} times as wide" if wide > 1.1 * narrow > 0 else "wider"
    ends = ("high", "low") if widens else ("low", "high")

    def wide_side(part: UsedBlock) -> Floats:
        there = (part.position > sizes.x.mean) == widens
        return np.where(there, np.abs(part.measures.scaled) - 1, 0.0)

    growth = 0.0
    if min(low, high, low_x) > 0 and high_x > low_x:
        growth = 2 * math.log(high / low) / math.log(high_x / low_x)
    return Finding(
        TITLE,
        Verdict.FINDING,
        f"The scatter is {times} at {ends[0]} {fit.x.name} as at {ends[1]} ({p_text(p)})."
        if times != "wider"
        else f"The scatter widens toward {ends[0]} {fit.x.name} ({p_text(p)}).",
        scan.strongest(wide_side),
        f"The scatter is uneven, so intervals are too narrow at {ends[0]} {fit.x.name}.",
        _other_weights(scan, growth),
    )


def _other_weights(scan: Scan, growth: float) -> NextStep:
    """`growth` is the power of x that the variance of the weighted residuals follows."""
    fit, weighting = scan.fit, scan.fit.settings.weighting
    if weighting.needs_column:
        return NextStep("The weights do not match the scatter. Check their column.")
    better = _BY_POWER[min(max(round(weighting.power + growth), 0), 2)]
    positive = fit.x.kind is not Kind.DATE and (fit.x.logged or fit.summary.x.low > 0)
    if better is weighting or (better.power and not positive):
        return NextStep(f"Give a column of weights, or of {fit.y.name}'s standard deviations.")
    name = f"Weight by {better}" if better.power else "Remove the weights"
    edit = change_settings(fit.settings, name, weighting=better)
    return NextStep(f"{name}, which matches the scatter better?", name, edit)
