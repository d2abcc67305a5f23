"""Answers and warnings stay whole and in sight in a small window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from slr_desktop.model.table import Column, Kind
from slr_desktop.model.text.fit_tables import prediction_texts
from slr_desktop.model.units import ungrouped

DAY = 86_400
NOISE = np.array([3, -2, 1, -4, 2, 0, -1, 4, -3, 1, -2, 2.0])
STEPS = np.arange(12.0)
NAMES = ["Effluent, north outfall after the second filter", "Tap", "River 2", "Rain", "Well A"]


def load(user, kind):
    x = {
        "small": Column("Concentration", STEPS / 1000),
        "large": Column("Concentration", STEPS * 60_000),
        "dates": Column("Date", (20_089 + 30 * STEPS) * DAY, Kind.DATE),
        "moments": Column("Moment", 20_089 * DAY + 977 * STEPS, Kind.DATE),
    }[kind]
    user.load(x=x, Signal=100_000 + 50_000 * STEPS + 2_000 * NOISE)
    return user.session.result.x


def rest(user):
    for _ in range(4):
        user.settle()


def assert_whole(user, name):
    """Every cell in sight that starts like a number has the room to be painted in full."""
    table = user.widget(name)
    assert table.isVisible()
    assert table.horizontalHeader().length() <= table.viewport().width()
    width_of, model = table.fontMetrics().horizontalAdvance, table.model()
    rows = table.rows_in(table.viewport().rect())
    assert rows
    for column in range(model.columnCount()):
        for cell in model.cells(column, rows):
            if not cell.text[:1].isalpha():
                room = table.columnWidth(column) - 2 * table.padding + 1
                assert width_of("00" * len(cell.mark) + cell.text) <= room, cell


def assert_nothing_scrolls(user):
    scroller = user.window.sides.widget(2)
    assert scroller.verticalScrollBar().maximum() == 0
    for name in ("predictions", "estimates"):
        if (table := scroller.findChild(object, name)) and table.isVisible():
            assert not table.verticalScrollBar().isVisible()
            assert table.mapTo(scroller, QPoint(0, table.height())).y() <= scroller.height()


KINDS = pytest.mark.parametrize("kind", ["small", "large", "dates", "moments"])


@KINDS
def test_predictions_fit(user, kind):
    x = load(user, kind)
    asked = [x.text(each) for each in user.values(0)]
    for count in (1, 12):
        user.type("", into="predict-x")
        user.paste("\n".join(asked[-count:]))
        rest(user)
        assert_whole(user, "predictions")
        assert_nothing_scrolls(user)
    user.click("tab-list")
    rest(user)
    assert_whole(user, "list")
    assert asked[-1] in [ungrouped(row[0]) for row in user.widget("list").texts()]


@KINDS
def test_samples_and_standards_fit(user, kind):
    load(user, kind)
    user.run("page-calibration")
    user.run("inverse")
    user.paste("333333")
    rest(user)
    assert_whole(user, "estimates")
    assert_whole(user, "standards")
    if kind in ("small", "large"):
        user.click("calibration-limits")
        assert not user.widget("calibration-table").horizontalScrollBar().maximum()
    user.keys("Ctrl+A")
    dilution = "" if kind in ("dates", "moments") else "50"
    lines = (f"{NAMES[i % 5]} {i}\t{90_000 * i}\t{dilution}" for i in range(12))
    user.paste("\n".join(lines))
    rest(user)
    assert_nothing_scrolls(user)
    assert user.window.drawer.current == "list"
    assert_whole(user, "list")
    assert "Tap 11." in user.text("list-note")


def test_a_wide_number_far_down_a_list_gets_its_room(user):
    load(user, "large")
    user.run("inverse")
    user.paste("".join(f"s{i}\t300000\t{100_000 if i == 60 else 1}\n" for i in range(100)))
    rest(user)
    table = user.widget("list")
    table.scrollTo(table.model().index(60, 0))
    assert_whole(user, "list")


def test_copying_gives_the_whole_list_however_few_are_shown(user):
    user.run("example-houses")
    user.type("1 to 40", into="predict-x")
    rest(user)
    assert user.widget("predictions").shown < 40
    user.widget("predictions").setFocus()
    user.keys("Ctrl+C")
    lines = QApplication.clipboard().text().splitlines()
    assert [float(line.split("\t")[1]) for line in lines[1:]] == list(range(3, 121, 3))


def test_the_list_tab_comes_with_a_list(user):
    assert not user.widget("tab-list").isVisible()
    user.type("1 2", into="predict-x")
    assert user.widget("tab-list").isVisible()


def test_large_forecasts_keep_their_intervals_beside_a_wide_table(user):
    days = Column("Date", (20_089 + 30 * STEPS) * DAY, Kind.DATE)
    spare = {f"Another column {place}": STEPS for place in range(6)}
    user.load(days=days, **{"Total Sales": 1e7 + 5e5 * STEPS + 2e5 * NOISE}, **spare)
    user.type("next 3", into="predict-x")
    rest(user)
    assert_whole(user, "predictions")
    first = prediction_texts(user.fit, user.session.result.predictions[0])
    assert first.new[1] in " ".join(map(" ".join, user.widget("predictions").texts()))
