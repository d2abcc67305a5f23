"""What the report holds. It states findings, and leaves the advice to the window."""

from __future__ import annotations

import base64
from datetime import date
from typing import NamedTuple

from slr_desktop import __version__
from slr_desktop.formats.exports.equations import line_text
from slr_desktop.formats.exports.exported_fit import ExportedFit, one_line
from slr_desktop.formats.exports.templates import equation_html, macros
from slr_desktop.model.checks.finding import Verdict
from slr_desktop.model.errors import Progress
from slr_desktop.model.points import Status
from slr_desktop.model.settings import Weighting
from slr_desktop.model.teaching import guess, working
from slr_desktop.model.text.calibration_tables import is_calibration, standards_table
from slr_desktop.model.text.group_sections import comparison_text
from slr_desktop.model.text.reach_sections import reach_text, shelf_life_text
from slr_desktop.model.text.run_offer import run_offer
from slr_desktop.model.text.run_sections import whole_verdict
from slr_desktop.model.text.section import Section, shortened
from slr_desktop.model.text.sections import answer_sections, calibration_sections, limits_section

MOST_ROWS = 200
_ROWS_NAMED = 40
_MOST_BESIDE_LIMITS = 12
_WIDEST_BESIDE_LIMITS = 12
_VERDICTS = {Verdict.PASSES: "Not found", Verdict.FINDING: "Found", Verdict.EXPLAINED: "Explained"}


class Report(NamedTuple):
    title: str
    above: str
    below: str
    """The HTML on either side of the figure."""
    style: str
    running_name: str
    """Tells on each loose page which report it belongs to."""

    def page(self, svg: bytes) -> str:
        """A whole web page, with the figure embedded."""
        picture = base64.b64encode(svg).decode()
        return str(macros().page(self.title, self.above, picture, self.below))


def make_report(exported: ExportedFit, progress: Progress) -> Report:
    result, settings = exported.result, exported.result.settings
    wanted, title = settings.report, one_line(settings.figure.title) or exported.heading
    source = f"Data: {exported.origin}. " if exported.origin else ""
    byline = " · ".join(filter(None, [one_line(wanted.name), date.today().isoformat()]))
    above = macros().above(
        title,
        byline,
        wanted.note.splitlines(),
        _conclusion(exported) if wanted.holds("answers") or settings.run else "",
        source + exported.method,
        [*exported.notes(_ROWS_NAMED), run_offer(exported.points, only_if_misfitted=True)],
    )

    def holds(part: str) -> bool:
        return wanted.holds(part, is_calibration=is_calibration(result))

    calibration, beside = list[Section](), list[Section]()
    if holds("calibration") and settings.run:  # Its standards are among its answers, by name.
        calibration = calibration_sections(exported.points, result)
    elif holds("calibration"):
        pair = [_standards(exported), limits_section(result)]
        calibration, beside = ([], pair) if _is_small(pair[0]) else (pair[::-1], [])
    answers = answer_sections(exported.line, result, MOST_ROWS) if holds("answers") else []
    work = None
    if holds("working") or holds("derivation"):
        work = working.working(exported.points, result, with_inference=holds("derivation"))
    findings = result.checks.findings if result.checks and holds("checks") else ()
    below = macros().below(
        whose="" if result.front_name is None else f"for {one_line(result.front_name)}",
        line=_line(exported, with_table=holds("coefficients")),
        equation=equation_html(exported.fit),
        cautions=exported.cautions,
        yours=_your_line(exported),
        findings=[
            (each.title, _VERDICTS.get(each.verdict, "Not judged"), each.is_found, each.evidence)
            for each in findings
        ],
        sections=[*exported.lesson_sections(progress, for_report=True), *answers, *calibration],
        beside=beside,
        is_signed=settings.run is not None,
        working=work and working.as_html(work),
        works_line=holds("working"),
        version=__version__,
    )
    progress(1.0)
    name = " · ".join(filter(None, [title, one_line(exported.source)]))
    return Report(title, above, below, macros().style(), name)


def _conclusion(exported: ExportedFit) -> str:
    """The answer that the report was made for, where that is not the line itself."""
    result, line = exported.result, exported.line
    if verdict := whole_verdict(result):
        return f"{verdict}."
    if result.shelf_life:
        return shelf_life_text(line, result.shelf_life)
    if result.groups:
        return comparison_text(result.groups)
    return reach_text(line, result.reaches[0]) if len(result.reaches) == 1 else ""


def _line(exported: ExportedFit, *, with_table: bool) -> Section:
    """A page is wide, so each coefficient gets a row."""
    section = exported.section
    section = section._replace(
        notes=[n for n in section.notes if one_line(n) not in exported.cautions]
    )
    if with_table and section.table:
        return section._replace(table=section.table.transposed())
    return section._replace(title="Equation", table=None, quantities=())


def _your_line(exported: ExportedFit) -> Section | None:
    result, fit = exported.result, exported.result.least_squares
    if fit is None or not result.settings.views.your_line:
        return None
    line = guess.placed_line(result, result.settings.your_lines) or guess.first_guess(result)
    own, least = guess.sum_texts(fit, line)
    weighted = "weighted " if fit.settings.weighting is not Weighting.NONE else ""
    sums = f"Its {weighted}sum of squares is {own}, and the least possible is {least}."
    text = f"{line_text(fit, *line)}. {sums} {guess.verdict(fit, line)}"
    return Section("Your line", None, [], explanation=text)


def _standards(exported: ExportedFit) -> Section:
    points, fit = exported.points, exported.fit
    table = standards_table(points, fit, points.rows(Status.USED)[:MOST_ROWS])
    notes = [shortened(fit.n, MOST_ROWS, "standards")]
    return Section("Standards, read back through the line", table, notes)


def _is_small(section: Section) -> bool:
    rows = section.table.rows if section.table else []
    widest = max((len(cell) for row in rows for cell in row), default=0)
    return len(rows) <= _MOST_BESIDE_LIMITS and widest <= _WIDEST_BESIDE_LIMITS
