"""The fit's statistics as tables of text, the same in the window, the terminal and reports."""

from __future__ import annotations

from typing import NamedTuple

from slr_desktop.model.lines.least_squares import (
    least_squares,
)
from slr_desktop.model.lines.line import Coefficient, Line
from slr_desktop.model.numbers import UNDEFINED, level_text, number, p_value
from slr_desktop.model.prediction import Prediction, Predictions
from slr_desktop.model.quantity import Quantity
from slr_desktop.model.table import Kind
from slr_desktop.model.text.equation import y_text


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]

    def transposed(self) -> TextTable:
        header, *rows = (list(line) for line in zip(self.header, *self.rows, strict=True))
        return TextTable(header, rows)


def coefficient_table(fit: Line) -> TextTable:
    """One column a coefficient, which leaves room for long numbers in a narrow panel."""
    per = {Kind.DATE: " per day", Kind.TIME: " per second"}.get(fit.x.kind, "")
    level = level_text(fit.settings.level)
    columns = {"": ["Estimate", "Std. error", f"{level} from", f"{level} to", "t", "p"]}
    columns[f"Slope{per}"] = _coefficient_texts(fit.slope)
    if fit.intercept:
        columns["Intercept"] = _coefficient_texts(fit.intercept)
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    if least_squares(fit) is None:  # What the method never gives needs no row of dashes.
        rows = [row for row in rows if set(row[1:]) != {UNDEFINED}]
    return TextTable(list(columns), rows)


def _coefficient_texts(coefficient: Coefficient) -> list[str]:
    error = coefficient.se or ((coefficient.high or 0) - (coefficient.low or 0)) / 4

    def fine(value: float | None) -> str:
        return number(value, 5, error / 10, padded=True)

    estimate, se, t, p, low, high = coefficient
    t_text = number(t, 4, padded=True)
    return [fine(estimate), number(se, 4, padded=True), fine(low), fine(high), t_text, p_value(p)]


def shown_measures(fit: Line) -> list[Quantity]:
    """How well the line fits."""
    return [*(each for each in fit.measures if each.shown), Quantity("n", "Points n", fit.n, "n")]


class PredictionTexts(NamedTuple):
    x: str
    y: str
    mean: list[str]
    new: list[str]
    """Each interval's two ends."""


def prediction_texts(fit: Line, each: Prediction, *, padded: bool = True) -> PredictionTexts:
    ends = [y_text(fit, end, padded=True) for end in each[2:6]]
    return PredictionTexts(
        fit.x.text(each.x), y_text(fit, each.y, padded=padded), ends[:2], ends[2:]
    )


def prediction_table(fit: Line, predictions: Predictions) -> TextTable:
    level = level_text(fit.settings.level)
    intervals = [] if fit.no_intervals else [f"Average ({level})", f"New point ({level})"]
    rows = []
    for each in predictions:
        x, y, *ends = prediction_texts(fit, each, padded=False)
        joined = [UNDEFINED if UNDEFINED in pair else " to ".join(pair) for pair in ends]
        rows.append([x, y, *joined[: len(intervals)], "extrapolated" if each.extrapolated else ""])
    return TextTable([fit.x.name, fit.y.name, *intervals, ""], rows)
