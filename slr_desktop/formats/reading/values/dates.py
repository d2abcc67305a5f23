"""A column of dates: the order of day and month, and the century."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from slr_desktop.formats.reading.cells.dates import day_seconds, in_each_order
from slr_desktop.formats.reading.cells.forms import Appearance, Form
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.values.cells import ColumnCells, known
from slr_desktop.formats.reading.values.census import TYPO_RARITY, Possibilities
from slr_desktop.model.numbers import DAY
from slr_desktop.model.read_options import DATE_ORDERS
from slr_desktop.model.source import Level
from slr_desktop.model.table import Floats, Kind, Mask, Period, Rows, Style

_ORDER_LABELS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_CENTURY = 36_525 * DAY


def _is_date(form: Form) -> bool:
    return form.appearance is Appearance.DATE


class Orders:
    """A column's dates in each order of day, month and year."""

    def __init__(self, cells: ColumnCells) -> None:
        cells.keep_only(_is_date)
        self.readings = dict.fromkeys(DATE_ORDERS, cells.values)
        self.verdict = Possibilities(DATE_ORDERS[:1], matters=False)
        for form in cells.census.forms:
            if _is_date(form) and form.twofold:
                self._add(cells, form)
        if self.readings["dmy"] is not cells.values:
            self.verdict = self._weigh()

    def _add(self, cells: ColumnCells, form: Form) -> None:
        chosen = cells.where(form.__eq__)
        found = in_each_order(cells.values[chosen], form.short_year)
        for order, values in self.readings.items():
            self.readings[order] = values = values.copy() if values is cells.values else values
            values[chosen] = found.get(order, np.nan)

    def clash(self, ways: Sequence[str]) -> Mask:
        """The cells that those orders read, and differently."""
        readings = [self.readings[way] for way in ways]
        return np.asarray(np.fmin.reduce(readings) < np.fmax.reduce(readings))

    def _weigh(self) -> Possibilities:
        found = {order: known(values) for order, values in self.readings.items()}
        counts = {order: int(np.count_nonzero(each)) for order, each in found.items()}
        ways = list(DATE_ORDERS[:2])
        most = max(counts[way] for way in ways)
        # Nearly every 15/01/24 could be 2015-01-24. That counts only if it draws the dates closer.
        if counts["ymd"] > most or (
            counts["ymd"] == most > 0
            and self._span("ymd") < min(self._span(way) for way in ways if counts[way] == most)
        ):
            ways.append("ymd")
        best, rivals, conflict = max(ways, key=counts.__getitem__), [], False
        for rival in (way for way in ways if way != best):
            theirs = int(np.count_nonzero(found[rival] & ~found[best]))
            ours = counts[best] - counts[rival] + theirs
            if ours == theirs > 0 or (
                theirs * TYPO_RARITY >= ours and self.clash([best, rival]).any()
            ):
                rivals.append(rival)
                conflict = conflict or ours > 0
        matters = bool(rivals) or len({counts[way] for way in ways}) > 1
        return Possibilities(
            tuple(way for way in ways if way == best or way in rivals), matters, conflict
        )

    def _span(self, order: str) -> float:
        return float(np.fmax.reduce(self.readings[order]) - np.fmin.reduce(self.readings[order]))


def read_dates(cells: ColumnCells, orders: Orders, neighbours: Collection[str]) -> Style:
    """`neighbours` holds the date orders that the table's columns show."""
    verdict, census = orders.verdict, cells.census
    ways = (cells.options.date_order,) if cells.options.date_order else verdict.ways
    if len(ways) > 1:
        clash = orders.clash(ways)
        example = shown(cells.example(clash if clash.any() else cells.where(_is_date)))
        around = [] if verdict.conflict else [way for way in ways if way in neighbours]
        choices = {w: cells.choice(_ORDER_LABELS[w].capitalize(), date_order=w) for w in ways}
        if len(around) != 1:
            labels = " or the ".join(_ORDER_LABELS[way] for way in ways)
            cells.ask(f"{example} could have the {labels}.", *choices.values())
            return Style(period=census.period)
        ways = (around[0],)
        del choices[ways[0]]
        text = f"{example} was read {_ORDER_LABELS[ways[0]]}, as in the other columns."
        cells.say(text, *choices.values())
    values = cells.values
    values[:] = orders.readings[ways[0]]
    if any(form.zoned for form in census.forms):
        cells.say("times with an offset were converted to UTC.")
    if any(form.short_year for form in census.forms) and known(values).any():
        _read_short_years(cells)
    _check_swapped(cells, ways[0])
    _check_periods(cells)
    return Style(date_order=ways[0] if verdict.matters else None, period=census.period)


def _check_swapped(cells: ColumnCells, order: str) -> None:
    """A spreadsheet that expects the other order swaps 08/01, and leaves 13/01 as text."""
    if len({form.twofold for form in cells.census.forms if _is_date(form)}) < 2:
        return
    is_text, filled = cells.where(lambda form: form.twofold), known(cells.values)
    seconds, is_text = cells.values[filled], is_text[filled]
    months = _months(seconds)
    days = seconds // DAY - months.astype("datetime64[M]").astype("datetime64[D]").astype(int) + 1
    if is_text.all() or not is_text.any() or (is_text != (days > 12)).any():
        return
    swapped = day_seconds(_years(seconds).astype(float), days, (months % 12 + 1).astype(float))
    moved = np.zeros(len(filled), bool)
    moved[filled] = ~is_text & (days != months % 12 + 1)
    if moved.any():
        text = (
            f"dates up to the 12th, such as {shown(cells.example(moved))}, are written otherwise "
            "than the later ones. A spreadsheet may have swapped their day and month."
        )
        is_closer = np.ptp(np.where(is_text, seconds, swapped)) < np.ptp(seconds) - DAY
        if is_closer and not cells.options.date_order:
            cells.ask(text, cells.choice("Take them as they are", date_order=order))
        else:
            cells.say(text, level=Level.CAUTION)


def _check_periods(cells: ColumnCells) -> None:
    """Quarters among months are mostly the same figures over again, summed or averaged."""
    periods = {form.period for form in cells.census.forms if _is_date(form)}
    if Period.QUARTER in periods and len(periods) > 1 and not cells.wanted:
        quarters = cells.where(lambda form: form.period is Period.QUARTER)
        quarter, other = map(cells.example, (quarters, cells.where(_is_date) & ~quarters))
        cells.ask(
            f"quarters such as {shown(quarter)} are mixed with dates such as {shown(other)}. "
            "To fit one kind alone, set the first and last row.",
            cells.choice("Use both kinds", kind=Kind.DATE),
        )


def _read_short_years(cells: ColumnCells) -> None:
    values = cells.values
    if all(form.short_year for form in cells.census.forms if _is_date(form)):
        in_months = cells.census.period is Period.MONTH and not cells.options.date_order
        if in_months and _run_like_days(values):
            example = shown(cells.example(known(values)))
            text = f"{example} could be a month and a year, or a day, which needs its year written."
            cells.ask(text, cells.choice("Month and year", date_order="dmy"))
            return
        _bring_into_one_century(values)
    first, last = _years(np.array([np.fmin.reduce(values), np.fmax.reduce(values)]))
    cells.say(f"two-digit years were read as {first if first == last else f'{first} to {last}'}.")


def _bring_into_one_century(seconds: Floats) -> None:
    """Two-digit years are read as 1969 to 2068, but 67, 68, 69, 70 are four years running."""
    years = np.unique(_years(seconds))
    gaps = np.diff(years)
    is_split = len(gaps) and gaps.max() > years[0] + 100 - years[-1]
    if is_split and (start := years[gaps.argmax() + 1]) >= 2030:
        seconds[seconds >= np.datetime64(str(start), "s").astype(np.int64)] -= _CENTURY


def _run_like_days(seconds: Floats) -> bool:
    """Jan-01, Jan-02 count on within a month, as days would."""
    numbers = _years(seconds) - 2000
    counts_on = (np.diff(_months(seconds) % 12) == 0) & (np.diff(numbers) != 0)
    return (
        len(numbers) > 1 and numbers.min() >= 1 and numbers.max() <= 31 and counts_on.mean() >= 0.5
    )


def are_seasons(cells: ColumnCells) -> bool:
    """2010-11 and 2011-12 are school years, not months, if every cell is like them."""
    if not all(form.may_be_season for form in cells.census.forms if _is_date(form)):
        return False
    seconds = cells.values[cells.where(_is_date)]
    return len(seconds) > 1 and bool((_months(seconds) % 12 == _years(seconds) % 100).all())


def _months(seconds: Floats) -> Rows:
    return seconds[known(seconds)].astype("datetime64[s]").astype("datetime64[M]").astype(np.intp)


def _years(seconds: Floats) -> Rows:
    return _months(seconds) // 12 + 1970
