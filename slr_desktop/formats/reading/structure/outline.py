"""Where a sheet's values and words stand: in brief for every row, and in full for a few."""

from __future__ import annotations

import re
import weakref
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.sheet import Sheet
from slr_desktop.formats.reading.cells.spelling import THOUSANDS
from slr_desktop.model.read_options import SPACED
from slr_desktop.model.table import Mask, Rows, as_rows

_LOOKED_AT = 200
_BITS = 64
_APPEARANCES = tuple(Appearance)

Bits = NDArray[np.unsignedinteger[Any]]
"""For each row, a set of columns. The last bit stands for all that are further right."""
ValueColumns = Mapping[int, Appearance]
"""By column, what most of its values look like."""


class Outline:
    """Of the sheet's `columns`, which count from 0 again here."""

    def __init__(self, sheet: Sheet, columns: range, has_comments: bool = True) -> None:
        self.sheet, self.columns, self.has_comments = sheet, columns, has_comments
        self.is_spaced = sheet.separator in SPACED
        self._appearances, self._lines = sheet.forms.appearances(), dict[int, SheetRow]()
        bits = np.min_scalar_type(2 ** min(len(columns), _BITS) - 1)
        self.values, self.numbers, self.words = np.zeros((3, len(sheet)), bits)
        self.blank, self.aside, self.labelled = np.zeros((3, len(sheet)), bool)
        """A comment or a ruled line is aside, and a row with a word like Total is labelled."""
        is_numbered = np.zeros(len(sheet), bool)
        numbered = np.array([form.numbered for form in sheet.forms.all])
        for block, start, stop in zip(sheet.blocks, sheet.edges, sheet.edges[1:], strict=False):
            appearances = self._appearances.take(block.codes[columns.start : columns.stop])
            if not len(appearances):
                self.blank[start:stop] = True
                continue
            highest = appearances.max(axis=0)
            self.blank[start:stop] = highest == Appearance.BLANK.value
            is_comment = (appearances[0] == Appearance.COMMENT.value) & has_comments
            self.aside[start:stop] = is_comment | (highest == Appearance.RULE.value)
            if numbered.any():
                is_numbered[start:stop] = numbered.take(block.codes[columns.start])
            self.labelled[start:stop] = (appearances == Appearance.SUMMARY.value).any(axis=0)
            self.values[start:stop] = values = _packed(appearances >= Appearance.NUMBER.value, bits)
            self.numbers[start:stop] = _packed(appearances == Appearance.NUMBER.value, bits)
            self.words[start:stop] = _packed(appearances >= Appearance.WORD.value, bits) & ~values
        if is_numbered.any():
            # Among names, #2 is one more name. Among numbers it is a row commented out.
            named = self.words[(self.values > 0) & ~self.aside] & 1
            self.aside &= ~(is_numbered & (self.values > 0) & (2 * named.sum() > len(named)))
        self.is_valued: Mask = (self.values > 0) & ~self.aside
        self.valued: Rows = np.flatnonzero(self.is_valued)

    @cached_property
    def is_sparse(self) -> bool:
        """Whether cells are missing all over, so that a row of empty cells is nothing special."""
        values = self.values[self.valued[:_LOOKED_AT]]
        changes = np.count_nonzero(values[1:] != values[:-1])
        return bool(changes > max(5, len(values) // 3) and len(np.unique(values)) > 2)

    def valued_in(self, start: int, stop: int) -> Rows:
        low, high = self.valued.searchsorted((start, stop))
        return self.valued[low:high]

    def says_nothing(self, row: int) -> bool:
        return bool(self.blank[row] or self.aside[row])

    def line(self, row: int) -> SheetRow:
        if row not in self._lines:
            block, place = self.sheet.locate(row)
            span = slice(
                self.columns.start, min(self.columns.stop, int(block.lengths(as_rows(place))[0]))
            )
            appearances = self._appearances.take(block.codes[span, place])
            filled = np.flatnonzero(appearances)
            self._lines[row] = line = SheetRow(
                # A circle of references would keep the whole sheet in memory after the reading.
                weakref.proxy(self),
                row,
                [_APPEARANCES[appearance] for appearance in appearances[:_LOOKED_AT].tolist()],
                block.values[span, place][:_LOOKED_AT].tolist(),
                len(appearances),
                len(filled),
                int(filled[-1]) + 1 if len(filled) else 0,
            )
            for index, number in enumerate(line.numbers):
                if number == 0 and re.fullmatch(THOUSANDS, "".join(line.texts[index : index + 1])):
                    line.appearances[index] = Appearance.WORD
        return self._lines[row]

    def steps_across(self, row: int, column: int) -> tuple[float, float] | None:
        """The column's step across `row` and its usual step, if it rises or falls steadily."""
        at = int(self.valued.searchsorted(row))
        near = self.valued[max(at - 3, 0) : at + 3].tolist()
        values = [(self.line(each).numbers[column:] or [np.nan])[0] for each in near]
        steps = np.diff(values)
        across = min(at, 3) - 1
        if across not in range(len(steps)) or len(steps) < 2:
            return None
        if not ((steps >= 0).all() or (steps <= 0).all()) or not steps.any():
            return None
        return abs(steps[across]), float(np.abs(np.delete(steps, across)).max())


def _packed(chosen: Mask, bits: np.dtype[Any]) -> Bits:
    packed = np.zeros(chosen.shape[1], bits)
    for place, column in enumerate([*chosen[: _BITS - 1], chosen[_BITS - 1 :].any(axis=0)]):
        if place < len(chosen):
            packed |= column * bits.type(1 << place)
    return packed


@dataclass(eq=False)
class SheetRow:
    """One row. `appearances` and `numbers` are those of its first cells."""

    outline: Outline
    row: int
    appearances: list[Appearance]
    numbers: list[float]
    length: int
    filled: int
    extent: int

    @cached_property
    def texts(self) -> list[str]:
        columns = self.outline.columns
        return self.outline.sheet.texts(self.row, slice(columns.start, columns.stop))

    @property
    def starts_blank(self) -> bool:
        return self.appearances[:1] == [Appearance.BLANK]

    def values(self, columns: ValueColumns) -> list[int]:
        """The columns in which it has a value of the usual look."""
        return [index for index, fits in self._fits(columns) if fits]

    def words(self, columns: ValueColumns) -> list[int]:
        """The columns in which something else stands where a value belongs."""
        return [index for index, fits in self._fits(columns) if not fits]

    def _fits(self, columns: ValueColumns) -> Iterable[tuple[int, bool]]:
        for index, appearance in enumerate(self.appearances):
            if appearance >= Appearance.WORD and (usual := columns.get(index)):
                yield (
                    index,
                    appearance is usual
                    or (appearance, usual) == (Appearance.NUMBER, Appearance.MEASURE),
                )

    def is_full(self, columns: ValueColumns) -> bool:
        values, words = len(self.values(columns)), len(self.words(columns))
        return values >= min(2, len(columns)) and values > 4 * words

    def is_heading(self, columns: ValueColumns, width: int) -> bool:
        """Only words over the values; a lone word at the left is a title."""
        if self.values(columns) or not self.words(columns):
            return False
        return self.filled > 1 or width == 1 or self.starts_blank

    def names_columns(self, columns: ValueColumns) -> bool:
        """Could head a table of its own, unlike a title or a row of `error, error`."""
        words = {self.texts[index] for index in self.words(columns)}
        return len(words) >= min(2, len(columns)) and self.filled > 1


def value_columns(lines: Sequence[SheetRow]) -> ValueColumns:
    found = {}
    for index, appearances in enumerate(
        zip_longest(*(line.appearances for line in lines), fillvalue=0)
    ):
        counts = Counter(appearances)
        values = [appearance for appearance in counts if appearance >= Appearance.NUMBER]
        if values:
            count = sum(counts[appearance] for appearance in values)
            first = min(map(appearances.index, values))
            if count >= sum(
                Appearance.WORD <= appearance < Appearance.NUMBER
                for appearance in appearances[first:]
            ):
                # Of equals the last is taken, since names stand above values.
                found[index] = Appearance(max(reversed(values), key=counts.__getitem__)), count
    most = max((count for _, count in found.values()), default=0)
    return {index: usual for index, (usual, count) in found.items() if count > 1 or most < 4}
