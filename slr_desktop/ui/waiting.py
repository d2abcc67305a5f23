"""Long work that must end before the window goes on, such as an edit of millions of rows."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog

from slr_desktop.model.errors import Cancelled, Progress
from slr_desktop.ui.jobs import Job, deliveries_held

T = TypeVar("T")
_UNSHOWN_SECONDS = 0.25
_POLL_MS = 15


def wait_for(title: str, work: Callable[[Progress], T], *, can_cancel: bool = True) -> T:
    """The window goes on painting, behind a box with the progress. Raises `Cancelled`."""
    job = Job(work)
    if job.ends_within(_UNSHOWN_SECONDS):
        return job.result()
    box = QProgressDialog("", "Cancel", 0, 100, QApplication.activeWindow())
    box.setObjectName("waiting")
    box.setWindowTitle("Working")
    box.setLabel(_label(title))
    box.setAutoClose(False)
    box.setAutoReset(False)
    box.setWindowModality(Qt.WindowModality.ApplicationModal)
    loop, timer = QEventLoop(), QTimer(box, interval=_POLL_MS)
    if can_cancel:
        box.canceled.connect(job.cancel)
    else:
        box.setCancelButton(None)

    def poll() -> None:
        if job.ends_within(0):
            loop.quit()
        else:
            box.show()  # Also after Esc, since the window must stay closed to edits.
            box.setValue(round(100 * job.share))

    timer.timeout.connect(poll)
    timer.start()
    box.show()
    with deliveries_held():
        loop.exec()
    timer.stop()
    box.reset()  # Otherwise its own timer shows it again, unless it is deleted first.
    box.hide()
    box.deleteLater()
    if job.is_cancelled:
        raise Cancelled
    return job.result()


def _label(title: str) -> QLabel:
    return QLabel(f"{title}…", textFormat=Qt.TextFormat.PlainText)
