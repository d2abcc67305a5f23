"""Reading tables and values: from files, the clipboard, typed cells and the prediction box.

A source gives a sheet of cells. Its structure gives the tables, and each column of a table gets
one rule for its values. The plan records every decision, and the options override any of them.
Whole files are read by `reader`, which is left out here so that the window starts without it.
"""

from slr_desktop.formats.reading.plan import Plan, Reading
from slr_desktop.formats.reading.typed.cells import read_cells, split_block
from slr_desktop.formats.reading.typed.ranges import read_values

__all__ = [
    "Plan",
    "Reading",
    "read_cells",
    "read_values",
    "split_block",
]
