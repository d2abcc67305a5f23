"""Whether neighbouring residuals are alike, as they are when the data drift."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from slr_desktop.model.checks.finding import (
    FEWEST_TO_PASS,
    Finding,
    NextStep,
    Verdict,
    not_clear,
    too_few,
    too_slight,
    unjudged,
)
from slr_desktop.model.checks.hidden_group import check_season
from slr_desktop.model.checks.pattern import SURE, Lumps, Pattern
from slr_desktop.model.checks.scan import MOST_HIGHLIGHTED, Scan, UsedBlock
from slr_desktop.model.checks.sums import Sums
from slr_desktop.model.numbers import number, p_text
from slr_desktop.model.table import NO_ROWS, Rows

TITLE = "Runs"


def check_runs(sums: Sums, pattern: Pattern, *, is_uneven: bool = False) -> Finding:
    fit, runs, order, lumps = sums.fit, pattern.runs, sums.order, pattern.lumps
    is_sure = lumps and (lumps.p < SURE or not is_uneven)
    if lumps and lumps.are_clear and is_sure and not pattern.drifts:
        return _shared_errors(sums, lumps)
    if runs is None:
        length = sums.series.length
        what = "points" if length == fit.n else f"successive values of {fit.x.name}"
        return (fit.exact and unjudged(TITLE, fit, FEWEST_TO_PASS)) or too_few(TITLE, length, what)
    neighbours = f"In {sums.order_name} order, neighbouring residuals"
    if sums.series.length < fit.n:
        neighbours += f" (averaged where {fit.x.name} repeats)"
    correlation = f"a correlation of {number(round(sums.series.correlation, 3), 2)}"
    if runs.p >= runs.alarm:
        evidence = f"{neighbours} are not clearly alike, with {correlation}"
        return not_clear(TITLE, evidence, runs.p, runs.alarm)
    if not runs.are_clear:
        return too_slight(TITLE, f"{neighbours} have {correlation}", runs.p)
    alike = f"{neighbours} are alike, with {correlation} ({p_text(runs.p)})."
    if not pattern.drifts:
        cause = "The bend explains that: the line is the wrong shape."
        return Finding(TITLE, Verdict.EXPLAINED, f"{alike} {cause}")

    def advise(scan: Scan) -> tuple[Rows, NextStep]:
        step = NextStep("Look for drift, a step or a season in the residual plot.")
        if (season := check_season(sums)) and season.next_step:
            step = season.next_step
        return _longest_run(scan.in_order(order)), step

    warning = "Neighbouring points are not independent, so the intervals are too narrow."
    return Finding(TITLE, Verdict.FINDING, alike, warning, "runs", advise)


def _shared_errors(sums: Sums, lumps: Lumps) -> Finding:
    x = sums.fit.x.name
    evidence = (
        f"Points at the same {x} stray from the line together: their means miss it by more "
        f"than the scatter among them allows (F = {number(lumps.ratio, 3)}, {p_text(lumps.p)})."
    )
    warning = (
        f"Points at the same {x} stray from the line together. They share an error, or the shape "
        "is wrong; either way the intervals are too narrow."
    )
    step = NextStep(f"Fit one mean for each {x}, or make each replicate from the start.")
    return Finding(TITLE, Verdict.FINDING, evidence, warning, "shared errors", next_step=step)


def _longest_run(parts: Iterable[UsedBlock]) -> Rows:
    """The first rows of the longest run on one side of the line."""
    best = running = (0, NO_ROWS)
    side = False
    for part in parts:
        above = part.scaled > 0
        edges = np.flatnonzero(np.concatenate([[True], above[1:] != above[:-1], [True]]))
        before = running if above[0] == side else (0, NO_ROWS)
        for run in sorted({0, int(np.diff(edges).argmax()), len(edges) - 2}):
            length, rows = (0, NO_ROWS) if run else before
            added = part.rows[edges[run] : edges[run + 1]]
            running = (length + len(added), np.append(rows, added)[:MOST_HIGHLIGHTED])
            best = running if running[0] > best[0] else best
        side = bool(above[-1])
    return np.sort(best[1])
