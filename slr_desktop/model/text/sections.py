"""A result as titled sections, each with the notes that belong to its numbers.

The summary and the report render these, and add nothing but their own layout.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slr_desktop.model.limits import limits_of
from slr_desktop.model.lines.line import Line
from slr_desktop.model.quantity import Quantity
from slr_desktop.model.result import Result
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import estimate_notes, estimate_table, limits_table
from slr_desktop.model.text.equation import equation_text
from slr_desktop.model.text.fit_tables import (
    TextTable,
    coefficient_table,
    prediction_table,
    shown_measures,
)
from slr_desktop.model.text.wording import meaning, scale_note


class Section(NamedTuple):
    title: str
    table: TextTable | None
    notes: list[str]
    """Why something is undefined, missing or to be read with care."""
    headline: str = ""
    explanation: str = ""
    quantities: Sequence[Quantity] = ()


def _distinct(notes: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, notes)))


def shortened(count: int, most: int | None, what: str) -> str:
    return f"The first {most} of {count:,} {what} are shown." if most and count > most else ""


def line_notes(fit: Line) -> list[str]:
    return _distinct([scale_note(fit), fit.caveat])


def line_section(fit: Line) -> Section:
    return Section(
        "Equation and coefficients",
        coefficient_table(fit),
        line_notes(fit),
        equation_text(fit),
        meaning(fit),
        shown_measures(fit),
    )


def answer_sections(fit: Line, result: Result, most: int | None = None) -> list[Section]:
    """The predictions and the samples, as far as any were asked for."""
    sections, asked = [], result.questions
    if predictions := result.predict(asked.x[:most]):
        notes = [
            shortened(len(asked.x), most, "predictions"),
            *map(fit.missing_reason, predictions),
        ]
        sections.append(
            Section("Predictions", prediction_table(fit, predictions), _distinct(notes))
        )
    if estimates := result.estimates[:most]:
        title = "Samples" if fit.x.kind is Kind.NUMBER else "x from y"
        notes = [shortened(len(asked.samples), most, "samples"), *estimate_notes(fit, estimates)]
        sections.append(Section(title, estimate_table(fit, estimates), _distinct(notes)))
    return sections


def limits_section(fit: Line) -> Section:
    limits = limits_of(fit)
    if limits.decision is None:
        return Section("Limits", None, [limits.reason])
    (method, name), rows = limits_table(fit, limits)
    return Section("Limits", TextTable(["", name], rows), _distinct([f"{method}.", limits.reason]))
