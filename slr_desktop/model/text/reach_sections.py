"""Where the line reaches a value, shelf life, and the total of forecasts, in words and tables."""

from __future__ import annotations

import re

from slr_desktop.model.grouping import Lines
from slr_desktop.model.inference.forecast_total import forecast_total
from slr_desktop.model.inference.reach import Reach, reach_of
from slr_desktop.model.inference.shelf_life import POOLING_ALARM, ShelfLife
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import UNDEFINED, level_text, number, p_text
from slr_desktop.model.preparation import Combine
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Model
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import x_text
from slr_desktop.model.text.equation import equation_text
from slr_desktop.model.text.fit_tables import TextTable, answer_text
from slr_desktop.model.text.section import Section, distinct
from slr_desktop.model.text.wording import interval_level
from slr_desktop.model.units import grouped, is_money

_ADDED = re.compile(r"(?i)add(?:ed|ition)|spike|zugabe")
_CONCENTRATION = re.compile(r"(?i:[ck]on[cz]|/[mdµμu]?l\b|\bpp[mb]\b)|\b[mµμun]M\b")
_NO_AMOUNT = re.compile(
    r"(?i)[%°‰]|(?:/|\bper\b)(?! ?(?:day|week|month|quarter|year))"
    r"|\b(?:rate|ratio|share|mean|average|avg|index|level|price|temp|temperature|ppm|ppb)\b"
)
"""In the name or unit of what cannot be added up."""


def reach_note(line: Line) -> str:
    if line.settings.season:
        return (
            "This is for the trend, with the season taken out. "
            "A single season may get there sooner or later."
        )
    return "This is where the line itself gets there. A single reading may do so sooner or later."


def reach_sections(result: Result, most: int | None = None) -> list[Section]:
    if (line := result.line) is None:
        return []
    sections = [_reach_section(result, line, most)] if result.reaches else []
    if life := result.shelf_life:
        text = shelf_life_text(line, life)
        notes = shelf_life_notes(result, life)
        sections.append(Section("Shelf life", None, notes, explanation=text))
    return sections


def reach_text(line: Line, reach: Reach) -> str:
    what, height = "trend" if line.settings.season else "line", _height(line, reach.y)
    if reach.x is None:
        return f"The {what} does not reach {height}. {reach.reason}"
    where = f"{'on' if line.x.kind is Kind.DATE else f'at {line.x.name}'} {x_text(line, reach.x)}"
    beyond = ", by extrapolation" if reach.extrapolated else ""
    if reach.low is None or reach.high is None:
        return f"The {what} reaches {height} {where}{beyond}. {reach.reason}"
    ends = f"{x_text(line, reach.low)} to {x_text(line, reach.high)}"
    said = f"The {what} reaches {height} {where}{beyond} ({interval_level(line)}: {ends})."
    if not (reach.y == 0 and may_be_standard_addition(line)):
        return said
    held, least, most = (x_text(line, -each) for each in (reach.x, reach.high, reach.low))
    return f"{said} As a standard addition, the solution measured holds {held} ({least} to {most})."


def may_be_standard_addition(line: Line) -> bool:
    """Amounts added from nought up, whose signal rises from above nought."""
    is_plain = line.settings.model is Model.LINEAR and line.x.kind is Kind.NUMBER
    name = f"{line.x.name} {line.x.sign}"
    is_added = _ADDED.search(name) or (line.x_ends()[0] == 0 and _CONCENTRATION.search(name))
    return bool(is_plain and is_added and line.a > 0 and line.b > 0 and not is_money(line.y))


def _height(line: Line, y: float) -> str:
    return grouped(line.y, line.y.text(y))


def _reach_section(result: Result, line: Line, most: int | None) -> Section:
    groups, found = result.groups, [("", line, each) for each in result.reaches]
    if groups is not None and groups.front is not None:
        lines = {key: line if key == groups.front else groups.line(key) for key in groups.keys}
        found = [
            (groups.name(key), own, reach_of(own, y))
            for key, own in list(lines.items())[:most]
            for y in result.questions.reach
            if own is not None
        ]
    is_named, unit = any(name for name, *_ in found), " (days)" if line.x.kind is Kind.DATE else ""
    rows = [
        [
            *([name] if is_named else []),
            _height(own, each.y),
            x_text(own, each.x),
            UNDEFINED
            if each.low is None
            else f"{x_text(own, each.low)} to {x_text(own, each.high)}",
            number(each.se, 3),
            "extrapolated" if each.extrapolated else "",
        ]
        for name, own, each in found
    ]
    level = level_text(line.settings.level) if is_named else interval_level(line)
    header = [line.y.name, line.x.name, f"Interval ({level})", f"Std. error{unit}", ""]
    notes = distinct([reach_note(line), *(each.reason for *_, each in found)])
    title = f"Where the {'trend' if line.settings.season else 'line'} reaches a value"
    text = reach_text(line, result.reaches[0]) if len(found) == 1 else ""
    return Section(
        title, TextTable(["Group", *header] if is_named else header, rows), notes, explanation=text
    )


def shelf_life_text(line: Line, life: ShelfLife) -> str:
    if life.x is None or life.reason:
        return life.reason
    side, whose = "lower" if life.side < 0 else "upper", f" of {life.batch}" if life.batch else ""
    return (
        f"The shelf life ends at {line.x.name} {x_text(line, life.x)}, where the {side} one-sided "
        f"95% bound{whose} meets {_height(line, life.limit)} (ICH Q1E)."
    )


def shelf_life_notes(result: Result, life: ShelfLife) -> list[str]:
    groups, notes = result.groups, []
    if groups is None and life.fit is not None:
        notes.append("All points are taken as one batch. Group several, or this may be too long.")
    if groups is not None and len(groups.keys) > 1:
        slopes, heights, _ = groups.comparison
        tests = [
            ("Slopes", slopes),
            *([] if life.lines is Lines.SEPARATE else [("Heights", heights)]),
        ]
        said = [
            f"{name}: {p_text(test.p)}, {'kept apart' if test.p < POOLING_ALARM else 'pooled'}."
            for name, test in tests
            if test is not None
        ]
        notes.append(
            " ".join(
                [*said, f"Pooling needs p ≥ {POOLING_ALARM}, so it rests on {life.lines.label}."]
            )
        )
        if (fit := life.fit) is not None:
            scatter = f"s = {number(fit.error_scale, 4)} on {fit.error_df:,.0f} df"
            whose = f" of {life.batch}" if life.batch else ""
            notes.append(f"The line{whose} that sets it is {equation_text(fit)}, with {scatter}.")
    if life.x is not None and life.fit is not None and life.x > life.fit.x_ends()[1]:
        notes.append("That is beyond the last point of its line, and ICH Q1E limits extrapolation.")
    if result.corrected and life.fit is not None:
        notes.append("The bound is the uncorrected one, as ICH Q1E defines it.")
    return notes


def total_text(result: Result) -> str:
    line, per_x = result.line, result.settings.per_x
    if line is None or (total := forecast_total(line, result.questions)) is None:
        return ""
    if per_x:
        is_amount = per_x.combine is Combine.SUM
    else:
        is_amount = not _NO_AMOUNT.search(f"{result.y.name} {result.y.sign}".replace("_", " "))
    if not is_amount:
        return ""
    y, low, high = (answer_text(line, each) for each in total)
    count = len(result.questions.x)
    return f"The {count:,} forecasts add up to {y} ({interval_level(line)}: {low} to {high})."
