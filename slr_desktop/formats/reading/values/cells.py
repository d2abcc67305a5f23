"""One column's cells on their way to values, and what is said about them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance, Codes, Form
from slr_desktop.formats.reading.cells.sheet import Selection, tallies
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.reading.values.census import Census
from slr_desktop.model.read_options import ColumnOptions, ValueOptions
from slr_desktop.model.source import Choice, Level, Note, choice
from slr_desktop.model.table import Floats, Kind, Mask

_WORK_IT_OUT = ValueOptions()


@dataclass(eq=False)
class ColumnCells:
    rows: Selection
    source: int
    """The column's place in the sheet."""
    codes: Codes
    values: Floats
    """Each cell's own at first. The column's rule changes them in place."""
    census: Census
    name: str = ""
    options: ValueOptions = _WORK_IT_OUT
    notes: list[Note] = field(default_factory=list)
    coded: Mask | np.bool_ = np.False_
    """The cells that were taken for codes of a missing value."""

    @property
    def wanted(self) -> Kind | None:
        """The kind that the user set."""
        return self.options.kind if isinstance(self.options, ColumnOptions) else None

    def where(self, test: Callable[[Form], object]) -> Mask:
        passed = {form for form in self.census.forms if test(form)}
        if not passed:
            return np.zeros(len(self.rows), bool)
        return np.array([form in passed for form in self.rows.forms.all]).take(self.codes)

    def keep_only(self, test: Callable[[Form], object]) -> None:
        """The other cells lose their values."""
        if any(
            form.appearance >= Appearance.NUMBER and not test(form) for form in self.census.forms
        ):
            self.values[~self.where(test)] = np.nan

    def example(self, chosen: Mask) -> str:
        return self.rows.texts(self.source, np.array([chosen.argmax()]))[0]

    def choice(self, label: str, **options: Any) -> Choice:
        return choice(label, self.name, **options)

    def say(self, text: str, *choices: Choice, level: Level = Level.REMARK) -> None:
        self.notes.append(Note(f"In column {shown(self.name)}, {text}", choices, level))

    def ask(self, text: str, *choices: Choice) -> None:
        """Until the answer comes, the column holds no values."""
        self.say(text, *choices, level=Level.QUESTION)
        self.values[:] = np.nan

    @property
    def is_open(self) -> bool:
        return any(note.level is Level.QUESTION for note in self.notes)


def cells_by_column(rows: Selection, columns: range) -> list[ColumnCells]:
    codes = rows.codes(columns)
    # Of thousands of columns, most have the same census.
    censuses = map(cache(Census), tallies(codes, rows.forms))
    parts = zip(columns, codes, rows.values(columns), censuses, strict=True)
    return [ColumnCells(rows, *each) for each in parts]


def known(values: Floats) -> Mask:
    return ~np.isnan(values)


def are_evenly_spaced(values: Floats) -> bool:
    steps = np.diff(np.unique(values[known(values)]))
    return len(steps) > 1 and bool(np.allclose(steps, steps[0], rtol=1e-7, atol=0))
