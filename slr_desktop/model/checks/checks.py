"""The list of checks, and the correction that their findings call for."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from slr_desktop.model.checks.classic import classic_tests
from slr_desktop.model.checks.correction import estimate_correction
from slr_desktop.model.checks.curvature import check_curvature
from slr_desktop.model.checks.finding import Finding, Verdict
from slr_desktop.model.checks.hidden_group import check_hidden_group, check_season, may_hide_groups
from slr_desktop.model.checks.influence import check_influence
from slr_desktop.model.checks.normality import check_normality
from slr_desktop.model.checks.pattern import FEWEST_TO_CORRECT
from slr_desktop.model.checks.runs import check_runs
from slr_desktop.model.checks.scan import Scan
from slr_desktop.model.checks.second_looks import (
    in_telling_order,
    masked_outliers,
    other_cause_of_runs,
    weighted_if_likelier,
)
from slr_desktop.model.checks.spread import check_spread, fitted_scatter, proportional_scatter
from slr_desktop.model.checks.sums import Sums
from slr_desktop.model.errors import Progress, no_progress
from slr_desktop.model.inference.corrected import Correction, Scatter
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import counted
from slr_desktop.model.points import Points
from slr_desktop.model.settings import Errors
from slr_desktop.model.table import NO_ROWS


class Checks(NamedTuple):
    curvature: Finding
    spread: Finding
    normality: Finding
    runs: Finding
    influence: Finding
    called_for: Errors | None
    """The correction that the findings call for, whether or not it is switched on."""
    correction: Correction | None
    shapiro_p: float | None = None
    breusch_pagan_p: float | None = None
    durbin_watson: float | None = None
    is_in_x_order: bool = False
    hidden_group: Finding | None = None
    of_other_groups: tuple[tuple[str, str], ...] | None = ()
    """Each one's name and its faults in brief. None if they are too many to check."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        """One a check, whatever its verdict, in a fixed order. A hidden group comes last."""
        return self[:5] if self.hidden_group is None else (*self[:5], self.hidden_group)

    @property
    def found(self) -> list[Finding]:
        return [each for each in self.findings if each.is_found]

    @property
    def corrected(self) -> list[Finding]:
        """The findings that the correction allows for."""
        if self.correction is None:
            return []
        is_serial = self.correction.method is Errors.SERIAL
        allowed = (self.runs, self.spread) if is_serial else (self.spread,)
        return [each for each in allowed if each.is_found]

    @property
    def uncorrected(self) -> list[Finding]:
        return [each for each in self.found if each not in self.corrected]

    @property
    def passed(self) -> int:
        return sum(each.verdict is Verdict.PASSES for each in self.findings)

    @property
    def headline(self) -> str:
        if self.found:
            return counted(len(self.found), "finding")
        if not self.passed:
            return self.curvature.verdict.capitalize()
        if self.of_other_groups is None:
            return "No findings in this group; the others are not checked"
        if self.passed == len(self.findings):
            return "All checks pass"
        return f"No findings; {counted(len(self.findings) - self.passed, 'check')} not judged"

    def advised(self, points: Points, fit: Fit, progress: Progress = no_progress) -> Checks:
        """With each finding's rows and next step, and the three classic tests."""
        scan = Scan(points, fit, progress)

        def with_advice(finding: Finding) -> Finding:
            if finding.advise is None:
                return finding
            rows, step = finding.advise(scan)
            return replace(finding, rows=rows, next_step=step, advise=None)

        findings, tests = map(with_advice, self[:5]), classic_tests(Sums(scan))
        return Checks._make([*findings, self.called_for, self.correction, *tests, *self[10:]])

    def following(self, points: Points, fit: Fit) -> Checks:
        """For a drag: the same findings and kind of correction, estimated from the moved points."""
        if self.correction is None:
            return self
        sums, method = Sums(Scan(points, fit)), self.correction.method
        sums = sums.by_x() if self.is_in_x_order and sums.may_reorder else sums
        correction = estimate_correction(sums, method, is_uneven=self.spread.is_found)
        return self._replace(correction=correction or self.correction)


def run_checks(points: Points, fit: Fit, progress: Progress = no_progress) -> Checks:
    """One pass over the rows, and one more for each of a correction and an outlier."""
    scan = Scan(points, fit, progress)
    checks = _judged(scan)
    is_mimicked = checks.curvature.is_found or checks.influence.is_found
    if is_mimicked and (weighted := weighted_if_likelier(scan)) and not _judged(weighted).found:
        return _put_down_to_scatter(checks, fit)
    return checks


def _judged(scan: Scan) -> Checks:
    fit, (sums, pattern) = scan.fit, in_telling_order(Sums(scan))
    outliers = masked_outliers(sums)
    together = outliers.rows if outliers.leave_plain else NO_ROWS
    spread = check_spread(sums, pattern)
    runs = check_runs(sums, pattern, is_uneven=spread.is_found)
    if runs.is_found and (cause := other_cause_of_runs(sums, pattern, outliers)):
        runs = runs.explained(cause)
    is_hiding = not fit.exact and may_hide_groups(scan.points)
    group = check_hidden_group(sums) if is_hiding else None
    lumping = ""
    # Rows that are sorted by their group look like runs, and their residuals like lumps.
    if group and group.levelled:
        apart = _judged(group.levelled)
        if not apart.runs.is_found:
            runs = runs.explained(f"That is gone with a line for each {group.name}.")
        lumping = "" if apart.normality.is_found else f"the groups by {group.name}"
    called_for = None
    if fit.n >= FEWEST_TO_CORRECT and (runs.is_found or spread.is_found):
        called_for = Errors.SERIAL if runs.is_found else Errors.HC3
    chosen = fit.settings.errors
    method = {Errors.AUTO: called_for, Errors.TEXTBOOK: None}.get(chosen, chosen)
    correction = estimate_correction(sums, method, is_uneven=spread.is_found) if method else None
    scatter = fitted_scatter(sums) if spread.is_found else Scatter()
    influence = check_influence(sums, pattern, scatter, together, correction)
    return Checks(
        check_curvature(fit, pattern),
        spread,
        check_normality(sums, pattern, scatter, influence.rows, lumping),
        runs,
        influence,
        called_for,
        correction,
        is_in_x_order=sums.order is not None,
        hidden_group=group.finding if group else _hidden_season(sums, runs),
    )


def _hidden_season(sums: Sums, runs: Finding) -> Finding | None:
    among_runs = runs.verdict is not Verdict.PASSES
    return None if sums.fit.exact else check_season(sums, among_runs=among_runs)


def _put_down_to_scatter(checks: Checks, fit: Fit) -> Checks:
    cause = f"Scatter that grows with {fit.x.name} can do the same."
    return checks._replace(
        curvature=checks.curvature.explained(cause),
        spread=proportional_scatter(fit, "a bend" if checks.curvature.is_found else "an outlier"),
        normality=checks.normality.explained(cause),
        influence=checks.influence.explained(cause),
    )
