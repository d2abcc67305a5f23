"""The one place where values become text."""

import math
from datetime import datetime, timedelta

import numpy as np

from slr_desktop.model.table import Column, Kind, Period, Rows

UNDEFINED = "undefined"
DAY = 86_400.0
EPOCH = datetime(1970, 1, 1)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SMALLEST_P = 1e-300
LARGEST_VALUE = 1e100
"""Sums of the squares of larger numbers could overflow."""


def magnitude(value: float) -> int:
    """The power of ten of the first digit."""
    return math.floor(math.log10(abs(value))) if value else 0


def number(value: float | None, digits: int = 5, step: float = 0, *, padded: bool = False) -> str:
    """At least `digits` significant digits, and as many more as it takes to show `step`.

    `padded` keeps trailing zeros, so that a changing number keeps its width.
    """
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    power = magnitude(value)
    if step:
        digits = max(digits, power - magnitude(step) + 1)
    if digits > 15:
        return exact(value)
    if -5 < power < 15:
        text, exponent = f"{value:.{max(digits - 1 - power, 0)}f}", ""
    else:
        text, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    if "." in text and not padded:
        text = text.rstrip("0").rstrip(".")
    return f"{text}e{int(exponent)}" if exponent else text


def rounded(value: float | None, digits: int) -> str:
    """To just so many significant digits, with zeros for the rest of a whole number."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    return number(float(f"{value:.{digits - 1}e}"), digits, padded=True)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    text, _, exponent = repr(float(value) + 0.0).partition("e")
    text = text.removesuffix(".0")
    return f"{text}e{int(exponent)}" if exponent else text


def share(value: float | None, digits: int = 4, *, padded: bool = False) -> str:
    """A number such as r or R², which shows as 1 only when it is 1."""
    gap = 1 - abs(value) if value is not None else 0
    return number(value, digits, gap if gap > 0 else 0, padded=padded)


def percent(value: float, digits: int = 3) -> str:
    return f"{number(100 * value, digits, 100 * abs(1 - value))}%"


def level_text(level: float) -> str:
    return f"{number(100 * level, 12)}%"


def p_value(p: float | None) -> str:
    if p is not None and p < _SMALLEST_P:
        return f"< {exact(_SMALLEST_P)}"
    return number(p, 3, padded=True)


def p_text(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the names within as they are."""
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def row_list(rows: Rows, most: int = 8) -> str:
    """Rows as people count them: “row 3”, “rows 1, 4 and 14–60”. A run counts as one of `most`."""
    starts = np.flatnonzero(np.diff(rows, prepend=-2) != 1)[: most + 1].tolist()
    names, named = list[str](), 0
    for start, stop in zip(starts[:most], [*starts[1:], len(rows)], strict=False):
        first, last = int(rows[start]) + 1, int(rows[stop - 1]) + 1
        names += [f"{first}–{last}"] if last - first > 1 else map(str, range(first, last + 1))
        named = stop
    return f"row{'s' if len(rows) > 1 else ''} {listed(names, len(names) + len(rows) - named)}"


def listed(names: list[str], count: int) -> str:
    """“a, b and c”, or “a, b and 5 more” if the `count` is larger."""
    names = names + ([f"{count - len(names):,} more"] if count > len(names) else [])
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def date_text(seconds: float, period: Period = Period.DAY) -> str:
    try:
        moment = EPOCH + timedelta(seconds=seconds)
    except (OverflowError, ValueError):
        return "beyond the calendar"
    if seconds % DAY:
        text = moment.isoformat(" ")
        return text.rstrip("0") if moment.microsecond else text
    if moment.day == 1 and period is Period.MONTH:
        return f"{_MONTHS[moment.month - 1]} {moment.year}"
    if moment.day == 1 and period is Period.QUARTER and moment.month % 3 == 1:
        return f"{moment.year} Q{moment.month // 3 + 1}"
    return moment.date().isoformat()


def time_text(seconds: float) -> str:
    minutes, rest = divmod(round(abs(seconds), 6), 60)
    hours, minutes = divmod(int(minutes), 60)
    clock = f"{hours}:{minutes:02}:{rest:09.6f}".rstrip("0").rstrip(".")
    return f"-{clock}" if seconds < 0 else clock


def value_text(value: float, kind: Kind, period: Period = Period.DAY) -> str:
    """A data value in full, in the form in which it can be typed back."""
    if not math.isfinite(value):
        return UNDEFINED
    if kind is Kind.DATE:
        return date_text(value, period)
    return time_text(value) if kind is Kind.TIME else exact(value)


def cell_text(column: Column, row: int) -> str:
    value = float(column.values[row])
    if math.isnan(value):
        return column.unreadable.get(row, "")
    if column.kind is Kind.TEXT:
        return column.labels[int(value)]
    return value_text(value, column.kind, column.style.period)
