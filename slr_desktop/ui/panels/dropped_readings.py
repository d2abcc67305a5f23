"""Says when typed samples went with the data that they were typed for, and offers them back."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from slr_desktop.formats.questions import with_samples
from slr_desktop.model.numbers import counted
from slr_desktop.model.questions import Questions
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.session import Session

_TOPIC = "dropped-readings"


class DroppedReadings(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        session.settled.connect(self._withdraw)
        session.data_changed_under.connect(self._tell)

    def _withdraw(self) -> None:
        self._session.notify(Notice("", topic=_TOPIC))

    def _tell(self, was: Questions) -> None:
        if was.samples and not self._session.settings.questions.samples:
            count = counted(len(was.samples), "typed sample")
            text = f"Took off {count}, since readings belong to the data that they were typed for."
            offer = Offer("Keep them", partial(self._put_back, was))
            self._session.notify(Notice(text, (offer,), topic=_TOPIC))

    def _put_back(self, was: Questions) -> None:
        session = self._session
        asked = replace(session.settings.questions, samples=was.samples)
        if text := was.typed_samples.text:
            asked = with_samples(session.table, session.settings, text)
        session.change("Keep the typed samples", questions=asked)
