"""The ANOVA table and the samples' flags, in plain words."""

from __future__ import annotations

from collections.abc import Sequence

from slr_desktop.model.calibration import Estimate, Flag
from slr_desktop.model.calibration_tables import sample_noun
from slr_desktop.model.diagnostics.anova import LackOfFit
from slr_desktop.model.diagnostics.finding import p_text
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import level_text
from slr_desktop.model.settings import Weighting

_MOST_NAMED = 5
_LONGEST_NAME = 20


def anova_note(fit: Fit, lack: LackOfFit | None) -> str:
    weighted = fit.settings.weighting is not Weighting.NONE
    y = f"ln({fit.y.name})" if fit.y.logged else fit.y.name
    scale = f"The squares are of {y}{', weighted' * weighted}." * (weighted or fit.y.logged)
    return " ".join(filter(None, (_lack_note(fit, lack), scale, fit.caveat)))


def _lack_note(fit: Fit, lack: LackOfFit | None) -> str:
    if lack is None:
        levels = "two" if fit.settings.through_origin else "three"
        return (
            f"A test of lack of fit needs {levels} or more values of {fit.x.name}, "
            "and replicates at one of them."
        )
    if lack.p is None:
        return "The replicates agree exactly, so there is no pure error to test against."
    level = f"at the {level_text(fit.settings.level)} level ({p_text(lack.p)})"
    if lack.p < 1 - fit.settings.level:
        return f"Lack of fit {level}: the points miss the line by more than replicates differ."
    return f"No lack of fit {level}: the points miss the line about as much as replicates differ."


def flag_notes(fit: Line, estimates: Sequence[Estimate]) -> list[str]:
    """One sentence for each flag that is raised, with its samples; unnamed ones by their place."""
    flagged: dict[Flag, list[str]] = {}
    for place, each in enumerate(estimates, 1):
        name = each.sample.name or f"{sample_noun(fit)} {place}"
        name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1].rstrip()}…"
        for flag in each.flags:
            flagged.setdefault(flag, []).append(name)
    if len(estimates) == 1:
        measured = "As diluted, this" if estimates[0].sample.dilution != 1 else "This"
        return [f"{measured} is {' and '.join(flagged)}."] if flagged else []
    return [f"{flag.capitalize()}: {_listed(names)}." for flag, names in flagged.items()]


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
