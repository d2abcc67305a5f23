"""From the file that is named to a document."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slr_desktop.cli.preparing import prepared
from slr_desktop.cli.read_arguments import read_options, with_flags
from slr_desktop.cli.recipe import group_column, overridden, weight_choices
from slr_desktop.formats.columns import find_column, label_column, listing, require_two_candidates
from slr_desktop.formats.reading import Reading
from slr_desktop.formats.reading.lookup import find_name
from slr_desktop.formats.reading.plan import EncodingError
from slr_desktop.formats.reading.reader import Reader
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError
from slr_desktop.model.read_options import ALL_TABLES, ReadOptions
from slr_desktop.model.settings import Settings
from slr_desktop.model.source import Note, Source, open_question
from slr_desktop.model.table import Table

if TYPE_CHECKING:
    from slr_desktop.formats.reuse import Template


def load(
    path: Path, arguments: Namespace, like: Template | None = None
) -> tuple[Document, dict[str, Any]]:
    """The document, and the window's layout if it was saved with one."""
    if path.suffix.lower() == ".slr":
        if like:
            raise InputError("--like puts a project’s settings on a table, not on a project.")
        return _load_project(path, arguments)
    if like:
        options = like.options.changed_by(read_options(arguments))
        table, saved = like.applied(Reader(path), options)
        return _overridden_document(table, saved, arguments, with_flags), {}
    reading = read(reader := Reader(path), arguments)
    table, notes = reading.table, reading.plan.notes
    _require_answers(notes, ())
    try:
        _require_answers(
            notes, [find_column(table, each.partition("=")[0]) for each in arguments.only]
        )
        chosen = prepared(table, (), arguments) | weight_choices(table, arguments)
        taken = {
            chosen.get("weight_column"),
            group_column(table, arguments),
            arguments.x_sd and find_column(table, arguments.x_sd),
            *(each.column for each in chosen.get("filters", ())),
        }
        x, y = _x_and_y(reading, arguments, taken)
    except InputError as error:
        count, number = len(reading.plan.tables), reading.plan.options.table
        if count == 1 or number == ALL_TABLES:
            raise
        hint = f"That is in table {number} of {count}; choose with --table."
        raise InputError(f"{error} {hint}") from error
    source = Source(path.name, str(path), notes=notes)
    settings = Settings(x, y, label_column=label_column(table), source=source, **chosen)
    settings = overridden(table, settings, arguments)
    _require_answers(notes, settings.used_columns)
    if settings.run or arguments.export or len(arguments.files) > 1:
        from slr_desktop.formats.reuse import source_of

        # The checksum costs a pass over the file, so a plain fit goes without.
        settings = replace(settings, source=source_of(reader, reading, read_options(arguments)))
    return Document(table, settings), {}


def _load_project(path: Path, arguments: Namespace) -> tuple[Document, dict[str, Any]]:
    from slr_desktop.formats.project import read_project

    if read_options(arguments) != ReadOptions():
        raise InputError(
            "A project holds its table already, so the options for reading do not apply."
        )

    def asking(question: Note) -> str:
        return f"{question.text} Open the project in the window to answer that."

    project = read_project(path)
    return _overridden_document(project.table, project.settings, arguments, asking), project.view


def _overridden_document(
    table: Table, saved: Settings, arguments: Namespace, asking: Callable[[Note], str]
) -> Document:
    settings = replace(saved, **prepared(table, saved.formulas, arguments))
    settings = overridden(table, settings, arguments)
    if question := open_question(settings.notes, settings.used_columns):
        raise InputError(asking(question))
    return Document(table, settings)


def template_of(path: Path) -> Template:
    from slr_desktop.formats.project import read_project
    from slr_desktop.formats.reuse import Template

    project = read_project(path)
    return Template.of(project.table, project.settings)


def _require_answers(notes: Iterable[Note], columns: Collection[int]) -> None:
    if question := open_question(notes, columns):
        raise InputError(with_flags(question))


def read(reader: Reader, arguments: Namespace) -> Reading:
    """Of several tables, the usual one, unless just one other has the columns that were named."""
    options = read_options(arguments)
    try:
        reading = reader.read(options)
    except EncodingError as error:
        raise InputError(f"{error} If it is text, name its encoding with --encoding.") from error
    computed = [option.partition("=")[0].strip() for option in arguments.column]
    named = (arguments.x, *arguments.y)
    wanted = [name for name in named if name and not name.isdecimal() and name not in computed]
    tables = reading.plan.tables
    fitting = [number for number, each in enumerate(tables, 1) if _has_all(each.names, wanted)]
    if options.table is None and len(fitting) == 1 and fitting != [reading.plan.options.table]:
        other = reader.read(replace(options, table=fitting[0]))
        reading = reading if open_question(reading.plan.notes, ()) else other
    for column in options.columns:
        find_column(reading.table, column.name)
    return reading


def _has_all(names: Sequence[str], wanted: list[str]) -> bool:
    try:
        return all(find_name(names, name) >= 0 for name in wanted)
    except InputError:
        return False


def _x_and_y(reading: Reading, arguments: Namespace, taken: set[int | None]) -> tuple[int, int]:
    table = reading.table
    x = None if arguments.x is None else find_column(table, arguments.x)
    readings = [find_column(table, name) for name in arguments.y]
    y, taken = next(iter(readings), None), taken | set(readings[1:])
    if x is not None and y is not None:
        return x, y
    require_two_candidates(reading)
    free = [index for index in reading.candidates if index not in {x, y} | taken]
    # With a computed column, leaving it out of the fit is hardly what was meant.
    if len(free) != [x, y].count(None) or (arguments.column and x is None and y is None):
        computed = [index for index, each in enumerate(table.columns) if each.is_computed]
        offered = listing(table, [*reading.candidates, *computed])
        raise InputError(f"Choose the columns with --x and --y: {offered}.")
    return free[0] if x is None else x, free[-1] if y is None else y
