"""The tables of a sheet, and the role of each row in the one that is read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from slr_desktop.formats.reading.cells.forms import Look
from slr_desktop.formats.reading.cells.sheet import Selection, Sheet
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.options import ALL_TABLES, ReadOptions
from slr_desktop.formats.reading.plan import FoundTable, Level, NoTableError, Note, Role, choice
from slr_desktop.formats.reading.structure.borders import section_starts, side_by_side
from slr_desktop.formats.reading.structure.layout import Layout, lay_out
from slr_desktop.formats.reading.structure.names import with_unit
from slr_desktop.formats.reading.structure.outline import Outline, value_columns
from slr_desktop.formats.reading.structure.summaries import summary_rows
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.numbers import counted, row_list
from slr_desktop.model.table import NO_ROWS, Rows

Sections = list[Layout]
"""One table. It has several sections if, say, its header is repeated on each page."""


@dataclass(eq=False)
class Structure:
    layout: Layout
    tables: list[FoundTable]
    number: int
    """Of the table that is read, from 1."""
    roles: NDArray[np.uint8]
    rows: Rows = field(default_factory=lambda: NO_ROWS)
    misplaced: Rows = field(default_factory=lambda: NO_ROWS)
    """The places, among `rows`, of those whose cells cannot be told to their columns."""
    notes: list[Note] = field(default_factory=list)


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
    structure = Structure(chosen[0], listed, index + 1, _roles(chosen, tables), notes=notes)
    structure.notes += [*chosen[0].notes, *_notes_on_rows(structure.roles, chosen, options)]
    _choose_rows(structure, options)
    return structure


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
                if layout.header is None and layout.width == table[0].width:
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
        return Note(
            f"Row {lower.top + 1:,} ({start}) could begin a second table, or belong to the first.",
            (
                choice("Read the first", table=upper + 1),
                choice("Read the second", table=upper + 2),
                choice("Read them as one", table=ALL_TABLES),
            ),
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


def _roles(chosen: Sections, tables: list[Sections]) -> NDArray[np.uint8]:
    outline = chosen[0].outline
    roles = np.full(len(outline.sheet), Role.NOTE, np.uint8)
    for table in tables:
        if table[0].outline is outline:
            roles[table[0].top : table[-1].data.stop] = Role.ELSEWHERE
    roles[chosen[0].top : chosen[-1].data.stop] = Role.NOTE
    for layout in chosen:
        data = slice(layout.data.start, layout.data.stop)
        roles[data] = Role.DATA
        if outline.sheet.names is None:
            roles[data][outline.aside[data]] = Role.NOTE
        roles[layout.heading] = Role.HEADER
    if outline.sheet.names is None:
        roles[outline.blank] = Role.BLANK
    return roles


def _notes_on_rows(
    roles: NDArray[np.uint8], chosen: Sections, options: ReadOptions
) -> Iterator[Note]:
    noted = np.setdiff1d(np.flatnonzero(roles == Role.NOTE), np.array(options.keep_rows) - 1, True)
    above, within, below = np.split(
        noted, noted.searchsorted((chosen[0].top, chosen[-1].data.stop))
    )
    if len(above) and not options.first_row:
        yield Note(f"Left out {counted(len(above), 'row')} of titles or notes above the table.")
    if len(within):
        yield Note(f"Left out {row_list(within, 4)} as comments or titles.")
    if repeats := [row for layout in chosen[1:] for row in layout.heading]:
        yield Note(f"Left out another header, in {row_list(np.array(repeats), 4)}.")
    if len(below) and not options.last_row:
        yield Note(f"Left out {row_list(below, 4)} as notes below the table.")


def _choose_rows(structure: Structure, options: ReadOptions) -> None:
    layout, roles, notes = structure.layout, structure.roles, structure.notes
    kept, skipped = (
        np.array(sorted({row - 1 for row in rows if row <= len(roles)}), np.intp)
        for rows in (options.keep_rows, options.skip_rows)
    )
    hidden = layout.outline.sheet.hidden
    hidden = hidden[hidden < len(roles)]
    if len(hidden := hidden[roles[hidden] == Role.DATA]):
        notes.append(_note_on_hidden(hidden, options.hidden_rows))
        if options.hidden_rows == "skip":
            roles[hidden] = Role.HIDDEN
    if len(skipped):
        roles[skipped] = Role.SKIPPED
        notes.append(Note(f"Left out {row_list(skipped, 4)} of the source, as you chose."))
    rows = np.flatnonzero(roles == Role.DATA)
    summaries, said = summary_rows(layout, rows, options) if len(rows) else (NO_ROWS, [])
    roles[summaries] = Role.SUMMARY
    notes += said
    if len(kept):
        roles[kept] = Role.DATA
        notes.append(Note(f"Read {row_list(kept, 4)} of the source as data, as you chose."))
    structure.rows = np.flatnonzero(roles == Role.DATA) if len(summaries) + len(kept) else rows
    structure.misplaced = _misplaced(layout, structure.rows, notes)


def _note_on_hidden(rows: Rows, answer: str | None) -> Note:
    named = f"hidden or filtered {row_list(rows, 4)}"
    keep = choice("Use all rows", hidden_rows="keep")
    skip = choice("Use only the visible rows", hidden_rows="skip")
    if answer is None:
        return Note(f"The sheet has {named}.", (skip, keep), Level.QUESTION)
    return (
        Note(f"Left out {named}.", (keep,)) if answer == "skip" else Note(f"Read {named}.", (skip,))
    )


def _misplaced(layout: Layout, rows: Rows, notes: list[Note]) -> Rows:
    """A cell too many or too few may have shifted the others. A remark at the end has not."""
    sheet, span = layout.outline.sheet, layout.outline.columns
    if not (layout.outline.is_spaced or sheet.separator == ","):
        return NO_ROWS
    beyond = [
        block.codes[span.start + layout.width : span.stop].any(axis=0) for block in sheet.blocks
    ]
    is_odd = np.concatenate(beyond)[rows]
    if layout.outline.is_spaced:
        is_odd |= sheet.lengths(rows) <= max(layout.columns)
    places = np.flatnonzero(is_odd)
    if not len(places):
        return NO_ROWS
    odd, looks = Selection(sheet, rows[places]), sheet.forms.looks()
    is_sound = np.ones(len(places), bool)
    for index, seen in enumerate(looks.take(odd.codes(span[: layout.width + 1]))):
        if index in layout.columns:
            is_blank = (seen == Look.BLANK) & layout.outline.is_spaced
            is_sound &= ((seen < Look.WORD) | (seen >= Look.NUMBER)) & ~is_blank
        else:
            is_sound &= seen < Look.NUMBER
    if is_sound.any():
        notes.append(Note(f"Ignored a remark at the end of {row_list(odd.rows[is_sound], 4)}."))
    if not is_sound.all():
        named = row_list(odd.rows[~is_sound], 4)
        text = (
            f"Could not read {named}: with a cell too many or too few, the others may be shifted."
        )
        notes.append(Note(text, level=Level.CAUTION))
    return places[~is_sound]


def _no_table(sheet: Sheet, options: ReadOptions) -> NoTableError:
    if not any(block.codes.any() for block in sheet.blocks):
        return NoTableError("There is no data: it is empty.")
    start = options.first_row or (options.header_row or 0) + 1
    where = f" from row {start:,} on" if start > 1 else ""
    return NoTableError(f"There is no data{where}: no table of numbers or dates was found.")
