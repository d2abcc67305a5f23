import re
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QTableView,
    QWidget,
)

from slr_desktop.ui.theme import DARK, LIGHT
from slr_desktop.ui.widgets.text_table import TextTableView


def everything_shown(window):
    labels = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    tables = [table.texts() for table in window.findChildren(TextTableView) if table.isVisible()]
    return " ".join(labels + [text for table in tables for row in table for text in row])


def test_the_first_start_shows_bands_a_prediction_and_an_invitation(user):
    assert user.plot.line.bands() == (True, True)
    assert "Drag" in user.text("what-if")
    assert float(user.text("predict-y")) == pytest.approx(user.fit.a + 7.5 * user.fit.b, abs=1e-3)


def test_the_fixed_names_exist_from_the_start(user):
    kinds = {"data-grid": QTableView, "fit-plot": QGraphicsView}
    kinds |= dict.fromkeys(("predict-x", "your-slope", "your-intercept"), QLineEdit)
    assert all(isinstance(user.widget(name), kind) for name, kind in kinds.items())
    for name in ("equation", "predict-y", "your-prediction", "working"):
        widget = user.widget(name)
        assert isinstance((getattr(widget, "text", None) or widget.toPlainText)(), str)
    undo = QKeySequence(QKeySequence.StandardKey.Undo)
    assert sum(undo in action.shortcuts() for action in user.window.findChildren(QAction)) == 1


def test_no_command_takes_keys_that_a_system_keeps(user):
    """Ctrl is Cmd on a Mac. Brackets need AltGr on many keyboards."""
    kept = {
        "Ctrl+Shift+Q",
        "Ctrl+M",
        "Ctrl+H",
        "Ctrl+Space",
        "Ctrl+Tab",
        "Ctrl+Shift+U",
        "Ctrl+Shift+F",
    }
    kept |= {"Ctrl+[", "Ctrl+]", *(f"Ctrl+Shift+{digit}" for digit in "345")}
    keys = {
        key.toString() for each in user.window.findChildren(QAction) for key in each.shortcuts()
    }
    assert not keys & kept
    assert not [each for each in keys if each.startswith("Ctrl+Alt")]


def test_no_two_commands_share_a_shortcut(user):
    keys = [
        key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()
    ]
    assert sorted(keys) == sorted(set(keys))


def test_every_visible_control_has_a_name_to_speak(user):
    controls = (QLineEdit, QComboBox, QTableView, QGraphicsView, QAbstractButton)
    nameless = [
        widget
        for widget in user.window.findChildren(QWidget)
        if isinstance(widget, controls)
        and widget.isVisible()
        and not isinstance(widget.parent(), QComboBox | QLineEdit)
        and not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
    ]
    assert nameless == []


def test_the_house_example_predicts_225(user):
    user.run("example-houses")
    assert (user.text("equation"), user.text("predict-y")) == ("Price = 0 + 3·Size", "225")
    assert "exact" in user.text("caveat")
    user.type("100", into="predict-x")
    assert user.text("predict-y") == "300"
    assert "Extrapolation" in user.text("predict-note")
    assert user.plot.frame.x.range[1] > 100


@pytest.mark.parametrize("asked", ["6, 7, 8", "6 to 8", "6 7 8"])
def test_lists_and_ranges_are_predicted_with_both_intervals(user, asked):
    user.run("example-five-points")
    user.type(asked, into="predict-x")
    assert user.text("predict-y") == "3.1, 3.2, 3.3"
    # t(3) = 3.18245, s = 0.948683; at x = 6 the mean's variance factor is 1.1.
    halves = 3.18245 * 0.948683 * np.sqrt([1.1, 2.1])
    assert len(user.widget("predictions").texts()) == 3
    user.click("tab-list")
    shown = np.array(user.widget("list").texts()[0][2:], float).reshape(2, 2)
    assert np.allclose(shown, 3.1 + np.outer(halves, [-1, 1]), atol=1e-3)


def test_a_pasted_column_is_predicted_and_nonsense_is_explained(user):
    user.run("example-houses")
    user.type("", into="predict-x")
    user.paste("55\n65\n")
    assert user.text("predict-y") == "165, 195"
    user.type("big", into="predict-x")
    assert "big" in user.text("predict-note")
    assert not re.search(r"\d", user.text("predict-y"))


def test_level_notation_and_origin_are_undoable(user):
    user.run("example-five-points")
    user.run("coefficients")
    user.open_options().findChild(QWidget, "level").setFocus()
    user.keys("Ctrl+A")
    user.type("90\n")
    assert user.widget("coefficients").texts()[2][0] == "90% from"
    user.run("notation-SLOPE_FIRST")
    assert user.text("equation") == "y = 0.1x + 2.5"
    user.click("origin-box")
    assert user.fit.b == pytest.approx(43 / 55)
    assert {"R² about zero", "R² about the mean"} <= {
        row[0] for row in user.widget("quality").texts()
    }
    for _ in range(3):
        user.run("undo")
    assert (user.text("equation"), user.widget("level").currentText()) == ("y = 2.5 + 0.1x", "95%")
    assert not user.widget("origin-box").isChecked()
    user.keys("Esc")
    assert not user.widget("model-popover").isVisible()


def test_an_impossible_level_is_refused(user):
    user.open_options().findChild(QWidget, "level").setFocus()
    user.keys("Ctrl+A")
    user.type("120\n")
    assert "120" in user.text("notices")
    assert (user.session.settings.level, user.widget("level").currentText()) == (0.95, "95%")


@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([1], [2], "two points"),
        ([0.1] * 3, [1, 2, 4], "same"),
        ([2, 6], [3, 11], "Two points"),
        ([1, 2, 4], [0.1] * 3, "slope is 0"),
        ([0.1, 0.2, 0.3], [0.3, 0.6, 0.9], "exact"),
        ([1, 2, 1e200], [1, 2, 3], "too large"),
    ],
)
def test_what_is_undefined_is_explained(user, x, y, reason):
    user.load(x=x, y=y)
    user.type("3", into="predict-x")
    shown = everything_shown(user.window)
    assert reason in shown
    assert not re.search(r"\b(nan|inf)\b", shown, re.IGNORECASE)


@pytest.mark.parametrize("log_axes", [False, True])
def test_a_curve_can_be_dragged_in_data_units_and_on_log_axes(user, log_axes):
    user.load(x=[1, 2, 4, 8, 0], y=[3, 12, 48, 192, 5])
    user.run("model-power")
    if log_axes:
        user.keys("Ctrl+L")
    assert user.text("equation") == "y = 3·x^2"
    assert "row 5" in user.text("unusable-rows")
    pointer = user.hold(2, down=-50)
    user.release(pointer)
    assert (user.plot.frame.y.log, user.values(0)[2]) == (log_axes, 4)
    assert (user.plot.position_of(2) - pointer).manhattanLength() <= 2
    x, y = np.log(user.values(0)[:4]), np.log(user.values(1)[:4])
    assert user.fit.b == pytest.approx(np.polyfit(x, y, 1)[0])


def test_weights_are_chosen_from_the_menu(user):
    user.load(x=[1, 2, 3, 4], y=[1, 3, 2, 5], w=[4, 3, 2, 1])
    menu = user.window.commands.menus["Weights"]
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Weights in “w”").trigger()
    assert user.fit.b == pytest.approx(
        np.polyfit([1, 2, 3, 4], [1, 3, 2, 5], 1, w=np.sqrt([4, 3, 2, 1]))[0]
    )


def test_copying_the_equation(user):
    user.run("example-houses")
    user.click("Copy")
    assert QApplication.clipboard().text().splitlines()[0] == "Price = 0 + 3·Size"


def test_the_plot_follows_the_theme(user):
    for name, theme in (("dark", DARK), ("light", LIGHT)):
        user.run(f"theme-{name}")
        assert user.plot.grab().toImage().pixelColor(3, 3).name() == theme.paper


def test_nothing_shifts_during_a_drag(user):
    user.run("example-houses")
    user.hold(4, down=40)
    places = set()
    for down in range(60, 300, 30):
        user.move(
            user.plot.position_of(0)
            + (user.plot.position_of(4) - user.plot.position_of(0)) * (down / 300)
        )
        places.add(user.plot.geometry().getRect())
        places.add(user.plot.frame)
    assert len(places) == 2


def test_the_axes_come_back_after_the_first_digit_of_a_prediction(user):
    user.load(x=[12, 15, 20, 25], y=[200, 330, 420, 610])
    frame = user.plot.frame
    user.type("20", into="predict-x")
    assert (user.plot.frame.x.range, user.plot.frame.y.range) == (frame.x.range, frame.y.range)


def test_the_plot_stays_the_widest_part_of_a_small_window(user):
    user.load(Concentration=[1, 2, 3], Absorbance=[2, 4, 7], Deviation=[1, 1, 2])
    user.window.resize(1024, 600)
    user.settle()
    grid, plot, side = user.window.sides.sizes()
    assert (user.window.width(), plot > max(grid, side)) == (1024, True)


def test_a_dark_desktop_that_names_no_scheme_gets_the_dark_theme(user_folders):
    program = """
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication
from slr_desktop.ui.application import prepare

application = QApplication(["slr", "-platform", "offscreen"])  # Windows always names a scheme.
application.setPalette(QPalette(QColor("#303030")))
prepare(application)
print(application.palette().base().color().name())
"""
    shown = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60)
    assert shown.strip() == DARK.paper
