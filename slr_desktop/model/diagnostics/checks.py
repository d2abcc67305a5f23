"""The list of checks."""

from __future__ import annotations

from typing import NamedTuple

from slr_desktop.model.diagnostics.curvature import check_curvature
from slr_desktop.model.diagnostics.finding import Finding, Verdict
from slr_desktop.model.diagnostics.influence import check_influence
from slr_desktop.model.diagnostics.normality import check_normality
from slr_desktop.model.diagnostics.runs import check_runs
from slr_desktop.model.diagnostics.scan import Scan
from slr_desktop.model.diagnostics.spread import check_spread
from slr_desktop.model.errors import Progress, no_progress
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.numbers import counted
from slr_desktop.model.points import Points

_CHECKS = 5


class Checks(NamedTuple):
    findings: tuple[Finding, ...]
    """One a check, whatever its verdict, and always in the same order."""
    shapiro_p: float | None
    breusch_pagan_p: float | None
    durbin_watson: float | None

    @property
    def found(self) -> list[Finding]:
        return [each for each in self.findings if each.verdict is Verdict.FINDING]

    @property
    def warnings(self) -> list[str]:
        """What to say beside a prediction."""
        return [each.warning for each in self.findings if each.undermines_intervals]

    @property
    def headline(self) -> str:
        verdicts = [each.verdict for each in self.findings]
        if self.found:
            return counted(len(self.found), "finding")
        if passed := verdicts.count(Verdict.PASSES):
            rest = len(verdicts) - passed
            return f"No findings; {rest} not judged" if rest else "All checks pass"
        return verdicts[0].capitalize()


def run_checks(points: Points, fit: Fit, progress: Progress = no_progress) -> Checks:
    done, reached = 0, 0.0

    def report(share: float) -> None:
        nonlocal reached  # A check may take several passes, and progress never goes back.
        reached = max(reached, (done + share) / _CHECKS)
        progress(reached)

    scan = Scan(points, fit, report)
    curvature = check_curvature(scan)
    done += 1
    spread, breusch_pagan_p = check_spread(scan)
    done += 1
    normality, shapiro_p = check_normality(scan)
    done += 1
    runs, durbin_watson = check_runs(scan)
    done += 1
    influence = check_influence(scan)
    progress(1.0)
    findings = (curvature, spread, normality, runs, influence)
    return Checks(findings, shapiro_p, breusch_pagan_p, durbin_watson)
