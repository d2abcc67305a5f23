"""The first sheet: what was fitted, the coefficients, and what the formulas need."""

from typing import NamedTuple

import numpy as np

from slr_desktop.formats.exports.equations import anchor
from slr_desktop.formats.exports.exported_fit import ExportedFit, one_line
from slr_desktop.formats.exports.workbook.book import (
    Book,
    Sheet,
    number_format,
    serials,
    write_text,
)
from slr_desktop.formats.exports.workbook.formulas import Formulas
from slr_desktop.model.inference.corrected import CorrectedFit
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import level_text, share
from slr_desktop.model.quantity import NumberForm
from slr_desktop.model.table import Kind
from slr_desktop.model.text.fit_tables import coefficients
from slr_desktop.model.variable import Variable

_FIRST_WIDTH, _WIDTH, _COLUMNS = 26, 13, 7
_ALL_WIDTH = _FIRST_WIDTH + (_COLUMNS - 1) * _WIDTH


class _NamedCell(NamedTuple):
    key: str
    label: str
    value: float | None
    form: str = ""


def write_fit(
    book: Book, sheet: Sheet, exported: ExportedFit, notes: list[str]
) -> tuple[Formulas, int]:
    """Returns formulas on the sheet's cells, and the first free row."""
    fit = exported.fit
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, _FIRST_WIDTH)
    sheet.set_column(1, _COLUMNS - 1, _WIDTH)
    book.across(sheet, 0, exported.heading, _COLUMNS, _ALL_WIDTH, bold=True, font_size=15)
    equation = one_line(exported.section.headline)
    book.across(sheet, 1, equation, _COLUMNS, _ALL_WIDTH, bold=True, font_size=12)
    source = exported.origin and f"Data: {one_line(exported.origin)}"
    paragraphs = list(
        filter(
            None,
            [
                one_line(exported.section.explanation),
                source,
                *exported.statement(),
                *exported.line_notes,
                *notes,
            ],
        )
    )
    for row, text in enumerate(paragraphs, 2):
        book.paragraph(sheet, row, text, _COLUMNS, _ALL_WIDTH)

    row, level = len(paragraphs) + 3, level_text(fit.settings.level)
    write_text(sheet, row, 0, "Coefficient", book.heading("left"))
    titles = ["Estimate", "Std. error", "t", "p", f"{level} from", f"{level} to"]
    sheet.write_row(row, 1, titles, book.heading())
    cells = {}
    for name, coefficient in coefficients(exported.line).items():
        row += 1
        cells[name.split()[0].lower()] = f"Fit!$B${row + 1}"
        write_text(sheet, row, 0, name)
        for column, value in enumerate(coefficient, 1):
            book.value(sheet, row, column, value, "")

    row += 2
    measures, ingredients = _measures(exported), _ingredients(exported)
    for title, quantities, first, last in (
        ("Quality of the fit", measures, 0, 1),
        ("Used by the formulas", ingredients, 3, 6),
    ):
        sheet.merge_range(row, first, row, last, title, book.heading("left"))
        for at, each in enumerate(quantities, row + 1):
            write_text(sheet, at, first, each.label)
            book.value(sheet, at, last, each.value, each.form)
            cells[each.key] = f"Fit!${'ABCDEFG'[last]}${at + 1}"
    return Formulas(exported.line, cells), row + max(len(measures), len(ingredients)) + 2


def _measures(exported: ExportedFit) -> list[_NamedCell]:
    return [
        _NamedCell(
            each.key,
            each.label,
            each.value,
            _share_format(each.value) if each.form is NumberForm.SHARE else "",
        )
        for each in exported.section.shown_quantities
    ]


def _share_format(value: float | None) -> str:
    """Near 1, enough decimals that only a perfect fit reads as 1."""
    decimals = len(share(value).partition(".")[2])
    return "0." + "0" * decimals if value and 0.999 < abs(value) < 1 else ""


def _ingredients(exported: ExportedFit) -> list[_NamedCell]:
    fit = exported.fit
    x = "ln x" if fit.x.logged else {Kind.DATE: "days", Kind.TIME: "seconds"}.get(fit.x.kind, "x")
    low, high = exported.x_range
    found = [_in_units("low", "Lowest x", low, fit.x), _in_units("high", "Highest x", high, fit.x)]
    for name, variable in (("x", fit.x), ("y", fit.y)):
        if variable.kind is Kind.DATE:
            label = f"{name} counts days since"
            found.append(_in_units(f"{name}_origin", label, variable.origin, variable))
    start, height = anchor(fit)
    if start:
        found.append(_NamedCell("start", f"Start of the line ({x})", start, "0.000000"))
        found.append(_NamedCell("height", "Height of the line there", height))
    if not isinstance(fit, Fit) or fit.no_intervals:
        return found
    level = level_text(fit.settings.level)
    t = f"z for {level}" if fit.believes_sds else f"t for {level}, {fit.df:,} degrees of freedom"
    found.append(_NamedCell("t", t, fit.t_critical))
    if fit.believes_sds:
        found.append(_NamedCell("stated", "Scale of the stated SDs", fit.error_scale))
    if not fit.settings.through_origin:
        found.append(_NamedCell("weight", "Sum of the weights", fit.summary.weight))
        found.append(_NamedCell("mean", f"Mean of {x}", fit.summary.x.mean))
    found.append(_NamedCell("sxx", f"Sum of squares of {x}", fit.sxx))
    if exported.new_weight is not None:
        found.append(_NamedCell("new_weight", "Weight of a new point", exported.new_weight))
    elif exported.new_sd is not None:
        found.append(_NamedCell("new_sd", "Standard deviation of a new point", exported.new_sd))
    corrected = exported.result.corrected
    return found + (_correction(corrected) if isinstance(corrected, CorrectedFit) else [])


def _correction(fit: CorrectedFit) -> list[_NamedCell]:
    pivot = np.array([0.0 if fit.settings.through_origin else fit.summary.x.mean])
    scatter, memory = fit.correction.scatter, fit.correction.memory
    series = memory._asdict() | {"correlation": fit.correction.correlation} if memory else {}
    return [
        _NamedCell("corrected_t", f"Corrected t, {fit.error_df:,.1f} df", fit.t_critical),
        _NamedCell(
            "height_variance", "Corrected variance of height / s²", fit.height_variance(pivot)[0]
        ),
        _NamedCell("covariance", "Corrected covariance / s²", fit.covariance_with_slope(pivot)),
        _NamedCell("slope_variance", "Corrected variance of slope / s²", fit.slope_variance()),
        *(
            _NamedCell(name, f"Fitted scatter: {name}", value)
            for name, value in scatter._asdict().items()
        ),
        *(
            _NamedCell(f"memory_{name}", f"Series: {name.replace('_', ' ')}", value)
            for name, value in series.items()
        ),
    ]


def _in_units(key: str, label: str, value: float, variable: Variable) -> _NamedCell:
    values = np.array([value])
    form = number_format(values, variable.kind).replace(" hh:mm:ss", "")
    return _NamedCell(key, label, float(serials(values, variable.kind)[0]), form)
