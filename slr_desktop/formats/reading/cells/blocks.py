"""Some consecutive rows of a source, with each cell's form and value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from slr_desktop.formats.reading.cells.forms import Codes, Forms
from slr_desktop.formats.reading.cells.lexing import as_text, lex, numbered
from slr_desktop.formats.reading.cells.spelling import END
from slr_desktop.formats.reading.limits import check_shape
from slr_desktop.model.table import Floats, Rows

_SPARE_CELLS = 2**20


class Block(Protocol):
    codes: Codes
    """By column, then by row, as `values` are."""
    values: Floats
    lengths: Rows
    """How many cells each row was written with."""

    def cells(self, index: int) -> list[str]:
        """Of one row, as `as_cell` gives them."""

    def distinct(self, column: int, rows: Rows) -> tuple[list[str], Rows]:
        """The cells' texts, few of them repeated, and each cell's place among those."""


class TextBlock:
    def __init__(self, data: bytes, separator: str, lengths: Rows, forms: Forms) -> None:
        ends = f"{separator}\n".encode()
        self._data = data.translate(bytes.maketrans(ends, 2 * END.encode()))
        cells = lex(self._data, forms)
        self.lengths, self._starts = lengths, cells.starts.astype(np.int32)
        self._first_cells = np.cumsum(lengths) - lengths
        shape = len(lengths), int(lengths.max())
        codes, values = cells.codes, cells.values
        if len(codes) < shape[0] * shape[1]:
            written = np.arange(shape[1]) < lengths[:, None]
            codes, values = np.zeros(shape, np.uint16), np.full(shape, np.nan)
            codes[written], values[written] = cells.codes, cells.values
        self.codes = np.ascontiguousarray(codes.reshape(shape).T)
        self.values = np.ascontiguousarray(values.reshape(shape).T)

    def cells(self, index: int) -> list[str]:
        first = self._first_cells[index]
        start, stop = self._starts[first], self._starts[first + self.lengths[index]]
        return self._data[start : stop - 1].decode().split(END)

    def distinct(self, column: int, rows: Rows) -> tuple[list[str], Rows]:
        lengths = self.lengths[rows]
        cells = self._first_cells[rows] + np.minimum(column, lengths - 1)
        starts = self._starts[cells]
        stops = np.where(column < lengths, self._starts[cells + 1] - 1, starts)
        data = self._data
        spans = zip(starts.tolist(), stops.tolist(), strict=True)
        texts, places = numbered([data[start:stop] for start, stop in spans])
        return [as_text(text.decode()) for text in texts], places


def row_lengths(data: bytes, separator: str) -> Rows:
    others = bytes(set(range(256)) - set(f"{separator}\n".encode()))
    marks = np.frombuffer(data.translate(None, others), np.uint8)
    return np.diff(np.flatnonzero(marks == ord("\n")), prepend=-1)


def text_blocks(data: bytes, separator: str, forms: Forms) -> Iterator[TextBlock]:
    """`data` has no quoting, and a line feed after each row."""
    lengths = row_lengths(data, separator)
    check_shape(0, int(lengths.max()))
    if len(lengths) * lengths.max() <= 4 * lengths.sum() + _SPARE_CELLS:
        yield TextBlock(data, separator, lengths, forms)
        return
    # One very long line must not widen all the others.
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    middle = int(ends[len(ends) // 2 - 1]) + 1
    for half in (data[:middle], data[middle:]):
        yield from text_blocks(half, separator, forms)
