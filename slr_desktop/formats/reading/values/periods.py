"""Weeks, months and the like that are written without their year, and start again at its end."""

from __future__ import annotations

import re

import numpy as np

from slr_desktop.formats.reading.cells.spelling import MONTHS, shown
from slr_desktop.formats.reading.values.cells import ColumnCells, are_evenly_spaced, known
from slr_desktop.model.numbers import exact
from slr_desktop.model.source import Level
from slr_desktop.model.table import Floats
from slr_desktop.model.variable import YEAR_HEADING

_CYCLES = {
    r"week|wk|woche|kw|semaine": (1, 52, "year"),
    r"month|monat|mois|mes": (1, 12, "year"),
    r"quarter|qtr|quartal": (1, 4, "year"),
    r"hour|stunde": (0, 23, "day"),
    YEAR_HEADING: (0, 99, "century"),
}
"""By heading: the first number, the last, and what they run through."""
_HEADING = re.compile(
    rf"(?i)(?:(?:iso|calendar|fiscal)\W?)?({'|'.join(_CYCLES)})(?:[\W_]?(?:no\.?|num|number|nr\.?))?\W*"
)
_MOST_ROWS_LOOKED_AT = 24


def count_on(cells: ColumnCells, *, is_dated: bool) -> None:
    """Weeks 51, 52, 1, 2 become 51 to 54. Otherwise a rise would read as a fall.

    Where another column gives the year, a formula may need them as written.
    """
    named = _HEADING.fullmatch(cells.name)
    if named is None or cells.options.clock == "as-written":
        return
    first, last, whole = next(
        cycle for name, cycle in _CYCLES.items() if re.fullmatch(name, named[1].lower())
    )
    seen = cells.values[known(cells.values)]
    last += last == 52 and 53 in seen
    if len(seen) < 3 or seen.min() < first or seen.max() > last or (seen % 1).any():
        return
    length = last - first + 1
    if (start := _start_of_run(seen, length)) is None:
        return
    running = cells.choice("Count on past it", clock="running")
    as_written = cells.choice("Take them as written", clock="as-written")
    end, is_unanswered = f"the end of a {whole}", cells.options.clock is None
    if is_unanswered and is_dated:
        cells.say(f"the numbers start again at {end}.", running, level=Level.CAUTION)
    elif is_unanswered and are_evenly_spaced(seen):
        # With every month there, the rows may as well describe the seasons as a run of time.
        cells.ask(f"the numbers could run on past {end}.", running, as_written)
    else:
        cells.values[cells.values < start] += length
        example = f"{exact(seen.min())} is {exact(seen.min() + length)}"
        cells.say(f"the numbers run on past {end}, so {example}.", as_written)


def _start_of_run(seen: Floats, length: int) -> float | None:
    """Where the values go once past the turn in one of their usual steps, forwards or back."""
    for values in (seen, seen[::-1]):
        steps = np.diff(values)
        turns = steps < 0
        if turns.sum() == 1 and values[-1] < values[0]:
            return float(values[0]) if steps[turns] + length <= steps.max() else None
    return None


def names_months(cells: ColumnCells) -> bool:
    """By its first cells, since a column of labels may be long."""
    texts = cells.rows.texts(cells.source, np.flatnonzero(cells.codes)[:_MOST_ROWS_LOOKED_AT])
    months = set(map(_month, texts))
    return len(months) > 2 and None not in months


def number_months(cells: ColumnCells) -> None:
    """Months that follow each other are counted on, year after year."""
    texts, (places,) = cells.rows.distinct([cells.source])
    cells.values[:] = np.array([_month(text) or np.nan for text in texts])[places]
    filled = known(cells.values)
    seen, text = cells.values[filled], "the months were read as numbers"
    steps = np.diff(seen)
    if (steps < 0).any() and (steps % 12 <= 1).all() and cells.options.clock != "as-written":
        cells.values[filled] += 12 * np.cumsum(np.append(0, steps < 0))
        as_written = cells.choice("Each January is 1", clock="as-written")
        cells.say(f"{text} that run on, so the January after {_first(cells)} is 13.", as_written)
    else:
        cells.say(f"{text}, so {_first(cells)} is {exact(seen[0])}.")


def _first(cells: ColumnCells) -> str:
    return shown(cells.example(known(cells.values)))


def _month(text: str) -> int | None:
    return MONTHS.get(text.lower().rstrip("."))
