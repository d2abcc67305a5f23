"""Numbers that spell dates or clock times, such as 20240131 or 0855.

They stay numbers unless a heading or a true run of the calendar says otherwise. Evenly spaced
numbers never get another slope, whatever their heading.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from slr_desktop.formats.reading.cells.dates import day_seconds
from slr_desktop.formats.reading.values.cells import ColumnCells, are_evenly_spaced, known
from slr_desktop.formats.reading.values.clocks import run_on
from slr_desktop.model.numbers import DAY, date_text, exact, time_text
from slr_desktop.model.table import Floats, Kind, Period, Style

SPREADSHEET_EPOCH = -25_569
"""The day from which spreadsheets count, in days since 1970."""
_YEARS = 1800, 2200
_SERIALS = 18_263, 54_789
"""A spreadsheet's numbers for the days of 1950 to 2049."""
_DATE_NAME = (
    r"(?i)(?<![a-z])(?<!to )(?:date|datum|fecha)(?![a-z])|yyyy"
    r"|^(?:(?:year|yr)\W?)?(?:month|monat|mois|quarter|quartal|qtr|trimestre)$|^ym$"
)
_WEEK_NAME = r"(?i)(?<!per )week(?!ly)|woche|semaine|\bwk\b|yyww"
_TIME_NAME = r"(?i)(?<![a-z])(?:time|zeit|uhrzeit|heure)(?![a-z])"
_UNIT_IN_NAME = r"(?i)[(\[](?!yy|hh|utc|gmt|local)[^)\]]+[)\]]|[/_ ](?:m?s|secs?|min|h|days?)$"


class _Calendar(NamedTuple):
    seconds: Floats
    period: Period
    needs_name: bool = False


def read_lookalikes(cells: ColumnCells, wanted: Kind | None) -> tuple[Kind, Style] | None:
    """Turns the values into dates or times if that is what they are, or what is `wanted`."""
    first = np.fmin.reduce(cells.values[:99])
    is_named = re.search(f"{_DATE_NAME}|{_TIME_NAME[4:]}|hhmm", cells.name)
    if not wanted and not (is_named or first >= _YEARS[0]):
        return None
    if not known(cells.values).any():
        return None
    if not wanted and (cells.census.unit or re.search(_UNIT_IN_NAME, cells.name)):
        return None
    as_date = None if wanted is Kind.TIME else _as_dates(cells, wanted is Kind.DATE)
    return as_date or (None if wanted is Kind.DATE else _as_times(cells, wanted is Kind.TIME))


def _as_dates(cells: ColumnCells, is_wanted: bool) -> tuple[Kind, Style] | None:
    values, is_named = cells.values, re.search(_DATE_NAME, cells.name) is not None
    # Most columns of numbers are ruled out by their first few.
    may_spell = not known(values[:99]).any() or next(_calendars(values[:99]), None)
    found = next(_calendars(values), None) if may_spell else None
    says_weeks = re.search(_WEEK_NAME, cells.name) is not None
    if (says_weeks or found is None) and (weeks := _weeks(values, says_weeks)):
        found, is_named = weeks, says_weeks
    offer = cells.choice("Read as dates", kind=Kind.DATE)
    example = exact(values[known(values).argmax()])
    if found is None:
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        if not is_wanted and not (is_named and _SERIALS[0] < low and high < _SERIALS[1]):
            return None
        days = np.where((values >= 1) & (values < 2_958_466), values + SPREADSHEET_EPOCH, np.nan)
        found = _Calendar(np.round(days * DAY, 3), Period.DAY)
    elif not is_wanted:
        numbers, seconds = np.unique(values[known(values)]), np.unique(found.seconds[known(values)])
        is_even = are_evenly_spaced(numbers)
        if is_named and is_even and not np.array_equal(np.diff(seconds), np.diff(numbers) * DAY):
            cells.say("the evenly spaced numbers were read as numbers, not as dates.", offer)
            return None
        if not is_named and (is_even or found.needs_name or not _is_run(seconds, found.period)):
            return None
    read = date_text(found.seconds[known(values).argmax()], found.period)
    values[:] = found.seconds
    cells.say(f"{example} was read as {read}.", cells.choice("Just numbers", kind=Kind.NUMBER))
    return Kind.DATE, Style(period=found.period)


def _calendars(values: Floats) -> Iterator[_Calendar]:
    """The ways in which every value is a date."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)

    def are_years(scale: float) -> bool:
        return bool(_YEARS[0] * scale <= low and high < _YEARS[1] * scale)

    spelled: list[tuple[Floats, Period, bool]] = []
    if are_years(10**4):
        spelled.append((values, Period.DAY, False))
    elif are_years(100):
        spelled.append((values * 100 + 1, Period.MONTH, False))
    elif are_years(1):
        year, part = np.divmod(values, 1)
        quarter = np.where(np.abs(part * 10 - np.rint(part * 10)) < 1e-6, np.rint(part * 10), 0)
        spelled.append((year * 10**4 + (3 * quarter - 2) * 100 + 1, Period.QUARTER, False))
        spelled.append((values * 10**4 + 1, Period.MONTH, True))
    elif low > 1 and high < 13:
        spelled.append((values % 1 * 10**8 + values // 1 * 100 + 1, Period.MONTH, True))
    for digits, period, needs_name in spelled:
        whole = np.rint(digits)
        year = np.where(
            (whole >= _YEARS[0] * 10**4) & (whole < _YEARS[1] * 10**4), whole // 10**4, 0
        )
        seconds = day_seconds(year, whole // 100 % 100, whole % 100)
        if np.array_equal(known(seconds) & (np.abs(digits - whole) < 1e-4), known(values)):
            yield _Calendar(seconds, period, needs_name)


def _weeks(values: Floats, is_named: bool) -> _Calendar | None:
    """The Mondays of 202352 and 202401. Within one year, the numbers count the weeks well."""
    first, last = np.fmin.reduce(values) // 100, np.fmax.reduce(values) // 100
    if not _YEARS[0] <= first < last < _YEARS[1]:
        return None
    year, week = np.divmod(values, 100)
    if ((week > 53) | (week < 1) | (week % 1 > 0)).any() or not (is_named or 52 in week):
        return None
    # Week 1 holds 4 January, and day 0 was a Thursday.
    fourth = day_seconds(year, 1, 4) / DAY
    return _Calendar((fourth - (fourth + 3) % 7 + 7 * (week - 1)) * DAY, Period.DAY)


def _is_run(seconds: Floats, period: Period) -> bool:
    """Whether the dates follow each other on the calendar, where the numbers jump."""
    moments = seconds.astype("datetime64[s]")
    steps = np.diff(moments.astype("datetime64[D]" if period is Period.DAY else "datetime64[M]"))
    sizes, counts = np.unique(steps.astype(np.intp), return_counts=True)
    if len(steps) < (4 if period is Period.QUARTER else 3) or counts.max() < 2 * len(steps) / 3:
        return False
    wider = moments[[0, -1]].astype("datetime64[M]" if period is Period.DAY else "datetime64[Y]")
    is_close = sizes[counts.argmax()] <= (31 if period is Period.DAY else 3)
    return bool(is_close and wider[0] != wider[1])


def _as_times(cells: ColumnCells, is_wanted: bool) -> tuple[Kind, Style] | None:
    values, filled = cells.values, known(cells.values)
    if not is_wanted and not re.search(f"{_TIME_NAME}|hhmm", cells.name):
        return None
    hours, minutes = np.divmod(values, 100)
    is_time = (values >= 0) & (values <= 2400) & (minutes < 60) & (values % 1 == 0)
    times = np.where(is_time, hours * 3600 + minutes * 60, np.nan)
    if not is_wanted:
        numbers = np.unique(values[filled])
        if len(numbers) < 3 or (is_time != filled).any() or are_evenly_spaced(numbers):
            return None
        has_zeros = all(
            len(text) == 4 for text in cells.rows.texts(cells.source, np.flatnonzero(filled)[:99])
        )
        is_said = "hhmm" in cells.name.lower() or (has_zeros and numbers[0] < 1000)
        is_run = len(numbers) > 3 and np.ptp(np.diff(times[filled]) % DAY) == 0
        if not is_said and not (is_run and numbers[0] >= 100):
            if is_run:
                offer = cells.choice("Read as clock times", kind=Kind.TIME)
                cells.say("the values were read as numbers, not as hours and minutes.", offer)
            return None
    first = int(filled.argmax())
    if is_time[first]:
        text = f"{exact(values[first])} was read as the time {time_text(times[first])[:-3]}."
        cells.say(text, cells.choice("Just numbers", kind=Kind.NUMBER))
    values[:] = times
    return Kind.TIME, run_on(cells)
