"""Whether a few rows decide the conclusion, judged by what leaving them out does to it."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from slr_desktop.model.checks.finding import (
    ALARM,
    FEWEST_TO_FIND,
    Finding,
    NextStep,
    Verdict,
    unjudged,
)
from slr_desktop.model.checks.pattern import Pattern
from slr_desktop.model.checks.scan import UsedBlock
from slr_desktop.model.checks.sums import Sums
from slr_desktop.model.distributions import two_sided_p
from slr_desktop.model.inference.corrected import Correction, Scatter
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import capital, number, percent
from slr_desktop.model.point_edits import exclude_points
from slr_desktop.model.table import Floats, Kind, Rows, as_rows

TITLE = "Influential points"
_LONE_SHARE = 0.995
"""A row with more than this share of what is known about the slope is checked by no other."""
_FAR_POINT_ALARM = 0.05
"""The others can hardly contradict a far point, so it gets less benefit of the doubt."""
_NOTABLE_CHANGE = 0.1
_NOTABLE_NARROWING = 2 / 3


def check_influence(
    sums: Sums, pattern: Pattern, scatter: Scatter, together: Rows, correction: Correction | None
) -> Finding:
    """`together` are rows that were found off the line as a group."""
    fit, suspects = sums.fit, sums.suspects
    if fit.n >= FEWEST_TO_FIND:
        shares = _slope_shares(suspects)
        for rows in (together, suspects.rows[_are_off_the_line(suspects, shares, scatter)]):
            if len(rows) and (finding := _outliers(sums, pattern, rows, correction)):
                return finding
        if len(rows := suspects.rows[shares > _LONE_SHARE]):
            return _lone(sums, rows)
    return unjudged(TITLE, fit) or _passes(sums, scatter)


@np.errstate(all="ignore")
def _slope_shares(part: UsedBlock) -> Floats:
    """The share of Sxx that would go with each row."""
    share = part.lever**2
    if part.fit.settings.through_origin:
        return share
    others = 1 - part.weights / part.fit.summary.weight
    return np.where(others > 1e-9, share / others, 0.0)


def _are_off_the_line(part: UsedBlock, shares: Floats, scatter: Scatter) -> list[bool]:
    """Whether each lies further from the line through the others than chance allows."""
    fit, measures = part.fit, part.measures
    # Bonferroni's bound: one alarm rate is split evenly, and another goes to the far points.
    allowed = ALARM / fit.n + _FAR_POINT_ALARM * shares**2
    sizes = measures.studentized / np.maximum(scatter.at(part.x), 1)
    return [
        # Where only the studentized residual is undefined, the others fit exactly.
        not math.isnan(z) and (math.isnan(t) or two_sided_p(t, fit.df - 1) < alarm)
        for z, t, alarm in zip(measures.standardized, sizes, allowed, strict=True)
    ]


def _outliers(
    sums: Sums, pattern: Pattern, rows: Rows, correction: Correction | None
) -> Finding | None:
    """None if the conclusion is much the same without them."""
    fit, without = sums.fit, sums.scan.refit(sums.scan.points, rows)
    named, them = sums.scan.points.named(rows), "it" if len(rows) == 1 else "them"
    off = f"{capital(named)} {'lies' if len(rows) == 1 else 'lie'} off the line of the others"
    is_only_wider = False
    if without is None:
        effect, warning = "there is no line", f"There is no line without {named}."
    elif _turns(fit, without, correction):
        effect = _slopes(fit, without.b)
        if correction is None and fit.slope.is_clear != without.slope.is_clear:
            clear = "clearly" if without.slope.is_clear else "no longer clearly"
            effect += f", and {clear} different from zero"
        warning = f"The slope rests heavily on {named}: without {them} {effect}."
    elif (left := (without.residual_se or 0) / (fit.residual_se or 1)) <= _NOTABLE_NARROWING:
        is_only_wider = True
        narrowed = f"is {percent(left, 2)} of what it is now" if left else "vanishes"
        effect = f"the scatter {narrowed}, and {_slopes(fit, without.b)}"
        warning = (
            f"The intervals are wide because of {named}: without {them} the scatter {narrowed}."
        )
    else:
        return None
    bend = pattern.bend
    if pattern.is_bent and bend and without and 2 * (1 - bend.share) <= without.rss / fit.rss:
        return Finding(TITLE, Verdict.EXPLAINED, f"{off}, as the bend would make {them}.")
    evidence = f"{off}. Without {them} {effect}."
    found = _found(sums, evidence, warning, rows, _exclusion(sums, without, rows))
    wider = f"wider intervals because of {sums.scan.points.named(rows, 3)}"
    return replace(found, brief=wider) if is_only_wider else found


def _turns(fit: Fit, without: Fit, correction: Correction | None) -> bool:
    """Where the intervals are corrected, the textbook's “clearly” says nothing."""
    change, error = abs(without.b - fit.b), (fit.residual_se or 0.0) / math.sqrt(fit.sxx)
    if correction is None and fit.slope.is_clear != without.slope.is_clear:
        return change >= error / 2
    return change >= max(error, _NOTABLE_CHANGE * abs(fit.b))


def _lone(sums: Sums, rows: Rows) -> Finding:
    fit, named = sums.fit, sums.scan.points.named(rows)
    without = sums.scan.refit(sums.scan.points, rows)
    advice = f"Measure more points at {fit.x.name} between {named} and the rest."
    if without is None:
        step = NextStep(f"Without {named} there is no slope at all. {advice}")
    else:
        step = _exclusion(sums, without, rows)
        step = step._replace(text=f"{advice} {step.text}")
    evidence = (
        f"{capital(named)} lies so far from the others in {fit.x.name} that it alone sets the "
        "slope, and no other point can show whether it is right."
    )
    return _found(sums, evidence, f"The slope rests on {named} alone.", rows, step)


def _found(sums: Sums, evidence: str, warning: str, rows: Rows, step: NextStep) -> Finding:
    brief = f"hinges on {sums.scan.points.named(rows, 3)}"
    return Finding(TITLE, Verdict.FINDING, evidence, warning, brief, rows=rows, next_step=step)


def _passes(sums: Sums, scatter: Scatter) -> Finding:
    fit, rows = sums.fit, as_rows(sums.strongest[1])
    row = UsedBlock(fit, rows, sums.scan.points.at(rows))
    turn = float((row.scaled * row.lever / np.maximum(1 - row.leverage, 1e-13))[0])
    without = fit.b - turn * (fit.residual_se or 0.0) / math.sqrt(fit.sxx)
    is_marked = abs(turn) >= 1 and not _are_off_the_line(row, _slope_shares(row), scatter)[0]
    but = " But chance could put it that far from the line of the others." if is_marked else ""
    return Finding(
        TITLE,
        Verdict.PASSES,
        f"No one {fit.settings.point_noun} both lies clearly off the line of the others and "
        "changes the conclusion. "
        f"Leaving out {sums.scan.points.named(rows)} turns the line most: {_slopes(fit, without)}."
        + but,
    )


def _slope_text(fit: Fit, slope: float, other: float) -> str:
    change = abs(slope - other)
    return number(slope, 3, change if change > 1e-9 * abs(fit.b) else 0, padded=True)


def _slopes(fit: Fit, without: float) -> str:
    per = {Kind.DATE: " per day", Kind.TIME: " per second"}.get(fit.x.kind, "")
    then, now = _slope_text(fit, without, fit.b), _slope_text(fit, fit.b, without)
    return (
        f"the slope is still {now}{per}" if then == now else f"the slope is {then}{per}, not {now}"
    )


def _exclusion(sums: Sums, without: Fit | None, rows: Rows) -> NextStep:
    fit, points = sums.fit, sums.scan.points
    named = points.named(rows)
    if without is None:
        return NextStep(f"Check the values in {named}.")
    edit, slope = exclude_points(points, rows), _slope_text(fit, without.b, fit.b)
    question = f"exclude {'it' if len(rows) == 1 else 'them'}?"
    return NextStep(f"Without {named} the slope is {slope}: {question}", edit.name, lambda _: edit)
