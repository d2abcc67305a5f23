"""From what is typed in the prediction box to the settings' questions."""

import re
from contextlib import suppress
from dataclasses import replace
from operator import ne

import numpy as np

from slr_desktop.formats import reading
from slr_desktop.model.derivation import column_to_ask
from slr_desktop.model.errors import InputError
from slr_desktop.model.numbers import counted
from slr_desktop.model.questions import Questions, Sample, Typed
from slr_desktop.model.settings import Settings, Weighting
from slr_desktop.model.table import Column, Floats, Kind, Table

_MOST_FAULTS = 3
_MOST_FORMULAS = 200
_COMPARED_ROWS = 5_000


def with_x(table: Table, settings: Settings, text: str) -> Questions:
    column, values, problem = column_to_ask(table, settings), list[float](), ""
    try:
        values = _worked_out(text, column) or reading.read_values(text, column).tolist()
    except InputError as error:
        problem = str(error)
    typed = Typed(text, problem, settings.x, column.name) if text else Typed()
    return replace(settings.questions, predict_at=tuple(values), typed_x=typed)


def _worked_out(text: str, column: Column) -> list[float]:
    """Such as 1/300 or =ln(2), for an x that is a reciprocal or a log. Empty for other text."""
    if column.kind is not Kind.NUMBER or not re.match(r"\s*(?:=|1 ?/ ?[\d(])", text):
        return []
    from slr_desktop.model.formulas.edits import typed_value

    formulas = [each.strip().removeprefix("=") for each in re.split(r";|, ", text) if each.strip()]
    if len(formulas) > _MOST_FORMULAS:
        raise InputError(f"At most {_MOST_FORMULAS} values can be worked out here.")
    return [float(typed_value(Table.empty(), each, column).values[0]) for each in formulas]


def with_samples(table: Table, settings: Settings, text: str) -> Questions:
    from slr_desktop.formats.grid_rows import from_grid_rows
    from slr_desktop.formats.samples import read_samples

    column, samples, faults = table.columns[settings.y], tuple[Sample, ...](), list[str]()
    try:
        samples = read_samples(from_grid_rows(text, table, settings), column, faults)
        problem = _left_out(faults)
    except InputError as error:
        problem = str(error)
    typed = Typed(text, problem, settings.y, column.name) if text else Typed()
    return replace(settings.questions, samples=samples, typed_samples=typed)


def without_readings(asked: Questions) -> Questions:
    """Typed readings belong to the data that they were measured with."""
    return replace(
        asked, samples=(), typed_samples=Typed(), new_weight=None, new_sd=None, typed_new=Typed()
    )


def _left_out(faults: list[str]) -> str:
    if not faults:
        return ""
    named = faults[:_MOST_FAULTS]
    if more := len(faults) - len(named):
        named.append(f"And {more:,} more.")
    return " ".join([f"{counted(len(faults), 'line')} left out.", *named])


def with_new_observation(table: Table, settings: Settings, text: str) -> Questions:
    """Its weight or its standard deviation, whichever the weight column holds."""
    is_sd, value, problem = settings.weighting is Weighting.SD, None, ""
    if settings.weight_column is not None and text.strip():
        what = "The standard deviation" if is_sd else "The weight"
        try:
            value = read_positive(text.strip(), what, table.columns[settings.weight_column])
        except InputError as error:
            problem = str(error)
    weight, sd = (None, value) if is_sd else (value, None)
    return replace(settings.questions, new_weight=weight, new_sd=sd, typed_new=Typed(text, problem))


def read_number(text: str, what: str, like: Column | None = None) -> float:
    """One typed number, written as the numbers in `like` are."""
    column = Column(what, np.zeros(1))
    column.style = column.style if like is None else like.style
    if np.isnan(value := float(reading.read_cells([text], column).values[0])):
        raise InputError(f"{what} must be a number, not “{text[:40]}”.")
    return value


def read_positive(text: str, what: str, like: Column | None = None) -> float:
    with suppress(InputError):
        if (value := read_number(text, what, like)) > 0:
            return value
    raise InputError(f"{what} must be a number above zero, not “{text[:40]}”.")


class ColumnsAsked:
    """The columns that the questions are about, as they are before a change."""

    def __init__(self, table: Table, settings: Settings) -> None:
        x, y = table.columns[settings.x], table.columns[settings.y]
        self._x, self._y = (x.kind, x.style, settings.per_x), (y.kind, y.style)
        self._weighting, self._weight_column = settings.weighting, settings.weight_column
        self._rows, self._y_called = len(table), (settings.y, y.name)
        self._x_called, self._model = (settings.x, x.name), settings.model
        self._weight_name = _name(table, settings.weight_column)
        asked = settings.questions
        is_typed = asked.samples or asked.typed_samples.text
        self._readings = _first_readings(table, settings.y) if is_typed else np.empty(0)

    def are_other_data(self, table: Table, settings: Settings) -> bool:
        """Whether most of the table's readings have given way to others."""
        if len(self._readings) < 2:
            return False
        name = self._y_called[1]
        now = _first_readings(table, table.names.index(name) if name in table.names else settings.y)
        shared = len(np.intersect1d(self._readings, now, assume_unique=True))
        return 2 * shared < min(len(self._readings), len(now)) or not len(now)

    def followed(self, table: Table, settings: Settings) -> Questions:
        """The questions after the change, read again where their column is written otherwise."""
        now, asked = ColumnsAsked(table, settings), settings.questions
        if self.are_other_data(table, settings):
            asked = without_readings(asked)
        # “next 6 months” counts from the last row.
        looks_ahead = now._rows != self._rows and "next" in asked.typed_x.text[:20].lower()
        if asked.typed_x.text and (now._x != self._x or looks_ahead):
            asked = with_x(table, settings, asked.typed_x.text)
        if asked.typed_samples.text and now._y != self._y:
            asked = with_samples(
                table, replace(settings, questions=asked), asked.typed_samples.text
            )
        is_other_x, is_other_y = (
            all(map(ne, *called))
            for called in ((self._x_called, now._x_called), (self._y_called, now._y_called))
        )
        if is_other_y:
            asked = replace(asked, reach=(), shelf_limit=None)
        if is_other_x and all(map(ne, self._y_called, now._x_called)):
            asked = replace(asked, decision_levels=())
        if self._model is not now._model or is_other_x or is_other_y:
            asked = _without_true_line(asked)
        if is_other_x or is_other_y:
            asked = replace(asked, hypothesis=None)
        is_same = self._weight_column == now._weight_column or self._weight_name == now._weight_name
        if not is_same or self._weighting is not now._weighting:
            asked = with_new_observation(table, replace(settings, questions=asked), "")
        was = settings.questions
        return replace(
            asked,
            typed_x=_still_for(asked.typed_x, was.typed_x, table, settings.x),
            typed_samples=_still_for(asked.typed_samples, was.typed_samples, table, settings.y),
        )


def _without_true_line(asked: Questions) -> Questions:
    """Its slope and scatter mean nothing for other columns or another shape."""
    if asked.experiment is None:
        return asked
    return replace(asked, experiment=replace(asked.experiment, true_slope=None, scatter=None))


def _first_readings(table: Table, column: int) -> Floats:
    values = table.columns[column].as_entered(slice(_COMPARED_ROWS))
    return np.unique(values[~np.isnan(values)])


def _name(table: Table, column: int | None) -> str | None:
    return None if column is None else table.columns[column].name


def _still_for(typed: Typed, was: Typed, table: Table, column: int) -> Typed:
    """A question remembers its own column while it is read as another."""
    name = table.columns[column].name
    if not typed.text:
        return typed
    if was.is_for(column, name):
        return replace(typed, column=column, name=name)
    return replace(typed, column=was.column, name=was.name)
