"""What the reader decided, with the other ways that the user could choose."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum

from slr_desktop.model.errors import InputError
from slr_desktop.model.numbers import row_list
from slr_desktop.model.read_options import ColumnOptions, ReadOptions
from slr_desktop.model.source import Note
from slr_desktop.model.table import Column, Kind, Rows, Table


class EncodingError(InputError):
    """The bytes are not text in the encoding that was tried."""


class NoTableError(InputError):
    """The source holds no values."""


class Role(IntEnum):
    BLANK = 0
    NOTE = 1
    HEADER = 2
    DATA = 3
    SUMMARY = 4
    HIDDEN = 5
    SKIPPED = 6
    ELSEWHERE = 7  # Part of another table.


@dataclass(frozen=True)
class RowRun:
    """Consecutive rows of the source, from 1."""

    first: int
    last: int
    role: str
    """A `Role`'s name, in lower case."""


@dataclass(frozen=True)
class FoundTable:
    first_row: int
    last_row: int
    names: tuple[str, ...]
    row_count: int


@dataclass(frozen=True)
class Plan:
    options: ReadOptions
    """As they were worked out. To read the source again, pass what the user set instead."""
    sheets: tuple[str, ...]
    tables: tuple[FoundTable, ...]
    rows: tuple[RowRun, ...]
    """The first thousand runs."""
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Reading:
    table: Table
    plan: Plan
    candidates: list[int]
    """The columns that could be x or y. Of exactly two, the first is x."""
    is_partial: bool
    """Only the head was read, and there is more."""

    def full_plan(self) -> Plan:
        """With every column's rule among its options."""
        rules = tuple(map(rule_of, self.table.columns))
        return replace(self.plan, options=replace(self.plan.options, columns=rules))


def rule_of(column: Column) -> ColumnOptions:
    """How the column was read."""
    style, rule = column.style, ColumnOptions(column.name, column.kind)
    if column.kind is not Kind.TIME:
        return replace(rule, decimal=style.decimal, date_order=style.date_order)
    times = "minutes" if style.clock == "minutes" else "hours"
    return replace(
        rule, times=times, clock="as-written" if style.clock in ("", times) else "running"
    )


def source_rows(rows: Rows) -> str:
    """The grid counts only rows of data, so a note must say whose numbers these are."""
    return f"source {row_list(rows, 4)}"
