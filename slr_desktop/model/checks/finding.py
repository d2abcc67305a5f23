"""What one check has to say."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from slr_desktop.model.checks.scan import Scan
from slr_desktop.model.edits import change_settings
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import exact, p_text
from slr_desktop.model.settings import Settings
from slr_desktop.model.steps import Edit
from slr_desktop.model.table import NO_ROWS, Rows

ALARM = 0.01
"""A check's own false-alarm rate, low enough that the whole list stays under 10%."""
FEWEST_TO_FIND = 5
FEWEST_TO_PASS = 8
"""With fewer points a glaring fault still shows, but seeing none says little."""


class Verdict(StrEnum):
    """Each follows the name of the fault that was looked for."""

    PASSES = "not found"
    FINDING = "found"
    EXPLAINED = "explained by another finding"
    TOO_FEW = "too few points to judge"
    NO_SCATTER = "no scatter to judge"


class NextStep(NamedTuple):
    text: str
    """The advice, as a sentence."""
    label: str = ""
    """For the button that applies `edit`."""
    edit: Callable[[Settings], Edit] | None = None
    """Of the settings when it is taken, which may hold newer questions than the fit's."""

    @classmethod
    def changing(cls, text: str, label: str, **changes: Any) -> NextStep:
        return cls(text, label, lambda now: change_settings(now, label, **changes))


@dataclass(frozen=True, eq=False)
class Finding:
    title: str
    verdict: Verdict
    evidence: str
    warning: str = ""
    """What a fault that was found does to the numbers. Every output carries it."""
    brief: str = ""
    """That fault in a few words."""
    advise: Callable[[Scan], tuple[Rows, NextStep]] | None = None
    """Works out the next two, which take further passes over the rows."""
    rows: Rows = field(default_factory=lambda: NO_ROWS)
    """The rows to highlight."""
    next_step: NextStep | None = None

    @property
    def is_found(self) -> bool:
        return self.verdict is Verdict.FINDING

    def explained(self, cause: str) -> Finding:
        """No longer a finding of its own, if it was one."""
        if not self.is_found:
            return self
        return Finding(self.title, Verdict.EXPLAINED, f"{self.evidence} {cause}")


def unjudged(title: str, fit: Fit, needed: int = FEWEST_TO_FIND) -> Finding | None:
    """The verdict on data that can show no fault at all; None for other data."""
    if fit.exact and fit.df:
        return Finding(title, Verdict.NO_SCATTER, "Every point lies exactly on the line.")
    return too_few(title, fit.n, needed=needed) if fit.n < needed else None


def too_few(title: str, count: int, what: str = "points", needed: int = FEWEST_TO_PASS) -> Finding:
    return Finding(title, Verdict.TOO_FEW, f"This needs {needed} {what}, and has {count}.")


def not_clear(title: str, evidence: str, p: float, alarm: float = ALARM) -> Finding:
    """For a p that is not below the alarm."""
    text = f"{evidence} ({p_text(p)}; a finding needs p < {exact(alarm)})."
    return Finding(title, Verdict.PASSES, text)


def too_slight(title: str, evidence: str, p: float) -> Finding:
    """For a departure that is real, but too small to matter."""
    return Finding(
        title, Verdict.PASSES, f"{evidence}, which is too little to matter ({p_text(p)})."
    )
