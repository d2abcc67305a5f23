"""From x to y: one x, a list or a range, answered as it is typed."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

from slr_desktop.formats.questions import with_x
from slr_desktop.model.lines.line import Line
from slr_desktop.model.prediction import Predictions
from slr_desktop.model.questions import Typed
from slr_desktop.model.result import Result
from slr_desktop.model.table import Kind
from slr_desktop.model.text.cautions import NEAR_FORECASTS
from slr_desktop.model.text.fit_tables import answer_text
from slr_desktop.model.text.reach_sections import total_text
from slr_desktop.model.text.wording import fitted_data
from slr_desktop.model.variable import is_year
from slr_desktop.ui.panels.first_answers import FirstAnswers
from slr_desktop.ui.panels.fitted_table import ShapedRows
from slr_desktop.ui.panels.prediction_shapes import prediction_listing
from slr_desktop.ui.panels.question_box import MOST_HEADLINED, QuestionBox, headline
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named

_PLACEHOLDERS = {
    Kind.NUMBER: "75, a list, or 1 to 10",
    Kind.DATE: "2025-06-30, or next 6 months",
    Kind.TIME: "1:30:00, a list or a range",
}
_LONGEST_INPUT = 2**24


class ForwardBox(QuestionBox):
    def __init__(self, session: Session) -> None:
        self.input = named(QLineEdit(clearButtonEnabled=True), "predict-x")
        self.input.setMaxLength(_LONGEST_INPUT)
        preview = FirstAnswers("predictions", "Predictions and their intervals")
        super().__init__(session, self.input, "predict-y", "predict-note", preview)
        self.input.textChanged.connect(self._ask)
        self._follow_settings()

    def _typed(self) -> Typed:
        return self._session.settings.questions.typed_x

    def _column(self) -> int:
        return self._session.settings.x

    def _show_question(self, text: str) -> None:
        x, y = self._session.result.x, self._session.result.y
        self._given.show_text(x.name)
        self._found.show_text(y.name)
        self.input.setAccessibleName(f"{x.name} to predict {y.name} for")
        self.input.setPlaceholderText(
            "2030, or next 5 years" if is_year(x.name) else _PLACEHOLDERS[x.kind]
        )
        if text != self.input.text():
            self.input.setText(text)
            # The button follows a signal that is blocked here, so it is made anew.
            self.input.setClearButtonEnabled(False)
            self.input.setClearButtonEnabled(True)

    def _ask(self, text: str) -> None:
        session = self._session
        session.wake()
        session.ask("Type a prediction", with_x(session.table, session.settings, text))

    def _refresh(self) -> None:
        result, steady = self._session.result.on_plot, self._session.dragging
        asked = len(result.questions.x) and self._session.awake and not self._concealed
        fit, predictions = result.line, result.predictions if asked else None
        said = (total_text(result), _for_other_groups(result)) if fit and predictions else ()
        also = " ".join(filter(None, said))
        self.also.show_text(also, steady=steady)
        if fit is None or not predictions:
            waiting = "A prediction needs a line first." if asked else ""
            self._answer.show_text("–", steady=steady)
            self._present(ShapedRows(), self._typed().problem or waiting)
            return
        first = [predictions[i] for i in range(min(len(predictions), MOST_HEADLINED))]
        answers = [answer_text(fit, each.y, padded=steady) for each in first]
        self._answer.show_text(headline(answers, len(predictions)), steady=steady)
        self._present(
            prediction_listing(fit, predictions), _note(fit, predictions, fitted_data(result))
        )


def _for_other_groups(result: Result) -> str:
    groups, x = result.groups, result.questions.x
    if groups is None or groups.front is None:
        return ""
    if len(x) > 1:
        return f"These are for {groups.name(groups.front)}. The others are on the Groups page."
    keys = [key for key in groups.keys if key != groups.front]
    lines = ((key, groups.line(key)) for key in keys[:MOST_HEADLINED])
    answers = [
        f"{groups.name(key)}: {answer_text(line, each.y)}"
        + (" (extrapolated)" if each.extrapolated else "")
        for key, line in lines
        if line is not None
        for each in line.predict(x)
    ]
    more = ["more on the Groups page"] if len(keys) > MOST_HEADLINED else []
    return f"That is for {groups.name(groups.front)}. {'; '.join(answers + more)}."


def _note(fit: Line, predictions: Predictions, data: str) -> str:
    notes = []
    if outside := int(predictions.extrapolated.sum()):
        ends = fit.x_ends().tolist()
        low, high = (fit.x.rounded_text(end, (ends[1] - ends[0]) / 1e4) for end in ends)
        which = "this is" if len(predictions) == 1 else "those marked ! are"
        which = "all are" if outside == len(predictions) > 1 else which
        notes.append(f"Extrapolation: {which} outside {data}, which run from {low} to {high}.")
    if len(predictions) == 1 and predictions.new_high[0] < predictions.mean_high[0]:
        notes.append(NEAR_FORECASTS)
    lacking = np.flatnonzero(np.isnan(predictions.new_low + predictions.new_high))
    if len(lacking):
        notes.append(fit.missing_reason(predictions[int(lacking[0])]))
    return " ".join(notes)
