"""What a reader must know before trusting a result's numbers. Every output carries these."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from slr_desktop.model.grouping import Lines
from slr_desktop.model.inference.groups import Groups
from slr_desktop.model.inference.shared_line import trend_of
from slr_desktop.model.lines.least_squares import Fit, only_for_least_squares
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import capital, number, p_text
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Errors

if TYPE_CHECKING:
    from slr_desktop.model.checks.checks import Checks

CORRECTIONS = {Errors.HC3: "uneven spread", Errors.SERIAL: "runs"}
NEAR_FORECASTS = (
    "Near the data, the interval for a new point is narrower than that for the average, since "
    "such a point shares the drift that the line has followed."
)
_METHODS = {Errors.HC3: "HC3", Errors.SERIAL: "AR(1)"}
_SURPRISING = 0.025
"""In either tail of χ²."""
_WANDERING = 0.9
"""Beyond this correlation, the corrected intervals hold the truth under 90% of the time."""


class Tone(Enum):
    GOOD = auto()
    NEUTRAL = auto()
    WARNING = auto()


class Standing(NamedTuple):
    """The checks in a few words."""

    text: str
    tone: Tone


def cautions(result: Result) -> list[str]:
    fit, checks = result.fit, result.checks
    if fit is None:
        return []
    said = list(filter(None, [result.data_caution]))
    if result.settings.run:
        from slr_desktop.model.text.run_sections import run_cautions

        said += run_cautions(result)
    if result.settings.agreement:
        from slr_desktop.model.text.agreement_sections import agreement_cautions

        said += agreement_cautions(result, result.agreement)
    if trend_of(fit) is None:
        what = "The checks, and corrections for runs or uneven spread, are"
        said += (each.warning for each in fit.doubts)
        said += [sd_reading(fit)] if _sd_faults(fit) else []
        return [*said, only_for_least_squares(fit, what)]
    said += [each.warning for each in checks.uncorrected] if checks else []
    if checks and checks.correction:
        said += _correction_notes(checks) + _of_near_forecasts(trend_of(result.line))
    elif checks and isinstance(fit, Fit) and not fit.exact and fit.settings.errors in CORRECTIONS:
        said.append(f"There are too few values of {fit.x.name} to correct the intervals.")
    if (trend := trend_of(fit)) and _sd_faults(trend):
        said.append(sd_reading(trend))
    return said + _of_groups(result)


def _of_groups(result: Result) -> list[str]:
    groups, checks = result.groups, result.checks
    if groups is None:
        return []
    said = [lines_ignore(groups)] if lines_ignore(groups) else []
    if checks and checks.of_other_groups is None:
        return [*said, "Among so many groups or points, only the group in front is checked."]
    if checks and checks.of_other_groups:
        faults = "; ".join(f"{name}: {fault}" for name, fault in checks.of_other_groups)
        said.append(f"The checks find faults in other groups ({faults}).")
    if checks and groups.front is not None and (checks.found or checks.of_other_groups):
        said.append("The comparison of the groups takes no account of these findings.")
    return said


def lines_ignore(groups: Groups) -> str:
    """Where the lines that were chosen leave out a clear difference."""
    settings, (slopes, heights, _) = groups.whole.settings, groups.comparison
    if settings.lines is not Lines.SEPARATE and slopes and slopes.p < 1 - settings.level:
        return f"The groups’ slopes differ ({p_text(slopes.p)}), but are fitted as one."
    if settings.lines is Lines.COMMON and heights and heights.p < 1 - settings.level:
        return f"The groups’ heights differ ({p_text(heights.p)}), but are fitted as one."
    return ""


def corrected_for(checks: Checks) -> str:
    if checks.correction is None:
        return ""
    briefs, asked = [each.brief for each in checks.corrected], CORRECTIONS[checks.correction.method]
    is_as_found = checks.correction.method is checks.called_for
    return " and ".join(briefs if is_as_found else dict.fromkeys([asked, *briefs]))


def _correction_notes(checks: Checks) -> list[str]:
    if (correction := checks.correction) is None:
        return []
    note = (
        f"The intervals are corrected for {corrected_for(checks)}, by {_METHODS[correction.method]}"
    )
    if correction.method is not checks.called_for:
        notes = [f"{note}, as asked."]
    elif checks.runs in checks.corrected:
        notes = [
            f"{note}: neighbouring points are not independent, as the uncorrected errors, "
            "intervals and p take them to be."
        ]
    else:
        notes = [f"{note}: the uncorrected ones take the scatter to be the same everywhere."]
    if correction.correlation > _WANDERING:
        notes.append("Neighbours are so alike that even the corrected intervals are rough.")
    return notes


def _of_near_forecasts(fit: Fit | None) -> list[str]:
    """A new point's interval is otherwise always the wider one."""
    if fit is None:
        return []
    last = np.array([fit.summary.x.high])
    if fit.new_variance(last, np.ones(1))[0] >= fit.height_variance(last)[0]:
        return []
    return [NEAR_FORECASTS]


def _sd_faults(fit: Line) -> list[str]:
    faults = ["more scatter than the SDs allow"] if _exceeds_sds(fit) else []
    return faults + (["intervals narrower than the SDs support"] if _undercuts_sds(fit) else [])


def _exceeds_sds(fit: Line) -> bool:
    return fit.chi_squared is not None and fit.chi_squared.p < _SURPRISING


def _undercuts_sds(fit: Line) -> bool:
    """Whether the intervals are narrower than the stated SDs support."""
    is_surprising = fit.chi_squared is not None and fit.chi_squared.p > 1 - _SURPRISING
    return is_surprising and not fit.believes_sds


def sd_reading(line: Line) -> str:
    """What χ² says of the stated standard deviations, and what the intervals rest on."""
    fit = trend_of(line) or line
    if (test := fit.chi_squared) is None:
        return ""
    figures = f"χ² = {number(test.value, 3)} on {test.df:,} df, {p_text(test.p)}"
    basis = "the stated SDs" if fit.believes_sds else "the scatter"
    if _exceeds_sds(fit):
        reading = (
            f"The points scatter more than their SDs allow ({figures}): the SDs are too small, "
            "or the shape is wrong."
        )
        basis += ", and so are too narrow" if fit.believes_sds else ""
    elif test.p > 1 - _SURPRISING:
        reading = f"The points scatter less than their SDs suggest ({figures})."
        basis += "" if fit.believes_sds else ", and so are narrower than the SDs support"
    else:
        reading = f"The scatter agrees with the stated SDs ({figures})."
    return f"{reading} The intervals rest on {basis}."


def standing(result: Result) -> Standing:
    fit, checks = trend_of(result.fit), result.checks
    if fit is None:
        own = (
            [*(each.brief for each in line.doubts), *_sd_faults(line)]
            if (line := result.fit)
            else []
        )
        said = (line.passed_test if line else "") or "Not checked: the checks are for least squares"
        unchecked = Standing(said, Tone.NEUTRAL)
        return Standing(capital(", ".join(own)), Tone.WARNING) if own else unchecked
    if checks is None:
        return Standing(
            "Too few points to judge" if result.is_checked else "Checking…", Tone.NEUTRAL
        )
    faults = ["a total may be incomplete"] if result.data_caution else []
    faults += [each.brief for each in checks.uncorrected]
    faults += ["the groups differ"] if result.groups and lines_ignore(result.groups) else []
    faults += ["findings in other groups"] if checks.of_other_groups else []
    faults += _sd_faults(fit)
    parts = [", ".join(faults)] if faults else []
    parts += [f"intervals corrected for {corrected_for(checks)}"] if checks.correction else []
    if text := "; ".join(parts):
        return Standing(capital(text), Tone.WARNING if faults else Tone.NEUTRAL)
    # Beside a run's verdict, it must be plain what passes.
    headline = (
        f"The line’s shape and scatter: {checks.headline.lower()}"
        if result.settings.run
        else checks.headline
    )
    return Standing(headline, Tone.GOOD if checks.passed else Tone.NEUTRAL)
