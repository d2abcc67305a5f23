"""The Fit menu and its place in the toolbar: model, method, origin, weights, level and notation."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu, QToolBar

from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.lines.line import Line
from slr_desktop.model.lines.methods import METHODS
from slr_desktop.model.numbers import level_text
from slr_desktop.model.settings import Model, Notation, Weighting
from slr_desktop.model.table import Kind
from slr_desktop.model.text.wording import MODEL_NAMES
from slr_desktop.ui.commands import Command, Commands, menu_text
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import (
    menu_button,
    named,
    set_menu_button_text,
    with_window_undo,
)

_LEVELS = (0.8, 0.9, 0.95, 0.99, 0.999)
_FORMS = {
    Model.LINEAR: "y = a + bx",
    Model.EXPONENTIAL: "y = A·e^(bx)",
    Model.LOGARITHMIC: "y = a + b·ln(x)",
    Model.POWER: "y = A·x^b",
}
_WEIGHTINGS = {
    Weighting.NONE: "None",
    Weighting.INVERSE_X: "1/x",
    Weighting.INVERSE_X_SQUARED: "1/x²",
    Weighting.COLUMN: "Weights in",
    Weighting.SD: "Standard deviations of y in",
}
_MOST_LISTED = 40


def _title(line: type[Line]) -> str:
    return line.method[0].upper() + line.method[1:]


class ModelChoices(QObject):
    def __init__(self, session: Session, commands: Commands, toolbar: QToolBar) -> None:
        super().__init__(toolbar)
        self._session, self._commands = session, commands
        commands.add_choices(
            Command(
                f"model-{m}",
                f"{MODEL_NAMES[m]}\t{_FORMS[m]}",
                partial(self._set_model, m),
                "Fit",
                0,
                switch=False,
            )
            for m in Model
        )
        commands.add_menu("Method", "&Method", "Fit", 1)
        commands.add_choices(
            Command(
                f"method-{key}",
                f"{_title(each)}\t{each.purpose}",
                partial(self._set_method, key),
                "Method",
                0,
                switch=False,
            )
            for key, each in METHODS.items()
        )
        commands.add(
            Command("origin", "Through the &origin", self._set_origin, "Fit", 1, switch=False)
        )
        self._weights = commands.add_menu("Weights", "&Weights", "Fit", 1)
        self._weights.aboutToShow.connect(self._list_weights)
        self._weight_choices = QActionGroup(self)
        commands.add_choices(
            Command(
                f"notation-{n.name}",
                f"Write as {n}",
                partial(self._set_notation, n),
                "Fit",
                2,
                switch=False,
            )
            for n in Notation
        )

        self._model = menu_button("Model", commands.menus["Fit"])
        self._origin = named(QCheckBox("Through origin"), "origin-box")
        self._origin.clicked.connect(commands["origin"].trigger)
        self._level = with_window_undo(named(QComboBox(editable=True), "level", "Confidence level"))
        self._level.setToolTip("Confidence level")
        self._level.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._level.setCompleter(None)  # type: ignore[arg-type]
        self._level.addItems([level_text(level) for level in _LEVELS])
        self._level.activated.connect(self._read_level)
        if typed := self._level.lineEdit():
            typed.editingFinished.connect(self._read_level)
        for widget in (self._model, self._origin, self._level):
            toolbar.addWidget(widget)
        session.replaced.connect(self._refresh)
        session.edited.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        settings = self._session.settings
        self._commands[f"model-{settings.model}"].setChecked(True)
        self._commands[f"notation-{settings.notation.name}"].setChecked(True)
        self._commands[f"method-{settings.method}"].setChecked(True)
        self._commands["origin"].setChecked(settings.through_origin)
        self._origin.setChecked(settings.through_origin)
        weighted = ""
        if settings.weight_column is not None:
            name = self._session.table.columns[settings.weight_column].name
            weighted = f", weighted by {menu_text(name[:16])}"
        elif settings.weighting is not Weighting.NONE:
            weighted = f", weighted {_WEIGHTINGS[settings.weighting]}"
        method = "" if settings.method == Fit.key else f", {METHODS[settings.method].method}"
        set_menu_button_text(self._model, MODEL_NAMES[settings.model] + method + weighted)
        self._level.setCurrentIndex(self._level.findText(level_text(settings.level)))
        self._level.setEditText(level_text(settings.level))

    def _set_model(self, model: Model, _on: bool) -> None:
        self._session.change(MODEL_NAMES[model], model=model)

    def _set_method(self, key: str, _on: bool) -> None:
        self._session.change(f"Fit by {METHODS[key].method}", method=key)

    def _set_notation(self, notation: Notation, _on: bool) -> None:
        self._session.change(f"Write as {notation}", notation=notation)

    def _set_origin(self, on: bool) -> None:
        self._session.change("Through the origin" if on else "Free intercept", through_origin=on)

    def _read_level(self) -> None:
        text = self._level.currentText().strip()
        try:
            value = float(text.removesuffix("%").replace(",", "."))
        except ValueError:
            value = 0
        level = value if value < 1 and not text.endswith("%") else round(value / 100, 14)
        if 0 < level < 1:
            self._session.change(f"{level_text(level)} level", level=level)
        else:
            self._session.complain(f"The level must lie between 0% and 100%, not “{text}”.")
        self._refresh()

    def _list_weights(self) -> None:
        menu: QMenu = self._weights
        menu.clear()
        settings = self._session.settings
        spare = [
            (index, f" “{menu_text(column.name)}”")
            for index, column in enumerate(self._session.table.columns)
            if column.kind is Kind.NUMBER and index not in (settings.x, settings.y)
        ][:_MOST_LISTED]
        for weighting, text in _WEIGHTINGS.items():
            columns: list[tuple[int | None, str]] = (
                [*spare] if weighting.needs_column else [(None, "")]
            )
            if weighting.needs_column:
                menu.addSeparator()
            if not columns:
                menu.addAction(f"{text} a column (Data > Add column)").setEnabled(False)
            for index, name in columns:
                action = menu.addAction(text + name)
                action.setCheckable(True)
                action.setActionGroup(self._weight_choices)
                action.setChecked(
                    (weighting, index) == (settings.weighting, settings.weight_column)
                )
                action.triggered.connect(partial(self._set_weights, weighting, index))

    def _set_weights(self, weighting: Weighting, column: int | None, _on: bool = True) -> None:
        self._session.change("Change weights", weighting=weighting, weight_column=column)
