"""The ways in which points fall into groups, each with a line or a height of its own."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from slr_desktop.model.numbers import DAY
from slr_desktop.model.table import Floats

MOST_GROUPS = 1000
BLANK = 1e308
"""The key of the group whose cells are empty."""
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTHS = "January February March April May June July August September October November December"
_THURSDAY = 3
"""1 January 1970, where Monday is 0."""


class Lines(StrEnum):
    SEPARATE = "separate"
    PARALLEL = "parallel"
    COMMON = "common"

    @property
    def label(self) -> str:
        return "one line for all" if self is Lines.COMMON else f"{self} lines"


class Season(StrEnum):
    MONTH = "month"
    QUARTER = "quarter"
    WEEKDAY = "weekday"

    @property
    def length(self) -> int:
        return {Season.MONTH: 12, Season.QUARTER: 4, Season.WEEKDAY: 7}[self]

    @property
    def cycle_days(self) -> int:
        return 7 if self is Season.WEEKDAY else 365

    def of(self, seconds: Floats) -> Floats:
        """From 0, for January or Monday."""
        # A date that went to days and back may lie a hair before its midnight.
        days = np.floor(np.nan_to_num(seconds).clip(-1e13, 1e13) / DAY + 1e-8).astype(np.int64)
        if self is Season.WEEKDAY:
            return np.asarray((days + _THURSDAY) % 7, float)
        months = days.astype("M8[D]").astype("M8[M]").astype(np.int64) % 12
        return np.asarray(months // (12 // self.length), float)

    def corners(self, dates: Floats, span: Floats, most: float) -> Floats | None:
        """The starts of the periods that cover `span`, if such starts are what `dates` are.

        Monthly figures have no value within a month, so their line runs from one to the next.
        None too if they are more than `most`.
        """
        unit = "M8[D]" if self is Season.WEEKDAY else "M8[M]"

        def periods(seconds: Floats) -> NDArray[np.datetime64]:
            return np.rint(seconds).clip(-1e13, 1e13).astype("M8[s]").astype(unit)

        if (periods(dates).astype("M8[s]").astype(float) != np.rint(dates)).any():
            return None
        first, last = periods(span - [0, 1])
        if (last - first).astype(int) > most:
            return None
        return np.arange(first, last + 2).astype("M8[s]").astype(float)

    def name_of(self, key: int) -> str:
        if self is Season.QUARTER:
            return f"Q{key + 1}"
        return (_DAYS if self is Season.WEEKDAY else _MONTHS).split()[key]
