"""Whether the points bend away from the line: an F test against a free parabola."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from slr_desktop.model.diagnostics.finding import (
    ALARM,
    Finding,
    NextStep,
    Verdict,
    nothing_found,
    p_text,
    too_few,
    unjudged,
)
from slr_desktop.model.diagnostics.measures import ROUNDING
from slr_desktop.model.diagnostics.scan import Scan, UsedBlock
from slr_desktop.model.distributions import f_p
from slr_desktop.model.edits import change_settings
from slr_desktop.model.numbers import percent
from slr_desktop.model.points import Points
from slr_desktop.model.settings import Model
from slr_desktop.model.summary import EMPTY, merge, summarise
from slr_desktop.model.table import Floats
from slr_desktop.model.text.wording import MODEL_NAMES

TITLE = "Curvature"
_SLIGHT = 0.01
"""A bend that accounts for less of the scatter than this is not worth a finding."""


class Bend(NamedTuple):
    p: float
    curved: float
    """The share of the residual sum of squares that a squared term takes."""
    offset: float
    """The share that an intercept takes, from a line through the origin."""
    upward: bool

    @property
    def matters(self) -> bool:
        return self.p < ALARM and self.curved + self.offset >= _SLIGHT


def check_curvature(scan: Scan) -> Finding:
    fit = scan.fit
    if finding := unjudged(TITLE, fit):
        return finding
    bend = _bend(scan)
    if bend is None:
        distinct = 2 if fit.summary.x.span else 1
        return too_few(TITLE, distinct, f"clearly different values of {fit.x.name}", 3)
    if not bend.matters:
        return nothing_found(TITLE, fit, "The residuals show no clear bend", bend.p)
    if bend.offset > bend.curved:
        cause = "The points do not head for the origin: an intercept"
        edit = change_settings(fit.settings, "Fit an intercept", through_origin=False)
        step = NextStep("Let the line have an intercept?", edit.name, edit)
    else:
        cause = f"The points bend {'upward' if bend.upward else 'downward'}: a curve"
        step = _other_model(scan)

    def off_line(part: UsedBlock) -> Floats:
        return np.abs(part.measures.scaled) - 1

    return Finding(
        TITLE,
        Verdict.FINDING,
        f"{cause} would account for {percent(max(bend.curved, bend.offset), 2)} of the scatter "
        f"about this fit ({p_text(bend.p)}).",
        scan.strongest(off_line),
        "The data do not follow this shape, so predictions are biased.",
        step,
    )


def _bend(scan: Scan) -> Bend | None:
    fit, free = scan.fit, scan.fit.summary
    squares, along = EMPTY, 0.0
    for part in scan:
        square = part.position * part.position
        residuals = free.y.centred(part.y) - free.slope * free.x.centred(part.x)
        squares = merge(squares, summarise(part.position, square, part.chunk.weights))
        along += float((part.weights * residuals * square).sum())
    # What a line leaves of x² is the only direction in which a parabola improves on it.
    if squares.rss <= ROUNDING * max(squares.syy, squares.weight * squares.y.mean**2):
        return None
    offset = max(1 - free.rss / fit.rss, 0.0) if fit.settings.through_origin else 0.0
    curved = min(along / squares.rss * along / fit.rss, 1 - offset)
    terms, df = 1 + fit.settings.through_origin, fit.n - 3
    f = (curved + offset) / terms / (max(1 - curved - offset, ROUNDING) / df)
    return Bend(f_p(f, terms, df), curved, offset, along > 0)


def _other_model(scan: Scan) -> NextStep:
    """The model that takes every row and leaves the least bend, if it leaves none that matters."""
    settings, left = scan.fit.settings, {}
    for model in Model:
        if model is settings.model:
            continue
        points = Points(scan.points.table, replace(settings, model=model), scan.points.held)
        fit = scan.refit(points)
        if fit is None or fit.n < scan.fit.n:
            continue
        if fit.exact:
            left[model] = 0.0
        elif (bend := _bend(Scan(points, fit, scan.progress))) and not bend.matters:
            left[model] = bend.curved + bend.offset
    if not left:
        return NextStep(
            f"None of the other models removes the bend. Fit a narrower range of {scan.fit.x.name}."
        )
    best = min(left, key=left.__getitem__)
    name = MODEL_NAMES[best].lower()
    edit = change_settings(settings, f"Fit the {name}", model=best)
    return NextStep(f"The {name} leaves no clear bend: fit it instead?", edit.name, edit)
