"""Finds the tables of a sheet, and which of them is read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from slr_desktop.formats.reading.cells.sheet import Sheet
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.plan import FoundTable, NoTableError
from slr_desktop.formats.reading.structure.borders import section_starts, side_by_side
from slr_desktop.formats.reading.structure.extent import lay_out
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.formats.reading.structure.names import with_unit
from slr_desktop.formats.reading.structure.outline import Outline, value_columns
from slr_desktop.formats.reading.structure.rows import (
    choose_rows,
    misplaced_rows,
    notes_on_rows,
    roles_of,
)
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.numbers import counted
from slr_desktop.model.read_options import ALL_TABLES, ReadOptions
from slr_desktop.model.source import Level, Note, choice
from slr_desktop.model.table import Rows

Sections = list[Layout]
"""One table. It has several sections if, say, its header is repeated on each page."""


@dataclass(frozen=True, eq=False)
class Structure:
    """Of the table that is read. Rows and columns are the sheet's, from 0."""

    tables: list[FoundTable]
    number: int
    """Its place among `tables`, from 1."""
    header: int | None
    names: list[str]
    units: list[str]
    columns: range
    roles: NDArray[np.uint8]
    rows: Rows
    misplaced: Rows
    """The places, among `rows`, of those whose cells cannot be told to their columns."""
    notes: list[Note]


def find_structure(sheet: Sheet, options: ReadOptions, progress: Progress) -> Structure:
    found = list(_tables(sheet, options, progress))
    tables = [
        table
        for index, table in enumerate(found)
        if (size := sum(layout.size for layout in table)) > 1
        or (size and table[0].header is not None and _is_in_doubt(found, index) is not None)
    ]
    if not (tables := tables or sorted(found, key=lambda t: (-t[0].size, -len(t[0].data)))[:1]):
        raise _no_table(sheet, options)
    listed = list(map(_described, tables))
    if options.table and options.table > len(tables):
        raise InputError(
            f"There is no table {options.table}; found {counted(len(tables), 'table')}."
        )
    most = max(each.row_count for each in listed)
    usual = next(index for index, each in enumerate(listed) if 2 * each.row_count >= most)
    is_placed = options.header_row or options.first_row
    index = options.table - 1 if options.table else 0 if is_placed else usual
    chosen, outline = tables[index], tables[index][0].outline
    below = [table for table in tables[index + 1 :] if table[0].outline is outline]
    notes = []
    if options.table == ALL_TABLES or (options.last_row and options.table is None):
        if options.table == ALL_TABLES and not is_placed:
            chosen, below = tables[0], tables[1:]
        chosen = [layout for table in (chosen, *below) for layout in table]
    elif len(tables) > 1:
        notes.append(_note_on_tables(tables, listed, index, options))
    if len(outline.columns) < sheet.width and all(t[0].outline is outline for t in tables):
        together = choice("Read them too", table=ALL_TABLES)
        notes.append(
            Note("Left out the cells beside the table, past an empty column.", (together,))
        )
    layout, roles = chosen[0], roles_of(chosen, tables)
    notes += [*layout.notes, *notes_on_rows(roles, chosen, options)]
    rows = choose_rows(layout, roles, options, notes)
    heading = layout.header, layout.names, layout.units
    columns, misplaced = outline.columns[: layout.width], misplaced_rows(layout, rows, notes)
    return Structure(listed, index + 1, *heading, columns, roles, rows, misplaced, notes)


def _tables(sheet: Sheet, options: ReadOptions, progress: Progress) -> Iterator[Sections]:
    start = options.first_row - 1 if options.first_row else options.header_row or 0
    span = range(start, min(options.last_row or len(sheet), len(sheet)))
    whole = range(sheet.width)
    if sheet.names is not None:
        outline = Outline(sheet, whole, has_comments=False)
        columns = value_columns([outline.line(row) for row in span[:30]])
        units = [""] * len(whole)
        if span:
            yield [Layout(outline, span, span, columns, len(whole), [], -1, sheet.names, units)]
        return
    for outline in [Outline(sheet, whole)] if options.table == ALL_TABLES else side_by_side(sheet):
        if not len(outline.valued):
            outline = Outline(sheet, outline.columns, has_comments=False)
        table: Sections = []
        for top, end in pairwise([span.start, *section_starts(outline, span, options), span.stop]):
            progress(top / max(len(sheet), 1))
            # What the user said of the first rows is not about the sections below them.
            below = replace(options, header_row=None, first_row=None) if table else options
            if (layout := lay_out(outline, range(top, end), below)) is None:
                continue
            if table and not _continues(table, layout):
                if layout.header is None and layout.width == table[0].width and table[0].size:
                    layout.names, layout.units = table[0].names, table[0].units
                yield table
                table = []
            table.append(layout)
        if table:
            yield table


def _has_title(layout: Layout, above: int) -> bool:
    """Whether anything is written between that row and the section's own."""
    outline = layout.outline
    return not all(map(outline.says_nothing, range(above, layout.top)))


def _continues(table: Sections, layout: Layout) -> bool:
    """Whether the section is the next page of the table, or its next part under a subheading."""
    first, outline = table[0], layout.outline
    if list(layout.columns) != list(first.columns):
        return False
    if layout.header is not None:
        if layout.names != first.names or _has_title(layout, table[-1].data.stop):
            return False
    elif first.header is not None and not outline.is_valued[first.data.start]:
        return True
    steps = outline.steps_across(layout.data.start, min(layout.columns))
    return steps is not None and steps[0] <= 2.5 * steps[1]


def _described(table: Sections) -> FoundTable:
    first = table[0]
    names = tuple(filter(None, map(with_unit, first.names, first.units)))
    return FoundTable(first.top + 1, table[-1].data.stop, names, sum(each.size for each in table))


def _note_on_tables(
    tables: list[Sections], listed: list[FoundTable], index: int, options: ReadOptions
) -> Note:
    """Tables are never merged unasked. Where they could be one, the user must say."""
    this = listed[index]
    if options.table is None and (upper := _is_in_doubt(tables, index)) is not None:
        lower = tables[upper + 1][0]
        start = shown(", ".join(filter(None, lower.outline.line(lower.top).texts[:3])))
        if len(tables) == 2:
            doubt = "a second table, or belong to the first"
            labels = "Read the first", "Read the second", "Read them as one"
        else:
            doubt = f"table {upper + 2} of {len(tables)}, or belong to table {upper + 1}"
            labels = f"Read table {upper + 1}", f"Read table {upper + 2}", "Read all as one"
        numbers = upper + 1, upper + 2, ALL_TABLES
        return Note(
            f"Row {lower.top + 1:,} ({start}) could begin {doubt}.",
            tuple(choice(label, table=n) for label, n in zip(labels, numbers, strict=True)),
            Level.QUESTION,
        )
    rows = f"rows {this.first_row:,} to {this.last_row:,}"
    following = (index + 1) % len(tables) + 1
    return Note(
        f"Read table {index + 1} of {len(tables)}, in {rows}.",
        (choice(f"Read table {following}", table=following),),
    )


def _is_in_doubt(tables: list[Sections], index: int) -> int | None:
    """If this table and a neighbour could be one, the place of the upper."""
    uppers = (upper for upper in (index, index - 1) if 0 <= upper < len(tables) - 1)
    return next((up for up in uppers if _may_be_one(tables[up], tables[up + 1][0])), None)


def _may_be_one(upper: Sections, lower: Layout) -> bool:
    first, outline = upper[0], lower.outline
    if first.outline is not outline:
        return False
    is_alike = first.columns.keys() == lower.columns.keys()
    if is_alike and (lower.header is None or lower.names == first.names):
        return True
    is_preamble = first.header is None and (not is_alike or 2 * first.size < lower.size)
    return not is_preamble and not outline.blank[upper[-1].data.stop : lower.top].any()


def _no_table(sheet: Sheet, options: ReadOptions) -> NoTableError:
    if not any(block.codes.any() for block in sheet.blocks):
        return NoTableError("There is no data: it is empty.")
    start = options.first_row or (options.header_row or 0) + 1
    where = f" from row {start:,} on" if start > 1 else ""
    return NoTableError(f"There is no data{where}: no table of numbers or dates was found.")
