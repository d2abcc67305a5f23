"""Reading tables and values: from files, the clipboard, typed cells and the prediction box.

A source gives a sheet of cells. Its structure gives the tables, and each column of a table gets
one rule for its values. The plan records every decision, and the options override any of them.

The names below load on first use, so that the window can start without them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "Plan": "plan",
    "Reading": "plan",
    "read_cells": "typed.cells",
    "read_values": "typed.ranges",
    "split_block": "typed.cells",
}

if TYPE_CHECKING:
    from slr_desktop.formats.reading.plan import Plan, Reading
    from slr_desktop.formats.reading.typed.cells import read_cells, split_block
    from slr_desktop.formats.reading.typed.ranges import read_values
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


__all__ = ["Plan", "Reading", "read_cells", "read_values", "split_block"]
