"""Keeps the drawer folded while the best line is hidden, since its pages would give it away."""

from __future__ import annotations

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from slr_desktop.ui.shell import Shell


class Concealment(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self._shell = shell
        self.on = False
        self._folded: str | None = None
        """The drawer's page, which opens again at the reveal."""
        shell.drawer.turned.connect(self._keep_folded)
        shell.session.replaced.connect(self._forget_page)

    def switch(self, on: bool) -> None:
        shell, self.on = self._shell, on
        shell.data.grid.viewport().update()
        for action in shell.frame.findChildren(QAction):
            if action.objectName().startswith("page-"):
                action.setEnabled(not on)
        self._keep_folded()
        if not on and self._folded is not None:
            shell.drawer.open(self._folded)
            self._folded = None

    def _keep_folded(self) -> None:
        drawer = self._shell.drawer
        if self.on and drawer.current is not None:
            self._folded = drawer.current
            drawer.open(None)

    def _forget_page(self) -> None:
        self._folded = None
