"""The offer to export again, once another program has let go of the file."""

from collections.abc import Callable
from functools import partial

from slr_desktop.formats.writing import InUseError
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.session import Session


def attempt(write: Callable[[], object]) -> InUseError | None:
    """The refusal is returned, since a worker would pass on only its message."""
    try:
        write()
    except InUseError as refusal:
        return refusal
    return None


def offer(session: Session, problem: str, label: str, run: Callable[[], object]) -> None:
    """Shows a problem with a button for the way out."""
    session.notify(Notice(problem, (Offer(label, partial(_take, session, run)),), problem=True))


def _take(session: Session, run: Callable[[], object]) -> None:
    with session.refusals_shown():
        run()
