"""Gradebooks, periods without a year, and numbers as lab books write them."""

import numpy as np
import pytest
from readings import chosen, contents, questions, said

from slr_desktop.formats.reading import read_values
from slr_desktop.formats.reading.reader import read_text
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.table import Column

STUDENTS = ["Ann,12,61", "Bo,15,72", "Cy,9,50", "Di,19,93", "Ed,14,70"]
QUIZ = [12, 15, 9, 19, 14]


def gradebook(above=(), below=()):
    return read_text("\n".join(["Name,Quiz,Exam", *above, *STUDENTS, *below]))


@pytest.mark.parametrize(
    ("above", "below"),
    [
        (["    Points Possible,20,100"], []),
        (["Out of,20,100"], ["Class avg,13.8,69.2"]),
        ([], ["Max\u00a0points,20,100"]),
        ([], ["Grand\u00a0total,69,346"]),
        ([], ["Highest,19,93", "Lowest,9,50"]),
        ([], ["Average,13.8,69.2", "Maximum,19,93", "Minimum,9,50"]),
    ],
)
def test_a_gradebooks_other_rows_are_no_students(above, below):
    reading = gradebook(above, below)
    assert contents(reading)["Quiz"] == QUIZ
    assert "as a summary" in said(reading)
    assert not questions(reading)


@pytest.mark.parametrize(
    "row", ["Max,19,95", "Min,11,58", "Highest,25,99", "Possible,11,58", "Weight,70,64"]
)
def test_a_name_that_the_numbers_do_not_bear_out_stays(row):
    reading = gradebook(below=[row])
    assert len(reading.table) == 6
    assert not said(reading)


@pytest.mark.parametrize("row", ["Max,19,93", "Max,20,100", "High,19,93", "Weight,0.3,0.4"])
def test_a_row_that_could_be_either_is_asked_about(row):
    assert len(questions(gradebook(below=[row]))) == 1


def periods(heading, values, options=None):
    text = "\n".join([f"{heading},Sales", *(f"{v},{800 + 7 * i}" for i, v in enumerate(values))])
    return read_text(text, options or ReadOptions())


@pytest.mark.parametrize(
    ("heading", "written", "counted"),
    [
        ("Week", [50, 51, 52, 1, 2], [50, 51, 52, 53, 54]),
        ("Week no.", [52, 53, 1, 2], [52, 53, 54, 55]),
        ("Month", [2, 1, 12, 11], [14, 13, 12, 11]),
        ("Month", [11, 11, 12, 12, 1, 1], [11, 11, 12, 12, 13, 13]),
        ("Year", [98, 99, "00", "01"], [98, 99, 100, 101]),
        ("Hour", [20, 22, 0, 2], [20, 22, 24, 26]),
    ],
)
def test_periods_run_on_past_the_turn(heading, written, counted):
    reading = periods(heading, written)
    assert contents(reading)[heading] == counted
    as_written = periods(heading, written, chosen(reading, "Take them as written"))
    assert contents(as_written)[heading] == list(map(int, written))


@pytest.mark.parametrize(
    ("heading", "written"),
    [
        ("Month", [0, 3, 6, 9, 12, 0, 3, 6, 9, 12]),
        ("Month", [6, 7, 8, 1, 2]),
        ("Week", [51, 24, 52, 1]),
        ("Weeks of training", [50, 51, 52, 1, 2]),
    ],
)
def test_other_numbers_stay_as_written(heading, written):
    reading = periods(heading, written)
    assert contents(reading)[heading] == written
    assert not said(reading)


@pytest.mark.parametrize(
    ("heading", "written", "counted"),
    [
        ("Month", [*range(4, 13), 1, 2, 3], range(4, 16)),
        ("Month", [*range(1, 13), *range(1, 7)], range(1, 19)),
        ("Month", [3, 6, 9, 12, 1], [3, 6, 9, 12, 13]),
        ("Month", [11, 12, 1, 2] * 2, [11, 12, 13, 14] * 2),
        ("Week", [49, 50, 51, 2, 3], [49, 50, 51, 54, 55]),
        ("When", ["Sep", "Oct", "Nov", "Feb", "Mar"], [9, 10, 11, 14, 15]),
    ],
)
def test_a_run_that_is_in_doubt_is_asked_about(heading, written, counted):
    reading = periods(heading, written)
    assert questions(reading)
    answered = periods(heading, written, chosen(reading, "Count on past it"))
    assert contents(answered)[heading] == list(counted)


@pytest.mark.parametrize(
    ("months", "numbers"),
    [
        ([[3, 6, 9, 12], [1, 2]], [3, 6, 9, 12, 1, 2]),
        ([["Mar", "Jun", "Sep", "Dec"]] * 2, [3, 6, 9, 12] * 2),
    ],
)
def test_months_that_start_again_with_a_group_stay_as_written(months, numbers):
    rows = (f"{name},{each},5" for name, own in zip("AB", months, strict=True) for each in own)
    reading = read_text("\n".join(["Store,Month,Sales", *rows]))
    assert contents(reading)["Month"] == numbers
    assert not questions(reading)


def test_months_beside_their_year_stay_as_written_with_a_caution():
    reading = read_text("Year,Month,Sales\n2024,11,5\n2024,12,7\n2025,1,8\n2025,2,11")
    assert contents(reading)["Month"] == [11, 12, 1, 2]
    assert "start again" in said(reading)


def test_names_of_months_are_the_x_of_a_table_that_has_no_other():
    assert contents(periods("When", ["Jan", "Feb", "April"]))["When"] == [1, 2, 4]
    assert contents(periods("When", ["Nov", "Dec", "Jan", "Feb"]))["When"] == [11, 12, 13, 14]
    assert contents(periods("When", ["Feb", "Jan", "Dec", "Nov"]))["When"] == [14, 13, 12, 11]
    beside = read_text("When,Ads,Sales\nJan,1,5\nFeb,2,7\nMar,4,8")
    assert contents(beside)["When"] == ["Jan", "Feb", "Mar"]
    people = periods("Who", ["April", "May", "June", "Tom"])
    assert contents(people)["Who"] == ["April", "May", "June", "Tom"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("2.1 ± 0.2", 2.1),
        ("-2.1+/-0.25", -2.1),
        ("2.1 x 10^-3", 0.0021),
        ("2.125×10^12", 2.125e12),
        ("2.5 × 10⁻³", 0.0025),
        ("4·10²", 400),
        ("2 x 16^3", None),
    ],
)
def test_a_lab_books_notations(cell, value):
    reading = read_text(f"x;y\n1;1.5\n2;{cell}\n3;2.5\n4;3.5")
    assert contents(reading)["y"] == [1.5, value, 2.5, 3.5]
    assert ("before the ±" in said(reading)) == (abs(value or 0) == 2.1)


@pytest.mark.parametrize(
    "cells", [("820K", "990K", "1.15M", "1.3M", "1.5M"), ("9 DR", "4 DR", "1 DR", "2 CR", "7 CR")]
)
def test_many_numbers_in_another_unit_are_asked_about(cells):
    text = "\n".join(["x,y", *(f"{x},{cell}" for x, cell in enumerate(cells))])
    (question,) = questions(reading := read_text(text))
    assert "differ from the others in their unit" in question.text
    answered = read_text(text, chosen(reading, "Leave those out"))
    assert contents(answered)["y"].count(None) == 2


def test_a_power_of_ten_stays_with_its_number_among_spaces():
    reading = read_text("x y\n1 2.1 x 10^3\n2 4.2 x 10^3\n3 5.9 x 10^3")
    assert contents(reading)["y"] == [2100, 4200, 5900]


def test_ratings_that_tie_are_not_dropped():
    reading = read_text("Is,x,y\nLowest,1,2\nSome,1,2\nHalf,3,3\nMuch,5,4\nHighest,5,4")
    assert len(reading.table) == 5


def test_among_many_remarks_only_the_grand_total_is_a_summary():
    x, y = np.random.default_rng(0).integers(1, 12, (2, 20_000))
    remarks = [f"Mean Well PSU {row}" if row % 10 == 9 else "fine" for row in range(len(x))]
    rows = [f"{a},{b},{remark}" for a, b, remark in zip(x, y, remarks, strict=True)]
    reading = read_text("\n".join(["x,y,Remark", *rows, f"{x.sum()},{y.sum()},Grand total"]))
    assert contents(reading)["y"] == y.tolist()


def test_two_years_parted_by_a_comma_are_two():
    years = Column("Year", np.arange(2000.0, 2025))
    assert read_values("2025,2030", years).tolist() == [2025, 2030]


def test_doses_called_low_and_high_are_data():
    reading = read_text("Dose,x,y\nLow,1,2\nLow,1,2\nMid,2,3\nMid,2,5\nMid,2,4\nHigh,3,5\nHigh,3,5")
    assert (len(reading.table), said(reading)) == (7, "")
