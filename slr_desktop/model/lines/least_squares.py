"""The least-squares line and its statistics, all read off one summary."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from slr_desktop.model.distributions import t_above, two_sided_p
from slr_desktop.model.errors import FitError
from slr_desktop.model.lines.line import EXTREME_WEIGHTS, Coefficient, Given, Line
from slr_desktop.model.quantity import Quantity
from slr_desktop.model.summary import EPSILON, Summary
from slr_desktop.model.table import Floats

_NEARLY_ONE = math.nextafter(1, 0)


class Anova(NamedTuple):
    ss_regression: float
    ss_residual: float
    df_residual: int
    f: float | None
    p: float | None


@dataclass(frozen=True)
class Fit(Line):
    key = "least-squares"
    method = "least squares"
    purpose = "the usual line"
    needs_rows = False
    takes_weights = True

    rss: float
    sxx: float
    """The sum of squares of x about the line's pivot: the mean, or zero through the origin."""

    @classmethod
    def _fitted_to(cls, given: Given) -> Self:
        summary, settings, x, y, *_ = given
        # Results smaller than the rounding in their own arithmetic are zero, and shown so.
        if _slope_is_rounding(summary):
            summary = summary._replace(slope=0.0)
        a, b, rss, sxx = summary.intercept, summary.slope, summary.rss, summary.sxx
        mean_x, mean_y = summary.x.mean, summary.y.mean
        if abs(a) <= 2 * EPSILON * (abs(mean_y) + abs(b * mean_x)):
            a = 0.0
        if settings.through_origin:
            sxx += summary.weight * mean_x * mean_x
            if not sxx:
                raise FitError(EXTREME_WEIGHTS)
            b = (summary.sxy + summary.weight * mean_x * mean_y) / sxx
            a, rss = 0.0, rss + a * a * summary.weight * (summary.sxx / sxx)
            if abs(b) * math.sqrt(sxx) <= 2 * EPSILON * math.sqrt(rss):
                b = 0.0
        no_spare_points = summary.n == (1 if settings.through_origin else 2)
        if no_spare_points or summary.within_rounding(rss, b):
            rss = 0.0
            # The rounding of the points, carried out to x = 0, is no intercept.
            if abs(a) <= 1e-9 * summary.y.span and abs(a) * summary.x.span <= (
                2 * summary.rounding(b) * summary.x.reach
            ):
                a = 0.0
        if not math.isfinite(a + rss + b * sxx * b):
            raise FitError(EXTREME_WEIGHTS)
        return cls(summary, settings, x, y, a, b, rss, sxx)

    @property
    def df(self) -> int:
        return self.n - (1 if self.settings.through_origin else 2)

    @property
    def exact(self) -> bool:
        return self.rss == 0

    @property
    def residual_se(self) -> float | None:
        return math.sqrt(self.rss / self.df) if self.df else None

    @property
    def t_critical(self) -> float | None:
        return t_above((1 - self.settings.level) / 2, self.df) if self.df else None

    @cached_property
    def slope(self) -> Coefficient:
        return self._coefficient(self.b, 1 / math.sqrt(self.sxx))

    @cached_property
    def intercept(self) -> Coefficient | None:
        if self.settings.through_origin:
            return None
        return self._coefficient(self.a, math.sqrt(self.variance_factor(np.zeros(1))[0]))

    def _coefficient(self, estimate: float, se_per_s: float) -> Coefficient:
        if self.residual_se is None or self.t_critical is None:
            return Coefficient(estimate)
        se = self.residual_se * se_per_s
        t = estimate / se if se else None
        p = None if t is None else two_sided_p(t, self.df)
        margin = self.t_critical * se
        return Coefficient(estimate, se, t, p, estimate - margin, estimate + margin)

    @property
    def ss_regression(self) -> float:
        return self.b * self.sxx * self.b

    @property
    def r_squared(self) -> float | None:
        """About the mean of y, but about zero through the origin, as in R's lm."""
        total = self.ss_regression + self.rss
        return _share(self.ss_regression / total, self.exact) if total else None

    @property
    def r_squared_centred(self) -> float | None:
        """About the mean of y whatever the model, and so below zero for a poor forced line."""
        if not self.settings.through_origin:
            return self.r_squared
        return _share(1 - self.rss / self.summary.syy, self.exact) if self.summary.syy else None

    @property
    def adj_r_squared(self) -> float | None:
        if self.r_squared is None or not self.df:
            return None
        unexplained = self.rss / (self.ss_regression + self.rss)
        return _share(1 - unexplained * (self.df + 1) / self.df, self.exact)

    @property
    def r(self) -> float | None:
        """Pearson's correlation of the points, which does not depend on the origin option."""
        summary = self.summary
        if not summary.syy or not summary.sxx:
            return None
        straight = self.exact or summary.within_rounding(summary.rss, summary.slope)
        size = _share(math.sqrt(summary.slope * summary.sxy / summary.syy), straight)
        return math.copysign(size, summary.slope)

    @property
    def anova(self) -> Anova:
        f = self.ss_regression / self.rss * self.df if self.rss else None
        return Anova(self.ss_regression, self.rss, self.df, f, self.slope.p)

    @property
    def caveat(self) -> str:
        if not self.df:
            few = "One point fixes" if self.n == 1 else "Two points fix"
            return (
                f"{few} the line but cannot show its errors. Add another for intervals and tests."
            )
        if self.r_squared is None:
            return f"Every {self.y.name} is the same, so the slope is 0 and there is no R² or test."
        if self.exact:
            return "The fit is exact: with no scatter to estimate, there is no t, F or p."
        if self.r is None:
            same = self.x if self.summary.syy else self.y
            lost = "r" if self.summary.syy else "r and no R² about the mean"
            return f"Every {same.name} is the same, so there is no {lost}."
        return ""

    @property
    def measures(self) -> list[Quantity]:
        scale, origin = " of ln y" if self.y.logged else "", self.settings.through_origin
        r_squared = f"R²{scale} about zero" if origin else f"R²{scale}"
        centred = f"R²{scale} about the mean"
        return [
            Quantity("r_squared", r_squared, self.r_squared, is_share=True),
            Quantity("r_squared_centred", centred, self.r_squared_centred, "", True, origin),
            Quantity("adj_r_squared", "Adjusted R²", self.adj_r_squared, "Adj. R²", is_share=True),
            Quantity("r", "Correlation r", self.r, "r", is_share=True),
            Quantity("residual_se", "Residual SE", self.residual_se, "s"),
        ]

    @property
    def has_bands(self) -> bool:
        return not self.exact

    @property
    def height_error(self) -> float:
        return (self.residual_se or 0) / math.sqrt(self.summary.weight)

    @property
    def no_intervals(self) -> str:
        return "" if self.df else "Intervals need one more point."

    def _from_pivot(self, x: Floats) -> Floats:
        return x if self.settings.through_origin else self.summary.x.centred(x)

    def line(self, x: Floats) -> Floats:
        rise = self.b * self._from_pivot(x)
        if self.settings.through_origin:
            return rise
        y = self.summary.y
        height = y.anchor + (y.offset + rise)
        return np.where(np.abs(height) <= 2 * EPSILON * abs(y.anchor), 0.0, height)

    def distance(self, x: Floats) -> Floats:
        """How far x (fitted scale) lies from the line's pivot, in units of √sxx."""
        return self._from_pivot(x) / math.sqrt(self.sxx)

    def variance_factor(self, x: Floats) -> Floats:
        """The variance of the line's height at x (fitted scale), in units of s²."""
        distance = self.distance(x)
        return distance * distance + (
            0 if self.settings.through_origin else 1 / self.summary.weight
        )

    @np.errstate(all="ignore")
    def residuals(self, x: Floats, y: Floats) -> Floats:
        x, y = self.x.forward(x), self.y.forward(y)
        above = y if self.settings.through_origin else self.summary.y.centred(y)
        residuals = above - self.b * self._from_pivot(x)
        noise = self.summary.rounding(self.b)
        if self.exact:
            reach = np.sqrt(self.summary.weight * self.variance_factor(x))
            on_line = np.abs(residuals) <= noise * math.sqrt(self.n) * np.maximum(reach, 1)
        else:
            # Never more than a sliver of the real scatter, which the diagnostics read.
            on_line = np.abs(residuals) <= min(
                noise, 1e-3 * math.sqrt(self.rss / self.summary.weight)
            )
        return np.where(on_line & np.isfinite(residuals), 0.0, residuals)

    @np.errstate(all="ignore")
    def solve(self, height: Floats) -> Floats:
        if self.settings.through_origin:
            return height / self.b
        x = self.summary.x
        found = x.anchor + (x.offset + self.summary.y.centred(height) / self.b)
        return np.where(np.abs(found) <= 2 * EPSILON * abs(x.anchor), 0.0, found)

    def _margins(self, at: Floats, new_weights: Floats) -> tuple[Floats, Floats]:
        margin = np.nan if self.t_critical is None else self.t_critical * (self.residual_se or 0.0)
        variance = self.variance_factor(at)
        return margin * np.sqrt(variance), margin * np.sqrt(variance + 1 / new_weights)


def least_squares(line: Line | None) -> Fit | None:
    """The line itself, if it is one that has an ANOVA, checks, limits and a working."""
    return line if isinstance(line, Fit) else None


def only_for_least_squares(line: Line, what: str) -> str:
    return f"{what} for a least-squares line, and this one is by {line.method}."


def require_least_squares(line: Line, what: str) -> Fit:
    if not isinstance(line, Fit):
        raise FitError(only_for_least_squares(line, what))
    return line


def _share(value: float, perfect: bool) -> float:
    """1 is kept for a perfect fit, even where the shortfall is too small for a float."""
    return 1.0 if perfect else min(value, _NEARLY_ONE)


def _slope_is_rounding(summary: Summary) -> bool:
    """Whether the correlation is no more than rounding the points to binary could leave."""
    if not summary.sxx or not summary.rss:
        return False
    x_blur = summary.x.grain * math.sqrt(summary.weight) / math.sqrt(summary.sxx)
    y_blur = summary.y.grain * math.sqrt(summary.weight) / math.sqrt(summary.rss)
    # Large whole numbers have a coarse grain but were not rounded, hence the cap.
    blur = EPSILON + min((x_blur + y_blur) / 2, 1e-9)
    return abs(summary.slope) * math.sqrt(summary.sxx) <= blur * math.sqrt(summary.rss)
