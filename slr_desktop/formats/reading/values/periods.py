"""Weeks, months and the like that are written without their year, and start again at its end."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slr_desktop.formats.reading.cells.spelling import MONTHS, shown
from slr_desktop.formats.reading.values.cells import ColumnCells, known
from slr_desktop.model.numbers import exact
from slr_desktop.model.source import Level
from slr_desktop.model.table import Column, Floats, Kind, Rows
from slr_desktop.model.variable import YEAR_HEADING, is_year

_MONTHS = (1, 12, "year")
_CYCLES = {
    r"week|wk|woche|kw|semaine": [(1, 52, "year"), (1, 53, "year")],
    r"month|monat|mois|mes": [_MONTHS],
    r"quarter|qtr|quartal": [(1, 4, "year")],
    r"hour|stunde": [(1, 12, "morning"), (0, 23, "day")],
    YEAR_HEADING: [(0, 99, "century")],
}
"""By heading: the first number, the last, and what they run through."""
_HEADING = re.compile(
    rf"(?i)(?:(?:iso|calendar|fiscal)\W?)?({'|'.join(_CYCLES)})(?:[\W_]?(?:no\.?|num|number|nr\.?))?\W*"
)
_MOST_ROWS_LOOKED_AT = 24
_MOST_NEIGHBOURS = 20


class _Run(NamedTuple):
    counted: Floats
    turns: Rows
    """The places after which the numbers start again."""
    is_regular: bool
    has_gap: bool
    """As written, they leave out the middle of the cycle."""


def count_on(cells: ColumnCells, table: Sequence[Column], *, are_months: bool) -> None:
    """Weeks 51, 52, 1, 2 become 51 to 54. Otherwise a rise would read as a fall."""
    answer, cycles = cells.options.clock, [_MONTHS] if are_months else _cycles_of(cells.name)
    if not cycles or answer == "as-written" or (filled := known(cells.values)).sum() < 3:
        return
    seen = cells.values[filled]
    first, last, whole = next(
        (each for each in cycles if each[0] <= seen.min() and seen.max() <= each[1]), (0, 0, "")
    )
    if not whole or (seen % 1).any() or (run := _run_of(seen, last - first + 1)) is None:
        return
    running = cells.choice("Count on past it", clock="running")
    as_written = cells.choice("Take them as written", clock="as-written")
    others = [each for each in table[:_MOST_NEIGHBOURS] if each.values is not cells.values]
    parting = [each for each in others if _changes_only_at(each.values[filled], run.turns)]
    end = f"the end of a {whole}"
    if answer is None and any(is_year(e.name) or e.kind is Kind.DATE for e in others):
        # A formula that joins them to their year needs them as written.
        cells.say(f"the numbers start again at {end}.", running, level=Level.CAUTION)
    elif answer is None and parting:
        return  # Each group has periods of its own.
    elif answer is None and not (run.is_regular and (run.has_gap or are_months)):
        cells.ask(f"the numbers could run on past {end}.", running, as_written)
    else:
        cells.values[filled] = run.counted
        place = int(np.where(run.counted > seen, run.counted, np.inf).argmin())
        example = f"{exact(seen[place])} after it is {exact(run.counted[place])}"
        cells.say(f"the numbers run on past {end}, so {example}.", as_written)


def _cycles_of(heading: str) -> list[tuple[int, int, str]]:
    if (named := _HEADING.fullmatch(heading)) is None:
        return []
    return next(each for name, each in _CYCLES.items() if re.fullmatch(name, named[1].lower()))


def _run_of(seen: Floats, length: int) -> _Run | None:
    """None unless every step back is a short step over the turn. Rows may run either way."""
    for sign in (1, -1):
        steps = sign * np.diff(seen)
        turns = np.flatnonzero(steps < 0)
        if not 0 < len(turns) <= np.count_nonzero(steps > 0):
            continue
        if (over := steps[turns] + length).max() > length / 4:
            continue
        levels = np.unique(seen)
        gaps = np.diff(levels)
        if has_gap := bool(gaps.max() > max(over.max(), length / 4)):
            counted = seen + length * (seen <= levels[gaps.argmax()])
        else:
            rounds = sign * np.cumsum(np.append(0, steps < 0))
            counted = seen + length * (rounds - rounds.min())
        moves = np.diff(counted)
        return _Run(counted, turns, bool(np.ptp(moves[moves != 0]) == 0), has_gap)
    return None


def _changes_only_at(values: Floats, turns: Rows) -> bool:
    return np.array_equal(np.flatnonzero(values[1:] != values[:-1]), turns)


def names_months(cells: ColumnCells) -> bool:
    """By its first cells, since a column of labels may be long."""
    texts = cells.rows.texts(cells.source, np.flatnonzero(cells.codes)[:_MOST_ROWS_LOOKED_AT])
    months = set(map(_month, texts))
    return len(months) > 2 and None not in months


def number_months(cells: ColumnCells) -> None:
    texts, (places,) = cells.rows.distinct([cells.source])
    cells.values[:] = np.array([_month(text) or np.nan for text in texts])[places]
    first = cells.values[known(cells.values)][0]
    example = shown(cells.example(known(cells.values)))
    cells.say(f"the months were read as numbers, so {example} is {exact(first)}.")


def _month(text: str) -> int | None:
    return MONTHS.get(text.lower().rstrip("."))
