"""A column of numbers: its decimal mark, and the codes that stand for a missing value."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import partial

import numpy as np

from slr_desktop.formats.reading.cells.forms import Form
from slr_desktop.formats.reading.cells.spelling import (
    POINT_CURRENCIES,
    is_currency,
    is_footnote_letter,
    shown,
)
from slr_desktop.formats.reading.values.cells import ColumnCells, are_evenly_spaced, known
from slr_desktop.formats.reading.values.census import TYPO_RARITY, is_number
from slr_desktop.model.numbers import counted, exact
from slr_desktop.model.source import Level
from slr_desktop.model.table import Floats, Kind, Mask, Style

_MARK_NAMES = {".": "point", ",": "comma"}
_MARK_LABELS = {".": "Decimal point, as in 1,234.5", ",": "Decimal comma, as in 1.234,5"}
_NINES = [float(f"0{'9' * whole}.{'9' * part}") for whole in range(10) for part in range(5)][2:]
_SIZES = [*_NINES, 6999.0, 7999.0]
_CODES = frozenset([*_SIZES, *(-each for each in _SIZES), -32768.0, -32767.0, -888.0, -8888.0])
_FILLS = r"1\.00e\+(?:20|3\d)|9\.9[0179]e\+3\d|(?:1\.70|3\.40)e\+38"
"""What instruments and array formats write for no value, to three digits."""
_LIKE_SIZE = 5
_PRICE_NAME = r"(?i)price|cost|preis|prix|precio|fee\b|[$€£]"


def read_numbers(cells: ColumnCells, neighbours: Collection[str], separator: str | None) -> Style:
    """`neighbours` holds the decimal marks that the table's columns show."""
    census = cells.census
    mark = cells.options.decimal or _mark(cells, neighbours, separator)
    if mark is None:
        return Style(unit=census.unit)
    if any(form.twofold and form.mark not in ("", mark) for form in census.forms):
        grouped = cells.where(lambda form: form.twofold and form.mark not in ("", mark))
        cells.values[grouped] = np.rint(cells.values[grouped] * 1000)

    def is_read(form: Form) -> bool:
        return census.takes_as_number(form) and (form.twofold or form.mark in ("", mark))

    if not all(map(is_read, census.forms)):
        # Nought is the same in any unit.
        cells.values[~cells.where(is_read) & ~(cells.where(is_number) & (cells.values == 0))] = (
            np.nan
        )
    return Style(decimal=mark if census.marks.matters else None, unit=census.unit)


def _mark(cells: ColumnCells, neighbours: Collection[str], separator: str | None) -> str | None:
    verdict, unit = cells.census.marks, cells.census.unit
    if len(verdict.ways) == 1:
        return verdict.ways[0]
    choices = {mark: cells.choice(label, decimal=mark) for mark, label in _MARK_LABELS.items()}
    twofold = cells.where(lambda form: form.twofold and form.mark)
    if verdict.conflict:
        example = cells.example(twofold if twofold.any() else cells.where(lambda form: form.mark))
        text = f"{shown(example)} is among numbers with both decimal points and decimal commas."
        cells.ask(text, *choices.values())
        return None
    dotted = not any(form.mark == "," for form in cells.census.forms)
    # In 800, 900, 1.000, 1.100 the point may well mark thousands, whatever the separator.
    whole = np.fmax.reduce(cells.values[~twofold], initial=0)
    if dotted and whole >= max(100, 10 * cells.values[twofold].max()):
        separator = ";"
    around = [mark for mark in ".," if mark in neighbours]
    if dotted and "," not in around and unit != "€" and (around or separator == ","):
        return "."
    if len(around) == 1 and not (dotted and separator == ","):
        mark, reason = around[0], f"since other columns have a decimal {_MARK_NAMES[around[0]]}"
    elif not around and unit in POINT_CURRENCIES and separator != ";":
        mark, reason = ".", f"as is usual for {unit}"
    elif not around and dotted and separator != ";" and unit != "€":
        mark, reason = ".", "since no number has a decimal comma"
    else:
        text = f"{shown(cells.example(twofold))} could hold a decimal mark or a thousands mark."
        cells.ask(text, *choices.values())
        return None
    del choices[mark]
    example, value = cells.example(twofold), cells.values[twofold.argmax()]
    value = value if re.search(rf"\d[{mark}]\d", example) else np.rint(value * 1000)
    cells.say(f"{shown(example)} was read as {exact(value)}, {reason}.", *choices.values())
    return mark


def check_letters(cells: ColumnCells) -> None:
    """A letter is a footnote only if it stands apart, on numbers like those that have none."""
    census = cells.census
    units = {form.unit for form in census.forms if census.takes_as_number(form)}
    if not (letters := sorted(filter(is_footnote_letter, units))):
        return
    sizes = np.abs(cells.values)
    bare = sizes[cells.where(lambda form: form.unit not in letters) & (sizes > 0)]
    if len(letters) + bool(len(bare)) < 2:
        return
    for letter in letters:
        chosen = cells.where(partial(_has_unit, letter)) & (sizes > 0)
        is_alike = len(bare) and (
            (chosen & (sizes * _LIKE_SIZE >= bare.min()) & (sizes <= _LIKE_SIZE * bare.max())).any()
        )
        is_joined = any(form.joined and form.unit == letter for form in census.forms)
        if chosen.any() and (is_joined or not is_alike):
            cells.ask(
                f"the “{letter}” of {shown(cells.example(chosen))} could be a footnote, or a unit "
                "that other cells do not have. Units are not converted.",
                cells.choice("Ignore the letters", kind=Kind.NUMBER),
            )
            return


def check_units(cells: ColumnCells) -> None:
    """Leaving out the 820K among millions, or the debits, would leave a biased line."""
    census = cells.census

    def is_foreign(form: Form) -> bool:
        return is_number(form) and not census.takes_as_number(form)

    if cells.is_open or not any(map(is_foreign, census.forms)):
        return
    foreign = cells.where(is_foreign) & ~known(cells.values)
    if (count := int(np.count_nonzero(foreign))) > 1 and count * TYPO_RARITY > census.filled:
        cells.ask(
            f"{count:,} numbers, such as {shown(cells.example(foreign))}, differ from the others "
            "in their unit. Units are not converted, so write them all alike.",
            cells.choice("Leave those out", kind=Kind.NUMBER),
        )


def _has_unit(unit: str, form: Form) -> bool:
    return form.unit == unit


def leave_out_codes(cells: ColumnCells) -> None:
    """A code stands at one end of the values, far from the rest. Its cells keep their text."""
    values, answer = cells.values, cells.options.codes
    ends = {np.fmin.reduce(values), np.fmax.reduce(values)}
    fills = [end for end in ends if abs(end) > 1e19 and re.fullmatch(_FILLS, f"{abs(end):.2e}")]
    if answer == "keep" or not (fills or _CODES & ends):
        return
    ordinary = ~np.isin(values, [*_CODES, *fills]) & ~np.isnan(values)
    if np.count_nonzero(ordinary) < 2:
        return
    rest = values[ordinary]
    if are_evenly_spaced(values):
        return
    is_price = is_currency(cells.census.unit) or re.search(_PRICE_NAME, cells.name) is not None
    for code in np.unique(values[(values < rest.min()) | (values > rest.max())]).tolist():
        coded: Mask = values == code
        count = int(np.count_nonzero(coded))
        odds = _odds(code, count, rest, is_price)
        text = f"{exact(code)} in {counted(count, 'row')}"
        if odds == 2 or (odds and answer == "skip"):
            values[coded], cells.coded = np.nan, cells.coded | coded
            keep = cells.choice(f"Keep {exact(code)} as a number", codes="keep")
            text = f"{text} was left out as a code for a missing value."
            cells.say(text, keep, level=Level.CAUTION)
        elif odds:
            skip = cells.choice(f"Treat {exact(code)} as missing", missing=(exact(code),))
            cells.say(f"{text} was read as a number, but may be a code for a missing value.", skip)


def _odds(code: float, count: int, rest: Floats, is_price: bool) -> int:
    """2 if the number is surely a code, 1 if it may be, and 0 if it is like any other."""
    low, high = float(rest.min()), float(rest.max())
    if abs(code) > 1e19:
        is_round = exact(abs(code)).startswith("1e")
        return (1 if is_round else 2) * (abs(code) > 1e12 * max(-low, high))
    gap, nines = max(low - code, code - high), exact(code).count("9")
    is_far = gap > (3 if count == 1 else 1.5) * (high - low)
    if code < 0:
        is_alone = low >= 0 and (code <= -99 or (nines > 2 and count > 1))
        if is_alone or (is_far and gap > -code / 2 and (code <= -99 or nines > 2 or count > 1)):
            return 2
        return int((is_far and nines > 1) or (count > 1 and low >= 0))
    if not is_far or code < max(9.99, 2 * high):
        return 0
    # Standards of 1, 10, 100 and 999 step on evenly, on a scale of logs.
    steps = np.diff(np.log(np.unique(rest[:1000][rest[:1000] > 0])))
    steps_on = len(steps) > 0 and np.log(code / high) < 2 * np.median(steps)
    is_telling = code > 9999 or (
        not is_price and (code > 999 or (nines > 2 and code > max(10, 5 * high)))
    )
    if is_telling and (count > 1 or not steps_on):
        return 2
    return int(count > 1 or nines > 2)
