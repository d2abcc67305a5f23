"""The short readable summary that `slr fit` prints."""

from collections.abc import Iterator
from itertools import chain

from slr_desktop.formats.exports.exported_fit import ExportedFit, one_line
from slr_desktop.model.diagnostics.anova import anova_table, lack_of_fit
from slr_desktop.model.diagnostics.comparison import theil_sen
from slr_desktop.model.lines.least_squares import require_least_squares
from slr_desktop.model.lines.row_measures import row_measures
from slr_desktop.model.numbers import number
from slr_desktop.model.points import Status
from slr_desktop.model.text.equation import y_text
from slr_desktop.model.text.fit_tables import (
    TextTable,
)
from slr_desktop.model.text.run_offer import run_offer
from slr_desktop.model.text.section import Section
from slr_desktop.model.text.sections import answer_sections, calibration_sections, limits_section

_ROWS_NAMED = 8
_ROWS_LISTED = 10_000


def summary_pieces(
    exported: ExportedFit, *, rows: bool, checks: bool, limits: bool
) -> Iterator[str]:
    sections = [
        exported.section,
        *exported.lesson_sections(),
        *answer_sections(exported.line, exported.result),
    ]
    is_run = exported.result.settings.run is not None
    parts = _parts(exported.section)
    for section in sections[1:]:  # A run's tables look alike, above all with groups.
        first, *rest = _parts(section) or [[]]
        parts += [[section.title, *first] if is_run else first, *rest]
    parts[0] += (f"! {each}" for each in exported.cautions)
    notes = [exported.method, *exported.notes(_ROWS_NAMED)]
    notes += (note for each in sections for note in each.notes if note not in exported.cautions)
    if offer := run_offer(exported.points):
        notes.append(f"{offer} --unknowns does that.")
    if checks:
        parts += _checks(exported)
    if is_run:
        for section in calibration_sections(exported.points, exported.result):
            parts.append([section.title, *chain(*_parts(section)), *section.notes])
    elif limits:
        section = limits_section(exported.result)
        parts.append([*chain(*_parts(section)), *section.notes])
    if rows:
        parts.append(_rows(exported))
    parts.append(list(dict.fromkeys(filter(None, notes))))
    yield "\n\n".join("\n".join(map(printable, lines)) for lines in parts if lines) + "\n"


def _parts(section: Section) -> list[list[str]]:
    """The section's blocks of lines. Its notes go to the end of the summary."""
    measures = [[each.label, each.text] for each in section.shown_quantities]
    parts = [
        list(filter(None, [section.headline, section.explanation])),
        aligned(section.table) if section.table else [],
        aligned(TextTable([], measures)),
    ]
    return list(filter(None, parts))


def _checks(exported: ExportedFit) -> list[list[str]]:
    points, fit = exported.points, require_least_squares(exported.fit, "--checks is")
    lines = []
    for each in exported.advised_checks().findings:
        lines.append(f"{each.title}: {each.verdict}. {each.evidence}")
        if each.next_step:
            lines.append(f"  {each.next_step.text}")
    if robust := theil_sen(points, fit):
        lines.append(f"Theil-Sen slope {number(robust.slope, 4)}.")
    anova = aligned(anova_table(fit, lack_of_fit(points, fit)))
    return [anova, lines]


def _rows(exported: ExportedFit) -> list[str]:
    fit = exported.fit
    rows = exported.points.rows(Status.USED)[:_ROWS_LISTED]
    each = row_measures(fit, exported.points.at(rows))
    columns = (
        exported.points.first_rows(rows),
        each.fitted,
        each.residual,
        each.leverage,
        each.studentized,
        each.cooks,
    )
    texts = [
        [str(row + 1), y_text(fit, fitted, padded=True), *(number(v, 4, padded=True) for v in rest)]
        for row, fitted, *rest in zip(*(column.tolist() for column in columns), strict=True)
    ]
    header = ["Row", "Fitted", "Residual", "Leverage", "Studentized", "Cook's D"]
    more = f"These are the first {len(rows):,} of {fit.n:,} rows; --json gives them all."
    return aligned(TextTable(header, texts)) + ([more] if fit.n > len(rows) else [])


def aligned(table: TextTable) -> list[str]:
    rows = [table.header, *table.rows] if table.header else table.rows
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if table.header and not table.header[-1]:
        widths[-1] = 0  # It holds words.
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]


def printable(line: str) -> str:
    """A column's name must not reach the terminal as a control code."""
    return line if line.isprintable() else one_line(line)
