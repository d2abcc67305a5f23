"""Groups, seasons and levels in the window, and in what is exported from it."""

import csv
import json
import zipfile

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from slr_desktop.cli.command import run
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.formats.exports.report import make_report
from slr_desktop.model.errors import no_progress
from slr_desktop.model.grouping import Season
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Column, Kind

X = [1, 2, 3, 4, 5] * 2
Y = [2.1, 3.9, 6.2, 7.9, 10.0, 9.0, 10.1, 10.9, 12.2, 13.0]


@pytest.fixture
def batches(user):
    batch = Column("Batch", np.repeat([0.0, 1.0], 5), Kind.TEXT, labels=["A", "<b>B"])
    user.load(x=X, y=Y, batch=batch)
    menu = user.window.commands.menus["Groups"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    user.settle()
    return user


def test_the_key_brings_a_group_to_the_front(batches):
    user, plot = batches, batches.plot
    assert user.fit.b == pytest.approx(1.98)
    assert user.text("comparison").startswith("The slopes differ")
    places = (
        QPoint(x, y) for y in range(plot.height() - 60, plot.height(), 4) for x in range(0, 300, 4)
    )
    at = next(place for place in places if plot.group_at(QPointF(place)) == 1)
    user.press(at)
    user.release(at)
    assert user.fit.b == pytest.approx(1.01)
    user.type("3", into="predict-x")
    assert user.text("predict-note-also") == "That is for <b>B. A: 6.02."


def test_the_comparison_and_the_table_follow_a_drag_in_another_group(batches):
    user = batches
    user.run("page-groups")
    said, listed = user.text("comparison"), user.widget("groups").texts()
    user.hold(9, down=-40)
    assert user.text("comparison") != said
    assert user.widget("groups").texts()[0] == listed[0]
    assert user.widget("groups").texts()[1] != listed[1]


def test_the_table_of_groups_is_sorted_by_a_click(batches):
    batches.run("page-groups")
    table = batches.widget("groups")
    header = table.horizontalHeader()
    at = QPoint(header.sectionViewportPosition(3) + 10, 5)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert [row[0] for row in table.texts()] == ["<b>B", "A"]


def test_a_level_is_typed_and_then_dragged(user):
    user.load(Settings(), x=X[:5], y=Y[:5])
    user.run("reach")
    user.type("5")
    assert user.text("level-answer").startswith("The line reaches 5 at x 2.485")
    frame = user.plot.frame
    start, end = (frame.point(4.5, y).toPoint() for y in (5, 7))
    user.sweep(start, end)
    assert user.session.settings.questions.reach == pytest.approx((7,), abs=0.1)
    assert float(user.text("level-y")) == user.session.settings.questions.reach[0]
    user.run("undo")
    assert user.text("level-y") == "5"
    user.run("shelf-life")
    assert "upper one-sided 95% bound meets 5" in user.text("level-answer")
    user.click("clear-level")
    assert user.session.settings.questions.shelf_limit is None


@pytest.mark.parametrize("lines", ["separate", "parallel"])
def test_every_export_answers_for_every_group(qapp, tmp_path, capsys, lines):
    rows = "".join(f"{x},{y},{'AB'[at // 5]}\n" for at, (x, y) in enumerate(zip(X, Y, strict=True)))
    (source := tmp_path / "in.csv").write_text("x,y,Batch\n" + rows)
    asked = ["fit", str(source), "--group", "Batch", "--lines", lines, "--predict", "1,2,3"]
    assert run([*asked, "--json"]) == 0
    groups = json.loads(capsys.readouterr().out)["groups"]
    wanted = [each["y"] for group in groups for each in group["predictions"]]
    for name in ("out.csv", "out.html", "out.xlsx", "out.svg"):
        assert run([*asked, "--reach", "8", "--export", str(tmp_path / name)]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        listed = [row for row in csv.reader(file) if row and row[-1] in ("A", "B")]
    assert [float(row[1]) for row in listed] == pytest.approx(wanted)
    assert "The slopes differ" in (tmp_path / "out.html").read_text(encoding="utf-8")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"The slopes differ" in book.read("xl/sharedStrings.xml")


def test_taking_the_offer_of_a_hidden_group_leaves_the_checks_whole(user):
    user.run("example-simpson")
    assert "the slope reverses" in user.text("verdict").lower()
    user.run("page-checks")
    table = user.widget("checks")
    for row in (0, 5):
        at = table.visualRect(table.model().index(row, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert "goes the other way" in user.text("check-evidence")
    user.click("check-step")
    assert (len(table.texts()), user.session.settings.group_column) == (5, 2)


def test_a_move_in_another_group_claims_no_slope(batches):
    batches.drag(9, down=-40)
    assert batches.text("what-if") == "1 point moved"
    batches.drag(4, down=-40)
    assert batches.text("what-if").startswith("2 points moved, slope of A 1.98 →")


def test_a_shelf_life_takes_a_column_of_batches_as_groups(user):
    lots = Column("Lot", np.repeat([0.0, 1.0], 5), Kind.TEXT, labels=["A", "B"])
    user.load(Month=X, Potency=[100, 99.4, 99.1, 98.4, 98, 100, 99, 98.1, 96.9, 96], lots=lots)
    user.run("shelf-life")
    user.type("95", into="level-y")
    assert "bound of B meets 95" in user.text("level-answer")
    user.session.change("One line", group_column=None)
    assert "taken as one batch" in user.text("level-note")


@pytest.mark.parametrize(("x", "is_addition"), [("Added", True), ("Age", False)])
def test_a_standard_addition_is_answered_as_one(user, x, is_addition):
    user.load(**{x: [0, 1, 2, 3], "Signal": [2.01, 2.99, 3.99, 5.01]})
    user.run("reach")
    user.type("0", into="level-y")
    assert ("the solution measured holds 2.000 (" in user.text("level-answer")) == is_addition


@pytest.mark.parametrize(
    ("y", "adds_up"),
    [("Sales", True), ("kWh per day", True), ("Fuel (L/100 km)", False), ("mean_temp", False)],
)
def test_only_forecasts_of_amounts_are_added_up(user, y, adds_up):
    days = Column("Day", 86_400.0 * np.arange(19_000, 19_005), Kind.DATE)
    user.load(days=days, **{y: Y[:5]})
    user.type("next 3", into="predict-x")
    assert ("add up to" in user.text("predict-note-also")) == adds_up


def test_a_grouped_report_leads_with_the_comparison_and_names_its_group(batches):
    report = make_report(ExportedFit.of(batches.session.document), no_progress)
    assert "<strong>The slopes differ" in report.above
    assert "10 rows used (5 in A)" in report.above
    assert "Checks for A" in report.below


def test_one_click_beside_the_verdict_groups_the_points(user):
    lots = Column("Lot", np.repeat([0.0, 1.0], 5), Kind.TEXT, labels=["A", "B"])
    user.load(x=X, y=Y, lots=lots)
    assert "points differ by lot" in user.text("verdict").lower()
    user.click("verdict-remedy")
    assert user.fit.b == pytest.approx(1.98)
    assert not user.widget("verdict-remedy").isVisible()


def test_the_forecast_example_does_as_its_hint_says(user):
    user.run("example-forecast")
    before = user.widget("predictions").texts()
    user.click("Allow for the season")
    assert user.widget("predictions").texts() != before
    assert user.text("verdict") == "✓ All checks pass"
    ends = user.fit.x_ends()
    assert Season.MONTH.corners(ends, ends, 600).tolist() == user.values(0)
    assert Season.MONTH.corners(ends + 86_400, ends, 600) is None
    assert Season.WEEKDAY.corners(ends, ends * [-1e9, 1e9], 600) is None
