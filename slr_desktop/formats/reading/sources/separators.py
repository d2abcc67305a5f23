"""Finds what separates the cells: the candidate that leaves the most text as whole values."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.lexing import appearance_of
from slr_desktop.formats.reading.sources.splitting import commonest, split_rows
from slr_desktop.model.read_options import BLANKS, SPACED, WIDE_BLANKS

ONE_COLUMN = "\t"
"""Text without tabs, cut at its tabs."""

_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 600
_SHAPE = str.maketrans("012345678", "9" * 9)
_PREFERRED = ("\t", ";", "|", ",", WIDE_BLANKS, BLANKS)
_RUN_TOGETHER = r"(?![^A-Za-z]*[A-Za-z])\D*\d[^\s;|]*[\s;|]\D*\d"


@dataclass(frozen=True)
class _Trial:
    separator: str
    width: int = 0
    explained: int = 0
    """Letters and digits inside values, on the rows of the usual width."""
    clean_rows: int = 0
    """Rows with two values or more, and no cell that looks like several run together."""


def find_separator(lines: Sequence[str], *, column_likely: bool = False) -> str:
    """`column_likely` takes lines like `1,5` for one column of numbers, not two."""
    if lines and (declared := re.match(r'(?i)"?sep=([\t -~])"?[,;\t]*$', lines[0])):
        return declared[1] if declared[1] != '"' else ","
    if mark := _of_plain_table(lines[:_SAMPLE_LINES]):
        return mark
    lines = [line[:_SAMPLE_CHARACTERS] for line in lines]
    uncommented = [line for line in lines if not re.match(r"\s*(?:#|//)", line)]
    if any(re.search(r"\d", line) for line in uncommented):
        lines = uncommented
    if len(lines) > 2 * _SAMPLE_LINES:
        lines = [*lines[:_SAMPLE_LINES], *lines[-_SAMPLE_LINES:]]
    text = "\n".join(lines)
    present = [mark for mark in _PREFERRED if mark == ONE_COLUMN or mark in text]
    if "\t" in text and BLANKS not in present:
        present.append(BLANKS)
    trials = [_try(split_rows(lines, mark), mark) for mark in present]
    whole = trials[0]
    marked = max(trial.clean_rows for trial in trials if trial.separator not in SPACED)
    # Blanks also cut labels apart and find numbers in them, so a mark that works comes first.
    trials = [
        trial
        for trial in trials
        if trial.separator not in SPACED
        or (trial.clean_rows > 1.25 * marked if marked or column_likely else trial.width > 1)
    ]
    best = max(trials, key=lambda trial: (trial.explained, trial.width > 1))
    if not best.explained:
        return ONE_COLUMN if column_likely else max(present[:4], key=_first_line(lines).count)
    if whole.width == 1 and whole.explained >= best.explained and best.width > 1:
        rows = split_rows(lines, best.separator)
        # Spreadsheets copy 1,5 and dates with times from one column, but hardly ever 50 150.
        likely = column_likely and (best.separator == "," or ":" in text)
        if _is_one_column(rows, likely):
            return ONE_COLUMN
    return best.separator


def _of_plain_table(lines: Sequence[str]) -> str | None:
    """A row of names over rows with as many cells needs no trial."""
    if len(lines) < 3 or not re.match(r'"?[^\W\d]', lines[0]):
        return None
    mark = next((mark for mark in _PREFERRED[:4] if mark in lines[0]), None)
    if mark is None or any(line.count(mark) != lines[0].count(mark) for line in lines):
        return None
    body = "\n".join(line[:_SAMPLE_CHARACTERS] for line in lines[1:])
    others = "".join(_PREFERRED[: _PREFERRED.index(mark)])
    has_rival = re.search(rf"[{others}:=]|\d +[-+.]?\d", body)
    return mark if re.search(r"\d", body) and not has_rival else None


def _first_line(lines: Sequence[str]) -> str:
    return next(filter(None, lines), "").replace(" ", "")


def _try(rows: list[list[str]], separator: str) -> _Trial:
    spaced = separator in SPACED
    found = []
    for row in rows:
        # With their digits alike, most cells are soon known.
        cells = [(cell, appearance_of(cell.translate(_SHAPE))) for cell in row]
        values = [cell for cell, appearance in cells if appearance >= Appearance.NUMBER]
        words = [cell.strip() for cell, appearance in cells if appearance.is_word]
        if values and not (spaced and any(re.search(r"[,;|]\S*\d|\d[,;|]", w) for w in words)):
            clean = len(values) > 1 and not any(re.match(_RUN_TOGETHER, word) for word in words)
            found.append((len(row), sum(map(str.isalnum, "".join(values))), clean))
    if not found:
        return _Trial(separator)
    width = commonest(length for length, _, _ in found)
    # Only blanks cut prose into cells; with a mark, rows of other widths are still rows.
    counted = [row for row in found if row[0] == width or (not spaced and min(row[0], width) > 1)]
    return _Trial(separator, width, sum(row[1] for row in counted), sum(row[2] for row in counted))


def _is_one_column(rows: list[list[str]], likely: bool) -> bool:
    """Whether lines that read as one number each, and also as several, are one number each."""
    first = next((index for index, row in enumerate(rows) if re.match(r"\W*\d", "".join(row))), 0)
    above = rows[first - 1] if first else []
    if len(above) > 1:
        return False
    data = [row for row in rows[first:] if re.match(r"\W*\d", "".join(row))]
    return (
        likely
        or len(above) == 1
        or len({len(row) for row in data}) > 1
        or any(re.match(r"0\d", cell) for row in data for cell in row[1:])
        or all(row[0].lstrip("-") == "0" for row in data)
    )
