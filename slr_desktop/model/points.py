"""The table seen through the settings: which rows are used, and as which points."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slr_desktop.model.errors import Progress, no_progress
from slr_desktop.model.grouping import BLANK
from slr_desktop.model.numbers import counted, row_list
from slr_desktop.model.run_options import RowRole
from slr_desktop.model.settings import Settings
from slr_desktop.model.summary import Summary, summarise
from slr_desktop.model.table import NO_ROWS, Floats, Mask, Rows, Table, Where, within

BLOCK_ROWS = 32_768
"""Small enough to stay in the processor's cache, large enough that the loop costs nothing."""


class Status(IntEnum):
    """Why a row is or is not in the fit. `Points.at` decides which of several reasons counts."""

    USED = 0
    NO_STANDARD = 1
    """A blank, a control or a sample of a calibration run."""
    NO_WEIGHT = 2
    NO_LOG = 3
    MISSING = 4
    EXCLUDED = 5
    OUTSIDE_RANGE = 6
    OUTSIDE_SUBSET = 7
    OTHER_GROUP = 8
    """In use, but for the line of a group that is not in front."""


SKIPPED = (Status.NO_WEIGHT, Status.NO_LOG, Status.MISSING)


def is_plotted(status: NDArray[np.uint8]) -> Mask:
    return np.asarray((status != Status.OUTSIDE_SUBSET) & (status != Status.NO_STANDARD))


class Held(NamedTuple):
    """Where a drag has its point just now; the table learns of it on release."""

    row: int
    x: float
    y: float


class Chunk(NamedTuple):
    """Some rows' points in data units, used or not."""

    x: Floats
    y: Floats
    weights: Floats | None
    status: NDArray[np.uint8]

    def used(self) -> Chunk:
        if not np.count_nonzero(self.status):
            return self
        keep = self.status == Status.USED.value
        weights = None if self.weights is None else self.weights[keep]
        return Chunk(self.x[keep], self.y[keep], weights, self.status[keep])


def blocks(count: int, size: int = 0) -> Iterator[slice]:
    size = size or BLOCK_ROWS
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


class Provenance(ABC):
    """How points come from the rows of a table, where they are not one to a row."""

    source: Table

    @abstractmethod
    def first_rows(self, points: Rows) -> Rows:
        """One row for each point."""

    @abstractmethod
    def rows_of(self, points: Rows) -> Rows: ...

    @abstractmethod
    def points_of(self, rows: Rows) -> Rows: ...

    @abstractmethod
    def cells_of(self, points: Rows) -> dict[int, Rows]:
        """By column, the rows of the readings that a move of these points would change."""

    @abstractmethod
    def by_row(self, points: Points, rows: Rows) -> Chunk:
        """See `Points.by_row`."""

    def share_of_a_reading(self, point: int) -> float:
        """How far the point moves when that reading moves by 1."""
        return 1.0

    @abstractmethod
    def named(self, points: Rows, most: int = 8) -> str: ...


@dataclass(frozen=True, eq=False)
class Points:
    table: Table
    """It has one row for each point."""
    settings: Settings
    held: Held | None = None
    provenance: Provenance | None = None
    """None where that is the user's own table."""
    front: float | None = None
    """If given, only that group's points count as used."""
    adjusted_y: Callable[[Floats, Floats], Floats] | None = None
    """From x and y, the y to take in its place."""

    def keys(self, where: Where) -> Floats:
        """The group of each point, by the column of groups."""
        assert self.settings.group_column is not None
        values = self.table.columns[self.settings.group_column].values[where]
        return np.where(np.isnan(values), BLANK, values) if np.isnan(values).any() else values

    def of_rows(self) -> Points:
        """The user's own table, which is what edits change. Of replicates, y is then the first."""
        return Points(self.provenance.source, self.settings) if self.provenance else self

    def rows_of(self, points: Rows) -> Rows:
        return self.provenance.rows_of(points) if self.provenance else points

    def first_rows(self, points: Rows) -> Rows:
        return self.provenance.first_rows(points) if self.provenance else points

    def points_of(self, rows: Rows) -> Rows:
        return self.provenance.points_of(rows) if self.provenance else rows

    def by_row(self, rows: Rows) -> Chunk:
        """Whether each row is used. Its x and y are NaN where no one point has them."""
        chunk = self.provenance.by_row(self, rows) if self.provenance else self.at(rows)
        if self.front is None:
            return chunk
        is_other = chunk.status == Status.OTHER_GROUP
        status = np.where(is_other, np.uint8(Status.USED), chunk.status)
        # The line in front says nothing about the rows of another group.
        x = np.where(self.of_rows().keys(rows) == self.front, chunk.x, np.nan)
        return chunk._replace(x=x, status=status)

    def named(self, points: Rows, most: int = 8) -> str:
        """As a person finds them in the table: “row 3”, “Rep2 of row 3”."""
        return self.provenance.named(points, most) if self.provenance else row_list(points, most)

    def briefly(self, points: Rows) -> str:
        return (
            self.named(points)
            if len(points) == 1
            else counted(len(points), self.settings.point_noun)
        )

    def __len__(self) -> int:
        return len(self.table)

    def holding(self, held: Held | None) -> Points:
        """These points with the held one where the drag has it, to go with the drag's result."""
        return replace(self, held=held)

    def numbers(self, where: Where) -> Rows:
        """The rows that `where` selects."""
        return np.arange(*where.indices(len(self))) if isinstance(where, slice) else where

    def at(self, where: Where = slice(None)) -> Chunk:
        table, settings = self.table, self.settings
        x, y = table.columns[settings.x].values[where], table.columns[settings.y].values[where]
        if self.held is not None and (here := self.numbers(where) == self.held.row).any():
            x, y = np.where(here, self.held.x, x), np.where(here, self.held.y, y)
        column = settings.weight_column
        given = None if column is None else table.columns[column].values[where]
        weights = settings.weights(x, y, given)

        status = np.zeros(len(x), np.uint8)

        def mark(rows: Mask, reason: Status) -> None:
            if np.count_nonzero(rows):
                status[rows] = reason

        if weights is not None:
            mark(~((weights > 0) & (weights < np.inf)), Status.NO_WEIGHT)
        if settings.x_sds is not None:
            mark(~(table.columns[settings.x_sds].values[where] >= 0), Status.NO_WEIGHT)
        for values, logged in ((x, settings.model.logs_x), (y, settings.model.logs_y)):
            if logged:
                mark(values <= 0, Status.NO_LOG)
        mark(np.isnan(x), Status.MISSING)
        if (others := self._no_standards(where)) is not None:
            mark(others, Status.NO_STANDARD)
        mark(np.isnan(y), Status.MISSING)
        mark(table.excluded[where], Status.EXCLUDED)
        if left_out := within(table.columns[settings.y].left_out, where, len(table)):
            status[list(left_out)] = Status.EXCLUDED
        if settings.x_range is not None:
            entered, (low, high) = table.columns[settings.x].as_entered(where), settings.x_range
            beyond = (entered < low) | (entered > high)
            mark(beyond if others is None else beyond & ~others, Status.OUTSIDE_RANGE)
        if settings.filters:
            mark(~self.in_filters(where), Status.OUTSIDE_SUBSET)
        if self.front is not None:
            mark((self.keys(where) != self.front) & (status == 0), Status.OTHER_GROUP)
        return Chunk(x, self.adjusted_y(x, y) if self.adjusted_y else y, weights, status)

    def _no_standards(self, where: Where) -> Mask | None:
        if (run := self.settings.run) is None:
            return None
        return np.asarray(
            run.role_codes(self.table, self.settings.x, where) != RowRole.STANDARD.code
        )

    def in_filters(self, where: Where) -> Mask:
        """By the entered values, so that no drag takes a point out. An added one is always in."""
        table, settings = self.table, self.settings
        passes = np.ones(len(table.excluded[where]), bool)
        if self.provenance is not None and settings.per_x is not None:
            return passes  # Only rows that pass went into the totals.
        others = self._no_standards(where) if settings.filters else None
        for each in settings.filters:
            keeps = each.keeps(table.columns[each.column].as_entered(where))
            if others is not None and settings.chooses_standards(each):
                keeps |= others
            passes &= keeps
        moved = within(table.columns[settings.x].entered, where, len(table))
        passes[[place for place, was in moved.items() if math.isnan(was)]] = True
        return passes

    def summarise(self, chunk: Chunk) -> Summary:
        x, y, weights, _ = chunk.used()
        model = self.settings.model
        return summarise(
            np.log(x) if model.logs_x else x, np.log(y) if model.logs_y else y, weights
        )

    def used_blocks(self, progress: Progress = no_progress) -> Iterator[tuple[Rows, Chunk]]:
        """The rows in the fit with their points, a block at a time, so that memory stays small."""
        for block in blocks(len(self)):
            progress(block.start / len(self))
            chunk = self.at(block)
            rows = np.flatnonzero(chunk.status == Status.USED.value) + block.start
            if len(rows):
                yield rows, chunk.used()

    def rows(self, *statuses: Status) -> Rows:
        """The rows that have one of these statuses."""
        wanted = np.isin(np.arange(len(Status)), statuses)
        found = (
            np.flatnonzero(wanted[self.at(block).status]) + block.start
            for block in blocks(len(self))
        )
        return np.concatenate([NO_ROWS, *found])

    def moved_rows(self) -> Rows:
        """Those of the what-if, added ones included."""
        columns = (self.table.columns[index] for index in self.settings.fitted_columns)
        rows = np.array(sorted({row for column in columns for row in column.entered}), np.intp)
        return rows[self.in_filters(rows)] if self.settings.filters else rows

    def added_rows(self) -> Rows:
        """Those that were added on the plot and not yet kept."""
        rows, columns = self.moved_rows(), self.table.columns
        x, y = columns[self.settings.x].entered, columns[self.settings.y].entered
        return rows[
            [math.isnan(x.get(row, 0)) or math.isnan(y.get(row, 0)) for row in rows.tolist()]
        ]

    def displaced_rows(self) -> Rows:
        """Those that were moved from where they were entered."""
        return np.setdiff1d(self.moved_rows(), self.added_rows(), assume_unique=True)

    def drawn_rows(self) -> Rows:
        return np.flatnonzero(self.table.drawn)

    def as_entered(self, rows: Rows) -> Points:
        """A copy of those rows with every move taken back."""
        table = self.table.take(rows)
        for column in table.columns:
            column.values[list(column.entered)] = list(column.entered.values())
            column.entered = {}
        return Points(table, self.settings, provenance=self.provenance)

    def used_x_sds(self, where: Where = slice(None)) -> Floats | None:
        """In step with `at(where).used()`."""
        if self.settings.x_sds is None:
            return None
        sds: Floats = self.table.columns[self.settings.x_sds].values[where]
        return np.compress(self.at(where).status == Status.USED.value, sds)

    def unmoved(self) -> Points:
        """These points with every move taken back."""
        shared = self.table.view()
        for index in self.settings.fitted_columns:
            column = shared.columns[index]
            shared.columns[index] = replace(column, values=column.values.copy())
            shared.columns[index].values[list(column.entered)] = list(column.entered.values())
        return Points(shared, self.settings, provenance=self.provenance)

    def view(self) -> Points:
        """For work on another thread; see `Table.view`."""
        return replace(self, table=self.table.view())
