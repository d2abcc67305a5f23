"""The mean and the standard deviation of the readings at each x, for showing. No fit uses them."""

from typing import NamedTuple

import numpy as np

from slr_desktop.model.numbers import LARGEST_VALUE
from slr_desktop.model.points import Points
from slr_desktop.model.table import Floats

MOST_READINGS = 200_000
MOST_LEVELS = 1000


class LevelMeans(NamedTuple):
    x: Floats
    mean: Floats
    """NaN where a reading is too large to fit."""
    sd: Floats
    """NaN where there is one reading."""


def level_means(points: Points) -> LevelMeans | None:
    """None where no x repeats, there are too many to show, or they belong to several groups."""
    if len(points) > MOST_READINGS or points.settings.group_column is not None:
        return None
    x, y, *_ = points.at().used()
    levels, codes, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(levels) == len(x) or len(levels) > MOST_LEVELS:
        return None
    y = np.where(np.abs(y) <= LARGEST_VALUE, y, np.nan)
    means = np.bincount(codes, y) / counts
    squares = np.bincount(codes, (y - means[codes]) ** 2)
    return LevelMeans(levels, means, np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan)))
