"""The groups' lines and their comparison, and the seasons, in words and tables."""

from __future__ import annotations

import math
from itertools import islice

import numpy as np

from slr_desktop.model.grouping import Lines
from slr_desktop.model.inference.groups import Difference, FTest, Groups
from slr_desktop.model.inference.shared_line import seasons_of, trend_of
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import UNDEFINED, level_text, listed, number, p_text, share
from slr_desktop.model.result import Result
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import x_text
from slr_desktop.model.text.fit_tables import TextTable, prediction_table
from slr_desktop.model.text.section import Section, distinct, shortened
from slr_desktop.model.units import grouped

_MOST_NAMED = 6
_UNLIKE_SCATTER = 3
_LEAST_DF_FOR_SCATTER = 5


def group_sections(result: Result, most: int | None = None) -> list[Section]:
    if (groups := result.groups) is None:
        return []
    rows = [group_row(groups, key) for key in groups.keys[:most]]
    notes = [shortened(len(groups.keys), most, "groups"), *group_notes(groups)]
    table = TextTable(group_header(groups), rows)
    sections = [Section("Groups", table, distinct(notes), explanation=comparison_text(groups))]
    return sections + list(filter(None, [differences_section(groups, most)]))


def group_header(groups: Groups) -> list[str]:
    level, slope = level_text(groups.whole.settings.level), f"Slope{_per(groups)}"
    return ["Group", "n", "Intercept", slope, f"{level} from", "to", "R²"]


def group_values(groups: Groups, key: float) -> list[float | None]:
    """Those of `group_header`, after the name."""
    line, count = groups.line(key), groups.sums[key].n
    if line is None:
        return [count, *[None] * 5]
    is_own, fit = groups.whole.settings.lines is Lines.SEPARATE, trend_of(line)
    intercept = line.intercept and line.intercept.estimate
    return [
        count,
        intercept,
        line.b,
        line.slope.low,
        line.slope.high,
        fit.r_squared if fit and is_own else None,
    ]


def group_row(groups: Groups, key: float) -> list[str]:
    count, *coefficients, r_squared = group_values(groups, key)
    texts = (grouped(groups.whole.y, number(each, 5, padded=True)) for each in coefficients)
    return [
        groups.name(key),
        f"{count:,}",
        *texts,
        "" if r_squared is None else share(r_squared, 3, padded=True),
    ]


def group_notes(groups: Groups) -> list[str]:
    own = {key: trend_of(groups.line(key, Lines.SEPARATE)) for key in groups.keys}
    notes = []
    if small := [groups.name(key) for key in groups.keys if groups.line(key) is None]:
        notes.append(f"No line can be fitted to {listed(small[:_MOST_NAMED], len(small))}.")
    sizes = [
        fit.residual_se or 0 for fit in own.values() if fit and fit.df >= _LEAST_DF_FOR_SCATTER
    ]
    if 1 < len(sizes) <= _MOST_NAMED and max(sizes) > _UNLIKE_SCATTER * min(sizes):
        notes.append("Some groups scatter far more than others, so the comparison is only rough.")
    return [*_middle_gap(groups), *notes]


def _middle_gap(groups: Groups) -> list[str]:
    """Lines of different slopes have no one difference in height."""
    one = groups.line(groups.keys[0], Lines.COMMON) if len(groups.keys) == 2 else None
    if not (one and _differ(groups, groups.comparison.slopes)):
        return []
    if (found := groups.gap_at(middle := one.summary.x.mean)) is None:
        return []
    (gap, low, high), level = _ends(groups, found), level_text(one.settings.level)
    where = f"{one.x.name} {x_text(one, float(one.x.back(np.array([middle]))[0]))}"
    scale = f" in ln {one.y.name}" if one.y.logged else ""
    what = f"In the middle, at {where}, {_pair(groups, found)} is"
    return [f"{what} {gap}{scale} ({level} interval {low} to {high})."]


def _differ(groups: Groups, test: FTest | None) -> bool:
    return test is not None and test.p < 1 - groups.whole.settings.level


def comparison_text(groups: Groups) -> str:
    slopes, heights, _ = groups.comparison
    if len(groups.keys) < 2:
        return "There is only one group, so nothing to compare."
    if slopes is None and heights is None:
        return "There are too few points, or too little scatter, to compare the groups."
    if slopes is None:
        text = "The slopes cannot be compared."
    elif _differ(groups, slopes):
        return f"The slopes differ ({p_text(slopes.p)}).{_only_pair(groups, of_slopes=True)}"
    else:
        text = f"The slopes do not clearly differ ({p_text(slopes.p)})."
    if heights is None:
        return text
    verdict = "differ" if _differ(groups, heights) else "do not clearly differ"
    pair = _only_pair(groups, of_slopes=False)
    return f"{text} With one slope, the heights {verdict} ({p_text(heights.p)}).{pair}"


def _only_pair(groups: Groups, *, of_slopes: bool) -> str:
    if len(groups.keys) != 2 or not (found := list(groups.differences(of_slopes=of_slopes))):
        return ""
    gap, low, high = _ends(groups, found[0])
    unit, level = _per(groups) if of_slopes else "", level_text(groups.whole.settings.level)
    scale = f" in ln {groups.whole.y.name}" if groups.whole.y.logged else ""
    what = f"The difference, {_pair(groups, found[0])}, is"
    return f" {what} {gap}{unit}{scale} ({level} interval {low} to {high})."


def differences_section(groups: Groups, most: int | None = None) -> Section | None:
    slopes, heights, _ = groups.comparison
    if len(groups.keys) < 3 or (slopes is None and heights is None):
        return None
    of_slopes = _differ(groups, slopes) or heights is None
    found = islice(groups.differences(of_slopes=of_slopes), most)
    rows = [[_pair(groups, each), *_ends(groups, each)] for each in found]
    level = level_text(groups.whole.settings.level)
    what = f"Slope{_per(groups)}" if of_slopes else "Height"
    note = f"The intervals are widened, by Bonferroni’s bound, to hold together at {level}."
    table = TextTable(["Difference", what, f"{level} from", "to"], rows)
    if of_slopes and groups.whole.settings.lines is not Lines.SEPARATE:
        note = f"These are the slopes that the groups would have alone. {note}"
    return Section(f"Differences in {'slope' if of_slopes else 'height'}", table, [note])


def _pair(groups: Groups, difference: Difference) -> str:
    return f"{groups.name(difference.second)} minus {groups.name(difference.first)}"


def _ends(groups: Groups, difference: Difference) -> list[str]:
    step = (difference.high - difference.low) / 40
    return [grouped(groups.whole.y, number(each, 3, step, padded=True)) for each in difference[2:]]


def _per(groups: Groups) -> str:
    return {Kind.DATE: " per day", Kind.TIME: " per second"}.get(groups.whole.x.kind, "")


def other_predictions(result: Result, most: int | None = None) -> list[Section]:
    """Those of the groups that are not in front."""
    groups, header, rows, notes = result.groups, list[str](), list[list[str]](), list[str]()
    if groups is None or groups.front is None:
        return []
    for key in (each for each in groups.keys if each != groups.front):
        other = result.of_group(key)
        if other.fit and (found := other.predict(result.questions.x[:most])):
            header, own = prediction_table(other.fit, found, with_intervals=True)
            rows += ([groups.name(key), *row] for row in own)
            notes += map(other.fit.missing_reason, found)
        if most and len(rows) >= most:
            rows, notes = rows[:most], [*notes, f"The first {most} are shown."]
            break
    table = TextTable(["Group", *header], rows)
    return [Section("Predictions for the other groups", table, distinct(notes))] if rows else []


def season_sections(line: Line) -> list[Section]:
    if (seasons := seasons_of(line)) is None:
        return []
    step = (line.height_error or 0) / 10

    def text(offset: float) -> str:
        if line.y.logged:
            return number(math.exp(offset), 4, padded=True)
        return grouped(line.y, number(offset, 2, step, padded=True))

    rows = [
        [seasons.season.name_of(key), UNDEFINED if math.isnan(offset) else text(offset)]
        for key, offset in enumerate(seasons.offsets.tolist())
    ]
    header = [seasons.season.capitalize(), "Factor" if line.y.logged else "Offset"]
    return [Section("Seasons", TextTable(header, rows), [])]
