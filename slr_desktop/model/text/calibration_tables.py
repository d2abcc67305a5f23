"""Calibration results as tables and notes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from slr_desktop.model.inference.calibration import Estimate, Flag, back_calculate
from slr_desktop.model.inference.limits import Limits
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import UNDEFINED, counted, exact, magnitude, number, rounded
from slr_desktop.model.points import Points, Status
from slr_desktop.model.result import Result
from slr_desktop.model.run_options import LimitMethod
from slr_desktop.model.settings import Weighting
from slr_desktop.model.table import Kind, Where
from slr_desktop.model.text.equation import finest_step
from slr_desktop.model.text.fit_tables import Entry, LazyTable, TextTable
from slr_desktop.model.text.wording import interval_level
from slr_desktop.model.units import grouped, is_money

_YEARS = range(1800, 2200)
_MOST_NAMED = 5
_LONGEST_NAME = 20
_MOST_READINGS = 6
_LONGEST_READING = 10
_BRIEF_FLAGS = {
    Flag.DISCORDANT: "disagree",
    Flag.BELOW_RANGE: "< standards",
    Flag.ABOVE_RANGE: "> standards",
    Flag.EARLIER: "earlier",
    Flag.LATER: "later",
    Flag.BELOW_DECISION: "< decision",
    Flag.BELOW_DETECTION: "< detection",
    Flag.BELOW_QUANTIFICATION: "< quantification",
}
WEIGHTS_NOTE = (
    "The sum of the errors in percent, without their signs, with each line fitted to the "
    "standards above zero. Less is better."
)
_DISCORDANT = (
    "Where a sample’s readings disagree by more than the standards scatter, its result may be "
    "wrong and its interval is too narrow."
)


def x_text(fit: Line, value: float | None, dilution: float = 1.0) -> str:
    """A computed x in data units, to four digits of the standards' range or of itself."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if fit.settings.digits and fit.x.kind is Kind.NUMBER:
        return grouped(fit.x, rounded(value, fit.settings.digits))
    span = fit.summary.x.span or fit.summary.x.reach
    step = 1e-3 * min(span, 1) * value if fit.x.logged else 1e-3 * span * fit.x.unit * dilution
    step = max(step, finest_step(fit.x, fit.summary.x)) if fit.x.kind is Kind.DATE else step
    return grouped(fit.x, fit.x.rounded_text(value, step, digits=4, padded=True))


def brief_flag(flag: Flag) -> str:
    return _BRIEF_FLAGS.get(flag, flag)


def estimate_table(result: Result, *, is_brief: bool = False) -> LazyTable:
    """Names, replicates and dilutions have a column only where a sample has them."""
    fit, samples = result.line, result.samples
    assert fit is not None
    unit = {Kind.DATE: " (days)", Kind.TIME: " (seconds)"}.get(fit.x.kind, "")
    columns: list[tuple[str, Callable[[Estimate], str]]] = []
    if any(sample.name for sample in samples):
        columns.append((sample_noun(fit).capitalize(), lambda each: each.sample.name))
    columns.append((fit.y.name, lambda each: readings_text(fit, each.sample.readings)))
    if any(len(sample.readings) > 1 for sample in samples):
        columns.append(("Geometric mean" if fit.y.logged else "Mean", partial(_mean_text, fit)))
        if fit.y.kind is Kind.NUMBER:
            columns.append(("CV %", lambda each: percent_text(each.sample.cv)))
    if any(sample.dilution != 1 for sample in samples):
        columns.append(("Dilution", lambda each: exact(each.sample.dilution)))
    columns.append((fit.x.name, lambda each: x_text(fit, each.x, each.sample.dilution)))
    if not fit.no_reading_intervals:
        columns.append((f"Interval ({interval_level(fit)})", partial(interval_text, fit)))
        if not is_brief:
            columns.append((f"Std. error{unit}", lambda each: number(each.se, 3, padded=True)))
    columns.append(("", lambda each: ", ".join(map(brief_flag if is_brief else str, each.flags))))
    in_sheet = result.sheet.samples if result.sheet else ()

    def entry(place: int) -> Entry:
        each = result.estimate(place)
        points = in_sheet[place].points.tolist() if place < len(in_sheet) else []
        texts = [text(each) for _, text in columns]
        if not each.sample.readings:
            texts[1:-1] = [""] * len(texts[1:-1])
        return Entry(texts, bool(each.flags), points)

    return LazyTable([name for name, _ in columns], len(samples), entry)


def percent_text(value: float | None, step: float = 0.1) -> str:
    """To a tenth, or to a finer step."""
    if value is None:
        return ""
    if abs(value) >= 1e6:
        return number(value, 3)
    decimals = max(1, -magnitude(step)) if step else 1
    return f"{value:z.{decimals}f}"


def readings_text(fit: Line, readings: Sequence[float]) -> str:
    shown = [shown_reading(fit, each) for each in readings[:_MOST_READINGS]]
    more = len(readings) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def shown_reading(fit: Line, value: float) -> str:
    """As it was entered, unless a formula or a drag gave it many digits."""
    text = fit.y.text(value)
    if fit.y.kind is Kind.NUMBER and len(text) > _LONGEST_READING:
        return number(value, 5, 0 if fit.y.logged else 1e-5 * fit.summary.y.span)
    return text


def is_calibration(result: Result) -> bool:
    """Whether samples are read off standards. Dates, years and money are no standards."""
    x, y, fit = result.x, result.y, result.fit
    if result.settings.run:
        return True
    if not result.questions.samples or x.kind is not Kind.NUMBER:
        return False
    are_years = fit is not None and all(end in _YEARS for end in fit.x_ends().round(6).tolist())
    return not (are_years or is_money(x) or is_money(y))


def sample_noun(fit: Line) -> str:
    """A date or a time is not found from a sample."""
    return "sample" if fit.x.kind is Kind.NUMBER else "reading"


def unchecked_note(result: Result) -> str:
    """Says so if amounts could not be held against the limits, lest no flag be taken for a pass."""
    limits = result.limits
    if result.x.kind is not Kind.NUMBER or not limits.reason:
        return limits.caution
    which = "detection" if limits.detection is None else "quantification"
    return f"No {which} limit was checked. {limits.reason}"


def estimate_notes(result: Result, estimates: Sequence[Estimate]) -> list[str]:
    """Each distinct reason why something in the table is undefined, doubtful or unchecked."""
    reasons = [*(each.reason for each in estimates), unchecked_note(result)]
    if any(Flag.DISCORDANT in each.flags for each in estimates):
        reasons.insert(0, _DISCORDANT)
    return list(dict.fromkeys(filter(None, reasons)))


def _mean_text(fit: Line, estimate: Estimate) -> str:
    if len(estimate.sample.readings) == 1:
        return ""
    step = 0 if fit.y.logged else 1e-3 * fit.summary.y.span * fit.y.unit
    return UNDEFINED if estimate.y is None else fit.y.rounded_text(estimate.y, step)


def interval_text(fit: Line, estimate: Estimate) -> str:
    low, high = (
        x_text(fit, end, estimate.sample.dilution) for end in (estimate.low, estimate.high)
    )
    if estimate.low is None:
        if estimate.high is not None:
            return f"{high} or less"
        return UNDEFINED if estimate.se is None else "not bounded"
    return f"{low} or more" if estimate.high is None else f"{low} to {high}"


def standards_table(points: Points, fit: Line, where: Where = slice(None)) -> TextTable:
    """The used rows among `where`, each read back through the line."""
    chunk = points.at(where)
    rows = points.numbers(where)[chunk.status == Status.USED.value]
    chunk = chunk.used()
    columns = (points.first_rows(rows), chunk.x, chunk.y, *back_calculate(fit, chunk))
    return TextTable(
        ["Row", fit.x.name, fit.y.name, f"{fit.x.name} found", "Error %"],
        [
            [
                str(row + 1),
                fit.x.text(x),
                fit.y.text(y),
                x_text(fit, found),
                number(error, 3, padded=True) if x and fit.x.kind is not Kind.DATE else "–",
            ]
            for row, x, y, found, error in zip(*(each.tolist() for each in columns), strict=True)
        ],
    )


def limits_by_method(result: Result, *, with_blanks: bool = False) -> dict[LimitMethod, Limits]:
    """Limits from blanks stand beside the others only in a run, or once they are chosen."""
    has_blanks = with_blanks or result.settings.run or result.settings.limits is LimitMethod.BLANK
    methods = [each for each in LimitMethod if has_blanks or each is not LimitMethod.BLANK]
    return {each: result.limits_by(each) for each in methods}


def limit_text(value: float | None) -> str:
    return "" if value is None else number(value, 4, padded=True)


def limits_notes(result: Result) -> list[str]:
    """On the limits that the samples are held against."""
    settings, limits, method = result.settings, result.limits, result.settings.limits
    if limits.detection is None:
        return [limits.reason]
    sd = "the residual SD" if method is LimitMethod.RESIDUAL else "the intercept’s error"
    if method is LimitMethod.BLANK and result.sheet:
        sd = f"the SD of {counted(len(result.sheet.scatter.blanks), 'blank reading')}"
    how = (
        f", α = {exact(settings.alpha)}"
        if method is LimitMethod.DIN
        else f": 3.3 and 10 times {sd}, over the slope"
    )
    notes = [f"Samples are held against {method.label}{how}."]
    is_weighted = settings.weighting is not Weighting.NONE
    if is_weighted and method in (LimitMethod.DIN, LimitMethod.RESIDUAL):
        notes.append("With weights, a blank is taken to scatter as the lowest standard does.")
    notes += [limits.reason, limits.caution]
    if result.checks and result.checks.found:
        notes.append(
            "The limits take the line and its scatter to be sound, which the checks doubt."
        )
    return list(filter(None, notes))


def weighting_name(weighting: Weighting) -> str:
    return weighting.replace("^2", "²")


def weightings_table(sums: Mapping[Weighting, float], chosen: Weighting) -> TextTable:
    best = min(sums, key=sums.__getitem__, default=None)
    return TextTable(
        ["Weights", "Summed error %", ""],
        [
            [
                weighting_name(each).capitalize(),
                percent_text(total),
                ", ".join(
                    w for w, is_so in (("least", each is best), ("used", each is chosen)) if is_so
                ),
            ]
            for each, total in sums.items()
        ],
    )


def flag_notes(fit: Line, estimates: Sequence[Estimate]) -> list[str]:
    """One sentence for each flag that is raised, with its samples; unnamed ones by their place."""
    flagged: dict[Flag, list[str]] = {}
    for place, each in enumerate(estimates, 1):
        name = each.sample.name or f"{sample_noun(fit)} {place}"
        name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1].rstrip()}…"
        for flag in each.flags:
            flagged.setdefault(flag, []).append(name)
    if len(estimates) == 1:
        sample, notes = estimates[0].sample, []
        if flagged.pop(Flag.DISCORDANT, None):
            notes.append("The readings disagree.")
        measured = "As diluted, this" if sample.dilution != 1 else "This"
        return [*notes, f"{measured} is {' and '.join(flagged)}."] if flagged else notes
    return [f"{flag.capitalize()}: {_listed(names)}." for flag, names in flagged.items()]


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
