"""The report, in the HTML that both browsers and Qt's text documents can show."""

from __future__ import annotations

import base64
from collections.abc import Collection, Iterable
from datetime import date
from html import escape
from typing import NamedTuple

from slr_desktop import __version__
from slr_desktop.formats.exports.equations import line_text
from slr_desktop.formats.exports.exported_fit import ExportedFit, one_line
from slr_desktop.model.diagnostics import Checks, Verdict, run_checks
from slr_desktop.model.errors import Progress
from slr_desktop.model.lines.least_squares import (
    Fit,
    least_squares,
    only_for_least_squares,
)
from slr_desktop.model.lines.line import Line
from slr_desktop.model.points import Status
from slr_desktop.model.settings import Weighting
from slr_desktop.model.teaching import guess, working
from slr_desktop.model.text.calibration_tables import (
    standards_table,
)
from slr_desktop.model.text.fit_tables import (
    TextTable,
)
from slr_desktop.model.text.sections import (
    Section,
    answer_sections,
    limits_section,
    line_section,
    shortened,
)

MOST_ROWS = 200
_ROWS_NAMED = 40
_MOST_BESIDE_LIMITS = 12
_WIDEST_BESIDE_LIMITS = 12
STYLE = """
h1 { font-size: x-large; font-weight: 600; margin: 0; }
h2 { font-size: large; font-weight: 600; margin: 8px 0 0 0; }
p { margin: 2px 0; }
p.equation { font-weight: 600; color: #b34900; }
.muted { color: #5f6874; }
.warning { color: #a34a00; }
table { border-collapse: collapse; margin: 3px 0 6px 0; }
th, td { padding: 1px 5px; border-bottom: 1px solid #e2e5ea; vertical-align: top; }
th { font-weight: 600; border-bottom: 1px solid #5f6874; }
td.side { padding: 0; border: none; }
"""
_BROWSER_STYLE = """
body { font: 14px/1.4 system-ui, sans-serif; color: #1c2128; background: #fff;
  max-width: 60em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
h2 { margin-top: 1.3em; break-after: avoid; }
table { font-variant-numeric: tabular-nums; }
th, td { padding: 3px 5px; }
table, tr { break-inside: avoid; }
img { display: block; width: 100%; margin: 0.8em 0; }
@media print { body { font-size: 9pt; margin: 0 auto; } }
"""


class Report(NamedTuple):
    title: str
    above: str
    below: str
    """The HTML on either side of the figure."""

    def page(self, svg: bytes) -> str:
        """A whole web page, with the figure embedded."""
        picture = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(self.title)}</title>\n<style>{STYLE}{_BROWSER_STYLE}</style>\n"
            f'</head>\n<body>\n{self.above}\n<img src="{picture}" '
            f'alt="The data and the fitted line">\n{self.below}\n</body>\n</html>\n'
        )


def make_report(exported: ExportedFit, progress: Progress) -> Report:
    fit, settings = exported.fit, exported.result.settings
    wanted, title = settings.report, one_line(settings.figure.title) or exported.heading
    ordinary = least_squares(fit)
    checks = run_checks(exported.points, ordinary, progress) if ordinary else None
    warnings = checks.warnings if checks else []
    source = f"Data: {exported.source}. " if exported.source else ""
    byline = filter(None, [one_line(wanted.name), date.today().isoformat()])
    above = [
        f"<h1>{escape(title)}</h1>",
        *_paragraphs([" · ".join(byline)]),
        *_paragraphs(map(one_line, wanted.note.splitlines())),
        *_paragraphs([one_line(source + exported.method)], "muted"),
        *_paragraphs(exported.notes(_ROWS_NAMED), "warning"),
    ]
    below = _coefficients(fit)
    if settings.views.your_line and ordinary:
        placed = guess.placed_line(exported.result, settings.your_lines)
        below += _your_line(ordinary, placed or guess.first_guess(exported.result))
    below += (
        _checks(checks)
        if checks
        else _paragraphs([only_for_least_squares(fit, "The checks are")], "muted")
    )
    for section in answer_sections(fit, exported.result, MOST_ROWS):
        below += [*_section(section), *_paragraphs(warnings, "warning")]
        warnings = []  # Once is enough.
    if wanted.calibration or exported.result.estimates:
        below += _calibration(exported)
    if wanted.working and (work := working.working(exported.points, exported.result)):
        below += _working(work)
    below.append(f'<p class="muted" style="margin-top: 10px">SLR Desktop {__version__}</p>')
    progress(1.0)
    return Report(title, "\n".join(above), "\n".join(below))


def _paragraphs(texts: Iterable[str], style: str = "") -> list[str]:
    start = f'<p class="{style}">' if style else "<p>"
    return [f"{start}{escape(text)}</p>" for text in texts if text]


def _table(table: TextTable, left: Collection[int] = (0,)) -> str:
    """Columns with nothing in them are left out."""
    filled = [any(column) for column in zip(table.header, *table.rows, strict=True)]

    def row(cells: list[str], tag: str) -> str:
        aligned = (
            f'<{tag} align="{"left" if index in left else "right"}">{escape(cell)}</{tag}>'
            for index, cell in enumerate(cells)
            if filled[index]
        )
        return f"<tr>{''.join(aligned)}</tr>"

    body = "\n".join(row(cells, "td") for cells in table.rows)
    return f'<table width="100%"><thead>{row(table.header, "th")}</thead>\n{body}</table>'


def _section(section: Section) -> list[str]:
    table, parts = section.table, [f"<h2>{escape(section.title)}</h2>"]
    parts += [*_paragraphs([section.headline], "equation"), *_paragraphs([section.explanation])]
    if table is not None:
        # A last column with no heading holds words.
        parts.append(_table(table, (0,) if table.header[-1] else (0, len(table.header) - 1)))
    # No-break spaces keep each name with its value.
    measures = (f"{each.label} = {each.text}".replace(" ", "\xa0") for each in section.quantities)
    parts += _paragraphs([",\xa0 ".join(measures)])
    return parts + _paragraphs(map(one_line, section.notes), "muted")


def _coefficients(fit: Line) -> list[str]:
    """A page is wide, so each coefficient gets a row."""
    section = line_section(fit)
    return _section(section._replace(table=section.table and section.table.transposed()))


def _your_line(fit: Fit, line: guess.Guess) -> list[str]:
    own, least = guess.sum_texts(fit, line)
    weighted = "weighted " if fit.settings.weighting is not Weighting.NONE else ""
    sums = f"Its {weighted}sum of squares is {own}, and the least possible is {least}."
    return [
        "<h2>Your line</h2>",
        *_paragraphs([f"{line_text(fit, *line)}. {sums} {guess.verdict(fit, line)}"]),
    ]


def _checks(checks: Checks) -> list[str]:
    verdicts = {
        Verdict.PASSES: "Not found",
        Verdict.FINDING: '<strong class="warning">Found</strong>',
    }
    rows = []
    for each in checks.findings:
        advice = f" {each.next_step.text}" if each.next_step else ""
        text = (each.evidence + advice).replace("p = ", "p\xa0=\xa0")
        verdict = verdicts.get(each.verdict, "Not judged")
        rows.append(
            f'<tr><td width="21%">{escape(each.title)}</td><td width="13%">{verdict}</td>'
            f"<td>{escape(text)}</td></tr>"
        )
    return ["<h2>Checks</h2>", '<table width="100%">', *rows, "</table>"]


def _working(work: working.Working) -> list[str]:
    """The sums stand beside what follows from them, which saves a few lines."""
    html = working.as_html(work)
    return ["<h2>Working</h2>", html.opening, _beside((38, [html.sums]), (62, [html.results]))]


def _beside(*sides: tuple[int, list[str]]) -> str:
    """Each side is its percentage of the width and its HTML."""
    cells = (f'<td class="side" width="{share}%">{"".join(html)}</td>' for share, html in sides)
    return f'<table width="100%"><tr>{"".join(cells)}</tr></table>'


def _calibration(exported: ExportedFit) -> list[str]:
    fit, about_limits = exported.fit, _section(limits_section(exported.fit))
    read_back = standards_table(exported.points, fit, exported.points.rows(Status.USED)[:MOST_ROWS])
    standards = [
        "<h2>Standards, read back through the line</h2>",
        _table(read_back),
        *_paragraphs([shortened(fit.n, MOST_ROWS, "standards")], "muted"),
    ]
    widest = max(len(cell) for row in read_back.rows for cell in row)
    if fit.n > _MOST_BESIDE_LIMITS or widest > _WIDEST_BESIDE_LIMITS:
        return [*about_limits, *standards]
    return [_beside((62, standards), (4, []), (34, about_limits))]
