"""All the rows of a source, and a chosen part of them seen column by column."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from slr_desktop.formats.reading.cells.blocks import Block, text_blocks
from slr_desktop.formats.reading.cells.forms import Codes, Form, Forms
from slr_desktop.formats.reading.cells.grouping import grouped
from slr_desktop.formats.reading.cells.lexing import as_texts
from slr_desktop.formats.reading.cells.spelling import END
from slr_desktop.model.errors import Progress, no_progress
from slr_desktop.model.source import Note
from slr_desktop.model.table import NO_ROWS, Floats, Rows
from slr_desktop.model.threads import in_parallel

S = TypeVar("S", bound=np.generic)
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
    summing: Rows = field(default_factory=lambda: NO_ROWS)
    """For each formula like SUM: its row and column, then its range's top, bottom and column."""
    notes: list[Note] = field(default_factory=list)
    column_notes: dict[int, Note] = field(default_factory=dict)
    """By column, each to follow “In column A,”."""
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
        return list(accumulate((block.codes.shape[1] for block in self.blocks), initial=0))

    def __len__(self) -> int:
        return self.edges[-1]

    @property
    def width(self) -> int:
        return max((len(block.codes) for block in self.blocks), default=0)

    def locate(self, row: int) -> tuple[Block, int]:
        index = bisect_right(self.edges, row) - 1
        return self.blocks[index], row - self.edges[index]

    def lengths(self, rows: Rows) -> Rows:
        parts = Selection(self, rows).parts
        return np.concatenate([NO_ROWS, *(part.block.lengths(part.rows) for part in parts)])

    def cells(self, row: int) -> list[str]:
        block, place = self.locate(row)
        return block.cells(place)

    def texts(self, row: int, columns: slice) -> list[str]:
        return as_texts(self.cells(row)[columns])


class Part(NamedTuple):
    block: Block
    top: int
    source_rows: Rows
    places: slice
    """Within the selection."""

    @property
    def rows(self) -> Rows:
        """Within the block."""
        return self.source_rows - self.top

    def take(self, cells: NDArray[S], columns: range) -> NDArray[S]:
        """From the block's codes or values, as far to the right as it reaches."""
        first, last = self.source_rows[[0, -1]] - self.top
        rows = slice(first, last + 1) if last - first < len(self.source_rows) else self.rows
        return cells[columns.start : columns.stop, rows]


class Selection:
    """Some of a sheet's rows, which count from 0 again here."""

    def __init__(self, sheet: Sheet, rows: Rows) -> None:
        self.rows, self.forms, self._sheet = rows, sheet.forms, sheet
        cuts = np.searchsorted(rows, sheet.edges).tolist()
        spans = zip(sheet.blocks, sheet.edges, cuts, cuts[1:], strict=False)
        self.parts = [
            Part(block, top, rows[start:stop], slice(start, stop))
            for block, top, start, stop in spans
            if start < stop
        ]

    def __len__(self) -> int:
        return len(self.rows)

    def values(self, columns: range) -> Floats:
        """By column, then by row."""
        values = np.empty((len(columns), len(self)))
        for part in self.parts:
            found = part.take(part.block.values, columns)
            values[: len(found), part.places], values[len(found) :, part.places] = found, np.nan
        return values

    def codes(self, columns: range) -> Codes:
        codes = np.zeros((len(columns), len(self)), np.uint16)
        for part in self.parts:
            found = part.take(part.block.codes, columns)
            codes[: len(found), part.places] = found
        return codes

    def distinct(self, columns: Sequence[int]) -> tuple[list[str], Rows]:
        """The different texts in those columns, and by column and row each cell's place."""
        texts: list[str] = []
        places = np.empty((len(columns), len(self)), np.intp)
        found = in_parallel(lambda p: p.block.distinct(np.array(columns), p.rows), self.parts)
        for part, (cells, among) in zip(self.parts, found, strict=True):
            places[:, part.places] = among + len(texts)
            texts += as_texts(cells)
        firsts, numbers = grouped(np.fromiter(map(hash, texts), np.int64).view(np.uint64))
        return np.array(texts, object)[firsts].tolist(), numbers.take(places)

    def texts(self, column: int, chosen: Rows) -> list[str]:
        texts, places = Selection(self._sheet, self.rows[chosen]).distinct([column])
        return [texts[place] for place in places[0].tolist()]


def tallies(codes: Codes, forms: Forms) -> Iterator[Tally]:
    """For each column."""
    every, known = forms.all, dict[bytes, Tally]()
    for column in codes:
        # Counting is slow beside this, and most columns have one form.
        is_uniform = len(column) > 1000 and not (column != column[0]).any()
        counts = np.bincount(column[:1] if is_uniform else column) * (
            len(column) if is_uniform else 1
        )
        if (key := counts.tobytes()) not in known:
            known[key] = tuple((every[at], int(counts[at])) for at in np.flatnonzero(counts) if at)
        yield known[key]
