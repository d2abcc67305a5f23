"""The preview's two tables: the data as they were read, and the source as it stands."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import Qt

from slr_desktop.formats.reading import Plan
from slr_desktop.model.numbers import cell_text
from slr_desktop.model.table import Column, Kind
from slr_desktop.ui.importing.loading import HEAD_ROWS, PreviewData
from slr_desktop.ui.widgets.table_view import (
    PADDING,
    ROOT,
    Cell,
    CellModel,
    Index,
    PaintedTable,
    Role,
)

_MEASURED_ROWS = 30
_MEASURED_COLUMNS = 40
_WIDEST_CHARACTERS = 26
_FATES = {
    "": Cell(""),
    "blank": Cell(""),
    "header": Cell("header", "accent"),
    "data": Cell("data"),
    "elsewhere": Cell("other table", "muted"),
    "skipped": Cell("left out", "muted"),
}
_ACROSS = Qt.Orientation.Horizontal


class ReadModel(CellModel):
    top = 0

    def __init__(self) -> None:
        super().__init__()
        self._columns: list[Column] = []
        self._axes: Mapping[int, str] = {}

    def show_reading(self, seen: PreviewData) -> None:
        self.beginResetModel()
        self._columns = seen.reading.table.columns if seen.reading else []
        self.endResetModel()

    def mark(self, axes: Mapping[int, str]) -> None:
        self._axes = axes
        if self._columns:
            self.headerDataChanged.emit(_ACROSS, 0, len(self._columns) - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return min(len(self._columns[0]), HEAD_ROWS) if self._columns else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._columns)

    def is_text(self, column: int) -> bool:
        return self._columns[column].kind is Kind.TEXT

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way != _ACROSS or section >= len(self._columns):
            return str(section + 1) if role == Role.DisplayRole else None
        name, axis = self._columns[section].name, self._axes.get(section)
        if role == Role.UserRole:
            return Cell("", "ink", axis) if axis else None
        return name if role == Role.DisplayRole else None

    def cells(self, column: int, rows: range) -> list[Cell]:
        cells, colour = self._columns[column], "ink" if column in self._axes else "muted"
        return [
            Cell(
                cell_text(cells, row), *(("warning", "?") if row in cells.unreadable else (colour,))
            )
            for row in rows
        ]


class SourceModel(CellModel):
    """Its first column says what became of each row."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[list[str]] = []
        self._width = 0
        self._plan: Plan | None = None
        self._roles: list[str] = []

    def show_reading(self, seen: PreviewData) -> None:
        self.beginResetModel()
        self._rows, self._width = seen.rows, max(map(len, seen.rows), default=-1) + 1
        self._plan = plan = seen.reading.plan if seen.reading else None
        self._roles = [""] * len(seen.rows)
        for run in plan.rows if plan else ():
            for row in range(run.first - 1, min(run.last, len(seen.rows))):
                self._roles[row] = run.role
        self.endResetModel()

    @property
    def top(self) -> int:
        """The row to start at: a little above the table, however long the notes over it."""
        found = self._plan and (self._plan.options.header_row or self._plan.options.first_row)
        return max(min(found or 0, len(self._rows)) - 4, 0)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._width

    def is_text(self, column: int) -> bool:
        return True

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return str(section or "Read as") if way == _ACROSS else str(section + 1)

    def _fate(self, row: int) -> Cell:
        role = self._roles[row]
        return _FATES.get(role) or Cell(role, "muted")

    def cells(self, column: int, rows: range) -> list[Cell]:
        if column == 0:
            return [self._fate(row) for row in rows]
        texts = ("".join(self._rows[row][column - 1 : column])[:200] for row in rows)
        return [
            Cell(" ".join(text.split()), self._fate(row).colour)
            for row, text in zip(rows, texts, strict=True)
        ]


class PreviewTable(PaintedTable):
    def __init__(self, model: ReadModel | SourceModel, name: str, spoken: str) -> None:
        super().__init__(model, spoken, "window")
        self._model = model
        self.setObjectName(name)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)

    def reveal(self, columns: Iterable[int]) -> None:
        """Scrolls to each in turn, so that all are in sight if they fit."""
        for column in columns:
            self.scrollTo(self._model.index(max(self.rowAt(0), 0), column))
        self.viewport().update()

    def show_reading(self, seen: PreviewData) -> None:
        model, metrics = self._model, self.fontMetrics()
        model.show_reading(seen)
        rows = range(model.rowCount())[model.top :][:_MEASURED_ROWS]
        digit = metrics.horizontalAdvance("0")
        self.verticalHeader().setFixedWidth(len(str(model.rowCount())) * digit + 3 * PADDING)
        for column in range(min(model.columnCount(), _MEASURED_COLUMNS)):
            texts = [cell.mark * 3 + cell.text for cell in model.cells(column, rows)]
            # With room for the x or y that any heading may get.
            texts.append(f"00{model.headerData(column, _ACROSS)}")
            width = max(map(metrics.horizontalAdvance, texts)) + digit
            self.setColumnWidth(column, min(width, _WIDEST_CHARACTERS * digit) + 2 * PADDING)
        self.scrollTo(model.index(model.top, 0), self.ScrollHint.PositionAtTop)
