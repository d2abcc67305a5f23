"""Your line: where it is while it is dragged, and its moves as edits of the settings."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from slr_desktop.model import edits
from slr_desktop.model.presentation import PlacedLine
from slr_desktop.model.teaching.guess import Guess, as_placed, first_guess, placed_line
from slr_desktop.ui.session import Session


class YourLine(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.moving = False
        self._lent = False
        """It is shown only for the error surface, and has not been touched."""
        self._dragged: list[PlacedLine] = []
        self._guesses: list[PlacedLine] = []
        """Where it starts on each scale. They are kept, so that it holds still as the data move."""
        session.replaced.connect(self._start_afresh)
        session.settled.connect(self.cancel)

    @property
    def on(self) -> bool:
        return self._session.settings.views.your_line or self._lent or bool(self._dragged)

    @property
    def line(self) -> Guess:
        session = self._session
        lines = (*self._dragged, *session.settings.your_lines, *self._guesses)
        if (line := placed_line(session.result, lines)) is None:
            self._guesses.append(as_placed(session.result, first_guess(session.document.result)))
            return self.line
        return line

    def _start_afresh(self) -> None:
        self._guesses, self._lent = [], False

    def lend(self, on: bool) -> None:
        if on != self._lent:
            self._lent = on
            self.changed.emit()

    def place(self, line: Guess, *, continued: bool = False) -> bool:
        """Switch it on there, as one undo step or, if `continued`, as part of the last."""
        self.grab()
        self.drag_to(line)
        return self.drop(continued=continued)

    def grab(self) -> None:
        self.moving, self._dragged = True, []

    def drag_to(self, line: Guess) -> None:
        if self.moving and line.usable:
            self._dragged = [as_placed(self._session.result, line)]
            self.changed.emit()

    def drop(self, *, continued: bool = False) -> bool:
        """Returns whether it has moved."""
        settings, placed = self._session.settings, self._dragged
        others = [
            old for old in settings.your_lines if all(old.place != new.place for new in placed)
        ]
        views = replace(settings.views, your_line=True) if placed else settings.views
        move = edits.change_settings(
            settings, "Move your line", your_lines=(*others, *placed), views=views
        )
        self._lent = self._lent and not placed
        self._session.apply(move, continued=continued)
        self.cancel()
        return bool(move.steps)

    def cancel(self) -> None:
        self.moving, self._dragged = False, []
        self.changed.emit()
