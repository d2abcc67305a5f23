"""Within one section of a sheet: where the data start and end, and what the columns are called."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from slr_desktop.formats.reading.structure.outline import (
    Outline,
    ValueColumns,
)
from slr_desktop.model.source import Note

ROWS_AROUND = 300
"""How far a header can be above the data, and how long the notes below them can be."""


@dataclass(eq=False)
class Layout:
    """Rows count from 0 here."""

    outline: Outline
    section: range
    data: range
    columns: ValueColumns
    width: int
    heading: list[int] = field(default_factory=list)
    """The rows of groups, names and units."""
    header: int | None = None
    names: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def top(self) -> int:
        return self.heading[0] if self.heading else self.data.start

    @cached_property
    def size(self) -> int:
        """How many rows could be points."""
        outline, rows = self.outline, slice(self.data.start, self.data.stop)
        wanted = 1 if min(self.columns, default=0) >= 63 else 2
        are_points = (np.bitwise_count(outline.values[rows]) >= wanted) & ~outline.aside[rows]
        if outline.is_spaced:
            are_points &= outline.sheet.lengths(np.arange(rows.start, rows.stop)) > max(
                self.columns
            )
        return int(np.count_nonzero(are_points))
