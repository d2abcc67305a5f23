"""The fit's statistics as tables of text, the same in the window, the terminal and reports."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from slr_desktop.model.lines.least_squares import (
    least_squares,
)
from slr_desktop.model.lines.line import Coefficient, Line
from slr_desktop.model.numbers import UNDEFINED, level_text, number, p_value, rounded
from slr_desktop.model.prediction import Prediction, Predictions
from slr_desktop.model.table import Kind
from slr_desktop.model.text.equation import y_text
from slr_desktop.model.text.wording import height_name, interval_level
from slr_desktop.model.units import grouped, with_unit

CORRECTED_SLOPE = "Corrected slope"


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]

    def has_text_in(self, column: int) -> bool:
        return bool(self.header[column]) or any(row[column] for row in self.rows)

    def transposed(self) -> TextTable:
        header, *rows = (list(line) for line in zip(self.header, *self.rows, strict=True))
        return TextTable(header, rows)


class Entry(NamedTuple):
    texts: list[str]
    is_flagged: bool = False
    points: Sequence[int] = ()
    """Those that it is about."""


class LazyTable(NamedTuple):
    """The window asks only for the entries in sight, and a document for the first so many."""

    header: list[str]
    length: int
    entry: Callable[[int], Entry]

    def first(self, most: int | None = None) -> TextTable:
        return TextTable(self.header, [self.entry(at).texts for at in range(self.length)[:most]])


def coefficients(line: Line) -> dict[str, Coefficient]:
    """The textbook's, so that they match other programs, with any corrected ones beside them."""
    per, textbook = (
        {Kind.DATE: " per day", Kind.TIME: " per second"}.get(line.x.kind, ""),
        line.textbook,
    )
    found = {
        f"Slope{per}": textbook.slope,
        CORRECTED_SLOPE: None if textbook is line else line.slope,
        "Intercept": textbook.intercept,
        "Corrected intercept": None if textbook is line else line.intercept,
    }
    return {name: each for name, each in found.items() if each}


def coefficient_explanations(line: Line) -> dict[str, str]:
    """By the heading of each row of the table."""
    level = level_text(line.settings.level)
    statistic = "z" if math.isinf(line.textbook.slope_df) else "t"
    interval = f"Intervals made this way hold the true value {level} of the time."
    return {
        "Estimate": "The slope is the rise for each 1 in x. The intercept is the height at x = 0.",
        "Std. error": "How much the estimate would typically vary from one sample to another.",
        f"{level} from": f"The low end of the confidence interval. {interval}",
        f"{level} to": f"The high end of the confidence interval. {interval}",
        statistic: "The estimate over its standard error: how many of those it lies from zero.",
        "p": "The chance of an estimate at least this far from zero, if the true value were zero.",
    }


def coefficient_table(line: Line) -> TextTable:
    """One column a coefficient, which leaves room for long numbers in a narrow panel."""
    named = coefficients(line)
    columns = (_coefficient_texts(line, each) for each in named.values())
    rows = [list(row) for row in zip(coefficient_explanations(line), *columns, strict=True)]
    if least_squares(line) is None:  # What the method never gives needs no row of dashes.
        rows = [row for row in rows if set(row[1:]) != {UNDEFINED}]
    return TextTable(["", *named], rows)


def _coefficient_texts(line: Line, coefficient: Coefficient) -> list[str]:
    error = coefficient.se or ((coefficient.high or 0) - (coefficient.low or 0)) / 4

    def fine(value: float | None) -> str:
        digits = line.settings.digits
        return grouped(
            line.y, rounded(value, digits) if digits else number(value, 5, error / 10, padded=True)
        )

    estimate, se, t, p, low, high = coefficient
    se_text = grouped(line.y, number(se, 4, padded=True))
    t_text = number(t, 4, padded=True)
    return [fine(estimate), se_text, fine(low), fine(high), t_text, p_value(p)]


def answer_text(fit: Line, y: float | None, *, padded: bool = False) -> str:
    """A predicted y that stands by itself, and so has its currency or unit."""
    return with_unit(grouped(fit.y, y_text(fit, y, padded=padded)), fit.y.sign)


class PredictionTexts(NamedTuple):
    x: str
    y: str
    mean: list[str]
    new: list[str]
    """Each interval's two ends."""


def prediction_texts(fit: Line, each: Prediction, *, padded: bool = True) -> PredictionTexts:
    ends = [grouped(fit.y, y_text(fit, end, padded=True)) for end in each[2:6]]
    y = grouped(fit.y, y_text(fit, each.y, padded=padded))
    return PredictionTexts(grouped(fit.x, fit.x.text(each.x)), y, ends[:2], ends[2:])


def prediction_table(
    fit: Line, predictions: Predictions, *, with_intervals: bool = False
) -> TextTable:
    """Only `with_intervals` has it their columns where the line has no intervals."""
    level, mean = interval_level(fit), height_name(fit).capitalize()
    intervals = (
        []
        if fit.no_intervals and not with_intervals
        else [f"{mean} ({level})", f"New point ({level})"]
    )
    intervals = intervals[:1] if fit.no_reading_intervals and not with_intervals else intervals
    rows = []
    for each in predictions:
        x, y, *ends = prediction_texts(fit, each, padded=False)
        joined = [UNDEFINED if UNDEFINED in pair else " to ".join(pair) for pair in ends]
        rows.append([x, y, *joined[: len(intervals)], "extrapolated" if each.extrapolated else ""])
    return TextTable([fit.x.name, fit.y.name, *intervals, ""], rows)
