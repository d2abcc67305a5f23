"""The commands that prepare the data. Their dialogs and their strip load when first wanted."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QBoxLayout, QMenu

from slr_desktop.model.derivation import dates_repeat
from slr_desktop.model.group_sums import likely_groups
from slr_desktop.model.level_means import MOST_LEVELS, MOST_READINGS, level_means
from slr_desktop.model.preparation import Combine, PerX, Span
from slr_desktop.model.table import Kind
from slr_desktop.model.text.preparing import REPEATED_DATES
from slr_desktop.ui.commands import Command
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.shell import Shell

if TYPE_CHECKING:
    from slr_desktop.ui.preparing.strip import Strip

_REPEATS = "repeated-dates"


class Preparing(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self._shell, self._session = shell, shell.session
        self._built: Strip | None = None
        self._offered_for: object = None
        for role, title in (("x", "Compu&te from x"), ("y", "Co&mpute from y")):
            menu = shell.commands.add_menu(f"From {role}", title, "Roles", 0)
            menu.aboutToShow.connect(partial(self._list_recipes, menu, role))
        shell.commands.add(
            Command("formula", "Add a com&puted column…", self._new_formula, "Roles", 0),
            Command("replicates", "Replic&ates of y…", self._choose_replicates, "Roles", 0),
            Command("label-column", "&Label points with…", self._choose_label, "Roles", 0),
            Command("subset", "Onl&y rows where…", self._add_filter, "Roles", 1, "Ctrl+F"),
            Command(
                "x-range", "Fit &only a range of x", self._switch_range, "Roles", 1, switch=False
            ),
            Command("all-rows", "Fit all row&s", self._fit_all, "Roles", 1),
            Command(
                "per-x", "One point for each &x", self._switch_totals, "Roles", 1, switch=False
            ),
            Command(
                "mean-and-sd",
                "Replicates as mean ± S&D",
                self._switch_means,
                "Plot",
                5,
                switch=False,
            ),
        )
        shell.data.grid.formula_wanted.connect(self._open_formula)
        shell.data.column_menu_opening.connect(self._add_column_menu)
        self._session.replaced.connect(self._start_afresh)
        self._session.settled.connect(self._refresh)
        self._session.source_changed.connect(self._offer_totals)
        self._session.edited.connect(self._offer_totals)
        self._refresh()

    def _strip(self) -> Strip:
        if self._built is None:
            from slr_desktop.ui.preparing.strip import Strip

            self._built = Strip(self._session, self._shell.commands)
            layout = self._shell.data.layout()
            assert isinstance(layout, QBoxLayout)
            layout.insertWidget(layout.indexOf(self._shell.data.grid), self._built)
        return self._built

    def _start_afresh(self) -> None:
        self._offered_for = None
        if self._built is not None:
            self._built.is_choosing_label = False

    def _refresh(self) -> None:
        settings, commands = self._session.settings, self._shell.commands
        is_restricted = bool(settings.filters or settings.x_range)
        commands["all-rows"].setEnabled(is_restricted)
        commands["x-range"].setChecked(settings.x_range is not None)
        commands["per-x"].setChecked(settings.per_x is not None)
        commands["mean-and-sd"].setChecked(settings.views.mean_and_sd)
        is_prepared = is_restricted or settings.per_x or settings.replicates or settings.run
        has_roles = (settings.label_column, settings.group_column, settings.season) != (None,) * 3
        if self._built or is_prepared or has_roles:
            self._strip().refresh()

    def _new_formula(self) -> None:
        self._open_formula(None, "")

    def _open_formula(self, column: int | None, text: str) -> None:
        from slr_desktop.ui.preparing.formula_dialog import FormulaDialog

        FormulaDialog(self._shell, column, text).open()

    def _add_column_menu(self, menu: QMenu, index: int) -> None:
        from slr_desktop.ui.preparing.column_menu import add_computing

        add_computing(menu, self._session, index, self._open_formula)

    def _list_recipes(self, menu: QMenu, role: str) -> None:
        from slr_desktop.ui.preparing.column_menu import list_recipes

        for submenu in menu.findChildren(QMenu):
            submenu.clear()  # Otherwise PySide keeps a wrapper of each of its actions.
            submenu.deleteLater()
        menu.clear()
        list_recipes(menu, self._session, getattr(self._session.settings, role), self._open_formula)

    def _choose_replicates(self) -> None:
        self._strip().choose_replicates()

    def _choose_label(self) -> None:
        self._strip().choose_label()

    def _add_filter(self) -> None:
        self._strip().edit_filter(None)

    def _fit_all(self) -> None:
        self._session.change("Fit all rows", filters=(), x_range=None)

    def _switch_range(self, is_on: bool) -> None:
        session, fit = self._session, self._session.result.fit
        if not is_on:
            session.change("Fit the whole range", x_range=None)
        elif fit is None:
            session.complain("A range is chosen on the plot, which needs a line first.")
        else:
            points = session.points
            entered = (points.unmoved() if session.result.moved else points).at().used().x
            session.change("Fit only a range", x_range=(float(entered.min()), float(entered.max())))
            session.told.emit("Drag the two handles on the x axis.")
        self._refresh()

    def _switch_totals(self, is_on: bool) -> None:
        is_dated = self._session.result.x.kind is Kind.DATE
        usual = Combine.SUM if is_dated else Combine.MEAN
        self._combine(usual if is_on else None)

    def _combine(self, combine: Combine | None) -> None:
        name = "One point for each x" if combine else "One point for each row"
        self._session.change(name, per_x=combine and PerX(combine, Span.VALUE))
        self._refresh()

    def _switch_means(self, is_on: bool) -> None:
        session = self._session
        if is_on and level_means(session.points) is None:
            session.complain(
                "Means are shown without groups, where values of x repeat, "
                f"for up to {MOST_LEVELS:,} of them and {MOST_READINGS:,} readings."
            )
        else:
            views = replace(session.settings.views, mean_and_sd=is_on)
            session.change("Show means" if is_on else "Show readings", views=views)
        self._refresh()

    def _group_offers(self) -> list[Offer]:
        session = self._session
        return [
            Offer(
                f"One line for each {session.table.names[index][:20]}",
                partial(session.change, "Fit groups", group_column=index, front=None, season=None),
            )
            for index in likely_groups(session.rows)[:1]
        ]

    def _offer_totals(self) -> None:
        """Once for each choice of columns, and only while it holds."""
        session, settings = self._session, self._session.settings
        state = (settings.x, settings.y, settings.source) if dates_repeat(session.points) else None
        if state != self._offered_for or state is None:
            self._offered_for = state
            offers = (
                Offer("Total for each date", partial(self._combine, Combine.SUM)),
                Offer("Mean for each date", partial(self._combine, Combine.MEAN)),
                *self._group_offers(),
            )
            session.notify(Notice(REPEATED_DATES if state else "", offers, topic=_REPEATS))
