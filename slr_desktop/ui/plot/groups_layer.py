"""The lines of the groups that are not in front, and the groups in the key."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPen

from slr_desktop.model.numbers import counted
from slr_desktop.model.table import Floats, Mask, Rows
from slr_desktop.ui.group_colours import MOST_COLOURED, place_of
from slr_desktop.ui.plot.fit_layers import line_pen, paint_fit
from slr_desktop.ui.plot.group_looks import in_look
from slr_desktop.ui.plot.layer import Layer, PaintContext
from slr_desktop.ui.plot.legend import Entry
from slr_desktop.ui.plot.marks import Mark, paint_mark, pen
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import tint

_LONGEST_NAME = 24


class GroupsLayer(Layer):
    depth = 39

    def __init__(self, session: Session) -> None:
        self._session = session

    def looks(self, context: PaintContext, rows: Rows) -> Iterator[tuple[Mask, PaintContext]]:
        """Which of these points have which look."""
        if (groups := self._session.result.groups) is None:
            yield np.ones(len(rows), bool), context
            return
        keys = self._session.points.keys(rows)
        own = groups.keys if len(groups.sums) <= MOST_COLOURED else [groups.front or 0.0]
        yield ~np.isin(keys, own), in_look(context, None)
        for key in own:
            yield keys == key, in_look(context, place_of(groups, key))

    def extent(self) -> Floats:
        if (groups := self._session.result.groups) is None:
            return np.empty((0, 2))
        whole = groups.whole
        ends = ((whole.x, whole.summary.x), (whole.y, whole.summary.y))
        return np.column_stack([np.exp(at[:2]) if each.logged else at[:2] for each, at in ends])

    def entries(self) -> Iterator[Entry]:
        if (groups := self._session.result.groups) is None:
            return
        is_many = len(groups.sums) > MOST_COLOURED
        for key in [groups.front] if is_many else list(groups.keys):
            if key is not None:
                name, is_front = groups.name(key)[:_LONGEST_NAME], key == groups.front
                swatch = partial(_swatch, place_of(groups, key), groups.front is not None, is_front)
                yield Entry(name, swatch, True, None if groups.front is None else key, is_front)
        if is_many and groups.front is not None:
            others = counted(len(groups.sums) - 1, "other group")
            yield Entry(others, partial(_swatch, None, True, False), True)

    def paint_still(self, painter: QPainter, context: PaintContext) -> None:
        self._paint(painter, context, are_many=True)

    def paint_live(self, painter: QPainter, context: PaintContext) -> None:
        self._paint(painter, context, are_many=False)

    def _paint(self, painter: QPainter, context: PaintContext, *, are_many: bool) -> None:
        """Many lines stay still during a drag, and catch up at its end."""
        groups = self._session.result.groups
        if groups is None or groups.front is None or self._session.settings.views.hide_best:
            return
        if are_many != (len(groups.sums) > MOST_COLOURED):
            return
        axis = context.frame.x
        for key in groups.keys:
            if key != groups.front and (line := groups.line(key)) is not None:
                ends = axis.drawable(line.x_ends()).clip(axis.start, axis.end).tolist()
                paint_fit(painter, context, line, _pen(context, place_of(groups, key)), ends)


def _pen(context: PaintContext, place: int | None) -> QPen:
    if place is None:
        return pen(tint(context.theme.muted, 0.45), 1)
    own = line_pen(in_look(context, place))
    own.setWidthF(0.6 * own.widthF())
    return own


def _swatch(
    place: int | None,
    has_line: bool,
    is_front: bool,
    painter: QPainter,
    context: PaintContext,
    box: QRectF,
) -> None:
    own, middle = in_look(context, place), box.center()
    if has_line:
        painter.setPen(line_pen(own) if is_front else _pen(context, place))
        painter.drawLine(QLineF(box.left() - 2, middle.y(), box.right() + 2, middle.y()))
    paint_mark(painter, own, Mark.POINT, middle)
