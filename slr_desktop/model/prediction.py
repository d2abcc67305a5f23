"""From x to y, with the interval for the mean and the interval for a new observation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from slr_desktop.model.questions import check_new_observation
from slr_desktop.model.settings import Weighting
from slr_desktop.model.table import Floats, Mask

if TYPE_CHECKING:
    from slr_desktop.model.fit import Fit

TOO_FAR = "That is too far from the data to compute."
ONE_MORE_POINT = "Intervals need one more point."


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

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, index: int) -> Prediction:
        arrays = (self.y, self.mean_low, self.mean_high, self.new_low, self.new_high)
        y, mean_low, mean_high, new_low, new_high = (defined(array[index]) for array in arrays)
        outside = bool(self.extrapolated[index])
        return Prediction(float(self.x[index]), y, mean_low, mean_high, new_low, new_high, outside)

    def __iter__(self) -> Iterator[Prediction]:
        return (self[index] for index in range(len(self)))


def defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


@np.errstate(all="ignore")
def predict(fit: Fit, x: Floats, new_weight: float | None, new_sd: float | None) -> Predictions:
    at = fit.x.forward(x)
    at = np.where(np.isfinite(at), at, np.nan)
    height = fit.line(at)
    y = fit.y.back(height)
    margin = np.nan if fit.t_critical is None else fit.t_critical * (fit.residual_se or 0.0)
    variance = fit.variance_factor(at)
    mean = margin * np.sqrt(variance)
    new = margin * np.sqrt(variance + 1 / new_weights(fit, x, y, new_weight, new_sd))
    limits = fit.y.back(
        np.array([height, height - mean, height + mean, height - new, height + new])
    )
    # e to a large negative power comes out as a false zero.
    limits[~np.isfinite(limits) | (fit.y.logged & (limits == 0))] = np.nan
    outside = (at < fit.summary.x.low) | (at > fit.summary.x.high)
    y, mean_low, mean_high, new_low, new_high = limits
    return Predictions(x, y, mean_low, mean_high, new_low, new_high, outside)


def new_weights(
    fit: Fit, x: Floats, y: Floats, new_weight: float | None, new_sd: float | None
) -> Floats:
    """The weight of a new observation at each point (data units); NaN where it is not known."""
    check_new_observation(new_weight, new_sd)
    weighting = fit.settings.weighting
    if new_weight is not None or weighting is Weighting.NONE:
        return np.full(len(x), new_weight or 1.0)
    sd = np.full(len(x), new_sd) if new_sd and weighting is Weighting.SD else None
    weights = fit.settings.weights(x, y, sd)
    if weights is None:
        return np.full(len(x), np.nan)
    return np.where((weights > 0) & (weights < np.inf), weights, np.nan)


def missing_reason(fit: Fit, prediction: Prediction) -> str:
    """Why a prediction or one of its intervals is undefined; empty when none is."""
    if fit.x.logged and prediction.x <= 0:
        return f"The {fit.settings.model} model needs {fit.x.name} above zero."
    if prediction.y is None or (fit.df and None in prediction[2:4]):
        return TOO_FAR
    if not fit.df:
        return ONE_MORE_POINT
    if None not in prediction:
        return ""
    if fit.settings.weighting is Weighting.NONE or prediction.new_low or prediction.new_high:
        return TOO_FAR
    return unweighted_reason(fit)


def unweighted_reason(fit: Fit) -> str:
    """Why a new observation has no weight."""
    if fit.settings.weighting.needs_column:
        what = "standard deviation" if fit.settings.weighting is Weighting.SD else "weight"
        return f"The interval for a new observation needs that observation's {what}."
    return f"A new observation at this {fit.x.name} cannot be weighted."
