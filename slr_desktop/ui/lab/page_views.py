"""What each view of the Calibration page shows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from slr_desktop.model.inference.limits import Limits
from slr_desktop.model.lab.weightings import summed_errors
from slr_desktop.model.points import Points
from slr_desktop.model.result import Result
from slr_desktop.model.run_options import MOST_RUN_READINGS, LimitMethod
from slr_desktop.model.table import Kind
from slr_desktop.model.text import calibration_tables as tables
from slr_desktop.model.text import run_sections
from slr_desktop.model.text.fit_tables import Entry, LazyTable
from slr_desktop.ui.widgets.entry_table import NO_ENTRIES

TITLES = {
    "samples": "Samples",
    "standards": "Standards",
    "controls": "Controls",
    "verdict": "Verdict",
    "weights": "Weights",
    "limits": "Limits",
}
_MOST_NOTED = 500


class PageView(NamedTuple):
    table: LazyTable = NO_ENTRIES
    lead: str = ""
    note: str = ""
    choices: Sequence[tuple[str, dict[str, Any]]] = ()
    """For each entry, what a click on it is called and what it changes in the settings."""


def views_of(result: Result) -> list[str]:
    judged = result.judgement
    are_offered = {
        "samples": bool(judged and result.samples),
        "controls": bool(judged and judged.controls),
        "verdict": bool(judged and judged.rules),
        "weights": result.least_squares is not None and result.x.kind is Kind.NUMBER,
    }
    return [key for key in TITLES if are_offered.get(key, True)]


def page_view(key: str, result: Result, points: Points, *, steady: bool) -> PageView:
    """While `steady`, as in a drag, it leaves out the note, which is slow to work out."""
    match key:
        case "samples":
            noted = range(0 if steady else min(len(result.samples), _MOST_NOTED))
            assert result.line is not None
            estimates = list(map(result.estimate, noted))
            notes = [
                *tables.flag_notes(result.line, estimates),
                *tables.estimate_notes(result, estimates)[:3],
            ]
            if verdict := run_sections.unpassed_verdict(result):
                notes.insert(0, f"{verdict}.")
            return PageView(tables.estimate_table(result, is_brief=True), note=" ".join(notes))
        case "standards" | "controls":
            return PageView(run_sections.levels_table(result, of_controls=key == "controls"))
        case "verdict":
            lead, note = run_sections.verdict_sentence(result), run_sections.accepted_range(result)
            return PageView(run_sections.rules_table(result), lead, note)
        case "weights":
            return _weights(result, points)
    return _limits(result)


def _listed(header: list[str], rows: list[list[str]]) -> LazyTable:
    return LazyTable(header, len(rows), [Entry(each) for each in rows].__getitem__)


def _weights(result: Result, points: Points) -> PageView:
    assert result.fit is not None
    if not (sums := summed_errors(points, result.fit)):
        need = f"up to {MOST_RUN_READINGS:,} readings, with two or more standards above zero"
        return PageView(lead=f"Weights are compared for a sloping line of {need}.")
    table = tables.weightings_table(sums, result.settings.weighting)
    choices = [
        (f"Weights {row[0].lower()}", {"weighting": each, "weight_column": None})
        for each, row in zip(sums, table.rows, strict=True)
    ]
    return PageView(
        _listed(*table), note=f"{tables.WEIGHTS_NOTE} Click one to use it.", choices=choices
    )


def _status(method: LimitMethod, limits: Limits, result: Result) -> str:
    return "used" if method is result.settings.limits else limits.reason


def _limits(result: Result) -> PageView:
    methods = tables.limits_by_method(result, with_blanks=True)
    rows = [
        [method.label, *map(tables.limit_text, limits[:3]), _status(method, limits, result)]
        for method, limits in methods.items()
    ]
    header = [f"In {result.x.name}", "Decision", "Detection", "Quantification", ""]
    note = " ".join([*tables.limits_notes(result), "Click another to use it."])
    choices = [(f"Limits by {each.label}", {"limits": each}) for each in methods]
    return PageView(_listed(header, rows), note=note, choices=choices)
