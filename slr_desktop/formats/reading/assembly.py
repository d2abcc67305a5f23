"""From a sheet to a `Reading`: its structure, then its values, and the plan that records both."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from slr_desktop.formats.reading.cells.sheet import Selection, Sheet
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.limits import check_shape
from slr_desktop.formats.reading.lookup import find_name
from slr_desktop.formats.reading.plan import NoTableError, Plan, Reading, Role, RowRun
from slr_desktop.formats.reading.structure.names import distinct_names, with_unit
from slr_desktop.formats.reading.structure.tables import Structure, find_structure
from slr_desktop.formats.reading.values.cells import ColumnCells, cells_by_column
from slr_desktop.formats.reading.values.columns import read_columns
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.read_options import (
    NO_HEADER,
    ColumnOptions,
    ReadOptions,
    ValueOptions,
    overlaid,
)
from slr_desktop.model.source import Level, Note, choice
from slr_desktop.model.table import Column, Kind, Table

_MOST_RUNS = 1000


def read_sheet(sheet: Sheet, options: ReadOptions, progress: Progress) -> Reading:
    structure = find_structure(sheet, options, lambda share: progress(share / 2))
    notes = [*sheet.notes, *structure.notes]
    if not len(structure.rows):
        raise NoTableError("There is no data: the table has no rows.")
    cells, units = _named_columns(sheet, structure, options, notes)
    columns: list[Column] = []
    for column, said in read_columns(
        cells, sheet.separator, lambda share: progress(0.5 + share / 2)
    ):
        if column.kind is Kind.NUMBER and units[len(columns)] and not column.style.unit:
            column.style = replace(column.style, unit=units[len(columns)])
        notes += [replace(note, column=len(columns)) for note in said]
        columns.append(column)
    _void_misplaced(sheet, structure, columns)
    if sheet.separator == "," and structure.header is None and _could_be_decimals(columns):
        one_column = choice("It is a decimal comma", separator=";")
        notes.append(Note("The comma on each line was read as a separator.", (one_column,)))
    resolved = replace(
        options,
        table=structure.number if options.table is None else options.table,
        header_row=NO_HEADER if structure.header is None else structure.header + 1,
        first_row=int(structure.rows[0]) + 1,
        last_row=int(structure.rows[-1]) + 1,
        series="columns",
        separator=sheet.separator,
        encoding=sheet.encoding,
        decimal=options.decimal or _shared({column.style.decimal for column in columns}),
        date_order=options.date_order or _shared({column.style.date_order for column in columns}),
    )
    plan = Plan(resolved, (), tuple(structure.tables), tuple(_runs(structure)), tuple(notes))
    return Reading(
        Table.of(columns), plan, _candidates(columns, cells, structure), sheet.is_partial
    )


def _named_columns(
    sheet: Sheet, structure: Structure, options: ReadOptions, notes: list[Note]
) -> tuple[list[ColumnCells], list[str]]:
    span = structure.columns
    check_shape(len(structure.rows), len(span))
    cells = cells_by_column(Selection(sheet, structure.rows), span)
    # Stray separators and a sheet's margin leave columns with neither a name nor a cell.
    kept = [i for i, each in enumerate(cells) if structure.names[i] or each.census.filled]
    units = [structure.units[index] for index in kept]
    names = [with_unit(structure.names[index], structure.units[index]) for index in kept]
    names = distinct_names(names, any(structure.names))
    own: dict[int, ValueOptions] = {}
    for wanted in options.columns:
        try:
            index = find_name(names, wanted.name)
        except InputError as error:
            text = f"What was set for column {shown(wanted.name)} was not applied. {error}"
            notes.append(Note(text, level=Level.CAUTION))
            continue
        shared = {name: getattr(options, name) for name in vars(ValueOptions())}
        own[index] = overlaid(own.get(index, ColumnOptions(**shared)), wanted)
    for place, (index, name) in enumerate(zip(kept, names, strict=True)):
        cells[index].name, cells[index].options = name, own.get(place, options)
        if note := sheet.column_notes.get(cells[index].source):
            cells[index].say(note.text, level=note.level)
    return [cells[index] for index in kept], units


def _void_misplaced(sheet: Sheet, structure: Structure, columns: Sequence[Column]) -> None:
    """Each cell of such a row shows the whole line, and has no value."""
    if len(places := structure.misplaced):
        lines = (sheet.texts(row, slice(None)) for row in structure.rows[places].tolist())
        texts = [f"{(sheet.separator or ' ')[0].join(line)} (misplaced)" for line in lines]
        for column in columns:
            column.values[places] = np.nan
            column.unreadable.update(zip(places.tolist(), texts, strict=True))


def _could_be_decimals(columns: Sequence[Column]) -> bool:
    return len(columns) == 2 and all(
        column.kind is Kind.NUMBER and not column.style.decimal for column in columns
    )


def _candidates(columns: list[Column], cells: list[ColumnCells], structure: Structure) -> list[int]:
    usable = [i for i, column in enumerate(columns) if column.fittable and cells[i].census.filled]
    if len(usable) > 2 and usable[0] == 0 and structure.header is not None:
        name = structure.names[cells[0].source - structure.columns.start]
        usable = usable[1:] if _is_counter(name, columns[0]) else usable
    if len(usable) == 2:
        usable.sort(key=lambda index: columns[index].kind is not Kind.DATE)
        if [columns[index].name.casefold() for index in usable] == ["y", "x"]:
            usable.reverse()
    return usable


def _is_counter(name: str, column: Column) -> bool:
    """Row numbers, with gaps where rows were filtered out, under no real name."""
    values = column.values
    if name not in ("", "Unnamed: 0", "__index_level_0__") or column.kind is not Kind.NUMBER:
        return False
    if not (values[0] >= 0 and (values[:1000] % 1 == 0).all()):
        return False
    return bool(np.all(values[1:] > values[:-1]))


def _runs(structure: Structure) -> Iterator[RowRun]:
    roles = structure.roles
    ends = [*(np.flatnonzero(roles[1:] != roles[:-1])[:_MOST_RUNS] + 1).tolist(), len(roles)]
    for start, end in zip([0, *ends], ends[:_MOST_RUNS], strict=False):
        yield RowRun(start + 1, end, Role(roles[start]).name.lower())


def _shared(ways: set[str | None]) -> str | None:
    ways.discard(None)
    return ways.pop() if len(ways) == 1 else None
