"""Where one table may end and another begin, side by side or one below the other."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.sheet import Sheet
from slr_desktop.formats.reading.cells.spelling import NO_RESULT, is_year_run
from slr_desktop.formats.reading.structure.outline import (
    Outline,
    SheetRow,
    ValueColumns,
    value_columns,
)
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.table import Mask, Rows

_MOST_SIDE_BY_SIDE = 50
_ROWS_BELOW = 5


def side_by_side(sheet: Sheet) -> list[Outline]:
    """An empty column is only a spacer, unless the rows or the names show two tables."""
    filled = np.zeros(sheet.width + 2, bool)
    for block in sheet.blocks:
        filled[1 : len(block.codes) + 1] |= block.codes.any(axis=1)
    edges = np.flatnonzero(np.diff(filled)).reshape(-1, 2).tolist()
    groups = [range(start, stop) for start, stop in edges if stop - start > 1]
    starts = [0]
    if 1 < len(groups) <= _MOST_SIDE_BY_SIDE:
        outlines = [each for group in groups if len((each := Outline(sheet, group)).valued)]
        starts += [
            right.columns.start for left, right in pairwise(outlines) if _differ(left, right)
        ]
    return [Outline(sheet, range(*ends)) for ends in pairwise([*starts, sheet.width])]


def _differ(left: Outline, right: Outline) -> bool:
    if (np.bitwise_count(left.values) < 2).all():
        return len(left.valued) < len(right.valued) / 2
    if (left.valued[[0, -1]] != right.valued[[0, -1]]).any():
        return True
    above = int(left.valued[0]) - 1
    return above >= 0 and bool({*left.line(above).texts} & {*right.line(above).texts} - {""})


def section_starts(outline: Outline, span: range, options: ReadOptions) -> Iterator[int]:
    """The rows at which a new heading or title breaks off the values above it."""
    valued = outline.valued_in(span.start, span.stop)
    if len(valued) < 2:
        return
    rows, gaps = _suspects(outline, valued)
    done = 0
    for row, gap in zip(rows.tolist(), gaps.tolist(), strict=True):
        at = int(valued.searchsorted(row))
        start = gap or int(valued[at - 1]) + 1
        below = valued[at + bool(outline.is_valued[row]) :][:_ROWS_BELOW].tolist()
        lines = [outline.line(each) for each in below]
        if start > done and _heads(outline.line(row), lines, bool(gap), options):
            yield (done := start)


def _suspects(outline: Outline, valued: Rows) -> tuple[Rows, Rows]:
    """The few rows worth a closer look, each with the blank row above it, or else 0."""
    inner = slice(int(valued[0]) + 1, int(valued[-1]))
    values, numbers, words = outline.values, outline.numbers, outline.words
    after_break = ~outline.is_valued[inner.start - 1 : inner.stop - 1]
    changes = (numbers[inner] != numbers[inner.start + 1 : inner.stop + 1]) | after_break
    is_worded = (words[inner] & np.bitwise_or.reduce(values)) > 0
    is_odd = (changes | is_worded) & ~outline.blank[inner]
    rows = np.flatnonzero(is_odd) + inner.start
    below = valued[valued.searchsorted(rows, "right")]
    lengths, blanks = outline.sheet.lengths, np.flatnonzero(outline.blank)
    blanks = np.append(blanks[lengths(blanks) < 2] if outline.is_sparse else blanks, len(values))
    gaps = blanks[blanks.searchsorted(valued[valued.searchsorted(rows) - 1])]
    gaps[gaps > rows] = 0
    misfits = (words[rows] & values[below]) | (values[rows] & ~numbers[rows] & numbers[below])
    over = np.bitwise_count(misfits)
    alike = np.bitwise_count(values[rows] & (values[below] | values[rows - 1]) & ~misfits)
    names = (over >= np.minimum(2, np.bitwise_count(values[below]))) & (over > alike)
    is_apart = (gaps > 0) | (~outline.is_valued[rows - 1] & (not outline.is_sparse))
    has_corner = ((words[below] | values[below]) & ~(words[rows] | values[rows]) & 1) > 0
    is_unlike = ~outline.is_valued[rows] & (gaps > 0) | (over > 0) | has_corner
    chosen = names | is_apart & (
        is_unlike | _are_years(outline, rows) & ~_are_years(outline, below)
    )
    after_gap = (gaps > 0) & outline.is_valued[rows]
    above = valued[valued.searchsorted(rows[after_gap]) - 1]
    chosen[after_gap] |= lengths(rows[after_gap]) != lengths(above)
    chosen &= ~outline.aside[rows] | (gaps > 0)
    return rows[chosen], gaps[chosen]


def _are_years(outline: Outline, rows: Rows) -> Mask:
    sheet, found = outline.sheet, np.zeros(len(rows), bool)
    for block, top, end in zip(sheet.blocks, sheet.edges, sheet.edges[1:], strict=False):
        part = slice(*rows.searchsorted((top, end)))
        values = block.values[outline.columns.start : outline.columns.stop, rows[part] - top]
        found[part] = ~((values < 1800) | (values >= 2200)).any(axis=0)
    found &= np.bitwise_count(outline.numbers[rows]) > 1
    return found


def _heads(line: SheetRow, below: list[SheetRow], after_gap: bool, options: ReadOptions) -> bool:
    if not (columns := value_columns(below)):
        return False
    if line.outline.aside[line.row]:
        return line.appearances[0] is Appearance.COMMENT
    values, words = line.values(columns), line.words(columns)
    texts = [line.texts[index] for index in words]
    if any(text in options.missing or re.fullmatch(NO_RESULT, text) for text in texts):
        return False
    if values and line.outline.labelled[line.row]:
        return False
    if values:
        starts_with_word = min(columns) in words and len(words) >= len(values) + (not after_gap)
        is_apart = after_gap or not line.outline.is_valued[line.row - 1]
        if starts_with_word or (is_apart and is_numbered_header(line, below, columns)):
            return True
        outline = line.outline
        above = outline.valued_in(0, line.row)[-2:].tolist()
        lengths = [
            {each.length for each in part}
            for part in (map(outline.line, above), [line, *below[:2]])
        ]
        return after_gap and len(lengths[1]) == 1 and not lengths[0] & lengths[1]
    if after_gap:
        return bool(words) or any(appearance.is_word for appearance in line.appearances)
    if not line.names_columns(columns):
        return False
    if line.outline.is_spaced and abs(line.length - below[0].length) > 1:
        return False
    # Where a series skips just one step, the words stand in for that reading.
    steps = line.outline.steps_across(line.row, min(columns))
    return steps is None or not np.isclose(steps[0], 2 * steps[1])


def is_numbered_header(line: SheetRow, below: list[SheetRow], columns: ValueColumns) -> bool:
    """Numbers as names: beside an empty corner, or years over numbers that are no years."""
    names = [line.texts[index] for index in line.values(columns)]
    if len(names) < 2 or not below:
        return False
    is_index = names == list(map(str, range(len(names))))
    if line.starts_blank and not any(each.starts_blank for each in below):
        return 0 not in columns or is_index or is_year_run(names)
    later = ([each.numbers[index] for index in each.values(columns)] for each in below)
    return is_year_run(names) and not any(all(1800 <= v < 2200 for v in row) for row in later)
