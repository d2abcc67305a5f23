"""The built-in examples."""

import json
import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from slr_desktop.assets import resource
from slr_desktop.formats.questions import with_x
from slr_desktop.model.document import Document
from slr_desktop.model.questions import Questions, Typed
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Column, Kind, Period, Style, Table


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    hint: str
    """One thing to try."""
    group: int
    columns: dict[str, list[float | None] | list[str]]
    predict_at: list[float] | str
    formulas: dict[str, str] = field(default_factory=dict)
    """By their names, computed columns that take the place of x and y."""

    def document(self) -> Document:
        columns = [_column(name, values) for name, values in self.columns.items()]
        table = Table.of(columns)
        document = Document(table, Settings(questions=self._asked(table), task=self.hint))
        for source, (name, text) in enumerate(self.formulas.items()):
            from slr_desktop.model.formulas.edits import Recipe, put_in_place_of

            document.apply(put_in_place_of(document.rows, [source], [Recipe(name, text)]))
        return document

    def _asked(self, table: Table) -> Questions:
        if isinstance(self.predict_at, str):
            return with_x(table, Settings(), self.predict_at)
        typed = Typed(", ".join(map(str, self.predict_at)), name=table.names[0])
        return Questions(tuple(map(float, self.predict_at)), typed_x=typed)


def _column(name: str, values: list[float | None] | list[str]) -> Column:
    if not (labels := list(dict.fromkeys(each for each in values if isinstance(each, str)))):
        return Column(name, np.array(values, float))
    if re.fullmatch(r"\d{4}-\d\d", labels[0]):
        seconds = np.array(values, "M8[s]").astype(float)
        return Column(name, seconds, Kind.DATE, Style(period=Period.MONTH))
    codes = [labels.index(str(each)) for each in values]
    return Column(name, np.array(codes, float), Kind.TEXT, labels=labels)


@cache
def examples() -> list[Example]:
    """The first is the one shown at the start."""
    entries = json.loads(resource("examples.json").read_text(encoding="utf-8"))
    return [Example(**entry) for entry in entries]
