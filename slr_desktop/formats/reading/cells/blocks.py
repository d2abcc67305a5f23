"""Some consecutive rows of a source, with each cell's form and value."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from slr_desktop.formats.reading.cells.forms import Codes, Forms
from slr_desktop.formats.reading.cells.grouping import grouped, keys_of
from slr_desktop.formats.reading.cells.lexing import Cells, lex, texts_at
from slr_desktop.formats.reading.limits import check_shape
from slr_desktop.model.table import Floats, Rows

_SPARE_CELLS = 2**20


class Block(Protocol):
    codes: Codes
    """By column, then by row, as `values` are."""
    values: Floats

    def lengths(self, rows: Rows) -> Rows:
        """How many cells each of those rows was written with."""

    def cells(self, row: int) -> list[str]:
        """As `as_cell` gives them."""

    def distinct(self, columns: Rows, rows: Rows) -> tuple[list[str], Rows]:
        """Those cells' texts, few of them repeated, and by column and row each one's place."""


class TextBlock:
    def __init__(self, data: bytes, separator: str, cells: Cells, edges: Rows) -> None:
        """`edges` are each row's first cell, and then the end of the last row."""
        self._data, self._separator = data, separator
        self._starts, self._edges = cells.starts.astype(np.int32), edges.astype(np.int32)
        lengths, own = np.diff(edges), slice(edges[0], edges[-1])
        shape = len(lengths), int(lengths.max())
        codes, values = cells.codes[own], cells.values[own]
        if len(codes) < shape[0] * shape[1]:
            written = np.arange(shape[1]) < lengths[:, None]
            codes, values = np.zeros(shape, np.uint16), np.full(shape, np.nan)
            codes[written], values[written] = cells.codes[own], cells.values[own]
        self.codes = np.ascontiguousarray(codes.reshape(shape).T)
        self.values = np.ascontiguousarray(values.reshape(shape).T)

    def lengths(self, rows: Rows) -> Rows:
        return np.asarray(self._edges[rows + 1] - self._edges[rows], np.intp)

    def cells(self, row: int) -> list[str]:
        start, stop = self._starts[self._edges[row : row + 2]]
        return self._data[start : stop - 1].decode().split(self._separator)

    def distinct(self, columns: Rows, rows: Rows) -> tuple[list[str], Rows]:
        cells = self._edges[rows] + columns[:, None]
        is_written = (cells < self._edges[rows + 1]).ravel()
        starts = self._starts.take(cells.ravel(), mode="clip").astype(np.intp)
        sizes = (self._starts.take(cells.ravel() + 1, mode="clip") - 1 - starts) * is_written
        firsts, places = grouped(keys_of(self._data, starts, sizes))
        return texts_at(self._data, starts[firsts], sizes[firsts]), places.reshape(cells.shape)


def text_blocks(data: bytes, separator: str, forms: Forms) -> list[Block]:
    """`data` has no quoting, and a line feed after each row."""
    cells = lex(data, forms, separator)
    ends_row = np.frombuffer(data, np.uint8).take(cells.starts[1:] - 1) == ord("\n")

    def blocks(edges: Rows) -> list[Block]:
        width, count = int(np.diff(edges).max()), len(edges) - 1
        check_shape(0, width)
        if count * width <= 4 * (edges[-1] - edges[0]) + _SPARE_CELLS:
            return [TextBlock(data, separator, cells, edges)]
        # One very long line must not widen all the others.
        return blocks(edges[: count // 2 + 1]) + blocks(edges[count // 2 :])

    return blocks(np.concatenate([[0], np.flatnonzero(ends_row) + 1]))
