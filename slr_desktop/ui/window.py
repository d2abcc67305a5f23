"""The main window. It only puts the parts together; each part lists its own commands."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import (
    QMainWindow,
    QVBoxLayout,
    QWidget,
)

from slr_desktop.formats import reading
from slr_desktop.model.errors import Progress
from slr_desktop.model.steps import DescribeColumn, ReplaceTable
from slr_desktop.model.table import Table
from slr_desktop.ui.analysis import AnalysisTools
from slr_desktop.ui.batches import Batches
from slr_desktop.ui.choosing import ModelChoices
from slr_desktop.ui.commands import Command, Commands, Key, menu_text
from slr_desktop.ui.comparing import Comparing
from slr_desktop.ui.exporting import Exporter
from slr_desktop.ui.files import Files
from slr_desktop.ui.grid.panel import DataPanel
from slr_desktop.ui.importing import Importing
from slr_desktop.ui.importing.drops import Drops
from slr_desktop.ui.jobs import Worker
from slr_desktop.ui.lab import Lab
from slr_desktop.ui.learning import Learning
from slr_desktop.ui.lessons import Lessons
from slr_desktop.ui.panels.answer import AnswerPanel
from slr_desktop.ui.panels.coefficients import CoefficientsPanel
from slr_desktop.ui.panels.drawer import Drawer
from slr_desktop.ui.panels.dropped_readings import DroppedReadings
from slr_desktop.ui.panels.notices import NoticeBar
from slr_desktop.ui.panels.plot_bar import PlotBar
from slr_desktop.ui.panels.predict import PredictPanel
from slr_desktop.ui.panels.sides import Sides
from slr_desktop.ui.panels.status import StatusBar
from slr_desktop.ui.panels.task import TaskBar
from slr_desktop.ui.panels.what_if import WhatIfBar
from slr_desktop.ui.plot.fit_plot import FitPlot
from slr_desktop.ui.plot.point_menu import PointMenu
from slr_desktop.ui.preparing import Preparing
from slr_desktop.ui.session import Change, Session
from slr_desktop.ui.shell import Shell
from slr_desktop.ui.view_choices import ViewChoices
from slr_desktop.ui.widgets.controls import FlatToolBar, menu_button, named
from slr_desktop.ui.widgets.flat_button import FlatButton

_READER_DELAY_MS = 1000


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.commands = commands = Commands(self)
        self._add_window_commands()
        self.notices = NoticeBar(session)
        self.plot = FitPlot(session)
        ViewChoices(self.plot, commands)
        self.data = DataPanel(session, commands)
        self.what_if, bar = WhatIfBar(session, commands), PlotBar()
        PointMenu(self.plot, commands)
        self.drawer = Drawer(
            session, commands, _column(bar, TaskBar(session, commands), self.what_if, self.plot)
        )
        self.drawer.setFocusProxy(self.plot)
        self.sides = sides = Sides(commands, self.data, self.drawer, self.data.grid.width_wanted)
        self.predict = PredictPanel(session)
        DroppedReadings(session)
        self.coefficients = CoefficientsPanel(session, commands)
        for part in (AnswerPanel(session, commands), self.predict, self.coefficients):
            sides.add_answer(part)
        self.setCentralWidget(_column(self.notices, sides))
        self.setStatusBar(StatusBar(session, commands))
        self.resize(1280, 720)
        shell = Shell(
            self,
            session,
            commands,
            self.data,
            self.plot,
            self.drawer,
            self.predict,
            self.coefficients,
            sides,
        )
        self.files = Files(shell)
        Preparing(shell)
        importing = Importing(shell, self.files.may_discard)
        self.exporter = Exporter(shell)
        self._add_toolbar()
        self.analysis = AnalysisTools(shell)
        Lab(shell)
        Comparing(shell)
        self.learning = Learning(shell)
        Lessons(shell)
        bar.fill(commands)
        sides.answers_switched.connect(self._move_equation)
        self._move_equation(True)
        self.files.table_wanted.connect(importing.open)
        self.batches = Batches(shell, self.files.may_discard)
        Drops(self, session, self.files.open, self.batches.use_with, importing.paste_table)
        self.plot.painted.connect(self._wake_soon)
        session.replaced.connect(sides.start_afresh)
        self.data.grid.cells.modelReset.connect(sides.share_out)
        session.edited.connect(self._make_room_for_names)
        self.data.grid.setFocus()

    def _add_window_commands(self) -> None:
        history = self.session.history
        self.commands.add(
            Command("undo", "&Undo", self._undo, "Edit", 0, Key.Undo),
            Command("redo", "&Redo", history.redo, "Edit", 0, Key.Redo),
            Command("quit", "&Quit", self.close, "File", 9, "Ctrl+Q"),
            Command("next-area", "Go to the &next area", self._next_area, "View", 9, "F6"),
        )
        redo = self.commands["redo"]
        extra = [QKeySequence(keys) for keys in ("Ctrl+Y", "Ctrl+Shift+Z")]
        redo.setShortcuts(
            redo.shortcuts() + [keys for keys in extra if keys not in redo.shortcuts()]
        )
        history.indexChanged.connect(self._name_history)
        self._name_history()

    def _undo(self) -> None:
        if self.plot.gesture is not None:
            self.plot.cancel_gesture()
        else:
            self.session.history.undo()

    def _name_history(self) -> None:
        history = self.session.history
        for verb, step, possible in (
            ("Undo", history.undoText(), history.canUndo()),
            ("Redo", history.redoText(), history.canRedo()),
        ):
            action = self.commands[verb.lower()]
            action.setText(f"&{verb} {menu_text(step[:1].lower() + step[1:])}".strip())
            action.setIconText(verb)
            action.setEnabled(possible)

    def _next_area(self) -> None:
        areas: list[QWidget] = [self.data.grid, self.plot, self.predict.input]
        areas = [area for area in areas if area.isVisible()]
        current = next((i for i, area in enumerate(areas) if area.hasFocus()), -1)
        areas[(current + 1) % len(areas)].setFocus(Qt.FocusReason.TabFocusReason)

    def _add_toolbar(self) -> None:
        commands = self.commands
        toolbar = named(FlatToolBar("Toolbar", self, movable=False), "toolbar")
        toolbar.toggleViewAction().setVisible(False)
        self.addToolBar(toolbar)

        def add_buttons(*keys: str) -> None:
            for key in keys:
                toolbar.addWidget(button := named(FlatButton(), f"{key}-button"))
                button.setDefaultAction(commands[key])

        add_buttons("new", "open", "save")
        toolbar.addWidget(menu_button("Export", commands.menus["Export"]))
        toolbar.addSeparator()
        add_buttons("undo", "redo")
        toolbar.addSeparator()
        ModelChoices(self.session, commands, toolbar)
        toolbar.addSeparator()
        toolbar.addWidget(menu_button("Examples", commands.menus["Examples"]))
        if layout := toolbar.layout():
            layout.setSpacing(2)

    def _make_room_for_names(self, change: Change) -> None:
        if any(isinstance(step, ReplaceTable | DescribeColumn) for step in change.edit.steps):
            self.sides.share_out()

    def _move_equation(self, is_in_answers: bool) -> None:
        self.plot.show_equation(not is_in_answers)

    def _wake_soon(self) -> None:
        self.plot.painted.disconnect(self._wake_soon)
        QTimer.singleShot(0, self.session, self.session.wake)
        QTimer.singleShot(_READER_DELAY_MS, self, self._load_reader)

    def _load_reader(self) -> None:
        Worker(self).run(_load_what_edits_need, bool)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.data.finish_typing()
        event.setAccepted(self.files.may_close())
        # The history reports that it is clean as it is destroyed, when its listeners are gone.
        self.session.history.blockSignals(event.isAccepted())


def _load_what_edits_need(_progress: Progress) -> None:
    """Loading these would otherwise hold up the first key typed, drag made and file opened."""
    reading.read_cells(["1"], Table.empty().columns[0])
    import slr_desktop.formats.project.recovery
    import slr_desktop.ui.importing.loading  # noqa: F401


def _column(*parts: QWidget) -> QWidget:
    """The last part takes the spare height."""
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for part in parts:
        layout.addWidget(part, part is parts[-1])
    return column
