"""Tells a label such as Total or Average from a category of that name, by all its rows at once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.sheet import Selection
from slr_desktop.formats.reading.cells.spelling import (
    is_mean,
    is_summary,
    may_be_summary,
    may_follow_summary,
)
from slr_desktop.formats.reading.structure.amounts import amounts, tolerance
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.formats.reading.structure.outline import SheetRow
from slr_desktop.model.table import Floats, Mask, Rows

LONGEST_FOOT = 20
_RAREST_BORNE = 0.05
_ROUNDING = 0.005
"""A printed total is often that of the figures before they were rounded."""


def label_of(line: SheetRow) -> str:
    words = [
        (appearance, index)
        for index, appearance in enumerate(line.appearances)
        if appearance.is_word
    ]
    return line.texts[max(words, key=lambda each: each[0])[1]] if words else ""


class Labels:
    """Of the rows that have such a word. Places count among the table's `rows`."""

    def __init__(self, layout: Layout, rows: Rows) -> None:
        self._sheet, self._rows, span = layout.outline.sheet, rows, layout.outline.columns
        self._places = places = np.flatnonzero(layout.outline.labelled[rows])
        appearances = self._sheet.forms.appearances().take(
            Selection(self._sheet, rows[places]).codes(span)
        )
        self._columns = (appearances == Appearance.SUMMARY.value).argmax(axis=0) + span.start
        texts, ids = self._texts(places, self._columns)
        self._is_exact = np.array(list(map(is_summary, texts)))[ids]
        self._is_mean = np.array(list(map(is_mean, texts)))[ids]
        self._starts = places - self._run(-1, may_be_summary)
        self._stops = places + self._run(1, may_follow_summary) + 1
        is_borne, is_closing = self._borne_out(amounts(layout, rows))
        # One Average in many may equal the mean of its neighbours by chance. Most do not.
        uses = np.bincount(ids)[ids]
        is_confirmed = 2 * np.bincount(ids, is_borne)[ids] > uses
        # Nor is a remark with such a word borne out, if hardly any of its like are.
        is_loose = ~self._is_exact
        if is_borne[is_loose].sum() < _RAREST_BORNE * is_loose.sum():
            is_confirmed &= self._is_exact
        is_late = places >= max(len(rows) - LONGEST_FOOT, 1, *places[is_confirmed][-1:])
        is_head = np.where(is_confirmed, is_closing, uses == 1)
        self.heads = places[self._is_exact & is_late & is_head]
        """Where a block of summaries at the foot could begin."""
        # A Median or a Std dev directly under a Mean goes with it.
        is_first = np.append(True, self._stops[:-1] < self._starts[1:]) | ~self._is_exact
        firsts = np.maximum.accumulate(np.arange(len(places)) * (is_first | is_confirmed))
        self.confirmed = np.flatnonzero(self._covered(self._starts, is_confirmed[firsts]))
        """The summaries that their numbers bear out, with the n or SD that go with them."""
        self.named = places[self._is_exact & (2 * len(places) < len(rows))]
        """Those that are called just Total or the like, unless that is the rule in the table."""

    def block(self, place: int) -> range:
        index = self._places.searchsorted(place)
        return range(self._starts[index], self._stops[index])

    def _texts(self, places: Rows, columns: Rows) -> tuple[list[str], Rows]:
        texts, ids = list[str](), np.empty(len(places), np.intp)
        for column in np.unique(columns).tolist():
            chosen = columns == column
            found, among = Selection(self._sheet, self._rows[places[chosen]]).distinct([column])
            ids[chosen] = among[0] + len(texts)
            texts += found
        return texts, ids

    def _run(self, step: int, goes_with: Callable[[str], bool]) -> Rows:
        """How many rows on one side of each have labels that go with it."""
        lengths, running = np.zeros(len(self._places), np.intp), np.arange(len(self._places))
        for length in range(1, LONGEST_FOOT):
            beside = self._places[running] + step * length
            is_free = (beside >= 0) & (beside < len(self._rows)) & ~np.isin(beside, self._places)
            running = running[is_free]
            texts, ids = self._texts(beside[is_free], self._columns[running])
            running = running[np.array(list(map(goes_with, texts)), bool)[ids]]
            lengths[running] = length
        return lengths

    def _covered(self, starts: Rows, chosen: Mask | slice) -> Mask:
        size = len(self._rows) + 1
        opened = np.bincount(starts[chosen], minlength=size)
        return np.cumsum(opened - np.bincount(self._stops[chosen], minlength=size))[:-1] > 0

    def _borne_out(self, columns: Floats) -> tuple[Mask, Mask]:
        """Which rows sum up any others, and which the rows above them."""
        places, stops, count = self._places, self._stops, len(self._rows)
        filled = (~np.isnan(columns[:, places])).sum(axis=0)
        # The middle of 1, 2, 3, 4, 5 is their mean whatever its label.
        steps = np.diff(columns)
        columns = columns[~np.isclose(steps, steps[:, :1]).all(axis=1) | (count < 3)]
        is_data = ~np.isnan(columns) & ~self._covered(places, slice(None))
        sums, sizes = (
            np.cumulative_sum(each, axis=1, include_initial=True)
            for each in (np.where(is_data, columns, 0), is_data)
        )
        values = columns[:, places]
        allowed = tolerance(values, _ROUNDING)

        def sum_up(start: Rows, stop: Rows, least: int = 2, may_be_mean: bool = True) -> Mask:
            total, size = sums[:, stop] - sums[:, start], sizes[:, stop] - sizes[:, start]
            total[size < least] = np.nan
            as_sum = (np.abs(values - total) <= allowed) & ~self._is_mean
            hits = (as_sum | (np.abs(values - total / size) <= allowed)).sum(axis=0)
            is_plain = as_sum.any(axis=0) | (may_be_mean & (hits == filled) & (hits > 0))
            return np.asarray((hits >= 2) | (self._is_exact & is_plain & (least > 1)))

        top, after = np.zeros_like(places), np.append(places[1:], count)
        # Total, Mean and SD in a row are all about the same group.
        previous = np.append(0, stops[:-1])
        group = np.maximum.accumulate(np.where(previous < self._starts, previous, 0))
        with_lead = sum_up(group, places) | sum_up(top, places)
        is_closing = with_lead | sum_up(group, self._starts) | sum_up(top, self._starts)
        # A Max or an N that the total includes is a name.
        self._starts = np.where(with_lead, places, self._starts)
        if is_closing.any():
            is_closing |= sum_up(group, places, least=1)
        return is_closing | sum_up(stops, after) | sum_up(top, top + count, 2, False), is_closing
