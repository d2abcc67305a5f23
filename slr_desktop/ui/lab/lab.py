"""Offers to treat a table as a calibration run. Its page and its dialog load when first wanted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from slr_desktop.model.points import Status
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import is_calibration
from slr_desktop.ui.commands import Command
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.panels.page import Page
from slr_desktop.ui.shell import Shell

if TYPE_CHECKING:
    from slr_desktop.ui.lab.calibration_page import CalibrationPage
    from slr_desktop.ui.lab.summary import RunSummary

_TOPIC = "run"
_PAGE_SHARE = 0.5


class Lab(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self._shell, self._session = shell, shell.session
        self._page: CalibrationPage | None = None
        self._summary: RunSummary | None = None
        self._offered = ""
        shell.commands.add(Command("run", "Calibration r&un…", self._edit_run, "Roles", 1))
        page = Page("calibration", self._session, self._build_page)
        shell.drawer.add_page("calibration", "Calibration", page, 5, _PAGE_SHARE, is_general=False)
        self._session.source_changed.connect(self._start_afresh)
        self._session.settled.connect(self._follow_settings)

    def _build_page(self) -> CalibrationPage:
        from slr_desktop.ui.lab.calibration_page import CalibrationPage

        self._page = CalibrationPage(self._session, self._shell.commands)
        return self._page

    def _open_page(self, view: str) -> None:
        self._shell.drawer.open("calibration")
        if self._page is not None:
            self._page.views.choose(view)

    def _edit_run(self) -> None:
        from slr_desktop.ui.lab.run_dialog import RunDialog

        RunDialog(self._shell.frame, self._session).open()

    def _start_afresh(self) -> None:
        self._offered = ""
        self._session.notify(Notice("", topic=_TOPIC))

    def _follow_settings(self) -> None:
        shell, settings = self._shell, self._session.settings
        is_in_use = is_calibration(self._session.result) or settings.report.calibration
        shell.drawer.offer("calibration", is_in_use)
        if settings.run and self._summary is None:
            from slr_desktop.ui.lab.summary import RunSummary

            self._summary = RunSummary(self._session, self._open_page)
            shell.sides.add_answer(self._summary, above=shell.predict)
        self._offer_run()

    def _offer_run(self) -> None:
        """An offer that was dismissed comes back only if it would read otherwise."""
        session, text = self._session, ""
        has_words = any(each.kind is Kind.TEXT for each in session.table.columns)
        is_whole = session.result.counts[Status.USED] == len(session.points)
        if session.result.fit and (has_words or not is_whole):
            from slr_desktop.model.text.run_offer import run_offer

            text = run_offer(session.points)
        if text != self._offered:
            self._offered = text
            offers = (Offer("Answer the samples", self._take_offer),)
            session.notify(Notice(text, offers, topic=_TOPIC))

    def _take_offer(self) -> None:
        from slr_desktop.model.lab.recognising import suggested_run

        session = self._session
        if session.change("Answer the samples", run=suggested_run(session.points)):
            self._open_page("samples")
