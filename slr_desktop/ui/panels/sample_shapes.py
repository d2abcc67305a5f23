"""Samples as tables, from a wide one to a narrow one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from slr_desktop.model.inference.calibration import Estimate, Flag
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import exact, level_text, number
from slr_desktop.model.questions import Sample
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import (
    brief_flag,
    percent_text,
    readings_text,
    sample_noun,
    x_text,
)
from slr_desktop.ui.panels.fitted_table import Shape, ShapedRows
from slr_desktop.ui.panels.prediction_shapes import aside, joined, stacked
from slr_desktop.ui.widgets.table_view import Cell
from slr_desktop.ui.widgets.text_table import Row


class _SampleCells(NamedTuple):
    name: str
    details: str
    x: Cell
    ends: list[str]
    flags: tuple[Flag, ...]


def _ends(fit: Line, estimate: Estimate) -> list[str]:
    unbounded = estimate.se is not None
    return [
        "no bound" if end is None and unbounded else x_text(fit, end, estimate.sample.dilution)
        for end in (estimate.low, estimate.high)
    ]


def _cv(fit: Line, sample: Sample) -> str | None:
    return percent_text(sample.cv) if sample.cv is not None and fit.y.kind is Kind.NUMBER else None


def _details(sample: Sample) -> str:
    details = [f"n={len(sample.readings):,}"] if len(sample.readings) > 1 else []
    return " ".join(details + ([f"×{exact(sample.dilution)}"] if sample.dilution != 1 else []))


def _alone(fit: Line, estimate: Estimate) -> ShapedRows:
    level, ends = level_text(fit.settings.level), _ends(fit, estimate)
    unit = {Kind.DATE: ", days", Kind.TIME: ", seconds"}.get(fit.x.kind, "")
    name, details = estimate.sample.name, _details(estimate.sample)
    error = [f"Std. error{unit}", number(estimate.se, 3, padded=True)]
    wide: list[Row] = [[f"{name or 'Interval'} {details}".strip(), *ends], [*error, ""]]
    narrow: list[Row] = [[f"{level} from", ends[0]], [f"{level} to", ends[1]], error]
    if (cv := _cv(fit, estimate.sample)) is not None:
        wide.append(["CV of the readings", f"{cv}%", ""])
        narrow.append(["CV", f"{cv}%"])
    shapes = [
        Shape(["", f"{level} from", "to"], lambda _: wide, len(wide)),
        Shape([name, details], lambda _: narrow, len(narrow), named=bool(name)),
    ]
    return ShapedRows(1, shapes)


def sample_listing(fit: Line, estimates: Sequence[Estimate], colour: str) -> ShapedRows:
    """`colour` is that of an x with no flag."""
    if len(estimates) == 1:
        return ShapedRows() if fit.no_reading_intervals else _alone(fit, estimates[0])
    level = level_text(fit.settings.level)
    flagged = any(each.flags for each in estimates)

    @cache
    def texts(index: int) -> _SampleCells:
        each = estimates[index]
        x = Cell(x_text(fit, each.x, each.sample.dilution), colour)
        x = x._replace(colour="warning", mark="!") if each.flags or each.x is None else x
        name = each.sample.name or str(index + 1)
        return _SampleCells(name, _details(each.sample), x, _ends(fit, each), each.flags)

    def compact(index: int) -> list[Row]:
        name, details, x, ends, _ = texts(index)
        return [[f"{name} {details}".strip(), x, *ends]]

    def in_full(index: int) -> list[Row]:
        flags = [Cell(", ".join(texts(index).flags), "warning")] if flagged else []
        return [[*compact(index)[0], *flags]]

    def with_readings(index: int) -> list[Row]:
        sample, (name, *rest) = estimates[index].sample, in_full(index)[0]
        return [[name, readings_text(fit, sample.readings), _cv(fit, sample) or "", *rest]]

    def briefly(index: int) -> list[Row]:
        name, details, x, ends, flags = texts(index)
        return [
            [
                name,
                aside(details),
                x,
                *ends,
                Cell(", ".join(map(brief_flag, flags)), "warning"),
            ]
        ]

    def two_lines_flagged(index: int) -> list[Row]:
        first, second = two_lines(index)
        flags = [*map(brief_flag, texts(index).flags), "", ""]
        return [[*first, Cell(flags[0], "warning")], [*second, Cell(flags[1], "warning")]]

    def two_lines(index: int) -> list[Row]:
        name, details, x, ends, _ = texts(index)
        return [[name, x], [aside(details), aside(joined(ends))]]

    def four_lines(index: int) -> list[Row]:
        name, details, x, ends, _ = texts(index)
        return [[name, aside(details)], [aside("x"), x], *stacked(level, ends)]

    title = sample_noun(fit).capitalize()
    found, both = ["x", f"{level} from", "to"], [title, f"x, {level} interval"]
    with_flags = [
        Shape([title, "", *found, "Flags"], briefly, 1, (0, 1, 5), named=True),
        Shape([*both, "Flags"], two_lines_flagged, 2, (0, 2), named=True, tall=True),
    ]
    flags = ["Flags"] if flagged else []
    has_replicates = any(len(each.sample.readings) > 1 for each in estimates)
    shapes = [
        *(
            [Shape([title, "Readings", "CV %", *found, *flags], with_readings, 1, (0, 6))]
            if has_replicates
            else []
        ),
        Shape([title, *found, *flags], in_full, 1, (0, 4)),
        *(with_flags if flagged else []),
        Shape([title, *found], compact),
        Shape(both, two_lines, 2, named=True),
        Shape([title, ""], four_lines, 4, named=True),
    ]
    return ShapedRows(len(estimates), shapes)
