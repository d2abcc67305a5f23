"""Rows that are totals or means of the others.

A label or a blank row is evidence. Numbers that merely add up raise an offer or a question.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from slr_desktop.formats.reading.cells.forms import Look
from slr_desktop.formats.reading.cells.sheet import Selection
from slr_desktop.formats.reading.cells.spelling import (
    is_summary,
    may_be_summary,
    may_follow_summary,
    shown,
)
from slr_desktop.formats.reading.plan import source_rows
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.formats.reading.structure.outline import Line
from slr_desktop.model.numbers import exact
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.source import Level, Note, choice
from slr_desktop.model.table import Floats, Rows, as_rows

_COLUMNS_CHECKED = 6
_MOST_LABELLED = 10_000
_MOST_SUMMED_UNASKED = 100_000
_LONGEST_FOOT = 12
_LONGEST_UNLABELLED_FOOT = 4
_ROUNDING = 0.005
"""A printed total is often that of the figures before they were rounded."""
_STATISTICS: dict[str, Callable[[Floats], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "SD": lambda values: float(np.std(values, ddof=1)),
    "standard error": lambda values: np.std(values, ddof=1) / np.sqrt(len(values)),
}


class _Finding(NamedTuple):
    places: Sequence[int]
    """Among the table's rows."""
    reason: str
    level: Level | None = None
    """None if the evidence is enough to leave them out."""


@np.errstate(all="ignore")
def summary_rows(layout: Layout, rows: Rows, options: ReadOptions) -> tuple[Rows, list[Note]]:
    """Those of `rows` that are left out, and what to say of them and of the doubtful ones."""
    left_out, notes = list[int](), []
    if options.totals == "keep":
        return as_rows(), []
    for places, reason, level in _Finder(layout, rows).findings():
        named, many = source_rows(rows[list(places)]), len(places) > 1
        keep = choice("Keep them" if many else "Keep it", totals="keep")
        skip = choice("Leave them out" if many else "Leave it out", totals="skip")
        if level is None or options.totals == "skip":
            left_out += places
            put_back = choice("Put them back" if many else "Put it back", totals="keep")
            notes.append(Note(f"Left out {named} as a summary: {reason}.", (put_back,)))
        elif level is Level.QUESTION:
            text = f"{named.capitalize()} could be a summary and not data: {reason}."
            notes.append(Note(text, (skip, keep), level))
        else:
            notes.append(Note(f"Kept {named} as data, although {reason}.", (skip,), level))
    return rows[sorted(left_out)], notes


class _Finder:
    def __init__(self, layout: Layout, rows: Rows) -> None:
        self.layout, self.outline, self.rows = layout, layout.outline, rows
        self.labelled: list[int] = np.flatnonzero(self.outline.labelled[rows]).tolist()

    @cached_property
    def columns(self) -> list[Floats]:
        cells, start = Selection(self.outline.sheet, self.rows), self.outline.columns.start
        numbers = [c for c, look in self.layout.columns.items() if look <= Look.MEASURE]
        return [_amounts(cells, start + column) for column in numbers[:_COLUMNS_CHECKED]]

    def findings(self) -> Iterator[_Finding]:
        if len(self.labelled) > min(len(self.rows) // 2 + 1, _MOST_LABELLED):
            self.labelled = []
        foot = self._labelled_foot()
        found = sorted({*foot, *self._borne_out()})
        if found:
            yield _Finding(found, self._label_of(found))
        doubtful = sorted(p for p in set(self.labelled) - set(found) if is_summary(self._label(p)))
        if doubtful:
            yield _Finding(doubtful, self._label_of(doubtful), Level.REMARK)
        has_gap = np.ptp(self.rows[-_LONGEST_FOOT:]) >= _LONGEST_FOOT
        if not found and not doubtful and (has_gap or len(self.rows) <= _MOST_SUMMED_UNASKED):
            yield from self._unlabelled()

    def _line(self, place: int) -> Line:
        return self.outline.line(int(self.rows[place]))

    def _label(self, place: int) -> str:
        line = self._line(place)
        words = [(look, index) for index, look in enumerate(line.looks) if look.is_word]
        return line.texts[max(words, key=lambda each: each[0])[1]] if words else ""

    def _label_of(self, places: Sequence[int]) -> str:
        subject = "it is" if len(places) == 1 else "the first is"
        return f"{subject} labelled {shown(self._label(places[0]))}"

    def _labelled_foot(self) -> range:
        count = start = len(self.rows)
        while start > max(count - _LONGEST_FOOT, 1) and may_follow_summary(self._label(start - 1)):
            start -= 1
        # A Max or an SD directly under the data is a name, unless a Total or a Mean goes with it.
        while start < count and not may_be_summary(self._label(start)):
            start += 1
        labels = {self._label(place) for place in range(start, count)}
        # A label that other rows have too is a category, such as a rating of Average.
        is_category = any(self._label(place) in labels for place in self.labelled if place < start)
        leads = any(
            is_summary(next(filter(None, self._line(p).texts))) for p in range(start, count)
        )
        return range(start, count) if leads and not is_category else range(0)

    def _borne_out(self) -> Iterator[int]:
        """Labelled rows whose numbers sum up the rows above, those below, or all the others."""
        if not self.labelled:
            return
        count = len(self.rows)
        edges, found = [-1, *self.labelled, count], False
        others = [_known(np.delete(column, self.labelled)) for column in self.columns]
        of_all = [(each.sum(), each.sum() / len(each)) for each in others]
        start = 0
        for before, place, after in zip(edges, edges[1:], edges[2:], strict=False):
            options = [of_all]
            for part in (slice(max(before + 1, start), place), slice(place + 1, after)):
                if part.stop - part.start >= (1 if found else 2):
                    parts = (_known(column[part]) for column in self.columns)
                    options.append([(each.sum(), each.sum() / len(each)) for each in parts])
            hits = max(
                sum(
                    _shows(column[place], pair[which], _ROUNDING)
                    for column, pair in zip(self.columns, option, strict=True)
                )
                for option in options
                for which in (0, 1)
            )
            if hits >= (1 if is_summary(self._label(place)) else 2):
                found, start = True, place + 1
                yield place
                while start < count and may_follow_summary(self._label(start)):
                    yield start
                    start += 1

    def _unlabelled(self) -> Iterator[_Finding]:
        count = len(self.rows)
        for size in range(min(_LONGEST_UNLABELLED_FOOT, count - 3), 0, -1):
            foot = range(count - size, count)
            names = self._statistics(foot, slice(foot.start))
            if not names:
                continue
            reason = f"{'their' if size > 1 else 'its'} numbers are the {' and '.join(names)}"
            reason += " of the rows above"
            gaps = np.flatnonzero(np.diff(self.rows[: foot.start + 1]) > 1)
            if gaps.tolist() == [foot.start - 1]:
                yield _Finding(foot, f"{reason}, past a blank row")
            elif size > 1 or (names == ["mean"] and self._has_more_decimals(foot.start)):
                yield _Finding(foot, reason, Level.QUESTION)
            elif names == ["sum"]:
                yield _Finding(foot, reason, Level.REMARK)
            return
        if count > 3 and self._label(0) and self._statistics(range(1), slice(1, None)) == ["sum"]:
            yield _Finding([0], "its numbers are the sum of the rows below", Level.REMARK)

    def _statistics(self, places: range, others: slice) -> list[str]:
        """What each of those rows is of the others, in every column where it has a number."""
        names: list[str] = []
        for place in places:
            filled = [column for column in self.columns if not np.isnan(column[place])]
            fitting = (
                name
                for name, statistic in list(_STATISTICS.items())[: 4 if names else 2]
                if name not in names
                and all(_shows(c[place], statistic(_known(c[others]))) for c in filled)
            )
            if len(filled) < 2 or (name := next(fitting, None)) is None:
                return []
            names.append(name)
        return names

    def _has_more_decimals(self, place: int) -> bool:
        return any(
            _decimals(column[place]) > max(map(_decimals, column[:place][-100:].tolist()))
            for column in self.columns
        )


def _amounts(cells: Selection, column: int) -> Floats:
    """Sums need 1,234 and 950 on one scale before the column has its rule."""
    values: Floats = cells.values(range(column, column + 1))[0]
    forms = cells.forms.all
    twofold = np.array([form.twofold and bool(form.mark) for form in forms])
    if twofold.any():
        codes = cells.codes(range(column, column + 1))[0]
        present = [forms[code] for code in np.flatnonzero(np.bincount(codes))]
        decimal = {form.mark for form in present if not form.twofold}
        is_grouping = (twofold & [form.mark not in decimal for form in forms])[codes]
        has_commas = "," in {form.mark for form in present}
        if has_commas or np.fmax.reduce(values[~is_grouping], initial=0) >= 100:
            values[is_grouping] *= 1000
    return values


def _known(values: Floats) -> Floats:
    missing = np.isnan(values)
    known = values[~missing] if missing.any() else values
    return known if len(known) > 1 else np.append(known, [] if len(known) else [np.nan] * 2)


def _decimals(value: float) -> int:
    digits, _, exponent = exact(value).partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)


def _shows(value: float, statistic: float, slack: float = 1e-9) -> bool:
    """Whether `value` is the statistic as someone would print it."""
    if not value or np.isnan(value):
        return False
    rounding = min(0.51 * 10.0 ** -_decimals(value), 0.02 * abs(value))
    return bool(abs(value - statistic) <= max(rounding, slack * abs(value)))
