"""Whether the scatter changes along x."""

from __future__ import annotations

import math

import numpy as np

from slr_desktop.model.checks.finding import (
    ALARM,
    FEWEST_TO_PASS,
    Finding,
    NextStep,
    Verdict,
    not_clear,
    too_few,
    too_slight,
    unjudged,
)
from slr_desktop.model.checks.pattern import FEWEST_TO_CORRECT, Pattern, variance_inflation
from slr_desktop.model.checks.scan import Scan, UsedBlock
from slr_desktop.model.checks.sums import Sums, sampled
from slr_desktop.model.distributions import f_p
from slr_desktop.model.inference.corrected import Scatter
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.row_measures import ROUNDING
from slr_desktop.model.numbers import number, p_text, percent
from slr_desktop.model.settings import Weighting
from slr_desktop.model.summary import Summary, summarise
from slr_desktop.model.table import Floats, Kind, Rows

TITLE = "Uneven spread"
_SLIGHT = 0.01
"""The least share of the variation in the residuals' size that x must account for."""
_CORRECTING_ALARM = 0.02
"""A fan that goes unnoticed costs the intervals more than a needless correction does."""
_FEWEST_FOR_FLOOR = 10
_BY_POWER = (Weighting.NONE, Weighting.INVERSE_X, Weighting.INVERSE_X_SQUARED)


def check_spread(sums: Sums, pattern: Pattern) -> Finding:
    """It regresses the residuals' size on x, since one far square can set off Breusch-Pagan."""
    fit = sums.fit
    if verdict := unjudged(TITLE, fit, FEWEST_TO_PASS):
        return verdict
    sample = sums.sample
    sizes = np.abs(sample.measures.standardized)
    trend = summarise(sample.position[~np.isnan(sizes)], sizes[~np.isnan(sizes)])
    if not trend.sxx:
        return too_few(TITLE, 1, f"values of {fit.x.name} with scatter", 2)
    share, df = explained(trend), trend.n - 2.0
    if pattern.drifts and pattern.runs:  # Then the sizes come in runs too.
        df = max(df / variance_inflation(min(pattern.runs.correlation, 0.999) ** 2), 1)
    p = f_p(share * df / max(1 - share, ROUNDING), 1, df)
    if p >= (alarm := _CORRECTING_ALARM if fit.n >= FEWEST_TO_CORRECT else ALARM):
        return not_clear(TITLE, f"The scatter does not clearly change along {fit.x.name}", p, alarm)
    if share < _SLIGHT:
        part = f"{percent(share, 2)} of the variation in the residuals’ size"
        return too_slight(TITLE, f"{fit.x.name} accounts for {part}", p)
    if pattern.is_mostly_bend:
        evidence = (
            f"The residuals’ size changes along {fit.x.name}. The bend can do that, "
            "so look again once the shape is right."
        )
        return Finding(TITLE, Verdict.EXPLAINED, evidence)
    return _found(sums, trend, p)


def proportional_scatter(fit: Fit, mimicked: str) -> Finding:
    """For few points over decades of x, where such scatter passes for a bend or an outlier."""
    x = fit.x.name
    return Finding(
        TITLE,
        Verdict.FINDING,
        f"The points at high {x} miss the line most. That may be {mimicked}, but scatter that "
        f"grows in proportion to {x} explains it too: weighted by 1/x², the checks find nothing.",
        f"Either the scatter grows with {x}, or there is {mimicked}. "
        "The intervals allow for neither.",
        f"uneven spread, or {mimicked}",
        next_step=NextStep.changing(
            "Weight by 1/x², which suits such scatter?",
            "Weight by 1/x²",
            weighting=Weighting.INVERSE_X_SQUARED,
        ),
    )


def fitted_scatter(sums: Sums) -> Scatter:
    """A straight line through the residuals' sizes, or through their roots if that suits better."""
    x, sizes = sums.sample.x, np.abs(sums.sample.measures.standardized)
    sizes = np.where(np.isnan(sizes), np.nanmean(sizes), sizes)

    def misfit(scatter: Scatter) -> float:
        """Minus the normal log-likelihood."""
        expected = scatter.at(x)
        return float(np.log(expected).mean() + np.log(np.mean((sizes / expected) ** 2)) / 2)

    return min((_scatter_line(x, sizes, power) for power in (1, 2)), key=misfit)


def _scatter_line(x: Floats, sizes: Floats, power: int) -> Scatter:
    """It levels off at the size of the narrowest tenth, where it would run down to nothing."""
    roots = sizes ** (1 / power)
    line = summarise(x, roots)
    narrowest = np.argsort(line.slope * x)[: max(len(x) // 10, _FEWEST_FOR_FLOOR)]
    floor = float(np.clip(roots[narrowest].mean(), 1e-3 * line.y.mean, line.y.mean))
    scatter = Scatter(line.y.mean, line.slope, line.x.mean, floor, power)
    return scatter.times(1 / math.sqrt(np.mean(scatter.at(x) ** 2)))


def explained(summary: Summary) -> float:
    """The share of the variation in y that x accounts for; 0 where y varies only by rounding."""
    varies = summary.syy > ROUNDING * summary.weight
    return summary.slope * summary.sxy / summary.syy if varies else 0.0


def _found(sums: Sums, trend: Summary, p: float) -> Finding:
    fit, sample = sums.fit, sums.sample
    middle, widens = trend.x.mean, trend.slope > 0
    side = (sample.position > middle).astype(np.intp)
    counts = np.maximum(np.bincount(side, minlength=2), 1)
    (low, high), (low_x, high_x) = (
        (np.bincount(side, values, 2) / counts).tolist()
        for values in (np.abs(sample.scaled), sample.chunk.x)
    )
    wide, narrow = (high, low) if widens else (low, high)
    ends = ("late", "early") if fit.x.kind is Kind.DATE else ("high", "low")
    wide_end = ends[0] if widens else ends[1]
    scatter = "scatter" if fit.settings.weighting is Weighting.NONE else "weighted scatter"
    evidence = f"The {scatter} widens toward {wide_end} {fit.x.name}"
    if wide > 1.1 * narrow > 0:
        times = f"{number(wide / narrow, 2)} times as wide"
        side_of = ("after", "before") if fit.x.kind is Kind.DATE else ("above", "below")
        wide_of, narrow_of = side_of if widens else side_of[::-1]
        evidence = f"The {scatter} is {times} {wide_of} the average {fit.x.name} as {narrow_of} it"
    growth = 0.0
    if min(low, high, low_x) > 0 and high_x > low_x:
        growth = 2 * math.log(high / low) / math.log(high_x / low_x)

    def wide_side(part: UsedBlock) -> Floats:
        return np.where((part.position > middle) == widens, np.abs(part.scaled) - 1, 0.0)

    def advise(scan: Scan) -> tuple[Rows, NextStep]:
        return scan.strongest(wide_side), _other_weights(scan, growth)

    return Finding(
        TITLE,
        Verdict.FINDING,
        f"{evidence} ({p_text(p)}{sampled(sums)}).",
        f"The {scatter} is uneven, so the intervals are too narrow at {wide_end} {fit.x.name}.",
        "uneven spread",
        advise,
    )


def _other_weights(scan: Scan, growth: float) -> NextStep:
    """`growth` is the power of x that the variance of the weighted residuals follows."""
    fit, weighting = scan.fit, scan.fit.settings.weighting
    if weighting.needs_column:
        return NextStep("The weights do not match the scatter. Check their column.")
    better = _BY_POWER[min(max(round(weighting.power + growth), 0), 2)]
    positive = fit.x.kind is not Kind.DATE and (fit.x.logged or fit.summary.x.low > 0)
    if better is weighting or (better.power and not positive):
        return NextStep(f"Give a column of weights, or of {fit.y.name}’s standard deviations.")
    name = f"Weight by {better}" if better.power else "Remove the weights"
    return NextStep.changing(f"{name}, which matches the scatter better?", name, weighting=better)
