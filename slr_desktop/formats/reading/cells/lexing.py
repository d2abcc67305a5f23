"""Finds each cell's form and value.

Cells that differ only in their digits have one shape. The grammar looks at each shape once, and
the digits of all its cells are then read together. So the cost follows the number of cells,
whether they stand in two columns or in thousands.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, count
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from slr_desktop.formats.reading.cells import spelling
from slr_desktop.formats.reading.cells.dates import date_spelling, time_spelling
from slr_desktop.formats.reading.cells.forms import (
    BLANK,
    WORD,
    Characters,
    Codes,
    Form,
    Forms,
    Look,
    Spelling,
)
from slr_desktop.formats.reading.cells.numbers import number_spelling
from slr_desktop.formats.reading.cells.spelling import BREAK, END, STORED, UNCALCULATED
from slr_desktop.model.table import Floats, Rows

H = TypeVar("H", bound=Hashable)

_SHAPE = bytes.maketrans(b"012345678", b"9" * 9)
# Not Unicode normalisation, which would turn 10² into 102. Each character keeps its place.
_LOOKALIKES = str.maketrans(
    "０１２３４５６７８９．，＋％￥−–‐‑－’\u00a0\u2009\u202f\u200b\u200e\u200f\ufeff",
    "0123456789.,+%¥-----'       ",
)
_SIGNS = (
    rf"(?is)\s*(?:(?P<RULE>{spelling.RULE})|(?P<MISSING>{spelling.MISSING})"
    rf"|(?P<BOUND>{spelling.BOUND})|(?P<DITTO>{spelling.DITTO})|(?P<COMMENT>(?:#|//).*)"
    rf"|(?P<SUMMARY>{spelling.SUMMARY}|.*?(?:{spelling.SUMMARY_WORD}).*))\s*"
)
_LONGEST_VALUE = 400
_CONTROLS = str.maketrans({"\n": BREAK, "\r": None, "\0": None, STORED: None, END: " "})


class Cells(NamedTuple):
    codes: Codes
    values: Floats
    """NaN where the cell has none."""
    starts: Rows
    """Where each cell begins in the data, and then where the data end."""


def numbered(items: Sequence[H]) -> tuple[list[H], Rows]:
    """The different items in order of appearance, and each item's place among them."""
    places: dict[H, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.intp, len(items))
    return list(places), numbers


def as_cell(text: str) -> str:
    """Without the characters that the reader keeps for itself."""
    return text if text.isprintable() else text.translate(_CONTROLS)


def as_text(cell: str) -> str:
    return cell.strip().removeprefix(STORED).replace(BREAK, "\n")


def lex_texts(texts: Iterable[str], forms: Forms) -> Cells:
    return lex("".join([as_cell(text) + END for text in texts]).encode(errors="replace"), forms)


def lex(data: bytes, forms: Forms) -> Cells:
    """`data` is UTF-8, with `END` after each cell."""
    shapes, ids = numbered(data.translate(_SHAPE).split(END.encode())[:-1])
    sizes = np.fromiter(map(len, shapes), np.intp, len(shapes))
    starts = np.zeros(len(ids) + 1, np.intp)
    np.cumsum((sizes + 1)[ids], out=starts[1:])
    # Small integers sort in one pass.
    by_shape = np.argsort(ids.astype(np.min_scalar_type(len(shapes))), kind="stable")
    edges = np.concatenate([[0], np.cumsum(np.bincount(ids))])
    firsts = starts[by_shape[edges[:-1]]].tolist()
    texts = [data[at : at + len(shape)].decode() for at, shape in zip(firsts, shapes, strict=True)]
    spellings = list(map(spelling_of, texts))
    codes = np.array([forms.code(each.form) for each in spellings], np.uint16)[ids]
    values, buffer = np.full(len(ids), np.nan), np.frombuffer(data, np.uint8)
    for shape, (form, read) in enumerate(spellings):
        if read is None:
            continue
        cells = by_shape[edges[shape] : edges[shape + 1]]
        values[cells] = found = read(_characters(buffer, starts[cells], texts[shape]))
        codes[cells[np.isnan(found)]] = forms.code(WORD)
        if form.twofold and form.look is not Look.DATE:
            # Nobody writes 0,125 for a hundred and twenty-five.
            codes[cells[np.abs(found) < 1]] = forms.code(form._replace(twofold=False))
    return Cells(codes, values, starts)


def _characters(buffer: Characters, starts: Rows, example: str) -> Characters:
    cells: Characters = sliding_window_view(buffer, len(example.encode()))[starts]
    if example.isascii():
        return cells
    cells = cells[:, list(accumulate((len(each.encode()) for each in example[:-1]), initial=0))]
    for place, (written, plain) in enumerate(zip(example, _plain(example), strict=True)):
        if not written.isascii():
            cells[:, place] = plain.encode()[0]
    return cells


def _plain(text: str) -> str:
    return text if text.isascii() else text.translate(_LOOKALIKES)


@lru_cache(maxsize=2**12)
def spelling_of(text: str) -> Spelling:
    """The answer holds for every text of the same shape."""
    text = _plain(text)
    if not text or text.isspace():
        return Spelling(BLANK)
    if text == UNCALCULATED:
        return Spelling(Form(Look.NUMBER, uncalculated=True))
    if len(text) > _LONGEST_VALUE:
        return Spelling(Form(Look.COMMENT) if text.startswith(("#", "//")) else WORD)
    # The readers take any digit for one of 0 to 9.
    may_be_value = re.search(r"[-—0-9]", text) and not re.search(r"[^\D0-9]|İ", text)
    if may_be_value and (
        found := date_spelling(text) or time_spelling(text) or number_spelling(text)
    ):
        return found
    sign = re.fullmatch(_SIGNS, text)
    return Spelling(Form(Look[sign.lastgroup]) if sign and sign.lastgroup else WORD)


def look_of(text: str) -> Look:
    return spelling_of(text).form.look
