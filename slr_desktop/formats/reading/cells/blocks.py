"""Some consecutive rows of a source, with each cell's form and value."""

from __future__ import annotations

import mmap
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from slr_desktop.formats.reading.cells.forms import Codes, Forms
from slr_desktop.formats.reading.cells.grouping import grouped, keys_of
from slr_desktop.formats.reading.cells.lexing import Cells, lex, texts_at
from slr_desktop.formats.reading.limits import check_shape
from slr_desktop.model.table import Floats, Rows

S = TypeVar("S", bound=np.generic)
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
    def __init__(self, data: bytes, separator: str, cells: Cells, lengths: Rows) -> None:
        self._text, self._separator = _apart(np.frombuffer(data, np.uint8)), separator
        # Most blocks are never asked for their texts, so what finds those is kept small.
        self._sizes, self._lengths = _narrowed(np.diff(cells.starts)), _narrowed(lengths)
        shape, codes, values = (len(lengths), int(lengths.max())), cells.codes, cells.values
        if len(codes) < shape[0] * shape[1]:
            written = np.arange(shape[1]) < lengths[:, None]
            codes, values = np.zeros(shape, np.uint16), np.full(shape, np.nan)
            codes[written], values[written] = cells.codes, cells.values
        self.codes = _apart(codes.reshape(shape).T)
        self.values = _apart(values.reshape(shape).T)

    @cached_property
    def _starts(self) -> Rows:
        return np.cumulative_sum(self._sizes, dtype=np.int32, include_initial=True)

    @cached_property
    def _edges(self) -> Rows:
        """Each row's first cell, and then the end of the last row."""
        return np.cumulative_sum(self._lengths, dtype=np.int32, include_initial=True)

    def lengths(self, rows: Rows) -> Rows:
        return self._lengths[rows].astype(np.intp)

    def cells(self, row: int) -> list[str]:
        start, stop = self._starts[self._edges[row : row + 2]]
        return self._text[start : stop - 1].tobytes().decode().split(self._separator)

    def distinct(self, columns: Rows, rows: Rows) -> tuple[list[str], Rows]:
        cells = self._edges[rows] + columns[:, None]
        is_written = (cells < self._edges[rows + 1]).ravel()
        starts = self._starts.take(cells.ravel(), mode="clip").astype(np.intp)
        sizes = (self._starts.take(cells.ravel() + 1, mode="clip") - 1 - starts) * is_written
        data = self._text.tobytes()
        firsts, places = grouped(keys_of(data, starts, sizes))
        return texts_at(data, starts[firsts], sizes[firsts]), places.reshape(cells.shape)


def _narrowed(counts: Rows) -> Rows:
    return _apart(counts.astype(np.min_scalar_type(counts.max())))


def _apart(array: NDArray[S]) -> NDArray[S]:
    """A copy in pages of its own, which go back to the system when the reading is over."""
    # Private pages, which this access asks for, come twice as fast as shared ones.
    memory = mmap.mmap(-1, array.nbytes, access=mmap.ACCESS_COPY) if array.nbytes > 2**14 else None
    copy = np.ndarray(array.shape, array.dtype, memory)
    copy[:] = array
    return copy


def text_blocks(data: bytes, separator: str, forms: Forms) -> list[Block]:
    """`data` has no quoting, and a line feed after each row."""
    cells = lex(data, forms, separator)
    lasts = np.flatnonzero(np.frombuffer(data, np.uint8).take(cells.starts[1:] - 1) == ord("\n"))
    lengths = np.diff(lasts, prepend=-1)
    check_shape(0, int(lengths.max()))
    if len(lengths) * lengths.max() <= 4 * len(cells.codes) + _SPARE_CELLS:
        return [TextBlock(data, separator, cells, lengths)]
    # One very long line must not widen all the others.
    middle = cells.starts[lasts[len(lasts) // 2 - 1] + 1]
    return [
        b for half in (data[:middle], data[middle:]) for b in text_blocks(half, separator, forms)
    ]
