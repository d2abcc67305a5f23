"""Puts the diagnostics into the window. Pages are imported on first use."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from slr_desktop.model.errors import Progress
from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import LIVE_ROWS, Line
from slr_desktop.model.lines.methods import METHODS
from slr_desktop.model.numbers import capital
from slr_desktop.model.points import Points
from slr_desktop.model.settings import Differences, Weighting
from slr_desktop.ui.analysis.grid_columns import GridColumns
from slr_desktop.ui.analysis.overlays import ErrorBars, TheilSenLayer
from slr_desktop.ui.analysis.plot_choice import PlotChoice
from slr_desktop.ui.analysis.reference_lines import ReferenceLines
from slr_desktop.ui.analysis.sample_marks import ControlMarks, SampleMarks
from slr_desktop.ui.commands import Command
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.panels.fit_follower import FitFollower
from slr_desktop.ui.panels.list_page import ListPage
from slr_desktop.ui.panels.page import Page, PageContent

if TYPE_CHECKING:
    from slr_desktop.model.checks.checks import Checks
    from slr_desktop.model.diagnostics.comparison import TheilSen
    from slr_desktop.ui.shell import Shell


def _run_checks(points: Points, fit: Line, progress: Progress) -> Checks:
    from slr_desktop.model.checks.of_lines import advised_checks

    return advised_checks(points, fit, progress)


def _theil_sen(points: Points, fit: Line, progress: Progress) -> TheilSen | None:
    from slr_desktop.model.diagnostics.comparison import theil_sen

    return theil_sen(points, fit, progress)


class AnalysisTools(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self._shell, self._session = shell, shell.session
        session, commands, plot = shell.session, shell.commands, shell.plot
        self.checks = FitFollower(self, session, _run_checks)
        self.theil_sen = FitFollower(self, session, _theil_sen, LIVE_ROWS)
        self._plot_choice = PlotChoice(session)
        ErrorBars(plot)
        SampleMarks(plot)
        ControlMarks(plot)
        ReferenceLines(plot)
        self._robust_line = TheilSenLayer(plot)
        commands.add_view(session, "theil_sen", "Th&eil–Sen line", 5)
        commands.add_view(session, "least_squares", "Le&ast-squares line too", 5)
        self._agreement: QWidget | None = None
        commands.add(
            Command("agreement", "&Compare two methods", self._compare, "Fit", 3, switch=False),
            Command("inverse", "Find x &from y", self._turn, "Fit", 3, "Ctrl+Shift+X", False),
        )
        GridColumns(shell.data.grid, commands)
        for key, title, build, order in (
            ("residuals", "Residuals", self._residuals_page, 1),
            ("checks", "Checks", self._checks_page, 2),
            ("anova", "ANOVA", self._anova_page, 4),
        ):
            shell.drawer.add_page(
                key, title, Page(key, session, build), order, is_general=order < 3
            )
        shell.drawer.add_page("list", "List", ListPage(session, shell.predict), 7, is_general=False)
        page = Page("agreement", session, self._agreement_page)
        shell.drawer.add_page("agreement", "Two methods", page, 11, 0.45, is_general=False)
        session.settled.connect(self._follow_agreement)
        self._follow_agreement()
        shell.predict.answered.connect(self._offer_list)
        shell.predict.list_wanted.connect(self._open_list)
        session.settled.connect(self._show_theil_sen)
        shell.predict.turned.connect(commands["inverse"].setChecked)
        session.refitted.connect(self._count_findings)
        self.theil_sen.changed.connect(self._draw_theil_sen)

    def _residuals_page(self) -> PageContent[Any]:
        from slr_desktop.ui.analysis.residuals_page import ResidualsPage

        return ResidualsPage(self._shell.plot, self._plot_choice)

    def _checks_page(self) -> PageContent[Any]:
        from slr_desktop.ui.analysis.checks_page import ChecksPage

        return ChecksPage(self._session, self.checks, self._open_plot)

    def _anova_page(self) -> PageContent[Any]:
        from slr_desktop.ui.analysis.anova_page import AnovaPage

        return AnovaPage(self._session)

    def _agreement_page(self) -> PageContent[Any]:
        from slr_desktop.ui.analysis.agreement_page import AgreementPage

        return AgreementPage(self._shell.plot)

    def _compare(self, is_on: bool) -> None:
        name = "Compare two methods" if is_on else "Stop comparing the methods"
        session = self._session
        if session.change(name, agreement=Differences.ABSOLUTE if is_on else None) and is_on:
            self._shell.drawer.open("agreement")
            if not METHODS[session.settings.method].allows_for_x_errors:
                offers = tuple(
                    Offer(
                        capital(each.method),
                        partial(
                            session.change,
                            f"Method: {each.method}",
                            method=each.key,
                            weighting=Weighting.NONE,
                            weight_column=None,
                            through_origin=False,
                        ),
                    )
                    for each in METHODS.values()
                    if each.allows_for_x_errors and not each.takes_weights
                )
                session.notify(
                    Notice(
                        "Both are measured with error, so choose a line that allows for it.", offers
                    )
                )
        self._follow_agreement()

    def _follow_agreement(self) -> None:
        shell, settings = self._shell, self._session.settings
        is_on = settings.agreement is not None
        shell.commands["agreement"].setChecked(is_on)
        shell.commands["least-squares"].setEnabled(settings.method != Fit.key)
        shell.drawer.provide("agreement", is_on)
        if is_on and self._agreement is None:
            from slr_desktop.ui.analysis.agreement_panel import AgreementPanel

            self._agreement = AgreementPanel(shell.sides, self._session)
            shell.sides.add_answer(self._agreement, above=shell.predict)

    def _open_plot(self, key: str) -> None:
        self._plot_choice.choose(key)
        self._shell.drawer.open("residuals")

    def _open_list(self) -> None:
        self._shell.drawer.open("list")

    def _offer_list(self) -> None:
        self._shell.drawer.offer("list", self._shell.predict.box.listing.entries > 1)

    def _turn(self, inverse: bool) -> None:
        self._shell.predict.turn(inverse)

    def _count_findings(self) -> None:
        result = self._session.result
        if not self._session.dragging:
            count = len(result.checks.found) if result.checks else 0
            action = self._shell.commands["page-checks"]
            action.setIconText(f"Checks ({count})" if count else "Checks")

    def _show_theil_sen(self) -> None:
        self.theil_sen.watch(self._session.settings.views.theil_sen)

    def _draw_theil_sen(self) -> None:
        follower, layer, plot = self.theil_sen, self._robust_line, self._shell.plot
        status = "Theil–Sen line: working…" if follower.stale else ""
        if follower.fit is not None and not follower.stale:
            status = (
                f"No Theil–Sen line. {follower.problem or 'Its slope is too steep to compute.'}"
            )
        if (follower.value, follower.stale, status) != (layer.line, layer.stale, layer.status):
            layer.line, layer.stale, layer.status = follower.value, follower.stale, status
            plot.refresh_legend()
