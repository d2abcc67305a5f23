"""Formulas, replicates, filters, ranges and totals, from the raw file to the line."""

import gc
import threading
import weakref

import numpy as np
import pytest
from importing import SHOPS, choose, dialog, line, names, open_file, press, wait
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QProgressDialog, QPushButton

from slr_desktop.formats.project import read_project
from slr_desktop.model import document
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Column, Kind
from slr_desktop.ui import session
from slr_desktop.ui.waiting import wait_for

ASSAY = (
    "Sample,Conc,Rep1,Rep2,Rep3\nBlank,0,0.11,0.09,0.10\nA,1,0.31,0.29,0.30\n"
    "B,2,0.49,0.51,0.50\nC,3,0.71,0.70,0.69\n"
)
SALES = "Month,Region,Sales\n" + "".join(
    f"2024-{month:02}-01,{region},{100 * month + extra}\n"
    for month in range(1, 8)
    for region, extra in (("north", 0), ("south", 7), ("west", 20))
)


def activate(user, name=None):
    front = dialog(user, name) if name else user.window
    front.activateWindow()
    user.qtbot.waitUntil(front.isActiveWindow)


def from_menu(menu, *path):
    for text in path:
        action = next(each for each in menu.actions() if each.text().replace("&", "") == text)
        menu = action.menu()
    action.trigger()


def from_heading(user, column, *path):
    header = user.grid.horizontalHeader()
    at = QPoint(header.sectionViewportPosition(column + 1) + 4, 4)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, header.mapToGlobal(at))
    QApplication.sendEvent(header.viewport(), event)
    menu = QApplication.activePopupWidget()
    from_menu(menu, *path)
    menu.close()
    QTest.qWait(20)  # The menu is deleted, and the sides take their new widths.
    activate(user, "formula" if dialog(user, "formula") else None)


def opened(user, tmp_path, text):
    open_file(user, tmp_path / "data.csv", text)
    if dialog(user):
        press(user, "import-accept")
    return user


@pytest.fixture
def assay(user, tmp_path):
    return opened(user, tmp_path, ASSAY)


@pytest.fixture
def pendulum(user):
    user.load(L=[1, 4, 9, 16], T=[2, 4, 6, 8])
    return user


def test_one_click_squares_y_and_an_edit_of_the_source_follows(pendulum):
    user = pendulum
    from_heading(user, 1, "Compute from it", "Square")
    assert (names(user), line(user)) == (("L", "T²"), (0, 4))
    user.click_cell(0, 2)
    user.type("3\n")
    assert user.values(2) == [9, 16, 36, 64]
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert (names(user), len(user.session.table.columns)) == (("L", "T"), 2)


def test_a_drag_of_a_computed_value_leaves_its_source_alone(pendulum):
    user = pendulum
    from_heading(user, 1, "Compute from it", "Square")
    user.drag(1, down=-40)
    assert user.values(1) == [2, 4, 6, 8]
    assert user.values(2)[1] > 16
    user.run("keep")
    assert "is computed, so a move in it cannot be kept" in user.window.notices.text()
    user.run("restore")
    assert line(user) == (0, 4)


def test_equals_in_a_new_column_opens_the_editor_with_a_preview_and_pointed_errors(pendulum):
    user = pendulum
    user.run("add-column")
    user.type("=")
    activate(user, "formula")
    user.type("1/(L-1")
    assert user.text("formula-problem") == "This ( is never closed."
    user.type(")")
    preview = user.widget("formula-preview").texts()
    assert preview[:2] == [["1", "It divides by zero"], ["4", "0.33333"]]
    choose_use = user.widget("formula-use")
    QTest.keyClick(choose_use, Qt.Key.Key_Down)
    user.click("formula-accept")
    assert names(user) == ("1/(L-1)", "T")
    assert user.fit.n == 3
    tip = user.grid.model().index(0, 3).data(Qt.ItemDataRole.ToolTipRole)
    assert "No value: it divides by zero." in tip


def test_names_are_completed_and_a_formula_follows_a_renaming(user):
    user.load(**{"Peak area": [2, 4, 8], "y": [1, 2, 4]})
    user.run("formula")
    activate(user, "formula")
    user.type("2*pea")
    QTest.keyClick(user.widget("formula-text").completions.popup(), Qt.Key.Key_Return)
    assert user.text("formula-text") == "2*[Peak area]"
    user.click("formula-accept")
    activate(user)
    user.click_cell(0, 1)
    user.run("rename")
    user.type("A\n")
    user.click_cell(0, 3)
    user.keys("F2")
    assert user.text("formula-text") == "2*A"


def test_a_circle_is_refused_in_the_editor(pendulum):
    user = pendulum
    from_heading(user, 1, "Compute from it", "Square")
    from_heading(user, 2, "Formula…")
    activate(user, "formula")
    user.widget("formula-text").setText("[T²] + 1")
    user.click("formula-accept")
    assert "cannot be computed from itself" in user.text("formula-problem")
    assert line(user) == (0, 4)


def test_a_typed_sum_gives_its_value_and_a_formula_never_overwrites_data(pendulum):
    user = pendulum
    user.click_cell(0, 1)
    user.type("=1/8\n")
    assert user.values(0)[0] == 0.125
    user.type("=T*2\n")
    assert "“L” holds data" in user.window.notices.text()
    assert user.values(0)[1] == 4


def test_clearing_or_filling_a_computed_column_says_why_not(pendulum):
    user = pendulum
    from_heading(user, 1, "Compute from it", "Square")
    for command in ("clear", "cut", "fill-down"):
        user.click_cell(1, 3)
        user.run(command)
        assert "“T²” is computed" in user.window.notices.text()
    assert user.values(2) == [4, 16, 36, 64]


def test_replicates_are_suggested_and_blank_corrected_together(assay):
    assert (names(assay), assay.fit.n, line(assay)) == (("Conc", "Reading"), 12, (0.1, 0.2))
    assert assay.text("change-replicates") == "y is Rep1, Rep2 and Rep3"
    from_heading(assay, 3, "Compute from it", "Minus the blank")
    assert (assay.fit.n, line(assay)) == (12, (0, 0.2))


def test_a_reading_is_dragged_and_excluded_alone(assay):
    assay.hold(5, right=30, down=-60)
    shown = float(assay.cell(1, 5))
    assay.release(assay.plot.position_of(5))
    assert assay.values(1) == [0, 1, 2, 3]
    changed = [c for c in (2, 3, 4) if assay.session.table.columns[c].entered]
    assert len(changed) == 1
    assert assay.values(changed[0])[1] > 0.35
    assert shown == assay.values(4)[1]
    assay.run("restore")
    assay.click_cell(2, 4)
    assay.keys("Space")
    assert (assay.fit.n, assay.session.table.excluded.any()) == (11, False)
    assay.keys("Space")
    assert assay.fit.n == 12


def test_a_project_with_replicates_keeps_the_table_as_it_was_entered(assay, tmp_path, monkeypatch):
    from PySide6.QtWidgets import QFileDialog

    path = tmp_path / "assay.slr"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))
    assay.run("save")
    assay.wait_for_tasks()
    saved = read_project(path)
    assert saved.table.columns[3].values.tolist() == [0.09, 0.29, 0.51, 0.70]
    assert saved.settings.y_columns == (2, 3, 4)


def test_reload_keeps_replicates_and_formulas(assay, tmp_path):
    from_heading(assay, 3, "Compute from it", "Minus the blank")
    (tmp_path / "data.csv").write_text(ASSAY + "D,4,0.9,0.9,0.9\n")
    activate(assay)
    assay.keys("F5")
    wait(assay)
    assert (assay.fit.n, line(assay)) == (15, (0, 0.2))


def test_means_are_only_a_view(assay):
    assay.run("mean-and-sd")
    assert "mean ± SD" in [entry.text for entry in assay.plot.legend_entries()]
    assert assay.fit.n == 12
    assay.click("clear-replicates")
    assert not assay.plot.means.is_shown
    assay.run("replicates")
    assay.tick("replicate-columns", "Rep3")
    assay.click("replicates-accept")
    assert assay.session.settings.y_columns == (2, 4)


def test_a_constant_column_is_not_suggested_as_y(user, tmp_path):
    opened(user, tmp_path, "L,T,dT\n1,2,0.1\n2,4,0.1\n3,7,0.1\n")
    assert names(user) == ("L", "T")


def test_several_filters_hold_together_and_come_off_one_by_one(user, tmp_path):
    opened(user, tmp_path, SHOPS)
    user.run("subset")
    user.click("filter-accept")
    assert user.text("filter-problem") == "Tick the values to keep."
    user.tick("filter-values", "south")
    user.click("filter-accept")
    assert line(user) == (20, 3)
    user.run("subset")
    choose(user, "filter-column", "Staff")
    choose(user, "filter-way", "is in the range")
    activate(user, "filter")
    user.type("5", into="filter-lower")
    user.click("filter-accept")
    assert (user.fit.n, user.text("change-filter-2")) == (2, "and Staff ≥ 5")
    user.click("clear-filter-1")
    assert (user.fit.n, user.text("change-filter-1")) == (3, "Only Staff ≥ 5")
    user.run("all-rows")
    assert user.fit.n == 6


def test_a_handle_refits_as_it_is_dragged_and_is_one_undo_step(user):
    x = np.arange(1.0, 11)
    user.load(x=x, y=np.minimum(2 * x, 12))
    user.run("x-range")
    frame, steps = user.plot.frame, user.session.history.count()

    def on_axis(value):
        return QPoint(round(frame.x.pixel(value)), round(frame.rect.bottom()) - 8)

    user.press(on_axis(10))
    user.move(on_axis(8.5))
    assert user.fit.n == 8
    user.move(on_axis(6.5))
    user.release(on_axis(6.5))
    assert (line(user), user.plot.frame) == ((0, 2), frame)
    assert "outside the range" in [entry.text for entry in user.plot.legend_entries()]
    assert user.session.history.count() == steps + 1
    user.press(on_axis(1))
    user.move(on_axis(3.5))
    user.keys("Esc")
    user.release(on_axis(3.5))
    assert user.fit.n == 6
    user.click("change-x-range")
    activate(user, "range")
    user.type("2\t5\n")
    assert user.session.settings.x_range == (2, 5)


def test_repeated_dates_offer_their_totals(user, tmp_path):
    opened(user, tmp_path, SALES)
    assert "Dates repeat" in user.window.notices.text()
    user.click("Total for each date")
    assert user.session.points.at().y.tolist() == [300 * month + 27 for month in range(1, 8)]
    assert "Dates repeat" not in user.window.notices.text()
    user.click("change-per-x")
    from_menu(user.window.findChild(QMenu, "per-x-menu"), "For each quarter")
    assert user.session.points.at().y.tolist() == [1881, 4581, 2127]
    assert "may be incomplete" in user.session.result.data_caution


def test_deleting_a_row_of_a_total_deletes_only_that_row(user, tmp_path):
    opened(user, tmp_path, SALES)
    user.click("Total for each date")
    user.click_cell(1, 3)
    assert user.grid.selected_rows.tolist() == [0, 1, 2]
    user.run("delete-rows")
    assert user.session.points.at().y[0] == 220


def test_the_choice_of_x_lists_the_best_predictor_first(user):
    random = np.random.default_rng(4)
    noise, signal = random.normal(size=(2, 12))
    user.load(Settings(x=0, y=2), noise=noise, signal=signal, y=signal + noise / 20)
    box = user.widget("x-column")
    box.showPopup()
    assert [box.itemText(place) for place in range(box.count())] == ["signal", "noise", "y"]
    assert "chance" not in user.text("ranking-note")
    QTest.keyClick(box.view(), Qt.Key.Key_Up)
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    assert names(user) == ("signal", "y")


@pytest.mark.parametrize("is_cancelled", [True, False])
def test_a_long_edit_shows_progress_and_can_be_cancelled(pendulum, monkeypatch, is_cancelled):
    user, may_go_on, points_of = pendulum, threading.Event(), document.points_of

    def slowly(table, settings, progress):
        may_go_on.wait(10)
        progress(0.5)
        return points_of(table, settings, progress)

    def answer():
        box = QApplication.activeModalWidget()
        seen.append((isinstance(box, QProgressDialog), names(user)))
        if is_cancelled:
            QTest.mouseClick(box.findChild(QPushButton), Qt.MouseButton.LeftButton)
        may_go_on.set()

    seen = []
    monkeypatch.setattr(session, "_QUICK_CELLS", 0)
    monkeypatch.setattr(document, "points_of", slowly)
    header_menu = QMenu()
    user.window.data.column_menu_opening.emit(header_menu, 1)
    QTimer.singleShot(0, answer)
    from_menu(header_menu, "Compute from it", "Square")
    assert seen == [(True, ("L", "T"))]
    assert user.session.table.names == (["L", "T"] if is_cancelled else ["L", "T", "T²"])
    assert user.session.history.count() == (not is_cancelled)


def test_the_progress_box_stays_away_once_the_work_is_done(pendulum):
    may_go_on, boxes = threading.Event(), []

    def finish():
        if (box := QApplication.activeModalWidget()).value() < 0:
            QTimer.singleShot(0, finish)
        else:
            boxes.append(box)
            may_go_on.set()

    QTimer.singleShot(0, finish)
    wait_for("Working", lambda progress: may_go_on.wait(10))
    # Qt's box has a timer of its own, which shows it some seconds after its first value.
    assert {timer.isActive() for timer in boxes[0].findChildren(QTimer)} == {False}


def test_the_plus_computes_from_y(assay):
    menu = assay.window.commands.menus["From y"]
    menu.aboutToShow.emit()
    from_menu(menu, "Minus the blank")
    assert (assay.fit.n, line(assay)) == (12, (0, 0.2))


def test_a_formula_of_one_replicate_is_made_of_each(assay):
    from_heading(assay, 2, "Compute from it", "By a formula…")
    assay.keys("End")
    assay.type(" - 0.1\n")
    assert (assay.fit.n, line(assay)) == (12, (0, 0.2))
    assert assay.session.table.names[5:] == ["Rep1 - 0.1", "Rep2 - 0.1", "Rep3 - 0.1"]


def test_a_date_that_is_scrolled_away_stays_beside_the_row_numbers(user):
    days = Column("Day", 86_400.0 * np.arange(19_000, 19_004), Kind.DATE)
    spare = {f"Another column {place}": [1, 2, 3, 4] for place in range(8)}
    user.load(Settings(x=0, y=9), days=days, **spare, Sales=[2, 4, 6, 9])
    header, area = user.grid.rows_header, user.grid.viewport().rect()
    user.qtbot.waitUntil(lambda: header.pinned == 1)
    assert area.contains(user.grid.visualRect(user.grid.cells.index(0, 10)).center())
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(40, 5))
    assert user.session.selection.tolist() == [0]
    user.load(x=[1, 2, 3], y=[2, 4, 7])
    user.qtbot.waitUntil(lambda: header.pinned is None)


def test_a_reciprocal_is_predicted_at_as_it_is_written(pendulum):
    pendulum.type("1/4; 1/(1 + 1); =ln(1)", into="predict-x")
    assert pendulum.session.settings.questions.predict_at == (0.25, 0.5, 0)
    pendulum.type("1/0", into="predict-x")
    assert "has no value" in pendulum.text("predict-note")


def test_a_new_column_is_brought_into_sight(user):
    spare = {f"Another column {place}": [1, 2, 3, 4] for place in range(8)}
    user.load(x=[1, 2, 3, 4], y=[2, 4, 6, 9], **spare)
    user.run("formula")
    activate(user, "formula")
    user.type("x/2\n")
    QTest.qWait(20)
    assert 11 in user.grid.columns_in(user.grid.viewport().rect())


def test_a_menu_that_was_opened_for_another_table_computes_nothing(assay):
    menu = assay.window.commands.menus["From y"]
    menu.aboutToShow.emit()
    assay.load(x=[1, 2, 3], y=[2, 4, 7])
    from_menu(menu, "Square")
    assert assay.session.table.names == ["x", "y"]
    assert "has changed since this menu was opened" in assay.window.notices.text()


def test_a_closed_menu_keeps_no_table_in_memory(pendulum):
    pendulum.window.commands.menus["From y"].aboutToShow.emit()
    column = weakref.ref(pendulum.session.table.columns[1].values)
    pendulum.load(x=[1, 2, 3], y=[2, 4, 7])
    gc.collect()
    assert column() is None
