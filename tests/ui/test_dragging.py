import numpy as np
import pytest
from driver import CONTROL, LEFT, PLAIN, SHIFT
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from slr_desktop.model.numbers import DAY
from slr_desktop.model.table import Column, Kind
from slr_desktop.ui.plot.ticks import ticks

SIZES, PRICES = [50, 60, 70, 80, 90], [150, 180, 210, 240, 270]


@pytest.fixture
def houses(user):
    user.run("example-houses")
    return user


def assert_fresh(user):
    slope, intercept = np.polyfit(user.values(0), user.values(1), 1)
    assert (user.fit.b, user.fit.a) == pytest.approx((slope, intercept), rel=1e-9, abs=1e-9)


def test_everything_follows_before_the_button_is_released(houses):
    for key in ("coefficients", "column-fitted", "column-residual"):
        houses.run(key)

    def shown():
        coefficients = houses.widget("coefficients").texts()[0][1]
        cells = houses.cell(4, 2), houses.cell(0, 3), houses.cell(0, 4)
        return houses.text("equation"), houses.text("predict-y"), coefficients, *cells

    before, frame, picture = shown(), houses.plot.frame, houses.plot.grab().toImage()
    pointer = houses.hold(4, down=120)

    assert all(now != was for now, was in zip(shown(), before, strict=True))
    assert houses.plot.grab().toImage() != picture
    assert houses.plot.frame == frame
    assert (houses.plot.position_of(4) - pointer).manhattanLength() <= 2
    assert houses.values(1) == PRICES
    live = houses.fit.b
    houses.release(pointer)
    assert houses.fit.b == pytest.approx(live, rel=1e-13)
    assert houses.plot.frame == frame
    assert_fresh(houses)


def test_a_drag_is_one_named_undo_step_with_sensible_digits(houses):
    houses.sweep(houses.plot.position_of(2), houses.plot.position_of(2) + QPoint(37, -53))
    moved = houses.values(0)[2], houses.values(1)[2]
    assert all(value == round(value, 1) for value in moved)
    assert moved[0] > 70 and moved[1] > 210
    assert houses.window.commands["undo"].text() == "&Undo move point 3"
    houses.keys("Ctrl+Z")
    assert (houses.values(0), houses.values(1)) == (SIZES, PRICES)
    assert not houses.window.commands["undo"].isEnabled()
    houses.keys("Ctrl+Shift+Z")
    assert (houses.values(0)[2], houses.values(1)[2]) == moved


@pytest.mark.parametrize("keys", ["Esc", "Ctrl+Z"])
def test_a_drag_can_be_cancelled(houses, keys):
    houses.drag(0, down=-30)
    slope = houses.fit.b
    pointer = houses.hold(4, down=100)
    houses.keys(keys)
    houses.move(pointer + QPoint(0, 20))
    houses.release(pointer)
    assert (houses.fit.b, houses.session.history.index()) == (slope, 1)
    assert houses.values(1)[4] == 270


@pytest.mark.parametrize(("shift", "held"), [(QPoint(9, 80), 0), (QPoint(-80, 9), 1)])
def test_shift_holds_one_axis(houses, shift, held):
    start, viewport = houses.plot.position_of(2), houses.plot.viewport()
    houses.press(start)
    houses.move(start + shift)
    # QTest cannot hold a key during a move.
    end = QPointF(start + shift)
    move = QMouseEvent(QEvent.Type.MouseMove, end, end, Qt.MouseButton.NoButton, LEFT, SHIFT)
    QApplication.sendEvent(viewport, move)
    houses.release(start + shift)
    unmoved = [houses.values(axis) == entered for axis, entered in enumerate((SIZES, PRICES))]
    assert unmoved == [held == 0, held == 1]


def test_a_shaky_click_selects_and_moves_nothing(houses):
    houses.drag(1, right=1, down=1)
    assert houses.session.selection.tolist() == [1]
    assert houses.session.history.count() == 0
    assert houses.grid.currentIndex().row() == 1


def test_restore_takes_every_move_back(houses):
    houses.drag(4, down=100)
    houses.drag(4, down=20)
    houses.drag(0, right=30)
    assert houses.text("what-if").startswith("2 points moved, slope 3 → ")
    assert houses.session.result.before.b == pytest.approx(3)
    houses.click("Restore")
    assert (houses.values(0), houses.values(1)) == (SIZES, PRICES)
    assert not houses.widget("restore-button").isVisible()


def test_kept_points_stay_marked_as_drawn(houses):
    houses.drag(4, down=100)
    slope = houses.fit.b
    houses.click("Keep")
    assert (houses.fit.b, houses.session.result.moved) == (pytest.approx(slope), 0)
    assert houses.session.table.drawn.tolist() == [False] * 4 + [True]
    assert "1 drawn" in houses.text("row-counts")


def test_typing_in_a_moved_cell_is_a_real_edit_but_only_looking_is_not(houses):
    houses.drag(4, down=100)
    houses.click_cell(4, 2)
    houses.keys("F2", "Return")
    assert houses.session.result.moved == 1
    houses.click_cell(4, 2)
    houses.type("255\n")
    assert (houses.session.result.moved, houses.values(1)[4]) == (0, 255)


def test_double_click_adds_a_drawn_point_and_delete_removes_it(houses):
    spot = houses.plot.frame.point(55, 250).toPoint()
    houses.double_click(spot)
    assert (houses.values(0)[5], houses.values(1)[5]) == pytest.approx((55, 250), abs=0.5)
    assert houses.session.table.drawn[5]
    assert (houses.plot.position_of(5) - spot).manhattanLength() <= 2
    assert_fresh(houses)
    houses.keys("Del")
    assert houses.values(0) == SIZES


def test_a_line_can_be_drawn_on_an_empty_plot(user):
    user.run("new")
    frame = user.plot.frame
    for x, y in ((2, 2), (3, 3), (8, 8)):
        user.double_click(frame.point(x, y).toPoint())
    assert user.plot.frame == frame
    assert user.fit.b == pytest.approx(1, abs=0.02)


def test_the_keyboard_chooses_and_nudges_a_point(houses):
    houses.keys("F6", "PgDown", "PgDown", "Up", "Up", "Shift+Right")
    assert houses.session.selection.tolist() == [1]
    # A step is a round number near a pixel, and the plot's width follows the system's font.
    assert (houses.values(0)[1], houses.values(1)[1]) in [(62, 182), (65, 182)]
    assert houses.session.result.moved == 1
    houses.keys("Down", "Down", "Shift+Left")
    assert houses.session.result.moved == 0


def test_hover_names_the_row(houses):
    houses.move(houses.plot.position_of(3) + QPoint(2, 2))
    assert houses.plot.describe(houses.plot.pointer.row) == "Row 4\nSize 80\nPrice 240"
    houses.move(houses.plot.position_of(3) + QPoint(40, 40))
    assert houses.plot.pointer.row is None


def test_box_and_control_click_select_rows(houses):
    plot = houses.plot
    houses.sweep(plot.position_of(1) + QPoint(-25, 25), plot.position_of(3) + QPoint(25, -25))
    assert houses.session.selection.tolist() == [1, 2, 3]
    houses.click_point(2, CONTROL)
    houses.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "60\t180\n80\t240"
    houses.keys("Del")
    assert houses.values(0) == [50, 70, 90]


def test_zoom_pan_and_fit_to_data(houses):
    plot, frame, anchor = houses.plot, houses.plot.frame, houses.plot.position_of(1)
    at, still = QPointF(anchor), Qt.MouseButton.NoButton
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 240), still, PLAIN, Qt.NoScrollPhase, False)
    QApplication.sendEvent(plot.viewport(), wheel)
    assert np.ptp(plot.frame.x.range) == pytest.approx(np.ptp(frame.x.range) / 1.4)
    assert (plot.position_of(1) - anchor).manhattanLength() <= 2
    houses.sweep(anchor, anchor + QPoint(60, -40), button=Qt.MouseButton.RightButton)
    assert (plot.position_of(1) - anchor - QPoint(60, -40)).manhattanLength() <= 2
    assert houses.values(0) == SIZES
    houses.click("zoom-fit-button")
    assert plot.frame == frame


def test_a_point_dropped_outside_comes_back_into_view(houses):
    houses.drag(4, right=120)
    assert houses.plot.frame.rect.contains(QPointF(houses.plot.position_of(4)))


def test_dragging_through_an_undefined_fit_says_why(user):
    user.load(x=[1, 1, 2], y=[1, 2, 3])
    pointer = user.hold(2, right=user.plot.position_of(0).x() - user.plot.position_of(2).x())
    user.session.drag_to(1, 3)
    assert "same" in user.text("meaning")
    user.move(pointer + QPoint(90, 0))
    assert user.text("equation").startswith("y = ")


@pytest.mark.parametrize("x", [1.7e12 + np.arange(6.0), 1e-18 * np.arange(6.0)])
def test_extreme_scales_can_be_dragged_and_have_distinct_ticks(user, x):
    user.load(x=x, y=[1, 3, 2, 5, 4, 6])
    labels = [text for _, text in ticks(user.plot.frame.x, 6)]
    assert len(set(labels)) == len(labels) > 2
    pointer = user.hold(2, right=30, down=-30)
    user.release(pointer)
    assert (user.plot.position_of(2) - pointer).manhattanLength() <= 3


def test_plain_dates_move_by_whole_days(user):
    days = Column("Day", DAY * (19_000 + np.arange(8.0)), Kind.DATE)
    user.load(Day=days, y=[1, 3, 2, 5, 4, 6, 8, 7])
    user.drag(2, right=90, down=10)
    user.keys("Right")
    assert user.values(0)[2] == DAY * 19_004


def test_the_bar_says_when_a_move_takes_a_point_out_of_the_model(user):
    user.load(x=[1, 2, 3, 4], y=[1, 5, 30, 100])
    user.run("model-exponential")
    user.drag(0, down=25)
    assert "cannot use" in user.text("what-if")


def test_choosing_a_point_by_key_brings_it_into_sight(houses):
    for _ in range(5):
        houses.run("zoom-in")
    houses.keys("F6", "PgDown")
    assert houses.plot.frame.rect.contains(houses.plot.point_of(0))


def test_an_added_point_is_part_of_the_what_if_until_it_is_kept(user):
    entered, rows = user.fit.b, len(user.session.table)
    stray = user.plot.frame.point(3, 75).toPoint()
    user.double_click(stray)
    user.drag(3, down=40)
    assert user.text("what-if").startswith("1 point moved, 1 added, slope")
    assert user.session.result.before.b == pytest.approx(entered)
    user.click("restore-button")
    assert (len(user.session.table), user.fit.b) == (rows, pytest.approx(entered))
    user.double_click(stray)
    user.click("keep-button")
    user.drag(3, down=40)
    user.click("restore-button")
    assert (len(user.session.table), user.session.result.drawn) == (rows + 1, 1)


def test_typing_in_an_added_point_keeps_it(user):
    rows = len(user.session.table)
    user.double_click(user.plot.frame.point(3, 75).toPoint())
    user.click_cell(rows, 2)
    user.type("70\n")
    user.drag(3, down=40)
    user.click("restore-button")
    assert (user.session.result.used, user.values(1)[rows]) == (rows + 1, 70)
