"""The table and its settings, the one door through which they change, and their result."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from slr_desktop.model.edits import move_point
from slr_desktop.model.errors import FitError
from slr_desktop.model.fit import Fit
from slr_desktop.model.points import Held, Points, Status, blocks
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Settings
from slr_desktop.model.steps import Edit, State, Step
from slr_desktop.model.summary import Summary, merge, merge_all
from slr_desktop.model.table import NO_ROWS, Rows, Table, as_rows
from slr_desktop.model.threads import in_parallel
from slr_desktop.model.variable import Variable

TALLY_ROWS = 262_144
"""An edit recomputes this many rows in a few milliseconds, and leaves few tallies to merge."""
_FEWEST_TO_SHARE = 1_000_000
"""Fewer rows are done before threads would pay."""


class Tally(NamedTuple):
    """Some rows, reduced."""

    summary: Summary
    entered: Summary
    """The summary they would have with every move taken back."""
    counts: tuple[int, ...]


def _tally(points: Points, block: slice, moved: Rows = NO_ROWS) -> Tally:
    chunk, moved = points.at(block), _within(moved, block)
    if len(moved):
        status = chunk.status.copy()
        status[moved - block.start] = Status.EXCLUDED
        still = points.summarise(chunk._replace(status=status))
        summary = merge(still, points.summarise(points.at(moved)))
        entered = merge(still, points.summarise(points.as_entered(moved).at()))
    else:
        summary = entered = points.summarise(chunk)
    counts = [len(chunk.x)] + [0] * (len(Status) - 1)
    if summary.n < len(chunk.x):
        counts = np.bincount(chunk.status, minlength=len(Status)).tolist()
    return Tally(summary, entered, tuple(counts))


def _tallies(points: Points, parts: list[slice], moved: Rows) -> list[Tally]:
    def tally(block: slice) -> Tally:
        return _tally(points, block, moved)

    is_small = sum(block.stop - block.start for block in parts) < _FEWEST_TO_SHARE
    return list(map(tally, parts) if is_small else in_parallel(tally, parts))


def _total(tallies: Sequence[Tally]) -> Tally:
    summary = entered = merge_all(tally.summary for tally in tallies)
    if any(tally.entered is not tally.summary for tally in tallies):
        entered = merge_all(tally.entered for tally in tallies)
    counts = zip((0,) * len(Status), *(tally.counts for tally in tallies), strict=True)
    return Tally(summary, entered, tuple(map(sum, counts)))


def _within(rows: Rows, block: slice) -> Rows:
    if not len(rows):
        return rows
    start, stop = np.searchsorted(rows, (block.start, block.stop))
    return rows[start:stop]


class Document:
    def __init__(
        self,
        table: Table | None = None,
        settings: Settings | None = None,
        *,
        block_rows: int = TALLY_ROWS,
    ) -> None:
        self._block_rows = block_rows
        self._state = State(Table.empty() if table is None else table, settings or Settings())
        self.settings.check_against(self.table)
        self.revision = 0
        """Goes up before each edit of the data or the fit, which puts snapshots out of date."""
        self._tallies: list[Tally] = []
        self.result = self._refit(None)

    @property
    def table(self) -> Table:
        return self._state.table

    @property
    def settings(self) -> Settings:
        return self._state.settings

    @property
    def points(self) -> Points:
        return Points(self.table, self.settings)

    def apply(self, edit: Edit) -> Edit:
        """Make the edit whole, or raise and change nothing. Returns the edit that undoes it."""
        if edit.keeps_fit_of(self.settings):
            inverse = [step.apply(self._state) for step in edit.steps]
            self.result = replace(self.result, settings=self.settings)
            return Edit(edit.name, tuple(inverse[:1]))
        self.revision += 1
        undo: list[Step] = []
        settings = self.settings
        try:
            for step in edit.steps:
                undo.insert(0, step.apply(self._state))
            self.settings.check_against(self.table)
            self.result = self._refit(edit if settings.same_points(self.settings) else None)
        except BaseException:
            for step in undo:
                step.apply(self._state)
            raise
        return Edit(edit.name, tuple(undo))

    def with_views(self, **views: bool) -> Document:
        """A copy that is only for drawing: it shares the table."""
        other, settings = (
            copy(self),
            replace(self.settings, views=replace(self.settings.views, **views)),
        )
        other._state = State(self.table, settings)
        other.result = replace(self.result, settings=settings)
        return other

    def hold(self, row: int) -> Drag:
        """Begin a drag. The document stays as it is until the drag's edit is applied."""
        size = self._block_rows
        home = row // size
        sides = [slice(home * size, row), slice(row + 1, min((home + 1) * size, len(self.table)))]
        moved = self.points.moved_rows()
        moved = moved[moved != row]
        beside = _tallies(self.points, sides, moved)
        rest = _total([*self._tallies[:home], *beside, *self._tallies[home + 1 :]])
        return Drag(self, row, rest, len(moved))

    def _refit(self, edit: Edit | None) -> Result:
        points = self.points
        moved = points.moved_rows()
        parts = list(blocks(len(points), self._block_rows))
        stale = None if edit is None else edit.stale_blocks(self._block_rows, len(parts))
        due = [index for index in range(len(parts)) if stale is None or index in stale]
        fresh = dict(
            zip(due, _tallies(points, [parts[index] for index in due], moved), strict=True)
        )
        tallies = [fresh.get(index) or self._tallies[index] for index in range(len(parts))]
        drawn = int(np.count_nonzero(self.table.drawn))
        result = _result(points, _total(tallies), len(moved), drawn)
        self._tallies = tallies  # Last, so that a failure above leaves them as they were.
        return result


class Drag:
    """One held point. Each position merges it with the rest, whatever their number."""

    def __init__(self, document: Document, row: int, rest: Tally, others_moved: int) -> None:
        self._document, self._rest, self._others_moved = document, rest, others_moved
        self.row = row
        self._point = document.points.as_entered(as_rows(row))
        self._entered = self._point.summarise(self._point.at())
        columns, settings = self._point.table.columns, document.settings
        self._x, self._y = columns[settings.x].values, columns[settings.y].values
        self._home = (float(self._x[0]), float(self._y[0]))

    def at(self, x: float, y: float) -> Result:
        self._x[0], self._y[0] = x, y
        own = _tally(self._point, slice(0, 1))._replace(entered=self._entered)
        total = _total([self._rest, own])
        moved = self._others_moved + (
            (x, y) != self._home and not own.counts[Status.OUTSIDE_SUBSET]
        )
        resting = self._document.result
        held = Held(self.row, x, y)
        return _result(self._point, total, moved, resting.drawn, held)

    def edit(self, x: float, y: float) -> Edit:
        return move_point(self._document.points, self.row, x, y)


def _result(
    points: Points,
    total: Tally,
    moved: int,
    drawn: int,
    held: Held | None = None,
) -> Result:
    columns, settings = points.table.columns, points.settings
    # A date origin comes from the entered values, so that it holds still during a drag.
    x = Variable.of(columns[settings.x], settings.model.logs_x, total.entered.x.low)
    y = Variable.of(columns[settings.y], settings.model.logs_y, total.entered.y.low)

    def attempt(summary: Summary) -> tuple[Fit | None, str]:
        try:
            return Fit.of(summary, settings, x, y), ""
        except FitError as error:
            return None, str(error)

    fit, refusal = attempt(total.summary)
    before = attempt(total.entered)[0] if moved else None
    return Result(settings, x, y, fit, refusal, before, total.counts, moved, drawn, held)
