"""The plot leads, and the right column reads as an answer."""

import json
import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from slr_desktop.assets import resource
from slr_desktop.model.table import Column, Kind, Style

RIGHT = Qt.MouseButton.RightButton
MONTHS = (np.datetime64("2023-01") + np.arange(48)).astype("datetime64[s]").astype(float)


@pytest.fixture
def forecaster(user):
    sales = 5e5 + 6e3 * np.arange(48) + 1e5 * np.cos(np.arange(48) * np.pi / 6)
    sales += np.random.default_rng(0).normal(0, 8e3, 48)
    user.load(
        Month=Column("Month", MONTHS, Kind.DATE),
        Sales=Column("Sales", sales.round(), style=Style(unit="$")),
    )
    return user


def menu_at(user, position):
    user.press(position, button=RIGHT)
    user.release(position, button=RIGHT)
    return QApplication.activePopupWidget()


def choose(user, menu, text):
    (action,) = (each for each in menu.actions() if each.text().replace("&", "") == text)
    menu.setActiveAction(action)
    user.qtbot.keyClick(menu, Qt.Key.Key_Return)
    user.settle()


def test_the_plot_has_half_the_width_however_wide_the_table_and_all_of_it_when_folded(user):
    user.load(**{f"A long heading {index}": [1, 2, index] for index in range(12)})
    assert user.plot.width() >= user.window.width() / 2
    user.click("show-table-button")
    user.click("show-answers-button")
    assert user.plot.width() == user.window.width()
    assert len(user.plot.headings()) == 1


def test_presenting_with_the_working_open_leaves_a_tall_plot(user):
    user.keys("F11", "Ctrl+3")
    try:
        user.settle()
        assert user.plot.frame.rect.height() > 300
        assert user.widget("working").isVisible()
    finally:
        user.keys("F11")


def test_six_forecasts_are_six_rows_with_corrected_intervals_until_one_click(forecaster):
    user = forecaster
    user.type("next 6 months", into="predict-x")
    user.settle()
    rows = user.widget("predictions").texts()
    assert [row[0] for row in rows] == [f"2027-0{month}-01" for month in range(1, 7)]
    assert user.text("verdict") == "! A season; intervals corrected for runs"
    assert "higher per month" in user.text("meaning")
    user.run("coefficients")
    table = user.widget("coefficients")
    assert [row[0] for row in table.texts()[5:8]] == ["p", "Corrected", "Std. error"]
    assert not table.horizontalScrollBar().maximum()
    user.run("coefficients")  # Its scroll bar could put each forecast on two lines.
    user.click("switch-errors")
    assert user.text("verdict") == "! Runs, a season"
    assert user.widget("predictions").texts()[0][-1] < rows[0][-1]
    user.run("undo")
    assert user.widget("predictions").texts()[0] == rows[0]


def test_next_months_follow_a_new_row(forecaster):
    forecaster.type("next month", into="predict-x")
    assert forecaster.text("predict-y").startswith("$786,")
    forecaster.click_cell(0, 1)
    forecaster.grid.go_to(48, 1)
    forecaster.type("2027-01-01\t900000\n")
    assert (
        forecaster.session.result.x.text(forecaster.session.result.questions.x[0]) == "2027-02-01"
    )


def test_the_choice_of_intervals_does_not_flip_during_a_drag(forecaster):
    user = forecaster
    pointer = user.hold(20, down=-4000)
    assert user.session.result.corrected is not None
    user.release(pointer)
    assert user.session.result.corrected is None


def test_an_answer_off_the_plot_is_brought_into_view(forecaster):
    forecaster.run("zoom-in")
    forecaster.run("inverse")
    forecaster.type("3 million")
    (answer,) = forecaster.session.result.estimates
    assert forecaster.plot.frame.rect.contains(forecaster.plot.frame.point(answer.x, answer.y))


def test_the_prediction_box_holds_still_as_the_sentence_changes(user):
    box, places, sentences = user.widget("predict-x"), set(), set()
    user.run("example-leverage")
    start = user.plot.position_of(10)
    user.press(start)
    for down in range(20, 420, 40):
        user.move(start + QPoint(0, down))
        places.add(box.mapTo(user.window, QPoint()).y())
        sentences.add(user.text("meaning")[:8])
    user.release(start + QPoint(0, down))
    assert (len(places | {box.mapTo(user.window, QPoint()).y()}), len(sentences)) == (1, 2)


def test_every_statistic_explains_itself(user):
    user.click("coefficients-button")
    for name in ("coefficients", "quality"):
        model = user.widget(name).model()
        tips = [
            model.index(row, 1).data(Qt.ItemDataRole.ToolTipRole) for row in range(model.rowCount())
        ]
        assert min(map(len, tips)) > 30


def test_only_general_pages_have_a_tab_until_another_is_in_use(user):
    def tabs():
        keys = ("residuals", "checks", "working", "anova", "calibration", "surface", "list")
        return [key for key in keys if user.widget(f"tab-{key}").isVisible()]

    assert tabs() == ["residuals", "checks", "working"]
    user.run("page-anova")
    assert "anova" in tabs()
    user.run("page-anova")
    assert len(tabs()) == 3


def test_a_right_click_excludes_restores_labels_and_deletes(user, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: (f"<b>{text}", True))
    user.drag(2, down=-40)
    user.drag(5, down=-40)
    choose(user, menu_at(user, user.plot.position_of(2)), "Restore this point")
    assert user.session.points.moved_rows().tolist() == [5]
    choose(user, menu_at(user, user.plot.position_of(2)), "Exclude this point")
    assert user.session.result.excluded == 1
    plain = user.plot.grab().toImage()
    choose(user, menu_at(user, user.plot.position_of(2)), "Label this point…")
    assert (user.cell(2, 3), user.plot.grab().toImage() != plain) == ("<b>Row 3", True)
    choose(user, menu_at(user, user.plot.position_of(0)), "Delete this point")
    assert (len(user.session.table), user.cell(1, 3)) == (13, "<b>Row 3")


def test_a_right_drag_pans_with_no_menu_and_the_menu_key_opens_one(user):
    user.sweep(QPoint(300, 100), QPoint(340, 130), RIGHT)
    assert (user.plot.zoomed, QApplication.activePopupWidget()) == (True, None)
    user.click_point(4)
    key = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    QApplication.sendEvent(user.plot.viewport(), key)
    choose(user, QApplication.activePopupWidget(), "Exclude this point")
    assert user.session.table.excluded.tolist().index(True) == 4


def test_the_popover_sets_the_shape_and_the_button_says_what_is_unusual(user):
    user.open_options()
    user.keys("Down")
    user.click("origin-box")
    assert user.text("model-button") == "Exponential curve, through the origin"
    user.widget("model-popover").close()


def test_a_forecasts_headings_name_the_columns_and_explain_themselves(forecaster):
    forecaster.type("next 6 months", into="predict-x")
    model, across = forecaster.widget("predictions").model(), Qt.Orientation.Horizontal
    assert model.header == ["Month", "Sales", "95% low", "95% high"]
    tips = [model.headerData(each, across, Qt.ItemDataRole.ToolTipRole) for each in range(4)]
    assert "Sales, as the line predicts" in tips[1]
    assert "high end" in tips[3] and "one new Sales at this Month" in tips[3]


def test_presenting_shows_every_column_of_the_working(user):
    user.keys("F11", "Ctrl+3")
    table = user.widget("working-table")
    try:
        user.settle()
        assert table.horizontalHeader().length() <= table.viewport().width()
    finally:
        user.keys("F11")
    assert table.font().pointSizeF() == QApplication.font().pointSizeF()


def test_in_a_small_window_the_plot_keeps_its_width_and_switches_fold_whole(user):
    switches = [user.widget(f"{key}-button") for key in ("residuals", "squares", "your-line")]
    user.window.resize(800, 520)
    user.settle()
    assert user.plot.width() >= 0.45 * 800
    assert not switches[-1].isVisible()
    for button in filter(lambda each: each.isVisible(), [*switches, user.widget("more-views")]):
        assert button.width() >= button.sizeHint().width()
    assert switches[-1].defaultAction() in user.widget("more-views").menu().actions()
    user.window.resize(1280, 720)
    user.settle()
    assert all(each.isVisible() for each in switches)


def test_a_menus_button_is_plain_again_once_the_menu_has_closed(user):
    button, lit = user.widget("more-views"), []
    plain = button.grab().toImage()

    def leave():
        # X11 sends the button nothing as the pointer goes into the menu. Offscreen, Qt does.
        button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
        lit.append(button.menu().isVisible() and button.grab().toImage() != plain)
        QTest.keyClick(button.menu(), Qt.Key.Key_Escape)

    QTimer.singleShot(50, leave)
    QTest.mousePress(button, Qt.MouseButton.LeftButton)
    user.qtbot.waitUntil(lambda: lit == [True])
    assert button.grab().toImage() == plain


def test_every_menu_path_in_an_examples_hint_exists(user):
    def paths(menu, above=""):
        for action in menu.actions():
            path = above + action.text().replace("&", "").partition("\t")[0]
            if action.menu():
                action.menu().aboutToShow.emit()
            yield from paths(action.menu(), f"{path} > ") if action.menu() else [path]

    real = [path for path in paths(user.window.menuBar()) if not path.endswith(" > ")]
    for example in json.loads(resource("examples.json").read_text(encoding="utf-8")):
        if named := re.search(r"\w+ > .*", example["hint"]):
            assert named[0].startswith(tuple(real)), example["hint"]


def test_no_menu_gives_one_access_key_to_two_entries(user):
    for menu in user.window.commands.menus.values():
        keys = re.findall(r"&(\w)", " ".join(each.text() for each in menu.actions()).lower())
        assert len(keys) == len(set(keys)), menu.title()
