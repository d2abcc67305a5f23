"""All the rows of a source, and a chosen part of them seen column by column."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, islice

import numpy as np

from slr_desktop.formats.reading.cells.blocks import Block, text_blocks
from slr_desktop.formats.reading.cells.forms import Codes, Form, Forms
from slr_desktop.formats.reading.cells.lexing import as_text, numbered
from slr_desktop.formats.reading.cells.spelling import END
from slr_desktop.formats.reading.plan import Note
from slr_desktop.model.errors import Progress, no_progress
from slr_desktop.model.table import NO_ROWS, Floats, Rows

Tally = tuple[tuple[Form, int], ...]
"""How many of a column's cells have each form."""

_CELLS_IN_A_BLOCK = 200_000


@dataclass(eq=False)
class Sheet:
    """Rows count from 0 here."""

    blocks: list[Block]
    forms: Forms
    separator: str | None = None
    encoding: str | None = None
    names: list[str] | None = None
    """Of the columns, where the format keeps them apart from the rows."""
    hidden: Rows = field(default_factory=lambda: NO_ROWS)
    notes: list[Note] = field(default_factory=list)
    is_partial: bool = False

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], progress: Progress = no_progress) -> Sheet:
        """The cells must be as `as_cell` gives them."""
        sheet, lines = cls([], Forms()), map(END.join, rows)
        step = max(_CELLS_IN_A_BLOCK // max(len(rows[0]), 1), 1000) if rows else 1
        for start in range(0, len(rows), step):
            progress(start / len(rows))
            data = "".join(f"{line}\n" for line in islice(lines, step)).encode(errors="replace")
            sheet.blocks += text_blocks(data, END, sheet.forms)
        return sheet

    @cached_property
    def edges(self) -> list[int]:
        """Each block's first row, and then the number of rows."""
        return list(accumulate((len(block.lengths) for block in self.blocks), initial=0))

    def __len__(self) -> int:
        return self.edges[-1]

    @property
    def width(self) -> int:
        return max((len(block.codes) for block in self.blocks), default=0)

    def locate(self, row: int) -> tuple[Block, int]:
        index = bisect_right(self.edges, row) - 1
        return self.blocks[index], row - self.edges[index]

    def cells(self, row: int) -> list[str]:
        block, place = self.locate(row)
        return block.cells(place)

    def texts(self, row: int, columns: slice) -> list[str]:
        return [as_text(cell) for cell in self.cells(row)[columns]]


class Selection:
    """Some of a sheet's rows. They count from 0 again here."""

    def __init__(self, sheet: Sheet, rows: Rows) -> None:
        self.rows, self.forms = rows, sheet.forms
        cuts = np.searchsorted(rows, sheet.edges).tolist()
        self._parts: list[tuple[Block, slice | Rows, int, slice]] = []
        for block, top, start, stop in zip(sheet.blocks, sheet.edges, cuts, cuts[1:], strict=False):
            if start < stop:
                first, last = int(rows[start]) - top, int(rows[stop - 1]) - top
                is_run = last - first == stop - start - 1
                inner = slice(first, last + 1) if is_run else rows[start:stop] - top
                self._parts.append((block, inner, top, slice(start, stop)))

    def __len__(self) -> int:
        return len(self.rows)

    def values(self, column: int) -> Floats:
        values = np.empty(len(self))
        for block, inner, _, outer in self._parts:
            values[outer] = block.values[column, inner] if column < len(block.values) else np.nan
        return values

    def codes(self, column: int) -> Codes:
        codes = np.zeros(len(self), np.uint16)
        for block, inner, _, outer in self._parts:
            if column < len(block.codes):
                codes[outer] = block.codes[column, inner]
        return codes

    def distinct(self, column: int, chosen: Rows | None = None) -> tuple[list[str], Rows]:
        """The different texts of all the cells, or of those chosen, and each one's place."""
        rows = self.rows if chosen is None else self.rows[chosen]
        texts: list[str] = []
        places = [NO_ROWS]
        for block, _, top, _ in self._parts:
            start, stop = rows.searchsorted((top, top + len(block.lengths)))
            if start < stop:
                some, among = block.distinct(column, rows[start:stop] - top)
                places.append(among + len(texts))
                texts += some
        texts, merged = numbered(texts)
        return texts, merged[np.concatenate(places)]

    def texts(self, column: int, chosen: Rows) -> list[str]:
        texts, places = self.distinct(column, chosen)
        return [texts[place] for place in places.tolist()]

    def tallies(self, columns: range) -> Iterator[Tally]:
        forms = self.forms.all
        counts = np.zeros((len(columns), len(forms)), np.intp)
        for block, inner, _, _ in self._parts:
            codes = block.codes[columns.start : columns.stop, inner]
            keys = codes + len(forms) * np.arange(len(codes))[:, None]
            counts.flat[:] += np.bincount(keys.ravel(), minlength=counts.size)
        known: dict[bytes, Tally] = {}
        for row in counts[:, 1:]:
            if (key := row.tobytes()) not in known:
                known[key] = tuple((forms[at + 1], int(row[at])) for at in np.flatnonzero(row))
            yield known[key]
