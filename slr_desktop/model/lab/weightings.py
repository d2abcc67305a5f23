"""The usual weights of a calibration line, side by side."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from slr_desktop.model.errors import FitError
from slr_desktop.model.inference.calibration import back_calculate
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import Given, Line
from slr_desktop.model.points import Points, Status
from slr_desktop.model.prediction import defined
from slr_desktop.model.run_options import MOST_RUN_READINGS
from slr_desktop.model.settings import Weighting
from slr_desktop.model.table import Kind

COMPARED = (Weighting.NONE, Weighting.INVERSE_X, Weighting.INVERSE_X_SQUARED)


def summed_errors(points: Points, fit: Line) -> dict[Weighting, float]:
    """For each, the sum of the standards' errors in percent, without their signs.

    All are fitted to the standards above zero, or weights would gain just by dropping the others.
    """
    if not isinstance(fit, Fit) or fit.x.kind is not Kind.NUMBER or len(points) > MOST_RUN_READINGS:
        return {}
    sums = {}
    for weighting in COMPARED:
        settings = replace(points.settings, weighting=weighting, weight_column=None)
        weighted = replace(points, settings=settings)
        chunk = weighted.at()
        chunk.status[chunk.x <= 0] = Status.NO_WEIGHT
        used = chunk.used()
        try:
            line = Fit.of(Given(weighted.summarise(used), settings, fit.x, fit.y, used.used))
        except FitError:
            return {}
        errors = back_calculate(line, used).percent_error
        if (total := defined(np.abs(errors).sum())) is None:
            return {}
        sums[weighting] = total
    return sums
