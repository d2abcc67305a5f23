"""What the window tells the user in place, and the buttons that go with it."""

from collections.abc import Callable
from typing import NamedTuple


class Offer(NamedTuple):
    label: str
    run: Callable[[], object]


class Notice(NamedTuple):
    """A message shown in place. It replaces the last one on its topic; empty text removes it."""

    text: str
    offers: tuple[Offer, ...] = ()
    problem: bool = False
    topic: str = ""
    """A notice without a topic goes away at the next edit; the others stay until dismissed."""
