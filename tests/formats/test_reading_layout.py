"""Finding the table among titles, notes and totals."""

import json
from argparse import ArgumentParser
from dataclasses import asdict

import pytest
from readings import contents, questions, said

from slr_desktop.cli.read_arguments import add_read_arguments, read_options
from slr_desktop.formats.columns import find_column, matched
from slr_desktop.formats.project.typed_json import decoded
from slr_desktop.formats.reading import Plan
from slr_desktop.formats.reading.reader import Reader, read_text
from slr_desktop.model.errors import InputError
from slr_desktop.model.read_options import ALL_TABLES, NO_HEADER, ColumnOptions, ReadOptions
from slr_desktop.model.table import Kind

XY = {"x": [1, 3, 5], "y": [2, 4, 7]}


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n3,4\n5,7",
        "1 2\n3\t4\n  5   7 # last\n",
        "sep=;\nx;y\n1;2\n3;4\n5;7",
        "x,y,\n1,2,\n\n  \n3,4,\n5,7,\n,,\n",
        "x\ty\r\n\x001\t2\r3\t4\n5\t7\x1a",
        "A title, with a comma\n\nx,y\n1,2\n3,4\n5,7\n\nSource: census 2020\nn,3",
        "Exported,2024-01-01\nRows,3\nx,y\n1,2\n3,4\n5,7",
        "Operator,Bob\nx,y\n1,2\n3,4\n5,7",
        "# 1,1\n# x y\n#\n1 2\n# 9 9\n3 4\n5 7",
        "# note\n" * 1000 + "x,y\n1,2\n3,4\n5,7",
        "x,y\n,-\n1,2\n3,4\n5,7",
        "```\n| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n| 5 | 7 |\n```",
        "x,y\n1,2\n3,4\n5,7\nTotal,13\nMax,7",
        "x,y\n1,2\n3,4\n5,7\n\nSecond run\na,b\n10,20\n30,40",
        "gain,offset\n9,9\n\nx,y\n1,2\n3,4\n5,7",
        "x,y\n1,2,odd one\n3,4\n5,7",
        "x,y\n1,2\nx,y\n3,4\n\nx,y\n5,7",
        "x: 1, 3, 5\ny: 2, 4, 7",
        "x = [1,3,5]\ny = [2 4 7]",
        "x,1,3,5\ny,2,4,7",
    ],
    ids=lambda text: ascii(text[-40:]),
)
def test_the_same_table_in_many_surroundings(text):
    reading = read_text(text)
    assert (contents(reading), questions(reading)) == (XY, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n0,125\n1,25", {"x": [0.125, 1.25]}),
        ("0,125\n0,25", {"Column 1": [0.125, 0.25]}),
        ("1,5 2,5\n2,5 3,5", {"x": [1.5, 2.5], "y": [2.5, 3.5]}),
        ("a: 50,75,100\nb: 150,200,250", {"a": [50, 75, 100], "b": [150, 200, 250]}),
        ("Time (s) Speed (m/s)\n1 2\n3 4", {"Time (s)": [1, 3], "Speed (m/s)": [2, 4]}),
        ("Month  Sold\nJan 1970  5\nFeb 1970  6", {"Month": [0, 31 * 86400], "Sold": [5, 6]}),
        (
            "City       Pop   Area\nNew York   12    13\nParis            14\nRome       3     4",
            {"City": ["New York", "Paris", "Rome"], "Pop": [12, None, 3], "Area": [13, 14, 4]},
        ),
        (
            "A,,B,\nt,v,t,v\n1,2,3,4\n2,3,4,5",
            {"A t": [1, 2], "A v": [2, 3], "B t": [3, 4], "B v": [4, 5]},
        ),
        ("Land,2000,2010\nA,1,2\nB,3,4", {"Land": ["A", "B"], "2000": [1, 3], "2010": [2, 4]}),
        ("1900,2000\n1500,1700\n900,990", {"x": [1900, 1500, 900], "y": [2000, 1700, 990]}),
        ("x,y\n1,2\n3,4\n\nMean,3\nSlope,1\nIntercept,1", {"x": [1, 3], "y": [2, 4]}),
        ("a,b,x\np,q,1\np,r,2\nTotal,All,3", {"a": ["p", "p"], "b": ["q", "r"], "x": [1, 2]}),
        ("100m,200m\n10,20\n11,21", {"100m": [10, 11], "200m": [20, 21]}),
        ("a,A,a (2)\n1,2,3", {"a (1)": [1], "A (3)": [2], "a (2)": [3]}),
        (
            "x,y\n1,abc\nerr,err\n3,4\n5,6\n7,",
            {"x": [1, None, 3, 5, 7], "y": [None, None, 4, 6, None]},
        ),
        ("n,x\nAl,1\nBo,2\nMax,3", {"n": ["Al", "Bo", "Max"], "x": [1, 2, 3]}),
        (
            "n,x\nAverage,1\nGood,2\nAverage,3",
            {"n": ["Average", "Good", "Average"], "x": [1, 2, 3]},
        ),
        ("n,x\n#f00,1\n#0f0,2", {"n": ["#f00", "#0f0"], "x": [1, 2]}),
        (
            'n,x\n5" pipe,1\n"a\nb",2\n"open,3\nz,4',
            {"n": ['5" pipe', "a\nb", '"open', "z"], "x": [1, 2, 3, 4]},
        ),
    ],
)
def test_names_and_cells(text, expected):
    reading = read_text(text)
    assert (contents(reading), questions(reading)) == (expected, [])


@pytest.mark.parametrize("text", ["x,y\n1,2\n3,1,234\n5,7", "x y\n1 2\n3\n5 7"])
def test_a_row_whose_cells_may_have_shifted_has_no_values(text):
    reading = read_text(text)
    assert contents(reading) == {"x": [1, None, 5], "y": [2, None, 7]}
    assert reading.table.columns[0].unreadable[1].startswith("3")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1, 2\nb: 1, 2, 3", "must pair up"),
        ("x,y\n", "no data"),
        (" \n", "empty"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


def test_a_second_table_directly_below_is_not_merged():
    text = "x,y\n1,2\n3,4\n5,7\na,b\n10,20\n30,40"
    assert "Row 5 (“a, b”) could begin a second table" in questions(read_text(text))[0].text
    assert contents(read_text(text, ReadOptions(last_row=4))) == XY
    assert contents(read_text(text, ReadOptions(header_row=5))) == {"a": [10, 30], "b": [20, 40]}
    assert contents(read_text(text, ReadOptions(missing=("a",))))["x"] == [1, 3, 5, None, 10, 30]
    assert contents(read_text("x,y\n1,2\nND,lost\n3,4"))["y"] == [2, None, 4]


def test_a_row_of_words_within_a_running_series_is_only_skipped():
    assert contents(read_text("x,y\n1,2\n2,4\nsick,away\n4,8"))["y"] == [2, 4, None, 8]


def test_a_repeated_header_is_skipped_with_its_units():
    text = "t,d\ns,m\n1,2\n3,4\nt,d\ns,m\n5,7"
    assert contents(read_text(text)) == {"t (s)": XY["x"], "d (m)": XY["y"]}


@pytest.mark.parametrize("index", ["012", "259", "201", "abc"])
def test_the_header_that_pandas_writes_is_not_a_point(index):
    table = contents(read_text(",0,1\n{},1,2\n{},3,4\n{},5,7".format(*index)))
    assert (table["0"], table["1"]) == (XY["x"], XY["y"])


def test_a_total_is_left_out_visibly_and_can_be_put_back():
    text = "Shop,Ads,Sales\nA,1,12\nB,2,14\nTotal,3,26\n\nPrinted today"
    reading = read_text(text)
    assert contents(reading)["Ads"] == [1, 2]
    assert "Left out source row 4 as a summary: it is labelled “Total”." in said(reading)
    assert contents(read_text(text, ReadOptions(totals="keep")))["Ads"] == [1, 2, 3]


def test_units_row_gives_the_units():
    reading = read_text("Time,Volts\n(s),[mV]\n1,2\n3,4")
    assert [column.style.unit for column in reading.table.columns] == ["s", "mV"]
    assert said(reading) == "Source row 2 holds units, not data."
    assert contents(reading) == {"Time (s)": [1, 3], "Volts (mV)": [2, 4]}


def test_a_column_is_found_with_or_without_its_unit():
    table = read_text("Conc,T (in),T (out),Mass (g)\nmg/L,°C,°C,g\n1,2,3,4\n5,6,7,9").table
    assert [find_column(table, name) for name in ("conc", "T (out)", "Mass (g)")] == [0, 2, 3]
    with pytest.raises(InputError, match="More than one"):
        find_column(table, "T")
    assert matched([["Mass"], ["T"], ["Conc"], ["Conc (mg/L)"]], table) == {0: 3, 3: 0}


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        (",a,b\n1,5,6\n2,7,8\n4,9,9", [1, 2]),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n"3" 9 9', [1, 2]),
        ("id,a,b\n1,5,6\n2,7,8", [0, 1, 2]),
        ("a,blank,name,day\n1,,p,2024-01-01\n2,,q,2024-01-02", [3, 0]),
    ],
)
def test_candidates(text, candidates):
    assert read_text(text).candidates == candidates


def test_rows_can_be_given():
    text = "title\na,b\n0,0\n1,2\n3,4\n5,7\n9,9"
    assert Reader(text).rows(ReadOptions(), 2, 9) == [["title"], ["a", "b"]]
    given = read_text(text, ReadOptions(header_row=2, first_row=4, last_row=6))
    assert contents(given) == {"a": XY["x"], "b": XY["y"]}
    bare = read_text(text, ReadOptions(header_row=NO_HEADER, first_row=4, last_row=6))
    assert contents(bare) == XY
    assert contents(read_text("7,8\n1,2", ReadOptions(header_row=1))) == {"7": [1], "8": [2]}


def test_series_can_be_given():
    assert contents(read_text("1,3,5\n2,4,7", ReadOptions(series="rows"))) == XY
    assert len(read_text("x,1,3,5\ny,2,4,7", ReadOptions(series="columns")).table.columns) == 4


def test_the_plan_survives_json_and_gives_the_same_table():
    text = "Title\n\nx;y\ns;m\n1,5;2\n3;4\nTotal;6"
    reading = read_text(text)
    plan = decoded(Plan, json.loads(json.dumps(asdict(reading.plan))))
    assert plan == reading.plan
    assert plan.options == ReadOptions(
        table=1, header_row=3, first_row=5, last_row=6, series="columns", separator=";", decimal=","
    )
    roles = [(run.first, run.role) for run in plan.rows]
    assert roles == [(1, "note"), (2, "blank"), (3, "header"), (5, "data"), (7, "summary")]
    again = read_text(text, reading.full_plan().options)
    assert contents(again) == contents(reading)
    assert again.table.columns[0].style == reading.table.columns[0].style


def test_every_option_has_an_argument():
    parser = ArgumentParser()
    add_read_arguments(parser)
    assert read_options(parser.parse_args([])) == ReadOptions()
    line = (
        "--sheet S --header-row none --first-row 2 --last-row 9 --series rows --separator tab "
        "--decimal comma --date-order dmy --encoding cp1251 --missing=-9 --missing x --keep-totals "
        "--table all --keep-row 3 --skip-row 4 --row-names no --skip-hidden-rows --keep-codes "
        "--times hours --clock running --read a=b=text --read c=mdy --read c=missing:7"
    )
    options = read_options(parser.parse_args(line.split()))
    assert None not in vars(options).values()
    assert options == ReadOptions(
        **{"sheet": "S", "table": ALL_TABLES, "header_row": NO_HEADER, "first_row": 2},
        **{"last_row": 9, "keep_rows": (3,), "skip_rows": (4,), "row_names": False},
        **{"series": "rows", "separator": "\t", "decimal": ",", "date_order": "dmy"},
        **{"encoding": "cp1251", "missing": ("-9", "x"), "times": "hours", "clock": "running"},
        **{"totals": "keep", "hidden_rows": "skip", "codes": "keep"},
        columns=(
            ColumnOptions("a=b", Kind.TEXT),
            ColumnOptions("c", date_order="mdy", missing=("7",)),
        ),
    )


@pytest.mark.parametrize(
    "options",
    [{"first_row": 0}, {"first_row": 5, "last_row": 4}, {"separator": "ab"}, {"decimal": ";"}],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError):
        ReadOptions(**options)


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,3 b,2,5 c,4,9 All,7,17",
        "a,1,3 b,2,5 c,4,9 Mean_(all),2.3,5.7",
        "Total,7,17 a,1,3 b,2,5 c,4,9",
        "a,1,3 a,2,5 a_Total,3,8 c,4,9 c_Total,4,9 Total,7,17",
        "a,1,3 b,2,5 c,4,9 Mean,2.3,5.7 SEM,0.9,1.8 CV%,65,54",
        "a,1,3 b,2,5 SD,4,9 Total,7,17",
        "a,1,3 b,2,5 Total_Wine,4,9",
    ],
)
def test_totals_are_left_out_wherever_they_stand_and_can_be_kept(rows):
    text = "name,x,y\n" + rows.replace(" ", "\n").replace("_", " ")
    reading, count = read_text(text), len(rows.split())
    assert reading.table.columns[1].values.tolist() == [1, 2, 4]
    assert ("as a summary" in said(reading)) == (count > 3)
    assert len(read_text(text, ReadOptions(totals="keep")).table) == count


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("x,y\n1,2\n2,4\n3,6\n6,12", [1, 2, 3, 6]),
        ("x,y\n1,3\n2,5\n3,8", [1, 2, 3]),
        ("(1, 3), (2, 5) and (-3.5, 8)", [1, 2, -3.5]),
        ("(1,3)\n(2,5)", [1, 2]),
    ],
)
def test_rows_of_data_are_told_from_names_and_sums(text, x):
    assert read_text(text).table.columns[0].values.tolist() == x


def test_a_joined_table_may_hold_other_kinds_of_values():
    first = "Day,a,b\n2024-01-01,1,2\n2024-01-02,3,4\n2024-01-03,5,7\n"
    assert "Row 5" in questions(read_text(first + "Run,c,d\n1,10,20\n2,30,40"))[0].text


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("n,a,b\n,£000,£000", ["n", "a (£000)", "b (£000)"]),
        ("n,a,b\n,(000),%", ["n", "a (000)", "b (%)"]),
        ("n,a,b\n(1),(2),(3)", ["n", "a", "b"]),
        ("n,a,b\n1,2,3", ["n", "a", "b"]),
        ("n,Run,\nn,10,20", ["n", "Run 10", "Run 20"]),
    ],
)
def test_a_second_header_of_numbers_is_no_point(heading, names):
    table = contents(read_text(f"{heading}\nN,4,2\nS,3,5\nE,6,4"))
    assert (list(table), table[names[1]]) == (names, [4, 3, 6])


@pytest.mark.parametrize("heading", ["t,a,b\n(1),(2),(3)", "t,Run,\n,1,2"])
def test_numbers_that_could_count_the_columns_are_asked_about(heading):
    text = f"{heading}\n1,4,2\n2,3,5\n3,6,4"
    (question,) = questions(read_text(text))
    answers = [read_text(text, each.change) for each in question.choices]
    assert [(len(each.table), questions(each)) for each in answers] == [(3, []), (4, [])]


@pytest.mark.parametrize("first", ["1,2,3", "0,$0,000"])
def test_a_first_point_that_counts_or_is_nought_stays(first):
    reading = read_text(f"t,a,b\n{first}\n2,3,5\n3,6,4")
    assert (len(reading.table), questions(reading)) == (3, [])


def test_a_hash_among_names_is_a_name_or_comes_with_a_caution():
    assert contents(read_text("n,x,y\na,1,2\n#7 wire,3,4\nc,5,7"))["x"] == XY["x"]
    assert contents(read_text("x,y,z\n1,2,2\n#7,3,4\n5,7,7"))["y"] == [2, 7]
    text = "n,x,y\na,1,2\n#b,3,4\nc,5,7"
    (note,) = read_text(text).plan.notes
    assert contents(read_text(text, note.choices[0].change))["x"] == XY["x"]


@pytest.mark.parametrize("options", [ReadOptions(), ReadOptions(header_row=2)])
def test_a_loggers_names_stand_above_its_units_and_its_processing(options):
    rows = "".join(f"2024-01-0{day} 01:00,{day},5,{day}.5\n" for day in (1, 2, 3))
    head = "TOA5,Hill,CR6,1,2,3\nTIMESTAMP,RECORD,Batt,Air\nTS,RN,Volts,Deg C\n,,Min,Avg\n"
    reading = read_text(head + rows, options)
    assert contents(reading)["Air (Deg C)"] == [1.5, 2.5, 3.5]


def test_a_header_in_comments_may_have_units():
    table = contents(read_text("#T WSPD WVHT\n#hr m/s m\n1 5.1 1.1\n2 6.2 1.3"))
    assert list(table) == ["T (hr)", "WSPD (m/s)", "WVHT (m)"]


def test_a_list_of_properties_names_no_columns():
    head = "Title,Prices\nUnit,%\nMade,2024-04-01\nRelease,1 May 2024\nNotes,\n2020,2\n"
    reading = read_text(head + "".join(f"2020 {m},3\n" for m in ("JAN", "FEB", "MAR")))
    assert contents(reading)["y"] == [2, 3, 3, 3]
    assert "such as “2020”" in said(reading)
