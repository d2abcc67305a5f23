"""What a column of times says as a whole: what 1:30 means, and whether the clock goes round."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.values.cells import ColumnCells, known
from slr_desktop.model.numbers import DAY
from slr_desktop.model.table import Floats, Style

_HOUR = 3600
TURNS = {"midnight": DAY, "noon": DAY / 2}
"""Where a clock starts again, and after how many seconds."""
_UNIT_LABELS = {"hours": "Hours and minutes", "minutes": "Minutes and seconds"}
_SAYS_HOURS = (
    r"(?i)h:m(?!m?:)|\b(?:h|hrs?|hours?|utc|gmt)\b|clock|time.of.day|uhrzeit|bedtime"
    r"|sun(?:rise|set)"
)
_SAYS_MINUTES = r"(?i)(?<!:)\b(?:mm?:s|(?:min|minute|sec|second|lap)s?\b|pace)|\(s\)"
_SAYS_DURATION = r"(?i)elapsed|duration|dauer|race|finish|split|\b\d+ ?(?:k|km|m)\b|mile"


class Running(NamedTuple):
    times: Floats
    """Counted on past the turn, so that 0:01 after 23:59 is 24:01."""
    turn: str
    is_sure: bool


def read_times(cells: ColumnCells) -> Style:
    cells.keep_only(lambda form: form.appearance is Appearance.TIME)
    short = cells.where(lambda form: form.clock == "short")
    if short.any():
        example = shown(cells.example(short))
        choices = {way: cells.choice(label, times=way) for way, label in _UNIT_LABELS.items()}
        if (way := cells.options.times or _unit(cells)) is None:
            text = f"{example} could be hours and minutes, or minutes and seconds."
            cells.ask(text, *choices.values())
            return Style()
        del choices[way]
        cells.say(f"{example} was read as {_UNIT_LABELS[way].lower()}.", *choices.values())
        if way == "minutes":
            cells.values[short] /= 60
            return Style(clock="minutes")
    return run_on(cells)


def run_on(cells: ColumnCells) -> Style:
    """Counts on past midnight or noon, where the clock has plainly started again."""
    answer = cells.options.clock
    if answer == "as-written" or (found := _running(cells.values)) is None:
        return Style()
    as_written = cells.choice("Take them as written", clock="as-written")
    if not (found.is_sure or answer):
        count_on = cells.choice("Count on past it", clock="running")
        cells.ask(f"the times could run on past {found.turn}.", count_on, as_written)
        return Style()
    cells.values[:] = found.times
    later = f"{TURNS[found.turn] / _HOUR + 1:.0f}:00"
    cells.say(f"the times run on past {found.turn}, so 1:00 after it is {later}.", as_written)
    return Style(clock=found.turn)


def _unit(cells: ColumnCells) -> str | None:
    """What the 1 of 1:30 counts."""
    styles = {form.clock for form in cells.census.forms if form.appearance is Appearance.TIME}
    if "half" in styles or re.search(_SAYS_HOURS, cells.name):
        return "hours"
    if "lap" in styles or re.search(_SAYS_MINUTES, cells.name):
        return "minutes"
    if styles == {"short", ""}:
        # 59:58 is no time of day, and as minutes it leads up to 1:02:41.
        short = cells.where(lambda form: form.clock == "short")
        longest, next_up = np.fmax.reduce(cells.values[short]), np.fmin.reduce(cells.values[~short])
        if DAY < longest < 60 * _HOUR and _HOUR <= next_up <= 3 * longest / 60:
            return "minutes"
    in_a_day = styles == {"short"} and 8 * _HOUR <= np.fmax.reduce(cells.values) <= DAY
    is_clock = in_a_day and not re.search(_SAYS_DURATION, cells.name)
    return "hours" if is_clock and _follows_a_clock(cells.values) else None


def _follows_a_clock(times: Floats) -> bool:
    """Only a clock starts again after 12 or 24, or is read at set times from some hour on.

    A stopwatch starts near zero, and finishing times are neither round nor evenly spaced.
    """
    if _running(times) is not None:
        return True
    seen = times[known(times)]
    steps = np.diff(seen)
    if len(steps) < 2 or (steps < 0).any():
        return False
    at_set_times = np.ptp(steps) == 0 or not (seen % 300).any()
    return bool(at_set_times and (seen[0] >= 4 * _HOUR or seen[-1] + steps[-1] == DAY))


def _running(times: Floats) -> Running | None:
    """None unless the times could be a clock's that started again."""
    filled = known(times)
    seen = times[filled]
    if len(seen) < 2 or (low := seen.min()) < 0 or (high := seen.max()) > DAY:
        return None
    turn = "noon" if low >= _HOUR and 10 * _HOUR <= high < 13 * _HOUR else "midnight"
    length, result = TURNS[turn], times.copy()
    for sign, start in ((1, low), (-1, high)):
        steps = sign * np.diff(seen)
        turns = steps < 0
        longest = (steps + turns * length).max()
        # Rows that begin at the earliest time may be several groups, each of one day.
        is_sure = turn == "midnight" and longest <= DAY / 4 and seen[0] != start
        if turns.any() and (is_sure or (longest < length / 2 and turns.mean() < 0.5)):
            rounds = sign * np.cumsum(np.concatenate([[0], turns]))
            result[filled] += (rounds - rounds.min()) * length
            return Running(result, turn, bool(is_sure))
    # In no order, like bedtimes: close around midnight, with half the day empty.
    if len(seen) > 2 and high - low > 20 * _HOUR:
        ordered = np.sort(seen)
        if (gaps := np.diff(ordered)).max() > DAY / 2:
            result[times <= ordered[gaps.argmax()]] += DAY
            return Running(result, turn, False)
    return None
