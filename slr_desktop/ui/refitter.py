"""Fits a slow method's line on another thread, so that edits to a large table stay quick."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from slr_desktop.model.document import Document
from slr_desktop.model.result import Result
from slr_desktop.model.snapshot import Snapshot
from slr_desktop.ui.jobs import Worker


class Refitter(QObject):
    finished = Signal()
    """The document's result is no longer pending."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = Worker(self)
        self._worker.refused.connect(self._give_up)
        self._snapshot: Snapshot | None = None

    def follow(self, document: Document) -> None:
        """Call this after every edit, even one that was refused."""
        if not document.result.pending:
            self._worker.cancel()
            self._snapshot = None
        elif not (self._snapshot and self._snapshot.is_current):
            self._snapshot = snapshot = Snapshot(document)
            self._worker.run(partial(snapshot.run, document.catching_up(), "fitted"), self._take)

    def _take(self, result: Result) -> None:
        if self._snapshot is not None:
            self._snapshot.document.caught_up(result)
            self._snapshot = None
            self.finished.emit()

    def _give_up(self, problem: str) -> None:
        if self._snapshot is not None:
            self._take(replace(self._snapshot.result, refusal=problem))
