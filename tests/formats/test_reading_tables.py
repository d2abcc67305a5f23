"""Several tables in one source, rows of years, and summary rows."""

import numpy as np
import pytest
from readings import chosen, contents, questions, said

from slr_desktop.formats.reading.reader import read_text
from slr_desktop.model.errors import InputError
from slr_desktop.model.read_options import ALL_TABLES, ReadOptions

FIRST = "x,y\n1,2.1\n2,3.9\n3,6.2\n4,8.0\n"
ROWS = {"x": [1, 2, 3, 4], "y": [2.1, 3.9, 6.2, 8.0]}
BELOW = "1,20\n2,22\n3,27\n"


@pytest.mark.parametrize(
    ("between", "is_asked"),
    [
        *((f"\n{names}\n", False) for names in ("a,b", "t,1/T", "100m,200m", "Dose,2020")),
        ("\nSecond run\na,b\n(s),(m)\n", False),
        ("\n\n# a,b\n", False),
        *((text, True) for text in ("a,b\n", "x,y\n", "\nx,y\n", "\nRun 2\n", "\n# run 2\n")),
        ("\nBy year\nx,y\n", True),
    ],
    ids=ascii,
)
def test_a_second_table_is_offered_and_never_merged(between, is_asked):
    text = FIRST + between + BELOW
    reading = read_text(text)
    assert (contents(reading), bool(questions(reading))) == (ROWS, is_asked)
    assert [table.row_count for table in reading.plan.tables] == [4, 3]
    second = read_text(text, ReadOptions(table=2))
    assert (list(contents(second).values()), questions(second)) == ([[1, 2, 3], [20, 22, 27]], [])
    assert contents(read_text(text, ReadOptions(table=ALL_TABLES)))["x"] == [1, 2, 3, 4, 1, 2, 3]
    with pytest.raises(InputError, match="no table 3"):
        read_text(text, ReadOptions(table=3))


@pytest.mark.parametrize(
    "below",
    [
        "a,b\n5,50\n6,60\n7,70",
        "\n2019,2020\n5,6\n7,8\n9,9",
        "\n1,5,3\n2,7,4",
        "\n,10,20\nA,1,2\nB,3,4",
    ],
)
def test_a_table_whose_numbers_happen_to_go_on_is_still_another(below):
    reading = read_text(FIRST + below)
    assert (contents(reading), len(reading.plan.tables)) == (ROWS, 2)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2.1\n2,3.9\n\nx,y\n3,6.2\n4,8.0",
        "x,y\n1,2.1\n2,3.9\n\n\n3,6.2\n\n4,8.0",
        "x,y\n1,2.1\n2,3.9\n\n# after lunch\n3,6.2\n4,8.0",
    ],
)
def test_pages_and_gaps_of_one_series_are_one_table(text):
    reading = read_text(text)
    assert (contents(reading), len(reading.plan.tables)) == (ROWS, 1)


def test_subheadings_do_not_part_a_table():
    reading = read_text("n,x,y\nNorth\na,3,2\nb,1,4\n\nSouth\nc,2,7\nd,1,9")
    assert [x for x in contents(reading)["x"] if x] == [3, 1, 2, 1]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("x,y,,x,y\n1,2,,1,3\n2,4,,2,6\n3,6,,3,7", 2),
        ("x,y,,,\n1,2,,a,b\n2,4,,5,6\n3,6,,7,8\n,,,9,9", 2),
        ("x,y,,,\n1,2,,,\n2,4,,,\n3,6,,Mean,4", 1),
    ],
)
def test_tables_side_by_side(text, count):
    reading = read_text(text)
    assert (contents(reading), len(reading.plan.tables)) == (
        {"x": [1, 2, 3], "y": [2, 4, 6]},
        count,
    )


def test_an_empty_column_alone_is_a_spacer():
    assert list(contents(read_text("a,b,,c,d\n1,2,,1,3\n2,4,,2,6"))) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("code,y_2005,y_2020\nPlace,2005,2020", ["y_2005", "y_2020"]),
        ("Place,Sales,Sales\n,2005,2020", ["Sales 2005", "Sales 2020"]),
        ("Place,Sales,\nPlace,2005,2020", ["Sales 2005", "Sales 2020"]),
    ],
)
def test_a_second_header_of_years_is_no_point(heading, names):
    table = contents(read_text(f"{heading}\nN,1,2\nS,3,5\nE,4,4"))
    assert [table[name] for name in names] == [[1, 3, 4], [2, 5, 4]]


@pytest.mark.parametrize("heading", ["", "a,b\n"])
def test_years_with_nothing_to_go_by_are_asked_about(heading):
    text = f"{heading}2005,2020\n1,2\n3,5\n4,4"
    reading = read_text(text)
    assert "header of years" in questions(reading)[0].text
    for answer, count in (("It is a header", 3), ("It is data", 4)):
        answered = read_text(text, chosen(reading, answer))
        assert (len(answered.table), questions(answered)) == (count, [])


def test_a_first_point_that_looks_like_years_stays():
    reading = read_text("area,rent\n1850,2100\n900,1200\n700,1000")
    assert (len(reading.table), questions(reading)) == (3, [])


@pytest.mark.parametrize(
    "text",
    [
        "Conc,Abs\n0,0.00\n10,0.10\n15,0.16\n25,0.25\n50,0.51",
        "n,x,y\na,1,3\nb,2,5\nc,4,9\nd,1,1\n,8,18",
        "n,x,y\nWorld,8,18\na,1,3\nb,2,5\nc,4,9\nd,1,1",
    ],
)
def test_a_row_that_merely_adds_up_stays_in_with_an_offer(text):
    reading = read_text(text)
    assert (len(reading.table), questions(reading)) == (5, [])
    assert len(read_text(text, chosen(reading, "Leave it out")).table) == 4


@pytest.mark.parametrize("foot", ["2.5,5.05\n1.291,2.59", "2.5,5.05", "10,20.2\n2.5,5.05"])
def test_unlabelled_means_are_left_out_past_a_gap_and_else_asked_about(foot):
    apart = read_text(f"{FIRST},\n{foot}")
    assert (contents(apart), questions(apart), "mean" in said(apart)) == (ROWS, [], True)
    (question,) = questions(read_text(FIRST + foot))
    left_out, kept = (read_text(FIRST + foot, each.change) for each in question.choices)
    assert (contents(left_out), len(kept.table)) == (ROWS, 5 + foot.count("\n"))
    assert questions(left_out) == questions(kept) == []


def test_totals_add_up_across_thousands_marks():
    text = 'n,x,y\na,950,"1,200"\nb,"1,100",800\nNorth total,"2,050","2,000"\nc,"1,000.5",7'
    assert contents(read_text(text))["n"] == ["a", "b", "c"]


def test_any_row_can_be_kept_or_left_out():
    options = ReadOptions(keep_rows=(6,), skip_rows=(2,))
    reading = read_text("n,x,y\na,1,3\nb,2,5\nc,4,9\nd,1,1\nTotal,8,18", options)
    assert contents(reading)["n"] == ["b", "c", "d", "Total"]
    assert said(reading).count("as you chose") == 2


def named(rows):
    return "n,x,y\n" + rows.replace(" ", "\n").replace("_", " ")


SAMPLES = "a,1,3 b,2,5 c,4,9 d,5,7"


@pytest.mark.parametrize(
    "rows",
    [
        " ".join(f"mean,{day},{20 + day % 3} max,{day},{26 + day % 4}" for day in range(1, 7)),
        "Poor,2,10 Good,4,30 Average,3,20 Good,9,4 Poor,7,1 Average,1,8 Good,5,5 Average,6,2",
        "Low,1,2.2 Fair,2,3.8 Average,3,6 Good,4,8.1 High,5,9.9",
        "Poor,1,20 Good,2,30 Average,3,25 Poor,4,21 Good,5,23 Average,6,22 Good,7,29",
        "Low,10,1 Fair,20,5 Average,30,7 Good,50,8",
        " ".join(f"{('Total', 'a', 'Mean')[i % 3]},{i % 97},{i % 89}" for i in range(30_000)),
    ],
    ids=lambda rows: rows[:20],
)
def test_a_category_that_is_a_summary_word_is_data(rows):
    reading = read_text(named(rows))
    assert (len(reading.table), questions(reading)) == (len(rows.split()), [])


@pytest.mark.parametrize(
    "rows",
    [
        f"{SAMPLES} n,4,4 Mean,3,6 SD,1.8,2.6 Min,1,3 95%_CI,2.9,4.1",
        f"{SAMPLES} Moyenne,3,6 Écart-type,1.8,2.6",
        f"{SAMPLES} Mean,3,6 Standard_Error,0.9,1.3 Median,3,6 Kurtosis,-3,-1",
        "a,1,3 b,2,5 Mean,1.5,4 Std_dev,0.7,1.4 c,4,9 d,5,7 Mean,4.5,8 Std_dev,0.7,1.4",
    ],
)
def test_a_block_of_summaries_goes_as_a_whole(rows):
    reading = read_text(named(rows))
    assert (contents(reading)["n"], questions(reading)) == (list("abcd"), [])


def test_labels_may_point_at_their_rows_from_the_right():
    text = "x,y,\n1,3,\n2,5,\n4,9,\n5,7,\n3,6,<- mean\n1.8,2.6,<- sd"
    assert contents(read_text(text))["x"] == [1, 2, 4, 5]


def test_a_name_above_a_total_that_includes_it_is_data():
    assert contents(read_text(named("S,1,3 E,2,5 N,4,9 Total,7,17")))["n"] == ["S", "E", "N"]


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        (f"{SAMPLES} Total,12,24 Last_year,10,20 Change,2,4", 6),
        (f"{SAMPLES} Mean,9,9 SD,1,1 Target,2,4", 7),
        (f"{SAMPLES} ,, ,1.2,2.4 ,0.5,1.8 ,0.7,1.7", 7),
        (f"{SAMPLES} ,, ,3,6 ,60,43", 6),
        ("a,1,3 b,2,5 ,3,8 c,4,9 d,5,7 ,9,16", 6),
    ],
)
def test_doubtful_summaries_are_asked_about(rows, kept):
    (question,) = questions(read_text(named(rows)))
    without, with_them = (read_text(named(rows), each.change) for each in question.choices)
    assert (contents(without)["n"], len(with_them.table)) == (list("abcd"), kept)
    assert questions(without) == questions(with_them) == []


def test_subtotals_under_any_name_are_asked_about_unless_chance_could_explain_them():
    text = named("Jan,1,5 Feb,2,3 Mar,5,1 Q1,8,9 Apr,3,9 May,5,4 Jun,7,1 Q2,15,14 H1,23,23")
    assert "rows 5, 9 and 10" in questions(read_text(text))[0].text
    standards = read_text("x,y\n1,2\n2,4\n3,6\n10,20\n20,40\n30,60")
    assert (len(standards.table), questions(standards)) == (6, [])


@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
@pytest.mark.parametrize("has_notes", [False, True])
def test_empty_rows_do_not_part_a_sparse_table(share, has_notes):
    for seed in range(15):
        random = np.random.default_rng(seed)
        cells = random.normal(50, 9, (150, 4)).round(1).astype(str)
        if has_notes:
            cells[:, 0] = "seen"
        cells[random.random(cells.shape) < share] = ""
        reading = read_text("n,x,y,z\n" + "\n".join(map(",".join, cells)))
        found = [x for x in contents(reading)["x"] if x]
        assert (found, questions(reading)) == ([float(x) for x in cells[:, 1] if x], []), seed


def test_a_question_among_several_tables_numbers_them():
    (question,) = questions(read_text(f"a,b\n1,2\n3,4\n\n{FIRST}{BELOW}x,y\n{BELOW}"))
    assert "table 3 of 3, or belong to table 2" in question.text
    assert [(each.label, each.change.table) for each in question.choices[:2]] == [
        ("Read table 2", 2),
        ("Read table 3", 3),
    ]


def test_a_last_row_of_missing_values_is_no_note():
    reading = read_text("geo\ta\tb\nAT\t1\t2\nBE\t3\t5\nCY\t4\t4\nEE\t: \t: c")
    assert (contents(reading)["b"], said(reading)) == ([2, 5, 4, None], "")
