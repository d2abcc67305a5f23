"""The least-squares line with intervals that allow for uneven spread or for runs."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.settings import Errors
from slr_desktop.model.table import Floats


class Scatter(NamedTuple):
    """A reading's standard deviation along x (fitted scale), in units of the residual SE."""

    level: float = 1.0
    rise: float = 0.0
    centre: float = 0.0
    floor: float = 0.0
    power: int = 1

    def at(self, x: Floats) -> Floats:
        return np.maximum(self.level + self.rise * (x - self.centre), self.floor) ** self.power

    def times(self, factor: float) -> Scatter:
        root = factor ** (1 / self.power)
        return self._replace(
            level=self.level * root, rise=self.rise * root, floor=self.floor * root
        )


class Memory(NamedTuple):
    """The next errors of a series in time follow the last ones, which the line has followed too."""

    first: float
    last: float
    step: float
    """Those three are x on the fitted scale."""
    with_height: float
    with_slope: float
    """The covariances of the last error with the line's mean height and slope, over s²."""


class Correction(NamedTuple):
    """All of it is relative to the textbook, so it stays near the truth while a point is moved."""

    method: Errors
    height: float
    """The variance of the height at the mean x, over the textbook's; 0 through the origin."""
    slope: float
    """That of the slope, over the textbook's."""
    shared: float
    """Their covariance, over the product of the textbook's standard errors."""
    height_df: float
    slope_df: float
    scatter: Scatter
    correlation: float = 0.0
    """Between neighbouring errors."""
    memory: Memory | None = None


@dataclass(frozen=True, eq=False)
class CorrectedFit(Fit):
    uncorrected: Fit
    correction: Correction

    @classmethod
    def from_textbook(cls, fit: Fit, correction: Correction) -> CorrectedFit:
        values = {each.name: getattr(fit, each.name) for each in fields(Fit)}
        return cls(**values, uncorrected=fit, correction=correction)

    @property
    def textbook(self) -> Fit:
        return self.uncorrected

    @property
    def error_df(self) -> float:
        return self.correction.height_df

    @property
    def slope_df(self) -> float:
        return self.correction.slope_df

    @property
    def has_even_scatter(self) -> bool:
        return not self.correction.scatter.rise

    def slope_variance(self) -> float:
        return self.correction.slope / self.sxx

    def height_variance(self, x: Floats) -> Floats:
        own, distance, centre = self.correction, self.distance(x), self._centre_error
        return own.height * centre**2 + distance * (2 * own.shared * centre + own.slope * distance)

    def covariance_with_slope(self, x: Floats) -> float:
        own, distance = self.correction, float(self.distance(x)[0])
        return (own.shared * self._centre_error + own.slope * distance) / math.sqrt(self.sxx)

    def own_variance(self, x: Floats, weights: Floats, readings: int = 1) -> Floats:
        # Readings taken together share their drift, so averaging them is not counted on.
        apart = 1 if self.correction.method is Errors.SERIAL else readings
        scatter = self.correction.scatter.at(x)
        # A new reading's stated SD holds, however closely the others lie.
        return (np.maximum(scatter, 1) if self.believes_sds else scatter) ** 2 / (weights * apart)

    def new_variance(self, x: Floats, weights: Floats, shift: Floats | float = 0.0) -> Floats:
        """Among the data, a series strays from its line no more than at its end."""
        if (memory := self.correction.memory) is None:
            return super().new_variance(x, weights, shift)
        far = np.where((memory.first <= x) & (x <= memory.last), memory.last, x)
        shared = self.still_felt(far) * self.covariance_with_last(far + shift)
        variance = super().new_variance(far, weights, shift) - 2 * shared
        return np.maximum(variance, self.uncorrected.new_variance(x, weights, shift))

    def still_felt(self, x: Floats) -> Floats:
        """The correlation of the error at each x, beyond the data, with that at their end."""
        memory = self.correction.memory
        assert memory is not None
        steps = np.maximum(x - memory.last, memory.first - x) / memory.step
        return np.asarray(self.correction.correlation**steps)

    def covariance_with_last(self, x: Floats) -> Floats:
        """Of the line's height at x. Before the data, the first error stands for the last."""
        memory = self.correction.memory
        assert memory is not None
        return memory.with_height + memory.with_slope * np.abs(x - self.summary.x.mean)

    @property
    def _centre_error(self) -> float:
        return 1 / math.sqrt(self.summary.weight)
