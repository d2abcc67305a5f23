"""Predictions as tables, from a wide one to a narrow one."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import UNDEFINED, level_text
from slr_desktop.model.prediction import Predictions
from slr_desktop.model.text.fit_tables import prediction_texts
from slr_desktop.model.text.wording import mean_name
from slr_desktop.ui.panels.fitted_table import Shape, ShapedRows
from slr_desktop.ui.widgets.table_view import Cell
from slr_desktop.ui.widgets.text_table import Row

_LONGEST_HEADING = 10


class _PredictionCells(NamedTuple):
    x: Cell
    y: Cell
    mean: list[str]
    new: list[str]


def aside(text: str) -> Cell:
    return Cell(text, "muted")


def joined(ends: list[str]) -> str:
    return ends[0] if ends[0] == ends[1] and ends[0][:1].isalpha() else " to ".join(ends)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_HEADING else f"{name[: _LONGEST_HEADING - 1].rstrip()}…"


def _ends_tips(interval: str, meaning: str) -> list[str]:
    return [f"The {end} end of the {interval}: {meaning}." for end in ("low", "high")]


def stacked(title: str, ends: list[str]) -> list[Row]:
    return [[aside(f"{title} from"), ends[0]], [aside("to"), ends[1]]]


def prediction_listing(fit: Line, predictions: Predictions) -> ShapedRows:
    @cache
    def texts(index: int) -> _PredictionCells:
        each = predictions[index]
        given, y, mean, new = prediction_texts(fit, each)
        x = Cell(given)
        x = x._replace(colour="warning", mark="!") if each.extrapolated else x
        return _PredictionCells(x, Cell(y, "ink" if y == UNDEFINED else "prediction"), mean, new)

    def one_line(index: int) -> list[Row]:
        x, y, mean, new = texts(index)
        return [[x, y, *mean, *new]]

    def with_new(index: int) -> list[Row]:
        x, y, _, new = texts(index)
        return [[x, y, *new]]

    def two_lines(index: int) -> list[Row]:
        x, y, _, new = texts(index)
        return [[x, y], [aside("new point"), aside(joined(new))]]

    def three_lines(index: int) -> list[Row]:
        x, y, _, (low, high) = texts(index)
        return [[x, y], [aside(f"{level} from"), aside(low)], [aside("to"), aside(high)]]

    names, level = [fit.x.name, fit.y.name], level_text(fit.settings.level)
    short = list(map(_short, names))
    tips = [f"{fit.x.name}: what you asked about.", f"{fit.y.name}, as the line predicts it."]
    bare = Shape(short, lambda index: [list(texts(index)[:2])], 1, (), tips=tips)
    if fit.no_intervals:
        return ShapedRows(len(predictions), [bare]) if len(predictions) > 1 else ShapedRows()
    name = mean_name(logs_y=fit.y.logged).capitalize()
    if fit.no_reading_intervals:

        def with_mean(index: int) -> list[Row]:
            x, y, mean, _ = texts(index)
            return [[x, y, *mean] if len(predictions) > 1 else ["The line", *mean]]

        header = [*(short if len(predictions) > 1 else [""]), f"{level} from", "to"]
        return ShapedRows(len(predictions), [Shape(header, with_mean, 1, ()), bare])
    if len(predictions) == 1:
        _, _, mean, new = texts(0)
        of_mean = Cell(name, tip=f"Where the {name.lower()} of many {fit.y.name} at this x lies.")
        of_new = Cell("One new point", tip=f"Where one more {fit.y.name} at this x may fall.")
        wide: list[Row] = [[of_mean, *mean], [of_new, *new]]
        narrow = [*stacked(name, mean), *stacked("New point", new)]
        shapes = [
            Shape(["", f"{level} from", "to"], lambda _: wide, 2),
            Shape(["", f"{level} intervals"], lambda _: narrow, 4),
        ]
        return ShapedRows(1, shapes)
    lies = f"where the {name.lower()} of many {fit.y.name} at this {fit.x.name} lies"
    falls = f"where one new {fit.y.name} at this {fit.x.name} may fall"
    mean_tips = _ends_tips(f"{level} confidence interval", lies)
    new_tips = _ends_tips(f"{level} prediction interval", falls)
    both = [f"{name}, {level} low", "high", f"New point, {level} low", "high"]
    stacked_tips = [tips[0], f"{tips[1]} Under it, the {level} prediction interval: {falls}."]
    shapes = [
        *(
            Shape([*each, *both], one_line, 1, (), tips=tips + mean_tips + new_tips)
            for each in (names, short)
        ),
        Shape([*short, f"{level} low", f"{level} high"], with_new, 1, (), tips=tips + new_tips),
        Shape([short[0], f"{short[1]}, {level} interval"], two_lines, 2, (), tips=stacked_tips),
        *(Shape(each, three_lines, 3, (), tips=stacked_tips) for each in (names, short)),
        bare,
    ]
    return ShapedRows(len(predictions), shapes)
