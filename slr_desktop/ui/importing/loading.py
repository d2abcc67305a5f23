"""Reading a source into a document, or finding that the user must choose. No Qt, any thread."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from slr_desktop.formats import columns
from slr_desktop.formats.reading import Reading
from slr_desktop.formats.reading.limits import LimitError
from slr_desktop.formats.reading.plan import EncodingError
from slr_desktop.formats.reading.reader import Reader
from slr_desktop.formats.reuse import Template, source_of
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.fingerprint import fingerprint
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.settings import Settings, Weighting
from slr_desktop.model.snapshot import Snapshot
from slr_desktop.model.source import Source, open_question
from slr_desktop.model.table import Table
from slr_desktop.model.text.wording import sds_taken_off

SHOWN_COLUMNS = 200
HEAD_ROWS = 1000
_QUICK_BYTES = 200_000
_WHOLE_BYTES = 30_000_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class OpenWork:
    """The open work, whose choices a new reading of its source keeps."""

    snapshot: Snapshot

    @property
    def table(self) -> Table:
        return self.snapshot.table

    @property
    def settings(self) -> Settings:
        return self.snapshot.result.settings

    @property
    def source(self) -> Source:
        return self.settings.source or Source()

    def is_still(self, settings: Settings) -> bool:
        return self.snapshot.is_current and settings == self.settings

    def is_y(self, table: Table, column: int) -> bool:
        return self.places(table).get(self.settings.y) == column

    def lost_choices(self, document: Document) -> str:
        """Says which columns that shaped the fit could not be kept; empty if none."""
        was, now, said = self.settings, document.settings, []
        if was.weighting is Weighting.SD and not self.is_y(document.table, now.y):
            said.append(sds_taken_off(self.table.columns[was.y].name))
            was = was.for_another_y()
        roles = [
            (was.weight_column, "the fit is no longer weighted"),
            (was.group_column, "there are no groups"),
            *((each, "the run goes without it") for each in (was.run.columns if was.run else ())),
            *((each.column, "its filter is off") for each in was.filters),
            *(
                (each, "it is no longer a replicate")
                for each in was.replicates
                if self.is_y(document.table, now.y)
            ),
        ]
        said += (
            f"Column “{self.table.columns[old].name}” is gone or has changed kind, so {result}."
            for old, result in roles
            if old is not None and old not in self._kept(document)
        )
        return " ".join(said)

    def _kept(self, document: Document) -> list[int]:
        used = document.settings.used_columns
        return [old for old, new in self.places(document.table).items() if new in used]

    def places(self, table: Table) -> dict[int, int]:
        return columns.places_in(table, self.table, self.source)

    def pair(self, reading: Reading) -> Pair | None:
        places = self.places(reading.table)
        x, y = places.get(self.settings.x, -1), places.get(self.settings.y, -1)
        fittable = min(x, y) >= 0 and all(reading.table.columns[i].fittable for i in (x, y))
        return (x, y) if fittable and x != y else None


@dataclass(frozen=True, eq=False)
class Request:
    reader: Reader
    options: ReadOptions
    verb: str
    """What its undo step and its progress are called."""
    earlier: OpenWork | None = None
    settings: Settings | None = None
    """The choices to start from, where there is nothing `earlier`."""
    like: Template | None = None
    """If the source has its columns, it takes the place of those choices."""

    @property
    def source(self) -> Path | str:
        return self.reader.source

    @property
    def name(self) -> str:
        return self.source.name if isinstance(self.source, Path) else "pasted data"

    @property
    def _size(self) -> int:
        if isinstance(self.source, str):
            return len(self.source)
        try:
            return self.source.stat().st_size
        except OSError:
            return 0  # The reader will say what is wrong.

    @property
    def is_quick(self) -> bool:
        """Packed formats may be far larger than they look."""
        is_text = isinstance(self.source, str) or self.source.suffix.lower() in (".csv", ".txt")
        held = self.earlier and len(self.earlier.table) * len(self.earlier.table.columns)
        return is_text and max(self._size, held or 0) < _QUICK_BYTES

    @property
    def head(self) -> int | None:
        """How many rows to look at first, where that is much quicker than reading them all."""
        is_workbook = isinstance(self.source, Path) and self.source.suffix.lower() in _WORKBOOKS
        return None if is_workbook or self._size < _WHOLE_BYTES else HEAD_ROWS

    def read(self, progress: Progress, max_rows: int | None = None) -> Reading:
        reading, earlier = self.reader.read(self.options, progress, max_rows), self.earlier
        if earlier is None or not earlier.settings.formulas:
            return reading
        return columns.with_computed(
            reading, earlier.table, earlier.settings, earlier.places(reading.table)
        )


@dataclass(frozen=True, eq=False)
class PreviewData:
    """What the preview shows."""

    request: Request
    reading: Reading | None
    rows: list[list[str]]
    """The top of the source as it stands."""
    problem: str = ""


@dataclass(frozen=True, eq=False)
class Loaded:
    request: Request
    document: Document
    drops_edits: bool


def attempt(request: Request, progress: Progress) -> Loaded | PreviewData:
    """The document if nothing needs asking, or else what to ask about. Raises if it is hopeless."""
    earlier = request.earlier
    if request.like:
        # Pasted text is laid out by the clipboard, whatever the old file's separator was.
        with suppress(InputError):
            return Loaded(
                request, request.like.document(request.reader, progress, request.options), False
            )
    try:
        reading = request.read(progress, None if earlier else request.head)
        if reading.is_partial and len(reading.candidates) == 2:
            reading = request.read(progress)
    except LimitError:
        raise
    except InputError as error:
        seen = _preview_data(request, None, error)
        has_digits = any(c.isdigit() for row in seen.rows for cell in row for c in cell[:100])
        if not (has_digits or (earlier and request.reader.sheets)):
            raise
        return seen
    if earlier:
        pair = earlier.pair(reading)
    elif len(reading.candidates) == 2 and not _has_rival(request, reading, progress):
        pair = reading.candidates[0], reading.candidates[1]
    else:
        pair = None
    if pair is None or open_question(reading.plan.notes, pair):
        return _preview_data(request, reading)
    return _loaded(request, reading, pair, progress)


def read_for_preview(request: Request, progress: Progress) -> PreviewData:
    try:
        return _preview_data(request, request.read(progress, request.head))
    except InputError as error:
        return _preview_data(request, None, error)


def finish(seen: PreviewData, names: Sequence[str], progress: Progress) -> Loaded | PreviewData:
    """The document with these as x, y and replicates, unless the other rows raise a question."""
    request, reading = seen.request, seen.reading
    if reading is None or reading.is_partial:
        reading = request.read(progress)
    places = columns.matched([[name] for name in names], reading.table).values()
    usable = [place for place in places if place in reading.candidates]
    if len(usable) < 2 or open_question(reading.plan.notes, usable):
        return replace(seen, reading=reading)
    return _loaded(request, reading, (usable[0], usable[1]), progress, tuple(usable[2:]))


def _preview_data(
    request: Request, reading: Reading | None, problem: InputError | None = None
) -> PreviewData:
    options, rows = request.options, []
    if reading is not None:
        options = replace(options, sheet=reading.plan.options.sheet)
    if isinstance(problem, EncodingError):
        # It reads any bytes, so that the user can see the rows while looking for the right one.
        options = replace(options, encoding="latin-1")
    with suppress(InputError):
        rows = request.reader.rows(options, HEAD_ROWS, SHOWN_COLUMNS)
    return PreviewData(request, reading, rows, str(problem or ""))


def _has_rival(request: Request, reading: Reading, progress: Progress) -> bool:
    """Whether there is another table to choose. Spare sheets with only notes do not count."""
    if len(reading.plan.tables) > 1:
        return True
    for name in reading.plan.sheets:
        if name != reading.plan.options.sheet:
            other = replace(request, options=replace(request.options, sheet=name))
            with suppress(InputError):
                if len(other.read(lambda _share: progress(1.0), HEAD_ROWS).candidates) > 1:
                    return True
    return False


def _loaded(
    request: Request,
    reading: Reading,
    pair: Pair,
    progress: Progress,
    replicates: tuple[int, ...] = (),
) -> Loaded:
    table, earlier = reading.table, request.earlier
    edited = earlier and fingerprint(earlier.table, progress) != earlier.source.fingerprint
    if earlier is None:
        kept = replace(request.settings or Settings(), label_column=columns.label_column(table))
    elif edited and (merged := _with_edits(request, earlier, table, progress)):
        table, kept, edited = merged, earlier.settings, False
    else:
        places = earlier.places(table)
        kept = earlier.settings
        if places.get(kept.x) != pair[0]:
            kept = replace(kept, x_range=None, per_x=None)
        if not earlier.is_y(table, pair[1]):
            kept = replace(kept.for_another_y(), replicates=())
        kept = columns.carried_over(kept, earlier.table, table, places, pair)
        kept = replace(
            kept, formulas=tuple(e for e in kept.formulas if table.columns[e.column].is_computed)
        )
    if earlier is None:
        kept = replace(kept, x=pair[0], y=pair[1], replicates=replicates)
    source = source_of(request.reader, reading, request.options, progress)
    done = replace(request, reader=Reader(request.source), options=source.options)
    settings = replace(kept.with_columns(*pair), source=source)
    return Loaded(done, Document(table, settings), bool(edited))


def _with_edits(
    request: Request, earlier: OpenWork, new: Table, progress: Progress
) -> Table | None:
    """The edited table, if only the rules of some columns change and those have no edits."""
    options, names = request.options, earlier.source.names
    changed = {each.name for each in {*options.columns} ^ {*earlier.source.options.columns}}
    if (
        not changed
        or replace(options, columns=earlier.source.options.columns) != earlier.source.options
    ):
        return None
    before = request.reader.read(earlier.source.options, lambda _share: progress(1.0)).table
    is_in_order = names[: len(before.columns)] == tuple(each.name for each in before.columns)
    if not is_in_order or fingerprint(before) != earlier.source.fingerprint:
        return None
    table = earlier.table.view()
    for index, name in enumerate(names):
        if name in changed:
            was, now = before.columns[index], table.columns[index]
            is_same = np.array_equal(was.values, now.values, equal_nan=True)
            is_used = index in earlier.settings.used_columns and index not in (
                earlier.settings.x,
                earlier.settings.y,
            )
            if is_used or not is_same or was.unreadable != now.unreadable:
                return None
            table.columns[index] = replace(new.columns[index], name=now.name)
    return table
