"""Finds where the data of one section start and end."""

from __future__ import annotations

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.sources.splitting import commonest
from slr_desktop.formats.reading.structure.header import HeaderFinder
from slr_desktop.formats.reading.structure.layout import ROWS_AROUND, Layout
from slr_desktop.formats.reading.structure.outline import (
    Outline,
    SheetRow,
    ValueColumns,
    value_columns,
)
from slr_desktop.model.read_options import ReadOptions

_SAMPLE_ROWS = 30


def lay_out(outline: Outline, section: range, options: ReadOptions) -> Layout | None:
    """None if the section has no column of values."""
    lines = list(
        map(outline.line, outline.valued_in(section.start, section.stop)[:_SAMPLE_ROWS].tolist())
    )
    width = commonest(line.length for line in lines)
    columns = value_columns(
        [line for line in lines if line.length == width or not outline.is_spaced]
    )
    if outline.is_spaced:
        lines = [line for line in lines if line.length == width or _fills(line, columns)]
    full = [line for line in lines if line.is_full(columns)]
    lines = full or [line for line in lines if line.values(columns)]
    if not lines or not columns:
        return None
    layout = Layout(outline, section, range(lines[0].row, section.stop), columns, width)
    HeaderFinder(layout, lines, options).run()
    if not (options.last_row and section.stop >= options.last_row):
        _trim_notes_below(layout)
    return layout


def _fills(line: SheetRow, columns: ValueColumns) -> bool:
    return [
        index for index, appearance in enumerate(line.appearances) if appearance.is_value
    ] == list(columns)


def _trim_notes_below(layout: Layout) -> None:
    outline, columns, data = layout.outline, layout.columns, layout.data
    last = data.start + int(np.flatnonzero(~outline.blank[data.start : data.stop])[-1])
    while last > max(data.start, data.stop - ROWS_AROUND) or outline.says_nothing(last):
        if not outline.says_nothing(last):
            line = outline.line(last)
            values, words = line.values(columns), line.words(columns)
            after_gap = outline.blank[max(last - 10, data.start) : last].any()
            if values:
                is_note = after_gap and line.appearances[0].is_word and len(values) <= len(words)
            else:
                is_marked = any(
                    Appearance.BLANK < appearance < Appearance.WORD
                    for appearance in line.appearances
                )
                is_lone = line.filled == 1 and not outline.is_sparse
                is_note = not is_marked and (bool(words) or is_lone)
            if not is_note:
                break
        last -= 1
    layout.data = range(data.start, last + 1)
