"""How much the slope would change if one more point were added.

The change is the new point's residual times a pull that depends on its x alone.
"""

from __future__ import annotations

import math

import numpy as np

from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import magnitude
from slr_desktop.model.table import Floats

_LEVELS = 4


@np.errstate(all="ignore")
def pull(fit: Fit, x: Floats) -> Floats:
    """The change of slope per unit of residual at x, in data units; NaN where no point can be.

    Where weights come from a column, the new point has their average.
    """
    if fit.settings.weighting.needs_column:
        weights = np.full(len(x), fit.summary.weight / fit.n)
    else:
        weights = fit.new_weights(x, x, None, None)
    at = fit.x.forward(x)
    resistance: Floats = 1 / weights + fit.variance_factor(at)
    return fit.distance(at) / math.sqrt(fit.sxx) / resistance


@np.errstate(all="ignore")
def contours(fit: Fit, x: Floats, changes: Floats) -> Floats:
    """For each change, a row of the y at which a point at each x would cause it."""
    return fit.y.back(fit.line(fit.x.forward(x)) + changes[:, None] / pull(fit, x))


def levels(fit: Fit) -> list[float]:
    """Round sizes of change, ascending, that a point among the data could cause."""
    x, y = fit.summary.x, fit.summary.y
    pulls = np.abs(pull(fit, fit.x.back(np.linspace(x.low, x.high, 9))))
    largest = 0.7 * float(np.nan_to_num(pulls).max()) * (y.span or y.reach or 1.0)
    if not 1e-300 < largest < math.inf:
        return []
    powers = range(magnitude(largest) - 2, magnitude(largest) + 1)
    sizes = (float(f"{lead}e{power}") for power in powers for lead in (1, 2, 5))
    return [size for size in sizes if size <= largest][-_LEVELS:]
