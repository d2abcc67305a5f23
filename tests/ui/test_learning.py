"""The teaching views, worked with the mouse and the keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from slr_desktop.model.document import Document
from slr_desktop.model.numbers import DAY
from slr_desktop.model.table import Column, Kind
from slr_desktop.ui.learning.overlays import ResidualsLayer
from slr_desktop.ui.session import Origin

OVERLAYS = ("residuals", "squares", "means", "influence", "your-line")


def yours(user):
    return user.window.learning.yours.line


def handles(user):
    return [at.toPoint() for at in user.window.learning.your_layer.handles(user.plot.frame)]


def sum_by_hand(user):
    a, b = (float(user.text(name) or 0) for name in ("your-intercept", "your-slope"))
    return np.sum((np.array(user.values(1)) - a - b * np.array(user.values(0))) ** 2)


def picture(widget):
    return widget.grab().toImage()


def legend(user):
    return " | ".join(entry.text for entry in user.plot.legend_entries())


def test_the_working_is_right_while_folded_and_during_a_drag(user):
    user.run("example-houses")
    assert "b = Sxy / Sxx = 3000 / 1000 = 3" in user.text("working")
    end = user.hold(4, down=60)
    held = user.session.result.held
    assert f"5\t90\t{held.y:g}\t" in user.text("working")
    assert f"Sxy = {3000 + 20 * (held.y - 270):g}\n" in user.text("working")
    user.release(end)
    user.session.history.setClean()
    user.run("new")
    assert "at least two points" in user.widget("working").toPlainText()


def test_the_rows_of_the_working_are_linked_to_the_points_and_it_copies(user):
    user.load(x=[1, np.nan, 3, 4], y=[2, 5, 4, 9])
    user.keys("Ctrl+3")
    table = user.widget("working-table")
    assert [row[0] for row in table.texts()] == ["1", "3", "4", "", "Σ"]
    cell = table.visualRect(table.model().index(1, 1))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    assert user.session.selection.tolist() == [2]
    user.click_point(0)
    shades = [picture(table.viewport()).pixel(2, (row + 0.5) * cell.height()) for row in range(3)]
    assert shades[0] != shades[1] == shades[2]
    user.click("copy-working-button")
    assert QApplication.clipboard().text() == user.text("working")
    assert "S<sub>xy</sub>" in QApplication.clipboard().mimeData().html()
    QApplication.clipboard().clear()
    user.click("In report")
    assert user.session.settings.report.working


def test_a_known_equation_predicts_with_no_data(user):
    user.run("new")
    QTest.keyClicks(user.widget("your-slope"), "5000")
    QTest.keyClicks(user.widget("your-intercept"), "100000")
    user.type("100", into="predict-x")
    assert user.window.commands["your-line"].isChecked()
    assert user.widget("your-prediction").isVisible()
    assert user.text("your-prediction") == "600000"
    assert user.text("predict-note") == ""
    assert user.plot.frame.rect.contains(user.plot.frame.point(100, 600000))
    user.type("-2,5", into="your-slope")
    assert user.text("your-prediction") == "99750"


@pytest.mark.parametrize(("typed", "said"), [("abc", "not a number"), ("1e200", "must lie within")])
def test_an_unusable_slope_is_named_and_predicts_nothing(user, typed, said):
    user.run("your-line")
    user.type(typed, into="your-slope")
    assert said in user.text("your-note")
    assert user.text("your-prediction") == user.text("your-sum") == "–"


def test_a_handle_turns_your_line_in_one_undo_step(user):
    user.run("your-line")
    start, (left, right), data = yours(user), handles(user), user.values(1)
    user.sweep(right, right + QPoint(0, -90))
    assert yours(user).b > 0 == start.b
    assert (handles(user)[0] - left).manhattanLength() <= 2
    assert (handles(user)[1] - right - QPoint(0, -90)).manhattanLength() <= 2
    assert float(user.text("your-sum")) == pytest.approx(sum_by_hand(user), rel=1e-4)
    assert float(user.text("least-sum")) == pytest.approx(user.fit.rss, rel=1e-4)
    assert (user.session.history.count(), user.values(1)) == (2, data)
    turned = yours(user)
    user.keys("Ctrl+Z")
    assert (yours(user), user.text("your-slope")) == (start, "0")
    user.keys("Ctrl+Y")
    assert yours(user) == turned


def test_the_line_itself_lifts_and_escape_puts_it_back(user):
    user.run("your-line")
    start, on_line = yours(user), handles(user)[0] + QPoint(40, 0)
    user.press(on_line)
    user.move(on_line + QPoint(0, -50))
    assert yours(user).a > start.a and yours(user).b == start.b
    user.keys("Esc")
    user.release(on_line)
    assert (yours(user), user.session.history.count()) == (start, 1)


def test_typing_and_stepping_are_undone_a_gesture_at_a_time(user):
    user.keys("Ctrl+Shift+L")
    user.type("4.25")
    user.keys("Up")
    assert user.text("your-slope") == "4.35"
    user.keys("Ctrl+Z")
    assert user.text("your-slope") == "4.25"
    user.keys("Ctrl+Z")
    assert (user.text("your-slope"), user.session.history.undoText()) == ("0", "Your line on")


def test_a_line_that_has_left_the_plot_can_be_pulled_back(user):
    user.run("your-line")
    user.type("5000", into="your-intercept")
    handle = handles(user)[0]
    user.sweep(handle, handle + QPoint(0, 100))
    assert user.plot.frame.rect.contains(user.plot.frame.point(5, yours(user).heights(5.0)))


def test_your_line_follows_the_model_and_the_origin(user):
    user.run("your-line")
    user.type("4", into="your-slope")
    straight = yours(user)
    user.run("model-exponential")
    user.type("0.1", into="your-slope")
    user.type("3", into="your-intercept")
    assert float(user.text("your-prediction")) == pytest.approx(np.exp(3.75), rel=1e-5)
    assert user.text("your-form") == "ln(Mark) = intercept + slope × Hours"
    user.run("model-linear")
    assert yours(user) == straight
    user.run("origin")
    (handle,) = handles(user)
    user.sweep(handle, handle + QPoint(0, -40))
    assert yours(user).a == 0 and not user.widget("your-intercept").isEnabled()
    assert float(user.text("your-sum")) == pytest.approx(sum_by_hand(user), rel=1e-4)


def test_your_line_stays_put_when_the_earliest_date_changes(user):
    user.load(x=Column("Day", DAY * np.array([19000.0, 19010, 19030]), Kind.DATE), y=[1, 4, 5])
    user.run("your-line")
    user.type("0.5", into="your-slope")
    user.type("2", into="your-intercept")
    user.click_cell(0, 0)
    assert user.text("your-intercept") == "7"


def test_hiding_the_best_line_hides_all_that_shows_it(user):
    for command in ("page-working", "influence"):
        user.run(command)
    user.drag(0, down=-30)
    user.keys("Ctrl+Shift+H")
    assert user.window.drawer.current is None and user.widget("your-slope").isVisible()
    user.keys("Ctrl+3")
    assert user.window.drawer.current is None and "slope" not in legend(user)
    names = ("equation", "meaning", "predict-y", "what-if", "working", "least-sum", "your-note")
    assert not any(c.isdigit() for name in names for c in user.text(name).replace("1 point", ""))
    user.run("column-fitted")
    assert user.cell(0, 3) == ""
    assert not any(
        user.window.commands[key].isEnabled() for key in ("copy-equation", "export-report")
    )
    image, orange = picture(user.plot), QColor(user.plot.context.theme.line).rgb()
    assert orange not in [image.pixel(image.width() // 2, y) for y in range(image.height())]
    user.click("Reveal the best")
    assert user.window.drawer.current == "working" and user.text("equation").startswith("Mark = ")


def test_the_dot_on_the_error_surface_moves_your_line(user):
    user.keys("Ctrl+6")
    surface = user.widget("error-surface")
    assert surface.hasFocus()
    best = surface.frame.point(user.fit.b, user.fit.a).toPoint()
    user.sweep(surface.dot().toPoint(), best, plot=surface)
    assert float(user.text("your-sum")) == pytest.approx(sum_by_hand(user), rel=1e-4)
    assert sum_by_hand(user) < 1.05 * user.fit.rss
    assert user.session.history.count() == 1
    before = yours(user)
    user.keys("Right")
    assert yours(user).b > before.b and yours(user).a == before.a
    user.keys("Up")
    assert yours(user).a > before.a


def test_the_squares_add_up_to_the_sum_during_a_drag(user):
    user.run("squares")
    (layer,) = (each for each in user.plot.layers if isinstance(each, ResidualsLayer))
    end = user.hold(3, 20, -80)
    assert layer.drawn().areas.sum() == pytest.approx(user.fit.rss)
    user.release(end)
    user.run("your-line")
    assert layer.drawn().areas.sum() == pytest.approx(sum_by_hand(user))


def test_squares_of_logs_are_painted_on_an_axis_that_is_centred_on_zero(user):
    user.run("model-exponential")
    user.plot.show_ranges((0, 11), (-100, 100))
    bare = picture(user.plot).copy(user.plot.frame.rect.toRect())
    user.run("squares")
    assert picture(user.plot).copy(user.plot.frame.rect.toRect()) != bare


@pytest.mark.parametrize("view", OVERLAYS)
def test_a_view_paints_while_on_and_leaves_no_trace(user, view):
    user.plot.setFocus()
    plain = picture(user.plot)
    user.run(view)
    assert picture(user.plot) != plain
    user.run(view)
    user.plot.setFocus()
    assert picture(user.plot) == plain and not user.widget("your-slope").isVisible()


def test_the_influence_map_is_shaded_by_the_sign_of_the_change(user):
    user.run("example-houses")
    user.run("influence")
    image = picture(user.plot)
    for x, y, raises in ((85, 160, False), (55, 262, False), (80, 275, True), (60, 145, True)):
        shade = image.pixelColor(user.plot.frame.point(x + 0.3, y).toPoint())
        assert (shade.green() > shade.red()) == raises and shade.green() != shade.red()


@pytest.mark.parametrize("model", ["linear", "exponential", "logarithmic", "power"])
@pytest.mark.parametrize("page", ["working", "surface"])
def test_every_view_copes_with_awkward_data(user, model, page):
    for x, y in (([], []), ([2], [3]), ([1, 2, 3], [4, 4, 4]), ([-1, 1e-9, 5], [1e90, 2, 1e-9])):
        user.load(x=x, y=y)
        for command in (*OVERLAYS, f"model-{model}", f"page-{page}"):
            user.window.commands[command].trigger()
        user.type("0", into="predict-x")
        user.run("origin")
        for text in map(user.text, ("working", "your-sum", "your-prediction", "your-note")):
            assert "nan" not in text and "inf" not in text


def test_the_views_are_kept_with_the_project(user):
    for command in (*OVERLAYS, "working-in-report", "hide-best"):
        user.run(command)
    user.type("3.5", into="your-slope")
    session, line = user.session, yours(user)
    table, saved = session.table, session.settings
    switches = [user.window.commands[key] for key in (*OVERLAYS, "working-in-report", "hide-best")]
    session.load(Document(table), Origin())
    assert not any(each.isChecked() for each in switches) and user.plot.line.shown
    assert not user.widget("your-slope").isVisible() and user.text("your-slope") == ""
    session.load(Document(table, saved), Origin())
    assert all(each.isChecked() for each in switches) and not user.plot.line.shown
    assert (yours(user), user.text("your-slope")) == (line, "3.5")


def test_presenting_enlarges_type_and_marks_until_it_is_ended(user):
    font, widths = QApplication.font(), user.window.sides.sizes()
    usual_scale = user.plot.context.scale
    user.keys("F11")
    try:
        assert user.plot.context.scale > usual_scale and user.plot.width() > widths[1]
        user.run("example-houses")
        assert user.widget("predict-y").font().pointSizeF() > 1.5 * font.pointSizeF()
    finally:
        user.keys("F11")
    assert (QApplication.font(), user.window.sides.sizes()) == (font, widths)


def test_the_new_fit_is_announced_once_a_move_is_over(user, monkeypatch):
    said = []
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda e: said.append(e.message()))
    user.keys("F6", "PgDown")
    assert said == ["Row 1, Hours 1, Mark 43."]
    user.keys("Up")
    assert "Moved from" in said[-1] and user.text("equation") in said[-1]
    end = user.hold(5, down=20)
    said.clear()
    user.move(end + QPoint(0, 20))
    assert said == []
    user.release(end + QPoint(0, 20))
    assert len(said) == 1 and user.text("equation") in said[0]


def test_help_has_the_guide_and_every_shortcut(user):
    user.keys("F1")
    assert user.widget("help-guide").isVisible()
    assert "Fit a line" in user.widget("help-guide").toPlainText()
    listed = user.widget("help-shortcuts").toPlainText()
    assert all(f"{name}\n{keys}" in listed for name, keys in user.window.commands.shortcuts())
    user.run("about")
    assert user.widget("help-about").isVisible()
    user.click("Close")


@pytest.mark.parametrize("before", ["nothing", "switched on", "moved"])
def test_the_error_surface_leaves_your_line_on_only_if_it_was_wanted(user, before):
    if before == "switched on":
        user.run("your-line")
    user.run("page-surface")
    assert user.window.learning.yours.on
    if before == "moved":
        user.keys("Right")
    user.run("page-working")
    assert user.widget("your-slope").isVisible() == (before != "nothing")
    assert user.window.commands["your-line"].isChecked() == (before != "nothing")
