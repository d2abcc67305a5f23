"""Whether the residuals follow a bell curve, as the interval for a new point assumes."""

from __future__ import annotations

import numpy as np

from slr_desktop.model.checks.finding import (
    ALARM,
    FEWEST_TO_PASS,
    Finding,
    NextStep,
    Verdict,
    not_clear,
    unjudged,
)
from slr_desktop.model.checks.pattern import Pattern
from slr_desktop.model.checks.scan import Scan
from slr_desktop.model.checks.shapiro import shapiro_wilk
from slr_desktop.model.checks.sums import Sums, sampled
from slr_desktop.model.inference.corrected import Scatter
from slr_desktop.model.numbers import p_text
from slr_desktop.model.table import Floats, Rows

TITLE = "Non-normal residuals"
_NEARLY_NORMAL_W = 0.99
_CLEAR_SKEW = 0.5
_FAR_TAIL = 4
_STRONG_CORRELATION = 0.7


def check_normality(
    sums: Sums, pattern: Pattern, scatter: Scatter, outliers: Rows, known_cause: str
) -> Finding:
    """The residuals are taken relative to `scatter`, since a fan alone gives them long tails."""
    fit, sample = sums.fit, sums.sample
    if verdict := unjudged(TITLE, fit, FEWEST_TO_PASS):
        return verdict
    values = sample.scaled / scatter.at(sample.x)
    w, p = shapiro_wilk(values) or (1.0, 1.0)
    allowing = ", allowing for the uneven spread" if scatter.rise else ""
    if p >= ALARM:
        return not_clear(TITLE, f"No clear departure from a bell curve{allowing}", p)
    test = f"Shapiro-Wilk {p_text(p)}{sampled(sums)}{allowing}"
    if w >= _NEARLY_NORMAL_W:
        evidence = f"The residuals depart from a bell curve, but only slightly ({test})."
        return Finding(TITLE, Verdict.PASSES, evidence)
    evidence = f"The residuals {_shape(values)} ({test})"
    if cause := known_cause or _other_cause(sums, pattern, values, outliers):
        return Finding(TITLE, Verdict.EXPLAINED, f"{evidence}, as {cause} would make them.")
    furthest = min(2.0, 0.9 * float(np.abs(values).max()))

    def advise(scan: Scan) -> tuple[Rows, NextStep]:
        rows = scan.strongest(lambda part: np.abs(part.scaled / scatter.at(part.x)) - furthest)
        return rows, NextStep(
            "Look at the Q-Q plot, and compare the Theil-Sen line, which resists long tails."
        )

    warning = "The residuals are not normal, so the interval for a new point may be off."
    return Finding(TITLE, Verdict.FINDING, f"{evidence}.", warning, "residuals not normal", advise)


def _shape(values: Floats) -> str:
    values = (values - values.mean()) / values.std()
    skew, kurtosis = float(np.mean(values**3)), float(np.mean(values**4))
    is_two_tailed = min(values.max(), -values.min()) > _FAR_TAIL
    if abs(skew) > _CLEAR_SKEW and not is_two_tailed:
        return f"have a long tail {'above' if skew > 0 else 'below'} the line"
    if kurtosis > 3:
        return "have longer tails than a bell curve"
    return "are flatter or lumpier than a bell curve"


def _other_cause(sums: Sums, pattern: Pattern, values: Floats, outliers: Rows) -> str:
    if pattern.is_mostly_bend:
        return "the bend"
    if pattern.drifts and pattern.runs and pattern.runs.correlation >= _STRONG_CORRELATION:
        return "runs this long"
    if not len(outliers):
        return ""
    others = ~np.isin(sums.sample.rows, outliers)
    x, values = sums.sample.position[others], values[others]
    line = np.column_stack([np.ones(len(x)), x])
    left = values - line @ np.linalg.lstsq(line, values)[0]
    w, p = (np.abs(left).max() > 1e-9 and shapiro_wilk(left)) or (1.0, 1.0)
    return sums.scan.points.named(outliers) if p >= ALARM or w >= _NEARLY_NORMAL_W else ""
