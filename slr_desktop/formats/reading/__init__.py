"""Reading tables and values: from files, the clipboard, typed cells and the prediction box.

A source gives a sheet of cells. Its structure gives the tables, and each column of a table gets
one rule for its values. The plan records every decision, and the options override any of them.
"""

from slr_desktop.formats.reading.plan import Plan, Reading
from slr_desktop.formats.reading.reader import Reader, read_table, read_text
from slr_desktop.formats.reading.typed.cells import read_cells, split_block
from slr_desktop.formats.reading.typed.ranges import read_values

__all__ = [
    "Plan",
    "Reader",
    "Reading",
    "read_cells",
    "read_table",
    "read_text",
    "read_values",
    "split_block",
]
