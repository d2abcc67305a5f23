"""Dates, months, quarters and times as people write them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance, Characters, Form, Spelling, integers
from slr_desktop.formats.reading.cells.spelling import MONTHS
from slr_desktop.model.numbers import DAY
from slr_desktop.model.table import Floats, Period

_FIRST_SHORT_YEAR = 69  # as in POSIX: 69 is 1969 and 68 is 2068
_CLOCK = (
    r"(?P<hour>\d{1,11})(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:[.,](?P<fraction>\d{1,15}))?"
    r"|(?= ?[ap]))(?: ?(?P<half>[ap])\.?m\.?)?"
)
_ZONE = r" ?(?:z|utc|gmt|(?P<east>[+-])(?P<zone_hour>\d\d)(?::?(?P<zone_minute>\d\d))?)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_AND = r"(?:[-/. ]|[.,] )"
_NAME = r"(?P<name>[a-zäéû]{3,10})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR, _LONG_YEAR = r"(?P<year>\d{4}|\d\d)", r"(?P<year>\d{4})"
_CALENDARS = (
    rf"{_LONG_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<middle>\d\d?)(?P=mark) ?{_YEAR}",
    rf"{_DAY}{_AND}{_NAME}{_AND}{_YEAR}",
    rf"{_NAME}{_AND}{_DAY}{_AND}{_YEAR}",
    rf"{_LONG_YEAR}{_AND}{_NAME}(?:{_AND}{_DAY})?",
    # Spreadsheets write a month as Jan-24, but Jan 24 and 24-Jan are days without a year.
    rf"{_NAME}(?:-|{_AND}(?=\d{{4}})){_YEAR}",
    rf"{_LONG_YEAR}(?:[-/]|[-/ ]?m)(?P<month>\d\d?)",
    rf"(?P<month>\d\d?)[-/]{_LONG_YEAR}",
    rf"{_LONG_YEAR}[-/ ]?q(?P<quarter>\d)",
    rf"q(?P<quarter>\d)[-/ ]?{_LONG_YEAR}",
)
ANY_DATE_OR_TIME = (
    rf"(?i:\s*(?:{_WEEKDAY}(?:{'|'.join(_CALENDARS)})(?:(?:t|,? +){_CLOCK}(?:{_ZONE})?)?"
    rf"|-?{_CLOCK})\s*)"
)
"""Its groups repeat, so it is for `sieve` alone."""
# Until its column settles the order, 01/02/2024 is held as one number with room for each field.
_FIELD, _ROOM, _BASE_YEAR = 32, 3 * DAY, 2000

Fields = Callable[[str], Floats]
"""By a group's name, the number that it holds in each cell; 0 if the group is absent."""


def date_spelling(text: str) -> Spelling | None:
    # 2024M2 is a month, but 1500 m2 is an area.
    if re.search(r"\d ?m\d", text):
        return None
    text = text.lower()
    calendar = next(filter(None, (re.match(pattern, text) for pattern in _calendars())), None)
    if calendar is None:
        return None
    clock = re.compile(rf"(?:(?:t|,? +){_CLOCK}(?:{_ZONE})?)?\s*").fullmatch(text, calendar.end())
    has = {name: value for name, value in calendar.groupdict().items() if value}
    if clock is None or has.get("name", "jan") not in MONTHS:
        return None
    is_day = "day" in has or "first" in has
    form = Form(
        Appearance.DATE,
        twofold="first" in has,
        period=Period.DAY if is_day else Period.QUARTER if "quarter" in has else Period.MONTH,
        short_year=len(has["year"]) == 2,
        zoned=bool(clock["east"]),
        may_be_season=re.fullmatch(r"\s*\d{4}[-/]\d\d\s*", text) is not None,
    )

    def read(cells: Characters) -> Floats:
        field = _fields(cells, calendar, clock)
        year, within_day = field("year"), _clock_seconds(field, clock) if clock["hour"] else 0.0
        within_day = np.where(within_day <= DAY, within_day, np.nan)
        if form.zoned:
            offset = 3600 * field("zone_hour") + 60 * field("zone_minute")
            within_day -= np.where(offset < DAY, offset, np.nan) * int(f"{clock['east']}1")
        if form.short_year:
            year = full_year(year)
        if form.twofold:
            return _held(field("first"), field("middle"), year) + within_day
        month = MONTHS[has["name"]] if "name" in has else field("month")
        if "quarter" in has:
            month = 3 * field("quarter") - 2
        elif not is_day and "name" not in has:
            year = np.where((year >= 1500) & (year < 2500), year, 0)
        return day_seconds(year, month, field("day") if is_day else 1) + within_day

    return Spelling(form, read)


def time_spelling(text: str) -> Spelling | None:
    """`1:30` is read as hours and minutes, and its column may say otherwise."""
    clock = re.fullmatch(rf"\s*(?P<minus>-?){_CLOCK}\s*", text.lower())
    if clock is None:
        return None
    style = "half" if clock["half"] else "" if clock["second"] else "short"
    if style == "short" and clock["fraction"]:
        style = "lap"
    sign = -1 if clock["minus"] else 1
    return Spelling(
        Form(Appearance.TIME, clock=style),
        lambda cells: sign * _clock_seconds(_fields(cells, clock), clock),
    )


@cache
def _calendars() -> list[str]:
    return [rf"\s*{_WEEKDAY}{pattern}(?![\d:])" for pattern in _CALENDARS]


def _fields(cells: Characters, *matches: re.Match[str]) -> Fields:
    spans = {
        name: range(*match.span(name))
        for match in matches
        for name, text in match.groupdict().items()
        if text and text.isdigit()
    }
    numbers = dict(zip(spans, integers(cells, *spans.values()), strict=True))
    return lambda name: numbers[name] if name in numbers else np.zeros(len(cells))


def _clock_seconds(field: Fields, clock: re.Match[str]) -> Floats:
    hour, minute, second = field("hour"), field("minute"), field("second")
    valid = (minute < 60) & (second < 61)
    if clock["half"]:
        valid &= (hour >= 1) & (hour <= 12)
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    seconds = hour * 3600 + minute * 60 + second
    if fraction := clock["fraction"]:
        whole = seconds if clock["second"] else hour * 60 + minute
        seconds = whole + field("fraction") / 10 ** len(fraction)
    return np.where(valid, seconds, np.nan)


def full_year(short: Floats) -> Floats:
    return short + np.where(short >= _FIRST_SHORT_YEAR, 1900, 2000)


@cache
def _month_starts() -> Floats:
    """In days since 1970, from January of the year 0."""
    months = np.arange(-1970 * 12, (10_000 - 1970) * 12 + 1).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(float)


def day_seconds(year: Floats, month: Floats | int, day: Floats | int) -> Floats:
    """The start of each day, or NaN where the calendar has no such day."""
    valid = (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, year * 12 + month - 1, 0).astype(np.intp)
    days = _month_starts()[months] + day - 1
    return np.where(valid & (days < _month_starts()[months + 1]), days * DAY, np.nan)


def _held(first: Floats, middle: Floats, year: Floats) -> Floats:
    key = ((year - _BASE_YEAR) * _FIELD + middle) * _FIELD + first
    valid = (first < _FIELD) & (middle < _FIELD) & (np.minimum(first, middle) <= 12)
    return np.where(valid, key * _ROOM + DAY, np.nan)


def in_each_order(held: Floats, short_year: bool) -> dict[str, Floats]:
    """Twofold dates by date order, with NaN where a cell is no date in that order."""
    key = np.floor(held / _ROOM)
    within_day = held - key * _ROOM - DAY
    # A long column names few days, so each is worked out once.
    keys = np.arange(key.min(), key.max() + 1) if len(key) > np.ptp(key) else key
    year, rest = np.divmod(keys, _FIELD**2)
    middle, first = np.divmod(rest, _FIELD)
    year += _BASE_YEAR
    days = {"dmy": day_seconds(year, middle, first), "mdy": day_seconds(year, first, middle)}
    if short_year:
        days["ymd"] = day_seconds(full_year(first), middle, year % 100)
    places = slice(None) if keys is key else (key - keys[0]).astype(np.intp)
    return {order: seconds[places] + within_day for order, seconds in days.items()}
