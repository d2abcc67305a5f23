"""The reader's notes as notices, each with its buttons."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from PySide6.QtCore import QObject

from slr_desktop.model.numbers import counted
from slr_desktop.model.source import Choice, Level, Note, notes_about
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.session import Session

Answer = Callable[[Note, Choice], object]

_MOST_ROWS = 4
_MOST_JOINED = 6


def notices_of(notes: Iterable[Note], used: Collection[int], answer: Answer) -> list[Notice]:
    """A row for each note that has buttons or weight, and one row for all the others."""
    notices: list[Notice] = []
    plain = []
    for note in notes_about(notes, used):
        is_problem = note.level is not Level.REMARK
        if (note.choices or is_problem) and len(notices) < _MOST_ROWS:
            offers = tuple(Offer(each.label, partial(answer, note, each)) for each in note.choices)
            notices.append(Notice(note.text, offers, is_problem, f"import {note.text}"))
        else:
            plain.append(note.text)
    if (more := len(plain) - _MOST_JOINED) > 0:
        plain[_MOST_JOINED:] = [f"And {counted(more, 'more note')}."]
    text = " ".join(plain)
    return [*notices, Notice(text, topic=f"import {text}")] if plain else notices


class Remarks(QObject):
    def __init__(self, session: Session, answer: Answer) -> None:
        super().__init__(session)
        self._session, self._answer = session, answer
        self._sent: set[str] = set()
        session.source_changed.connect(self._start_afresh)
        session.edited.connect(self._refresh)

    def _start_afresh(self) -> None:
        self._withdraw(self._sent)
        self._refresh()

    def _refresh(self) -> None:
        """A notice is sent only once, so one that was dismissed stays away."""
        settings = self._session.settings
        notices = notices_of(settings.notes, settings.used_columns, self._take)
        self._withdraw(self._sent - {notice.topic for notice in notices})
        for notice in notices:
            if notice.topic not in self._sent:
                self._sent.add(notice.topic)
                self._session.notify(notice)

    def _withdraw(self, topics: set[str]) -> None:
        for topic in topics:
            self._session.notify(Notice("", topic=topic))
        self._sent = self._sent - topics

    def _take(self, note: Note, choice: Choice) -> None:
        self._answer(note, choice)
        # The buttons stay until the answer has gone through.
        self._start_afresh()
