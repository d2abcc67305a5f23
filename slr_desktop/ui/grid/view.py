"""The grid's look: its column widths, its painting, and what a change repaints."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter

from slr_desktop.model.table import NO_ROWS, Rows, among
from slr_desktop.ui.grid.model import FIRST_DATA, USE, shown_text
from slr_desktop.ui.grid.row_header import PinnedRole
from slr_desktop.ui.grid.sheet import SheetView
from slr_desktop.ui.grid.ticks import tick
from slr_desktop.ui.session import Change, Session
from slr_desktop.ui.theme import Theme, tint
from slr_desktop.ui.widgets.table_view import PADDING, Index, Role

_SIZED_COLUMNS = 40


class DataGrid(SheetView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._counts = session.result.counts
        self._fitted: tuple[str, ...] = ()
        self.cells.modelReset.connect(self._fit_columns)
        session.replaced.connect(self._start_afresh)
        session.edited.connect(self._follow_edit)
        session.caught_up.connect(self._widen_columns)
        session.refitted.connect(self._follow_fit)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._fit_columns()
        self.go_to(0, FIRST_DATA + min(self.session.settings.x, self.session.settings.y))
        self._fitted = ()
        self._follow_columns()

    def _follow_columns(self) -> None:
        """By their names, since a column that is inserted before them changes their places."""
        columns = self.session.table.columns
        fitted = tuple(columns[index].name for index in self.session.settings.fitted_columns)
        if fitted != self._fitted:
            self._fitted = fitted
            QTimer.singleShot(0, self, self._show_fitted)  # Once the sides have their widths.

    def _show_fitted(self) -> None:
        """Shows the later of x and y. A date or a name that this hides is pinned at the left."""
        self.rows_header.pin(None)
        start = self._start_to_show_fitted()
        for role in PinnedRole:
            if (column := self.rows_header.column_of(role)) is None:
                continue
            is_hidden = self.horizontalHeader().sectionPosition(column) < start
            if is_hidden and self.cells.is_text(column):
                self.rows_header.pin(role, self.columnWidth(column))
                self.updateGeometries()
                start = self._start_to_show_fitted()
                break
        self.horizontalScrollBar().setValue(start)

    def _start_to_show_fitted(self) -> int:
        """At the edge of a column, and no further than it takes."""
        settings, header = self.session.settings, self.horizontalHeader()
        last = FIRST_DATA + max(settings.x, settings.y)
        needed = header.sectionPosition(last) + header.sectionSize(last) - self._room()
        if needed > PADDING:
            last_reading = FIRST_DATA + max(settings.x, *settings.y_columns)
            needed += header.sectionPosition(last_reading) - header.sectionPosition(last)
        starts = map(header.sectionPosition, range(last + 1))
        return next((at for at in starts if at >= needed - PADDING), header.sectionPosition(last))

    def _room(self) -> int:
        """A scroll bar may yet come, as when a notice takes some of the height."""
        beside = self.verticalHeader().width() + self.verticalScrollBar().sizeHint().width()
        return self.contentsRect().width() - beside

    def updateGeometries(self) -> None:
        """The range runs on to where a column starts, so that none need be cut at the left."""
        bar, header = self.horizontalScrollBar(), self.horizontalHeader()
        value = bar.value()
        super().updateGeometries()
        if bar.maximum():
            cut = header.logicalIndexAt(header.length() - self._room() - 1 - header.offset())
            bar.setMaximum(
                max(header.sectionPosition(min(cut + 1, header.count() - 1)), bar.maximum())
            )
            bar.setValue(value)

    def fit_font(self) -> None:
        super().fit_font()
        if self.model() is not None:
            self._fit_columns()

    def _fit_columns(self, *, grow_only: bool = False, extra: Rows = NO_ROWS) -> None:
        model, width_of = self.cells, self.fontMetrics().horizontalAdvance
        digit, rows = width_of("0"), np.concatenate([model.sample_rows(), extra]).tolist()
        self.rows_header.fit()
        fitted = (FIRST_DATA + index for index in self.session.settings.fitted_columns)
        widest_title = max(13 * digit, self.window().width() // 11)
        computed = range(model.first_computed, model.columnCount())
        for column in {*range(min(model.first_computed, _SIZED_COLUMNS)), *fitted, *computed}:
            if (data := model.data_column(column)) is not None:
                # An unreadable cell has a mark before its text.
                texts = [shown_text(data, r) + ("00" if r in data.unreadable else "") for r in rows]
                has_answers = (
                    self.session.settings.run and column - FIRST_DATA == self.session.settings.x
                )
                least = (9 if has_answers else 6.5) * digit
            else:
                texts, least = model.sample_texts(column), 0
            title = model.headerData(column, Qt.Orientation.Horizontal)
            marked = len(model.headerData(column, Qt.Orientation.Horizontal, Role.UserRole).mark)
            widest = width_of(max(texts, key=len, default="")) + (digit if column else 0)
            needed = max(
                least,
                min(width_of(title) + 1, widest_title) + 2 * digit * marked,
                min(widest, 26 * digit),
            )
            width = round(needed) + 2 * PADDING + 1
            if width > self.columnWidth(column) or not grow_only:
                self.setColumnWidth(column, width)

    def _widen_columns(self) -> None:
        self._fit_columns(grow_only=True)

    def width_wanted(self) -> int:
        """Enough to show every column beside a scroll bar."""
        beside = self.rows_header.number_width + self.verticalScrollBar().sizeHint().width()
        return self.horizontalHeader().length() + beside

    def _follow_edit(self, change: Change) -> None:
        rows = NO_ROWS if change.edit.rows is None else change.edit.rows
        self._fit_columns(grow_only=True, extra=rows[:8])
        self.verticalHeader().viewport().update()
        self._follow_columns()
        if change.replayed and len(rows) == 1:
            place = int(self.cells.order.places(rows)[0])
            self.scrollTo(self.cells.index(place, max(self.currentIndex().column(), 0)))

    def _follow_fit(self) -> None:
        held, area = self.session.result.held, self.viewport().rect()
        if held is None:
            self._counts = self.session.result.counts
            self.viewport().update()
            return
        # During a drag only the held row, the computed columns and the samples change.
        if self.cells.computed:
            left = self.columnViewportPosition(self.cells.first_computed)
            self.viewport().update(area.adjusted(left, 0, 0, 0))
        if self.session.settings.run:
            x = FIRST_DATA + self.session.settings.x
            self.viewport().update(self.block_rect(self.rows_in(area), range(x, x + 1)))
        (row, values), result = self.cells.held_cells(), self.session.result
        if not values:
            return
        place = int(self.cells.order.places(np.array([row]))[0])
        columns = [FIRST_DATA + index for index in values]
        if self.rows_header.pinned in columns:
            self.rows_header.updateSection(place)
        if result.counts != self._counts:
            self._counts, columns = result.counts, [USE, *columns]
        for column in columns:
            self.viewport().update(
                self.block_rect(range(place, place + 1), range(column, column + 1))
            )

    def paint_ground(self, painter: QPainter, theme: Theme, rows: range, columns: range) -> None:
        selection, area = self.selected_rows, self.block_rect(rows, columns)
        table_rows = self.cells.order.table_rows(rows)
        selected = among(table_rows, selection)
        rule, shade, height = QColor(theme.rule), tint(theme.accent, 0.1), self.row_height
        for place, is_selected in enumerate(selected.tolist()):
            top = area.top() + place * height
            if is_selected:
                painter.fillRect(area.left(), top, area.width(), height, shade)
            painter.fillRect(area.left(), top + height - 1, area.width(), 1, rule)
        for column in columns:
            right = self.columnViewportPosition(column) + self.columnWidth(column) - 1
            painter.fillRect(right, area.top(), 1, area.height(), rule)
        super().paint_ground(painter, theme, rows, columns)

    def paint_column(self, painter: QPainter, theme: Theme, column: int, rows: range) -> None:
        if column != USE:
            super().paint_column(painter, theme, column, rows)
            return
        size, corner = self.row_height, self.block_rect(rows, range(1))
        left = corner.left() + (corner.width() - size) // 2
        for place, status in enumerate(self.cells.chunk(rows).status.tolist()):
            picture = tick(theme, size, self.devicePixelRatioF(), status)
            painter.drawImage(left, corner.top() + place * size, picture)

    def sizeHintForColumn(self, column: int) -> int:
        return self.columnWidth(column)

    def dataChanged(self, first: Index, last: Index, roles: object = ()) -> None:
        self.viewport().update()
