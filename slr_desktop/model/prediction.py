"""A predicted y, with the interval for the mean and the interval for a new observation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from slr_desktop.model.table import Floats, Mask

TOO_FAR = "That is too far from the data to compute."


class Prediction(NamedTuple):
    x: float
    y: float | None
    mean_low: float | None
    mean_high: float | None
    new_low: float | None
    new_high: float | None
    extrapolated: bool


@dataclass(frozen=True, eq=False)
class Predictions:
    """Arrays in data units, NaN where undefined. Indexing gives a `Prediction`, with None."""

    x: Floats
    y: Floats
    mean_low: Floats
    mean_high: Floats
    new_low: Floats
    new_high: Floats
    extrapolated: Mask

    @property
    def heights(self) -> dict[str, Floats]:
        """The predicted y and its four limits, by their names in JSON."""
        return {name: getattr(self, name) for name in Prediction._fields[1:-1]}

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, index: int) -> Prediction:
        y, mean_low, mean_high, new_low, new_high = (
            defined(array[index]) for array in self.heights.values()
        )
        outside = bool(self.extrapolated[index])
        return Prediction(float(self.x[index]), y, mean_low, mean_high, new_low, new_high, outside)

    def __iter__(self) -> Iterator[Prediction]:
        return (self[index] for index in range(len(self)))


def defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
