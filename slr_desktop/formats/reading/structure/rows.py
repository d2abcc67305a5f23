"""The role of each row, seen from the table that is read."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.sheet import Selection
from slr_desktop.formats.reading.plan import Role, source_rows
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.formats.reading.structure.outline import Outline
from slr_desktop.formats.reading.structure.summaries import summary_rows
from slr_desktop.model.numbers import counted, row_list
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.source import Level, Note, choice
from slr_desktop.model.table import NO_ROWS, Rows

Roles = NDArray[np.uint8]
_MOST_OFFERED = 20


def roles_of(chosen: list[Layout], tables: list[list[Layout]]) -> Roles:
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


def notes_on_rows(roles: Roles, chosen: list[Layout], options: ReadOptions) -> Iterator[Note]:
    noted = np.setdiff1d(
        np.flatnonzero(roles == Role.NOTE.value), np.array(options.keep_rows) - 1, True
    )
    above, within, below = np.split(
        noted, noted.searchsorted((chosen[0].top, chosen[-1].data.stop))
    )
    if len(above) and not options.first_row:
        yield Note(f"Left out {counted(len(above), 'row')} of titles or notes above the table.")
    if len(within):
        text, layout = f"Left out {source_rows(within)} as comments or titles.", chosen[0]
        full = within[np.bitwise_count(layout.outline.values[within]) > 1]
        if len(full) and 0 not in layout.columns and not layout.outline.is_spaced:
            keep = choice("Read as data", keep_rows=tuple((full + 1).tolist()))
            text += f" {source_rows(full).capitalize()} could be data."
            yield Note(text, (keep,) if len(full) <= _MOST_OFFERED else (), Level.CAUTION)
        else:
            yield Note(text)
    if repeats := [row for layout in chosen[1:] for row in layout.heading]:
        yield Note(f"Left out another header, in {source_rows(np.array(repeats))}.")
    if len(below) and not options.last_row:
        yield Note(f"Left out {source_rows(below)} as notes below the table.")


def choose_rows(layout: Layout, roles: Roles, options: ReadOptions, notes: list[Note]) -> Rows:
    """The rows of data, once the hidden ones, the summaries and the user's own are classed."""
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
        notes.append(Note(f"Left out {source_rows(skipped)}, as you chose."))
    rows = _data_rows(roles, layout.outline)
    summaries, said = summary_rows(layout, rows, options) if len(rows) else (NO_ROWS, [])
    roles[summaries] = Role.SUMMARY
    notes += said
    if len(kept):
        roles[kept] = Role.DATA
        notes.append(Note(f"Read {source_rows(kept)} as data, as you chose."))
    return np.flatnonzero(roles == Role.DATA) if len(summaries) + len(kept) else rows


def _data_rows(roles: Roles, outline: Outline) -> Rows:
    """Mostly these are a run of the rows with values, which then need no second list."""
    is_data = roles == Role.DATA.value
    run = outline.valued[outline.valued.searchsorted(is_data.argmax()) :][
        : np.count_nonzero(is_data)
    ]
    is_same = len(run) == np.count_nonzero(is_data) and is_data[run].all()
    return run if is_same else np.flatnonzero(is_data)


def _note_on_hidden(rows: Rows, answer: str | None) -> Note:
    named = f"hidden or filtered {row_list(rows, 4)}"
    keep = choice("Use all rows", hidden_rows="keep")
    skip = choice("Use only the visible rows", hidden_rows="skip")
    if answer is None:
        return Note(f"The sheet has {named}.", (skip, keep), Level.QUESTION)
    return (
        Note(f"Left out {named}.", (keep,)) if answer == "skip" else Note(f"Read {named}.", (skip,))
    )


def misplaced_rows(layout: Layout, rows: Rows, notes: list[Note]) -> Rows:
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
    odd, appearances = Selection(sheet, rows[places]), sheet.forms.appearances()
    is_sound = np.ones(len(places), bool)
    for index, seen in enumerate(appearances.take(odd.codes(span[: layout.width + 1]))):
        if index in layout.columns:
            is_blank = (seen == Appearance.BLANK) & layout.outline.is_spaced
            is_sound &= ((seen < Appearance.WORD) | (seen >= Appearance.NUMBER)) & ~is_blank
        else:
            is_sound &= seen < Appearance.NUMBER
    if is_sound.any():
        notes.append(Note(f"Ignored a remark at the end of {source_rows(odd.rows[is_sound])}."))
    if not is_sound.all():
        named = source_rows(odd.rows[~is_sound])
        text = (
            f"Could not read {named}: with a cell too many or too few, the others may be shifted."
        )
        notes.append(Note(text, level=Level.CAUTION))
    return places[~is_sound]
