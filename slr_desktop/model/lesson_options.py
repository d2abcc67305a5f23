"""The settings of a test of the slope, and of a simulation."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from slr_desktop.model.errors import InputError
from slr_desktop.model.numbers import LARGEST_VALUE, exact

MOST_REPEATS = 100_000
FEWEST_SAMPLED, MOST_SAMPLED = 3, 1_000


def _check_size(what: str, value: float) -> None:
    if not abs(value) <= LARGEST_VALUE:
        raise InputError(f"{what} must be a number within ±{exact(LARGEST_VALUE)}.")


class Alternative(StrEnum):
    TWO_SIDED = "two-sided"
    LESS = "less"
    GREATER = "greater"

    @property
    def sign(self) -> str:
        return {Alternative.LESS: "<", Alternative.GREATER: ">"}.get(self, "≠")


@dataclass(frozen=True)
class Hypothesis:
    null_slope: float = 0.0
    """On the fitted scale."""
    alternative: Alternative = Alternative.TWO_SIDED

    def __post_init__(self) -> None:
        _check_size("The slope to test against", self.null_slope)


class Mode(StrEnum):
    SHUFFLE = "shuffle"
    BOOTSTRAP = "bootstrap"
    SAMPLE = "sample"


@dataclass(frozen=True)
class Experiment:
    mode: Mode = Mode.SHUFFLE
    repeats: int = 0
    seed: int = 1
    true_slope: float | None = None
    scatter: float | None = None
    size: int | None = None
    """Of the samples from a true line. Where one is None, it is as in the data."""

    def __post_init__(self) -> None:
        if not 0 <= self.repeats <= MOST_REPEATS:
            raise InputError(
                f"A simulation has at most {MOST_REPEATS:,} repeats, not {self.repeats:,}."
            )
        if not 0 <= self.seed < 2**63:
            raise InputError("A seed is a whole number from 0, of up to 18 digits.")
        if self.size is not None and not FEWEST_SAMPLED <= self.size <= MOST_SAMPLED:
            raise InputError(f"A sample has from {FEWEST_SAMPLED} to {MOST_SAMPLED:,} points.")
        if self.scatter is not None and not self.scatter > 0:
            raise InputError("The scatter must be above zero.")
        _check_size("The scatter", self.scatter or 0)
        _check_size("The true slope", self.true_slope or 0)
