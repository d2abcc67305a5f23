"""A fit together with its rows: diagnostics and calibration from Python."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from slr_desktop.model import diagnostics
from slr_desktop.model.arrays import Options, document_of, fit_of
from slr_desktop.model.calibration import Estimate, back_calculate, estimate_samples
from slr_desktop.model.diagnostics import Checks, LackOfFit, TheilSen
from slr_desktop.model.document import Document
from slr_desktop.model.limits import Limits, limits_of
from slr_desktop.model.lines.least_squares import require_least_squares
from slr_desktop.model.points import Points, Status
from slr_desktop.model.questions import Sample
from slr_desktop.model.table import Floats, Rows
from slr_desktop.model.text.equation import equation_text


class UsedRows(NamedTuple):
    """One value for each row in the fit, NaN where undefined. `row` counts from 0."""

    row: Rows
    x: Floats
    y: Floats
    fitted: Floats
    residual: Floats
    leverage: Floats
    standardized: Floats
    studentized: Floats
    cooks: Floats


class Standards(NamedTuple):
    """Each row in the fit, with the x that the line reads from its y."""

    row: Rows
    x: Floats
    y: Floats
    found: Floats
    percent_error: Floats


class Analysis:
    """A document as it is now. Each part is computed when first asked for."""

    def __init__(self, document: Document) -> None:
        self.fit = fit_of(document)
        self.slope, self.intercept = self.fit.slope, self.fit.intercept
        # A copy, so that no later change to the arrays can part the rows from their fit.
        table = document.table.take(np.arange(len(document.table)))
        self._points = Points(table, document.settings)

    def __repr__(self) -> str:
        return f"<Analysis of {self.fit.n:,} rows: {self.equation}>"

    @property
    def equation(self) -> str:
        return equation_text(self.fit)

    @cached_property
    def rows(self) -> UsedRows:
        row = self._points.rows(Status.USED)
        chunk = self._points.at(row)
        measures = diagnostics.row_measures(self.fit, chunk)._asdict()
        del measures["scaled"]
        return UsedRows(row, chunk.x, chunk.y, **measures)

    @cached_property
    def checks(self) -> Checks:
        return diagnostics.run_checks(
            self._points, require_least_squares(self.fit, "The checks are")
        )

    @cached_property
    def lack_of_fit(self) -> LackOfFit | None:
        fit = require_least_squares(self.fit, "The test of lack of fit is")
        return diagnostics.lack_of_fit(self._points, fit)

    @cached_property
    def theil_sen(self) -> TheilSen | None:
        return diagnostics.theil_sen(self._points, self.fit)

    @cached_property
    def standards(self) -> Standards:
        row = self._points.rows(Status.USED)
        chunk = self._points.at(row)
        return Standards(row, chunk.x, chunk.y, *back_calculate(self.fit, chunk))

    @cached_property
    def limits(self) -> Limits:
        return limits_of(self.fit)

    def inverse(
        self,
        readings: ArrayLike,
        *,
        dilution: float = 1.0,
        new_weight: float | None = None,
        new_sd: float | None = None,
    ) -> Estimate:
        """The x of one sample, from one reading of y or from its replicates."""
        sample = Sample("", tuple(self.fit.y.asked(readings).tolist()), dilution)
        return estimate_samples(self.fit, [sample], new_weight=new_weight, new_sd=new_sd)[0]


def analyse(
    x: ArrayLike, y: ArrayLike, *, method: str = "least-squares", **options: Unpack[Options]
) -> Analysis:
    """As `fit_line`, but it keeps the rows. `alpha` is the error rate of the limits."""
    return Analysis(document_of(x, y, method=method, **options))
