"""The colour, marker and stroke that a group is painted with."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from slr_desktop.model.figure_options import FigureStyle, Marker, Stroke
from slr_desktop.ui.group_colours import colour_at
from slr_desktop.ui.plot.layer import PaintContext
from slr_desktop.ui.theme import Theme

_MARKERS = (Marker.DOT, Marker.SQUARE, Marker.RING, Marker.PLUS)


def in_look(context: PaintContext, place: int | None) -> PaintContext:
    theme, style = _look(context.theme, context.style.greyscale, place), context.style
    return context._replace(theme=theme, style=_marked(style, place or 0))


@lru_cache(maxsize=64)
def _look(theme: Theme, is_grey: bool, place: int | None) -> Theme:
    colour = theme.ink if is_grey and place is not None else colour_at(theme, place)
    return replace(theme, point=colour, line=colour)


@lru_cache(maxsize=64)
def _marked(style: FigureStyle, place: int) -> FigureStyle:
    stroke = list(Stroke)[place % len(Stroke)] if style.greyscale else style.stroke
    return replace(style, marker=_MARKERS[place % len(_MARKERS)], stroke=stroke)
