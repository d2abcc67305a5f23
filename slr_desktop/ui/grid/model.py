"""The table as Qt's item model: the use tick, the data, and columns computed from the fit."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal

from slr_desktop.formats import reading
from slr_desktop.model import edits
from slr_desktop.model.lines.line import Line
from slr_desktop.model.numbers import capital, cell_text, number, value_text
from slr_desktop.model.points import Chunk, Status
from slr_desktop.model.steps import ArrangeColumns, Edit
from slr_desktop.model.table import Column, Kind, Rows, as_rows
from slr_desktop.model.text.calibration_tables import x_text
from slr_desktop.model.text.equation import y_step, y_text
from slr_desktop.model.text.wording import STATUS_REASONS
from slr_desktop.ui.grid.order import RowOrder
from slr_desktop.ui.notice import Notice, Offer
from slr_desktop.ui.session import Change, Session
from slr_desktop.ui.widgets.labels import plain_tip
from slr_desktop.ui.widgets.table_view import ROOT, Cell, CellModel, Index, Role

USE = 0
FIRST_DATA = 1
_Flag = Qt.ItemFlag
_READ_ONLY = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
_MOST_ALIGNED_DECIMALS = 5
_SHORT_TEXT = 7


class Computed(NamedTuple):
    title: str
    texts: Callable[[Line, Chunk], list[str]]
    """One for each row of the chunk; empty where the row has no value."""


def _fitted(fit: Line, chunk: Chunk) -> list[str]:
    step, values = y_step(fit), fit.fitted(chunk.x).tolist()
    if fit.y.kind is Kind.NUMBER and not fit.y.logged:
        return fixed_texts(values, step)
    return [y_text(fit, v, padded=True) if math.isfinite(v) else "" for v in values]


def _residual(fit: Line, chunk: Chunk) -> list[str]:
    return fixed_texts(fit.residuals(chunk.x, chunk.y).tolist(), y_step(fit))


FITTED = {"fitted": Computed("Fitted", _fitted), "residual": Computed("Residual", _residual)}


def fixed_texts(values: list[float], step: float) -> list[str]:
    """All to the same decimal place, except that a small value never shows as zero."""
    return [number(v, 1, step, padded=True) if math.isfinite(v) else "" for v in values]


def shown_text(column: Column, row: int) -> str:
    """A computed value has all its digits in its tooltip, and when it is copied."""
    text = cell_text(column, row)
    if not column.is_computed or column.kind is not Kind.NUMBER or len(text) <= _SHORT_TEXT:
        return text
    value = float(column.values[row])
    largest = np.fmax.reduce(np.abs(column.values[:50]), initial=abs(value))
    return number(value, 3, 1e-4 * float(largest), padded=True)


def _decimals(text: str) -> float:
    """The width of the decimal point and what follows it, in digits."""
    whole, point, rest = text.partition(".")
    return len(rest) + 0.5 if point and rest.isdigit() and ":" not in whole else 0


class GridModel(CellModel):
    rejected = Signal(int, int, str)
    """What was typed at this row and column could not be read."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.order = RowOrder(session, self)
        self.computed: list[Computed] = []
        self._length, self._width = len(session.table), len(session.table.columns)
        self._alignment: dict[int, float] = {}
        self._chunk: tuple[range, Chunk] | None = None
        session.replaced.connect(self.reset)
        session.edited.connect(self._follow_edit)
        session.refitted.connect(self._forget_chunk)
        self.order.changed.connect(self.reset)

    @property
    def first_computed(self) -> int:
        return FIRST_DATA + self._width

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._length + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.first_computed + len(self.computed)

    def data_column(self, column: int) -> Column | None:
        columns = self.session.table.columns
        return columns[column - FIRST_DATA] if 0 <= column - FIRST_DATA < len(columns) else None

    def is_text(self, column: int) -> bool:
        data = self.data_column(column)
        return data is not None and data.kind in (Kind.TEXT, Kind.DATE)

    def set_computed(self, computed: list[Computed]) -> None:
        self.beginResetModel()
        self.computed = computed
        self.endResetModel()

    def reset(self) -> None:
        self.beginResetModel()
        table = self.session.table
        self._length, self._width, self._chunk = len(table), len(table.columns), None
        self._alignment = {}
        self.endResetModel()

    def _forget_chunk(self) -> None:
        self._chunk = None

    def _follow_edit(self, change: Change) -> None:
        length, self._chunk, self._alignment = len(self.session.table), None, {}
        is_arranged = any(isinstance(step, ArrangeColumns) for step in change.edit.steps)
        if is_arranged or self._width != len(self.session.table.columns):
            self.reset()
        elif length > self._length:
            self.beginInsertRows(ROOT, self._length + 1, length)
            self._length = length
            self.endInsertRows()
        elif length < self._length:
            self.beginRemoveRows(ROOT, length + 1, self._length)
            self._length = length
            self.endRemoveRows()
        last = self.columnCount() - 1
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)
        self.dataChanged.emit(self.index(0, 0), self.index(self._length, last))

    def _filled(self, rows: range) -> range:
        return range(rows.start, min(rows.stop, len(self.session.table)))

    def chunk(self, rows: range) -> Chunk:
        """The points of those grid rows, with a held point where the drag has it."""
        if self._chunk is None or self._chunk[0] != rows:
            table_rows = self.order.table_rows(self._filled(rows))
            points = self.session.points.holding(self.session.result.held)
            self._chunk = (rows, points.by_row(table_rows))
        return self._chunk[1]

    def held_cells(self) -> tuple[int, dict[int, float]]:
        """The row that a drag is changing, and its new values by column."""
        held, points, settings = (
            self.session.result.held,
            self.session.points,
            self.session.settings,
        )
        if held is None or settings.per_x:
            return -1, {}
        if points.provenance is None:
            return held.row, {settings.x: held.x, settings.y: held.y}
        ((column, rows),) = points.provenance.cells_of(as_rows(held.row)).items()
        return int(rows[0]), {column: held.y}

    def cells(self, column: int, rows: range) -> list[Cell]:
        data = self.data_column(column)
        if data is not None:
            cells = self._data_cells(column - FIRST_DATA, data, rows)
        else:
            fit, index = self.session.result.fit, column - self.first_computed
            fit_is_hidden = self.session.settings.views.hide_best
            if fit is None or fit_is_hidden or not 0 <= index < len(self.computed):
                return [Cell("")] * len(rows)
            texts = self.computed[index].texts(fit, self.chunk(rows))
            cells = [Cell(text, "muted") for text in texts]
        return cells + [Cell("")] * (len(rows) - len(cells))

    def _data_cells(self, index: int, column: Column, rows: range) -> list[Cell]:
        settings, drawn = self.session.settings, self.session.table.drawn
        held_row, held = self.held_cells()
        table_rows = self.order.table_rows(self._filled(rows)).tolist()
        aligned, cells = self._aligned(index, column), []
        for row, status in zip(table_rows, self.chunk(rows).status.tolist(), strict=True):
            text, moved = shown_text(column, row), row in column.entered
            if row == held_row and index in held:
                value = held[index]
                text = value_text(value, column.kind, column.style.period)
                moved = value != column.entered.get(row, column.values[row])
            indent = max(aligned - _decimals(text), 0)
            if row in column.unreadable:
                cells.append(Cell(text, "warning", "!"))
            elif moved or (drawn[row] and index in (settings.x, settings.y)):
                cells.append(Cell(text, "moved", "◆" if moved else "▲", indent))
            elif row in column.left_out:
                cells.append(Cell(text, "muted", "×", indent))
            elif index == settings.x and not text and (answer := self._answer(row)):
                cells.append(answer)
            elif column.is_computed and not text:
                cells.append(Cell("–", "muted"))
            else:
                cells.append(Cell(text, "muted" if status else "ink", "", indent))
        return cells

    def _answer(self, row: int) -> Cell | None:
        """A sample's result, where its x would stand."""
        session = self.session
        if not (session.settings.run and session.awake) or session.settings.views.hide_best:
            return None
        resting = session.document.result.by_group_in_run
        for group, result in session.result.by_group_in_run.items():
            place = result.sheet.sample_of_row.get(row) if result.sheet else None
            if place is None or result.fit is None or result.sample_places is None:
                continue
            dilution, at_rest = result.samples[place].dilution, resting.get(group)
            found = float(result.sample_places[0][place]) * dilution
            text = "–" if math.isnan(found) else x_text(result.fit, found, dilution)
            flags = at_rest.estimate(place).flags if at_rest and at_rest.fit else ()
            tip = capital(", ".join([f"{result.samples[place].name}, read off the line", *flags]))
            return Cell(text, *(("warning", "!") if flags else ("prediction", "≈")), tip=tip)
        return None

    def _aligned(self, index: int, column: Column) -> float:
        if index not in self._alignment:
            rows = self.sample_rows().tolist() if column.kind is Kind.NUMBER else []
            widths = (_decimals(shown_text(column, row)) for row in rows)
            widest = max(widths, default=0)
            self._alignment[index] = widest if widest < _MOST_ALIGNED_DECIMALS + 1 else 0
        return self._alignment[index]

    def sample_texts(self, column: int) -> list[str]:
        fit, index = self.session.result.fit, column - self.first_computed
        if fit is None or index < 0:
            return []
        return self.computed[index].texts(fit, self.session.points.by_row(self.sample_rows()))

    def sample_rows(self) -> Rows:
        """Some rows from all over the table, to size its columns by."""
        count = len(self.session.table)
        return np.linspace(0, count - 1, min(count, 48)).astype(np.intp)

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way == Qt.Orientation.Vertical:
            filled = role == Role.DisplayRole and section < len(self.session.table)
            return str(self.order.table_row(section) + 1) if filled else None
        column, settings = self.data_column(section), self.session.settings
        if role == Role.UserRole:
            roles = {settings.x: "x"} | dict.fromkeys(settings.y_columns, "y")
            axis = roles.get(section - FIRST_DATA, "")
            return Cell("", "ink" if axis else "muted", axis if self._width > 2 else "")
        if column is not None:
            title = column.name + self.order.sign(section - FIRST_DATA)
            tip = f"{column.name}{self._formula(section - FIRST_DATA)}\nDouble-click to rename"
        elif 0 <= section - self.first_computed < len(self.computed):
            title = tip = self.computed[section - self.first_computed].title
            if title == "Residual" and settings.model.logs_y:
                title, tip = "ln resid.", "The residual of ln y, the scale that is fitted"
            if self.session.points.provenance:
                tip += f"\nEach {settings.point_noun} has its own. Export the data to see them."
        else:
            title, tip = "Use", "Untick a row to leave it out of the fit"
        return (
            title
            if role == Role.DisplayRole
            else plain_tip(tip)
            if role == Role.ToolTipRole
            else None
        )

    def _formula(self, index: int) -> str:
        for formula in self.session.settings.formulas:
            if formula.column == index:
                return f" = {formula.text(self.session.table.names)}"
        return ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not 0 <= index.row() < len(self.session.table):
            return None
        row = self.order.table_row(index.row())
        if role == Role.CheckStateRole and index.column() == USE:
            excluded = self.session.table.excluded[row]
            return Qt.CheckState.Unchecked if excluded else Qt.CheckState.Checked
        is_x = index.column() == FIRST_DATA + self.session.settings.x
        is_empty = is_x and not cell_text(self.session.table.columns[self.session.settings.x], row)
        if is_empty and role != Role.DisplayRole and (answer := self._answer(row)):
            return {Role.EditRole: "", Role.ToolTipRole: plain_tip(answer.tip)}.get(Role(role))
        if role == Role.ToolTipRole:
            return plain_tip(self._explanation(row, index.column())) or super().data(index, role)
        return super().data(index, role)

    def _explanation(self, row: int, section: int) -> str:
        column, session = self.data_column(section), self.session
        if column is not None and row in column.unreadable:
            return f"“{column.unreadable[row]}” was not read as a {column.kind}."
        if column is not None and not np.isnan(column.entered.get(row, np.nan)):
            entered = value_text(column.entered[row], column.kind, column.style.period)
            return f"Moved on the plot. The entered value is {entered}."
        if column is not None and row in column.left_out:
            return "This reading is excluded."
        if column is not None and column.is_computed:
            from slr_desktop.model.formulas.columns import why_undefined

            index, text = section - FIRST_DATA, cell_text(column, row)
            if not text:
                why = why_undefined(session.table, session.settings.formulas, index, row)
                return f"No value: {why}."
            return text + self._formula(index)
        if status := self.session.points.by_row(as_rows(row)).status[0]:
            return f"Not used: {STATUS_REASONS[Status(status)]}."
        return "Drawn on the plot, not measured." if self.session.table.drawn[row] else ""

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == USE:
            return _READ_ONLY | _Flag.ItemIsUserCheckable
        column = self.data_column(index.column())
        editable = column is not None and not column.is_computed
        return _READ_ONLY | _Flag.ItemIsEditable if editable else _READ_ONLY

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        session, row = self.session, self.order.table_row(index.row())
        if role == Role.CheckStateRole and index.column() == USE and row < len(session.table):
            excluded = Qt.CheckState(value) == Qt.CheckState.Unchecked
            return session.apply(edits.exclude_rows(session.rows, as_rows(row), excluded))
        column, text = self.data_column(index.column()), str(value).strip()
        if role != Role.EditRole or column is None:
            return False
        if text == (cell_text(column, row) if row < len(column) else "") and (
            row not in column.entered
        ):
            return True

        def typed() -> Edit:
            cells = {index.column() - FIRST_DATA: self._cell_of(text, column)}
            return edits.write_cells(session.rows, f"Type in row {row + 1}", as_rows(row), cells)

        accepted = session.apply(typed)
        if not accepted:
            self.rejected.emit(index.row(), index.column(), text)
        else:
            self._offer_names()
        return accepted

    def _cell_of(self, text: str, column: Column) -> Column:
        if not text.startswith("=") or column.kind is Kind.TEXT:
            return reading.read_cells([text], column)
        from slr_desktop.model.formulas.edits import typed_value

        return typed_value(self.session.table, text, column)

    def _offer_names(self) -> None:
        """People used to spreadsheets type the names into the first row."""
        session = self.session
        if all(0 in session.table.columns[i].unreadable for i in session.settings.fitted_columns):
            use = partial(edits.name_from_first_row, session.table)
            offer = Offer("Use as column names", partial(session.apply, use))
            session.notify(Notice("The first row holds words, not values.", (offer,)))
