"""The least-squares line and its statistics, all read off one summary."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from slr_desktop.model.distributions import t_above, two_sided_p
from slr_desktop.model.errors import FitError
from slr_desktop.model.lines.line import EXTREME_WEIGHTS, Coefficient, Given, Line
from slr_desktop.model.lines.stated_sds import ChiSquared, are_believed, chi_squared_measures
from slr_desktop.model.points import Chunk
from slr_desktop.model.quantity import NumberForm, Quantity
from slr_desktop.model.settings import SdScale, Weighting
from slr_desktop.model.summary import EPSILON, Summary
from slr_desktop.model.table import Floats

_NEARLY_ONE = math.nextafter(1, 0)


class Anova(NamedTuple):
    ss_regression: float
    ss_residual: float
    df_residual: int
    f: float | None
    p: float | None


@dataclass(frozen=True, eq=False)
class Fit(Line):
    key = "least-squares"
    method = "least squares"
    purpose = "the usual line, for an x that is known well"
    needs_rows = False
    takes_weights = True

    rss: float
    sxx: float
    """The sum of squares of x about the line's pivot: the mean, or zero through the origin."""
    pooled_df: int | None = field(default=None, kw_only=True)
    """Where `rss` is that of several lines together."""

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

    @classmethod
    def beside(cls, line: Line) -> Self:
        """That of the same points, with the same weights."""
        return cls._fitted_to(Given(line.summary, line.settings, line.x, line.y, _no_rows))

    @property
    def df(self) -> int:
        if self.pooled_df is not None:
            return self.pooled_df
        return self.n - (1 if self.settings.through_origin else 2)

    @property
    def textbook(self) -> Fit:
        return self

    @property
    def exact(self) -> bool:
        return self.rss == 0

    @property
    def residual_se(self) -> float | None:
        return math.sqrt(self.rss / self.df) if self.df else None

    @property
    def chi_squared(self) -> ChiSquared | None:
        return ChiSquared.of(self.rss, self.df) if self.settings.weighting is Weighting.SD else None

    @property
    def _may_believe_sds(self) -> bool:
        settings = self.settings
        return settings.weighting is Weighting.SD and settings.sd_scale is not SdScale.SCATTER

    @cached_property
    def believes_sds(self) -> bool:
        return self._may_believe_sds and are_believed(self.settings, self.rss, self.df)

    @property
    def error_scale(self) -> float:
        """The standard deviation of a reading of weight 1."""
        return 1.0 if self.believes_sds else self.residual_se or 0.0

    @property
    def error_df(self) -> float:
        """The degrees of freedom of the intervals for the line's height."""
        return math.inf if self.believes_sds else self.df

    @property
    def slope_df(self) -> float:
        return self.error_df

    def t_for(self, df: float) -> float:
        return t_above((1 - self.settings.level) / 2, df)

    @property
    def t_critical(self) -> float | None:
        return self.t_for(self.error_df) if self.error_df else None

    @cached_property
    def slope(self) -> Coefficient:
        return self._coefficient(self.b, self.slope_variance(), self.slope_df)

    @cached_property
    def intercept(self) -> Coefficient | None:
        if self.settings.through_origin:
            return None
        return self._coefficient(self.a, self.height_variance(np.zeros(1))[0], self.error_df)

    def _coefficient(self, estimate: float, variance: float, df: float) -> Coefficient:
        if not df:
            return Coefficient(estimate)
        se = self.error_scale * math.sqrt(variance)
        return Coefficient.with_error(estimate, se, df, self.settings.level)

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
        p = None if f is None else two_sided_p(math.sqrt(f), self.df)
        return Anova(self.ss_regression, self.rss, self.df, f, p)

    @property
    def caveat(self) -> str:
        few = "One point fixes" if self.n == 1 else "Two points fix"
        if self.exact and self._may_believe_sds:
            cause = "The fit is exact" if self.df else f"{few} the line"
            return f"{cause}, so the errors rest on the stated SDs alone."
        if not self.df:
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
        origin, is_weighted = (
            self.settings.through_origin,
            self.settings.weighting is not Weighting.NONE,
        )
        y = "ln y" if self.y.logged else "y"
        scale = " of ln y" if self.y.logged else ""

        def named(label: str) -> str:
            return f"Weighted {label}" if is_weighted else label

        def share(about: str) -> str:
            variation = "weighted variation" if is_weighted else "variation"
            return f"The share of the {variation} of {y} about {about} that the line accounts for."

        scatter = f"The typical distance of {y} from the line"
        return [
            Quantity(
                "r_squared",
                named(f"R²{scale} about zero" if origin else f"R²{scale}"),
                self.r_squared,
                share("zero" if origin else "its mean"),
                form=NumberForm.SHARE,
            ),
            Quantity(
                "r_squared_centred",
                named(f"R²{scale} about the mean"),
                self.r_squared_centred,
                share("its mean"),
                form=NumberForm.SHARE,
                shown=origin,
            ),
            Quantity(
                "adj_r_squared",
                "Weighted adjusted R²" if is_weighted else "Adjusted R²",
                self.adj_r_squared,
                "R², less the share that a line would account for by chance.",
                "Weighted adj. R²" if is_weighted else "Adj. R²",
                form=NumberForm.SHARE,
            ),
            Quantity(
                "r",
                "Weighted correlation r" if is_weighted else "Correlation r",
                self.r,
                "How closely the points follow a straight line, from -1 (falling) to 1 (rising).",
                named("r"),
                form=NumberForm.SHARE,
            ),
            Quantity(
                "residual_se",
                f"Weighted residual SE{scale}" if is_weighted else f"Residual SE{scale}",
                self.residual_se,
                f"{scatter}, for a point of weight 1." if is_weighted else f"{scatter}.",
                named(f"s{scale}"),
            ),
            *chi_squared_measures(self.chi_squared),
        ]

    @property
    def has_bands(self) -> bool:
        return not self.exact or self._may_believe_sds

    @property
    def height_error(self) -> float:
        return (self.residual_se or 0) / math.sqrt(self.summary.weight)

    @property
    def no_intervals(self) -> str:
        return "" if self.df or self._may_believe_sds else "Intervals need one more point."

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

    def slope_variance(self) -> float:
        """In units of `error_scale`², like the other variances that a correction replaces."""
        return 1 / self.sxx

    def height_variance(self, x: Floats) -> Floats:
        return self.variance_factor(x)

    def new_variance(self, x: Floats, weights: Floats, shift: Floats | float = 0.0) -> Floats:
        """Of a new point about the line, whose own error is that at x plus `shift`."""
        return self.height_variance(x + shift) + self.own_variance(x, weights)

    def covariance_with_slope(self, x: Floats) -> float:
        """That of the line's height at one x."""
        return float(self._from_pivot(x)[0]) / self.sxx

    @property
    def has_even_scatter(self) -> bool:
        """Whether `own_variance` is the same at every x."""
        return True

    def own_variance(self, x: Floats, weights: Floats, readings: int = 1) -> Floats:
        """That of the mean of some new readings about the true line."""
        return 1 / (weights * readings)

    def raw_residuals(self, x: Floats, y: Floats) -> Floats:
        """Of points on the fitted scale, with their rounding left in."""
        above = y if self.settings.through_origin else self.summary.y.centred(y)
        return above - self.b * self._from_pivot(x)

    @np.errstate(all="ignore")
    def residuals(self, x: Floats, y: Floats) -> Floats:
        x = self.x.forward(x)
        residuals = self.raw_residuals(x, self.y.forward(y))
        noise = self.summary.rounding(self.b)
        if self.exact:
            reach = np.sqrt(self.summary.weight * self.variance_factor(x))
            on_line = np.abs(residuals) <= noise * math.sqrt(self.n) * np.maximum(reach, 1)
        else:
            # Never more than a sliver of the real scatter, which the checks read.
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
        margin = np.nan if self.t_critical is None else self.t_critical * self.error_scale
        variances = self.height_variance(at), self.new_variance(at, new_weights)
        return margin * np.sqrt(variances[0]), margin * np.sqrt(variances[1])


def least_squares(line: Line | None) -> Fit | None:
    """The line itself, if it is one that has an ANOVA, checks, limits and a working."""
    return line if isinstance(line, Fit) else None


def only_for_least_squares(line: Line, what: str) -> str:
    if line.key == Fit.key:
        return f"{what} for a line fitted by itself, and this one shares its slope with others."
    return f"{what} for a least-squares line, and this one is by {line.method}."


def require_least_squares(line: Line, what: str) -> Fit:
    if not isinstance(line, Fit):
        raise FitError(only_for_least_squares(line, what))
    return line


def _no_rows() -> Chunk:
    raise AssertionError("Least squares reads no rows.")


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
