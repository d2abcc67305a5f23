"""What one check has to say."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import exact, p_value
from slr_desktop.model.steps import Edit
from slr_desktop.model.table import NO_ROWS, Rows

ALARM = 0.01
"""Each check's own false-alarm rate, low enough that five of them stay well under 10%."""
FEWEST_TO_FIND = 5
FEWEST_TO_PASS = 8
"""With fewer points a glaring fault still shows, but seeing none says little."""
_FEWEST_MANY = 100
_TOO_LITTLE = "too little to count as a finding"


class Verdict(StrEnum):
    """Each follows the name of the fault that was looked for."""

    PASSES = "not found"
    FINDING = "found"
    TOO_FEW = "too few points to judge"
    NO_SCATTER = "no scatter to judge"


class NextStep(NamedTuple):
    text: str
    """The advice, as a sentence."""
    label: str = ""
    """For the button that applies `edit`."""
    edit: Edit | None = None
    """None where the step is not one that the program can take."""


@dataclass(frozen=True, eq=False)
class Finding:
    title: str
    verdict: Verdict
    evidence: str
    rows: Rows = field(default_factory=lambda: NO_ROWS)
    """The rows to highlight."""
    warning: str = ""
    """For showing beside a prediction, when the finding undermines the intervals."""
    next_step: NextStep | None = None

    @property
    def undermines_intervals(self) -> bool:
        return bool(self.warning)


def unjudged(title: str, fit: Fit) -> Finding | None:
    """The verdict on data that can show no fault at all; None for other data."""
    if fit.n < FEWEST_TO_FIND:
        return too_few(title, fit.n)
    if fit.exact:
        return Finding(title, Verdict.NO_SCATTER, "Every point lies exactly on the line.")
    return None


def too_few(title: str, count: int, what: str = "points", needed: int = FEWEST_TO_PASS) -> Finding:
    return Finding(title, Verdict.TOO_FEW, f"This needs {needed} {what}, and has {count}.")


def nothing_found(title: str, fit: Fit, evidence: str, p: float | None = None) -> Finding:
    if fit.n < FEWEST_TO_PASS:
        return too_few(title, fit.n)
    if p is None:
        return Finding(title, Verdict.PASSES, f"{evidence}.")
    why = f"a finding needs p < {exact(ALARM)}"
    if p < ALARM:
        many = fit.n > _FEWEST_MANY
        why = "so many points reveal a departure, but it is slight" if many else _TOO_LITTLE
    return Finding(title, Verdict.PASSES, f"{evidence} ({p_text(p)}; {why}).")


def p_text(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"
