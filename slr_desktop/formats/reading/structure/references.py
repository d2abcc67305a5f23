"""Rows that a gradebook keeps beside its students, such as Points possible or Highest."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from slr_desktop.formats.reading.cells.spelling import bare_label
from slr_desktop.formats.reading.structure.amounts import amounts
from slr_desktop.formats.reading.structure.labels import label_of
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.model.source import Level
from slr_desktop.model.table import Rows

_AT_THE_HEAD, _AT_THE_FOOT, _FEWEST_OTHERS = 3, 5, 3
_MARKS = r"(?:points?|pts|marks?|scores?|grades?)"
_FULL_MARKS = (
    rf"(?:total )?{_MARKS} (?:possible|available)|(?:max\.?|maximum|possible|full) {_MARKS}"
    r"|out of|maximalpunktzahl|barème"
)
_HIGHEST = rf"(?:class )?(?:max|maximum|high|highest)(?: {_MARKS})?"
_LOWEST = rf"(?:class )?(?:min|minimum|low|lowest)(?: {_MARKS})?"
_MAY_BE_FULL = rf"max|maximum|possible|total {_MARKS}"
_WEIGHT = r"weight(?:s|ing|age)?|gewichtung"
_ANY = f"{_FULL_MARKS}|{_MAY_BE_FULL}|{_HIGHEST}|{_LOWEST}|{_WEIGHT}"


def reference_rows(layout: Layout, rows: Rows) -> Iterator[tuple[int, str, Level | None]]:
    """Each one's place, its label, and how far it is in doubt. Max could well be a student."""
    outline, count = layout.outline, len(rows)
    ends = {*range(count)[:_AT_THE_HEAD], *range(count)[-_AT_THE_FOOT:]}
    labels = {
        place: label
        for place in sorted(ends)
        if outline.words[rows[place]] and _is(_ANY, label := _label(layout, rows[place]))
    }
    # A label that recurs is a category, such as a High dose.
    labels = {at: each for at, each in labels.items() if list(labels.values()).count(each) == 1}
    if not labels or count - len(labels) < _FEWEST_OTHERS:
        return
    columns = amounts(layout, rows)
    others = np.delete(columns, list(labels), axis=1)
    lowest, highest = np.fmin.reduce(others, axis=1), np.fmax.reduce(others, axis=1)
    for place, label in labels.items():
        filled = ~np.isnan(columns[:, place])
        own, low, high = columns[filled, place], lowest[filled], highest[filled]
        is_extreme = (_is(_HIGHEST, label) and (own == high).all()) or (
            _is(_LOWEST, label) and (own == low).all()
        )
        # Ratings run from Lowest at the head to Highest at the foot, and may tie.
        is_doubtful = _is("max|min|high|low", label) or any(
            at < _AT_THE_HEAD and _is(f"{_HIGHEST}|{_LOWEST}", each) for at, each in labels.items()
        )
        if _is(_FULL_MARKS, label):
            yield place, label, None
        elif len(own) < 2:
            continue
        elif is_extreme:
            yield place, label, Level.QUESTION if is_doubtful else None
        elif _is(_MAY_BE_FULL, label) and (own >= high).all() and not (own % 5).any():
            # A total at the foot may be a true sum, which its numbers then bear out.
            if place < _AT_THE_HEAD or not _is("total.*", label):
                yield place, label, Level.QUESTION
        elif _is(_WEIGHT, label) and (np.isclose(own.sum(), 100) or (own.sum() <= 1 < low.min())):
            yield place, label, Level.QUESTION


def _label(layout: Layout, row: int) -> str:
    return bare_label(label_of(layout.outline.line(int(row))))


def _is(pattern: str, label: str) -> bool:
    return re.fullmatch(rf"(?i)\W*(?:{pattern})\W*", label) is not None
