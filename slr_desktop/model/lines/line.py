"""What every method's line gives. A statistic that is undefined is None, and `caveat` says why."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from slr_desktop.model import numbers
from slr_desktop.model.distributions import t_above, two_sided_p
from slr_desktop.model.errors import FitError, Progress, no_progress
from slr_desktop.model.lines.stated_sds import ChiSquared
from slr_desktop.model.points import Chunk
from slr_desktop.model.prediction import TOO_FAR, Prediction, Predictions
from slr_desktop.model.quantity import Quantity
from slr_desktop.model.questions import check_new_observation
from slr_desktop.model.settings import Settings, Weighting
from slr_desktop.model.summary import EPSILON, Summary
from slr_desktop.model.table import Floats, Kind
from slr_desktop.model.variable import Variable

LIVE_ROWS = 700
SMALLEST_SPAN = 1e-100
EXTREME_WEIGHTS = "The weights are too large or too small to fit. Change their unit."
_SMALLEST_SQUARES = 1e-260
"""Below this, the squares of small residuals underflow and real scatter would look like none."""


class Coefficient(NamedTuple):
    estimate: float
    se: float | None = None
    t: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def with_error(cls, estimate: float, se: float, df: float, level: float) -> Coefficient:
        t, margin = estimate / se if se else None, t_above((1 - level) / 2, df) * se
        p = None if t is None else two_sided_p(t, df)
        return cls(estimate, se, t, p, estimate - margin, estimate + margin)

    def differs_from(self, value: float) -> bool | None:
        """Whether its interval leaves that out. None if it has none."""
        return None if self.low is None or self.high is None else not self.low <= value <= self.high

    @property
    def is_clear(self) -> bool:
        return bool(self.differs_from(0))


class Doubt(NamedTuple):
    brief: str
    warning: str


class Given(NamedTuple):
    """What a method works from."""

    summary: Summary
    settings: Settings
    x: Variable
    y: Variable
    used: Callable[[], Chunk]
    """Reads the rows in the fit. Only a method that `needs_rows` may call it."""
    progress: Progress = no_progress
    x_sds: Callable[[], Floats | None] = lambda: None
    """Those of the same rows."""


@dataclass(frozen=True, eq=False)
class Line(ABC):
    """The line a + bx. Coefficients and `summary` are on the fitted scale (logs, days)."""

    key: ClassVar[str]
    """As the settings, the command line and Python name the method."""
    method: ClassVar[str]
    """Its name within a sentence."""
    purpose: ClassVar[str]
    """When to choose it, in a few words."""
    needs_rows: ClassVar[bool] = True
    """A method that needs only the summary follows a drag at any size."""
    live_rows: ClassVar[int] = LIVE_ROWS
    """Up to here, a method that reads every row still fits within a frame."""
    takes_weights: ClassVar[bool] = False
    takes_origin: ClassVar[bool] = True
    takes_error_ratio: ClassVar[bool] = False
    allows_for_x_errors: ClassVar[bool] = False

    summary: Summary
    settings: Settings
    x: Variable
    y: Variable
    a: float
    b: float

    @classmethod
    def of(cls, given: Given) -> Self:
        """Raises `FitError` where there is no line."""
        return cls._fitted_to(cls.checked(given))

    @classmethod
    def sketch(cls, given: Given) -> Self | None:
        """The line without its intervals, if the summary alone gives it."""
        return None

    @classmethod
    def checked(cls, given: Given) -> Given:
        """With the summary on the fitted scale, if the method can take these points."""
        summary, settings, x, y, *_ = given
        if settings.weighting is not Weighting.NONE and not cls.takes_weights:
            raise FitError(
                f"A line by {cls.method} takes no weights. Set the weights to none, "
                "or choose another method."
            )
        if settings.through_origin and not cls.takes_origin:
            raise FitError(
                f"A line by {cls.method} cannot be forced through the origin. Free the intercept, "
                "or choose another method."
            )
        if settings.replicates and cls.allows_for_x_errors:
            raise FitError(
                f"Replicates share the error of their row’s x, which a line by {cls.method} would "
                "count as several. Fit their mean, as a computed column."
            )
        _check_choices(settings, x, y)
        _check_points(summary, settings, x, y)
        return given._replace(summary=cls.scaled(given))

    @staticmethod
    def scaled(given: Given) -> Summary:
        summary, x, y = given.summary, given.x, given.y
        return summary._replace(
            x=x.fitted_spread(summary.x),
            y=y.fitted_spread(summary.y),
            sxx=summary.sxx / x.unit**2,
            slope=summary.slope * x.unit / y.unit,
            rss=summary.rss / y.unit**2,
        )

    @classmethod
    @abstractmethod
    def _fitted_to(cls, given: Given) -> Self: ...

    @property
    def n(self) -> int:
        return self.summary.n

    @property
    @abstractmethod
    def slope(self) -> Coefficient: ...

    @property
    def slope_df(self) -> float:
        """The degrees of freedom of the slope's standard error, where it has one."""
        return 0

    @property
    def intercept(self) -> Coefficient | None:
        return None if self.settings.through_origin else Coefficient(self.a)

    @property
    @abstractmethod
    def measures(self) -> list[Quantity]:
        """How well the line fits. The window and every export list these."""

    @property
    @abstractmethod
    def caveat(self) -> str:
        """Why some statistics are undefined; empty when none is."""

    @property
    def textbook(self) -> Line:
        """This line with the intervals that its method gives before any correction."""
        return self

    @property
    def doubts(self) -> list[Doubt]:
        """What the method's own tests find. Least squares has its checks instead."""
        return []

    @property
    def passed_test(self) -> str:
        """What its own test says, in a few words, where there are no doubts."""
        return ""

    @property
    def chi_squared(self) -> ChiSquared | None:
        """The scatter held against the stated standard deviations, if there are any."""
        return None

    @property
    def believes_sds(self) -> bool:
        """Whether the errors rest on the stated standard deviations, and not on the scatter."""
        return False

    def error_ratios(self, used: Chunk, x_sds: Floats | None) -> Floats | None:
        """Each point's variance in x over that in y, if the method minimises slanted distances."""
        return None

    def weights_in_fit(self, used: Chunk, x_sds: Floats | None) -> Floats | None:
        """Of the vertical residuals. An error in x makes a point count for less."""
        if used.weights is None or (ratios := self.error_ratios(used, x_sds)) is None:
            return used.weights
        return used.weights / (1 + self.b * self.b * ratios)

    @property
    def has_bands(self) -> bool:
        return False

    @property
    def height_error(self) -> float:
        """Roughly how well the height is known amid the data, for choosing digits; else 0."""
        return 0.0

    def x_ends(self) -> Floats:
        """The lowest and highest x used, in data units."""
        return self.x.back(np.array([self.summary.x.low, self.summary.x.high]))

    def line(self, x: Floats) -> Floats:
        """The line's height, with x and the answer on the fitted scale."""
        return self.a + self.b * x

    @np.errstate(all="ignore")
    def fitted(self, x: Floats) -> Floats:
        """The fitted y at x, both in data units."""
        return self.y.back(self.line(self.x.forward(x)))

    @np.errstate(all="ignore")
    def residuals(self, x: Floats, y: Floats) -> Floats:
        """Unweighted residuals on the fitted scale, of points in data units."""
        x, y = self.x.forward(x), self.y.forward(y)
        residuals = y - self.line(x)
        is_rounding = np.abs(residuals) <= 4 * EPSILON * (abs(self.a) + np.abs(self.b * x))
        return np.where(is_rounding & np.isfinite(residuals), 0.0, residuals)

    @np.errstate(all="ignore")
    def solve(self, height: Floats) -> Floats:
        """The x at which the line has this height, both on the fitted scale."""
        return (height - self.a) / self.b

    @np.errstate(all="ignore")
    def predict(
        self, x: ArrayLike, *, new_weight: float | None = None, new_sd: float | None = None
    ) -> Predictions:
        """Predictions at x, in data units.

        With weights from a column, the interval for a new observation needs that
        observation's `new_weight` or, for standard deviations, its `new_sd`.
        """
        check_new_observation(new_weight, new_sd)
        asked = self.x.asked(x)
        at = self.x.forward(asked)
        at = np.where(np.isfinite(at), at, np.nan)
        height = self.line(at)
        weights = self.new_weights(asked, self.y.back(height), new_weight, new_sd)
        mean, new = self._margins(at, weights)
        limits = self.y.back(
            np.array([height, height - mean, height + mean, height - new, height + new])
        )
        # e to a large negative power comes out as a false zero.
        limits[~np.isfinite(limits) | (self.y.logged & (limits == 0))] = np.nan
        outside = (at < self.summary.x.low) | (at > self.summary.x.high)
        y, mean_low, mean_high, new_low, new_high = limits
        return Predictions(asked, y, mean_low, mean_high, new_low, new_high, outside)

    def _margins(self, at: Floats, new_weights: Floats) -> tuple[Floats, Floats]:
        """The half-widths for the mean and for a new observation, on the fitted scale."""
        return np.full(len(at), np.nan), np.full(len(at), np.nan)

    def new_weights(
        self, x: Floats, y: Floats, new_weight: float | None, new_sd: float | None
    ) -> Floats:
        """The weight of a new observation at each point (data units); NaN where it is not known."""
        weighting = self.settings.weighting
        if new_weight is not None or weighting is Weighting.NONE:
            return np.full(len(x), new_weight or 1.0)
        sd = np.full(len(x), new_sd) if new_sd and weighting is Weighting.SD else None
        weights = self.settings.weights(x, y, sd)
        if weights is None:
            return np.full(len(x), np.nan)
        return np.where((weights > 0) & (weights < np.inf), weights, np.nan)

    @property
    def no_intervals(self) -> str:
        """Why no prediction or sample has an interval; empty if they have."""
        return f"A line by {self.method} gives no intervals for predictions or samples."

    @property
    def no_reading_intervals(self) -> str:
        """Why a new point or a sample has none, though the line itself may."""
        return self.no_intervals

    @property
    def unweighted_reason(self) -> str:
        """Why a new observation has no weight."""
        if self.settings.weighting.needs_column:
            what = "standard deviation" if self.settings.weighting is Weighting.SD else "weight"
            return f"The interval for a new observation needs that observation's {what}."
        return f"A new observation at this {self.x.name} cannot be weighted."

    def missing_reason(self, prediction: Prediction) -> str:
        """Why a prediction or one of its intervals is undefined; empty when none is."""
        if self.x.logged and prediction.x <= 0:
            return f"The {self.settings.model} model needs {self.x.name} above zero."
        if prediction.y is None:
            return TOO_FAR
        if self.no_reading_intervals or None not in prediction:
            return self.no_reading_intervals
        is_unweighted = self.settings.weighting is Weighting.NONE
        if is_unweighted or None in prediction[2:4] or prediction.new_low or prediction.new_high:
            return TOO_FAR
        return self.unweighted_reason


def _check_choices(settings: Settings, x: Variable, y: Variable) -> None:
    for variable in (x, y):
        if variable.kind is not Kind.DATE:
            continue
        dates = f"“{variable.name}” holds dates, which have no true zero"
        if variable.logged:
            raise FitError(f"{dates}, so the {settings.model} model cannot take their log.")
        if settings.through_origin:
            raise FitError(f"{dates}, so the line cannot be forced through the origin.")
        if variable is x and settings.weighting.power:
            raise FitError(f"{dates}, so they cannot give {settings.weighting} weights.")


def _check_points(summary: Summary, settings: Settings, x: Variable, y: Variable) -> None:
    if summary.n < (1 if settings.through_origin else 2):
        have = "there is only one" if summary.n else "there are none"
        need = "one point" if settings.through_origin else "two points"
        raise FitError(f"A line needs at least {need} with both x and y, and {have}.")
    if not (summary.x.reach if settings.through_origin else summary.x.span):
        low = summary.x.low
        value = numbers.number(math.exp(low), 12) if x.logged else x.text(low)
        raise FitError(f"Every {x.name} is the same ({value}), so there is no slope to find.")
    for variable, spread in ((x, summary.x), (y, summary.y)):
        if (
            spread.reach > numbers.LARGEST_VALUE
            or 0 < (spread.span or spread.reach) < SMALLEST_SPAN
        ):
            raise FitError(
                f"“{variable.name}” is too large or too small to fit: values must lie within "
                f"±{numbers.exact(numbers.LARGEST_VALUE)} and differ by {SMALLEST_SPAN} or more. "
                "Change its unit."
            )
    least = min(summary.x.span or 1, summary.y.span or 1, 1)
    spread_out = summary.sxx > 0 or not summary.x.span
    if summary.weight * least * least < _SMALLEST_SQUARES:
        raise FitError(EXTREME_WEIGHTS)
    if not (math.isfinite(summary.syy + summary.sxx + summary.weight) and spread_out):
        raise FitError(EXTREME_WEIGHTS)
