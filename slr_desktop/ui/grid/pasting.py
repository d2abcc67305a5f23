"""Pasting a block of cells into the grid."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QGuiApplication

from slr_desktop.formats import reading
from slr_desktop.model import edits
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.numbers import counted, row_list
from slr_desktop.model.steps import Edit
from slr_desktop.model.table import Column, Kind, Rows, Style
from slr_desktop.ui.grid.clipboard import OWN_CELLS
from slr_desktop.ui.grid.model import FIRST_DATA
from slr_desktop.ui.grid.view import DataGrid
from slr_desktop.ui.notice import Notice, Offer

_QUICK_CHARACTERS = 100_000


class _Target(NamedTuple):
    columns: list[Column]
    places: range
    """The selected rows, as the grid shows them."""
    across: range
    """The selected columns of the table."""
    whole_rows: bool
    """The rows were selected on the plot."""
    replaceable: bool
    """Whether the table holds nothing of the user's."""
    own_decimal: str
    """Of text that the grid copied itself, which has no names and leaves nothing to guess."""

    source_width: int
    """How many columns the table had when it was read; more than it has if it was typed."""

    def read(self, texts: Sequence[str], index: int) -> Column:
        column = self.columns[index] if index < len(self.columns) else Column("", np.empty(0))
        if not self.own_decimal or column.kind is not Kind.NUMBER:
            return reading.read_cells(texts, column)
        plain = [
            text.replace(self.own_decimal, ".") if text[-1:].isdigit() else text for text in texts
        ]
        cells = reading.read_cells(plain, replace(column, style=Style(decimal=".")))
        return replace(cells, style=column.style) if cells.kind is column.kind else cells


class _Block(NamedTuple):
    names: dict[int, str]
    cells: dict[int, Column]
    repeated: bool
    """One value was pasted into every selected cell."""


class Paster:
    def __init__(self, grid: DataGrid, paste_table: Callable[[str], None]) -> None:
        """`paste_table` takes text that is to replace the whole table."""
        self._grid, self._session, self._paste_table = grid, grid.session, paste_table

    def paste(self) -> None:
        session, content = self._session, QGuiApplication.clipboard().mimeData()
        text = QGuiApplication.clipboard().text()
        own = bytes(content.data(OWN_CELLS).data()).decode(errors="replace") if text else ""
        table, (places, columns) = session.table.view(), self._grid.blocks()[0]
        first = max(columns.start - FIRST_DATA, 0)
        across = range(first, max(min(columns.stop - FIRST_DATA, len(table.columns)), first + 1))
        places = places[: max(len(table) - places.start, 1)]
        whole_rows = len(session.selection) > 0 and not self._grid.selected_blocks()
        untouched = session.origin.example and session.is_as_loaded and not own
        source = session.settings.source
        source_width = len(list(filter(None, source.names))) if source else len(table.columns) + 1
        target = _Target(
            table.columns,
            places,
            across,
            whole_rows,
            untouched or not len(table),
            own,
            source_width,
        )
        work = partial(_read, text, target)
        done = session.if_unchanged(partial(self._write, text, places.start), "pasted")
        session.run_task("paste", "Pasting", work, done, quick=len(text) <= _QUICK_CHARACTERS)

    def _write(self, text: str, top: int, block: _Block | None) -> None:
        if block is None:
            self._paste_table(text)
            return
        session, order = self._session, self._grid.cells.order
        count = max(map(len, block.cells.values()))
        rows, name = order.table_rows(range(top, top + count)), f"Paste {counted(count, 'row')}"
        renewed = self._renewed(rows, block)
        if not session.apply(edits.write_cells(session.rows, name, rows, block.cells, block.names)):
            return
        said = ["The first row became the column names."] if block.names else []
        offers = []
        if len(renewed):
            session.apply(
                Edit(name, edits.exclude_rows(session.rows, renewed, False).steps), continued=True
            )
            said.append(f"No longer excluded, with a new reading: {row_list(renewed)}.")
        left_over = np.sort(order.table_rows(range(count, len(session.table))))
        if top == 0 and count > 1 and len(left_over) and not block.repeated:
            said.append(f"Still below what you pasted: {counted(len(left_over), 'earlier row')}.")
            offers.append(Offer("Clear them", partial(self._clear, left_over, list(block.cells))))
        session.notify(Notice(" ".join(said), tuple(offers)))

    def _renewed(self, rows: Rows, block: _Block) -> Rows:
        """An exclusion belongs to its reading, and not to one that is pasted over it."""
        table, settings = self._session.table, self._session.settings
        places = np.flatnonzero(rows < len(table))
        places = places[table.excluded[rows[places]]]
        is_new = np.zeros(len(places), bool)
        for index in set(settings.with_sources(settings.y_columns)) & block.cells.keys():
            is_new |= table.columns[index].values[rows[places]] != block.cells[index].values[places]
        return np.sort(rows[places[is_new]])

    def _clear(self, rows: Rows, columns: list[int]) -> None:
        """Whole rows go only if both x and y were pasted."""
        session = self._session
        whole = {session.settings.x, session.settings.y} <= set(columns)
        session.apply(
            edits.delete_rows(rows) if whole else edits.clear_cells(session.rows, rows, columns)
        )


def _read(text: str, target: _Target, progress: Progress) -> _Block | None:
    """None if the text is a whole table that should take the place of this one."""
    rows = (
        list(csv.reader(io.StringIO(text), delimiter="\t"))
        if target.own_decimal
        else reading.split_block(text)
    )
    width = max(map(len, rows), default=0)
    if not width:
        raise InputError("The clipboard holds no text to paste.")
    if target.replaceable and len(rows) > 1 and width > 1:
        return None
    # The table's own headings over new rows are next week's table.
    own = [each.name.casefold() for each in target.columns if not each.is_computed]
    is_whole = (
        len(rows) > 2 and [each.strip().casefold() for each in rows[0]] == own[:width] and width > 1
    )
    if (
        is_whole
        and not target.places.start
        and not target.across.start
        and width >= target.source_width
    ):
        return None
    first = 0 if target.whole_rows and width == len(target.columns) else target.across.start
    if first >= len(target.columns):
        raise InputError("That column is computed from the fit. Paste into a column of data.")
    if len(rows) == width == 1:
        count = len(target.places)
        cells = {
            index: edits.repeated(target.read(rows[0], index), count) for index in target.across
        }
        return _Block({}, cells, repeated=True)
    names = rows.pop(0) if _starts_with_names(rows, target, first) else []
    cells = {}
    for index, texts in enumerate(zip_longest(*rows, fillvalue=""), first):
        progress((index - first) / width)
        cells[index] = target.read(texts, index)
    return _Block(dict(zip(cells, names, strict=False)), cells, repeated=False)


def _starts_with_names(rows: list[list[str]], target: _Target, first: int) -> bool:
    """Whether the first row is words over values. Taken wrongly, it would shift every row."""
    if target.places.start or target.own_decimal or len(rows) < 2:
        return False
    fills_its_column = len(rows[0]) == 1 and len(rows) == len(target.columns[0])
    if fills_its_column or not all(text.strip()[:1].isalpha() for text in rows[0]):
        return False
    votes = []
    for index, texts in enumerate(zip(*rows[:20], strict=False), first):
        try:
            cells = target.read(texts, index)
        except InputError:
            continue  # The whole column may settle what these few rows leave open.
        if cells.fittable and np.isfinite(cells.values).any():
            votes.append(0 in cells.unreadable)
    return bool(votes) and all(votes)
