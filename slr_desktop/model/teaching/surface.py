"""The sum of squares over slope and intercept. It is a quadratic, so its contours are ellipses."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import number
from slr_desktop.model.table import Floats
from slr_desktop.model.teaching.guess import Guess, excess, rounded

_FARTHEST_ZERO = 8
"""In standard deviations of x. With zero farther off, the ellipses are too thin to see."""
_CONTOURS = (1, 0.75, 0.5, 0.25)
_ANGLES = np.linspace(0, 2 * math.pi, 65)
_COS, _SIN = np.cos(_ANGLES), np.sin(_ANGLES)


class Contour(NamedTuple):
    level: float
    label: str
    slopes: Floats
    heights: Floats


class Surface(NamedTuple):
    """A map of lines by their slope and their height at x = `at`, which is normally 0."""

    at: float
    radius: float
    """The root of the outermost contour's excess over the least sum."""

    @classmethod
    def around(cls, fit: Fit, line: Guess | None) -> Surface:
        """Wide enough to hold the level line and the given one."""
        summary, at = fit.summary, 0.0
        spread = math.sqrt(summary.sxx / summary.weight)
        if not fit.settings.through_origin and abs(summary.x.mean) > _FARTHEST_ZERO * spread:
            at = rounded(summary.x.mean, spread)
        widest = max(fit.ss_regression + fit.rss, excess(fit, line) if line else 0)
        return cls(at, 1.1 * math.sqrt(min(widest, 1e300) or summary.weight))

    def place(self, line: Guess) -> tuple[float, float]:
        return line.b, line.a + line.b * self.at

    def line_at(self, slope: float, height: float, steps: tuple[float, float]) -> Guess:
        """Rounded to those steps of slope and height."""
        slope = rounded(slope, steps[0])
        return Guess(rounded(height - slope * self.at, steps[1]), slope)

    def contours(self, fit: Fit) -> list[Contour]:
        """From the outside in, at round levels."""
        found = []
        for share in _CONTOURS:
            step = (share * self.radius) ** 2 / 10
            level = rounded(fit.rss + 10 * step, step)
            radius = math.sqrt(max(level - fit.rss, 0))
            slopes = fit.b + radius / math.sqrt(fit.sxx) * _COS
            heights = fit.summary.y.mean + radius / math.sqrt(fit.summary.weight) * _SIN
            heights += slopes * (self.at - fit.summary.x.mean)
            found.append(Contour(level, number(level, 2, step), slopes, heights))
        return found

    def profile(self, fit: Fit) -> tuple[Floats, Floats]:
        """Slopes and their sums: the whole surface of a line through the origin."""
        along = self.radius * np.linspace(-1, 1, 65)
        return fit.b + along / math.sqrt(fit.sxx), fit.rss + along * along
