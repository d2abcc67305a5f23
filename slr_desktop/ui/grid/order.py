"""The order in which the grid shows the rows. Sorting never changes a row's number."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from slr_desktop.model.errors import Progress
from slr_desktop.model.steps import ArrangeColumns, DeleteRows, InsertRows, ReplaceTable
from slr_desktop.model.table import Column, Kind, Rows
from slr_desktop.ui.session import Change, Session

_QUICK_ROWS = 200_000


def _sorted_rows(column: Column, descending: bool, progress: Progress) -> Rows:
    keys = column.values
    if column.kind is Kind.TEXT:
        folded = np.array([label.casefold() for label in column.labels], np.dtypes.StringDType())
        ranks = np.append(np.argsort(np.argsort(folded)), np.nan)
        keys = ranks[np.nan_to_num(keys, nan=len(folded)).astype(np.intp)]
    progress(0.3)
    # Blanks come last either way.
    return np.argsort(-keys if descending else keys, kind="stable")


class RowOrder(QObject):
    changing = Signal()
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._rows: Rows | None = None
        self._places: Rows | None = None
        self._by: tuple[int, bool] | None = None
        self._wanted: object = None
        self._gaps: dict[int, tuple[Rows, Rows]] = {}
        """Where deleted rows stood, by the identity of their array, which an undo hands back."""
        session.replaced.connect(self._forget)
        session.edited.connect(self._follow_edit)

    @property
    def sorted(self) -> bool:
        return self._rows is not None

    def sign(self, column: int) -> str:
        return "" if self._by is None or self._by[0] != column else " ↓" if self._by[1] else " ↑"

    def table_row(self, place: int) -> int:
        return place if self._rows is None or place >= len(self._rows) else int(self._rows[place])

    def table_rows(self, places: range) -> Rows:
        """Places past the end stand for rows that are yet to be added."""
        rows = np.arange(places.start, places.stop)
        if self._rows is not None:
            known = self._rows[places.start : places.stop]
            rows[: len(known)] = known
        return rows

    def places(self, rows: Rows) -> Rows:
        if self._rows is None:
            return rows
        if self._places is None:
            self._places = np.empty_like(self._rows)
            self._places[self._rows] = np.arange(len(self._rows))
        return self._places[rows]

    def sort(self, column: int, descending: bool) -> None:
        table = self._session.table.view()
        self._wanted = wanted = object()

        def show(rows: Rows) -> None:
            if self._wanted is wanted:
                self.changing.emit()
            # A half-typed cell is entered just now, and may have added a row.
            if self._wanted is wanted:
                self._forget()
                self._rows, self._by = rows, (column, descending)
                self.changed.emit()

        work = partial(_sorted_rows, table.columns[column], descending)
        self._session.run_task("sort", "Sorting", work, show, quick=len(table) <= _QUICK_ROWS)

    def unsort(self) -> None:
        self.changing.emit()
        self._forget()
        self.changed.emit()

    def _forget(self) -> None:
        self._rows = self._places = self._by = self._wanted = None
        self._gaps = {}

    def _follow_edit(self, change: Change) -> None:
        """Rows keep their places until the next sort, so none jumps away while it is edited."""
        if change.edit.renumbers:
            self._wanted = None
        for step in change.edit.steps:
            if self._rows is None or isinstance(step, ReplaceTable):
                self._rows = self._by = None
            elif isinstance(step, ArrangeColumns) and self._by is not None:
                self._by = step.places.get(self._by[0], -1), self._by[1]
            elif isinstance(step, DeleteRows):
                self._gaps[id(step.rows)] = (step.rows, self.places(step.rows))
                kept = np.ones(len(self._rows), bool)
                kept[step.rows] = False
                self._rows = (np.cumsum(kept) - 1)[self._rows[kept[self._rows]]]
            elif isinstance(step, InsertRows):
                self._rows = self._with(self._rows, step.rows)
            self._places = None if change.edit.renumbers else self._places

    def _with(self, order: Rows, new: Rows) -> Rows:
        """New rows go back where they stood, or else before the row that follows them."""
        count = len(order) + len(new)
        renumbered = np.delete(np.arange(count), new)[order]
        if gap := self._gaps.pop(id(new), None):
            joined = np.full(count, -1)
            joined[gap[1]] = new
            joined[joined < 0] = renumbered
            return joined
        following, places = new - np.arange(len(new)), np.full(len(new), len(order))
        places[following < len(order)] = self.places(following[following < len(order)])
        return np.insert(renumbered, places, new)
