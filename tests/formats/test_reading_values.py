"""How the cells of one column are read."""

from datetime import datetime

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from readings import questions, said

from slr_desktop.formats.reading.reader import read_text
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.source import open_question
from slr_desktop.model.table import Kind, Period

NAN = np.nan


def read(cells, separator="\t", **options):
    lines = [f'{number}{separator}"{cell}"' for number, cell in enumerate(cells)]
    return read_text("\n".join([f"i{separator}v", *lines]), ReadOptions(**options))


def column_of(cells, **options):
    return read(cells, **options).table.columns[1]


def seconds(*moments):
    return [(datetime.fromisoformat(m) - datetime(1970, 1, 1)).total_seconds() for m in moments]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["0,125", "1,234"], [0.125, 1.234], ""),
        (["1,234", "1,234,567"], [1234, 1234567], ""),
        (["1.234", "1.234,5"], [1234, 1234.5], ""),
        (["1\u00a0234,5", "2 000"], [1234.5, 2000], ""),
        (["1'234.5", "2’000"], [1234.5, 2000], ""),
        (["₹6,00,000", "₹1,20,00,000"], [600000, 12000000], "₹"),
        (["$1,200", "($500)", "-$5", "$-6", "7"], [1200, -500, -5, -6, 7], "$"),
        (["12,5 €", "−3 €"], [12.5, -3], "€"),
        (["12%", "7.5 %"], [12, 7.5], "%"),
        (["5 kg", "6kg", "7"], [5, 6, 7], "kg"),
        (["2 days", "1 day", "3 days"], [2, 1, 3], "days"),
        (["(500)", "−5", "5-", "+5"], [-500, -5, -5, 5], ""),
        (["1e3", "-.5E-2", "1.5D+02", "１２"], [1000, -0.005, 150, 12], ""),
        (["1,5e3", "2,5"], [1500, 2.5], ""),
        (["1", "", "NA", "***", "#DIV/0!", "n/a", "-", "NaN"], [1, *[NAN] * 7], ""),
    ],
)
def test_numbers_read_as_written(cells, values, unit):
    column = column_of(cells)
    assert_array_equal(column.values, values)
    assert (column.kind, column.style.unit, column.unreadable) == (Kind.NUMBER, unit, {})


@pytest.mark.parametrize(
    "odd", ["inf", "1e999", "about 5", "5k", "1,2,3", "2,5", "10²", "--5", "(5", "<0.1", "1/2"]
)
def test_a_cell_unlike_its_column_is_unreadable(odd):
    column = column_of(["1.5", odd, "2.5"])
    assert_array_equal(column.values, [1.5, NAN, 2.5])
    assert column.unreadable == {1: odd}


@pytest.mark.parametrize("cells", [["1 kg", "300 g", "2 kg"], ["1.5k", "900", "2k"]])
def test_another_unit_or_scale_is_not_mixed_in(cells):
    assert column_of(cells).unreadable == {1: cells[1]}


@pytest.mark.parametrize(
    ("cells", "moments", "period"),
    [
        (["13/02/2024", "01/02/2024"], ["2024-02-13", "2024-02-01"], Period.DAY),
        (["2/13/24", "1/2/24"], ["2024-02-13", "2024-01-02"], Period.DAY),
        (["31 Jan 2024", "Tue, Feb 6th, 2024"], ["2024-01-31", "2024-02-06"], Period.DAY),
        (["5-Jan-24", "3. März 2024"], ["2024-01-05", "2024-03-03"], Period.DAY),
        (["Jan 2024", "2024-02", "Mar-24"], [f"2024-0{m}-01" for m in (1, 2, 3)], Period.MONTH),
        (["2024 Q1", "Q3 2024"], ["2024-01-01", "2024-07-01"], Period.QUARTER),
        (
            ["2024-03-10T02:30:00+02:00", "2024/03/10 1:05 PM"],
            ["2024-03-10 00:30", "2024-03-10 13:05"],
            Period.DAY,
        ),
    ],
)
def test_dates(cells, moments, period):
    column = column_of(cells)
    assert column.values.tolist() == seconds(*moments)
    assert (column.kind, column.style.period) == (Kind.DATE, period)


def test_a_few_eight_digit_numbers_are_dates_only_under_a_date_heading():
    date, amount = read_text("Date,Amount\n20240131,20240131\n20240201,20240201").table.columns
    assert (date.kind, date.values.tolist()) == (Kind.DATE, seconds("2024-01-31", "2024-02-01"))
    assert amount.kind is Kind.NUMBER


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["23:00", "23:30", "", "00:00", "01:00"], [23, 23.5, NAN, 24, 25]),
        (["01:00:00", "00:00:00", "23:00:00"], [25, 24, 23]),
        (["10:00 PM", "12:00 AM", "1:00 AM"], [22, 24, 25]),
        ([f"{hour % 24}:00" for hour in range(6, 60, 6)], list(range(6, 60, 6))),
        (["9:00:00", "13:00:00", "17:00:00", "9:00:00", "13:00:00"], [9, 13, 17, 9, 13]),
    ],
)
def test_a_clock_runs_on_past_midnight(cells, hours):
    assert_array_equal(column_of(cells).values / 3600, hours)


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["23:00", "1:00", "22:00", "0:00"], [23, 25, 22, 24]),
        (["11:00", "12:00", "1:00", "2:00"], [11, 12, 13, 14]),
        (["0:00", "8:00", "16:00", "0:00", "8:00"], [0, 8, 16, 24, 32]),
    ],
)
def test_a_clock_that_may_have_gone_round_is_asked_about(cells, hours):
    reading = read(cells)
    assert np.isnan(reading.table.columns[1].values).all()
    assert "could run on past" in questions(reading)[0].text
    assert_array_equal(column_of(cells, clock="running").values / 3600, hours)
    written = [int(cell.split(":")[0]) for cell in cells]
    assert_array_equal(column_of(cells, clock="as-written").values / 3600, written)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Time (mm:ss)\n0:30\n1:00", [30, 60]),
        ("t,v\nmm:ss,V\n0:30,1\n1:00,2", [30, 60]),
        ("Time (h:mm)\n0:30\n1:00", [1800, 3600]),
        ("Time of day\n9:00\n10:00", [32400, 36000]),
        ("t\n1:00\n1:30.5", [60, 90.5]),
    ],
)
def test_a_name_or_a_neighbour_says_what_short_times_count(text, expected):
    assert read_text(text).table.columns[0].values.tolist() == expected


@pytest.mark.parametrize(
    "cells", [["0:30", "1:00"], ["0:30", "45:00"], ["0:30", "10:15:00"], ["0:30", "0:00", "10:00"]]
)
def test_short_times_are_otherwise_asked_about(cells):
    assert "or minutes and seconds" in questions(read(cells))[0].text
    assert column_of(cells, times="minutes").values[0] == 30
    assert column_of(cells, times="hours").values[0] == 1800


@pytest.mark.parametrize("cells", [["21:30", "19:45", "23:10"], ["19:45", "21:32", "23:10"]])
def test_times_that_would_fit_in_a_day_could_still_be_minutes(cells):
    assert "or minutes and seconds" in questions(read(cells))[0].text


@pytest.mark.parametrize(
    "cells", [["9:00", "12:00", "13:30"], ["08:01", "08:02", "08:03"], ["0:00", "8:00", "16:00"]]
)
def test_readings_at_set_times_of_day_need_no_question(cells):
    hours, minutes = map(int, cells[-1].split(":"))
    assert column_of(cells).values[-1] == 3600 * hours + 60 * minutes


def test_days_without_a_year_are_not_taken_for_years():
    cells = ["Jan-30", "Jan-31", "Feb-01", "Feb-02"]
    assert "“Jan-30” could be a month and a year, or a day" in questions(read(cells))[0].text
    assert column_of(cells, date_order="dmy").values[2] == 980_985_600
    assert not questions(read(["Nov-23", "Dec-23", "Jan-24"]))


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("v\n20240130\n20240131\n20240201\n20240202", "2024-02-02"),
        ("v\n202311\n202312\n202401\n202402", "2024-02-01"),
        ("Date\n1871.09\n1871.1", "1871-10-01"),
        ("v\n2020.3\n2020.4\n2021.1\n2021.2\n2021.3", "2021-07-01"),
        ("Quarter\n2020.4\n2021.2", "2021-04-01"),
        ("Monat\n12.2023\n01.2024", "2024-01-01"),
        ("v\n12/31/69\n12/31/68\n12/31/67", "1967-12-31"),
    ],
)
def test_dates_that_only_the_whole_column_shows(text, last):
    assert read_text(text).table.columns[0].values[-1:].tolist() == seconds(last)


@pytest.mark.parametrize(
    "text",
    [
        "v\n200001\n200002\n200003\n200004",
        "Date\n2019\n2020.5",
        "v\n2020.1\n2020.2\n2020.3\n2020.4",
        "v\n2020.1\n2020.2\n2020.3\n2020.4\n2020.5\n2021.1",
        "Month\n2\n3\n12",
        "Period\n2000.1\n2001.1",
        "Date\n202401\n1e308",
    ],
)
def test_other_numbers_stay_numbers(text):
    assert read_text(text).table.columns[0].kind is Kind.NUMBER


def test_clock_times_written_as_numbers():
    times = read_text("Time\n0850\n0855\n0900\n0905").table.columns[0].values
    assert (times / 60).tolist() == [530, 535, 540, 545]
    assert read_text("Time\n0\n50\n100\n150").table.columns[0].kind is Kind.NUMBER


def test_results_below_detection_do_not_make_a_column_text():
    column = column_of(["ND", "n.d.", "<LOD", "BDL", "1.5", "2"])
    assert_array_equal(column.values, [NAN] * 4 + [1.5, 2])


def test_times():
    column = column_of(["1:05:00", "25:00", "12:30 am", "1:23.5", "-0:00:01,5", "1:75"])
    assert_array_equal(column.values, [3900, 90000, 1800, 83.5, -1.5, NAN])
    assert column.kind is Kind.TIME


@pytest.mark.parametrize(
    "cells", [["A1", "B2", "3"], ["2010-11", "2011-12", "2012-13"], ["NA", "FR", "DE"]]
)
def test_text_keeps_its_labels(cells):
    column = column_of(cells)
    assert column.kind is Kind.TEXT
    assert [column.labels[int(code)] for code in column.values] == cells


@pytest.mark.parametrize(
    ("cells", "separator", "option", "answers"),
    [
        (["1,234", "950"], ",", "decimal", {".": 1234, ",": 1.234}),
        (["1.100", "1.000", "900"], ",", "decimal", {".": 1.1, ",": 1100}),
        (["1.234", "2.345"], ";", "decimal", {".": 1.234, ",": 1234}),
        (["1.234"] * 50 + ["2,5"], "\t", "decimal", {".": 1.234, ",": 1234}),
        (["01/02/2024", "03/02/2024"], ",", "date_order", {"dmy": 1706745600, "mdy": 1704153600}),
        (
            ["01/02/2024", "13/02/2024", "02/13/2024"],
            ",",
            "date_order",
            {"dmy": 1706745600, "mdy": 1704153600},
        ),
        (["24/01/15", "24/01/16"], ",", "date_order", {"dmy": 1422057600, "ymd": 1705276800}),
    ],
)
def test_what_the_data_cannot_settle_is_asked(cells, separator, option, answers):
    reading = read(cells, separator)
    question = open_question(reading.plan.notes, [0, 1])
    assert question.column == 1
    assert cells[0] in question.text
    assert {getattr(each.change.of_column("v"), option) for each in question.choices} == set(
        answers
    )
    assert np.isnan(reading.table.columns[1].values).all()
    assert 1 in reading.candidates
    assert open_question(reading.plan.notes, [0]) is None
    for answer, value in answers.items():
        settled = read(cells, separator, **{option: answer})
        assert (questions(settled), settled.table.columns[1].values[0]) == ([], value)


def test_other_columns_settle_a_mark_and_it_is_said():
    reading = read_text("x;y\n1,5;1.234\n2;2.345")
    assert reading.table.columns[1].values.tolist() == [1234, 2345]
    assert "other columns have a decimal comma" in said(reading)


def test_named_codes_are_missing_in_any_spelling():
    reading = read(["0.5", "7.7", "0.7", "7.70", "void", "0.6"], missing=("7,7", "VOID"))
    assert_array_equal(reading.table.columns[1].values, [0.5, NAN, 0.7, NAN, NAN, 0.6])
    assert (said(reading), reading.table.columns[1].unreadable) == ("", {})
