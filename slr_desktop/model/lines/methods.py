"""The list of methods, in the order of the Fit menu."""

from slr_desktop.model.errors import InputError
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import Line
from slr_desktop.model.lines.theil_sen import TheilSenLine

METHODS: dict[str, type[Line]] = {each.key: each for each in (Fit, TheilSenLine)}


def method_called(key: str) -> type[Line]:
    if key not in METHODS:
        raise InputError(f"The method is one of {', '.join(METHODS)}, not “{key}”.")
    return METHODS[key]
