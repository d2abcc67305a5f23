"""Whether a few rows decide the line: outliers that pull it, or a lone x that fixes its slope."""

from __future__ import annotations

import numpy as np

from slr_desktop.model.diagnostics.finding import (
    ALARM,
    FEWEST_TO_FIND,
    Finding,
    NextStep,
    Verdict,
    nothing_found,
    unjudged,
)
from slr_desktop.model.diagnostics.scan import Scan, UsedBlock
from slr_desktop.model.distributions import two_sided_p
from slr_desktop.model.edits import exclude_rows
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import number, row_list
from slr_desktop.model.table import Floats, Rows

TITLE = "Influential points"
_NOTABLE_COOKS = 0.1
_LONE_SHARE = 0.995
"""A row with more than this share of what is known about the slope is checked by no other."""


def check_influence(scan: Scan) -> Finding:
    fit = scan.fit
    if fit.n >= FEWEST_TO_FIND:
        if not fit.exact and len(rows := scan.strongest(_pull)):
            return _outliers(scan, rows)
        if len(rows := scan.strongest(lambda part: _slope_share(part) - _LONE_SHARE)):
            return _lone(scan, rows)
    return unjudged(TITLE, fit) or nothing_found(
        TITLE, fit, "No point both lies far off the line and pulls it, or sets the slope alone"
    )


def _pull(part: UsedBlock) -> Floats:
    """Cook's distance of each row that is further off the line than chance allows, else zero."""
    fit, measures = part.fit, part.measures
    pull = np.zeros(len(part.rows))
    for index in np.flatnonzero(measures.cooks > _NOTABLE_COOKS):
        # Bonferroni's bound: one alarm rate is split evenly, and one goes by leverage.
        allowed = ALARM * (1 / fit.n + measures.leverage[index] / (fit.n - fit.df))
        t = float(measures.studentized[index])
        if np.isnan(t) or two_sided_p(t, fit.df - 1) < allowed:  # NaN: the others fit exactly.
            pull[index] = measures.cooks[index]
    return pull


@np.errstate(all="ignore")
def _slope_share(part: UsedBlock) -> Floats:
    """The share of Sxx that would go with each row."""
    fit = part.fit
    share = part.weights * fit.distance(part.x) ** 2
    if fit.settings.through_origin:
        return share
    others = 1 - part.weights / fit.summary.weight
    return np.where(others > 1e-9, share / others, 0.0)


def _outliers(scan: Scan, rows: Rows) -> Finding:
    fit, named, one = scan.fit, row_list(rows), len(rows) == 1
    cooks = float(UsedBlock(fit, rows, scan.points.at(rows)).measures.cooks.max())
    lies = "lies far from the line through the others and pulls"
    lie = "lie far from the line through the others and pull"
    return Finding(
        TITLE,
        Verdict.FINDING,
        f"{named.capitalize()} {lies if one else lie} the fit "
        f"(Cook's distance {'' if one else 'up to '}{number(cooks, 2)}).",
        rows,
        f"The line and its intervals depend heavily on {named}.",
        _exclusion(fit, scan.refit(scan.points, rows), rows),
    )


def _lone(scan: Scan, rows: Rows) -> Finding:
    fit, named = scan.fit, row_list(rows)
    without = scan.refit(scan.points, rows)
    advice = f"Measure more points at {fit.x.name} between {named} and the rest."
    if without is None:
        step = NextStep(f"Without {named} there is no slope at all. {advice}")
    else:
        step = _exclusion(fit, without, rows)
        step = step._replace(text=f"{advice} {step.text}")
    return Finding(
        TITLE,
        Verdict.FINDING,
        f"{named.capitalize()} lies so far from the others in {fit.x.name} that it alone sets the "
        "slope, and no other point can show whether it is right.",
        rows,
        f"The slope rests on {named} alone.",
        step,
    )


def _exclusion(fit: Fit, without: Fit | None, rows: Rows) -> NextStep:
    named = row_list(rows)
    if without is None:
        return NextStep(f"Without {named} there is no line. Check the values.")
    change = abs(without.b - fit.b)
    slope = number(without.b, 3, change if change > 1e-9 * abs(fit.b) else 0, padded=True)
    edit = exclude_rows(rows)
    question = f"exclude {'it' if len(rows) == 1 else 'them'}?"
    return NextStep(f"Without {named} the slope is {slope}: {question}", edit.name, edit)
