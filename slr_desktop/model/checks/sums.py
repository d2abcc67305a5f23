"""The one pass over the rows, which gathers all that the checks judge by."""

from __future__ import annotations

import math
from collections.abc import Iterator
from copy import copy

import numpy as np

from slr_desktop.model.checks.scan import Scan, UsedBlock
from slr_desktop.model.checks.series import Series
from slr_desktop.model.checks.shapiro import MOST_VALUES
from slr_desktop.model.lines.row_measures import ROUNDING
from slr_desktop.model.table import Floats, Kind, Rows

MOST_TO_RETRY = 20_000
"""Up to so many rows, a second look at them costs a few milliseconds."""
_NOTABLE_TURN = 0.5
"""In standard errors of the slope."""
_NOTABLE_SHARE = 0.3
"""Of the residual sum of squares."""
_LONE_LEVERAGE = 0.99
_GOLDEN = (math.sqrt(5) - 1) / 2


class Sums:
    def __init__(self, scan: Scan) -> None:
        self.scan, self.fit = scan, scan.fit
        self.strongest = (0.0, 0)
        """The largest turn of the slope that leaving out one row makes, and that row."""
        self._suspects: list[Rows] = []
        self._sampled: list[Rows] = []
        self._ranks, self._seen = _sample_ranks(self.fit.n), 0
        self._x, self._y = _Trend(), _Trend()

        self.series = Series.of(self._added(scan))
        is_dated = self.fit.x.kind is Kind.DATE
        # The order of a table that was sorted by y lines up its residuals, and means nothing.
        is_by_x = (is_dated or self._y.is_monotone) and not self._x.is_monotone
        self.order = _rows_by_x(scan) if is_by_x else None
        """The used rows in the order of the series; None for the table's own."""
        self.order_name = "date" if is_dated else self.fit.x.name if is_by_x else "row"
        if is_by_x:
            self.series = Series.of(scan.in_order(self.order))
        self.suspects = self._block(self._suspects)
        """The few rows that could decide the line."""
        self.sample = self._block(self._sampled)
        """Every row or, of very many, an even sample that is the same each time."""

    @property
    def is_x_monotone(self) -> bool:
        return self._x.is_monotone

    @property
    def may_reorder(self) -> bool:
        """Whether the order of x is another, and cheap to find."""
        return self.order is None and not self._x.is_monotone and self.fit.n <= MOST_TO_RETRY

    def by_x(self) -> Sums:
        other = copy(self)
        other.order, other.order_name = _rows_by_x(self.scan), self.fit.x.name
        other.series = Series.of(self.scan.in_order(other.order))
        return other

    def _block(self, pieces: list[Rows]) -> UsedBlock:
        rows = np.concatenate(pieces)
        return UsedBlock(self.fit, rows, self.scan.points.at(rows))

    def _added(self, scan: Scan) -> Iterator[UsedBlock]:
        for part in scan:
            self._add_suspects(part)
            self._x.add(part.x)
            self._y.add(part.y)
            first, last = np.searchsorted(self._ranks, (self._seen, self._seen + len(part.rows)))
            self._sampled.append(part.rows[self._ranks[first:last] - self._seen])
            self._seen += len(part.rows)
            yield part

    def _add_suspects(self, part: UsedBlock) -> None:
        free = 1 - part.leverage
        if is_lone := free.min() < 1 - _LONE_LEVERAGE:
            free[free < ROUNDING] = np.inf  # The line must pass through it, so it has no residual.
        deleted = part.scaled / free
        turns = np.abs(deleted * part.lever)
        place = int(turns.argmax())
        self.strongest = max(self.strongest, (float(turns[place]), int(part.rows[place])))
        notable = (turns > _NOTABLE_TURN) | (deleted * part.scaled > _NOTABLE_SHARE * self.fit.df)
        self._suspects.append(
            part.rows[notable | (part.leverage > _LONE_LEVERAGE) if is_lone else notable]
        )


def sampled(sums: Sums) -> str:
    """To follow a p that comes from the sample."""
    return f", on a sample of {MOST_VALUES:,}" if sums.fit.n > MOST_VALUES else ""


class _Trend:
    """Whether values that arrive a block at a time never turn back."""

    def __init__(self) -> None:
        self._rises = self._falls = False
        self._last = math.nan

    @property
    def is_monotone(self) -> bool:
        return not (self._rises and self._falls)

    def add(self, values: Floats) -> None:
        if self.is_monotone:
            self._rises |= bool(values[0] > self._last or (values[1:] > values[:-1]).any())
            self._falls |= bool(values[0] < self._last or (values[1:] < values[:-1]).any())
            self._last = values[-1]


def _sample_ranks(count: int) -> Rows:
    """One from each of equal stretches, at a place that keeps in step with no season."""
    strata = np.arange(min(count, MOST_VALUES) + 1)
    edges = strata * count // strata[-1]
    return np.asarray(edges[:-1] + np.diff(edges) * (strata[1:] * _GOLDEN % 1), np.intp)


def _rows_by_x(scan: Scan) -> Rows:
    x = np.full(len(scan.points), np.nan)
    for part in scan:
        x[part.rows] = part.x
    return np.argsort(x, kind="stable")[: scan.fit.n]
