"""Where a table came from, how it was read, and what the reader had to say."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from slr_desktop.model.read_options import ColumnOptions, ReadOptions


@dataclass(frozen=True)
class Choice:
    """The window shows it as a button, and the command line as options."""

    label: str
    change: ReadOptions


def choice(label: str, column: str | None = None, **options: Any) -> Choice:
    if column is None:
        return Choice(label, ReadOptions(**options))
    return Choice(label, ReadOptions(columns=(ColumnOptions(column, **options),)))


class Level(StrEnum):
    REMARK = "remark"
    CAUTION = "caution"
    QUESTION = "question"  # No fit may rest on what it is about until it is answered.


@dataclass(frozen=True)
class Note:
    text: str
    choices: tuple[Choice, ...] = ()
    level: Level = Level.REMARK
    column: int | None = None
    """None if it is about the whole table."""


def notes_about(notes: Iterable[Note], columns: Collection[int | None]) -> list[Note]:
    """Those that bear on a fit of these columns, the weightiest first."""
    bearing = [note for note in notes if note.column is None or note.column in columns]
    return sorted(bearing, key=lambda note: -list(Level).index(note.level))


def open_question(notes: Iterable[Note], columns: Collection[int | None]) -> Note | None:
    return next((n for n in notes_about(notes, columns) if n.level is Level.QUESTION), None)


@dataclass(frozen=True)
class Source:
    name: str = ""
    """The file's; empty for pasted text."""
    path: str | None = None
    """None where the file's place is not known."""
    pasted: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    """Those that the user set."""
    names: tuple[str | None, ...] = ()
    """For each column its name in the source, which outlasts a renaming; None if it was added."""
    notes: tuple[Note, ...] = ()
    fingerprint: str = ""
    """Of the table as it was read, to tell whether it has been edited since."""

    checksum: str = ""
    """The file's SHA-256 when it was read."""

    @property
    def can_be_read_again(self) -> bool:
        return bool(self.name or self.pasted)

    def name_of(self, column: int) -> str | None:
        return self.names[column] if column < len(self.names) else None
