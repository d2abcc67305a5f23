"""A line of the user's own, and how it compares with the best one."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from slr_desktop.model.errors import InputError
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import LARGEST_VALUE, exact, magnitude, number, percent
from slr_desktop.model.presentation import PlacedLine
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Floats, Kind
from slr_desktop.model.teaching.deviations import is_transformed
from slr_desktop.model.text.equation import symbol
from slr_desktop.model.variable import Variable

Place = tuple[float, float]
"""x and y on the fitted scale."""


class Guess(NamedTuple):
    """a + bx on the fitted scale, as the fit's own coefficients are."""

    a: float = 0.0
    b: float = 0.0

    @property
    def usable(self) -> bool:
        return abs(self.a) <= LARGEST_VALUE and abs(self.b) <= LARGEST_VALUE

    def checked(self) -> Guess:
        if not self.usable:
            raise InputError(f"Slope and intercept must lie within ±{exact(LARGEST_VALUE)}.")
        return self

    @np.errstate(all="ignore")
    def heights(self, x: Floats) -> Floats:
        heights = self.a + self.b * x
        # 0.3 - 0.1 × 3 is zero, though not in binary.
        return np.where(np.abs(heights) <= 2 * math.ulp(self.a), 0.0, heights)

    def fitted(self, x: Variable, y: Variable, at: Floats) -> Floats:
        """Its y at some x, both in data units; NaN where x has no log."""
        along = x.forward(at)
        return y.back(self.heights(np.where(np.isfinite(along), along, np.nan)))


def rounded(value: float, step: float) -> float:
    return round(value, -magnitude(step)) + 0.0 if 0 < step < math.inf else value


def line_through(pivot: Place, other: Place, step: float) -> Guess:
    """With no more digits than it takes to pass within `step` of both."""
    run = other[0] - pivot[0] or math.nan
    b = rounded((other[1] - pivot[1]) / run, step / abs(run))
    return Guess(rounded(pivot[1] - b * pivot[0], step), b)


def first_guess(result: Result) -> Guess:
    """A start that gives nothing away: level, or through the origin well below the points."""
    if (fit := result.fit) is None:
        return Guess()
    x, y = fit.summary.x, fit.summary.y
    if not fit.settings.through_origin:
        return Guess(rounded(y.mean, y.span / 50), 0.0)
    b = math.copysign(y.reach / x.reach / 2, fit.b)
    return Guess(0.0, rounded(b, abs(b)))


def key_steps(result: Result) -> Guess:
    """Round changes of intercept and slope that each move the line by a little."""
    if (fit := result.fit) is None:
        return Guess(1.0, 0.1)
    x, y = fit.summary.x, fit.summary.y
    rise = (y.span or y.reach or 1.0) / 30
    return Guess(10.0 ** magnitude(rise), 10.0 ** magnitude(rise / x.reach))


def stepped(line: Guess, steps: Guess, up: int, steeper: int) -> Guess:
    # Sixteen digits would show the binary fuzz of the sum.
    a, b = line.a + up * steps.a, line.b + steeper * steps.b
    return Guess(float(f"{a:.14g}") if up else line.a, float(f"{b:.14g}") if steeper else line.b)


def scale_note(result: Result) -> str:
    """What slope and intercept mean, where that is not plain."""
    x, y = result.x, result.y
    if not (is_transformed(x) or is_transformed(y)):
        return ""
    left, right = (f"ln({symbol(each)})" if each.logged else symbol(each) for each in (y, x))
    return f"{left} = {'' if result.settings.through_origin else 'intercept + '}slope × {right}"


def excess(fit: Fit, line: Guess) -> float:
    """How far the line's sum of squares lies above the least. Through the origin, a must be 0."""
    summary, turn = fit.summary, line.b - fit.b
    lift = 0.0 if fit.settings.through_origin else (line.a - fit.a) + turn * summary.x.mean
    more = fit.sxx * turn * turn + summary.weight * lift * lift
    noise = 4 * (summary.rounding(fit.b) + math.ulp(fit.b) * summary.x.reach)
    return 0.0 if math.sqrt(more / summary.weight) <= noise else more


def sum_of_squares(fit: Fit, line: Guess) -> float:
    """Weighted and on the fitted scale, like the one that the fit makes least."""
    return fit.rss + excess(fit, line)


def sum_texts(fit: Fit, line: Guess) -> tuple[str, str]:
    """The line's sum of squares and the least, with the digits that tell them apart."""
    more = excess(fit, line)
    step = max(more, fit.rss * 1e-9) if more else 0
    return number(fit.rss + more, 5, step), number(fit.rss, 5, step)


def verdict(fit: Fit, line: Guess) -> str:
    more = excess(fit, line)
    if not more:
        return "Yours is the best line."
    if fit.exact:
        return "The best line meets every point."
    if more < fit.rss:
        return f"Yours is {percent(more / fit.rss, 2)} above the least."
    times = 1 + more / fit.rss
    return f"Yours is {number(times, 3)} times the least." if times < 1e15 else "Yours is far off."


def prediction_text(line: Guess, result: Result, most: int = 4) -> str:
    """The line's answers to the x values asked about."""
    asked, y = result.questions.x, result.y
    digits = 6 if y.logged or result.x.logged else 12
    answers = [
        # e to a large negative power comes out as a false zero.
        number(None) if y.logged and not value else y.rounded_text(value, digits=digits)
        for value in line.fitted(result.x, y, asked[:most]).tolist()
    ]
    return ", ".join(answers + (["…"] if len(asked) > most else []))


def scale_of(settings: Settings, x: Kind, y: Kind) -> str:
    return f"{x} {y} {settings.model} {settings.through_origin}"


def as_placed(result: Result, line: Guess) -> PlacedLine:
    settings, x, y = result.settings, result.x, result.y
    intercept = 0.0 if settings.through_origin else line.a
    return PlacedLine(
        settings.x,
        settings.y,
        scale_of(settings, x.kind, y.kind),
        intercept,
        line.b,
        x.origin,
        y.origin,
    )


def placed_line(result: Result, lines: Iterable[PlacedLine]) -> Guess | None:
    """The first of them that was placed on the result's scale."""
    settings, x, y = result.settings, result.x, result.y
    for each in lines:
        if each.place == (settings.x, settings.y, scale_of(settings, x.kind, y.kind)):
            right = 0 if each.x_origin is None else (x.origin - each.x_origin) / x.unit
            up = 0 if each.y_origin is None else (y.origin - each.y_origin) / y.unit
            return Guess(each.intercept + each.slope * right - up, each.slope)
    return None
