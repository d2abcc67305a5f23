"""The page that tests the slope: the hypotheses, the t curve and a conclusion."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from slr_desktop.formats.questions import read_number
from slr_desktop.model.distributions import t_density
from slr_desktop.model.errors import InputError
from slr_desktop.model.inference.slope_test import SlopeTest, slope_test
from slr_desktop.model.lesson_options import Alternative, Hypothesis
from slr_desktop.model.numbers import exact, number
from slr_desktop.model.questions import Questions
from slr_desktop.model.table import Floats
from slr_desktop.model.text import lesson_sections as words
from slr_desktop.ui.lessons.in_report import InReport
from slr_desktop.ui.lessons.number_line import NumberLine
from slr_desktop.ui.plot.marks import paint_curve, pen, polygon
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import theme_of, tint
from slr_desktop.ui.widgets.controls import named, with_window_undo
from slr_desktop.ui.widgets.labels import LiveLabel, plain_label

_REACH = 5.0
_STEPS = 120
_SIDES = {
    Alternative.TWO_SIDED: "≠  either side",
    Alternative.LESS: "<  below",
    Alternative.GREATER: ">  above",
}


def _as_asked(asked: Questions) -> Questions:
    return replace(asked, hypothesis=asked.hypothesis or Hypothesis())


class TCurve(NumberLine):
    test: SlopeTest | None = None

    def tails(self) -> list[tuple[float, float]]:
        """The stretches of t whose area is the p."""
        if self.test is None or (t := self.test.t) is None:
            return []
        if self.test.alternative is Alternative.TWO_SIDED:
            return [(-math.inf, -abs(t)), (abs(t), math.inf)]
        return [(-math.inf, t) if self.test.alternative is Alternative.LESS else (t, math.inf)]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.test is None or (t := self.test.t) is None or (df := self.test.df) is None:
            return
        axis, theme = self.axis(-_REACH, _REACH), theme_of(self)

        def curve(ends: tuple[float, float]) -> tuple[Floats, Floats]:
            low, high = np.clip(ends, -_REACH, _REACH)
            along = np.linspace(low, high, _STEPS)
            return axis.pixels(along), self.base - (self.base - self.top - 2) * t_density(along, df)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(theme.line, 0.55))
            for x, y in map(curve, self.tails()):
                painter.drawPolygon(
                    polygon(np.append(x, x[[-1, 0]]), np.append(y, [self.base] * 2))
                )
            paint_curve(painter, *curve((-_REACH, _REACH)), pen(theme.point, 2))
            self.paint_axis(painter, axis)
            # A far tail has no area to see.
            for tail in self.tails():
                paint_curve(painter, *curve(tail), pen(theme.line, 3))
            text = f"{'z' if math.isinf(df) else 't'} = {number(t, 3, padded=True)}"
            if abs(t) > _REACH:
                text = f"{text} →" if t > 0 else f"← {text}"
            self.paint_mark(
                painter, axis.pixel(min(max(t, -_REACH), _REACH)), text, is_dashed=abs(t) > _REACH
            )


class HypothesisPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._problem = session, ""
        self._typed: float | None = None
        """The slope that the box's text stands for."""
        self._null = with_window_undo(named(QLineEdit(), "null-slope", "The slope to test against"))
        self._null.setMaximumWidth(10 * self.fontMetrics().horizontalAdvance("0"))
        self._side = named(QComboBox(), "alternative", "The alternative")
        self._side.addItems(list(_SIDES.values()))
        self._figures = LiveLabel("test-figures", bold=True)
        self._conclusion = LiveLabel("test-conclusion")
        self._note = LiveLabel("test-note", colour="muted")
        self._curve = TCurve("t-curve", "The t curve")
        row = QHBoxLayout()
        for part in (plain_label("H₀: β ="), self._null, plain_label(" Hₐ: β"), self._side):
            row.addWidget(part)
        row.addStretch()
        row.addWidget(InReport(session, "test", _as_asked))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 2, 12, 2)
        layout.setSpacing(3)
        layout.addLayout(row)
        for each in (self._figures, self._conclusion, self._note, self._curve):
            layout.addWidget(each, each is self._curve)
        self.setFocusProxy(self._null)
        self._null.textEdited.connect(self._read)
        self._side.activated.connect(self._choose)
        session.refitted.connect(self._refresh)

    @property
    def _hypothesis(self) -> Hypothesis:
        return self._session.settings.questions.hypothesis or Hypothesis()

    def _ask(self, name: str, hypothesis: Hypothesis) -> None:
        self._session.ask(name, replace(self._session.settings.questions, hypothesis=hypothesis))

    def _read(self, text: str) -> None:
        session, self._problem = self._session, ""
        try:
            y = session.table.columns[session.settings.y]
            wanted = replace(self._hypothesis, null_slope=read_number(text or "0", "The slope", y))
            self._typed = wanted.null_slope
            self._ask("Type the slope to test", wanted)
        except InputError as error:
            self._problem = str(error)
        self._refresh()

    def _choose(self, index: int) -> None:
        self._ask(
            "Choose the alternative", replace(self._hypothesis, alternative=list(_SIDES)[index])
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        result, steady, hypothesis = self._session.result, self._session.dragging, self._hypothesis
        if hypothesis.null_slope != self._typed:
            self._typed, self._problem = hypothesis.null_slope, ""
            self._null.setText(
                exact(self._typed).replace(".", "," if result.y.has_decimal_comma else ".")
            )
        self._side.setCurrentIndex(list(_SIDES).index(hypothesis.alternative))
        line, texts = result.line, [self._problem or result.refusal, "", ""]
        self._curve.test = test = (
            slope_test(line, hypothesis) if line and not self._problem else None
        )
        if line and test:
            notes = " ".join(words.slope_test_notes(result, hypothesis))
            note = f"β is the true {words.slope_name(line)}. {notes}"
            texts = [words.figures_of(test), words.conclusion(line, test), note.strip()]
        for label, text in zip((self._figures, self._conclusion, self._note), texts, strict=True):
            label.show_text(text, steady=steady)
        self._curve.update()
