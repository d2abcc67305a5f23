"""The picture of the fit: the points, the line, the equation and the key, and the range shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QMouseEvent, QPainter

from slr_desktop.model.lines.line import Line
from slr_desktop.model.points import Chunk, Points, Status, is_plotted
from slr_desktop.model.table import NO_ROWS, Floats, Kind, Rows, Where, as_rows
from slr_desktop.model.text.equation import equation_runs
from slr_desktop.model.text.typeset import Run, printable
from slr_desktop.model.text.wording import band_names, fitted_data
from slr_desktop.ui.group_colours import place_of
from slr_desktop.ui.plot.cloud import Batch, PointSource
from slr_desktop.ui.plot.cloud_layer import CloudLayer
from slr_desktop.ui.plot.fit_layers import LineLayer, MovesLayer, extrapolation_pen, ghost_pen
from slr_desktop.ui.plot.group_looks import in_look
from slr_desktop.ui.plot.groups_layer import GroupsLayer
from slr_desktop.ui.plot.labels_layer import LabelsLayer
from slr_desktop.ui.plot.layer import PaintContext
from slr_desktop.ui.plot.legend import (
    Entry,
    band_swatch,
    entry_at,
    legend_height,
    line_swatch,
    mark_swatch,
    paint_legend,
)
from slr_desktop.ui.plot.level_layer import LevelLayer
from slr_desktop.ui.plot.marks import Mark
from slr_desktop.ui.plot.means_layer import MeansLayer, means_swatch
from slr_desktop.ui.plot.scatter import POINTS_DEPTH, ScatterPlot
from slr_desktop.ui.session import Change, Session
from slr_desktop.ui.theme import scaled_font
from slr_desktop.ui.widgets.typeset import Typeset, set_whole

_UNUSED = (Status.EXCLUDED, Status.NO_LOG, Status.NO_WEIGHT)
_LEGEND_SIDE = 16
_HEADING_GAP = 4
_LEAST_FILLED = 0.45
"""The share of an axis below which the data look lost, so that the range follows them."""


def _used(chunk: Chunk) -> tuple[Floats, Floats]:
    is_out = (chunk.status != Status.USED.value) & (chunk.status != Status.OTHER_GROUP.value)
    return np.where(is_out, np.nan, chunk.x) if is_out.any() else chunk.x, chunk.y


def _locate_used(points: Points, where: Where) -> tuple[Floats, Floats]:
    return _used(points.at(where))


def _locate(points: Points, where: Where) -> tuple[Floats, Floats]:
    x, y, _, status = points.at(where)
    return np.where(is_plotted(status), x, np.nan), y


def _locate_beyond(points: Points, where: Where) -> tuple[Floats, Floats]:
    x, y, _, status = points.at(where)
    return np.where(status == Status.OUTSIDE_RANGE, x, np.nan), y


class FitView(ScatterPlot):
    readings_beside_means: Mark | None = Mark.FAINT
    """On the screen they stay in sight, to be dragged."""

    def __init__(self, session: Session) -> None:
        self._legend: list[Entry] = []
        self._shows_equation = False
        super().__init__(session, "Plot of the points and the fitted line")
        self.line = LineLayer(session, self.line_reach)
        self.legend_extras: list[Callable[[], Iterable[Entry]]] = []
        """Each gives the entries of a layer that was added from outside."""
        self.extent_extras: list[Callable[[], Floats]] = []
        self._views, self._asked = session.settings.views, session.result.on_plot.questions
        self.editing_here = False
        """While an edit is made on the plot, the axes move only to keep a point in sight."""
        self._crosses = CloudLayer(self, Mark.UNUSED, POINTS_DEPTH - 1, among=self.dots)
        self._triangles = CloudLayer(self, Mark.DRAWN, POINTS_DEPTH + 1, among=self.dots)
        self._beyond = CloudLayer(self, Mark.FAINT, POINTS_DEPTH - 1, among=self.dots)
        self._beyond_extent: Floats | None = None
        self.means = MeansLayer(session)
        self.add_layer(self.means)
        self.groups, self.levels = GroupsLayer(session), LevelLayer(self)
        self.dots.looks = self.groups.looks
        self.add_layer(self.groups)
        self.add_layer(self.levels)
        self._behind = False
        self._state: tuple[object, ...] = ()
        self._unused: Rows = NO_ROWS
        self._shown: tuple[object, ...] = ()
        self.pickable += [self._crosses, self._beyond]
        self.add_layer(self.line)
        self.add_layer(MovesLayer(session))
        self.labels = LabelsLayer(self)
        self.add_layer(self.labels)
        session.replaced.connect(self.start_afresh)
        session.edited.connect(self._follow_edit)
        session.asked.connect(self._follow_questions)
        session.held.connect(self._lift)
        session.refitted.connect(self._follow_fit)

    @property
    def context(self) -> PaintContext:
        """The line and its bands take the colour of the group in front."""
        context, groups = super().context, self.session.result.groups
        if not groups or groups.front is None:
            return context
        return in_look(context, place_of(groups, groups.front))

    def start_afresh(self) -> None:
        self._shown = ()
        self._read_table()

    def _read_table(self, change: Change | None = None) -> None:
        points, result = self.session.points.view(), self.session.result
        used = PointSource(partial(_locate_used, points), len(points))
        if change is not None and change.rows is not None and change.before is not None:
            self.dots.adjust(used, Batch(change.rows, *_used(change.before)))
            unused = change.rows[np.isin(points.at(change.rows).status, _UNUSED)]
            if len(unused) or np.isin(change.before.status, _UNUSED).any():
                others = self._unused[~np.isin(self._unused, change.rows)]
                self._unused = np.insert(others, np.searchsorted(others, unused), unused)
        else:
            self.dots.show(used)
            any_unused = any(result.counts[status] for status in _UNUSED)
            self._unused = points.rows(*_UNUSED) if any_unused else NO_ROWS
        self._crosses.show(PointSource(partial(_locate, points), self._unused))
        beyond = len(points) if result.counts[Status.OUTSIDE_RANGE] else 0
        self._beyond.show(PointSource(partial(_locate_beyond, points), beyond))
        if change is None or change.rows is None:
            self._beyond_extent = None
        self.means.read_table()
        self.dots.mark = self.readings_beside_means if self.means.is_shown else Mark.POINT
        drawn = (
            np.setdiff1d(points.drawn_rows(), points.displaced_rows()) if result.drawn else NO_ROWS
        )
        self._triangles.show(PointSource(used.locate, drawn))
        self.set_locator(partial(_locate, points), len(points))
        self.labels.read_table()

        x, y, settings = result.x, result.y, result.settings
        self._views, self._asked = settings.views, result.on_plot.questions
        logs = self.log_axes()
        shown = (
            settings.x,
            settings.y_columns,
            x.kind,
            y.kind,
            logs,
            settings.filters,
            settings.per_x,
            settings.formulas,
            settings.agreement is None,
        )
        self.set_axes((x.name, y.name), (x, y), (logs[0], logs[1]))
        self.refresh_legend()
        if shown != self._shown:
            for cloud in self.clouds:
                cloud.forget()
            self._shown = shown
            self.fit_to_data()

    def log_axes(self) -> tuple[bool, ...]:
        result = self.session.result
        return tuple(
            result.settings.views.log_axes and each.logged and each.kind is not Kind.DATE
            for each in (result.x, result.y)
        )

    def line_reach(self, fit: Line) -> Floats | None:
        """On the screen the line crosses the whole plot."""
        return None

    def _follow_edit(self, change: Change) -> None:
        self._read_table(change)
        # A press on the plot enters a half-typed cell, and must still find its point.
        self._behind = bool(QGuiApplication.mouseButtons()) and self.underMouse()
        if not self._behind:
            self._follow_data()

    def _follow_data(self) -> None:
        self._behind = False
        if not self.zoomed and not self._data_fit(may_shrink=not self.editing_here):
            self.fit_to_data()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._behind:
            with self.editing():
                self._follow_data()

    @contextmanager
    def editing(self) -> Iterator[None]:
        self.editing_here = True
        try:
            yield
        finally:
            self.editing_here = False

    def _follow_questions(self) -> None:
        views, asked = self.session.settings.views, self.session.result.on_plot.questions
        is_asked_anew, self._asked = asked != self._asked, asked
        if (views.log_axes, views.mean_and_sd) != (self._views.log_axes, self._views.mean_and_sd):
            self._read_table()
        self.refresh_legend()
        if is_asked_anew and self.gesture is None and not (self.zoomed and self._shows_answers()):
            self.fit_to_data()

    def _shows_answers(self) -> bool:
        result = self.session.result.on_plot
        if not (self.line.shown and self.session.awake):
            return True
        typed = result.typed_estimates[:1]
        places = [(each.x / each.sample.dilution, each.y) for each in typed if each.x]
        places += [(each.x, each.y) for each in islice(result.predictions or (), 1)]
        points = (self.frame.point(x, y) for x, y in places if y is not None)
        return all(map(self.frame.rect.contains, points))

    def _data_fit(self, may_shrink: bool) -> bool:
        corners = self.extent()
        for axis, values in zip(self.frame, corners.T if len(corners) else (), strict=False):
            shares = (axis.pixels(values) - axis.start) / (axis.end - axis.start)
            filled = shares.max() - shares.min()
            if shares.min() < 0.005 or shares.max() > 0.995:
                return False
            if may_shrink and 0 < filled < _LEAST_FILLED:
                return False
        return True

    def extent(self) -> Floats:
        points, result = self.session.points, self.session.result
        if self._beyond_extent is None:
            self._beyond_extent = self._beyond.source.extent()
        parts = [self._crosses.source.extent(), self._beyond_extent, self.means.extent()]
        parts += [self.groups.extent(), self.levels.extent()]
        parts += (extra() for extra in self.extent_extras)
        if (fit := result.fit) is None:
            parts.append(self.dots.source.extent())
        else:
            y = fit.summary.y
            ends = fit.x_ends(), fit.y.back(np.array([y.low, y.high]))
            parts += [np.column_stack(ends), self._prediction_extent(fit, ends)]
            if result.settings.through_origin and not (fit.x.logged or fit.y.logged):
                parts.append(np.zeros((1, 2)))
        if result.moved:
            parts.append(np.column_stack(points.as_entered(points.moved_rows()).at()[:2]))
        corners = np.concatenate(parts)
        if result.settings.agreement:  # Both axes then show the same range.
            corners = np.concatenate([corners, corners[:, ::-1]])
        lowest = [0 if axis.log else -np.inf for axis in self.frame]
        return corners[((corners > lowest) & (np.abs(corners) < 1e150)).all(axis=1)]

    def _prediction_extent(self, fit: Line, ends: tuple[Floats, Floats]) -> Floats:
        """Beyond the data the intervals count too, unless they would dwarf it."""
        x = self.session.result.on_plot.questions.x
        y, beyond = fit.fitted(x), (x < ends[0][0]) | (x > ends[0][1])
        parts, span = [np.column_stack([x, y])], float(np.ptp(ends[1]))
        if beyond.any() and (limits := self.session.result.on_plot.predictions):
            for limit in (limits.new_low, limits.new_high):
                parts.append(np.column_stack([x, np.clip(limit, y - span, y + span)])[beyond])
        return np.concatenate(parts)

    def fit_to_data(self) -> None:
        usual = type(self).spare
        self.spare = (max(usual),) * 2 if self.session.settings.agreement else usual
        super().fit_to_data()
        if not len(self.extent()):
            self.show_ranges((0, 10), (0, 10))

    def _lift(self) -> None:
        held = self.session.result.held
        for cloud in self.clouds:
            cloud.lifted = NO_ROWS if held is None else as_rows(held.row)
        self.repaint_still()

    def _follow_fit(self) -> None:
        result = self.session.result
        # All that a move can change of the legend and of the still layers.
        state = (
            result.before is None,
            result.fit is None,
            result.moved > result.added,
            self.line.bands(),
        )
        if not (self.session.dragging and state == self._state):
            self._state = state
            self.refresh_legend()
        if self.session.dragging and not self._shows_equation:
            self.viewport().update(self.frame.rect.toAlignedRect())
        else:
            self.viewport().update()

    def legend_entries(self) -> list[Entry]:
        result = self.session.result
        mean, new = (
            band_names(result.line, formal=self.figure_style.formal_terms)
            if result.line
            else ("", "")
        )
        mean_band, new_band = self.line.bands()
        ghost = result.before is not None and self.line.shown
        predicted = (
            len(result.on_plot.questions.x) > 0 and result.fit is not None and self.line.shown
        )
        entries = [
            (mean_band, Entry(mean, _MEAN)),
            (new_band, Entry(new, _NEW)),
            (predicted, Entry("prediction", mark_swatch(Mark.PREDICTION))),
            (
                predicted and self._asks_beyond(),
                Entry(f"beyond {fitted_data(result)}", line_swatch(extrapolation_pen)),
            ),
            (result.moved > result.added, Entry("moved", mark_swatch(Mark.MOVED), True)),
            (
                ghost,
                Entry(
                    "line before the change" if result.added else "line before the move",
                    line_swatch(ghost_pen),
                ),
            ),
            (result.drawn, Entry("drawn", mark_swatch(Mark.DRAWN), True)),
            (len(self._unused), Entry("not used", mark_swatch(Mark.UNUSED))),
            (len(self._beyond.source), Entry("outside the range", mark_swatch(Mark.FAINT), True)),
            (self.means.is_shown, Entry("mean ± SD", means_swatch, True)),
        ]
        extras = [entry for extra in self.legend_extras for entry in extra()]
        usual = (entry for shown, entry in entries if shown)
        return [*self.groups.entries(), *usual, *self.levels.entries(), *extras]

    def _asks_beyond(self) -> bool:
        resting = self.session.document.result
        x = resting.on_plot.questions.x
        return resting.fit is not None and bool(np.any(x.clip(*resting.fit.x_ends()) != x))

    def refresh_legend(self) -> None:
        self._legend = self.legend_entries()
        self.set_frame(self.frame, keep_area=self.session.dragging or self.editing_here)

    def legend_room(self) -> float:
        # Two lines at least, so that the entries a drag adds do not move the axes.
        needed = legend_height(self._legend, self.context, self.width() - 2 * _LEGEND_SIDE)
        return max(needed, 2 * QFontMetricsF(self.font()).height() + 2)

    def show_equation(self, is_shown: bool) -> None:
        self._shows_equation = is_shown
        self.set_frame(self.frame)

    def owner_runs(self) -> list[Run]:
        """Among several lines, an equation says whose it is."""
        name = self.session.result.front_name
        return [] if name is None else [Run(printable(name[:30])), Run(":  ")]

    def headings(self) -> list[tuple[Typeset, str]]:
        """What stands above the axes, each with its colour."""
        result, context = self.session.result, self.context
        if result.fit is None or not (self._shows_equation and self.line.shown):
            return []
        equation = partial(equation_runs, result.fit, padded=result.held is not None)

        def runs(flat: bool = False) -> list[Run]:
            return [*self.owner_runs(), *equation(flat=flat)]

        font = scaled_font(context.font, 1.05, bold=True)
        room = self.width() - 2 * _LEGEND_SIDE
        return [(set_whole(runs(), partial(runs, flat=True), font, room), context.theme.line)]

    def margins(self) -> QMarginsF:
        above = sum(each.height + _HEADING_GAP for each, _ in self.headings())
        return QMarginsF(8, above + 10, 18, self.legend_room() + 12)

    def paint_still(self, painter: QPainter, context: PaintContext) -> None:
        super().paint_still(painter, context)
        self.paint_key(painter, context)

    def _key_area(self) -> QRectF:
        top = self.height() - self.legend_room() - 6
        return QRectF(_LEGEND_SIDE, top, self.width() - 2 * _LEGEND_SIDE, self.legend_room())

    def group_at(self, position: QPointF) -> float | None:
        """The one whose entry in the key is there."""
        entry = entry_at(self._legend, self.context, self._key_area(), position)
        return entry.group if entry else None

    def paint_key(self, painter: QPainter, context: PaintContext) -> None:
        paint_legend(painter, context, self._legend, self._key_area())

    def paint_live(self, painter: QPainter, context: PaintContext) -> None:
        super().paint_live(painter, context)
        top = 6.0
        for heading, colour in self.headings():
            left = min(context.frame.rect.left(), self.width() - 8 - heading.width)
            painter.setPen(QColor(colour))
            heading.paint(painter, QPointF(left, top))
            top += heading.height + _HEADING_GAP

    def state(self) -> dict[str, Any]:
        return {"ranges": [axis.range for axis in self.frame] if self.zoomed else None}

    def restore(self, state: dict[str, Any] | None) -> None:
        if ranges := (state or {}).get("ranges"):
            self.zoomed = True
            self.show_ranges(tuple(ranges[0]), tuple(ranges[1]), margins=(0, 0))


_MEAN, _NEW = band_swatch(of_mean=True), band_swatch(of_mean=False)
