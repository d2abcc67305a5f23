"""In the right column: a level for the line to reach, or a shelf life's limit, and the answer."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from slr_desktop.formats.reading import read_values
from slr_desktop.model.errors import InputError
from slr_desktop.model.inference.reach import reach_of
from slr_desktop.model.text import reach_sections as words
from slr_desktop.ui.session import Session
from slr_desktop.ui.widgets.controls import named, tool_button, with_window_undo
from slr_desktop.ui.widgets.labels import LiveLabel, ShortLabel, plain_label

_MOST_SAID = 4


class LevelPanel(QWidget):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, self._is_shelf_life = session, False
        self._shown: tuple[float, ...] | None = None
        """The levels that the box's text stands for."""
        self._problem = ""
        self._title, self._name = plain_label(muted=True, bold=True), ShortLabel()
        self._box = with_window_undo(named(QLineEdit(), "level-y", "Level of y"))
        self._box.setPlaceholderText("a value, then drag it on the plot")
        self._answer = LiveLabel("level-answer", bold=True, colour="prediction")
        self._note = LiveLabel("level-note", colour="muted")
        heading, row = QHBoxLayout(), QHBoxLayout()
        heading.addWidget(self._title, 1)
        heading.addWidget(
            named(tool_button("×", self._close, "Take this off", flat=True), "clear-level")
        )
        row.addWidget(self._name)
        row.addWidget(self._box, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(heading)
        layout.addLayout(row)
        layout.addWidget(self._answer)
        layout.addWidget(self._note)
        self._box.textEdited.connect(self._read)
        session.replaced.connect(self.hide)
        session.settled.connect(self._follow_settings)
        session.refitted.connect(self._refresh)
        self._follow_settings()

    def open(self, is_shelf_life: bool) -> None:
        """A level that is already there stays, and is asked the other question."""
        levels, self._is_shelf_life = self._levels(), is_shelf_life
        self._ask(levels[:1] if is_shelf_life else levels)
        self._follow_settings()
        self.show()
        self._box.setFocus()
        self._box.selectAll()

    def _levels(self) -> tuple[float, ...]:
        asked = self._session.settings.questions
        return asked.reach if asked.shelf_limit is None else (asked.shelf_limit,)

    def _ask(self, levels: tuple[float, ...]) -> None:
        limit = levels[0] if levels and self._is_shelf_life else None
        asked = self._session.settings.questions
        asked = replace(asked, reach=() if self._is_shelf_life else levels, shelf_limit=limit)
        self._session.ask("Type a level", asked)

    def _read(self, text: str) -> None:
        session, self._shown, self._problem = self._session, (), ""
        try:
            levels = tuple(read_values(text, session.table.columns[session.settings.y]).tolist())
            if self._is_shelf_life and len(levels) > 1:
                raise InputError("A shelf life has one limit.")
            self._shown = levels
        except InputError as error:
            self._problem = str(error)
        self._ask(self._shown)
        self._refresh()

    def _close(self) -> None:
        self._ask(())
        self.hide()

    def _follow_settings(self) -> None:
        y, levels = self._session.result.y, self._levels()
        if levels:
            self._is_shelf_life = self._session.settings.questions.shelf_limit is not None
            self.show()
        self._title.setText(
            "Shelf life to a limit" if self._is_shelf_life else "Where the line reaches"
        )
        self._name.show_text(y.name)
        if levels != self._shown:
            self._shown, self._problem = levels, ""
            texts = (
                y.text(each).replace(".", "," if y.has_decimal_comma else ".") for each in levels
            )
            with QSignalBlocker(self._box):
                self._box.setText("; ".join(texts))

    def _refresh(self) -> None:
        result, steady = self._session.result, self._session.dragging
        line, groups, answer, notes = result.line, result.groups, "", [self._problem]
        if line is None or result.settings.views.hide_best or not self._session.awake:
            pass
        elif life := result.shelf_life:
            answer, notes = (
                words.shelf_life_text(line, life),
                words.shelf_life_notes(result, life),
            )
        elif result.reaches:
            answer = " ".join(words.reach_text(line, each) for each in result.reaches[:_MOST_SAID])
            notes = [words.reach_note(line)]
            if groups is not None and groups.front is not None:
                answer = f"{groups.name(groups.front)}: {answer}"
                others = (
                    (key, groups.line(key))
                    for key in groups.keys[:_MOST_SAID]
                    if key != groups.front
                )
                first = result.reaches[0].y
                notes[:0] = (
                    f"{groups.name(key)}: {words.reach_text(own, reach_of(own, first))}"
                    for key, own in others
                    if own is not None
                )
        self._answer.show_text(answer, steady=steady)
        self._note.show_text(" ".join(notes).strip(), steady=steady)
