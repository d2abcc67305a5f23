"""The table seen through the settings: which rows are used, and as which points."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slr_desktop.model.errors import Progress, no_progress
from slr_desktop.model.settings import Settings
from slr_desktop.model.summary import Summary, summarise
from slr_desktop.model.table import NO_ROWS, Floats, Mask, Rows, Table

BLOCK_ROWS = 32_768
"""Small enough to stay in the processor's cache, large enough that the loop costs nothing."""

Where = slice | Rows


class Status(IntEnum):
    """Why a row is or is not in the fit. Where several reasons hold, the last one counts."""

    USED = 0
    NO_WEIGHT = 1
    NO_LOG = 2
    MISSING = 3
    EXCLUDED = 4
    OUTSIDE_SUBSET = 5


SKIPPED = (Status.NO_WEIGHT, Status.NO_LOG, Status.MISSING)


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


@dataclass(frozen=True, eq=False)
class Points:
    table: Table
    settings: Settings
    held: Held | None = None

    def __len__(self) -> int:
        return len(self.table)

    def holding(self, held: Held | None) -> Points:
        """These points with the held one where the drag has it, to go with the drag's result."""
        return Points(self.table, self.settings, held)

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
        for values, logged in ((x, settings.model.logs_x), (y, settings.model.logs_y)):
            if logged:
                mark(values <= 0, Status.NO_LOG)
        mark(np.isnan(x), Status.MISSING)
        mark(np.isnan(y), Status.MISSING)
        mark(table.excluded[where], Status.EXCLUDED)
        if settings.subset_column is not None:
            group = table.columns[settings.subset_column].values[where]
            mark(group != settings.subset_value, Status.OUTSIDE_SUBSET)
        return Chunk(x, y, weights, status)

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
        if (subset := self.settings.subset_column) is None:
            return rows
        return rows.compress(self.table.columns[subset].values[rows] == self.settings.subset_value)

    def added_rows(self) -> Rows:
        """Those that were added on the plot and not yet kept."""
        rows, columns = self.moved_rows(), self.table.columns
        x, y = columns[self.settings.x].entered, columns[self.settings.y].entered
        return rows[
            [math.isnan(x.get(row, 0)) or math.isnan(y.get(row, 0)) for row in rows.tolist()]
        ]

    def displaced_rows(self) -> Rows:
        """Those that were moved from where they were entered."""
        return np.setdiff1d(self.moved_rows(), self.added_rows())

    def drawn_rows(self) -> Rows:
        return np.flatnonzero(self.table.drawn)

    def as_entered(self, rows: Rows) -> Points:
        """A copy of those rows with every move taken back."""
        table = self.table.take(rows)
        for column in table.columns:
            column.values[list(column.entered)] = list(column.entered.values())
            column.entered = {}
        return Points(table, self.settings)

    def used_as_entered(self) -> Chunk:
        """The rows that would be in the fit with every move taken back."""
        shared = self.table.view()
        for index in self.settings.fitted_columns:
            column = shared.columns[index]
            shared.columns[index] = replace(column, values=column.values.copy())
            shared.columns[index].values[list(column.entered)] = list(column.entered.values())
        return Points(shared, self.settings).at().used()

    def view(self) -> Points:
        """For work on another thread; see `Table.view`."""
        return Points(self.table.view(), self.settings, self.held)
