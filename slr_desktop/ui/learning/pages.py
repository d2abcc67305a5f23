"""The drawer's teaching pages. Their contents are built when they are first opened."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from slr_desktop.model.text.wording import HIDDEN
from slr_desktop.ui.commands import Commands
from slr_desktop.ui.learning.your_line import YourLine
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named


class _LazyPage(QWidget):
    def build(self) -> QWidget:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            layout = QVBoxLayout(self)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(contents := self.build())
            self.setFocusProxy(contents)
            contents.show()


class WorkingPage(_LazyPage):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        named(self, "working", "Working")
        self._session, self._commands = session, commands

    def text(self) -> str:
        from slr_desktop.model.teaching.working import as_text, why_no_working, working

        if self._session.settings.views.hide_best:
            return HIDDEN
        work = working(self._session.points, self._session.result)
        return why_no_working(self._session.result) if work is None else as_text(work)

    def toPlainText(self) -> str:
        return self.text()

    def build(self) -> QWidget:
        from slr_desktop.ui.learning.working_view import WorkingView

        return WorkingView(self._session, self._commands)


class SurfacePage(_LazyPage):
    def __init__(self, session: Session, commands: Commands, yours: YourLine) -> None:
        super().__init__()
        self._session, self._commands, self._yours = session, commands, yours

    def build(self) -> QWidget:
        from slr_desktop.ui.learning.surface_view import SurfaceView

        view = SurfaceView(self._session, self._yours)
        self._commands.starting.connect(view.cancel_gesture)
        return view
