"""What happens at an unexpected exception: it is logged and told, and the work stays open."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal

from slr_desktop import __version__
from slr_desktop.ui.files.preferences import data_folder
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.session import Session

_MOST_LOG_BYTES = 2**20


class ExceptionHook(QObject):
    _caught = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._last = session, ""
        # Queued, since the exception may have come from the middle of a paint.
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        session.edited.connect(self._forget)

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        # A fault in painting would otherwise be set off again by its own notice.
        if details == self._last:
            return
        self._last = details
        sys.__excepthook__(kind, error, trace)
        log, where = data_folder() / "errors.log", ""
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            if log.exists() and log.stat().st_size > _MOST_LOG_BYTES:
                log.replace(log.with_suffix(".old"))
            with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(
                    f"{datetime.now():%Y-%m-%d %H:%M:%S}, version {__version__}\n{details}\n"
                )
            where = f" The details are in {log}."
        self._caught.emit(
            f"Something went wrong ({kind.__name__}). Your work is still open.{where}"
        )

    def _forget(self) -> None:
        self._last = ""

    def _tell(self, text: str) -> None:
        self._session.notify(Notice(text, problem=True, topic="exception"))
