"""Keeps a recovery copy of the window's work for as long as it is unsaved."""

from __future__ import annotations

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from slr_desktop.model.errors import InputError
from slr_desktop.ui.files.preferences import data_folder
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.session import Change, Session

if TYPE_CHECKING:
    from slr_desktop.formats.project.recovery import Journal

_INTERVAL_MS = 300
_TOPIC = "recovery-copy"
# One thread, so that a copy is never removed before its last write has ended.
_WRITER = ThreadPoolExecutor(1, thread_name_prefix="slr-recovery")


def recovery_folder() -> Path:
    return data_folder() / "recovery"


class Claim:
    """One window's hold on a recovery folder. It lapses when its process dies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)
        self.held = self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        rmtree(self.folder, ignore_errors=True)
        self.release()


class RecoveryKeeper(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._journal: Journal | None = None
        self._claims: list[Claim] = []
        """Earlier copies of this work, then the one that is being kept."""
        self._writing: Future[bool] | None = None
        self._behind = self._warned = False
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._catch_up)
        session.edited.connect(self._note)
        session.asked.connect(self._fall_behind)
        session.replaced.connect(self._drop)
        session.history.cleanChanged.connect(self._follow_mark)

    def adopt(self, claim: Claim) -> None:
        """The copy that the work came from stays until this window has made its own."""
        self._claims.insert(0, claim)

    def close(self) -> None:
        self._drop()
        _WRITER.submit(bool).result()

    def _follow_mark(self, clean: bool) -> None:
        if clean:
            self._drop()
        else:
            self._fall_behind()

    def _note(self, change: Change) -> None:
        if self._journal is not None:
            self._journal.note(change.edit)
        self._fall_behind()

    def _fall_behind(self) -> None:
        self._behind = True
        if not self._timer.isActive():
            self._timer.start()

    def _drop(self) -> None:
        self._timer.stop()
        self._journal = self._writing = None
        self._discard(len(self._claims))

    def _discard(self, count: int) -> None:
        for claim in self._claims[:count]:
            _WRITER.submit(claim.discard)
        del self._claims[:count]

    def _catch_up(self) -> None:
        if self._writing is not None:
            if not self._writing.done():
                return
            writing, self._writing = self._writing, None
            self._collect(writing)
        if self._behind and self._session.is_unsaved:
            self._behind = False
            self._write()
        else:
            self._timer.stop()

    def _collect(self, writing: Future[bool]) -> None:
        try:
            complete = writing.result()
        except (InputError, MemoryError) as error:
            if not self._warned:
                text = f"Unsaved work is not protected from a crash, so save it soon. {error}"
                self._session.notify(Notice(text, problem=True, topic=_TOPIC))
            self._warned = True
            return
        if not complete:
            self._behind = True
            return
        self._discard(len(self._claims) - 1)
        if self._warned:
            self._warned = False
            self._session.notify(Notice("", topic=_TOPIC))

    def _write(self) -> None:
        from slr_desktop.formats.project import recovery

        session, origin = self._session, self._session.origin
        if self._journal is None:
            with suppress(OSError):  # The write will fail too, and say why.
                recovery_folder().mkdir(parents=True, exist_ok=True)
            self._claims.append(Claim(recovery_folder() / os.urandom(8).hex()))
            self._journal = recovery.Journal(self._claims[-1].folder, session.document)
        called = recovery.WorkName(origin.title, origin.project, origin.stamp)
        write = self._journal.prepare(called, session.view_state())
        self._writing = _WRITER.submit(write)
