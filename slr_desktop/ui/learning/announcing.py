"""Tells screen readers what an edit has done, and which point the keyboard is on."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from slr_desktop.model.numbers import share
from slr_desktop.model.teaching.guess import Guess, sum_texts
from slr_desktop.model.text.equation import equation_text
from slr_desktop.model.text.wording import HIDDEN
from slr_desktop.ui.learning.your_line import YourLine
from slr_desktop.ui.plot.fit_plot import FitPlot


class Announcer(QObject):
    """It hears of a drag only at the release, so it never talks over one."""

    def __init__(self, plot: FitPlot, yours: YourLine) -> None:
        super().__init__(plot)
        self._plot, self._session, self._yours = plot, plot.session, yours
        self._session.edited.connect(self.say_fit)
        self._session.replaced.connect(self.say_fit)
        self._session.selected.connect(self._say_point)
        yours.changed.connect(self._say_your_line)
        self._said_line: Guess | None = None

    def _say(self, *sentences: str) -> None:
        if text := " ".join(filter(None, sentences)):
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._plot, text))

    def _point(self) -> str:
        selection = self._session.selection
        if not self._plot.hasFocus() or len(selection) != 1:
            return ""
        return self._plot.describe(int(selection[0])).replace("\n", ", ") + "."

    def _say_point(self) -> None:
        self._say(self._point())

    def say_fit(self) -> None:
        result = self._session.result
        if result.fit is None:
            text = result.refusal
        elif self._plot.line.shown:
            text = f"{equation_text(result.fit)}."
            if fit := result.least_squares:
                text += f" R squared {share(fit.r_squared)}."
        else:
            text = HIDDEN
        self._say(self._point(), text)

    def _say_your_line(self) -> None:
        fit, yours = self._session.result.least_squares, self._yours
        if fit is None or not yours.on:
            self._said_line = None
        elif not yours.moving and yours.line != self._said_line:
            self._said_line = yours.line
            self._say(f"Your line's sum of squares is {sum_texts(fit, yours.line)[0]}.")
