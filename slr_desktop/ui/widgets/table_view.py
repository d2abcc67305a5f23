"""A table view that paints its own cells.

Qt's painting asks a Python model some ten questions a cell, which would cost more than the
rest of a drag frame together. This asks once a column.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QTableView,
    QWidget,
)

from slr_desktop.ui.theme import Theme, theme_of, tint
from slr_desktop.ui.widgets.labels import plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
PADDING = 6
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class Cell(NamedTuple):
    text: str
    colour: str = "ink"
    """A field of `Theme`."""
    mark: str = ""
    """A sign at the left, so that a colour never speaks alone."""
    indent: float = 0
    """In digits from the right edge, to line up decimal points."""
    tip: str = ""


class CellModel(QAbstractTableModel):
    def cells(self, column: int, rows: range) -> list[Cell]:
        raise NotImplementedError

    def is_text(self, column: int) -> bool:
        """Text stands at the left, and numbers at the right."""
        return False

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole) or not index.isValid():
            return None
        cell = self.cells(index.column(), range(index.row(), index.row() + 1))[0]
        return plain_tip(cell.tip or cell.text) if role == Role.ToolTipRole else cell.text


class Header(QHeaderView):
    """Flat and cheap: Qt's own painting walks every row to see whether a column is selected."""

    def __init__(self, orientation: Qt.Orientation, parent: QWidget, ground: str) -> None:
        super().__init__(orientation, parent)
        self._ground = ground
        self.setMinimumSectionSize(1)
        if orientation == Qt.Orientation.Vertical:
            self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        # Its thickness is always set outright; Qt would measure two hundred sections.
        return QSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.orientation() == Qt.Orientation.Horizontal:
            rest = QRect(self.length() - self.offset(), 0, self.width(), self.height())
            with QPainter(self.viewport()) as painter:
                painter.fillRect(rest, QColor(getattr(theme_of(self), self._ground)))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, model, orientation = theme_of(self), self.model(), self.orientation()
        painter.fillRect(rect, QColor(getattr(theme, self._ground)))
        across = orientation == Qt.Orientation.Horizontal
        painter.setPen(QColor(theme.rule))
        painter.drawLine(rect.bottomLeft() if across else rect.topRight(), rect.bottomRight())
        style = model.headerData(section, orientation, Role.UserRole) or Cell("", "muted")
        padding = getattr(self.parent(), "padding", PADDING)
        inner = rect.adjusted(padding, 0, -padding, 0)
        if style.mark:
            painter.fillRect(rect.adjusted(0, rect.height() - 2, 0, 0), QColor(theme.accent))
            painter.setPen(QColor(theme.accent))
            painter.drawText(inner, _LEFT, style.mark)
            inner.adjust(2 * self.fontMetrics().horizontalAdvance("0"), 0, 0, 0)
        painter.setPen(QColor(getattr(theme, style.colour)))
        text = model.headerData(section, orientation, Role.DisplayRole) or ""
        # A heading takes the padding, and then is shortened, before any of it is cut off.
        if self.fontMetrics().horizontalAdvance(text) > inner.width():
            inner.adjust(0 if style.mark else 1 - padding, 0, padding - 1, 0)
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
        left = across and isinstance(model, CellModel) and model.is_text(section)
        painter.drawText(inner, _LEFT if left else _RIGHT, text)


class PaintedTable(QTableView):
    ROW_SPACING = 5

    def __init__(self, model: CellModel, name: str, header_ground: str = "paper") -> None:
        super().__init__()
        self._cells, self.padding = model, PADDING
        model.setParent(self)
        self.setAccessibleName(name)
        self.setHorizontalHeader(Header(Qt.Orientation.Horizontal, self, header_ground))
        self.setVerticalHeader(Header(Qt.Orientation.Vertical, self, header_ground))
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setFrameShape(QFrame.Shape.NoFrame)
        for corner in self.findChildren(QAbstractButton):
            # It cannot be hidden, and its raised look does not suit the flat headers.
            corner.setAccessibleName("Select all")
            corner.setMaximumSize(0, 0)
        self.setShowGrid(False)
        self.fit_font()
        self.setModel(model)

    @property
    def row_height(self) -> int:
        return self.fontMetrics().height() + self.ROW_SPACING

    def fit_font(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.horizontalHeader().setFixedHeight(self.row_height + 2)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit_font()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.viewport().update()

    def rows_in(self, area: QRect) -> range:
        first, last = self.rowAt(area.top()), self.rowAt(area.bottom())
        return range(0) if first < 0 else range(first, last + 1 or self._cells.rowCount())

    def columns_in(self, area: QRect) -> range:
        first, last = self.columnAt(area.left()), self.columnAt(area.right())
        return range(0) if first < 0 else range(first, last + 1 or self._cells.columnCount())

    def block_rect(self, rows: range, columns: range) -> QRect:
        left, top = self.columnViewportPosition(columns[0]), self.rowViewportPosition(rows[0])
        right = self.columnViewportPosition(columns[-1]) + self.columnWidth(columns[-1])
        return QRect(left, top, right - left, len(rows) * self.row_height)

    def selected_blocks(self) -> list[tuple[range, range]]:
        """The selected rows and columns, block by block."""
        selection = self.selectionModel().selection()
        blocks = (selection.at(index) for index in range(selection.count()))
        return [(range(b.top(), b.bottom() + 1), range(b.left(), b.right() + 1)) for b in blocks]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, region = theme_of(self), event.region()
        rows, columns = self.rows_in(event.rect()), self.columns_in(event.rect())
        if not rows or not columns:
            return
        with QPainter(self.viewport()) as painter:
            self.paint_ground(painter, theme, rows, columns)
            strip = self.block_rect(rows, columns)
            for column in columns:
                strip.moveLeft(self.columnViewportPosition(column))
                strip.setWidth(self.columnWidth(column))
                stale = self.rows_in(region.intersected(strip).boundingRect())
                if stale and strip.width():
                    self.paint_column(painter, theme, column, stale)

    def paint_ground(self, painter: QPainter, theme: Theme, rows: range, columns: range) -> None:
        for along, across in self.selected_blocks():
            down = range(max(along.start, rows.start), min(along.stop, rows.stop))
            if down:
                painter.fillRect(self.block_rect(down, across), tint(theme.accent, 0.16))
        current = self.currentIndex()
        if self.hasFocus() and current.row() in rows:
            painter.setPen(QColor(theme.accent))
            painter.drawRect(self.visualRect(current).adjusted(0, 0, -1, -1))

    def paint_column(self, painter: QPainter, theme: Theme, column: int, rows: range) -> None:
        metrics, height = self.fontMetrics(), self.row_height
        digit = metrics.horizontalAdvance("0")
        # Only the part of the column in sight counts: a number cut by the edge reads as another.
        start = self.columnViewportPosition(column)
        left = max(start + self.padding, 1)
        room = min(start + self.columnWidth(column) - self.padding, self.viewport().width()) - left
        top = self.rowViewportPosition(rows.start)
        align = _LEFT if self._cells.is_text(column) else _RIGHT
        pen = ""
        for text, colour, mark, indent, _ in self._cells.cells(column, rows):
            if colour != pen:
                painter.setPen(QColor(getattr(theme, pen := colour)))
            width = room - round(indent * digit)
            if (len(text) + 2 * len(mark)) * digit > width or text[-1:] > "9":
                width, spare = room, room + 1 - 2 * digit * len(mark)
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, spare)
            if mark:
                painter.drawText(left, top, room, height, _LEFT + _RIGHT - align, mark)
            if text:
                painter.drawText(left, top, width, height, align, text)
            top += height
