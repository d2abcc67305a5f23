"""Offers back the unsaved work of windows that did not close."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from slr_desktop.model.document import Document
from slr_desktop.ui.files import projects
from slr_desktop.ui.files.recovery_keeper import Claim, RecoveryKeeper, recovery_folder
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.session import Origin, Session

if TYPE_CHECKING:
    from slr_desktop.formats.project import Project
    from slr_desktop.formats.project.recovery import RecoveryCopy

_MOST_SHOWN = 3


class RecoveryOffers(QObject):
    def __init__(
        self, session: Session, keeper: RecoveryKeeper, may_discard: Callable[[], bool]
    ) -> None:
        super().__init__(session)
        self._session, self._keeper, self._may_discard = session, keeper, may_discard
        self._claims: list[Claim] = []
        session.woke.connect(self._look)

    def close(self) -> None:
        """Whatever was not answered is offered again at the next start."""
        while self._claims:
            self._claims.pop().release()

    def _look(self) -> None:
        claims = [Claim(folder) for folder in recovery_folder().glob("*/") if folder.is_dir()]
        self._claims = [claim for claim in claims if claim.held]
        if not self._claims:
            return
        from slr_desktop.formats.project.recovery import PATCH, find_copy

        found = []
        for claim in list(self._claims):
            if copy := find_copy(claim.folder):
                found.append((claim, copy))
            elif not (claim.folder / PATCH).exists():  # One that is there may be a newer version's.
                self._discard(claim)
        found.sort(key=lambda pair: pair[1].time, reverse=True)
        for claim, copy in found[:_MOST_SHOWN]:
            self._offer(claim, copy)

    def _offer(self, claim: Claim, copy: RecoveryCopy) -> None:
        text = (
            f"SLR Desktop stopped with unsaved changes to “{copy.origin.name}”, "
            f"last edited {copy.time:%Y-%m-%d at %H:%M}."
        )
        offers = (
            Offer("Recover", partial(self._recover, claim, copy)),
            Offer("Discard", partial(self._discard, claim)),
        )
        self._session.notify(Notice(text, offers, topic=claim.folder.name))

    def _discard(self, claim: Claim) -> None:
        self._claims.remove(claim)
        claim.discard()

    def _recover(self, claim: Claim, copy: RecoveryCopy) -> None:
        from slr_desktop.formats.project.recovery import recover

        # The offer stands until the work is back, since the reading may be cancelled.
        self._offer(claim, copy)
        self._session.run_task(
            "open",
            f"Recovering {copy.origin.name}",
            lambda _progress: projects.fitted(recover(claim.folder)),
            partial(self._take, claim, copy),
        )

    def _take(self, claim: Claim, copy: RecoveryCopy, opened: tuple[Project, Document]) -> None:
        if self._may_discard():
            name = copy.origin
            projects.show(
                self._session, opened, Origin(name.name, project=name.path, stamp=name.stamp)
            )
            self._session.history.resetClean()
            self._claims.remove(claim)
            self._keeper.adopt(claim)
            self._session.notify(Notice("", topic=claim.folder.name))
