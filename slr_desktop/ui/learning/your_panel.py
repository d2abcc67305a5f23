"""Your line in the right column: its two numbers, its sum of squares and its prediction."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from slr_desktop.formats import reading
from slr_desktop.model.errors import InputError
from slr_desktop.model.numbers import exact
from slr_desktop.model.table import Column, Style
from slr_desktop.model.teaching import guess
from slr_desktop.model.teaching.guess import Guess
from slr_desktop.ui.commands import Commands
from slr_desktop.ui.learning.your_line import YourLine
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named, tool_button, with_window_undo
from slr_desktop.ui.widgets.labels import LiveLabel, plain_label

_STEPS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class _Field(QLineEdit):
    stepped = Signal(int, bool)
    """By how many steps, and whether the key is being held down."""

    def __init__(self, name: str) -> None:
        super().__init__(placeholderText="0")
        with_window_undo(named(self, f"your-{name}", f"The {name} of your line"))
        self.setToolTip("Type a number, or press Up or Down")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if steps := _STEPS.get(Qt.Key(event.key())):
            stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self.stepped.emit(steps * stride, event.isAutoRepeat())
        else:
            super().keyPressEvent(event)


class YourPanel(QWidget):
    def __init__(self, session: Session, commands: Commands, yours: YourLine) -> None:
        super().__init__()
        self._session, self._yours = session, yours
        self._in_fields: Guess | None = None
        self._typing_in: object = None
        """The field whose further keys join the last undo step."""
        self._problem = ""
        self._concealed = False
        self.slope, self._intercept = _Field("slope"), _Field("intercept")
        self._form = LiveLabel("your-form", colour="muted")
        self._prediction = LiveLabel("your-prediction", scale=1.25, bold=True)
        self._sum, self._least = LiveLabel("your-sum", bold=True), LiveLabel("least-sum", bold=True)
        self._note = LiveLabel("your-note")
        self._sum_titles = plain_label("Sum of squares"), plain_label("Least possible")
        self._hide = named(tool_button("", commands["hide-best"].trigger), "hide-best-button")
        self._lay_out(commands)
        for field in (self.slope, self._intercept):
            field.textChanged.connect(self._read)
            field.stepped.connect(self._step)
            field.editingFinished.connect(self._end_typing)
        yours.changed.connect(self._follow_switch)
        yours.changed.connect(self._refresh)
        session.refitted.connect(self._refresh)
        session.replaced.connect(self._forget_fields)
        self.conceal(False)
        self._follow_switch()

    def _lay_out(self, commands: Commands) -> None:
        heading = QHBoxLayout()
        heading.addWidget(plain_label("Your line", muted=True, bold=True), 1)
        heading.addWidget(self._hide)
        close = commands["your-line"].trigger
        heading.addWidget(tool_button("×", close, "Switch your line off", flat=True))
        form = QGridLayout()
        form.setVerticalSpacing(2)
        form.setHorizontalSpacing(8)
        rows = (
            (plain_label("Slope"), plain_label("Intercept")),
            (self.slope, self._intercept),
            self._sum_titles,
            (self._sum, self._least),
        )
        for row, pair in enumerate(rows):
            for column, widget in enumerate(pair):
                form.addWidget(widget, row, column)
                form.setColumnStretch(column, 1)
        answer = QHBoxLayout()
        answer.setSpacing(8)
        answer.addWidget(plain_label("Yours predicts"))
        answer.addWidget(self._prediction, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for part in (heading, form):
            layout.addLayout(part)
        layout.addWidget(self._note)
        layout.addLayout(answer)
        layout.addWidget(self._form)

    def _follow_switch(self) -> None:
        if self.isHidden() == self._yours.on:
            self._prediction.show_text("–")
        self.setVisible(self._yours.on)

    def conceal(self, concealed: bool) -> None:
        self._concealed = concealed
        self._hide.setText("Reveal the best" if concealed else "Hide the best")
        self._hide.setAccessibleName(f"{self._hide.text()} line")
        self._refresh()

    def _number_in(self, field: QLineEdit) -> float:
        text = field.text().strip()
        y = self._session.points.table.columns[self._session.settings.y]
        like = Column("Your line", np.ones(1), style=Style(y.style.decimal))
        try:
            value = float(reading.read_cells([text or "0"], like).values[0])
        except InputError:
            value = math.nan
        if math.isnan(value):
            raise InputError(f"“{text[:40]}” is not a number.")
        return value

    def _read(self) -> None:
        yours = self._yours
        try:
            line = Guess(self._number_in(self._intercept), self._number_in(self.slope)).checked()
        except InputError as error:
            self._problem = str(error)
            self._in_fields = yours.line
            self._refresh()
            return
        field, self._problem, self._in_fields = self.sender(), "", line
        if yours.place(line, continued=self._typing_in is field):
            self._typing_in = field

    def _end_typing(self) -> None:
        self._typing_in = None

    def _step(self, steps: int, continued: bool) -> None:
        across = (0, steps) if self.sender() is self.slope else (steps, 0)
        line = guess.stepped(self._yours.line, guess.key_steps(self._session.result), *across)
        self._yours.place(line, continued=continued)

    def _forget_fields(self) -> None:
        self._fill_fields(None)

    def _fill_fields(self, line: Guess | None) -> None:
        self._in_fields, self._problem, self._typing_in = line, "", None
        if line == Guess() and self._session.result.fit is None:
            line = None
        for field, index in ((self._intercept, 0), (self.slope, 1)):
            field.blockSignals(True)
            field.setText("" if line is None else exact(line[index]))
            field.setCursorPosition(0)
            field.blockSignals(False)

    def _refresh(self) -> None:
        yours, result = self._yours, self._session.result
        line = yours.line if yours.on else None
        if line != self._in_fields:
            self._fill_fields(line)
        if line is None:
            return
        steady = yours.moving or self._session.dragging
        valid = not self._problem and bool(self.slope.text() or self._intercept.text())
        answers = guess.prediction_text(line, result) if valid else ""
        self._prediction.show_text(answers or "–", steady=steady)
        own, least, note = "–", "–", self._problem
        if (fit := result.least_squares) is not None and valid:
            own, least = guess.sum_texts(fit, line)
            note = "" if self._concealed else guess.verdict(fit, line)
        self._sum.show_text(own, steady=steady)
        self._least.show_text("hidden" if self._concealed else least, steady=steady)
        self._note.show_text(note, steady=steady)
        if not steady:
            self._form.show_text(guess.scale_note(result))
            self._intercept.setEnabled(not result.settings.through_origin)
            self._hide.setVisible(result.fit is not None or self._concealed)
            for widget in (*self._sum_titles, self._sum, self._least):
                widget.setVisible(result.least_squares is not None)
