"""Settling a column's note in the table itself, so that edits survive and no source is needed."""

from dataclasses import replace

import numpy as np

from slr_desktop.formats.reading.typed.cells import cells_of
from slr_desktop.formats.reading.values.columns import read_columns
from slr_desktop.model.errors import no_progress
from slr_desktop.model.read_options import ColumnOptions
from slr_desktop.model.source import Note
from slr_desktop.model.table import Column, Rows


def unread_cells_again(column: Column, options: ColumnOptions) -> tuple[Rows, Column, list[Note]]:
    """The rows whose cells have only their text, those cells by `options`, and what is said."""
    rows = sorted(column.unreadable)
    cells = cells_of([column.unreadable[row] for row in rows])
    cells.name, cells.options = options.name, options
    ((read, notes),) = read_columns([cells], None, no_progress)
    read.style = replace(read.style, unit=read.style.unit or column.style.unit)
    return np.array(rows, np.intp), read, notes
