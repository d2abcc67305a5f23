"""A result as titled sections, each with the notes that belong to its numbers.

The window, the summary, JSON, the clipboard, the workbook and the report render these, and add
nothing but their own layout.
"""

from __future__ import annotations

from dataclasses import replace

from slr_desktop.model.inference.corrected import CorrectedFit
from slr_desktop.model.inference.limits import Limits
from slr_desktop.model.inference.shared_line import trend_of
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import share
from slr_desktop.model.points import Points
from slr_desktop.model.quantity import Quantity
from slr_desktop.model.result import Result
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import (
    WEIGHTS_NOTE,
    estimate_notes,
    estimate_table,
    limit_text,
    limits_by_method,
    limits_notes,
    weightings_table,
)
from slr_desktop.model.text.cautions import sd_reading
from slr_desktop.model.text.equation import equation_text
from slr_desktop.model.text.fit_tables import TextTable, coefficient_table, prediction_table
from slr_desktop.model.text.group_sections import group_sections, other_predictions, season_sections
from slr_desktop.model.text.meaning import meaning
from slr_desktop.model.text.reach_sections import reach_sections, total_text
from slr_desktop.model.text.section import Section, distinct, shortened
from slr_desktop.model.text.wording import scale_note


def coefficients_section(line: Line) -> Section:
    count = Quantity("n", "Points n", line.n, "The number of rows in the fit.", "n")
    notes = distinct([scale_note(line), line.caveat, sd_reading(line), _correction_note(line)])
    return Section(
        "Coefficients", coefficient_table(line), notes, quantities=[*line.measures, count]
    )


def _correction_note(line: Line) -> str:
    fit = trend_of(line)
    if not (isinstance(fit, CorrectedFit) and fit.correction.correlation):
        return ""
    return (
        f"The correction takes neighbouring errors to have a correlation of "
        f"{share(fit.correction.correlation, 2)}, which leaves the slope {fit.slope_df:,.0f} df."
    )


def line_section(line: Line, result: Result) -> Section:
    return coefficients_section(line)._replace(
        title="Equation and coefficients", headline=equation_text(line), explanation=meaning(result)
    )


def answer_sections(line: Line, result: Result, most: int | None = None) -> list[Section]:
    """The groups or seasons, and the answers to whatever was asked."""
    sections, asked = [*group_sections(result, most), *season_sections(line)], result.questions
    whose = "" if result.front_name is None else f" for {result.front_name}"
    if predictions := result.predict(asked.x[:most]):
        notes = [
            shortened(len(asked.x), most, "predictions"),
            *map(line.missing_reason, predictions),
        ]
        table, total = prediction_table(line, predictions), total_text(result)
        sections.append(Section(f"Predictions{whose}", table, distinct(notes), explanation=total))
        sections += other_predictions(result, most)
    return [
        *compared_sections(result),
        *sections,
        *run_sections(result, most),
        *reach_sections(result, most),
    ]


def compared_sections(result: Result) -> list[Section]:
    if result.agreement is None:
        return []
    from slr_desktop.model.text.agreement_sections import agreement_sections

    return agreement_sections(result)


def run_sections(
    result: Result, most: int | None = None, *, with_samples: bool = True
) -> list[Section]:
    """The verdict, the samples, the standards and the controls, of each group that has them."""
    sections = []
    for name, each in result.by_group_in_run.items():
        whose = f" for {name}" if name else ""
        samples = _sample_sections(each, most, whose) if with_samples else []
        if each.settings.run is None:
            sections += samples
            continue
        from slr_desktop.model.text.run_sections import (
            level_sections,
            unpassed_verdict,
            verdict_sections,
        )

        if verdict := unpassed_verdict(each):
            samples = [own._replace(explanation=f"{verdict}.") for own in samples]
        sections += [*verdict_sections(each, whose), *samples, *level_sections(each, most, whose)]
    return sections


def _sample_sections(result: Result, most: int | None, whose: str) -> list[Section]:
    if not (count := len(result.samples)):
        return []
    title = "Samples" if result.x.kind is Kind.NUMBER else "x from y"
    estimates = list(map(result.estimate, range(count)[:most]))
    notes = [shortened(count, most, "samples"), *estimate_notes(result, estimates)]
    return [Section(title + whose, estimate_table(result).first(most), distinct(notes))]


def limits_section(result: Result) -> Section:
    """Every method side by side, since they can differ severalfold."""
    found = {
        key: each for key, each in limits_by_method(result).items() if each.detection is not None
    }
    rows = [
        [
            f"{name.capitalize()} limit",
            *(limit_text(getattr(each, name)) for each in found.values()),
        ]
        for name in Limits._fields[:3]
    ]
    table = TextTable([f"In {result.x.name}", *(each.short_label for each in found)], rows)
    return Section("Limits", table if found else None, limits_notes(result))


def calibration_sections(points: Points, result: Result) -> list[Section]:
    """The limits and the weights compared, of each group of a run."""
    from slr_desktop.model.lab.weightings import summed_errors

    groups, sections = result.groups, []
    keys = {groups.name(key): key for key in groups.keys} if groups else {}
    for name, each in result.by_group_in_run.items():
        whose = f" for {name}" if name else ""
        sections.append(limits_section(each)._replace(title=f"Limits{whose}"))
        if each.fit and (sums := summed_errors(replace(points, front=keys.get(name)), each.fit)):
            table = weightings_table(sums, result.settings.weighting)
            sections.append(Section(f"Weights compared{whose}", table, [WEIGHTS_NOTE]))
    return sections
