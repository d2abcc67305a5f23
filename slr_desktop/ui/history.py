"""The edits that can be undone, and whether they amount to unsaved work."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from PySide6.QtGui import QUndoCommand, QUndoStack

from slr_desktop.model.steps import Edit


class Step(QUndoCommand):
    """An edit that has already been made. It holds whichever edit goes the other way."""

    def __init__(self, inverse: Edit, replay: Callable[[Edit], Edit], continued: bool) -> None:
        super().__init__(inverse.name)
        self._edit, self._replay, self._continued = inverse, replay, continued
        self._made = True
        self.refits = self.only_views = False

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not (isinstance(other, Step) and other._continued and other.text() == self.text()):
            return False
        self._edit = Edit(self._edit.name, other._edit.steps + self._edit.steps)
        return True

    def undo(self) -> None:
        self._edit, self._made = self._replay(self._edit), False

    def redo(self) -> None:
        if not self._made:
            self._edit, self._made = self._replay(self._edit), True


class History(QUndoStack):
    @property
    def has_work(self) -> bool:
        """Whether more than views were switched since it was clean."""
        saved = self.cleanIndex()
        return saved < 0 or not all(step.only_views for step in self._steps_since(saved))

    @property
    def has_refitted(self) -> bool:
        return any(step.refits for step in self._steps_since(0))

    def _steps_since(self, place: int) -> list[Step]:
        places = range(*sorted((place, self.index())))
        return [cast(Step, self.command(each)) for each in places]
