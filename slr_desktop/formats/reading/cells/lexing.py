"""Finds each cell's form and value.

Cells that differ only in their digits have one shape. The grammar looks at each shape once, and
the digits of all its cells are then read together. So the cost follows the number of cells,
whether they stand in two columns or in thousands.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from slr_desktop.formats.reading.cells import spelling
from slr_desktop.formats.reading.cells.dates import ANY_DATE_OR_TIME, date_spelling, time_spelling
from slr_desktop.formats.reading.cells.forms import (
    BLANK,
    WORD,
    Appearance,
    Characters,
    Codes,
    Form,
    Forms,
    Spelling,
)
from slr_desktop.formats.reading.cells.grouping import grouped, keys_of
from slr_desktop.formats.reading.cells.numbers import ANY_NUMBER, number_spelling
from slr_desktop.formats.reading.cells.sieve import may_match
from slr_desktop.formats.reading.cells.spelling import BREAK, END, STORED, UNCALCULATED
from slr_desktop.model.table import Floats, Rows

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
_ODD = rf"(?s).*[\x00-\x1fİı{''.join(map(chr, _LOOKALIKES))}].*|\s*"
"""Blank, or with a character that no pattern sees as it stands."""
_NOT_A_WORD = (ANY_NUMBER, ANY_DATE_OR_TIME, _SIGNS, _ODD)
_LONGEST_VALUE = 400
_CONTROLS = str.maketrans({"\n": BREAK, "\r": None, "\0": None, STORED: None, END: " "})


class Cells(NamedTuple):
    codes: Codes
    values: Floats
    """NaN where the cell has none."""
    starts: Rows
    """Where each cell begins in the data, and then where the data end."""


def as_cell(text: str) -> str:
    """Without the characters that the reader keeps for itself."""
    return text if text.isprintable() else text.translate(_CONTROLS)


def as_texts(cells: list[str]) -> list[str]:
    if not "".join(cells).isprintable():
        cells = [cell.replace(STORED, "").replace(BREAK, "\n") for cell in cells]
    return list(map(str.strip, cells))


def lex_texts(texts: Iterable[str], forms: Forms) -> Cells:
    return lex("".join([as_cell(text) + END for text in texts]).encode(errors="replace"), forms)


def texts_at(data: bytes, starts: Rows, sizes: Rows) -> list[str]:
    ends = np.cumsum(sizes + 1)
    places = np.repeat(starts - (ends - sizes - 1), sizes + 1)
    places += np.arange(len(places))
    joined = np.frombuffer(data, np.uint8).take(places, mode="clip")
    joined[ends - 1] = ord(END)
    return joined.tobytes().decode().split(END)[:-1]


def lex(data: bytes, forms: Forms, separator: str = END) -> Cells:
    """`data` is UTF-8, with the separator or a line feed after each cell."""
    buffer = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero((buffer == ord(separator)) | (buffer == ord("\n")))
    starts = np.concatenate([[0], ends + 1])
    sizes, digits = ends - starts[:-1], buffer - ord("0")
    shapes = (buffer - digits * (digits < 10)).tobytes()
    firsts, ids = grouped(keys_of(shapes, starts[:-1], sizes))
    texts = texts_at(data, starts[firsts], sizes[firsts])
    spellings = {at: spelling_of(texts[at]) for at in may_match(texts, _NOT_A_WORD).tolist()}
    shape_codes = forms.codes([WORD]).repeat(len(texts))
    shape_codes[list(spellings)] = forms.codes([each.form for each in spellings.values()])
    codes = shape_codes.take(ids)
    values = np.full(len(ids), np.nan)
    # Small integers sort in one pass.
    by_shape = np.argsort(ids.astype(np.min_scalar_type(len(firsts))), kind="stable")
    edges = np.concatenate([[0], np.cumsum(np.bincount(ids))])
    for shape, (form, read) in spellings.items():
        if read is None:
            continue
        cells = by_shape[edges[shape] : edges[shape + 1]]
        values[cells] = found = read(_characters(data, starts.take(cells), texts[shape]))
        codes[cells[np.isnan(found)]] = forms.codes([WORD])
        if form.twofold and form.appearance is not Appearance.DATE:
            # Nobody writes 0,125 for a hundred and twenty-five.
            codes[cells[np.abs(found) < 1]] = forms.codes([form._replace(twofold=False)])
    return Cells(codes, values, starts)


def _characters(data: bytes, starts: Rows, example: str) -> Characters:
    size = len(example.encode())
    windows = np.ndarray(len(data) - size + 1, f"V{size}", data, strides=1)
    cells: Characters = windows[starts].view(np.uint8).reshape(-1, size)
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
        return Spelling(Form(Appearance.NUMBER, uncalculated=True))
    if len(text) > _LONGEST_VALUE:
        return Spelling(Form(Appearance.COMMENT) if text.startswith(("#", "//")) else WORD)
    # The readers take any digit for one of 0 to 9.
    if re.search(r"[-—0-9]", text) and not re.search(r"[^\D0-9]|İ", text):
        is_plain = re.fullmatch(r"-?\d*[.,]?\d*", text)
        found = None if is_plain else date_spelling(text) or time_spelling(text)
        if found := found or number_spelling(text):
            return found
    if re.match(r"\s*#\d", text):
        return Spelling(Form(Appearance.COMMENT, numbered=True))
    sign = re.fullmatch(_SIGNS, text)
    return Spelling(Form(Appearance[sign.lastgroup]) if sign and sign.lastgroup else WORD)


def appearance_of(text: str) -> Appearance:
    return spelling_of(text).form.appearance
