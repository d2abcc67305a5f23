"""The result in plain words."""

from __future__ import annotations

import math

from slr_desktop.model.group_sums import group_name
from slr_desktop.model.inference.shared_line import trend_of
from slr_desktop.model.lines.line import Line
from slr_desktop.model.lines.methods import METHODS
from slr_desktop.model.numbers import cell_text, counted, level_text, number
from slr_desktop.model.points import Points, Status
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Model, Weighting
from slr_desktop.model.table import Rows, as_rows
from slr_desktop.model.text.preparing import preparation_notes, preparation_words

_MOST_NAMED = 8
HIDDEN = "The best line is hidden. Place your own, then reveal it."

STATUS_REASONS = {
    Status.NO_STANDARD: "only standards are fitted",
    Status.NO_WEIGHT: "its weight is missing, zero, negative or infinite",
    Status.NO_LOG: "a log needs a value above zero",
    Status.MISSING: "x or y is missing or unreadable",
    Status.EXCLUDED: "you excluded it",
    Status.OUTSIDE_RANGE: "it is outside the fitted range",
    Status.OUTSIDE_SUBSET: "a filter leaves it out",
    Status.OTHER_GROUP: "its group is not the one in front",
}


def mean_name(*, logs_y: bool) -> str:
    """A line through logs gives the geometric mean, which lies below the average."""
    return "geometric mean" if logs_y else "average"


def height_name(line: Line) -> str:
    """With errors in x, the line's height is not the average of the y seen there."""
    return "true line" if line.allows_for_x_errors else mean_name(logs_y=line.y.logged)


def band_names(line: Line, *, formal: bool = False) -> tuple[str, str]:
    if formal:
        level = level_text(line.settings.level)
        kind = level if line.textbook is line else f"corrected {level}"
        return f"{kind} confidence band", f"{kind} prediction band"
    level = interval_level(line)
    return f"where the {height_name(line)} lies ({level})", f"where a new point may fall ({level})"


def interval_level(line: Line) -> str:
    level = level_text(line.settings.level)
    return level if line.textbook is line else f"{level}, corrected"


def scale_note(fit: Line) -> str:
    """What slope and intercept mean for a curve; empty for a straight line."""
    if not (fit.x.logged or fit.y.logged):
        return ""
    x, y = (f"ln({each.name})" if each.logged else each.name for each in (fit.x, fit.y))
    note = f"The coefficients are those of the straight line of {y} against {x}."
    if fit.y.logged and trend_of(fit):
        note += f" The curve gives the geometric mean of {fit.y.name}, which is below its average."
    return note


def what_if(result: Result, *, with_slopes: bool = True) -> str:
    """What the moves have changed."""
    displaced = result.moved - result.added
    moved = f"{counted(displaced, 'point')} moved"
    if result.added:
        moved = (
            f"{moved}, {result.added:,} added"
            if displaced
            else f"{counted(result.added, 'point')} added"
        )
    groups = result.groups
    if not with_slopes or result.pending or (result.added and result.before is None):
        return moved
    old, new = (fit.b if fit else None for fit in (result.before, result.fit))
    change = abs(new - old) if old and new and not math.isclose(old, new, rel_tol=1e-12) else 0
    before, after = number(old, 4, change), number(new, 4, change)
    if groups is None or groups.front is None:
        return f"{moved}, slope {before} → {after}"
    return (
        f"{moved}, slope of {groups.name(groups.front)[:20]} {before} → {after}"
        if change
        else moved
    )


def sds_taken_off(old_y: str) -> str:
    return f"The SDs were those of “{old_y}”, so the fit is no longer weighted."


def fitted_data(result: Result) -> str:
    """What an extrapolation lies beyond. Rows that are not fitted may reach further."""
    return "the data" if result.used == sum(result.counts) else "the points used"


def row_counts(result: Result) -> str:
    apart = result.counts[Status.OTHER_GROUP]
    used = f"{counted(result.used + apart, result.settings.point_noun)} used"
    own = f" ({result.used:,} in {(result.front_name or '')[:20]})" if apart else ""
    parts = [used + own, f"{result.skipped:,} skipped"]
    others = {
        "not standards": result.counts[Status.NO_STANDARD],
        "excluded": result.excluded,
        "outside the range": result.counts[Status.OUTSIDE_RANGE],
        "outside the subset": result.counts[Status.OUTSIDE_SUBSET],
        "drawn": result.drawn,
    }
    return ", ".join(parts + [f"{count:,} {name}" for name, count in others.items() if count])


def model_text(points: Points, fit: Line, *, with_level: bool = True) -> str:
    """The model, its options and the level, as every export states them."""
    settings, columns = points.settings, points.of_rows().table.columns
    parts = [f"{settings.model.label} by {METHODS[settings.method].method}"]
    if settings.model is not Model.LINEAR:
        parts[0] += " on natural logs"
    if settings.through_origin:
        parts.append("through the origin")
    if fit.takes_error_ratio:
        parts.append(f"with an error ratio of {number(settings.error_ratio, 6)}")
    if settings.x_sds is not None:
        parts.append(f"with x’s standard deviations in {columns[settings.x_sds].name}")
    if settings.weight_column is not None:
        source = "standard deviations" if settings.weighting is Weighting.SD else "weights"
        parts.append(f"weighted by the {source} in {columns[settings.weight_column].name}")
    elif settings.weighting is not Weighting.NONE:
        parts.append(f"weighted by {settings.weighting}")
    if settings.season:
        parts.append(f"with a height for each {settings.season}")
    if settings.group_column is not None:
        groups = columns[settings.group_column]
        parts.append(f"{settings.lines.label} by {groups.name}")
        if points.front is not None:
            parts[-1] += f" (this one is for {group_name(groups, points.front)})"
    parts += preparation_words(points)
    level = level_text(settings.level)
    if with_level and not fit.no_intervals:
        parts.append(f"{level} intervals")
    elif with_level and fit.slope.low is not None:
        has_both = fit.intercept is not None and fit.intercept.low is not None
        parts.append(
            f"{level} intervals for the coefficients"
            if has_both
            else f"{level} interval for the slope"
        )
    return ", ".join(parts)


def _marked(points: Points, result: Result) -> dict[str, Rows]:
    """The points that every export must declare, under the reason why."""
    reasons = {
        Status.EXCLUDED: "Excluded",
        Status.MISSING: "Skipped, since x or y is missing or unreadable",
        Status.NO_LOG: "Skipped, since a log needs values above zero",
        Status.NO_WEIGHT: "Skipped, since the weight is missing, zero, negative or infinite",
    }
    marked = {
        "Moved on the plot, not measured": points.displaced_rows(),
        "Drawn on the plot, not measured": points.drawn_rows() if result.drawn else as_rows(),
    }
    marked |= {text: points.rows(why) for why, text in reasons.items() if result.counts[why]}
    return {reason: rows for reason, rows in marked.items() if len(rows)}


def row_notes(points: Points, result: Result, most: int = 8) -> list[str]:
    marked = _marked(points, result).items()
    notes = [f"{why}: {points.named(rows, most)}{_names(points, rows)}." for why, rows in marked]
    return notes + preparation_notes(points, most)


def _names(points: Points, chosen: Rows) -> str:
    """A reader of an export has no row numbers to look up, but may know the samples."""
    index = points.settings.name_column
    if index is None or points.settings.per_x or len(chosen) > _MOST_NAMED:
        return ""
    column = points.of_rows().table.columns[index]
    names = dict.fromkeys(cell_text(column, row)[:30] for row in points.first_rows(chosen).tolist())
    return f" ({', '.join(names)})" if all(names) else ""


def unusable_rows(points: Points, result: Result) -> str:
    """Names the complete rows that the model or the weights cannot take; empty if none."""
    problems = {Status.NO_LOG: "A log cannot take", Status.NO_WEIGHT: "No weight can be given to"}
    details = {
        Status.NO_LOG: "a value is zero or negative",
        Status.NO_WEIGHT: "it would be missing, zero, negative or infinite",
    }
    return " ".join(
        f"{problem} {points.named(points.rows(why))}: {details[why]}."
        for why, problem in problems.items()
        if result.counts[why]
    )
