"""The grid's cursor, selection and spreadsheet keys."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QLineEdit, QWidget

from slr_desktop.model import edits
from slr_desktop.model.derivation import Readings
from slr_desktop.model.point_edits import are_excluded, exclude_points
from slr_desktop.model.points import Status
from slr_desktop.model.result import Result
from slr_desktop.model.table import NO_ROWS, Rows, as_rows
from slr_desktop.ui.grid.editor import CellEditing
from slr_desktop.ui.grid.model import FIRST_DATA, USE, GridModel
from slr_desktop.ui.grid.row_header import RowHeader
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.table_view import Index, PaintedTable

Key = Qt.Key
_Select = QItemSelectionModel.SelectionFlag
_Move = QAbstractItemView.CursorAction
_Trigger = QAbstractItemView.EditTrigger
_Standard = QKeySequence.StandardKey


class SheetView(PaintedTable):
    requested = Signal(str)
    """The key of a command that a key press stands for."""
    formula_wanted = Signal(int, str)
    """For the column of the table at that index, with what has been typed of it."""

    def __init__(self, session: Session) -> None:
        self.session, self.cells = session, GridModel(session)
        self._syncing = True
        self.selected_rows: Rows = NO_ROWS
        """Those behind the selected points."""
        super().__init__(self.cells, "Data", header_ground="window")
        self.setObjectName("data-grid")
        self.rows_header = RowHeader(self, self.cells, "window")
        self.setVerticalHeader(self.rows_header)
        self.fit_font()
        self.editing = CellEditing(self)
        self.setItemDelegate(self.editing)
        self.setEditTriggers(
            _Trigger.DoubleClicked | _Trigger.EditKeyPressed | _Trigger.AnyKeyPressed
        )
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(True)
        self._tabbed_from: int | None = None
        self._rejected: tuple[Result, QModelIndex, str] | None = None
        self._cursor = (0, FIRST_DATA, False)
        self._cursor_row = 0
        self.cells.modelAboutToBeReset.connect(self._note_cursor)
        self.cells.modelReset.connect(self._return_cursor)
        self.cells.order.changing.connect(self._note_cursor_row)
        self.cells.order.changed.connect(self._follow_cursor_row)
        self.cells.rejected.connect(self._keep_typing)
        session.selected.connect(self._follow_selection)
        self._syncing = False

    def _note_cursor(self) -> None:
        current = self.currentIndex()
        self._cursor = (max(current.row(), 0), current.column(), bool(self.selected_blocks()))

    def _return_cursor(self) -> None:
        """Qt forgets the current cell at a reset, and the next key would go to another."""
        row, column, had_blocks = self._cursor
        self.go_to(row, min(max(column, FIRST_DATA), self.cells.columnCount() - 1))
        if had_blocks:
            self.session.select(NO_ROWS)

    def _note_cursor_row(self) -> None:
        self.finish_typing()
        self._cursor_row = self.cells.order.table_row(max(self.currentIndex().row(), 0))

    def _follow_cursor_row(self) -> None:
        if self._cursor_row < len(self.session.table):
            self.go_to(int(self.cells.order.places(as_rows(self._cursor_row))[0]), self._cursor[1])
            self.scrollToTop()

    def go_to(self, row: int, column: int) -> None:
        """Make a cell current without selecting its row."""
        index = self.cells.index(min(row, self.cells.rowCount() - 1), column)
        self.selectionModel().setCurrentIndex(index, _Select.NoUpdate)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Qt's own version lists every selected cell for screen readers.
        self.viewport().update()
        if not self._syncing and self.cells.rowCount() == len(self.session.table) + 1:
            self._syncing = True
            self.session.select(self._points_of_blocks())
            self._syncing = False

    def blocks(self) -> list[tuple[range, range]]:
        """The selected blocks, or else the current cell."""
        current = self.currentIndex()
        row, column = max(current.row(), 0), current.column() if current.isValid() else FIRST_DATA
        return self.selected_blocks() or [(range(row, row + 1), range(column, column + 1))]

    def _points_of_blocks(self) -> Rows:
        """Within the replicates, the very readings."""
        points, settings = self.session.points, self.session.settings
        chosen, blocks = points.points_of(self._rows_of_blocks()), self.selected_blocks()
        across = {column - FIRST_DATA for _, columns in blocks for column in columns}
        if settings.replicates and not settings.per_x and across <= {*settings.y_columns}:
            is_chosen = np.isin(settings.y_columns, list(across))
            return chosen[is_chosen[chosen % len(is_chosen)]]
        return chosen

    def _rows_of_blocks(self) -> Rows:
        if not self.selected_blocks():
            return NO_ROWS
        count, order = len(self.session.table), self.cells.order
        parts = [order.table_rows(range(r.start, min(r.stop, count))) for r, _ in self.blocks()]
        if len(parts) == 1 and (not order.sorted or len(parts[0]) < 2):
            return parts[0]
        chosen = np.zeros(count, bool)
        chosen[np.concatenate(parts)] = True
        return np.flatnonzero(chosen)

    def chosen_rows(self) -> Rows:
        """The selected table rows, or else the current one."""
        if self.selected_blocks():
            return self._rows_of_blocks()
        row = self.cells.order.table_rows(self.blocks()[0][0][:1])
        return self.selected_rows if len(self.selected_rows) else row[row < len(self.session.table)]

    def _follow_selection(self) -> None:
        self.selected_rows = self.session.points.rows_of(self.session.selection)
        self.viewport().update()
        if self._syncing:
            return
        self._syncing = True
        self.selectionModel().clearSelection()
        if len(self.selected_rows):
            place = int(self.cells.order.places(self.selected_rows).min())
            self.go_to(place, max(self.currentIndex().column(), FIRST_DATA))
        self._syncing = False

    def toggle_use(self) -> None:
        session, points, chosen = self.session, self.session.points, self.session.selection
        if len(chosen) and isinstance(points.provenance, Readings):
            session.apply(exclude_points(points, chosen, not are_excluded(points, chosen)))
        else:
            self._toggle_rows(self.chosen_rows())

    def _toggle_rows(self, rows: Rows) -> None:
        if len(rows):
            is_out = self.session.table.excluded[rows].all() or (
                len(rows) == 1 and self.session.points.by_row(rows).status[0] == Status.EXCLUDED
            )
            self.session.apply(edits.exclude_rows(self.session.rows, rows, not is_out))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._tabbed_from, index = None, self.indexAt(event.position().toPoint())
        on_tick = index.column() == USE and index.row() < len(self.session.table)
        if on_tick and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self.finish_typing()
            self._toggle_rows(self.cells.order.table_rows(range(index.row(), index.row() + 1)))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        section = self.indexAt(event.position().toPoint()).column()
        if section == USE:
            self.mousePressEvent(event)
        elif (column := self.cells.data_column(section)) is not None and column.is_computed:
            self.formula_wanted.emit(section - FIRST_DATA, "")
        else:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, shift = event.key(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        shortcuts = {"copy": _Standard.Copy, "cut": _Standard.Cut, "paste": _Standard.Paste}
        command = next((name for name, keys in shortcuts.items() if event.matches(keys)), "")
        if command or key in (Key.Key_Delete, Key.Key_Backspace):
            self.requested.emit(command or "clear")
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.finish_typing()
            row, column = (
                self.currentIndex().row(),
                self._tabbed_from or self.currentIndex().column(),
            )
            row = min(max(row + (-1 if shift else 1), 0), self.cells.rowCount() - 1)
            self.setCurrentIndex(self.cells.index(row, column))
            self._tabbed_from = None
        elif key == Key.Key_Space and self.state() != self.State.EditingState:
            self.toggle_use()
        elif self._starts_formula(event):
            self.formula_wanted.emit(self.currentIndex().column() - FIRST_DATA, "")
        else:
            if key in (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right):
                self._tabbed_from = None
            super().keyPressEvent(event)

    def _starts_formula(self, event: QKeyEvent) -> bool:
        column, text = self.cells.data_column(self.currentIndex().column()), event.text()
        if column is not None and column.is_computed:
            return event.key() == Key.Key_F2 or (bool(text) and text.isprintable())
        if column is None or text != "=" or not column.is_empty:
            return False
        return not all(each.is_empty for each in self.session.table.columns)

    def moveCursor(
        self, move: QAbstractItemView.CursorAction, keys: Qt.KeyboardModifier
    ) -> QModelIndex:
        if move not in (_Move.MoveNext, _Move.MovePrevious):
            return self._jump(move, keys) or super().moveCursor(move, keys)
        # Tab runs through the cells that can be typed in, and on to the next row.
        current, width = self.currentIndex(), self.cells.first_computed - FIRST_DATA
        column = min(max(current.column() - FIRST_DATA, 0), width - 1)
        row, after = divmod(
            current.row() * width + column + (1 if move == _Move.MoveNext else -1), width
        )
        self._tabbed_from = (
            (self._tabbed_from or current.column()) if row == current.row() else None
        )
        return self.cells.index(row, FIRST_DATA + after)

    def _jump(self, move: _Move, keys: Qt.KeyboardModifier) -> QModelIndex | None:
        """Home, End and Ctrl with an arrow go to the edge of the data."""
        row, column = self.currentIndex().row(), self.currentIndex().column()
        bottom, right = max(len(self.session.table) - 1, 0), self.cells.first_computed - 1
        places = {_Move.MoveHome: (row, FIRST_DATA), _Move.MoveEnd: (row, right)}
        if keys & Qt.KeyboardModifier.ControlModifier:
            places = {
                _Move.MoveHome: (0, FIRST_DATA),
                _Move.MoveEnd: (bottom, right),
                _Move.MoveUp: (0, column),
                _Move.MoveDown: (bottom, column),
                _Move.MoveLeft: (row, FIRST_DATA),
                _Move.MoveRight: (row, right),
            }
        return self.cells.index(*places[move]) if move in places else None

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> _Select:
        # With Ctrl, Qt would move the cursor and leave the old cell selected.
        if isinstance(event, QKeyEvent) and event.key() not in (Key.Key_Space, Key.Key_A):
            extends = (
                event.modifiers() & Qt.KeyboardModifier.ShiftModifier
                and event.key() != Key.Key_Backtab
            )
            return _Select.SelectCurrent if extends else _Select.ClearAndSelect
        return super().selectionCommand(index, event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        # Qt would open the next cell for editing, where a spreadsheet only moves to it.
        super().closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
        moves = {hint.EditNextItem: _Move.MoveNext, hint.EditPreviousItem: _Move.MovePrevious}
        if hint in moves:
            index = self.moveCursor(moves[hint], Qt.KeyboardModifier.NoModifier)
            if index.isValid():
                self.setCurrentIndex(index)

    def finish_typing(self) -> None:
        self.editing.finish()

    def _keep_typing(self, row: int, column: int, text: str) -> None:
        self._rejected = (self.session.result, self.cells.index(row, column), text)
        QTimer.singleShot(0, self, self._reopen)

    def _reopen(self) -> None:
        if self._rejected is None:
            return
        (result, index, text), self._rejected = self._rejected, None
        # The command that ended the typing may have changed the table since.
        if (
            result is self.session.result
            and self.hasFocus()
            and self.state() != self.State.EditingState
        ):
            self.setCurrentIndex(index)
            self.edit(index)
            if isinstance(editor := self.indexWidget(index), QLineEdit):
                editor.setText(text)

    def keyboardSearch(self, search: str) -> None:
        """Off: Qt would read every row to find the typed text."""
