"""The commands for groups, seasons and levels. Their panels load when first wanted."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from slr_desktop.model.group_sums import batch_column, likely_groups
from slr_desktop.model.grouping import Season
from slr_desktop.model.table import Kind
from slr_desktop.model.text.group_sections import comparison_text
from slr_desktop.ui.commands import Command, menu_text
from slr_desktop.ui.comparing.groups_page import GroupsPage
from slr_desktop.ui.shell import Shell
from slr_desktop.ui.widgets.labels import LiveLabel

if TYPE_CHECKING:
    from slr_desktop.ui.comparing.level_panel import LevelPanel


class Comparing(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self._shell, self._session, commands = shell, shell.session, shell.commands
        self._panel: LevelPanel | None = None
        self._sentence: LiveLabel | None = None
        self._groups = commands.add_menu("Groups", "One line for each &group of", "Roles", 1)
        self._groups.aboutToShow.connect(self._list_columns)
        self._seasons = commands.add_menu("Seasons", "Allow for the seaso&n", "Fit", 3)
        commands.add_choices(
            Command(
                f"season-{season or 'none'}",
                f"By &{season}" if season else "&No season",
                partial(self._set_season, season),
                "Seasons",
                0,
                switch=season is None,
            )
            for season in (None, *Season)
        )
        commands.add(
            Command("reach", "Where the line &reaches…", partial(self._ask, False), "Fit", 3),
            Command("shelf-life", "S&helf life…", partial(self._ask, True), "Fit", 3),
        )
        shell.drawer.add_page("groups", "Groups", GroupsPage(self._session), 9, is_general=False)
        self._session.settled.connect(self._follow_settings)
        self._session.refitted.connect(self._compare)
        self._follow_settings()

    def _list_columns(self) -> None:
        session, menu = self._session, self._groups
        menu.clear()
        for index in likely_groups(session.rows):
            change = partial(session.change, "Fit groups", group_column=index, front=None)
            action = menu.addAction(menu_text(session.table.names[index][:40]), change)
            action.setCheckable(True)
            action.setChecked(index == session.settings.group_column)
        if menu.isEmpty():
            menu.addAction("No other column has values that repeat").setEnabled(False)

    def _set_season(self, season: Season | None, _on: bool) -> None:
        self._session.change(
            "Allow for the season" if season else "Take the season off", season=season
        )
        self._follow_settings()

    def _follow_settings(self) -> None:
        shell, settings = self._shell, self._session.settings
        shell.commands[f"season-{settings.season or 'none'}"].setChecked(True)
        self._seasons.setEnabled(self._session.result.x.kind is Kind.DATE)
        shell.drawer.offer("groups", settings.group_column is not None or bool(settings.season))
        if settings.questions.reach or settings.questions.shelf_limit is not None:
            self._level_panel()

    def _level_panel(self) -> LevelPanel:
        if self._panel is None:
            from slr_desktop.ui.comparing.level_panel import LevelPanel

            self._panel = LevelPanel(self._shell.sides, self._session)
            self._shell.sides.add_answer(self._panel, above=self._shell.predict)
        return self._panel

    def _ask(self, is_shelf_life: bool) -> None:
        session = self._session
        is_one_batch = is_shelf_life and session.settings.group_column is None
        # ICH Q1E pools batches only where its tests allow.
        if is_one_batch and (batches := batch_column(session.rows)) is not None:
            session.change("Fit the batches", group_column=batches, front=None, season=None)
        self._shell.sides.show_answers(True)
        self._level_panel().open(is_shelf_life)

    def _compare(self) -> None:
        session, groups = self._session, self._session.result.groups
        if groups is not None and self._sentence is None:
            self._sentence = LiveLabel("comparison")
            self._shell.sides.add_answer(self._sentence, above=self._shell.predict)
        if self._sentence is not None:
            is_shown = session.awake and not session.settings.views.hide_best
            text = comparison_text(groups) if groups and is_shown else ""
            self._sentence.show_text(text, steady=session.dragging)
