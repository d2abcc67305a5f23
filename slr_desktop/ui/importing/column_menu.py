"""The menu of the ways to read one column, in the preview and on the grid's headings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from slr_desktop.formats.reading.plan import rule_of
from slr_desktop.model.read_options import ColumnOptions, overlaid
from slr_desktop.model.table import Column, Kind

_KINDS = {Kind.NUMBER: "Just numbers", Kind.DATE: "Dates", Kind.TIME: "Times", Kind.TEXT: "Text"}
WAYS: dict[str, Mapping[Any, str]] = {
    "decimal": {".": "Decimal point (1.5)", ",": "Decimal comma (1,5)"},
    "codes": {"keep": "Keep codes like -999", "skip": "Leave out codes like -999"},
    "date_order": {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "times": {"hours": "Hours and minutes", "minutes": "Minutes and seconds"},
    "clock": {"running": "Count on past midnight", "as-written": "Times as written"},
}
_OPTIONS_OF = {
    Kind.NUMBER: ("decimal", "codes"),
    Kind.DATE: ("date_order",),
    Kind.TIME: ("times", "clock"),
    Kind.TEXT: (),
}


def fill_column_menu(
    menu: QMenu, column: Column, options: ColumnOptions, change: Callable[[ColumnOptions], object]
) -> None:
    """The way in force is ticked, whether the user set it or the reader worked it out."""
    found = overlaid(rule_of(column), options)
    for name in ("kind", *_OPTIONS_OF[column.kind]):
        for value, label in WAYS.get(name, _KINDS).items():
            action = menu.addAction(label, partial(change, replace(options, **{name: value})))
            action.setCheckable(True)
            action.setChecked(value == getattr(found, name))
        menu.addSeparator()
    automatic = ColumnOptions(options.name)
    menu.addAction("Work it out", partial(change, automatic)).setEnabled(options != automatic)
