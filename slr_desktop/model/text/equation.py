"""The equation as text, with enough digits to reproduce the predictions that are shown."""

from __future__ import annotations

import math
import re

from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import DAY, date_text, exact, magnitude, number
from slr_desktop.model.settings import Notation
from slr_desktop.model.summary import Spread
from slr_desktop.model.table import Kind
from slr_desktop.model.variable import Variable

_LARGEST_FACTOR_LOG = 30
"""Past e^30 a leading factor is harder to read than its logarithm, and soon overflows."""
_FEWEST_DIGITS = 4
_LARGEST_WHOLE = 1e9
_SHORTEST_MONTH = 28


def y_step(fit: Line) -> float:
    """The last digit of y worth showing, on the fitted scale.

    That is five digits of y, four of its range, and enough to tell an interval's ends apart.
    Up to a billion it is never coarser than a whole unit.
    """
    y = fit.summary.y
    steps = [1e-5 if fit.y.logged else y.reach * 1e-4, y.span * 1e-3]
    steps.append(fit.height_error / 10)
    if fit.y.logged and 0 < y.high < math.log(_LARGEST_WHOLE):
        steps.append(0.5 / math.exp(y.high))
    elif not fit.y.logged and 1 < y.reach < _LARGEST_WHOLE:
        steps.append(1)
    return 10.0 ** magnitude(min((step for step in steps if step), default=1))


def finest_step(variable: Variable, spread: Spread) -> float:
    """Dates without times are answered without times."""
    in_days = variable.kind is Kind.DATE and spread.low % 1 == spread.high % 1 == 0
    return DAY if in_days and spread.span >= _SHORTEST_MONTH else 0.0


def y_text(fit: Line, value: float | None, *, padded: bool = False) -> str:
    """A predicted y in data units, to the last digit that the shown equation reproduces."""
    if value is None or not math.isfinite(value) or (fit.y.logged and value <= 0):
        return number(None)
    step = y_step(fit)
    height = math.log(value) if fit.y.logged else (value - fit.y.origin) / fit.y.unit
    # Far beyond the data, the rounding of the slope outgrows that digit.
    if fit.b:
        shown_slope = float(number(fit.b, _FEWEST_DIGITS, coefficient_steps(fit)[1]))
        error = abs((shown_slope / fit.b - 1) * (height - fit.a))
        step = 20 * error if error > step / 2 else step
    step *= 10 * value if fit.y.logged else fit.y.unit
    step = max(min(step, 1e300), finest_step(fit.y, fit.summary.y))
    if step >= 10 and fit.y.kind is Kind.NUMBER and abs(value) < 1e15:
        # Whole numbers are written out, so the digits that the equation cannot give become zeros.
        value = round(value, -max(min(magnitude(step), magnitude(value) - 2), 0))
    return fit.y.rounded_text(value, step, digits=3, padded=padded)


def coefficient_steps(fit: Line) -> tuple[float, float]:
    """The last digits of intercept and slope that matter, up to one range beyond the data."""
    step = y_step(fit)
    return step / 10, step / (fit.summary.x.reach + fit.summary.x.span)


def symbol(variable: Variable) -> str:
    """The variable as it stands in an equation."""
    if variable.kind is Kind.DATE:
        return f"(days since {date_text(variable.origin)})"
    if variable.kind is Kind.TIME:
        return f"({variable.name} in seconds)"
    bare = re.sub(r"\(.*\)|\[.*\]", "", variable.name)
    reads_as_arithmetic = re.search(r"^[\d.]|[-+*/^=·]", bare)
    return f"[{variable.name}]" if reads_as_arithmetic else variable.name


def equation_text(fit: Line, *, full: bool = False, padded: bool = False) -> str:
    """`full` gives every digit; `padded` keeps trailing zeros, so a drag does not jitter."""

    def text(value: float, step: float) -> str:
        return exact(value) if full else number(value, _FEWEST_DIGITS, step, padded=padded)

    step_a, step_b = coefficient_steps(fit)
    a, b = text(fit.a, step_a), text(fit.b, step_b)
    x = symbol(fit.x)
    term = _times(b, f"ln({x})" if fit.x.logged else x)
    left = symbol(fit.y) if fit.y.kind is not Kind.NUMBER else fit.y.name
    if fit.settings.through_origin:
        line = term
    elif fit.settings.notation is Notation.SLOPE_FIRST:
        line = _plus(term, a)
    else:
        line = _plus(a, term)
    if not fit.y.logged:
        return f"{left} = {line}"
    if abs(fit.a) > _LARGEST_FACTOR_LOG:
        return f"{left} = e^({line})"
    growth = f"{x}^{b if fit.b >= 0 else f'({b})'}" if fit.x.logged else f"e^({term})"
    if fit.settings.through_origin:
        return f"{left} = {growth}"
    factor = math.exp(fit.a)
    return f"{left} = {text(factor, 10 * factor * step_a)}·{growth}"


def _times(factor: str, name: str) -> str:
    plain_letter = len(name) == 1 and name not in "eE" and "e" not in factor
    return f"{factor}{name}" if plain_letter else f"{factor}·{name}"


def _plus(first: str, second: str) -> str:
    return f"{first} - {second[1:]}" if second.startswith("-") else f"{first} + {second}"
