"""The ways in which a cell can be written. A sheet has few, however many cells it has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slr_desktop.model.table import Floats, Period

Codes = NDArray[np.uint16]
"""For each cell, the place of its form in `Forms`."""
Characters = NDArray[np.uint8]
"""Cells that differ only in their digits: a row for each cell, and a column for each character."""

_MOST_FORMS = 1000


class Appearance(IntEnum):
    """In three bands: no value, then words, then values."""

    BLANK = 0
    MISSING = 1
    RULE = 2  # ---
    BOUND = 3  # <0.01
    DITTO = 4
    WORD = 5
    COMMENT = 6
    SUMMARY = 7
    NUMBER = 8
    MEASURE = 9  # a number and a unit, or a name such as 100m
    DATE = 10
    TIME = 11

    @property
    def is_word(self) -> bool:
        return Appearance.WORD <= self < Appearance.NUMBER

    @property
    def is_value(self) -> bool:
        return self >= Appearance.NUMBER


class Form(NamedTuple):
    appearance: Appearance
    mark: str = ""
    """The decimal mark that it shows."""
    twofold: bool = False
    """Like 1,234 or 01/02/2024, which only its column can settle."""
    grouped: bool = False
    """It has marks between its thousands."""
    unit: str = ""
    joined: bool = False
    """No blank parts its last letter from its digits, as in 45p."""
    flagged: bool = False
    """It has a footnote sign."""
    with_error: bool = False
    """Like 2.1 ± 0.2."""
    numbered: bool = False
    """Like #2, which may be a name and no comment."""
    uncalculated: bool = False
    period: Period = Period.DAY
    short_year: bool = False
    zoned: bool = False
    may_be_season: bool = False
    """Like 2010-11."""
    clock: str = ""
    """Of a time: "short" like 1:30, "lap" like 1:23.5, or "half" with AM or PM."""


class Spelling(NamedTuple):
    form: Form
    read: Callable[[Characters], Floats] | None = None
    """Gives NaN where the digits make no value, as in 31/31/2024."""


BLANK, WORD = Form(Appearance.BLANK), Form(Appearance.WORD)


class Forms:
    """Numbers the forms of one sheet. A blank cell is 0."""

    def __init__(self) -> None:
        self._codes = {BLANK: 0, WORD: 1}
        self._lock = Lock()

    def codes(self, forms: Sequence[Form]) -> Codes:
        with self._lock:
            codes = {form: self._code(form) for form in dict.fromkeys(forms)}
        return np.fromiter(map(codes.__getitem__, forms), np.uint16, len(forms))

    def _code(self, form: Form) -> int:
        # Serial numbers like 12ab would otherwise give each cell a unit of its own.
        if form.unit and len(self._codes) >= _MOST_FORMS and form not in self._codes:
            form = WORD
        return self._codes.setdefault(form, len(self._codes))

    @property
    def all(self) -> list[Form]:
        return list(self._codes)

    def appearances(self) -> NDArray[np.uint8]:
        return np.array([form.appearance for form in self._codes], np.uint8)


def integers(characters: Characters, *places: range | list[int]) -> Floats:
    """For each run of places, the whole number that its digits spell. Exact to 15 digits."""
    weights = np.zeros((len(places), characters.shape[1]))
    for row, digits in zip(weights, places, strict=True):
        row[list(digits)] = 10.0 ** np.arange(len(digits))[::-1]
    numbers: Floats = weights @ (characters & 0x0F).astype(float).T
    return numbers
