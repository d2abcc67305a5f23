"""Presentation mode: large type, which the marks follow, and more room for the plot."""

from __future__ import annotations

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QToolBar

from slr_desktop.ui.commands import Command
from slr_desktop.ui.shell import Shell
from slr_desktop.ui.theme import scaled_font

_SCALE = 1.5
_LEAST_PLOT_SHARE = 0.5
"""Of the window's width. The table makes way if the plot would get less."""


class Presenting(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self._shell = shell
        self.on = False
        self._usual_font = QApplication.font()
        self._usual_widths: list[int] = []
        shell.commands.add(
            Command("present", "&Presentation mode", self._switch, "View", 7, "F11", False),
            Command("show-table", "&Data table", self._show_table, "View", 7, switch=True),
        )
        shell.session.remember("presenting", self._state, self._restore)

    def _state(self) -> bool:
        return self.on

    def _restore(self, on: object) -> None:
        # Opening another example in the middle of a lesson must not end the presentation.
        if on is True and not self.on:
            self._switch(True)

    def _switch(self, on: bool) -> None:
        shell, self.on = self._shell, on
        shell.commands["present"].setChecked(on)
        if on:
            self._show_table(True)
            self._usual_font, self._usual_widths = QApplication.font(), shell.splitter.sizes()
        scale = _SCALE if on else 1
        table, _, side = (round(scale * width) for width in self._usual_widths)
        whole = shell.splitter.width()
        side = min(side, round(0.38 * whole)) if on else side
        crowded = on and whole - table - side < _LEAST_PLOT_SHARE * whole
        self._show_table(not crowded)
        for toolbar in shell.frame.findChildren(QToolBar):
            toolbar.setVisible(not on)
        QApplication.setFont(scaled_font(self._usual_font, scale))
        shell.splitter.setSizes([table, whole - side - (0 if crowded else table), side])
        if on:
            shell.session.told.emit("F11 ends the presentation.")

    def _show_table(self, shown: bool) -> None:
        shell = self._shell
        shell.commands["show-table"].setChecked(shown)
        if not shown and shell.data.isAncestorOf(shell.frame.focusWidget()):
            shell.plot.setFocus()
        shell.data.setVisible(shown)
