"""The prediction box: one value, a list or a range."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal

import numpy as np

from slr_desktop.formats.reading.cells.lists import could_be_list, split_list
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.typed.cells import keeping_its_kind, read_cells
from slr_desktop.model.errors import InputError
from slr_desktop.model.table import Column, Floats, Kind, Period

MAX_VALUES = 10_000

_RANGE = re.compile(r"(?i)\s*(?:\.{2,3}|…)\s*|\s+to(?:\s+|$)")
_DASHED = r"(?<=\w) [-–] (?=\w)"
_STEP = re.compile(r"(?i)\s+(?:step|by|every)(?:\s+|$)")
_EXAMPLES = {
    Kind.NUMBER: "75, or 6, 7, 8, or 0 to 1 step 0.1",
    Kind.DATE: "2024-02-01, or 2024-01-01 to 2024-06-30 step 2 weeks",
    Kind.TIME: "1:05:00, or 9:00 to 17:00 step 30 minutes",
}
_SECONDS = {"second": 1, "sec": 1, "s": 1, "minute": 60, "min": 60, "hour": 3600, "h": 3600}
_SECONDS |= {"day": 86_400, "d": 86_400, "week": 604_800, "w": 604_800}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "y": 12}
_NUMBER = Column("", np.zeros(1))


def read_values(text: str, like: Column) -> Floats:
    if not text.strip():
        return np.empty(0)
    if like.kind is Kind.TEXT:
        raise InputError(f"Column {shown(like.name)} holds text, not values.")
    if len(text) > 100 * MAX_VALUES:
        raise _too_many()
    like = keeping_its_kind(like)
    span, *steps = _STEP.split(text.strip(), maxsplit=1) if len(text) < 200 else [""]
    span = re.sub(_DASHED, " to ", span)
    if like.kind is Kind.NUMBER:
        span = re.sub(r"^([\d.,]+)[-–]([\d.,]+)$", r"\1 to \2", span)
    if len(ends := _RANGE.split(span)) == 2:
        if not all(ends) or steps == [""]:
            raise InputError(f"Finish the range, like {_EXAMPLES[like.kind].rpartition('or ')[2]}.")
        start, stop = _read_all(ends, like).tolist()
        if not steps and like.kind is Kind.DATE:
            steps = [_usual_step(ends, like)]
        return _range(start, stop, steps[0] if steps else None, like)
    items = split_list(text.strip().removeprefix("[").removesuffix("]"))
    if len(items) > MAX_VALUES:
        raise _too_many()
    if len(items) == 1 and could_be_list(item := items[0], like.style.decimal):
        number = item.replace(",", "." if item.count(",") == 1 else "")
        raise InputError(
            f"{shown(item)} could be one number or a list. "
            f"Write {number} or {item.replace(',', ', ')}."
        )
    return _read_all(items or [text], like)


def _too_many() -> InputError:
    return InputError(f"That is more than {MAX_VALUES:,} values. Take fewer, or a larger step.")


def _read_all(items: list[str], like: Column) -> Floats:
    values = read_cells(items, like).values
    if np.isnan(values).any():
        item = items[int(np.isnan(values).argmax())]
        raise InputError(f"{shown(item)} is not a {like.kind}. Try {_EXAMPLES[like.kind]}.")
    return values


def _usual_step(ends: list[str], like: Column) -> str:
    """A month from Jan 2027 to Jun 2027; else the period that the column's dates lie apart."""
    for period in (like.style.period, read_cells(ends, like.blank(0)).style.period):
        if period != Period.DAY:
            return Period(period).value
    seconds = np.unique(like.values[:1000][~np.isnan(like.values[:1000])])
    if len(seconds) < 3 or (seconds % _SECONDS["day"]).any():
        return "day"
    days = seconds.astype("datetime64[s]").astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    if (
        np.ptp((days - months).astype(int)) == 0
        or ((days + 1).astype("datetime64[M]") > months).all()
    ):
        return f"{np.gcd.reduce(np.diff(months).astype(int))} months"
    return "day" if (np.diff(days).astype(int) % 7).any() else "week"


def _range(start: float, stop: float, step: str | None, like: Column) -> Floats:
    if like.kind is Kind.NUMBER:
        return _counted(start, stop, _exact(_read_all([step or "1"], like)[0]))
    if step is None and like.kind is Kind.TIME:
        whole = (unit for unit in ("hour", "minute") if (stop - start) % _SECONDS[unit] == 0)
        step = next(whole, "second")
    amount, unit = _amount_and_unit(step or "1", like)
    if unit in _SECONDS:
        return _counted(start, stop, _exact(amount) * _SECONDS[unit])
    if amount % 1:
        raise InputError(f"The step must be a whole number of {unit}s.")
    return _monthly(start, stop, abs(int(amount)) * _MONTHS[unit])


def _amount_and_unit(step: str, like: Column) -> tuple[float, str]:
    if ":" in step:
        return _read_all([step], replace(like, kind=Kind.TIME, values=np.zeros(1)))[0], "second"
    word = re.search(r"[A-Za-z]*$", step)
    unit = word[0].lower() if word else ""
    amount = _read_all([step[: len(step) - len(unit)].strip() or "1"], _NUMBER)[0]
    units = {**_SECONDS, **_MONTHS} if like.kind is Kind.DATE else _SECONDS
    if not unit and like.kind is Kind.DATE:
        unit = Period(like.style.period).value
    unit = unit if unit in units or len(unit) < 3 else unit.removesuffix("s")
    if unit not in units:
        names = ", ".join(f"{name}s" for name in units if len(name) > 3 or name == "day")
        raise InputError(f"Give the step in one of {names}.")
    return amount, unit


def _exact(value: float) -> Decimal:
    """The decimal that was typed, so that three steps of 0.1 make 0.3."""
    return Decimal(repr(float(value)))


def _counted(start: float, stop: float, step: Decimal) -> Floats:
    if not step:
        raise InputError("The step cannot be zero.")
    first, length = _exact(start), _exact(stop) - _exact(start)
    step = step.copy_sign(length)
    if length / step >= MAX_VALUES:
        raise _too_many()
    return np.array([float(first + index * step) for index in range(int(length / step) + 1)])


def _monthly(start: float, stop: float, months: int) -> Floats:
    """The same day of each month, or its last day where the month is shorter."""
    if not months:
        raise InputError("The step cannot be zero.")
    first, last = np.array([start, stop]).astype("datetime64[s]").astype("datetime64[M]")
    length = int((last - first).astype(int))
    months = min(months, abs(length) + 1)
    stepped = first + np.arange(0, abs(length) + 1, months) * (1 if length >= 0 else -1)
    starts, ends = ((stepped + add).astype("datetime64[s]").astype(float) for add in (0, 1))
    days, within_day = divmod(start - starts[0], _SECONDS["day"])
    values = np.minimum(starts + days * _SECONDS["day"], ends - _SECONDS["day"]) + within_day
    inside: Floats = values[(values >= min(start, stop)) & (values <= max(start, stop))]
    if len(inside) > MAX_VALUES:
        raise _too_many()
    return inside
