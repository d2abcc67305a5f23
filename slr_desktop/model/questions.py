"""What is asked of a line."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from slr_desktop.model.errors import InputError
from slr_desktop.model.lesson_options import Experiment, Hypothesis
from slr_desktop.model.table import Floats

_MOST_DECISION_LEVELS = 50


class Sample(NamedTuple):
    """An unknown to read off a calibration line, from replicate readings of y."""

    name: str
    readings: tuple[float, ...]
    dilution: float = 1.0

    @property
    def cv(self) -> float | None:
        return percent_cv(self.readings)


def percent_cv(values: Sequence[float]) -> float | None:
    """The standard deviation of two or more values, in percent of their mean."""
    if len(values) < 2 or not (mean := sum(values) / len(values)):
        return None
    cv = 100 * math.hypot(*(each / mean - 1 for each in values)) / math.sqrt(len(values) - 1)
    return cv if math.isfinite(cv) else None


@dataclass(frozen=True)
class Typed:
    """A question as it stands in its box."""

    text: str = ""
    problem: str = ""
    """Why some of it could not be read."""
    column: int = 0
    name: str = ""
    """The place and the name of the column that it was typed for."""

    def is_for(self, column: int, name: str) -> bool:
        """A column that was only renamed or only moved is still the same."""
        return not self.text or column == self.column or name == self.name


@dataclass(frozen=True)
class Questions:
    predict_at: tuple[float, ...] = ()
    samples: tuple[Sample, ...] = ()
    reach: tuple[float, ...] = ()
    """Heights: where does the line itself have each?"""
    shelf_limit: float | None = None
    decision_levels: tuple[float, ...] = ()
    """Values of x: how far is the other method off at each?"""
    hypothesis: Hypothesis | None = None
    experiment: Experiment | None = None
    correlation: bool = False
    new_weight: float | None = None
    new_sd: float | None = None
    typed_x: Typed = Typed()
    typed_samples: Typed = Typed()
    typed_new: Typed = Typed()

    def __post_init__(self) -> None:
        check_new_observation(self.new_weight, self.new_sd)
        if len(self.decision_levels) > _MOST_DECISION_LEVELS:
            raise InputError(f"Give at most {_MOST_DECISION_LEVELS} decision levels.")

    def characters_lost(self, was: Questions) -> int:
        """How much of the text in the boxes was deleted or typed over."""
        boxes = ("typed_x", "typed_samples", "typed_new")
        return sum(_lost(getattr(was, box).text, getattr(self, box).text) for box in boxes)

    @cached_property
    def x(self) -> Floats:
        return np.array(self.predict_at, float)


def _lost(old: str, new: str) -> int:
    if new.startswith(old):
        return 0
    head = len(list(takewhile(bool, map(eq, old, new))))
    tail = len(list(takewhile(bool, map(eq, reversed(old[head:]), reversed(new[head:])))))
    return len(old) - head - tail


def check_new_observation(new_weight: float | None, new_sd: float | None) -> None:
    for name, given in (("weight", new_weight), ("standard deviation", new_sd)):
        if given is not None and not 0 < given < math.inf:
            raise InputError(f"A new observation's {name} must be above zero, not {given:g}.")
