"""From parsed arguments to a document."""

from argparse import Namespace
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from slr_desktop.cli.read_arguments import read_options, with_flags
from slr_desktop.formats.columns import find_column, label_column, listing, require_two_candidates
from slr_desktop.formats.reading import (
    ALL_TABLES,
    Reader,
    Reading,
    notes_about,
    open_question,
    read_values,
)
from slr_desktop.formats.reading.lookup import find_name
from slr_desktop.formats.reading.plan import EncodingError
from slr_desktop.formats.subsets import subset_value
from slr_desktop.model.calibration import Sample
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError
from slr_desktop.model.result import Questions
from slr_desktop.model.settings import Model, Settings, Weighting
from slr_desktop.model.table import Column, Floats, Table


def read(arguments: Namespace) -> Reading:
    """Of several tables, the usual one, unless just one other has the columns that were named."""
    reader, options = Reader(arguments.file), read_options(arguments)
    try:
        reading = reader.read(options)
    except EncodingError as error:
        raise InputError(f"{error} If it is text, name its encoding with --encoding.") from error
    wanted = [name for name in (arguments.x, arguments.y) if name and not name.isdecimal()]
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


def _require_answers(reading: Reading, columns: Collection[int | None]) -> None:
    if question := open_question(reading.plan.notes, columns):
        raise InputError(with_flags(question))


def load(reading: Reading, arguments: Namespace) -> tuple[Document, list[str]]:
    """The document, and notes on how its columns were read."""
    _require_answers(reading, ())
    try:
        settings = _settings(reading, arguments)
    except InputError as error:
        count = len(reading.plan.tables)
        if count == 1 or reading.plan.options.table == ALL_TABLES:
            raise
        hint = f"That is in table {reading.plan.options.table} of {count}; choose with --table."
        raise InputError(f"{error} {hint}") from error
    _require_answers(reading, settings.used_columns)
    document = Document(reading.table, settings)
    x, y = (reading.table.columns[index] for index in (settings.x, settings.y))
    if arguments.new_sd is not None and (arguments.sd is None or arguments.new_weight is not None):
        raise InputError("--new-sd goes with --sd, and takes the place of --new-weight.")
    samples = (Sample("", tuple(_values(texts, y).tolist())) for texts in arguments.inverse)
    asked = _values(arguments.predict, x)
    document.ask(Questions(asked, tuple(samples), arguments.new_weight, arguments.new_sd))
    return document, [note.text for note in notes_about(reading.plan.notes, settings.used_columns)]


def _values(texts: list[str], like: Column) -> Floats:
    return np.concatenate([[], *(read_values(text, like) for text in texts)])


def _settings(reading: Reading, arguments: Namespace) -> Settings:
    table = reading.table
    weighting, weight_column = _weighting(table, arguments)
    subset_column, value = None, 0.0
    if arguments.only is not None:
        name, equals, text = arguments.only.partition("=")
        if not equals:
            raise InputError("--only takes a column and a value, such as --only Species=setosa.")
        subset_column = find_column(table, name)
        _require_answers(reading, [subset_column])
        value = subset_value(table.columns[subset_column], text)
    x, y = _x_and_y(reading, arguments, {weight_column, subset_column})
    return Settings(
        x=x,
        y=y,
        level=arguments.level,
        alpha=arguments.alpha,
        model=Model(arguments.model),
        through_origin=arguments.origin,
        weighting=weighting,
        weight_column=weight_column,
        label_column=label_column(table),
        subset_column=subset_column,
        subset_value=value,
    )


def _weighting(table: Table, arguments: Namespace) -> tuple[Weighting, int | None]:
    if arguments.sd is not None:
        return Weighting.SD, find_column(table, arguments.sd)
    if arguments.weights is None:
        return Weighting.NONE, None
    formula = arguments.weights.replace("²", "^2").replace(" ", "").lower()
    if formula in (Weighting.INVERSE_X, Weighting.INVERSE_X_SQUARED):
        return Weighting(formula), None
    return Weighting.COLUMN, find_column(table, arguments.weights)


def _x_and_y(reading: Reading, arguments: Namespace, taken: set[int | None]) -> tuple[int, int]:
    table = reading.table
    x, y = (
        None if name is None else find_column(table, name) for name in (arguments.x, arguments.y)
    )
    if x is not None and y is not None:
        return x, y
    require_two_candidates(reading)
    free = [index for index in reading.candidates if index not in {x, y} | taken]
    if len(free) != [x, y].count(None):
        raise InputError(
            f"Choose the columns with --x and --y: {listing(table, reading.candidates)}."
        )
    return free[0] if x is None else x, free[-1] if y is None else y
