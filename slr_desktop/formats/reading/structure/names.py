"""Column names and units, from the rows above the data."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from slr_desktop.formats.reading.cells.spelling import is_unit

Row = list[str]


def padded(row: Sequence[str], width: int) -> Row:
    return [*row[:width], *[""] * (width - len(row))]


def is_units_row(row: Row, columns: Iterable[int]) -> bool:
    cells = [row[index] for index in columns if index < len(row) and row[index]]
    return bool(cells) and 2 * sum(map(is_unit, cells)) >= len(cells) + (len(cells) == 2)


def _names_each(row: Row, columns: Sequence[int]) -> bool:
    cells = [row[index] for index in columns if index or row[index]]
    return all(cells) and len(set(cells)) == len(cells)


def pick_names_row(stack: Sequence[Row], columns: Sequence[int]) -> int:
    """Of consecutive rows of words, the one with the names: groups are above it, units below."""
    rows = [index for index, row in enumerate(stack) if not is_units_row(row, columns)]
    complete = [index for index in rows if _names_each(stack[index], columns)]
    if complete:
        return complete[-1]
    # Under a row of groups, names may look like units: t, V.
    return len(stack) - 1 if _names_each(stack[-1], columns) or not rows else rows[-1]


def with_groups(names: Row, groups: Row, everywhere: bool = False) -> Row:
    """A group's name stands over its first column, and is added where a name needs it."""
    counts = Counter(names)
    spread: Iterable[str] = accumulate(groups, lambda left, group: group or left)
    return [
        f"{group} {name}".strip() if name and (everywhere or counts[name] > 1) else name or own
        for name, own, group in zip(names, groups, spread, strict=True)
    ]


def bare_unit(cell: str) -> str:
    unit = re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell).strip()
    return "" if unit in ("-", "1") else unit


def with_unit(name: str, unit: str) -> str:
    is_said = name == unit or name.endswith((f"({unit})", f"[{unit}]"))
    return f"{name} ({unit})" if name and unit and not is_said else name


def distinct_names(names: Sequence[str], has_header: bool) -> list[str]:
    if not has_header and len(names) == 2:
        return ["x", "y"]
    tidy = [
        unicodedata.normalize("NFC", " ".join(name.split())) or f"Column {number}"
        for number, name in enumerate(names, 1)
    ]
    # Names are looked up whatever their case. No copy keeps a shared name, so none is picked by it.
    counts, copies = Counter(name.casefold() for name in tidy), Counter[str]()
    result = []
    for name in tidy:
        key, unique = name.casefold(), name
        while counts[key] > 1 and unique.casefold() in counts:
            copies[key] += 1
            unique = f"{name} ({copies[key]})"
        result.append(unique)
    return result
