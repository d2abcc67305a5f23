"""Each group's colour. Among many, only the one in front has its own."""

from __future__ import annotations

from PySide6.QtGui import QColor

from slr_desktop.model.inference.groups import Groups
from slr_desktop.ui.theme import Theme

MOST_COLOURED = 12
_ON_LIGHT = ("#0b6fb8", "#cf5200", "#00855a", "#9c4a9c", "#997300", "#1c8fa6", "#7a5c44")
_ON_DARK = ("#62b0f0", "#ff9452", "#4fd0a0", "#dd94dd", "#e6c24f", "#66d3e8", "#c9a98f")


def place_of(groups: Groups, key: float) -> int | None:
    """Among the looks; None for the grey of the many."""
    if len(groups.sums) > MOST_COLOURED:
        return 0 if key == groups.front else None
    return groups.keys.index(key) if key in groups.sums else None


def colour_at(theme: Theme, place: int | None) -> str:
    colours = _ON_DARK if QColor(theme.paper).lightness() < 128 else _ON_LIGHT
    return theme.muted if place is None else colours[place % len(colours)]


def front_colour(theme: Theme, groups: Groups | None) -> str:
    """Of the line whose equation is shown."""
    if groups is None or groups.front is None:
        return theme.line
    return colour_at(theme, place_of(groups, groups.front))
