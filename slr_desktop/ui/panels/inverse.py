"""From y to x: one sample's readings, or a pasted list of name, reading and dilution."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from slr_desktop.formats.questions import with_samples
from slr_desktop.model.questions import Questions, Typed
from slr_desktop.model.table import Kind
from slr_desktop.model.text.calibration_tables import (
    estimate_notes,
    flag_notes,
    unchecked_note,
    x_text,
)
from slr_desktop.model.text.reach_sections import may_be_standard_addition
from slr_desktop.model.units import with_unit
from slr_desktop.ui.panels.first_answers import FirstAnswers
from slr_desktop.ui.panels.fitted_table import ShapedRows
from slr_desktop.ui.panels.question_box import QuestionBox
from slr_desktop.ui.panels.sample_shapes import sample_listing
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named
from slr_desktop.ui.widgets.labels import LiveLabel

_HELP = (
    "Type a reading, or replicates such as Well A: 4.1, 4.3. For many samples, paste lines of "
    "name, reading and, if any, dilution: lines with one name are replicates."
)
_HELP_FOR_MOMENTS = "Type a value of y to find when the line reaches it, or paste one a line."
_MOST_LINES = 3


def _shared_weight(asked: Questions) -> str:
    if len(asked.samples) < 2 or not (asked.new_sd or asked.new_weight):
        return ""
    return f"All share the one {'SD' if asked.new_sd else 'weight'} typed."


class _Readings(QPlainTextEdit):
    """The box for readings, which grows with its text up to a few lines."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(3)
        self.blockCountChanged.connect(self.fit_height)
        self.fit_height()

    def fit_height(self) -> None:
        lines = min(self.blockCount(), _MOST_LINES)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 9)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit_height()


class InverseBox(QuestionBox):
    def __init__(self, session: Session) -> None:
        self._shown: object = None
        self.input = named(_Readings(), "inverse-y")
        self.input.setPlaceholderText("readings, or a pasted list")
        self._help = LiveLabel("inverse-help", colour="muted")
        preview = FirstAnswers("estimates", "Each x and its interval")
        super().__init__(session, self.input, "inverse-x", "inverse-note", preview)
        self.column.addWidget(self._help)
        self.input.textChanged.connect(self._ask)
        self._follow_settings()

    def _typed(self) -> Typed:
        return self._session.settings.questions.typed_samples

    def _column(self) -> int:
        return self._session.settings.y

    def _show_question(self, text: str) -> None:
        x, y = self._session.result.x, self._session.result.y
        self._given.show_text(y.name)
        self._found.show_text(x.name)
        self.input.setAccessibleName(f"Readings of {y.name} to find {x.name} from")
        if text != self.input.toPlainText():
            self.input.setPlainText(text)
            self.input.moveCursor(QTextCursor.MoveOperation.End)
            self.input.fit_height()

    def _ask(self) -> None:
        session, before = self._session, self._session.settings.questions.samples
        session.wake()
        asked = with_samples(session.table, session.settings, self.input.toPlainText())
        session.ask("Type readings", asked)
        if len(asked.samples) > len(before) + 1 and self.input.hasFocus():
            self.preview.offer_all()

    def _refresh(self) -> None:
        session, steady = self._session, self._session.dragging
        result = session.result_for_samples
        shown = (result, steady, session.awake, self._concealed)
        if not session.settings.views.inverse or shown == self._shown:
            return
        self._shown = shown
        asked = bool(result.questions.samples) and session.awake and not self._concealed
        fit, estimates = result.line, result.typed_estimates if asked else []
        problem = self._typed().problem
        stale = result is not session.result
        waiting = "Out of date: a list this long catches up when you let go." if stale else ""
        how = _HELP if result.x.kind is Kind.NUMBER else _HELP_FOR_MOMENTS
        self._help.show_text(waiting if result.questions.samples or problem else how, steady=steady)
        if fit is None or not estimates:
            self._answer.show_text("–", steady=steady)
            self._present(ShapedRows(), problem or ("This needs a line first." if asked else ""))
            return
        first = estimates[0]
        found = with_unit(x_text(fit, first.x, first.sample.dilution), fit.x.sign)
        self._answer.show_text("–" if first.x is None else found, steady=steady)
        notes = [problem, *flag_notes(fit, estimates), *estimate_notes(result, estimates)]
        notes.append(_shared_weight(result.questions))
        if len(estimates) == 1 and first.y == 0 and may_be_standard_addition(fit):
            notes.insert(0, "For a standard addition, use Fit > Where the line reaches.")
        if session.table.columns[session.settings.y].is_computed:
            notes.append("y is computed, and what you type is taken as computed already.")
        colour = "muted" if stale else "ink" if unchecked_note(result) else "prediction"
        self._present(sample_listing(fit, estimates, colour), " ".join(filter(None, notes)))
