"""Cuts lines into cells at a known separator, minding quotes and alignment."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from slr_desktop.formats.reading.cells.forms import Characters
from slr_desktop.formats.reading.cells.spelling import BREAK, END, FOOTNOTE, FOOTNOTE_LETTERS
from slr_desktop.model.read_options import BLANKS, SPACED, WIDE_BLANKS
from slr_desktop.model.table import Rows

_QUOTE, _LINE_FEED = ord('"'), ord("\n")
_QUOTED = r'"[^"\s][^"]*"(?![^ \t])|""(?![^ \t])'
_SPACED_NUMBER = r"[^ \t]*\d (?:[x×] 10[\^⁻⁰¹²³⁴-⁹]|(?:±|\+/-) [\d.])[^ \t]*"
_NAME_AND_UNIT = r"[A-Za-z][^ \t]* [(\[][^0-9)\]][^)\]]{0,30}[)\]]"
"""Like Time (s)."""
_SPACED_CELL = {
    BLANKS: rf"{_QUOTED}|{_NAME_AND_UNIT}|{_SPACED_NUMBER}|[^ \t]+",
    WIDE_BLANKS: rf"{_QUOTED}|[^ \t]+(?: [^ \t]+)*",
}
_FLAGGED = rf"[^ \t]*\d (?:{FOOTNOTE}|{FOOTNOTE_LETTERS})(?![^ \t])"
_NUMERALS = b"0123456789+-.,eE"
_TRAILING_COMMENT = r"([0-9])[ \t]+# .*$"


def split_lines(text: str) -> list[str]:
    """Only at line feeds: `str.splitlines` would also cut at characters that cells may hold."""
    return text.removesuffix("\n").split("\n") if text else []


def commonest(counts: Iterable[int]) -> int:
    return max(Counter(counts).items(), key=lambda item: item[::-1], default=(0, 0))[0]


def splitter(separator: str, sample: Sequence[str]) -> Marked | Spaced:
    """The `sample` of lines shows how many cells a row usually has."""
    return (Spaced if separator in SPACED else Marked)(separator, sample)


def split_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    data = "".join(f"{line}\n" for line in lines).encode()
    data, mark = splitter(separator, lines[:300]).split(data)
    rows = [line.split(mark) for line in split_lines(data.decode())]
    return [[c.replace(BREAK, "\n") for c in row] for row in rows] if ord(BREAK) in data else rows


class Marked:
    def __init__(self, separator: str, sample: Sequence[str]) -> None:
        self._separator, self._sample = separator, sample

    def split(self, data: bytes) -> tuple[bytes, str]:
        """The rows without quoting, and what separates their cells now."""
        if _QUOTE not in data:
            return data, self._separator
        text = np.frombuffer(data, np.uint8).copy()
        quotes = np.flatnonzero(text == _QUOTE)
        if not self._are_regular(text, quotes):
            quotes = self._real_quotes(data)
        runs = np.diff(quotes, prepend=0, append=len(text))
        inside = np.repeat(np.arange(len(runs)) % 2 == 1, runs)
        text[(text == ord(self._separator)) & ~inside] = ord(END)
        text[(text == _LINE_FEED) & inside] = ord(BREAK)
        # Of a doubled quote, the second stays.
        is_second = (np.diff(quotes, prepend=-2) == 1) & inside[quotes]
        text[quotes[~is_second]] = 0
        return text.tobytes().translate(None, b"\0"), END

    def _are_regular(self, text: Characters, quotes: Rows) -> bool:
        """Whether each pair encloses a cell on one line, and none could be a ditto mark."""
        opening, closing, mark = quotes[::2], quotes[1::2], ord(self._separator)
        if len(opening) != len(closing) or (text[opening + 1] == mark).any():
            return False
        beside = np.concatenate([text[opening - 1], text[closing + 1]])
        breaks = np.searchsorted(quotes, np.flatnonzero(text == _LINE_FEED))
        are_edges = (beside == mark) | (beside == _QUOTE) | (beside == _LINE_FEED)
        return bool(are_edges.all() and not (breaks % 2).any())

    def _real_quotes(self, data: bytes) -> Rows:
        mark = re.escape(self._separator.encode())
        cell = re.compile(rb'(?m)(?:^|(?<=%s)) *("(?:[^"]++|"")*+") *(?=%s|$)' % (mark, mark))
        real, at = np.zeros(len(data), bool), 0
        while found := cell.search(data, at):
            start, stop = found.span(1)
            at = start + 1
            if not self._spans_cells(data, start, stop):
                real[start:stop], at = True, stop
        return np.flatnonzero(real & (np.frombuffer(data, np.uint8) == _QUOTE))

    def _spans_cells(self, data: bytes, start: int, stop: int) -> bool:
        """Ditto marks and stray quotes only seem to pair up: their lines are whole rows already."""
        mark = self._separator.encode()
        if data.find(b"\n", start, stop) < 0 and data[start + 1 : start + 2] != mark:
            return False
        lines = (data[data.rfind(b"\n", 0, at) + 1 : data.find(b"\n", at)] for at in (start, stop))
        are_rows = all(self._marks_in(line.decode()) == self._usual_marks for line in lines)
        return are_rows and (self._usual_marks > 0 or data[start + 1] == _LINE_FEED)

    def _marks_in(self, line: str) -> int:
        mark = re.escape(self._separator)
        cell = rf'(?:^|(?<={mark})) *"(?!{mark})(?:[^"]|"")*" *(?={mark}|$)'
        return re.sub(cell, "", line).count(self._separator)

    @cached_property
    def _usual_marks(self) -> int:
        return commonest(self._marks_in(line) for line in self._sample if line.strip())


class Spaced:
    def __init__(self, separator: str, sample: Sequence[str]) -> None:
        self._cell = re.compile(_SPACED_CELL[separator])
        self._sample = [line for line in sample if re.match(r"(?!\s*#).*?(?<!\S)[-+.]?\d", line)]
        self._width = commonest(len(self._cells(line, self._cell)) for line in self._sample)

    def split(self, data: bytes) -> tuple[bytes, str]:
        if not data.translate(None, _NUMERALS + b" \t\n"):
            tight = b"\n" + data.replace(b"\t", b" ")
            while b"  " in tight:
                tight = tight.replace(b"  ", b" ")
            tight = tight.replace(b"\n ", b"\n").replace(b" \n", b"\n")[1:]
            if not tight.translate(None, _NUMERALS).replace(b" " * (self._width - 1) + b"\n", b""):
                return tight, " "
        rows = map(self._row, split_lines(data.decode()))
        return "".join([f"{END.join(row)}\n" for row in rows]).encode(), END

    def _cells(self, line: str, cell: re.Pattern[str]) -> list[str]:
        if "#" in line:
            line = re.sub(_TRAILING_COMMENT, r"\1", line)
        cells = cell.findall(line)
        return [re.sub(r'^"(.*)"$', r"\1", each) for each in cells] if '"' in line else cells

    def _row(self, line: str) -> list[str]:
        """With one cell for each column, if there is a way to tell which is which."""
        cells = self._cells(line, self._cell)
        if len(cells) == self._width or not cells or cells[0].startswith(("#", "//")):
            return cells
        close = re.compile(_SPACED_CELL[BLANKS])
        flagged = re.compile(f"{_FLAGGED}|{close.pattern}")
        closely, placed = self._cells(line, close), self._placed(line, self._cell)
        # Blanks part numbers, but may well stand inside a label.
        ways = [placed, closely] if re.search("[a-z]{2}", line) else [closely, placed]
        ways += [self._placed(line, close), self._cells(line, flagged)]
        return next((way for way in ways if len(way) == self._width), cells)

    @cached_property
    def _columns(self) -> list[tuple[int, int]]:
        """Where the columns stand; empty if the text is not aligned."""
        every = (_spans(line, self._cell) for line in self._sample)
        full = [spans for spans in every if len(spans) == self._width]
        columns = [
            (min(start for start, _ in spans), max(end for _, end in spans))
            for spans in zip(*full, strict=True)
        ]
        # Single spaces between cells say nothing about position.
        is_padded = any("  " in line.expandtabs() for line in self._sample)
        return columns if is_padded and all(a[1] < b[0] for a, b in pairwise(columns)) else []

    def _placed(self, line: str, cell: re.Pattern[str]) -> list[str]:
        cells = self._cells(line, cell)
        places = [
            [index for index, (low, high) in enumerate(self._columns) if start < high and low < end]
            for start, end in _spans(line, cell)
        ]
        if len(places) != len(cells) or any(len(place) != 1 for place in places):
            return []
        placed = {place[0]: text for place, text in zip(places, cells, strict=True)}
        is_clear = len(placed) == len(cells)
        return [placed.get(index, "") for index in range(self._width)] if is_clear else []


def _spans(line: str, cell: re.Pattern[str]) -> list[tuple[int, int]]:
    return [each.span() for each in cell.finditer(line.expandtabs())]
