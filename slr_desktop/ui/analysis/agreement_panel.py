"""Beside the plot: the bias between two methods in words, and at the levels that are typed."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from slr_desktop.formats.reading import read_values
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.lines.line import Line
from slr_desktop.model.lines.passing_bablok import PassingBablokLine
from slr_desktop.model.points import Points
from slr_desktop.model.text import agreement_sections as words
from slr_desktop.ui.panels.fit_follower import FitFollower
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named, tool_button, with_window_undo
from slr_desktop.ui.widgets.labels import LiveLabel, plain_label
from slr_desktop.ui.widgets.table_view import Cell
from slr_desktop.ui.widgets.text_table import Row, TextTableView


def _resample(_points: Points, line: Line, _progress: Progress) -> bool:
    """The line keeps its bootstrap."""
    return isinstance(line, PassingBablokLine) and line.resampled is not None


class AgreementPanel(QWidget):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, self._problem = session, ""
        self._shown: tuple[float, ...] | None = None
        """The levels that the box's text stands for."""
        self._bootstrap = FitFollower(self, session, _resample, live_rows=0)
        self._words, self._cautions = (
            LiveLabel("bias"),
            LiveLabel("agreement-cautions", colour="warning"),
        )
        self._box = with_window_undo(named(QLineEdit(), "decision-levels", "Decision levels"))
        self._box.setPlaceholderText("decision levels")
        self._table = named(
            TextTableView("Bias at each level", most_rows=6, text_columns=()), "biases"
        )
        self._note = LiveLabel("bias-note", colour="muted")
        close = partial(session.change, "Stop comparing the methods", agreement=None)
        heading, row = QHBoxLayout(), QHBoxLayout()
        heading.addWidget(plain_label("Two methods compared", muted=True, bold=True), 1)
        heading.addWidget(
            named(tool_button("×", close, "Take this off", flat=True), "clear-agreement")
        )
        row.addWidget(plain_label("Bias at"))
        row.addWidget(self._box, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(heading)
        layout.addWidget(self._words)
        layout.addLayout(row)
        self._limits = named(TextTableView("Limits of agreement", most_rows=3), "agreement-table")
        for part in (self._table, self._note, self._limits, self._cautions):
            layout.addWidget(part)
        self._box.textEdited.connect(self._read)
        self._bootstrap.changed.connect(self._refresh)
        session.settled.connect(self._follow_settings)
        session.refitted.connect(self._refresh)
        self._follow_settings()

    def _read(self, text: str) -> None:
        session, self._shown, self._problem = self._session, (), ""
        asked = replace(session.settings.questions, decision_levels=())
        try:
            levels = tuple(read_values(text, session.table.columns[session.settings.x]).tolist())
            asked, self._shown = replace(asked, decision_levels=levels), levels
        except InputError as error:
            self._problem = str(error)
        session.ask("Type decision levels", asked)
        self._refresh()

    def _follow_settings(self) -> None:
        settings, x = self._session.settings, self._session.result.x
        levels = settings.questions.decision_levels
        self.setVisible(bool(settings.agreement) and not settings.views.hide_best)
        self._bootstrap.watch(
            bool(settings.agreement and levels) and settings.method == PassingBablokLine.key
        )
        if levels != self._shown:
            self._shown, self._problem = levels, ""
            texts = (
                x.text(each).replace(".", "," if x.has_decimal_comma else ".") for each in levels
            )
            with QSignalBlocker(self._box):
                self._box.setText("; ".join(texts))

    def _refresh(self) -> None:
        session, steady = self._session, self._session.dragging
        result, line = session.result, session.result.line
        if not (session.settings.agreement and session.awake):
            return
        is_ready = not isinstance(line, PassingBablokLine) or self._bootstrap.fit is line
        found = words.decision_biases(result, may_resample=is_ready)
        self._words.show_text("\n".join(words.bias_sentences(line)) if line else "", steady=steady)
        self._table.setVisible(bool(found))
        if line and found:
            header, texts = words.bias_table(line, found)
            rows: list[Row] = [
                [
                    Cell(x, "warning", "!") if beyond else x,
                    *("…" if not is_ready and at else each for at, each in enumerate(own)),
                ]
                for x, *own, _, beyond in texts
            ]
            self._table.show_rows(header[:4], rows, steady=steady)
        notes = [self._problem, words.bias_note(line, found) if line and is_ready else ""]
        notes += ["Those marked ! are extrapolated."] if any(e.extrapolated for e in found) else []
        self._note.show_text(" ".join(filter(None, notes)), steady=steady)
        self._limits.setEnabled(not steady)
        if not steady:
            has_limits = bool(line and result.agreement and result.agreement.sd is not None)
            self._limits.setVisible(has_limits)
            if line and result.agreement:
                self._limits.show_rows(*words.limits_table(line, result.agreement))
            self._cautions.show_text(" ".join(words.agreement_cautions(result, result.agreement)))
