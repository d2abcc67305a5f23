"""Whether the residuals look normal: the check, and the Q-Q plot that shows it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from slr_desktop.model.diagnostics.finding import (
    ALARM,
    Finding,
    NextStep,
    Verdict,
    nothing_found,
    p_text,
    unjudged,
)
from slr_desktop.model.diagnostics.scan import Scan, UsedBlock
from slr_desktop.model.diagnostics.shapiro import MOST_VALUES, shapiro_wilk
from slr_desktop.model.distributions import normal_scores
from slr_desktop.model.errors import Progress, no_progress
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.points import Points
from slr_desktop.model.table import Floats, Rows

TITLE = "Non-normal residuals"
_NEARLY_NORMAL_W = 0.99
_CLEAR_SKEW = 0.5


class QuantilePlot(NamedTuple):
    """In order of size. Normal residuals lie along observed = expected."""

    rows: Rows
    expected: Floats
    observed: Floats
    """Standardized residuals."""
    thinned: bool


def quantile_plot(
    points: Points, fit: Fit, progress: Progress = no_progress, most: int = 4000
) -> QuantilePlot:
    """Above `most` rows it keeps both tails whole, and evenly spaced ranks between them."""
    scan = Scan(points, fit, progress)
    values = scan.gather(lambda part: part.measures.standardized)
    count = int(np.count_nonzero(~np.isnan(values)))
    if count > most:
        tail = np.arange(most // 4)
        middle = np.linspace(len(tail), count - len(tail) - 1, most - 2 * len(tail))
        ranks = np.concatenate([tail, middle.round().astype(np.intp), count - 1 - tail[::-1]])
    else:
        ranks = np.arange(count)
    order = np.argsort(values)[ranks]
    expected = normal_scores(ranks + 1.0, count, 0.375 if count <= 10 else 0.5)
    return QuantilePlot(scan.rows()[order], expected, values[order], count > most)


def check_normality(scan: Scan) -> tuple[Finding, float | None]:
    """The finding, and the p of the Shapiro-Wilk test."""
    fit = scan.fit
    values = scan.gather(lambda part: part.measures.scaled, MOST_VALUES)
    tested = None if fit.exact or fit.df < 2 else shapiro_wilk(values)
    w, p = tested or (1.0, None)
    if finding := unjudged(TITLE, fit):
        return finding, p
    if p is None or p >= ALARM or w >= _NEARLY_NORMAL_W:
        return nothing_found(TITLE, fit, "No clear departure from a bell curve", p), p

    values = (values - values.mean()) / values.std()
    skew, kurtosis = float(np.mean(values**3)), float(np.mean(values**4))
    if abs(skew) > _CLEAR_SKEW:
        shape = f"have a long tail {'above' if skew > 0 else 'below'} the line"
    elif kurtosis > 3:
        shape = "have longer tails than a bell curve"
    else:
        shape = "are flatter or lumpier than a bell curve"
    sampled = f", on a sample of {MOST_VALUES:,}" if fit.n > MOST_VALUES else ""
    furthest = min(2.0, 0.9 * float(np.abs(values).max()))

    def in_tail(part: UsedBlock) -> Floats:
        return np.abs(part.measures.standardized) - furthest

    finding = Finding(
        TITLE,
        Verdict.FINDING,
        f"The residuals {shape} (Shapiro-Wilk {p_text(p)}{sampled}).",
        scan.strongest(in_tail),
        "The residuals are not normal, so the interval for a new point may be off.",
        NextStep("Look at the Q-Q plot, and compare the Theil-Sen line, which resists long tails."),
    )
    return finding, p
