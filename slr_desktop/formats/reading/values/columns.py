"""Gives each column its kind and its rule, and builds it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance, Forms
from slr_desktop.formats.reading.cells.lexing import lex_texts
from slr_desktop.formats.reading.cells.sheet import tallies
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.values.cells import ColumnCells, known
from slr_desktop.formats.reading.values.census import Census
from slr_desktop.formats.reading.values.clocks import read_times
from slr_desktop.formats.reading.values.dates import Orders, are_seasons, read_dates
from slr_desktop.formats.reading.values.lookalikes import SPREADSHEET_EPOCH, read_lookalikes
from slr_desktop.formats.reading.values.numbers import (
    check_letters,
    check_units,
    leave_out_codes,
    read_numbers,
)
from slr_desktop.formats.reading.values.periods import (
    count_on,
    names_months,
    number_months,
)
from slr_desktop.model.errors import Progress
from slr_desktop.model.numbers import DAY, counted
from slr_desktop.model.source import Level, Note
from slr_desktop.model.table import Column, Floats, Kind, Style

_COLUMNS_FOR_MONTHS = 20
OPEN_TEXTS = 100_000
"""A column with an open question holds no values; this many texts are enough to show why."""


def read_columns(
    columns: Sequence[ColumnCells], separator: str | None, progress: Progress
) -> Iterator[tuple[Column, list[Note]]]:
    kinds, orders, neighbours = list(map(_kind, columns)), {}, set()
    months = _months_to_number(columns, kinds)
    kinds = [
        Kind.NUMBER if each in months else kind for each, kind in zip(columns, kinds, strict=True)
    ]
    for cells, kind in zip(columns, kinds, strict=True):
        if kind is Kind.DATE:
            orders[cells] = Orders(cells)
        verdict = orders[cells].verdict if kind is Kind.DATE else cells.census.marks
        neighbours.add(verdict.shown or "" if kind is not Kind.TEXT else "")
    table = list[Column]()
    texts = text_columns([c for c, kind in zip(columns, kinds, strict=True) if kind is Kind.TEXT])
    for index, (cells, kind) in enumerate(zip(columns, kinds, strict=True)):
        progress(index / len(columns))
        if kind is Kind.TEXT:
            column = next(texts)
        elif cells in months:
            number_months(cells)
            column = Column(cells.name, cells.values, unreadable=unread_texts(cells, cells.values))
        else:
            if kind is Kind.DATE:
                style = read_dates(cells, orders.pop(cells), neighbours)
            elif kind is Kind.TIME:
                style = read_times(cells)
            else:
                style = read_numbers(cells, neighbours, separator)
            kind, style = _turned_into(cells, kind, cells.wanted) or (kind, style)
            column = Column(cells.name, cells.values, kind, style)
            _account_for_gaps(cells, column)
        if cells.census.dittos:
            _repeat_dittos(cells, column)
        table.append(column)
    # Whether periods run on depends on the columns beside them.
    for cells, column in zip(columns, table, strict=True):
        if column.kind is Kind.NUMBER and not cells.is_open:
            count_on(cells, table, are_months=cells in months)
            if cells.is_open:
                column.unreadable = unread_texts(cells, column.values, OPEN_TEXTS)
        yield column, cells.notes


def _months_to_number(columns: Sequence[ColumnCells], kinds: list[Kind]) -> list[ColumnCells]:
    """Their names stay labels, to group or filter by, unless the table has no other x."""
    lacks_x = sum(kind is not Kind.TEXT for kind in kinds) == 1
    return [
        cells
        for cells in columns[:_COLUMNS_FOR_MONTHS]
        if cells.census.kind is Kind.TEXT
        and (cells.wanted is Kind.NUMBER or (lacks_x and cells.wanted is None))
        and names_months(cells)
    ]


def _kind(cells: ColumnCells) -> Kind:
    """Of the cells. Numbers that are wanted as dates are numbers first."""
    if cells.options.missing:
        _blank_missing_words(cells)
    kind, wanted = cells.census.kind, cells.wanted
    if wanted and (Kind.TEXT in (kind, wanted) or cells.census.kinds[wanted]):
        return wanted
    return Kind.TEXT if kind is Kind.DATE and are_seasons(cells) else kind


def _turned_into(cells: ColumnCells, kind: Kind, wanted: Kind | None) -> tuple[Kind, Style] | None:
    """The column's final kind, where that is not the kind of its cells."""
    if kind is Kind.NUMBER:
        if cells.options.missing:
            coded = np.isin(cells.values, _missing_numbers(cells.options.missing))
            cells.values[coded] = np.nan
            cells.codes[coded] = 0
        leave_out_codes(cells)
        if wanted is Kind.NUMBER:
            return None
        check_letters(cells)
        check_units(cells)
        return read_lookalikes(cells, wanted)
    if wanted is not Kind.NUMBER:
        return None
    if kind is Kind.DATE:
        cells.values[:] = cells.values / DAY - SPREADSHEET_EPOCH
    unit = "the day numbers of spreadsheets" if kind is Kind.DATE else "seconds"
    cells.say(f"the {kind}s became {unit}.")
    return Kind.NUMBER, Style()


@cache
def _missing_numbers(codes: tuple[str, ...]) -> Floats:
    """So that -9.99 also stands for -9.990 and -9,99."""
    return lex_texts(codes, Forms()).values


def _blank_missing_words(cells: ColumnCells) -> None:
    words = {code.strip().casefold() for code in cells.options.missing}
    chosen = np.flatnonzero(
        cells.where(
            lambda form: (
                form.appearance > Appearance.BOUND and form.appearance is not Appearance.NUMBER
            )
        )
    )
    texts = cells.rows.texts(cells.source, chosen)
    coded = chosen[np.array([text.casefold() in words for text in texts], bool)]
    if len(coded):
        cells.codes[coded], cells.values[coded] = 0, np.nan
        cells.census = Census(next(tallies(cells.codes[None], cells.rows.forms)))


def text_columns(columns: Sequence[ColumnCells]) -> Iterator[Column]:
    """The texts of all are looked up together, which is far quicker for thousands of them."""
    texts, places = columns[0].rows.distinct([cells.source for cells in columns])
    labels, rows = np.array(texts, object), np.arange(places.shape[1])
    first_rows = np.empty(len(texts), np.intp)
    for cells, own in zip(columns, places, strict=True):
        first_rows[own[::-1]] = rows[::-1]
        leaders, is_filled = first_rows.take(own), cells.codes > 0
        is_first = (leaders == rows) & is_filled
        cells.values[:] = np.where(is_filled, np.cumsum(is_first).take(leaders) - 1, np.nan)
        yield Column(cells.name, cells.values, Kind.TEXT, labels=labels[own[is_first]].tolist())


def unread_texts(cells: ColumnCells, values: Floats, most: int | None = None) -> dict[int, str]:
    """By row, what stands in the cells that have no value and are not simply missing."""
    is_written = cells.where(
        lambda form: form.appearance >= Appearance.WORD or form.appearance is Appearance.BOUND
    )
    rows = np.flatnonzero(is_written & ~known(values))[:most]
    return dict(zip(rows.tolist(), cells.rows.texts(cells.source, rows), strict=True))


def _account_for_gaps(cells: ColumnCells, column: Column) -> None:
    census = cells.census
    if census.uncalculated:
        cells.ask(
            f"the workbook holds no result for {counted(census.uncalculated, 'formula')}. "
            "Open it in a spreadsheet program, save it, and try again."
        )
    if any(map(census.is_flagged, census.forms)) and column.kind is Kind.NUMBER:
        flagged = cells.where(census.is_flagged) & known(column.values)
        if count := int(np.count_nonzero(flagged)):
            example = shown(cells.example(flagged))
            cells.say(
                f"{counted(count, 'number')} with a footnote, such as {example}, counted as data."
            )
    if any(form.with_error for form in census.forms) and column.kind is Kind.NUMBER:
        example = shown(cells.example(cells.where(lambda form: form.with_error)))
        cells.say(f"only the number before the ± is used, as in {example}.")
    if np.count_nonzero(known(column.values)) == census.filled:
        return
    column.unreadable = unread_texts(cells, column.values, OPEN_TEXTS if cells.is_open else None)
    if cells.is_open:
        return
    if census.bounds:
        example = shown(
            cells.example(cells.where(lambda form: form.appearance is Appearance.BOUND))
        )
        cells.say(
            f"{counted(census.bounds, 'result')} beyond what could be measured, such as {example}, "
            "cannot be fitted. Leaving such rows out biases the line.",
            level=Level.CAUTION,
        )
    failed = (
        cells.where(lambda form: form.appearance >= Appearance.WORD)
        & ~known(column.values)
        & ~cells.coded
    )
    if count := int(np.count_nonzero(failed)):
        example = shown(cells.example(failed))
        cells.say(
            f"{counted(count, 'cell')} could not be read as a {column.kind}, such as {example}."
        )


def _repeat_dittos(cells: ColumnCells, column: Column) -> None:
    dittos = cells.where(lambda form: form.appearance is Appearance.DITTO)
    above = np.maximum.accumulate(np.where(dittos, 0, np.arange(len(dittos))))
    column.values[:] = column.values[above]
    if column.labels:
        # The marks themselves are labels no longer.
        used, codes = np.unique(column.values[known(column.values)], return_inverse=True)
        column.labels = [column.labels[int(code)] for code in used]
        column.values[known(column.values)] = codes
    cells.say(f"{counted(cells.census.dittos, 'ditto mark')} took the value above.")
