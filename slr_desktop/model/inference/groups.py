"""The lines of several groups, and the analysis of covariance that compares them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from slr_desktop.model.distributions import f_p, t_above
from slr_desktop.model.errors import FitError
from slr_desktop.model.group_sums import GroupSums
from slr_desktop.model.grouping import Lines
from slr_desktop.model.inference.shared_line import Seasons, SharedLine, trend_of
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import Coefficient, Given, Line
from slr_desktop.model.summary import Summary, merge_all
from slr_desktop.model.table import Floats

_MOST_IN_ALL_PAIRS = 6
_ROUNDING = 1e-24
"""Of a sum of squares, as a share of y's own."""


class FTest(NamedTuple):
    f: float
    df_between: int
    df_within: int
    p: float


class Comparison(NamedTuple):
    slopes: FTest | None
    """Separate lines against parallel ones."""
    intercepts: FTest | None
    """Parallel lines against one."""
    common_slope: Coefficient | None


class Difference(NamedTuple):
    """The second group's less the first's, on the fitted scale."""

    first: float
    second: float
    estimate: float
    low: float
    high: float


class _Columns(NamedTuple):
    """One value for each group, on the fitted scale, of its own line."""

    weight: Floats
    mean_x: Floats
    mean_y: Floats
    sxx: Floats
    slope: Floats
    rss: Floats


class _Scatter(NamedTuple):
    rss: float
    df: int


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups are known by their keys. Nothing is worked out until it is asked for."""

    whole: Given
    sums: GroupSums
    name: Callable[[float], str]
    _lines: dict[tuple[float, Lines], Line | str] = field(default_factory=dict)

    @property
    def keys(self) -> list[float]:
        return list(self.sums)

    @cached_property
    def front(self) -> float | None:
        """The one chosen or else the first with a line. None if one line is for all."""
        settings = self.whole.settings
        if settings.lines is Lines.COMMON or not self.sums:
            return None
        if settings.front in self.sums:
            return settings.front
        return next((key for key in self.sums if self.line(key)), self.keys[0])

    def line(self, key: float, lines: Lines | None = None) -> Line | None:
        return found if isinstance(found := self.line_or_refusal(key, lines), Line) else None

    def line_or_refusal(self, key: float, lines: Lines | None = None) -> Line | str:
        lines = lines or self.whole.settings.lines
        if (key, lines) not in self._lines:
            try:
                self._lines[key, lines] = self._fitted(key, lines)
            except FitError as error:
                self._lines[key, lines] = str(error)
        return self._lines[key, lines]

    def _fitted(self, key: float, lines: Lines) -> Line:
        if lines is Lines.SEPARATE:
            return Fit.of(self.whole._replace(summary=self.sums[key]))
        if lines is Lines.COMMON:
            return self._one
        alone = self.line(key, Lines.SEPARATE)
        return SharedLine.around(
            self._parallel(self.sums[key]), alone if isinstance(alone, Fit) else None
        )

    @cached_property
    def _one(self) -> Fit:
        return Fit.of(self.whole)

    def _parallel(self, summary: Summary) -> Fit:
        """With the common slope, through the mean of these points."""
        own, one, b = self.whole._replace(summary=summary), self._one, self._common_slope
        if not (sxx := float(self._columns.sxx.sum())):
            raise FitError(f"{one.x.name} does not vary within any group, so there is no slope.")
        scaled, (rss, df) = Fit.scaled(own), self._about_parallel
        a = 0.0 if one.settings.through_origin else scaled.y.mean - b * scaled.x.mean
        return replace(one, summary=scaled, a=a, b=b, rss=rss, sxx=sxx, pooled_df=df)

    def with_pooled_scatter(self, fit: Fit) -> Fit:
        """A group's own line, with the mean square about all the separate lines."""
        return replace(fit, rss=self._about_own.rss, pooled_df=self._about_own.df)

    @cached_property
    @np.errstate(all="ignore")
    def _columns(self) -> _Columns:
        x, y = self.whole.x, self.whole.y
        weight, mean_x, mean_y, sxx, slope, rss = np.array(
            [
                (
                    each.weight,
                    each.x.anchor - x.origin + each.x.offset,
                    each.y.anchor - y.origin + each.y.offset,
                    *each[4:],
                )
                for each in self.sums.values()
            ]
        ).T
        mean_x, mean_y, sxx = mean_x / x.unit, mean_y / y.unit, sxx / x.unit**2
        slope, rss = slope * x.unit / y.unit, rss / y.unit**2
        if self.whole.settings.through_origin:
            about_zero = sxx + weight * mean_x**2
            share = np.where(about_zero > 0, sxx / about_zero, 1)
            rss = rss + (mean_y - slope * mean_x) ** 2 * weight * share
            slope = np.nan_to_num((slope * sxx + weight * mean_x * mean_y) / about_zero)
            sxx = about_zero
        return _Columns(weight, mean_x, mean_y, sxx, slope, rss)

    @cached_property
    def _common_slope(self) -> float:
        each = self._columns
        return float(each.slope @ each.sxx / (each.sxx.sum() or 1))

    def _scatter(self, rss: float, slopes: int) -> _Scatter:
        heights = 0 if self.whole.settings.through_origin else len(self.sums)
        is_rounding = rss <= _ROUNDING * self._one.summary.syy
        return _Scatter(0.0 if is_rounding else rss, self._one.n - heights - slopes)

    @cached_property
    def _about_own(self) -> _Scatter:
        return self._scatter(float(self._columns.rss.sum()), int((self._columns.sxx > 0).sum()))

    @cached_property
    def _about_parallel(self) -> _Scatter:
        each = self._columns
        turned = float(each.sxx @ (each.slope - self._common_slope) ** 2)
        return self._scatter(float(each.rss.sum()) + turned, int(each.sxx.any()))

    @cached_property
    def comparison(self) -> Comparison:
        try:
            slope = self._parallel(self.whole.summary).slope
        except FitError:
            return Comparison(None, None, None)
        one = _Scatter(self._one.rss, self._one.df)
        own, parallel = self._about_own, self._about_parallel
        return Comparison(_f_test(parallel, own), _f_test(one, parallel), slope)

    def differences(self, *, of_slopes: bool) -> Iterator[Difference]:
        """Of every pair or, among many groups, from the front one. By Bonferroni's bound, all the
        intervals hold together at the level."""
        each, (rss, df) = self._columns, self._about_own if of_slopes else self._about_parallel
        keys, b = self.keys, self._common_slope
        places = np.flatnonzero(each.sxx > 0).tolist() if of_slopes else list(range(len(keys)))
        if df < 1 or len(places) < 2:
            return
        tail = (1 - self.whole.settings.level) / 2 / math.comb(len(places), 2)
        margin = t_above(tail, df) * math.sqrt(rss / df)
        base = next((at for at in places if keys[at] == self.front), places[0])
        from_front = ((base, at) for at in places if at != base)
        for i, j in combinations(places, 2) if len(places) <= _MOST_IN_ALL_PAIRS else from_front:
            if of_slopes:
                gap, variance = each.slope[j] - each.slope[i], 1 / each.sxx[i] + 1 / each.sxx[j]
            else:
                apart = each.mean_x[j] - each.mean_x[i]
                gap = each.mean_y[j] - each.mean_y[i] - b * apart
                variance = 1 / each.weight[i] + 1 / each.weight[j] + apart**2 / each.sxx.sum()
            reach = margin * math.sqrt(variance)
            yield Difference(keys[i], keys[j], float(gap), float(gap - reach), float(gap + reach))

    def gap_at(self, x: float) -> Difference | None:
        """Between the own lines of just two groups, at an x (fitted scale) that both reach."""
        fits = [trend_of(self.line(key, Lines.SEPARATE)) for key in self.keys[:3]]
        within = [each for each in fits if each and each.summary.x.low <= x <= each.summary.x.high]
        (rss, df), at = self._about_own, np.array([x])
        if len(fits) != 2 or len(within) != 2 or df < 1:
            return None
        gap = float(within[1].line(at)[0] - within[0].line(at)[0])
        variance = rss / df * sum(float(each.variance_factor(at)[0]) for each in within)
        reach = t_above((1 - self.whole.settings.level) / 2, df) * math.sqrt(variance)
        return Difference(self.keys[0], self.keys[1], gap, gap - reach, gap + reach)

    def seasonal(self) -> SharedLine:
        """Where the groups are the seasons."""
        season = self.whole.settings.season
        assert season is not None
        if self._one.summary.x.span < season.cycle_days:
            cycle = "week" if season.cycle_days == 7 else "year"
            raise FitError(
                f"To tell the {season}s from the trend, the dates must span over a {cycle}."
            )
        trend, each = self._parallel(self.whole.summary), self._columns
        offsets = each.mean_y - trend.line(each.mean_x)
        by_season = np.full((3, season.length), np.nan)
        by_season[:, np.array(self.keys, np.intp)] = offsets, each.weight, each.mean_x
        less_season = merge_all(
            _lowered(summary, offset * self.whole.y.unit)
            for summary, offset in zip(self.sums.values(), offsets.tolist(), strict=True)
        )
        alone = Fit.of(self.whole._replace(summary=less_season))
        return SharedLine.around(trend, alone, Seasons(season, *by_season))


def _lowered(summary: Summary, by: float) -> Summary:
    y = summary.y
    return summary._replace(y=y._replace(low=y.low - by, high=y.high - by, offset=y.offset - by))


def _f_test(simpler: _Scatter, fuller: _Scatter) -> FTest | None:
    between = simpler.df - fuller.df
    if between < 1 or fuller.df < 1 or not fuller.rss:
        return None
    f = max(simpler.rss - fuller.rss, 0) / between / (fuller.rss / fuller.df)
    return FTest(f, int(between), int(fuller.df), f_p(f, between, fuller.df))
