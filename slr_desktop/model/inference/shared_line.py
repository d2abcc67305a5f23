"""One of several parallel lines, or the line of all seasons together."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from slr_desktop.model.grouping import Season
from slr_desktop.model.inference.corrected import CorrectedFit, Correction
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import Coefficient, Given, Line
from slr_desktop.model.points import Points
from slr_desktop.model.prediction import Prediction
from slr_desktop.model.quantity import Quantity
from slr_desktop.model.table import Floats, Rows


class Seasons(NamedTuple):
    """One value for each, on the fitted scale; NaN where it has no points."""

    season: Season
    offsets: Floats
    """From the trend. Weighted by the points, they add up to zero."""
    weights: Floats
    mean_x: Floats


@dataclass(frozen=True, eq=False)
class SharedLine(Line):
    key, method, purpose = Fit.key, Fit.method, Fit.purpose
    takes_weights = True

    trend: Fit
    """With the slope and the scatter of all, and without any season."""
    alone: Fit | None
    """What the checks look at: the group by itself, or the points less their season."""
    seasons: Seasons | None = None

    @classmethod
    def around(cls, trend: Fit, alone: Fit | None, seasons: Seasons | None = None) -> Self:
        return cls(
            trend.summary, trend.settings, trend.x, trend.y, trend.a, trend.b, trend, alone, seasons
        )

    @classmethod
    def _fitted_to(cls, given: Given) -> Self:
        return cls.around(fit := Fit.of(given), fit)

    def with_correction(self, correction: Correction) -> SharedLine:
        most = self.trend.df
        capped = correction._replace(
            height_df=min(correction.height_df, most), slope_df=min(correction.slope_df, most)
        )
        return replace(self, trend=CorrectedFit.from_textbook(self.trend, capped))

    @property
    def textbook(self) -> SharedLine:
        is_own = self.trend.textbook is self.trend
        return self if is_own else replace(self, trend=self.trend.textbook)

    @property
    def slope(self) -> Coefficient:
        return self.trend.slope

    @property
    def slope_df(self) -> float:
        return self.trend.slope_df

    @property
    def intercept(self) -> Coefficient | None:
        return self.trend.intercept

    @property
    def measures(self) -> list[Quantity]:
        within = f"{self.seasons.season}s" if self.seasons else "groups"
        found = {each.key: each for each in self.trend.measures}
        share = found.pop("r_squared")
        meaning = f"The share of the variation within the {within} that the slope accounts for."
        own = share._replace(label=f"{share.label} within {within}", explanation=meaning)
        return [own, *(each for key, each in found.items() if key.startswith(("residual", "chi")))]

    @property
    def caveat(self) -> str:
        if not self.trend.df:
            return "There are too few points to show the errors."
        if self.trend.exact:
            return "The fit is exact, so there is no t or p."
        return "" if self.seasons else "The slope and the errors rest on the points of all groups."

    @property
    def has_bands(self) -> bool:
        return self.trend.has_bands

    @property
    def height_error(self) -> float:
        return self.trend.height_error

    @property
    def no_intervals(self) -> str:
        return self.trend.no_intervals

    def season_of(self, x: Floats) -> Rows:
        assert self.seasons is not None
        return self.seasons.season.of(self.x.back(x)).astype(np.intp)

    def line(self, x: Floats) -> Floats:
        return self.trend.line(x) + (self.seasons.offsets[self.season_of(x)] if self.seasons else 0)

    def _margins(self, at: Floats, new_weights: Floats) -> tuple[Floats, Floats]:
        trend, shift, extra = self.trend, np.zeros(len(at)), np.zeros(len(at))
        if seasons := self.seasons:
            # Each season's line pivots on its own mean, and knows its height from its own points.
            own, whole = self.season_of(at), trend.summary
            shift = whole.x.mean - seasons.mean_x[own]
            extra = 1 / seasons.weights[own] - 1 / whole.weight
        margin = math.nan if trend.t_critical is None else trend.t_critical * trend.error_scale
        mean, new = trend.height_variance(at + shift), trend.new_variance(at, new_weights, shift)
        return margin * np.sqrt(mean + extra), margin * np.sqrt(new + extra)

    def missing_reason(self, prediction: Prediction) -> str:
        if self.seasons and prediction.y is None:
            key = int(self.seasons.season.of(np.array([prediction.x]))[0])
            if np.isnan(self.seasons.offsets[key]):
                name = self.seasons.season.name_of(key)
                return f"No point falls in {name}, so its height is unknown."
        return super().missing_reason(prediction)


def trend_of(line: Line | None) -> Fit | None:
    """The least-squares line that gives the intervals, without any season."""
    return line.trend if isinstance(line, SharedLine) else line if isinstance(line, Fit) else None


def seasons_of(line: Line | None) -> Seasons | None:
    return line.seasons if isinstance(line, SharedLine) else None


def to_check(points: Points, line: Line | None) -> tuple[Points, Fit] | None:
    """The points and the plain least-squares line whose residuals are to be checked."""
    if not isinstance(line, SharedLine):
        return (points, line) if isinstance(line, Fit) else None
    if line.alone is None or line.seasons is None:
        return (points, line.alone) if line.alone else None
    seasons, is_logged = line.seasons, line.y.logged

    def adjusted(x: Floats, y: Floats) -> Floats:
        offsets = np.nan_to_num(seasons.offsets)[seasons.season.of(x).astype(np.intp)]
        return y * np.exp(-offsets) if is_logged else y - offsets * line.y.unit

    return replace(points, adjusted_y=adjusted), line.alone
