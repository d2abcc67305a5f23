"""What the user can tell the reader. Whatever is left at None is worked out from the source."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from slr_desktop.model.errors import InputError
from slr_desktop.model.table import Kind

NO_HEADER = 0
ALL_TABLES = 0
BLANKS, WIDE_BLANKS = " ", "  "
SPACED = (BLANKS, WIDE_BLANKS)
DATE_ORDERS = ("dmy", "mdy", "ymd")
ALLOWED = {
    "series": ("columns", "rows"),
    "decimal": (".", ","),
    "date_order": DATE_ORDERS,
    "times": ("hours", "minutes"),
    "clock": ("running", "as-written"),
    "totals": ("keep", "skip"),
    "hidden_rows": ("keep", "skip"),
    "codes": ("keep", "skip"),
}


@dataclass(frozen=True, kw_only=True)
class ValueOptions:
    """How to read values, in one column or in all."""

    decimal: str | None = None
    date_order: str | None = None
    times: str | None = None
    """What the 1 of 1:30 counts."""
    clock: str | None = None
    """Whether times that start again, as at midnight, are counted on."""
    codes: str | None = None
    """What to do with numbers like -999, which often stand for a missing value."""
    missing: tuple[str, ...] = ()
    """More codes for a missing value."""

    def __post_init__(self) -> None:
        for name, allowed in ALLOWED.items():
            if (value := getattr(self, name, None)) is not None and value not in allowed:
                listed = " or ".join(map(repr, allowed))
                raise InputError(f"The {name.replace('_', ' ')} must be {listed}, not {value!r}.")


@dataclass(frozen=True)
class ColumnOptions(ValueOptions):
    name: str = ""
    """As the source has it, or the column's number from 1."""
    kind: Kind | None = None


@dataclass(frozen=True, kw_only=True)
class ReadOptions(ValueOptions):
    """Rows are the lines of a text or the rows of a sheet, from 1."""

    sheet: str | None = None
    table: int | None = None
    """From 1, or `ALL_TABLES` to read them as one."""
    header_row: int | None = None
    """`NO_HEADER` when the columns have no names."""
    first_row: int | None = None
    last_row: int | None = None
    keep_rows: tuple[int, ...] = ()
    skip_rows: tuple[int, ...] = ()
    totals: str | None = None
    """What to do with the rows that are, or could be, totals and means of the others."""
    hidden_rows: str | None = None
    row_names: bool | None = None
    """Whether a header that is one name short leaves the first column without one."""
    series: str | None = None
    """The way that each variable runs."""
    separator: str | None = None
    """One character, `BLANKS` for any run of blanks, or `WIDE_BLANKS` for two or more."""
    encoding: str | None = None
    columns: tuple[ColumnOptions, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        separator = self.separator
        if separator is not None and not re.fullmatch(r"[\t !#-~]|  ", separator):
            raise InputError(f"The separator must be one plain character, not {separator!r}.")
        header, first, last = self.header_row, self.first_row, self.last_row
        rows = [row for row in (first, last, *self.keep_rows, *self.skip_rows) if row is not None]
        if min(header or 0, self.table or 0) < 0 or min(rows, default=1) < 1:
            raise InputError("Rows and tables are numbered from 1.")
        if first and last and last < first:
            raise InputError(f"The last row, {last}, comes before the first row, {first}.")
        if header and header >= (first or last or header + 1):
            raise InputError(f"The header row, {header}, must come before the rows of data.")

    def of_column(self, name: str) -> ColumnOptions:
        """What was set for this column alone."""
        return next((each for each in self.columns if each.name == name), ColumnOptions(name))

    def with_column(self, column: ColumnOptions) -> ReadOptions:
        others = tuple(each for each in self.columns if each.name != column.name)
        is_empty = column == ColumnOptions(column.name)
        return replace(self, columns=others if is_empty else (*others, column))

    def changed_by(self, change: ReadOptions) -> ReadOptions:
        options = overlaid(self, replace(change, columns=()))
        for column in change.columns:
            options = options.with_column(overlaid(options.of_column(column.name), column))
        return options


Options = TypeVar("Options", bound=ValueOptions)


def given(options: ValueOptions) -> dict[str, Any]:
    """The options that are set."""
    values = ((field, getattr(options, field.name)) for field in fields(options))
    return {field.name: value for field, value in values if value != field.default}


def overlaid(options: Options, change: ValueOptions) -> Options:
    """Lists grow, and single values are replaced."""
    changes: dict[str, Any] = {
        name: (*getattr(options, name), *value) if isinstance(value, tuple) else value
        for name, value in given(change).items()
    }
    return replace(options, **changes)
