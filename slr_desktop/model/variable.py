"""x or y as the fit sees it: its name, and the way between data units and the fitted scale."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from slr_desktop.model import numbers
from slr_desktop.model.errors import InputError
from slr_desktop.model.numbers import DAY
from slr_desktop.model.summary import EPSILON, Spread
from slr_desktop.model.table import Column, Floats, Kind, Period, as_values

_BEYOND_ANY_CLOCK = 1e12
YEAR_HEADING = r"year|yr|yy|jahr"


def is_year(name: str) -> bool:
    return re.fullmatch(YEAR_HEADING, name, re.IGNORECASE) is not None


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind = Kind.NUMBER
    period: Period = Period.DAY
    logged: bool = False
    origin: float = 0.0
    """Dates are fitted as days since this moment, the midnight before the earliest one used."""
    sign: str = ""
    """The currency or unit that the column's cells were written with."""
    has_decimal_comma: bool = False
    is_large: bool = False
    """Whether it reaches five digits, and so cannot be years."""

    @classmethod
    def of(cls, column: Column, logged: bool, spread: Spread) -> Variable:
        earliest, is_large = spread.low, spread.high >= (math.log(1e4) if logged else 1e4)
        dated = column.kind is Kind.DATE and math.isfinite(earliest)
        origin = earliest // DAY * DAY if dated else 0.0
        style = column.style
        return cls(
            column.name,
            column.kind,
            style.period,
            logged,
            origin,
            style.unit,
            style.decimal == ",",
            is_large,
        )

    @property
    def unit(self) -> float:
        return DAY if self.kind is Kind.DATE else 1.0

    def asked(self, given: ArrayLike) -> Floats:
        """Values of this variable from Python, in data units. Plain numbers always pass."""
        values, kind = as_values(given, self.name)
        if kind not in (Kind.NUMBER, self.kind):
            raise InputError(f"“{self.name}” was fitted as {self.kind}s, not as {kind}s.")
        return values

    @np.errstate(all="ignore")
    def forward(self, values: Floats) -> Floats:
        """From data units to the fitted scale."""
        if self.logged:
            return np.log(values)
        return (values - self.origin) / DAY if self.kind is Kind.DATE else values

    @np.errstate(all="ignore")
    def back(self, values: Floats) -> Floats:
        """From the fitted scale to data units."""
        if self.logged:
            return np.exp(values)
        return values * DAY + self.origin if self.kind is Kind.DATE else values

    def fitted_spread(self, summarised: Spread) -> Spread:
        """Summaries hold logs already, but dates as seconds, since the origin follows from them."""
        if self.logged:
            return summarised._replace(grain=summarised.grain + EPSILON)
        return summarised.rescaled(self.origin, self.unit)

    def text(self, value: float) -> str:
        """An entered value, in full."""
        return numbers.value_text(value, self.kind, self.period)

    def rounded_text(
        self, value: float, step: float = 0, *, digits: int = 5, padded: bool = False
    ) -> str:
        """A computed value in data units, fine enough to show `step`."""
        if self.kind is Kind.NUMBER or not math.isfinite(value):
            return numbers.number(value, digits, step, padded=padded)
        if abs(value) > _BEYOND_ANY_CLOCK:
            return self.text(value) if self.kind is Kind.DATE else f"{numbers.number(value)} s"
        return self.text(self.snap(value, step or 1.0))

    def snap(self, value: float, resolution: float) -> float:
        """The nearest value on the coarsest round grid that is no coarser than `resolution`."""
        if self.kind is not Kind.NUMBER and resolution >= 1:
            step = next(step for step in (DAY, 3600.0, 60.0, 1.0) if step <= resolution)
            return round(value / step) * step
        return round(float(value), -numbers.magnitude(resolution)) + 0.0
