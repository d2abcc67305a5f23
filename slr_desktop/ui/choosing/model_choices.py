"""The Fit menu, and the toolbar's button that opens the popover."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QToolBar

from slr_desktop.model.lines.methods import METHODS
from slr_desktop.model.sd_columns import likely_sds
from slr_desktop.model.settings import YORK, Weighting
from slr_desktop.ui.choosing.choices import CHOICES, Choice, Option, summary
from slr_desktop.ui.commands import Command, Commands, menu_text
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named
from slr_desktop.ui.widgets.flat_button import FlatButton

if TYPE_CHECKING:
    from slr_desktop.ui.choosing.popover import Popover


def choose(session: Session, choice: Choice, option: Option, _on: bool = True) -> None:
    changes, settings = option.changes, session.settings
    if changes.get("method") == YORK:
        changes = changes | likely_sds(session.table, settings)
    elif settings.method == YORK and not METHODS[changes.get("method", YORK)].takes_weights:
        changes = changes | {"weighting": Weighting.NONE, "weight_column": None}
    session.change(f"{choice.title.replace('&', '')}: {option.text}", **changes)


class ModelChoices(QObject):
    def __init__(self, session: Session, commands: Commands, toolbar: QToolBar) -> None:
        super().__init__(toolbar)
        self._session, self._commands = session, commands
        self._popover: Popover | None = None
        self._fixed: dict[str, Option] = {}
        for choice in CHOICES:
            self._add_menu(choice)
        commands.add(
            Command("origin", "Through the &origin", self._set_origin, "Fit", 1, switch=False),
            Command("line-options", "A&ll options and the level…", self._pop, "Fit", 2, "Ctrl+J"),
        )
        self._button = named(FlatButton(), "model-button")
        self._button.setProperty("drops", True)
        self._button.setToolTip("The shape, method, weights and level")
        self._button.clicked.connect(commands["line-options"].trigger)
        toolbar.addWidget(self._button)
        session.replaced.connect(self._refresh)
        session.edited.connect(self._refresh)
        self._refresh()

    def _add_menu(self, choice: Choice) -> None:
        session, commands, name = self._session, self._commands, "Fit"
        if choice.key != "model":
            menu = commands.add_menu(name := choice.key.capitalize(), choice.title, "Fit", 1)
        if not choice.is_fixed:
            menu.aboutToShow.connect(partial(self._list, choice, menu, QActionGroup(menu)))
            return
        options = {
            f"{choice.key}-{each.key}": each
            for each in choice.options(session.table, session.settings)
        }
        self._fixed |= options
        commands.add_choices(
            Command(
                key,
                f"{each.text}\t{each.detail}".strip(),
                partial(choose, session, choice, each),
                name,
                0,
                switch=False,
            )
            for key, each in options.items()
        )

    def _list(self, choice: Choice, menu: QMenu, group: QActionGroup) -> None:
        session = self._session
        menu.clear()
        for option in choice.options(session.table, session.settings):
            action = menu.addAction(menu_text(option.text))
            action.setCheckable(True)
            action.setActionGroup(group)
            action.setChecked(option.holds(session.settings))
            action.triggered.connect(partial(choose, session, choice, option))

    def _refresh(self) -> None:
        session, commands, settings = self._session, self._commands, self._session.settings
        for key, option in self._fixed.items():
            commands[key].setChecked(option.holds(settings))
        for choice in CHOICES:
            if menu := commands.menus.get(choice.key.capitalize()):
                menu.menuAction().setVisible(choice.applies(settings))
        commands["origin"].setChecked(settings.through_origin)
        self._button.setText(menu_text(text := summary(session.table, settings)))
        self._button.setAccessibleName(text)

    def _set_origin(self, on: bool) -> None:
        self._session.change("Through the origin" if on else "Free intercept", through_origin=on)

    def _pop(self) -> None:
        from slr_desktop.ui.choosing.popover import Popover

        if self._popover is None:
            take = partial(choose, self._session)
            self._popover = Popover(self._button, self._session, self._commands, take)
        self._popover.open_under(self._button)
