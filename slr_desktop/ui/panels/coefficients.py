"""The equation, what it means, and the statistics behind it."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from slr_desktop.model.text.equation import equation_text
from slr_desktop.model.text.fit_tables import coefficient_table, shown_measures
from slr_desktop.model.text.wording import HIDDEN, meaning, unusable_rows
from slr_desktop.ui.commands import Commands
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import tool_button
from slr_desktop.ui.widgets.labels import LiveLabel, plain_label
from slr_desktop.ui.widgets.text_table import TextTableView


class CoefficientsPanel(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._equation = LiveLabel("equation", scale=1.25, bold=True)
        self._meaning = LiveLabel("meaning")
        self._caveat = LiveLabel("caveat", colour="muted")
        self._unusable = LiveLabel("unusable-rows", colour="warning")
        self._table = TextTableView("Coefficients", most_rows=6)
        self._table.setObjectName("coefficients")
        self._quality = TextTableView("How well the line fits", most_rows=6, text_columns=(0, 2))
        self._quality.setObjectName("quality")
        self._copy = tool_button(
            "Copy", partial(commands.trigger, "copy-equation"), "Copy the equation"
        )

        heading = QHBoxLayout()
        heading.addWidget(plain_label("Equation", muted=True, bold=True), 1)
        heading.addWidget(self._copy)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(heading)
        for widget in (self._equation, self._meaning, self._unusable, self._table, self._quality):
            layout.addWidget(widget)
        layout.addWidget(self._caveat)
        session.refitted.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        result, steady = self._session.result, self._session.dragging
        hidden = result.settings.views.hide_best
        fit = None if hidden else result.fit
        self._copy.setEnabled(fit is not None)
        if not steady:
            self._unusable.show_text(unusable_rows(self._session.points, result))
        for table in (self._table, self._quality):
            table.setVisible(fit is not None)
        if fit is None:
            self._equation.show_text("Hidden" if hidden else "No line yet", steady=steady)
            self._meaning.show_text(HIDDEN if hidden else result.refusal, steady=steady)
            self._caveat.show_text("", steady=steady)
            return
        self._equation.show_text(equation_text(fit, padded=steady), steady=steady)
        self._meaning.show_text(meaning(fit), steady=steady)
        self._caveat.show_text(fit.caveat, steady=steady)
        if self._session.awake:
            self._table.show_rows(*coefficient_table(fit), steady=steady)
        rows = [[each.short_label or each.label, each.text] for each in shown_measures(fit)]
        if not fit.settings.through_origin:
            rows = [a + b for a, b in zip(rows[::2], [*rows[1::2], ["", ""]], strict=False)]
        self._quality.show_rows([""] * len(rows[0]), rows, steady=steady)
