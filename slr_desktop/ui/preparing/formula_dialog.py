"""The editor of a computed column, with a preview of its first rows."""

from __future__ import annotations

import html
import re
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from slr_desktop.model import edits
from slr_desktop.model.errors import InputError
from slr_desktop.model.formulas import edits as formulas
from slr_desktop.model.formulas.parsing import FormulaError
from slr_desktop.model.numbers import capital
from slr_desktop.model.preparation import Formula, written_name
from slr_desktop.model.steps import ChangeSettings, Edit
from slr_desktop.model.table import Column, as_rows
from slr_desktop.model.units import split_unit
from slr_desktop.ui.grid.model import FIRST_DATA, shown_text
from slr_desktop.ui.preparing.formula_box import FormulaBox
from slr_desktop.ui.shell import Shell
from slr_desktop.ui.theme import theme_of
from slr_desktop.ui.widgets.controls import named
from slr_desktop.ui.widgets.dialogs import EditDialog
from slr_desktop.ui.widgets.pickers import Picker, fill
from slr_desktop.ui.widgets.table_view import Cell
from slr_desktop.ui.widgets.text_table import TextTableView

_PREVIEW_ROWS = 5
_PREVIEW_SOURCES = 3
_CONTEXT = 24
_LONGEST_NAME = 32
_UNNAMED = re.compile(r"Column \d+")
_USES = ("only a column", "x", "y")
_EXAMPLES = 'Such as  1/(T + 273.15),  ln(k),  Area/IS  or  A - mean(A, Type = "Blank")'


class FormulaDialog(EditDialog):
    def __init__(self, shell: Shell, column: int | None, text: str) -> None:
        """For a new column, unless that one is empty or computed."""
        super().__init__(shell.frame, shell.session, "formula", "Computed column")
        table, grid = self.session.table, shell.data.grid
        self._grid = grid
        old = None if column is None else table.columns[column]
        self._column = column if old is not None and (old.is_empty or old.is_computed) else None
        self._row = grid.cells.order.table_row(max(grid.currentIndex().row(), 0))
        self._old_name = "" if self._column is None else table.names[self._column]
        others = [name for index, name in enumerate(table.names) if index != self._column]
        self._text = named(FormulaBox(others), "formula-text")
        self._name = named(QLineEdit(), "formula-name")
        self._use = Picker("formula-use", "Use it as")
        fill(self._use, _USES, 0)
        self._place = named(QLabel(textFormat=Qt.TextFormat.RichText), "formula-place")
        self._preview = named(TextTableView("Preview", text_columns=()), "formula-preview")
        self._preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._preview.setMinimumHeight((_PREVIEW_ROWS + 2) * self._preview.row_height)
        self.form.addRow("&Formula", self._text)
        self.form.addRow("", self._place)
        self.form.addRow("&Name", self._name)
        self.form.addRow("&Use it as", self._use)
        self.form.addRow(self._preview)
        self.form.setRowVisible(self._use, self._column not in self.session.settings.fitted_columns)
        self.problem.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.problem.setAlignment(Qt.AlignmentFlag.AlignTop)
        own = [each for each in self.session.settings.formulas if each.column == self._column]
        self._text.setText(own[0].text(table.names) if own and not text else text)
        self._name.setText("" if _UNNAMED.fullmatch(self._old_name) else self._old_name)
        # A name that describes the old formula would be false of a new one.
        sources = (split_unit(table.names[i])[0] for each in own for i in each.sources)
        if any(name in self._old_name for name in sources):
            self._text.textEdited.connect(self._drop_old_name)
        for use, index in enumerate((self.session.settings.x, self.session.settings.y), 1):
            if column is None and text == written_name(table.names[index]):
                self._use.setCurrentIndex(use)
        self._text.textChanged.connect(self._show_preview)
        self._show_preview()
        self.resize(self.minimumWidth() * 4 // 3, 0)

    @property
    def _index(self) -> int:
        return len(self.session.table.columns) if self._column is None else self._column

    def _drop_old_name(self) -> None:
        if not self._name.isModified():
            self._name.clear()

    def _show_preview(self) -> None:
        table, text = self.session.table, self._text.text()
        self.problem.clear()
        self._point_at(None)
        try:
            formula, calculation = formulas.checked(table, self.session.settings, text, self._index)
        except InputError as error:
            self._preview.show_rows([], [])
            if text.strip():
                self.problem.setText(str(error))
                self._point_at(error.place if isinstance(error, FormulaError) else None)
            return
        self._name.setPlaceholderText(self._suggested_name(formula))
        rows = np.arange(min(len(table), _PREVIEW_ROWS))
        values = calculation.at(rows, np.empty(len(rows)))
        result = Column("Result", values, calculation.kind, is_computed=True)
        sources = [table.columns[i] for i in dict.fromkeys(formula.sources)][:_PREVIEW_SOURCES]
        self._preview.show_rows(
            [each.name for each in (*sources, result)],
            [
                [
                    *(Cell(shown_text(each, row), "muted") for each in sources),
                    shown_text(result, row)
                    or Cell(capital(calculation.why_undefined(row)), "warning"),
                ]
                for row in rows.tolist()
            ],
        )

    def _point_at(self, place: range | None) -> None:
        theme, text = theme_of(self), self._text.text()
        if place is None:
            self._place.setText(_coloured(_EXAMPLES, f"color: {theme.muted}"))
            return
        start, stop = place.start, min(place.stop, place.start + _CONTEXT)
        marked = f"background: {theme.warning}; color: {theme.paper}; font-weight: bold"
        self._place.setText(
            _coloured(text[max(start - _CONTEXT, 0) : start], "")
            + _coloured(text[start:stop] or " ", marked)
            + _coloured(text[stop : stop + _CONTEXT], "")
        )

    def _suggested_name(self, formula: Formula) -> str:
        """The formula itself, less its columns' units, which are not the result's."""
        table = self.session.table
        text = formula.text([split_unit(name)[0] for name in table.names])
        text = " ".join(text.replace("[", "").replace("]", "").split())
        wanted = text if len(text) <= _LONGEST_NAME else "Computed"
        return wanted if wanted == self._old_name else formulas.free_name(table, wanted)

    def accept(self) -> None:
        count = len(self.session.table.columns)
        super().accept()
        if len(self.session.table.columns) > count:
            self._grid.go_to(max(self._grid.currentIndex().row(), 0), FIRST_DATA + count)

    def edit(self) -> Edit:
        rows, column, text = self.session.rows, self._column, self._text.text()
        formula, _ = formulas.checked(rows.table, rows.settings, text, self._index)
        if column is not None and rows.table.columns[column].is_empty and not formula.sources:
            # Numbers alone, typed in a cell, are that cell's value.
            cell = formulas.typed_value(rows.table, text, rows.table.columns[column])
            name = f"Type in row {self._row + 1}"
            return edits.write_cells(rows, name, as_rows(self._row), {column: cell})
        recipe = formulas.Recipe(self._name.text().strip() or self._suggested_name(formula), text)
        use = self._use.currentIndex()
        if use == 2 and (each := formulas.for_each_replicate(rows, formula, recipe.name)):
            return formulas.put_in_place_of(rows, rows.settings.y_columns, each)
        edit = formulas.define_column(rows, recipe, column)
        if not use:
            return edit
        now = next(step.settings for step in edit.steps if isinstance(step, ChangeSettings))
        now = now.with_columns(*((self._index, now.y) if use == 1 else (now.x, self._index)))
        return replace(edit, steps=(*edit.steps, ChangeSettings(now)))


def _coloured(text: str, style: str) -> str:
    return f'<span style="white-space: pre; {style}">{html.escape(text)}</span>'
