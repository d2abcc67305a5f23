"""The left of the window: which columns are x and y, the grid, and the commands on its rows."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QGridLayout,
    QMenu,
    QVBoxLayout,
    QWidget,
)

from slr_desktop.model import column_edits, edits
from slr_desktop.model.numbers import capital, listed
from slr_desktop.model.text.wording import sds_taken_off
from slr_desktop.ui.commands import Command, Commands, Key
from slr_desktop.ui.grid.clipboard import GridClipboard
from slr_desktop.ui.grid.column_pickers import ColumnPicker, PredictorPicker
from slr_desktop.ui.grid.editor import NameEditor
from slr_desktop.ui.grid.model import FIRST_DATA
from slr_desktop.ui.grid.pasting import Paster
from slr_desktop.ui.grid.view import DataGrid
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import menu_button, named, tool_button
from slr_desktop.ui.widgets.flat_button import plus
from slr_desktop.ui.widgets.labels import plain_label
from slr_desktop.ui.widgets.text_table import TextTableView

_GO_WITH_COLUMNS = {
    "replicates": "the replicates",
    "x_range": "the range",
    "per_x": "the totals or means",
    "group_column": "the groups",
    "season": "the season",
}
_CELL_MENU = ("cut", "copy", "paste", "fill-down", "", "insert-rows", "delete-rows", "toggle-use")
_HEADER_MENU = (
    "rename",
    "insert-column",
    "delete-columns",
    "column-left",
    "column-right",
    "",
    "sort-up",
    "sort-down",
    "unsort",
)


class DataPanel(QWidget):
    table_pasted = Signal(str)
    """With text that is to replace the whole table."""
    column_menu_opening = Signal(QMenu, int)
    """Others may add to the menu of that column."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        self.grid = grid = DataGrid(session)
        self._clipboard = clipboard = GridClipboard(grid)
        commands.add(
            Command("cut", "Cu&t", clipboard.cut, "Edit", 1, Key.Cut),
            Command("copy", "&Copy", self._copy, "Edit", 1, Key.Copy),
            Command(
                "paste", "&Paste", Paster(grid, self.table_pasted.emit).paste, "Edit", 1, Key.Paste
            ),
            Command("clear", "C&lear cells", clipboard.clear, "Edit", 1),
            Command("fill-down", "&Fill down", clipboard.fill_down, "Edit", 1, "Ctrl+D"),
            Command("select-all", "Select &all", grid.selectAll, "Edit", 2, Key.SelectAll),
            Command("insert-rows", "&Insert rows", self._insert_rows, "Data", 0, "Ctrl+I"),
            Command("delete-rows", "&Delete rows", self._delete_rows, "Data", 0, "Ctrl+K"),
            Command("toggle-use", "&Use or exclude rows", grid.toggle_use, "Data", 0, "Ctrl+U"),
            Command("rename", "Re&name column", self._rename, "Data", 2, "Shift+F2"),
            Command("insert-column", "Insert colu&mn", self._insert_column, "Data", 2),
            Command("delete-columns", "Dele&te columns", self._delete_columns, "Data", 2),
            Command(
                "column-left",
                "Move column le&ft",
                partial(self._move_column, -1),
                "Data",
                2,
                "Ctrl+Shift+PgUp",
            ),
            Command(
                "column-right",
                "Move column ri&ght",
                partial(self._move_column, 1),
                "Data",
                2,
                "Ctrl+Shift+PgDown",
            ),
            Command("swap", "S&wap x and y", self._swap, "Data", 2),
            Command("sort-up", "Sort &ascending", partial(self._sort, False), "Data", 3),
            Command("sort-down", "Sort d&escending", partial(self._sort, True), "Data", 3),
            Command("unsort", "&Original order", grid.cells.order.unsort, "Data", 3),
        )
        more = commands.add_menu("Roles", "More &columns and filters", "Data", 5)
        commands.add(Command("add-column", "Add &column", self._add_column, "Roles", 0))
        commands.starting.connect(self.finish_typing)
        grid.requested.connect(commands.trigger)
        header = grid.horizontalHeader()
        header.sectionDoubleClicked.connect(self._rename)
        for view, show_menu in ((grid, self._cell_menu), (header, self._header_menu)):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(show_menu)

        self._pickers = {"x": PredictorPicker(session), "y": ColumnPicker(session, "y")}
        for box in self._pickers.values():
            box.activated.connect(self._pick)
        swap = tool_button("⇄", commands["swap"].trigger, "Swap x and y", flat=True)
        roles = named(menu_button("More columns, labels and filters", more, plus), "more-roles")
        roles.setToolTip(roles.text())
        top = QGridLayout()
        top.setContentsMargins(10, 4, 4, 6)
        top.setHorizontalSpacing(6)
        top.setVerticalSpacing(0)
        top.setColumnStretch(1, 1)
        for row, (axis, button) in enumerate((("x", swap), ("y", roles))):
            parts = (plain_label(axis, bold=True), self._pickers[axis], button)
            for column, part in enumerate(parts):
                top.addWidget(part, row, column)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(grid)

    def finish_typing(self) -> None:
        self.grid.finish_typing()
        for editor in self.grid.findChildren(NameEditor):
            editor.finish()

    def _pick(self) -> None:
        settings = self._session.settings
        x, y = (box.column for box in self._pickers.values())
        if x == y:
            self._swap()
        else:
            self._choose(f"Choose {'x' if x != settings.x else 'y'}", x, y)

    def _swap(self) -> None:
        settings = self._session.settings
        self._choose("Swap x and y", settings.y, settings.x)

    def _choose(self, name: str, x: int, y: int) -> None:
        session, was = self._session, self._session.settings
        chosen = was.with_columns(x, y)
        if not session.change(name, **vars(chosen)):
            for box in self._pickers.values():
                box.follow()
            return
        lost = [
            text for key, text in _GO_WITH_COLUMNS.items() if vars(was)[key] != vars(chosen)[key]
        ]
        said = (
            [f"{listed(lost, len(lost))} came off with that change. Undo takes it back."]
            if lost
            else []
        )
        if chosen.weighting is not was.weighting:
            said.append(sds_taken_off(session.table.columns[was.y].name))
        if said:
            session.notify(Notice(capital(" ".join(said))))

    def _copy(self) -> None:
        focused = QApplication.focusWidget()
        (focused if isinstance(focused, TextTableView) else self._clipboard).copy()

    def _insert_rows(self) -> None:
        places, table = self.grid.blocks()[0][0], self._session.table
        before = self.grid.cells.order.table_row(places.start)
        self._session.apply(lambda: edits.insert_rows(table, before, len(places)))

    def _delete_rows(self) -> None:
        if len(rows := self.grid.chosen_rows()):
            self._session.apply(edits.delete_rows(rows))

    def _add_column(self) -> None:
        self._new_column(len(self._session.table.columns))

    def _insert_column(self) -> None:
        self._new_column(self._current_column())

    def _new_column(self, before: int) -> None:
        if self._session.apply(column_edits.insert_column(self._session.rows, before)):
            self.grid.go_to(0, FIRST_DATA + before)
            self._rename()

    def _delete_columns(self) -> None:
        session, chosen = self._session, self.grid.blocks()[0][1]
        stop = min(chosen.stop - FIRST_DATA, len(session.table.columns))
        if doomed := range(max(chosen.start - FIRST_DATA, 0), stop):
            session.apply(lambda: column_edits.delete_columns(session.rows, doomed))
        else:
            session.complain("Choose a cell in a column of data first.")

    def _move_column(self, step: int) -> None:
        column, row = self._current_column(), max(self.grid.currentIndex().row(), 0)
        edit = column_edits.move_column(self._session.rows, column, column + step)
        if edit.steps and self._session.apply(edit):
            self.grid.go_to(row, FIRST_DATA + column + step)

    def _current_column(self) -> int:
        last = len(self._session.table.columns) - 1
        return min(max(self.grid.currentIndex().column() - FIRST_DATA, 0), last)

    def _sort(self, descending: bool) -> None:
        self.grid.cells.order.sort(self._current_column(), descending)

    def _rename(self, section: int | None = None) -> None:
        section = FIRST_DATA + self._current_column() if section is None else section
        if (column := self.grid.cells.data_column(section)) is not None:
            rename = partial(self._set_name, section - FIRST_DATA)
            editor = NameEditor(self.grid.horizontalHeader(), section, column.name, rename)
            editor.tabbed.connect(self._rename_next)

    def _rename_next(self, section: int) -> None:
        if self.grid.cells.data_column(section) is None:
            self.grid.go_to(0, FIRST_DATA)
        self._rename(section)

    def _set_name(self, index: int, name: str) -> None:
        if name.startswith("="):
            self.grid.formula_wanted.emit(index, name[1:])
        else:
            self._session.apply(lambda: edits.rename_columns(self._session.table, {index: name}))

    def _cell_menu(self, position: QPoint) -> None:
        self._menu(_CELL_MENU).popup(self.grid.viewport().mapToGlobal(position))

    def _header_menu(self, position: QPoint) -> None:
        header = self.grid.horizontalHeader()
        if self.grid.cells.data_column(section := header.logicalIndexAt(position)) is not None:
            self.grid.go_to(max(self.grid.currentIndex().row(), 0), section)
            menu = self._menu((*_HEADER_MENU, ""))
            self.column_menu_opening.emit(menu, section - FIRST_DATA)
            menu.popup(header.mapToGlobal(position))

    def _menu(self, keys: tuple[str, ...]) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key in keys:
            if key:
                menu.addAction(self._commands[key])
            else:
                menu.addSeparator()
        return menu
