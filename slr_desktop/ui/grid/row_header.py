"""The rows' numbers, and the date or name that tells them apart if that is out of sight."""

from __future__ import annotations

from enum import Enum, auto

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from slr_desktop.ui.grid.model import FIRST_DATA, GridModel
from slr_desktop.ui.theme import theme_of
from slr_desktop.ui.widgets.table_view import PADDING, Header

_WIDEST_DIGITS = 12


class PinnedRole(Enum):
    """A role stays with its column when columns are moved or deleted."""

    X = auto()
    NAMES = auto()


class RowHeader(Header):
    def __init__(self, parent: QWidget, cells: GridModel, ground: str) -> None:
        super().__init__(Qt.Orientation.Vertical, parent, ground)
        self._cells = cells
        self._role: PinnedRole | None = None
        self.number_width = self._pinned_width = 0

    def column_of(self, role: PinnedRole | None) -> int | None:
        settings = self._cells.session.settings
        index = {PinnedRole.X: settings.x, PinnedRole.NAMES: settings.name_column, None: None}[role]
        return None if index is None else FIRST_DATA + index

    @property
    def pinned(self) -> int | None:
        """The grid's column whose cells are repeated here."""
        return self.column_of(self._role)

    def fit(self) -> None:
        digit = self.fontMetrics().horizontalAdvance("0")
        self.number_width = max(len(str(self._cells.rowCount())), 2) * digit + 2 * PADDING
        self.setFixedWidth(self.number_width + self._pinned_width)

    def pin(self, role: PinnedRole | None, width: int = 0) -> None:
        widest = _WIDEST_DIGITS * self.fontMetrics().horizontalAdvance("0")
        self._role, self._pinned_width = role, min(width, widest)
        self.fit()

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        super().paintSection(painter, rect.adjusted(0, 0, -self._pinned_width, 0), section)
        if not self._pinned_width:
            return
        theme, own = theme_of(self), rect.adjusted(self.number_width, 0, 0, 0)
        painter.fillRect(own, QColor(getattr(theme, self._ground)))
        painter.setPen(QColor(theme.rule))
        painter.drawLine(own.topRight(), own.bottomRight())
        if (column := self.pinned) is None:
            return
        text = self._cells.cells(column, range(section, section + 1))[0].text
        own.adjust(PADDING, 0, -1, 0)
        painter.setPen(QColor(theme.muted))
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, own.width())
        painter.drawText(own, Qt.AlignmentFlag.AlignVCenter, text)
