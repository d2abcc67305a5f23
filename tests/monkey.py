"""Seeded random actions through the window, checked against a fresh fit as they go.

.venv/bin/pytest tests/ui/test_monkey.py                         # a short run
SLR_ACTIONS=10000 .venv/bin/pytest -rP tests/ui/test_monkey.py    # the long one
"""

import random

import pytest
from driver import CONTROL, LEFT, PLAIN, SHIFT
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QSlider,
)

from slr_desktop.model.document import Document
from slr_desktop.model.grouping import Lines

TEXTS = [
    *("1", "2.5", "-3", "0", "40", "7", "12", "0.1", "65", "2,5", "1,234", "1e300", "1e-300"),
    *("", "abc", "=1+1", "<b>", "NA", "2024-03-01", "12:30", "1 to 9", "5 6 7", "50%"),
    *("=", "=1/x", "=y - mean(y)"),
]
BLOCKS = [
    "1\t2\n2\t5\n3\t5\n4\t9",
    "a\tb\n1\t2\n2\t4.5\n4\t7\n8\t19\n9\t17",
    "Day\tSales\n2024-01-01\t3\n2024-02-01\t5\n2024-04-01\t6\n2024-05-01\t9",
    "3\n4\n5",
    "1\t2\t0.5\n2\t3\t1\n3\t7\t2",
    "S1\t20\nS1\t22\nS2\t60\t10",
    "words",
    "x\ty\tg\n1\t2\t1\n2\t3\t1\n3\t5\t1\n1\t7\t2\n2\t6\t2\n4\t9\t2\n5\t9\t3",
    "Name\tType\tx\ty\nB\tBlank\t0\t0.1\nS1\tStd\t1\t2\nS2\tStd\t2\t4.4\nS3\tStd\t4\t8\n"
    "S4\tStd\t8\t21\nQ\tQC\t3\t6\nU\tUnknown\t\t5\nU\tUnknown\t\t9",
    "Day\tSales\n" + "".join(f"2024-01-{day:02}\t{day % 7 + day}\n" for day in range(1, 25)),
]
KEYS = [
    *("Up", "Down", "Left", "Right", "Shift+Down", "Shift+Right", "Ctrl+Left", "Tab", "Return"),
    *("Del", "Esc", "PgDown", "PgUp", "F2", "F6", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+C"),
]
LEAVE_ALONE = ("quit", "print")
EDGE = 4
"""Nearer to a plot's edge a press takes the splitter, and the plot moves from under the pointer."""


class Monkey:
    def __init__(self, user, seed):
        self.user, self.window, self.random = user, user.window, random.Random(seed)
        self.log = []

    def act(self):
        weights = {
            self.drag: 5,
            self.sweep: 2,
            self.add_point: 2,
            self.type_in_cell: 4,
            self.select_cells: 2,
            self.paste: 1,
            self.press_key: 5,
            self.run_command: 7,
            self.click_button: 2,
            self.type_in_field: 2,
            self.prepare: 2,
            self.slide: 1,
        }
        action = self.random.choices(list(weights), list(weights.values()))[0]
        self.log.append([action.__name__])
        action()
        self.close_popups()
        # As a running event loop does. Otherwise discarded menus crowd out the live commands.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.check()

    def pick(self, choices):
        choice = self.random.choice(choices)
        self.log[-1].append(getattr(choice, "text", lambda: choice)())
        return choice

    def spot(self, plot):
        width = min(plot.width(), self.window.width() - plot.mapTo(self.window, QPoint()).x())
        x, y = (self.random.randrange(max(size - 2 * EDGE, 1)) for size in (width, plot.height()))
        return QPoint(x + EDGE, y + EDGE)

    def drag(self):
        user = self.user
        start = (
            user.plot.position_of(self.pick(range(len(user.session.points))))
            if len(user.session.points)
            else None
        )
        if start is None or not user.plot.rect().contains(start):
            return
        user.press(start)
        user.move(self.spot(user.plot))
        if self.random.random() < 0.2:
            user.keys(self.pick(["Esc", "Ctrl+Z", "Del", "Ctrl+K", "Ctrl+R", "Ctrl+0"]))
        user.release(self.spot(user.plot))

    def sweep(self):
        from slr_desktop.ui.plot.canvas import Canvas

        plot = self.pick([each for each in self.window.findChildren(Canvas) if each.isVisible()])
        button = self.pick([LEFT, LEFT, Qt.MouseButton.RightButton])
        self.user.sweep(self.spot(plot), self.spot(plot), button, plot)

    def add_point(self):
        self.user.double_click(self.spot(self.user.plot))

    def select_cells(self, modifiers=(PLAIN, SHIFT, CONTROL)):
        model = self.user.grid.model()
        row, column = self.pick(range(model.rowCount())), self.pick(range(model.columnCount()))
        self.user.grid.setFocus()
        self.user.grid.scrollTo(model.index(row, column))
        self.user.click_cell(row, column, self.pick(modifiers))

    def type_in_cell(self):
        self.select_cells([PLAIN])
        self.user.type(self.pick(TEXTS) + self.pick(["\n", "\t", ""]))

    def prepare(self):
        """What a heading's menu computes, or a dialog that prepares the data, with its OK."""
        user, menu = self.user, QMenu()
        if (key := self.pick(["", "subset", "replicates", "groups", "run"])) == "groups":
            column = self.pick([None, *range(len(user.session.table.columns))])
            lines = self.pick(list(Lines))
            user.session.change("Groups", group_column=column, lines=lines, front=None)
            return
        if key == "":
            column = self.pick(range(len(user.session.table.columns)))
            self.window.data.column_menu_opening.emit(menu, column)
            computing = [each.menu() for each in menu.actions() if "Compute" in each.text()]
            for submenu in computing:
                self.pick([each for each in submenu.actions() if not each.menu()]).trigger()
            return
        user.run(key)
        dialog = next(each for each in self.window.findChildren(QDialog) if each.isVisible())
        box = dialog.findChild(QListWidget)
        for place in range(box.count() if box else 0):
            if self.random.random() < 0.6:
                box.item(place).setCheckState(Qt.CheckState.Checked)
        dialog.accept()

    def paste(self):
        self.user.paste(self.pick(BLOCKS))

    def press_key(self):
        self.user.keys(self.pick(KEYS))

    def run_command(self):
        for menu in self.window.commands.menus.values():
            menu.aboutToShow.emit()
        actions = [
            action
            for action in self.window.findChildren(QAction)
            if action.isEnabled() and action.text() and not action.menu()
            if action.associatedObjects()
            if not any(word in action.objectName() for word in LEAVE_ALONE)
        ]
        self.pick(actions).trigger()
        self.user.settle()

    def click_button(self):
        buttons = [
            button
            for button in self.window.findChildren(QAbstractButton)
            if button.isVisible() and button.text() and not getattr(button, "menu", bool)()
        ]
        self.user.click(self.pick(buttons))

    def type_in_field(self):
        fields = self.window.findChildren(QLineEdit)
        if not (fields := [field for field in fields if field.isVisible()]):
            return
        self.pick(fields).setFocus()
        self.user.keys("Ctrl+A")
        self.user.type(self.pick(TEXTS) + self.pick(["\n", ""]))

    def slide(self):
        sliders = [each for each in self.window.findChildren(QSlider) if each.isVisible()]
        if sliders:
            self.pick(sliders).setFocus()
            self.user.keys(self.pick(["Home", "End", "PgUp", "Left"]))

    def close_popups(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, QDialog) and dialog.isVisible():
                dialog.reject()
        if not self.window.isActiveWindow():
            self.window.activateWindow()
        self.user.settle()

    def check(self):
        session = self.user.session
        self.user.qtbot.waitUntil(lambda: not session.result.pending)
        shown, fresh = session.result, Document(session.table, session.settings).result
        assert not session.dragging
        assert (shown.counts, shown.moved, shown.refusal) == (
            fresh.counts,
            fresh.moved,
            fresh.refusal,
        )
        if fresh.fit is not None:
            assert (shown.fit.a, shown.fit.b) == pytest.approx(
                (fresh.fit.a, fresh.fit.b), rel=1e-12, abs=0
            )
        assert self.user.grid.model().rowCount() == len(session.table) + 1
        assert all(point < len(session.points) for point in session.selection)
