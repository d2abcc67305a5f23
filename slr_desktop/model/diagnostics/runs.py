"""Whether neighbouring residuals are alike, by the Durbin-Watson statistic."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np

from slr_desktop.model.diagnostics.finding import (
    ALARM,
    FEWEST_TO_PASS,
    Finding,
    NextStep,
    Verdict,
    nothing_found,
    p_text,
    too_few,
    unjudged,
)
from slr_desktop.model.diagnostics.scan import MOST_HIGHLIGHTED, Scan, UsedBlock
from slr_desktop.model.distributions import normal_above
from slr_desktop.model.numbers import number
from slr_desktop.model.points import blocks
from slr_desktop.model.table import NO_ROWS, Floats, Kind, Rows

TITLE = "Runs"
_SLIGHT = 0.1
"""A correlation between neighbours below this widens no interval by much more than a tenth."""


class _Steps:
    """The Durbin-Watson statistic of values that arrive a block at a time."""

    def __init__(self) -> None:
        self.count, self._squares, self._steps, self._last = 0, 0.0, 0.0, np.empty(0)

    def add(self, values: Floats) -> None:
        if len(values):
            steps = np.diff(values, prepend=self._last)
            self._steps += float(np.sum(steps * steps))
            self._squares += float(np.sum(values * values))
            self.count, self._last = self.count + len(values), values[-1:]

    @property
    def statistic(self) -> float | None:
        return self._steps / self._squares if self._squares else None


def check_runs(scan: Scan) -> tuple[Finding, float | None]:
    """The finding, and the Durbin-Watson statistic: in date order for dates, else in row order."""
    fit = scan.fit
    if fit.exact:
        return unjudged(TITLE, fit) or too_few(TITLE, fit.n), None
    dated = fit.x.kind is Kind.DATE
    # The order of a table that was sorted by y lines up its residuals, and means nothing.
    by_x = (dated or _monotone(part.y for part in scan)) and not _monotone(part.x for part in scan)
    order = _rows_by_x(scan) if by_x else None
    each, pooled = _steps(_in_order(scan, order))
    statistic = (_steps(scan)[0] if by_x and not dated else each).statistic
    if finding := unjudged(TITLE, fit):
        return finding, statistic

    count = pooled.count
    if count < FEWEST_TO_PASS:
        what = "points" if count == fit.n else f"successive values of {fit.x.name}"
        return too_few(TITLE, count, what), statistic
    alike = 1 - (pooled.statistic or 2.0) / 2
    p = normal_above(alike / math.sqrt((count - 2) / (count * count - 1)))
    way = "date" if dated else fit.x.name if by_x else "row"
    if p >= ALARM or alike < _SLIGHT:
        evidence = f"In {way} order, the residuals change side about as often as by chance or more"
        return nothing_found(TITLE, fit, evidence, p), statistic

    length, rows = _longest_run(_in_order(scan, order))
    finding = Finding(
        TITLE,
        Verdict.FINDING,
        f"In {way} order, neighbouring residuals are alike (correlation {number(alike, 2)}, "
        f"{p_text(p)}): {length:,} in a row lie on one side of the line.",
        np.sort(rows),
        "Neighbouring points are not independent, so the intervals are too narrow.",
        NextStep("Look for drift, a season or a bend in the residual plot, or fit averages."),
    )
    return finding, statistic


def _monotone(pieces: Iterable[Floats]) -> bool:
    rises, falls, last = False, False, np.empty(0)
    for values in pieces:
        steps, last = np.diff(values, prepend=last), values[-1:]
        rises, falls = rises or bool((steps > 0).any()), falls or bool((steps < 0).any())
        if rises and falls:
            return False
    return True


def _rows_by_x(scan: Scan) -> Rows:
    x = np.full(len(scan.points), np.nan)
    for part in scan:
        x[part.rows] = part.x
    return np.argsort(x, kind="stable")[: scan.fit.n]


def _in_order(scan: Scan, order: Rows | None) -> Iterator[UsedBlock]:
    if order is None:
        yield from scan
        return
    for block in blocks(len(order)):
        scan.progress(block.start / len(order))
        yield UsedBlock(scan.fit, order[block], scan.points.at(order[block]))


def _steps(parts: Iterable[UsedBlock]) -> tuple[_Steps, _Steps]:
    """Of every residual, and with neighbours of the same x as one, since replicates are often
    listed by size."""
    each, pooled = _Steps(), _Steps()
    # The last group of a block stays open, since the next block may add to it.
    x = sums = sizes = np.empty(0)
    for part in parts:
        each.add(part.measures.scaled)
        x = np.append(x[-1:], part.x)
        starts = np.flatnonzero(np.append(True, x[1:] != x[:-1]))
        sums = np.append(sums[-1:], part.measures.scaled)
        sizes = np.append(sizes[-1:], np.ones(len(part.rows)))
        if len(starts) < len(x):
            sums, sizes = np.add.reduceat(sums, starts), np.add.reduceat(sizes, starts)
        pooled.add(sums[:-1] / np.sqrt(sizes[:-1]))
    pooled.add(sums[-1:] / np.sqrt(sizes[-1:]))
    return each, pooled


def _longest_run(parts: Iterable[UsedBlock]) -> tuple[int, Rows]:
    """The length of the longest run on one side of the line, and its first rows."""
    best = running = (0, NO_ROWS)
    side = False
    for part in parts:
        above = part.measures.scaled > 0
        edges = np.flatnonzero(np.concatenate([[True], above[1:] != above[:-1], [True]]))
        before = running if above[0] == side else (0, NO_ROWS)
        for run in sorted({0, int(np.diff(edges).argmax()), len(edges) - 2}):
            length, rows = (0, NO_ROWS) if run else before
            added = part.rows[edges[run] : edges[run + 1]]
            running = (length + len(added), np.append(rows, added)[:MOST_HIGHLIGHTED])
            best = running if running[0] > best[0] else best
        side = bool(above[-1])
    return best
