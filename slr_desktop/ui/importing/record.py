"""What is remembered of the reading that the open table came from."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from slr_desktop.formats.project_json import decoded
from slr_desktop.formats.reading import Note
from slr_desktop.model.fingerprint import fingerprint
from slr_desktop.model.steps import Edit, ReplaceTable
from slr_desktop.model.table import Table
from slr_desktop.ui.session import Change, Origin, Session

VIEW_KEY = "import"
_MOST_PASTED_SAVED = 200_000


@dataclass(frozen=True)
class Record:
    fingerprint: str = ""
    """Of the table as it was read, to tell whether it has been edited since."""
    names: tuple[str, ...] = ()
    """The columns' names in the source, which outlast a renaming."""
    notes: tuple[Note, ...] = ()
    pasted: str | None = None


class Records(QObject):
    """Keeps the record and the session's origin with their table, through undo and redo."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._table = session, session.table
        self.current = Record()
        # The undo history holds the tables that may come back, so these go when it lets go.
        self._away: WeakKeyDictionary[Table, tuple[Origin, Record]] = WeakKeyDictionary()
        session.edited.connect(self._follow)
        session.remember(VIEW_KEY, self._state, self._restore)

    def replace_table(self, edit: Edit, origin: Origin, record: Record) -> bool:
        for step in edit.steps:
            if isinstance(step, ReplaceTable):
                self._away[step.table] = origin, record
        return self._session.apply(edit)

    def _follow(self, change: Change) -> None:
        session = self._session
        left, self._table = self._table, session.table
        if any(isinstance(step, ReplaceTable) for step in change.edit.steps):
            now = self._away[left] = session.origin, self.current
            origin, self.current = self._away.pop(session.table, now)
            if project := session.origin.project:
                origin = replace(origin, title=session.origin.title, project=project, example=False)
            session.origin = origin
            self.changed.emit()

    def _state(self) -> dict[str, Any] | None:
        record = self.current
        if not record.fingerprint:
            return None
        # A note's button needs the pasted text, but rows that were since deleted must not be saved.
        is_needed = record.pasted and len(record.pasted) < _MOST_PASTED_SAVED
        is_needed = is_needed and any(note.choices for note in record.notes)
        if not (is_needed and fingerprint(self._session.table) == record.fingerprint):
            record = replace(record, pasted=None)
        return asdict(record)

    def _restore(self, state: Record | dict[str, Any] | None) -> None:
        self._table = self._session.table
        self.current = state if isinstance(state, Record) else Record()
        if isinstance(state, dict):
            # Without a record the table counts as edited, so Reload asks first.
            with suppress(ValueError):
                self.current = decoded(Record, state)
        self.changed.emit()
