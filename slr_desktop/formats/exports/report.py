"""The report, in the HTML that both browsers and Qt's text documents can show."""

from __future__ import annotations

import base64
from collections.abc import Collection, Iterable
from datetime import date
from html import escape
from typing import NamedTuple

from slr_desktop import __version__
from slr_desktop.formats.exports.equations import line_text
from slr_desktop.formats.exports.subject import Subject, one_line
from slr_desktop.model.calibration_tables import (
    estimate_notes,
    estimate_table,
    limits_table,
    standards_table,
)
from slr_desktop.model.diagnostics import Checks, Verdict, run_checks
from slr_desktop.model.equation import equation_text
from slr_desktop.model.errors import Progress
from slr_desktop.model.fit import Fit
from slr_desktop.model.limits import limits_of
from slr_desktop.model.points import Status
from slr_desktop.model.prediction import missing_reason
from slr_desktop.model.settings import Weighting
from slr_desktop.model.table import Kind
from slr_desktop.model.tables import (
    TextTable,
    coefficient_table,
    prediction_header,
    prediction_row,
    quality_rows,
)
from slr_desktop.model.teaching import guess, working
from slr_desktop.model.wording import meaning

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
        """One file that needs no other."""
        picture = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(self.title)}</title>\n<style>{STYLE}{_BROWSER_STYLE}</style>\n"
            f'</head>\n<body>\n{self.above}\n<img src="{picture}" '
            f'alt="The data and the fitted line">\n{self.below}\n</body>\n</html>\n'
        )


def make_report(subject: Subject, progress: Progress) -> Report:
    fit, settings = subject.fit, subject.result.settings
    wanted, title = settings.report, one_line(settings.figure.title) or subject.heading
    checks = run_checks(subject.points, fit, progress)
    source = f"Data: {subject.source}. " * bool(subject.source)
    byline = filter(None, [one_line(wanted.name), date.today().isoformat()])
    above = [
        f"<h1>{escape(title)}</h1>",
        *_paragraphs([" · ".join(byline)]),
        *_paragraphs(map(one_line, wanted.note.splitlines())),
        *_paragraphs([one_line(source + subject.method)], "muted"),
        *_paragraphs(subject.notes(_ROWS_NAMED), "warning"),
    ]
    below = _coefficients(subject)
    if settings.views.your_line:
        placed = guess.placed_line(subject.result, settings.your_lines)
        below += _your_line(fit, placed or guess.first_guess(subject.result))
    below += [*_checks(checks), *_predictions(subject, checks)]
    if wanted.calibration or subject.result.estimates:
        below += _calibration(subject, checks)
    if wanted.working and (work := working.working(subject.points, subject.result)):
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


def _shortened(count: int, what: str) -> list[str]:
    text = f"The first {MOST_ROWS} of {count:,} {what} are shown."
    return _paragraphs([text] * (count > MOST_ROWS), "muted")


def _coefficients(subject: Subject) -> list[str]:
    fit = subject.fit
    table = coefficient_table(fit)
    header, *rows = (list(line) for line in zip(table.header, *table.rows, strict=True))
    # No-break spaces keep each name with its value.
    measures = (f"{name} = {value}".replace(" ", "\xa0") for name, value in quality_rows(fit))
    return [
        "<h2>Equation and coefficients</h2>",
        *_paragraphs([equation_text(fit)], "equation"),
        *_paragraphs([meaning(fit)]),
        _table(TextTable(header, rows)),
        *_paragraphs([",\xa0 ".join(measures)]),
        *_paragraphs([subject.scale, fit.caveat], "muted"),
    ]


def _your_line(fit: Fit, line: guess.Line) -> list[str]:
    own, least = guess.sum_texts(fit, line)
    weighted = "weighted " * (fit.settings.weighting is not Weighting.NONE)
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


def _predictions(subject: Subject, checks: Checks) -> list[str]:
    fit, asked = subject.fit, subject.result.questions.x
    if not len(asked):
        return []
    shown = list(subject.predict(asked[:MOST_ROWS]))
    table = TextTable(prediction_header(fit), [prediction_row(fit, each) for each in shown])
    return [
        "<h2>Predictions</h2>",
        _table(table, left=(0, 4)),
        *_shortened(len(asked), "predictions"),
        *_paragraphs(dict.fromkeys(missing_reason(fit, each) for each in shown), "muted"),
        *_paragraphs(checks.warnings, "warning"),
    ]


def _working(work: working.Working) -> list[str]:
    """The sums stand beside what follows from them, which saves a few lines."""
    start, end, rest = working.as_html(work).partition("</table>")
    lines, count = [f"<p>{each}" for each in rest.split("<p>")[1:]], len(work.sums)
    return ["<h2>Working</h2>", start + end, _beside((38, lines[:count]), (62, lines[count:]))]


def _beside(*sides: tuple[int, list[str]]) -> str:
    """Each side is its percentage of the width and its HTML."""
    cells = (f'<td class="side" width="{share}%">{"".join(html)}</td>' for share, html in sides)
    return f'<table width="100%"><tr>{"".join(cells)}</tr></table>'


def _calibration(subject: Subject, checks: Checks) -> list[str]:
    fit, estimates, parts = subject.fit, subject.result.estimates, []
    if estimates:
        table = estimate_table(fit, estimates[:MOST_ROWS])
        parts += [
            "<h2>Samples</h2>" if fit.x.kind is Kind.NUMBER else "<h2>x from y</h2>",
            _table(table, left=(0, len(table.header) - 1)),
            *_shortened(len(estimates), "samples"),
            *_paragraphs(estimate_notes(fit, estimates[:MOST_ROWS]), "muted"),
            *_paragraphs([] if len(subject.result.questions.x) else checks.warnings, "warning"),
        ]
    limits = limits_of(fit)
    about_limits = ["<h2>Limits</h2>"]
    if limits.decision is not None:
        table = limits_table(fit, limits)
        about_limits.append(_table(TextTable(["", fit.x.name], table.rows)))
        about_limits += _paragraphs([f"{table.header[0]}."], "muted")
    about_limits += _paragraphs([limits.reason], "muted")
    read_back = standards_table(subject.points, fit, subject.points.rows(Status.USED)[:MOST_ROWS])
    standards = [
        "<h2>Standards, read back through the line</h2>",
        _table(read_back),
        *_shortened(fit.n, "standards"),
    ]
    widest = max(len(cell) for row in read_back.rows for cell in row)
    if fit.n > _MOST_BESIDE_LIMITS or widest > _WIDEST_BESIDE_LIMITS:
        return [*parts, *about_limits, *standards]
    return [*parts, _beside((62, standards), (4, []), (34, about_limits))]
