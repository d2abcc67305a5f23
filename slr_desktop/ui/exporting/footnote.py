"""What a figure says of itself. Each sentence is about what it shows."""

from typing import NamedTuple

from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.model.text.cautions import Tone, standing
from slr_desktop.model.text.preparing import preparation_words
from slr_desktop.model.text.run_sections import unpassed_verdict
from slr_desktop.model.text.wording import model_text
from slr_desktop.ui.exporting.figure_view import FigureView

_ROWS_NAMED = 8


class Footnote(NamedTuple):
    whole: str
    brief: str
    """What a figure says even with its footnote off."""
    outside: str
    """What it says even in a report, which has its own statement."""


def footnote_of(exported: ExportedFit, view: FigureView) -> Footnote:
    outside, notes = _outside(exported, view), exported.notes(_ROWS_NAMED)
    if view.line.shown:
        whole = [_method(exported, view), outside, *exported.cautions, *notes]
        verdict = unpassed_verdict(exported.result)
        brief = [verdict and f"{verdict}.", outside, _checks(exported)]
    else:
        whole, brief = [_without_the_best(exported), outside, *notes], [outside]
    return Footnote(" ".join(filter(None, whole)), " ".join(filter(None, brief)), outside)


def _method(exported: ExportedFit, view: FigureView) -> str:
    drawn = exported.result.on_plot
    has_bars = not exported.fit.no_intervals and (len(drawn.questions.x) or drawn.samples)
    if has_bars or any(view.line.bands()):
        return exported.method
    return exported.with_rows(model_text(exported.points, exported.fit, with_level=False))


def _without_the_best(exported: ExportedFit) -> str:
    has_yours = exported.result.settings.views.your_line
    line = (
        "Your line, not fitted; the best line is hidden" if has_yours else "The best line is hidden"
    )
    return exported.with_rows("; ".join([line, *preparation_words(exported.points)]))


def _checks(exported: ExportedFit) -> str:
    """The legend tells of a correction."""
    text, tone = standing(exported.result)
    is_untold = exported.result.corrected and not exported.result.settings.figure.style.legend
    return f"Checks: {text[0].lower()}{text[1:]}." if tone is Tone.WARNING or is_untold else ""


def _outside(exported: ExportedFit, view: FigureView) -> str:
    # A hair wider, since a point that lies on a typed limit is in sight.
    ranges = view.frame.ranges_of(view.frame.rect.adjusted(-0.01, -0.01, 0.01, 0.01))
    used = exported.result.used
    count = used - sum(len(rows) for rows, _, _ in view.dots.source.inside(*ranges))
    points = "fitted points" if view.line.shown else "points"
    verb = "lies" if count == 1 else "lie"
    return f"{count:,} of {used:,} {points} {verb} outside the axes." if count > 0 else ""
