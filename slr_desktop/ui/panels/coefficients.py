"""The statistics behind the equation. They fold away, and then cost a drag nothing."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from slr_desktop.model.text.fit_tables import CORRECTED_SLOPE, TextTable, coefficient_explanations
from slr_desktop.model.text.section import Section
from slr_desktop.model.text.sections import coefficients_section
from slr_desktop.ui.commands import Command, Commands
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named
from slr_desktop.ui.widgets.flat_button import FlatButton
from slr_desktop.ui.widgets.labels import LiveLabel
from slr_desktop.ui.widgets.table_view import Cell
from slr_desktop.ui.widgets.text_table import Row, TextTableView

_PREFERENCE = "coefficients-shown"
_LONGEST_PAIRED = 8
"""Longer labels get a row each."""


class CoefficientsPanel(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        is_open = bool(QSettings().value(_PREFERENCE, False, bool))
        commands.add(
            Command("coefficients", "&Coefficients", self._open, "View", 7, "Ctrl+8", is_open)
        )
        self._action = commands["coefficients"]
        self._heading = named(FlatButton(), "coefficients-button")
        self._heading.setProperty("drops", True)
        self._heading.setDefaultAction(self._action)
        self._table = named(TextTableView("Coefficients", most_rows=12), "coefficients")
        self._quality = TextTableView("How well the line fits", most_rows=10, text_columns=(0, 2))
        self._quality.setObjectName("quality")
        self._notes = LiveLabel("coefficient-notes", colour="muted")

        heading = QHBoxLayout()
        heading.addWidget(self._heading)
        heading.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(heading)
        for widget in (self._table, self._quality, self._notes):
            layout.addWidget(widget)
        session.refitted.connect(self._refresh)
        self._refresh()

    def _open(self, is_open: bool) -> None:
        QSettings().setValue(_PREFERENCE, is_open)
        self._refresh()

    def _refresh(self) -> None:
        session, steady = self._session, self._session.dragging
        result = session.result
        line = result.line if session.awake and not result.settings.views.hide_best else None
        is_shown = line is not None and self._action.isChecked()
        if is_shown == self._table.isHidden():
            for widget in (self._table, self._quality, self._notes):
                widget.setVisible(is_shown)
        if line is None or not is_shown:
            return
        section, tips = coefficients_section(line), coefficient_explanations(line)
        if section.table:
            header, texts = _stacked(section.table)
            rows: list[Row] = [
                [Cell(t, tip=tips[row[0]]) if row[0] in tips else Cell(t, "muted") for t in row]
                for row in texts
            ]
            self._table.show_rows(header, rows, steady=steady)
        rows = _quantity_rows(section)
        self._quality.show_rows([""] * len(rows[0]), rows, steady=steady)
        notes = (note for note in section.notes if note != line.caveat)
        self._notes.show_text(" ".join(notes), steady=steady)


def _stacked(table: TextTable) -> TextTable:
    """The corrected figures under the textbook's, since four columns would not fit."""
    if CORRECTED_SLOPE not in table.header:
        return table
    header = ["", *table.header[1::2]]
    textbook = [[row[0], *row[1::2]] for row in table.rows]
    corrected = [row[::2] for row in table.rows[1:]]
    return TextTable(header, [*textbook, ["Corrected", *header[1:]], *corrected])


def _quantity_rows(section: Section) -> list[Row]:
    pairs = [
        [Cell(text, tip=each.explanation) for text in (each.short_label or each.label, each.text)]
        for each in section.shown_quantities
    ]
    if max(len(label.text) for label, _ in pairs) > _LONGEST_PAIRED:
        return [*pairs]
    return [[*a, *b] for a, b in zip(pairs[::2], [*pairs[1::2], [Cell("")] * 2], strict=False)]
