"""A project's settings on other data. Columns go by name, and no value of the old run stays."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from slr_desktop.formats import columns
from slr_desktop.formats.questions import with_x, without_readings
from slr_desktop.formats.reading import Reading
from slr_desktop.formats.reading.reader import Reader
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError, Progress, no_progress
from slr_desktop.model.fingerprint import fingerprint
from slr_desktop.model.numbers import listed
from slr_desktop.model.points import Points
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.settings import Settings
from slr_desktop.model.source import Note, Source, open_question
from slr_desktop.model.table import NO_ROWS, Kind, Table

MOST_FILES = 1_000


def source_of(
    reader: Reader, reading: Reading, options: ReadOptions, progress: Progress = no_progress
) -> Source:
    place = reader.source
    return replace(
        Source(place.name, str(place)) if isinstance(place, Path) else Source(pasted=place),
        # The sheet is named from now on, so that Reload cannot wander to another.
        options=replace(options, sheet=reading.plan.options.sheet),
        names=tuple(None if each.is_computed else each.name for each in reading.table.columns),
        notes=reading.plan.notes,
        fingerprint=fingerprint(reading.table, progress),
        checksum=reader.checksum(),
    )


@dataclass(frozen=True, eq=False)
class Template:
    headings: Table
    """The columns, with no rows."""
    settings: Settings

    @classmethod
    def of(cls, table: Table, settings: Settings) -> Template:
        asked = without_readings(settings.questions)
        kept = replace(
            settings,
            questions=asked,
            front=None,
            your_lines=(),
            report=replace(settings.report, note=""),
            figure=replace(settings.figure, title=""),
        )
        return cls(table.take(NO_ROWS), kept)

    @property
    def options(self) -> ReadOptions:
        """Those that pick single rows belong to the old file."""
        options = self.settings.source.options if self.settings.source else ReadOptions()
        return replace(options, last_row=None, keep_rows=(), skip_rows=())

    def applied(
        self, reader: Reader, options: ReadOptions, progress: Progress = no_progress
    ) -> tuple[Table, Settings]:
        """Raises `InputError` where a column that the result rests on is missing."""
        old, was = self.headings, self.settings
        reading, options = _read(reader, options, progress)
        if was.formulas:
            found = columns.places_in(reading.table, old, was.source)
            reading = columns.with_computed(reading, old, was, found)
        table, places = reading.table, columns.places_in(reading.table, old, was.source)
        self._require_columns(table, places)
        settings = columns.carried_over(was, old, table, places, (places[was.x], places[was.y]))
        settings = replace(
            settings,
            formulas=tuple(e for e in settings.formulas if table.columns[e.column].is_computed),
            source=source_of(reader, reading, options, progress),
        )
        if settings.run and settings.run.dilution_column is None:
            from slr_desktop.model.lab.recognising import suggested_run

            # A column of dilutions that is new this time must not be passed over.
            new = suggested_run(Points(table, settings)).dilution_column
            if new not in places.values():
                settings = replace(settings, run=replace(settings.run, dilution_column=new))
        if text := settings.questions.typed_x.text:
            settings = replace(settings, questions=with_x(table, settings, text))
        return table, settings

    def document(
        self, reader: Reader, progress: Progress, options: ReadOptions | None = None
    ) -> Document:
        table, settings = self.applied(reader, options or self.options, progress)
        if question := open_question(settings.notes, settings.used_columns):
            raise InputError(f"{question.text} Open it by itself to answer that.")
        return Document(table, settings)

    def _require_columns(self, table: Table, places: dict[int, int]) -> None:
        old, was = self.headings.columns, self.settings
        if missing := [i for i in was.used_columns if i not in places and not old[i].is_computed]:
            names = listed([f"“{old[index].name}”" for index in missing[:4]], len(missing))
            present = columns.listing(table, list(range(len(table.columns))))
            raise InputError(f"There is no column {names}. The columns are {present}.")
        any_kind = (was.run.name_column, was.run.dilution_column) if was.run else ()
        for index in (each for each in was.used_columns if each not in any_kind):
            new, kind = table.columns[places[index]], old[index].kind
            if new.kind is not kind:
                now, before = (f"{k}" if k is Kind.TEXT else f"{k}s" for k in (new.kind, kind))
                raise InputError(
                    f"Column “{new.name}” holds {now}, and the settings need {before}."
                )


def _read(reader: Reader, options: ReadOptions, progress: Progress) -> tuple[Reading, ReadOptions]:
    """The sheet of the same name if there is one, and otherwise the usual one."""
    try:
        reading = reader.read(options, progress)
    except InputError:
        if not reader.sheets or options.sheet in (None, *reader.sheets):
            raise
        return _read(reader, replace(options, sheet=None), progress)
    if options.sheet is not None and len(reader.sheets) > 1:
        note = Note(f"Read sheet “{options.sheet}”, one of {len(reader.sheets)}, as before.")
        reading = replace(reading, plan=replace(reading.plan, notes=(note, *reading.plan.notes)))
    return reading, options
