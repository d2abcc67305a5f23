"""Whether another column, or the season, sorts the points into groups with lines of their own."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from slr_desktop.model.checks.finding import Finding, NextStep, Verdict
from slr_desktop.model.checks.scan import Scan
from slr_desktop.model.checks.sums import Sums
from slr_desktop.model.distributions import f_p
from slr_desktop.model.errors import FitError
from slr_desktop.model.group_sums import summarise_groups
from slr_desktop.model.grouping import Lines, Season
from slr_desktop.model.inference.groups import FTest, Groups
from slr_desktop.model.lines.line import Given
from slr_desktop.model.numbers import DAY, p_text, percent
from slr_desktop.model.points import Points
from slr_desktop.model.run_options import RowRole, role_called
from slr_desktop.model.summary import merge_all
from slr_desktop.model.table import Column, Kind, Table

TITLE = "Hidden groups"
_ALARM = 0.004
_LEAST_SHARE = 0.2
_MOST_COLUMNS = 40
_MOST_GROUPS = 12
_LEAST_EACH = 3
_PLAIN_ALARM, _PLAIN_SHARE = 1e-6, 0.75
_FINER_ALARM = 0.05
_CYCLE_DAYS = {Season.MONTH: 365, Season.QUARTER: 365, Season.WEEKDAY: 7}
_LEAST_CYCLES = 1.7
"""Over less, a season cannot be told from a drift."""


class HiddenGroup(NamedTuple):
    finding: Finding
    name: str
    levelled: Scan | None
    """The points with what sets their groups apart taken out, if that shows a cause."""


def check_hidden_group(sums: Sums) -> HiddenGroup | None:
    """None unless one is found, since most tables have no such column to speak of."""
    points = _sample(sums)
    tried = [(_gain(groups), index, groups) for index, groups in _groupings(sums, points)]
    if not tried:
        return None
    (p, share), index, groups = min(tried, key=lambda each: (each[0][0], -each[0][1]))
    if p >= _ALARM / len(tried) or share < _LEAST_SHARE:
        return None
    name, within = points.table.columns[index].name, groups.comparison.common_slope
    brief = f"points differ by {name}"
    warning = f"The points fall into groups by {name}, which one line for all does not allow for."
    if within and within.is_clear and sums.fit.slope.is_clear and within.estimate * sums.fit.b < 0:
        warning = f"Within each {name}, the slope goes the other way on the whole."
        brief = f"the slope reverses within each {name}"
    part = f"{percent(share, 2)} of the scatter"
    evidence = f"A line for each {name} would account for {part} ({p_text(p)})."
    step = NextStep.changing(
        f"Fit one line for each {name}?",
        f"Group by {name}",
        group_column=index,
        lines=Lines.SEPARATE,
        front=None,
    )
    finding = Finding(TITLE, Verdict.FINDING, evidence, warning, brief, next_step=step)
    return HiddenGroup(finding, name, _levelled(sums, points, groups))


def _levelled(sums: Sums, points: Points, groups: Groups) -> Scan | None:
    """None for a mere sample, and for stretches of x, whose lines would soak up any drift."""
    ranges = sorted((each.x.low, each.x.high) for each in groups.sums.values())
    if len(points) < sums.fit.n or all(a[1] <= b[0] for a, b in pairwise(ranges)):
        return None
    fit, (x, y) = sums.fit, (sums.sample.x, sums.sample.y.copy())
    keys = replace(points, settings=groups.whole.settings).keys(slice(None))
    for key in groups.keys:
        own = keys == key
        if line := groups.line(key, Lines.SEPARATE) or groups.line(key, Lines.PARALLEL):
            y[own] += fit.line(x[own]) - line.line(x[own])
    table = points.table.view()
    table.columns[points.settings.y].values = fit.y.back(y)
    # With one line for all its groups, it is not searched for groups again.
    return sums.scan.under(Points(table, replace(groups.whole.settings, lines=Lines.COMMON)))


def check_season(sums: Sums, *, among_runs: bool = False) -> Finding | None:
    """None unless one is found. Its test takes the points to be independent.

    So `among_runs` only a season counts that is far plainer than a drift could feign.
    """
    alarm, least = (_PLAIN_ALARM, _PLAIN_SHARE) if among_runs else (_ALARM, _LEAST_SHARE)
    fit, found = sums.fit, {}
    if fit.x.kind is not Kind.DATE or fit.settings.season or fit.settings.group_column is not None:
        return None
    days = float(np.ptp(fit.x_ends())) / DAY
    for season in (each for each in Season if days >= _LEAST_CYCLES * _CYCLE_DAYS[each]):
        groups = _grouped(sums, _sample(sums), season=season)
        try:
            test = groups.seasonal() and groups.comparison.intercepts
        except FitError:
            continue
        if test and test.p < alarm / len(Season):
            found[season] = test
    if (best := min(found, key=lambda each: found[each].p, default=None)) is None:
        return None
    if best is Season.QUARTER and _adds_to(found.get(Season.MONTH), found[best]):
        best = Season.MONTH
    if (share := 1 - _left_by(test := found[best])) < least:
        return None
    part = f"{percent(share, 2)} of the scatter"
    evidence = f"A height for each {best} would account for {part} ({p_text(test.p)})."
    warning = f"Each {best} has a height of its own, which the line and its forecasts leave out."
    text = f"Each {best} has a height of its own: allow for that?"
    step = NextStep.changing(text, "Allow for the season", season=best)
    return Finding("Season", Verdict.FINDING, evidence, warning, "a season", next_step=step)


def _left_by(test: FTest) -> float:
    """The share of the scatter that the fuller model leaves."""
    return 1 / (1 + test.f * test.df_between / test.df_within)


def _adds_to(finer: FTest | None, coarser: FTest) -> bool:
    """Whether months fit clearly better than the quarters that they make up."""
    if finer is None or (between := finer.df_between - coarser.df_between) < 1:
        return False
    f = (_left_by(coarser) / _left_by(finer) - 1) * finer.df_within / between
    return f_p(f, between, finer.df_within) < _FINER_ALARM


def _sample(sums: Sums) -> Points:
    """The sampled points, with the user's other columns beside them."""
    points, rows = sums.scan.points, sums.sample.rows
    table, source = points.table, points.of_rows().table
    own_rows = points.first_rows(rows)
    columns = [
        replace(own.blank(0), values=own.values[rows])
        if index in points.settings.fitted_columns
        else replace(other.blank(0), values=other.values[own_rows])
        for index, (own, other) in enumerate(
            islice(zip(table.columns, source.columns, strict=True), _reach(points))
        )
    ]
    none = np.zeros(len(rows), bool)
    plain = replace(points.settings, run=None, filters=(), x_range=None, replicates=(), per_x=None)
    return Points(Table(columns, none, none), plain)


def _reach(points: Points) -> int:
    return max(_MOST_COLUMNS, max(points.settings.fitted_columns) + 1)


def _groupings(sums: Sums, points: Points) -> Iterator[tuple[int, Groups]]:
    settings = sums.fit.settings
    most = min(_MOST_GROUPS, len(points) // _LEAST_EACH)
    spare = (
        index for index in range(len(points.table.columns)) if index not in settings.used_columns
    )
    for index in islice(spare, _MOST_COLUMNS):
        column = points.table.columns[index]
        if 1 < len(np.unique(column.values)) <= most and not _marks_a_run(column):
            groups = _grouped(sums, points, group_column=index)
            # A column that only names the levels of x has no lines to offer.
            if sum(each.x.span > 0 for each in groups.sums.values()) > 1:
                yield index, groups


def _marks_a_run(column: Column) -> bool:
    """Standards and controls call for a calibration run, and not for a line each."""
    roles = set(map(role_called, column.labels[:_MOST_GROUPS]))
    return {RowRole.STANDARD, RowRole.CONTROL, RowRole.UNKNOWN} <= roles


def _grouped(
    sums: Sums, points: Points, group_column: int | None = None, season: Season | None = None
) -> Groups:
    settings = replace(points.settings, group_column=group_column, season=season)
    points = replace(points, settings=settings)
    found = summarise_groups(points, slice(None), points.at())
    given = Given(merge_all(found.values()), settings, sums.fit.x, sums.fit.y, points.at)
    return Groups(given, found, str)


def _gain(groups: Groups) -> tuple[float, float]:
    """The p of separate lines against one, and the share of the scatter that they take."""
    tests = [
        each
        for each in (groups.comparison.slopes, groups.comparison.intercepts)
        if each is not None
    ]
    if not tests:
        return 1.0, 0.0
    left = math.prod(map(_left_by, tests))
    between, within = sum(each.df_between for each in tests), tests[0].df_within
    return f_p((1 - left) / between / (left / within), between, within), 1 - left


def may_hide_groups(points: Points) -> bool:
    settings = points.settings
    is_plain = settings.group_column is None and not (settings.season or settings.per_x)
    return is_plain and len(points.table.columns) > len(settings.used_columns)
