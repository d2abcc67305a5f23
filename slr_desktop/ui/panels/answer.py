"""The head of the right column: the equation, what it means, and whether it can be trusted."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from slr_desktop.model.lines.least_squares import Fit
from slr_desktop.model.result import Result
from slr_desktop.model.settings import Errors
from slr_desktop.model.text.cautions import Tone, cautions, standing
from slr_desktop.model.text.equation import equation_in_both_forms, equation_runs
from slr_desktop.model.text.meaning import meaning
from slr_desktop.model.text.preparing import preparation_notes
from slr_desktop.model.text.typeset import Run
from slr_desktop.model.text.wording import HIDDEN, unusable_rows
from slr_desktop.ui.commands import Commands, menu_text
from slr_desktop.ui.group_colours import front_colour
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import theme_of
from slr_desktop.ui.widgets.controls import named, tool_button
from slr_desktop.ui.widgets.labels import LinkLabel, LiveLabel, plain_label, plain_tip
from slr_desktop.ui.widgets.typeset import TypesetLabel

if TYPE_CHECKING:
    from slr_desktop.model.checks.finding import NextStep

_MARKS = {Tone.GOOD: "✓ ", Tone.NEUTRAL: "", Tone.WARNING: "! "}
_COLOURS = {Tone.GOOD: "prediction", Tone.NEUTRAL: "accent", Tone.WARNING: "warning"}
_SENTENCE_LINES = 4
_LONGEST_LABEL = 28


class AnswerPanel(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._equation = TypesetLabel("equation", self._line_colour)
        self._meaning = LiveLabel("meaning", least_lines=_SENTENCE_LINES)
        self._verdict = LinkLabel("verdict", "Open the checks", bold=True)
        self._unusable = LiveLabel("unusable-rows", colour="warning")
        self._caveat = LiveLabel("caveat", colour="muted")
        self._copy = tool_button(
            "Copy", partial(commands.trigger, "copy-equation"), "Copy the equation"
        )
        self._switch = named(tool_button("", self._switch_errors), "switch-errors")
        self._remedy = named(tool_button("", self._take_remedy), "verdict-remedy")
        self._step: NextStep | None = None
        self._shown: object = None

        heading = QHBoxLayout()
        self._title = plain_label(muted=True, bold=True)
        heading.addWidget(self._title, 1)
        heading.addWidget(self._copy)
        verdict = QHBoxLayout()
        verdict.addWidget(self._verdict, 1)
        verdict.addWidget(self._switch)
        verdict.addStrut(self._switch.sizeHint().height() + 4)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(heading)
        layout.addWidget(self._equation)
        layout.addWidget(self._meaning)
        layout.addLayout(verdict)
        layout.addWidget(self._remedy, alignment=Qt.AlignmentFlag.AlignLeft)
        layout.addWidget(self._unusable)
        layout.addWidget(self._caveat)
        self._verdict.clicked.connect(partial(self._show_evidence, commands))
        session.refitted.connect(self._refresh)
        self._refresh()

    def _line_colour(self) -> str:
        return front_colour(theme_of(self), self._session.result.groups)

    def _refresh(self) -> None:
        session, dragging = self._session, self._session.dragging
        result, settings = session.result, session.settings
        # Until other data or another model come, texts keep their room, so that nothing shifts.
        shown = (session.document, settings.x, settings.y, settings.model, session.awake)
        steady, self._shown = shown == self._shown, shown
        fit = None if settings.views.hide_best else result.fit
        if fit is None:
            title = "Hidden" if settings.views.hide_best else "No line yet"
            self._equation.show_runs(title, [Run(title)], steady=steady)
            sentence = HIDDEN if settings.views.hide_best else result.refusal
        else:
            flat = partial(equation_runs, fit, padded=dragging, flat=True)
            plain, runs = equation_in_both_forms(fit, padded=dragging)
            self._equation.show_runs(plain, runs, flat, steady=dragging)
            sentence = meaning(result) if session.awake else ""
        self._meaning.show_text(sentence, steady=steady)
        self._caveat.show_text(fit.caveat if fit else "", steady=dragging)
        if dragging:
            self._verdict.set_colour("muted")
        else:
            whose = (result.front_name or "")[:20]
            self._title.setText(f"Equation for {whose}" if whose else "Equation")
            self._copy.setEnabled(fit is not None)
            # Where no point is left, a formula that gives no value may be the cause.
            lacks = (
                preparation_notes(session.points, 4)
                if not result.used and settings.formulas
                else []
            )
            said = [unusable_rows(session.points, result), *lacks, result.data_caution]
            self._unusable.show_text(" ".join(filter(None, said)))
            self._show_verdict(result if fit and session.awake else None, steady)

    def _show_evidence(self, commands: Commands) -> None:
        """Another method's own tests stand among its coefficients."""
        has_checks = self._session.settings.method == Fit.key
        commands.trigger("page-checks" if has_checks else "coefficients")

    def _show_verdict(self, result: Result | None, steady: bool) -> None:
        checks, text, tip = result and result.checks, "", ""
        if result is not None:
            words, tone = standing(result)
            text, tip = (
                _MARKS[tone] + words,
                "\n".join([*cautions(result), "Click for the details."]),
            )
            self._verdict.set_colour(_COLOURS[tone] if result.is_checked else "muted")
        self._verdict.show_text(text, steady=steady)
        self._verdict.setToolTip(plain_tip(tip))
        self._switch.setVisible(bool(checks and (checks.correction or checks.called_for)))
        # Groups and seasons change the answer itself, and one click allows for them.
        self._step = checks.hidden_group.next_step if checks and checks.hidden_group else None
        self._remedy.setVisible(self._step is not None)
        self._remedy.setText(menu_text(self._step.label[:_LONGEST_LABEL]) if self._step else "")
        is_corrected = bool(checks and checks.correction)
        self._switch.setText("Use textbook" if is_corrected else "Correct")
        tip = "Use the uncorrected intervals" if is_corrected else "Correct the intervals"
        self._switch.setToolTip(tip)
        self._switch.setAccessibleName(tip)

    def _take_remedy(self) -> None:
        if self._step and self._step.edit:
            self._session.apply(partial(self._step.edit, self._session.settings))

    def _switch_errors(self) -> None:
        if self._session.result.corrected:
            self._session.change("Textbook intervals", errors=Errors.TEXTBOOK)
        else:
            self._session.change("Corrected intervals", errors=Errors.AUTO)
