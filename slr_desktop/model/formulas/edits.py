"""The edits that make computed columns, and the usual ones that take one click."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from slr_desktop.model.edits import rename_columns
from slr_desktop.model.errors import InputError
from slr_desktop.model.formulas.columns import calculation_of, in_order
from slr_desktop.model.formulas.evaluation import Calculation
from slr_desktop.model.formulas.parsing import parse
from slr_desktop.model.points import Points
from slr_desktop.model.preparation import Formula, written_name
from slr_desktop.model.settings import Settings
from slr_desktop.model.steps import ArrangeColumns, ChangeSettings, Edit
from slr_desktop.model.table import Column, Floats, Kind, Table
from slr_desktop.model.units import split_unit

_BLANK = re.compile(r"(?i)blanks?|blanco|blanc|blindwert|leerwert|bianco|background")
_CELSIUS = re.compile(r"°\s?C\b|℃|(?i:celsius|deg\.? ?C\b)|[(\[]C[)\]]")
_MOST_LABELS = 1000


class Recipe(NamedTuple):
    name: str
    text: str


def free_name(table: Table, wanted: str) -> str:
    return _named_apart(table, [Recipe(wanted, "")])[0].name


def _named_apart(table: Table, recipes: Iterable[Recipe]) -> list[Recipe]:
    """A name that a column or an earlier recipe has gets a number."""
    used, named = {name.casefold() for name in table.names}, []
    for wanted, text in recipes:
        names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
        named.append(Recipe(next(name for name in names if name.casefold() not in used), text))
        used.add(named[-1].name.casefold())
    return named


def checked(
    table: Table, settings: Settings, text: str, column: int
) -> tuple[Formula, Calculation]:
    """The formula for that column, which may be a new one past the last."""
    formula, tree = parse(text, table.names, column)
    others = [each for each in settings.formulas if each.column != column]
    in_order([*others, formula], table.names)
    return formula, calculation_of(table, settings, tree)


def define_column(rows: Points, recipe: Recipe, column: int | None = None) -> Edit:
    """A new column at the end, or a formula for an empty or a computed one."""
    if column is None:
        return Edit("Add a computed column", _appended(rows, [recipe])[0])
    table, settings = rows.table, rows.settings
    formula, _ = checked(table, settings, recipe.text, column)
    old = table.columns[column]
    if not (old.is_computed or old.is_empty):
        raise InputError(f"“{old.name}” holds data. Put the formula in a new column.")
    # A column of its own, so that an undo brings the old one back as it was.
    order: list[int | Column] = list(range(len(table.columns)))
    order[column] = Column(old.name, _unfilled(table))
    formulas = (*(each for each in settings.formulas if each.column != column), formula)
    steps = (ArrangeColumns(order), ChangeSettings(replace(settings, formulas=formulas)))
    return Edit("Change the formula", (*steps, *rename_columns(table, {column: recipe.name}).steps))


def typed_value(table: Table, text: str, column: Column) -> Column:
    """The one cell that a formula of numbers alone, such as =1/298, stands for."""
    formula, tree = parse(text, table.names, len(table.columns))
    if formula.sources:
        raise InputError(f"“{column.name}” holds data. Put the formula in a new column.")
    if column.kind is not Kind.NUMBER:
        raise InputError(f"“{column.name}” holds no numbers, and a formula gives one.")
    cell, calculation = column.blank(1), Calculation(tree, table.blank(1))
    if np.isnan(calculation.at(slice(0, 1), cell.values)).any():
        raise InputError(f"That has no value: {calculation.why_undefined(0)}.")
    return cell


def _unfilled(table: Table) -> Floats:
    """It takes no memory, since the formula's values take its place."""
    return np.broadcast_to(np.nan, len(table))


def _appended(
    rows: Points, recipes: Sequence[Recipe]
) -> tuple[tuple[ArrangeColumns, ChangeSettings], Settings]:
    """Each is made from the columns that are there already, so it is checked on its own."""
    table, formulas, columns = rows.table, list(rows.settings.formulas), list[Column]()
    for index, (name, text) in enumerate(recipes, len(table.columns)):
        if not (name := " ".join(name.split())):
            raise InputError("A column needs a name.")
        if name != free_name(table, name):
            raise InputError(f"Another column is already called “{name}”.")
        formula, calculation = checked(table, rows.settings, text, index)
        formulas.append(formula)
        columns.append(Column(name, _unfilled(table), calculation.kind))
    settings = replace(rows.settings, formulas=tuple(formulas))
    return (
        ArrangeColumns([*range(len(table.columns)), *columns]),
        ChangeSettings(settings),
    ), settings


def put_in_place_of(rows: Points, columns: Sequence[int], recipes: Sequence[Recipe]) -> Edit:
    """New computed columns, which become x or y if the columns that they are made from were."""
    steps, settings = _appended(rows, recipes)
    for column, source in zip(steps[0].order[-len(recipes) :], columns, strict=False):
        if isinstance(column, Column):  # A reading that was left out stays out.
            column.left_out = rows.table.columns[source].left_out
    new = range(len(rows.table.columns), len(rows.table.columns) + len(recipes))
    if list(columns) == [settings.x]:
        settings = settings.with_columns(new[0], settings.y)
    elif tuple(columns) == settings.y_columns:
        settings = replace(settings.with_columns(settings.x, new[0]), replicates=tuple(new[1:]))
    return Edit(f"Compute {recipes[0].name}", (*steps, ChangeSettings(settings)))


def for_each_replicate(rows: Points, formula: Formula, name: str) -> list[Recipe]:
    """Empty unless the formula is made from just one of several replicates."""
    table, readings = rows.table, rows.settings.y_columns
    if len(readings) < 2 or len(used := set(readings) & set(formula.sources)) != 1:
        return []
    (written,), recipes = used, list[Recipe]()
    for place, index in enumerate(readings, 1):
        names = list(table.names)
        old, names[written] = split_unit(names[written])[0], names[index]
        own = name.replace(old, split_unit(names[index])[0]) if old in name else f"{name} {place}"
        recipes.append(Recipe(own, formula.text(names)))
    return _named_apart(table, recipes)


def usual_recipes(rows: Points, columns: Sequence[int]) -> Iterator[tuple[str, list[Recipe]]]:
    """For one column, or for all the replicates alike: a title, and a recipe for each."""
    table = rows.table
    names = [table.columns[index].name for index in columns]

    def each(name_it: str, text: str, unit_as: str = "") -> list[Recipe]:
        recipes = list[Recipe]()
        for name in names:
            bare, unit = split_unit(name)
            is_kept = unit and unit_as and (unit_as == "{}" or unit.lstrip("°").isalpha())
            named = name_it.format(bare) + (f" ({unit_as.format(unit)})" if is_kept else "")
            recipes.append(Recipe(named, text.replace("□", written_name(name), 1)))
        return _named_apart(table, recipes)

    if all(
        map(
            _CELSIUS.search,
            (f"{table.columns[i].name} {table.columns[i].style.unit}" for i in columns),
        )
    ):
        yield "Reciprocal in kelvin", each("1/{} (1/K)", "1/(□ + 273.15)")
    yield "Reciprocal", each("1/{}", "1/□", "1/{}")
    yield "Square", each("{}²", "□^2", "{}²")
    yield "Square root", each("√{}", "sqrt(□)")
    yield "Natural log", each("ln {}", "ln(□)")
    yield "Log to base 10", each("log {}", "log(□)")
    if condition := _blank_rows(rows, columns):
        listed = ", ".join(map(written_name, names))
        pooled = listed if len(names) == 1 else f"({listed})"
        yield "Minus the blank", each("Net {}", f"□ - mean({pooled}, {condition})", "{}")


def ratio_recipes(table: Table, columns: Sequence[int], divisor: int) -> list[Recipe]:
    below, names = table.columns[divisor].name, [table.columns[index].name for index in columns]
    bare, written = split_unit(below)[0], written_name(below)
    return _named_apart(
        table,
        (Recipe(f"{split_unit(e)[0]}/{bare}", f"{written_name(e)}/{written}") for e in names),
    )


def _blank_rows(rows: Points, columns: Sequence[int]) -> str:
    """The condition that picks them: a label such as Blank, or else an x of zero."""
    table, x = rows.table, rows.settings.x
    for column in table.columns:
        if label := next(filter(_BLANK.fullmatch, column.labels[:_MOST_LABELS]), ""):
            return f'{written_name(column.name)} = "{label}"'
    has_zero = (
        x not in columns and table.columns[x].kind is Kind.NUMBER and 0 in table.columns[x].values
    )
    return f"{written_name(table.columns[x].name)} = 0" if has_zero else ""
