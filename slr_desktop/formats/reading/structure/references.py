"""Rows that a gradebook keeps beside its students, such as Points possible or Highest."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from slr_desktop.formats.reading.structure.amounts import amounts
from slr_desktop.formats.reading.structure.labels import label_of
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.model.source import Level
from slr_desktop.model.table import Rows

_AT_THE_HEAD, _AT_THE_FOOT, _FEWEST_OTHERS = 3, 5, 3
_MARKS = r"(?:points?|pts|marks?|scores?|grades?)"
_FULL_MARKS = (
    rf"(?:total )?{_MARKS} (?:possible|available)|(?:max\.?|maximum|possible|full) {_MARKS}"
    r"|out of|possible|maximalpunktzahl|barème"
)
_HIGHEST = rf"(?:class )?(?:max|maximum|highest)(?: {_MARKS})?"
_LOWEST = rf"(?:class )?(?:min|minimum|lowest)(?: {_MARKS})?"
_WEIGHT = r"weight(?:s|ing|age)?|gewichtung"


def reference_rows(layout: Layout, rows: Rows) -> Iterator[tuple[int, str, Level | None]]:
    """Each one's place, its label, and how far it is in doubt. Max could well be a student."""
    outline, count = layout.outline, len(rows)
    ends = {*range(count)[:_AT_THE_HEAD], *range(count)[-_AT_THE_FOOT:]}
    labels = {
        place: label
        for place in sorted(ends)
        if outline.words[rows[place]]
        and _is(
            f"{_FULL_MARKS}|{_HIGHEST}|{_LOWEST}|{_WEIGHT}", label := _label(layout, rows[place])
        )
    }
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
        if _is(_FULL_MARKS, label):
            yield place, label, None
        elif is_extreme and len(own) > 1:
            yield place, label, Level.QUESTION if _is("max|min", label) else None
        elif _is("maximum", label) and (own >= high).all():
            yield place, label, Level.REMARK
        elif _is(_WEIGHT, label) and np.isclose(own.sum(), [1, 100]).any():
            yield place, label, Level.QUESTION


def _label(layout: Layout, row: int) -> str:
    return label_of(layout.outline.line(int(row)))


def _is(pattern: str, label: str) -> bool:
    return re.fullmatch(rf"(?i)\W*(?:{pattern})\W*", label) is not None
