"""Codes, footnotes, dittos and numbers that only look like something else."""

import locale

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from readings import chosen, contents, questions, said

from slr_desktop.formats.columns import find_column, require_two_candidates
from slr_desktop.formats.reading.cells.grouping import grouped, keys_of
from slr_desktop.formats.reading.reader import read_table, read_text
from slr_desktop.formats.subsets import subset_value
from slr_desktop.model.errors import InputError
from slr_desktop.model.read_options import ColumnOptions, ReadOptions
from slr_desktop.model.source import Level
from slr_desktop.model.table import Kind

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=400)
HEADINGS = ["Time", "Time (s)", "hhmm", "Date", "Month", "Quarter", "Period", "YYYYMM", "v"]


def column(cells, name="v", **options):
    lines = "".join(f"\n{row % 2 + row}\t{cell}" for row, cell in enumerate(cells.split("|")))
    reading = read_text(f"i\t{name}{lines}", ReadOptions(**options))
    return list(contents(reading).values())[1], reading


@SEEDED
@given(
    heading=st.sampled_from(HEADINGS),
    first=st.sampled_from([0, 100, 850, -99, -999, 999, 1.2001, 2020.1, 1871.01, 202301, 20240101]),
    step=st.sampled_from([0.0001, 0.01, 0.1, 1, 2, 5, 15, 99, 100, 110, 1000, 10_000, -1, -110]),
    count=st.integers(3, 14),
)
@example(heading="Time (s)", first=0, step=110, count=5)
def test_evenly_spaced_numbers_never_give_another_slope(heading, first, step, count):
    numbers = [round(first + step * row, 4) for row in range(count)]
    values, reading = column("|".join(map(str, numbers)), heading)
    if reading.table.columns[1].kind is Kind.DATE:
        assert heading in ("Date", "Month", "Quarter", "YYYYMM")
        assert (np.diff(values) / 86400).tolist() == np.diff(numbers).tolist()
    else:
        assert values == numbers


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Period", "1.2041|2.1985|3.1972"),
        ("Sales", "185001|191003|204510|210012"),
        ("Sales to date", "185001|191003|204510|210012"),
        ("Sales per month", "202301|202305|202411"),
        ("Time (s)", "0850|0855|0900|0905"),
        ("Time", "0|15|30|45|100"),
        ("Sales", "45292|45293|45299"),
    ],
)
def test_numbers_stay_numbers_without_evidence(name, cells):
    assert column(cells, name)[0] == list(map(float, cells.split("|")))


@pytest.mark.parametrize(
    ("name", "cells", "label", "values"),
    [
        ("Month", "202311|202312|202401", "Just numbers", [202311, 202312, 202401]),
        ("Time", "0850|0855|0900|0905", "Just numbers", [850, 855, 900, 905]),
        ("Month", "197001|197002|197003", "Read as dates", [0, 31 * 86400, 59 * 86400]),
        ("Date", "25569|25570|25573.5", "Just numbers", [25569, 25570, 25573.5]),
        ("Time", "0|30|100|130", "Read as clock times", [0, 1800, 3600, 5400]),
    ],
)
def test_a_note_offers_the_other_reading(name, cells, label, values):
    first, reading = column(cells, name)
    assert first != values == column(cells, name, columns=chosen(reading, label).columns)[0]


def test_a_rule_applies_to_its_column_alone():
    text = "a;b;c;d\n1,500;1,500;007;01/02/1970\n2,250;2,250;8;02/02/1970"
    rules = (
        ColumnOptions("a", decimal="."),
        ColumnOptions("2", decimal=","),
        ColumnOptions("C", Kind.TEXT),
        ColumnOptions("d", date_order="mdy"),
        ColumnOptions("gone", Kind.TEXT),
    )
    reading = read_text(text, ReadOptions(columns=rules))
    assert contents(reading) == {
        "a": [1500, 2250],
        "b": [1.5, 2.25],
        "c": ["007", "8"],
        "d": [86400, 32 * 86400],
    }
    assert "column “gone” was not applied" in said(reading)


@pytest.mark.parametrize(
    "cells",
    [
        "303|497|-999|1307|2075",
        "371.1|373.2|-99.99|377.5",
        "2|3|9999|5",
        "2|3|-6999|5",
        "2|3|9.9E+37|5",
        "2|-3|9.96921e+36|5",
        "2|3|-3.4028235e38|5",
        "20|22|999|25",
        "-3|2|-9999.9|5",
        "0,5|0,7|-9,99|0,6",
    ],
)
def test_a_code_far_from_the_rest_is_left_out_visibly_and_reversibly(cells):
    values, reading = column(cells)
    code = cells.split("|")[2]
    assert [value is None for value in values] == [row == 2 for row in range(len(values))]
    assert reading.table.columns[1].unreadable == {2: code}
    (note,) = reading.plan.notes
    assert (note.level, note.column) == (Level.CAUTION, 1)
    kept = column(cells, columns=note.choices[0].change.columns)[0]
    assert kept == column(cells, codes="keep")[0]
    assert kept[2] == float(code.replace(",", "."))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("v", "699|799|999|1299"),
        ("Price", "19|29|999|49"),
        ("v", "$19|$29|$999|$49"),
        ("v", "99.99|20|99.99|80"),
        ("v", "1|10|100|999"),
        ("v", "-120|-99|-50|5"),
        ("v", "9990|9995|9999|9992"),
        ("v", "0.001|0.002|0.999|0.003"),
        ("v", "0|3|-9|5"),
        ("v", "1e16|3e16|1e20|5e17"),
    ],
)
def test_a_number_that_fits_its_column_stays(name, cells):
    assert None not in column(cells, name)[0]


def test_a_number_with_a_footnote_is_data():
    values, reading = column("13.2*|34 b|14 (p)|15†|16 E|17 Provisional|18|19[1]|7|8|9")
    assert values == [13.2, 34, 14, 15, 16, 17, 18, 19, 7, 8, 9]
    assert "7 numbers with a footnote" in said(reading)
    assert column("5 h|2 d|7 h")[0] == [5, None, 7]


@pytest.mark.parametrize("odd", ["3  14  7  Provisional", "3  14 b  7", "3 14 b 7", "3  14  7 *"])
def test_a_spaced_row_with_a_remark_is_data(odd):
    table = contents(read_text(f"x  y   z\n1  13  5\n2  12  6\n{odd}\n4  15  8"))
    assert table == {"x": [1, 2, 3, 4], "y": [13, 12, 14, 15], "z": [5, 6, 7, 8]}


def test_an_accounting_zero_is_nought():
    assert column(" $ -   | $ 510.00 | $ (4.00)|$-")[0] == [0, 510, -4, 0]
    assert column("- €|5,00 €|-")[0] == [0, 5, None]


def test_results_below_detection_come_with_a_caution():
    (note,) = column("ND|<0.01|0.5|0.7")[1].plan.notes
    assert note.level is Level.CAUTION
    assert "2 results" in note.text and "biases the line" in note.text


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ('P,Q,1,2 ",",2,4 ",R,3,6 ",",4,8', "PPPP"),
        ('P,Q,1,2 ",Q,2,4 ",R,3,6 S,R,4,8', "PPPS"),
        ('"5,Q,1,2 P,Q,2,4 6",R,3,6 S,R,4,8', ['"5', "P", '6"', "S"]),
        ('P,"Q,1,2 P,Q,2,4 P,R,3,6 S,R",4,8', "PPPS"),
    ],
)
def test_dittos_and_stray_quotes_swallow_no_rows(rows, labels, separator):
    table = contents(read_text(f"a,b,x,y {rows}".replace(" ", "\n").replace(",", separator)))
    assert (table["a"], table["x"], table["y"]) == (list(labels), [1, 2, 3, 4], [2, 4, 6, 8])


def test_a_ditto_repeats_a_number():
    assert column('1|"|2|"|〃')[0] == [1, 1, 2, 2, 2]


@pytest.mark.parametrize(
    "text",
    [
        "dose,resp\n1,10,2.1\n2,20,4.3\n3,40,7.9",
        "dose\tresp\nA\t10\t2.1\nB\t20\t4.3\nC\t40\t7.9",
        '"dose" "resp"\n"1" 10 2.1\n"2" 20 4.3\n"3" 40 7.9',
        "   dose resp\n1    10  2.1\n2    20  4.3\n3    40  7.9",
    ],
)
def test_a_header_one_name_short_is_rs(text):
    reading = read_text(text)
    assert (contents(reading)["dose"], contents(reading)["resp"]) == ([10, 20, 40], [2.1, 4.3, 7.9])
    assert (reading.candidates, questions(reading)) == ([1, 2], [])


@pytest.mark.parametrize(
    "text",
    ["x,y\n1,2,5\n2,4,1\n3,6,2", "x\ty\n3\t1.5\t2\n7\t2\t4\n9\t4\t8", "x,y\n1,5,2,5\n2,5,3,5"],
)
def test_more_cells_than_names_are_otherwise_asked_about(text):
    (question,) = questions(read_text(text))
    assert all(not questions(read_text(text, each.change)) for each in question.choices)


def test_a_name_that_two_columns_share_picks_neither():
    table = read_text("depth,light,light,T,t\n1,2,3,4,5\n2,4,6,8,9").table
    with pytest.raises(InputError, match="More than one column is called “light”"):
        find_column(table, "light")
    assert [find_column(table, name) for name in ("light (2)", "T", "t")] == [2, 3, 4]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("cp1250", ["Długość", "Stężenie"]),
        ("cp1251", ["Длина", "Цена"]),
        ("cp1252", ["Größe", "Durée"]),
    ],
)
def test_a_computer_reads_its_own_code_page_and_says_so(tmp_path, monkeypatch, page, names):
    monkeypatch.setattr(locale, "getencoding", lambda: page)
    text, path = ";".join(names) + "\n1;2,5\n2;3,5\n", tmp_path / "a.csv"
    for encoding in (page, "utf-8", "utf-16", "utf-16-le"):
        path.write_bytes(text.encode(encoding))
        reading = read_table(path)
        assert (list(contents(reading)), page in said(reading)) == (names, encoding == page)


@SEEDED
@given(
    st.lists(
        st.sampled_from([b"", b"a", b"ab", b"12345678", b"123456789", b"x" * 70])
        | st.binary(min_size=1, max_size=90).map(lambda b: b.replace(b"\0", b"0"))
    )
)
def test_cells_are_grouped_as_a_dictionary_would(cells):
    sizes = np.array(list(map(len, cells)), np.intp)
    firsts, places = grouped(keys_of(b"".join(cells), np.cumsum(sizes) - sizes, sizes))
    distinct = list(dict.fromkeys(cells))
    assert [cells[first] for first in firsts] == distinct
    assert places.tolist() == [distinct.index(cell) for cell in cells]


@SEEDED
@given(
    st.lists(st.tuples(st.integers(-(10**17), 10**17), st.integers(4, 18)), min_size=2, max_size=6)
)
def test_every_digit_is_read_as_float_reads_it(numbers):
    texts = [f"{abs(n) // 10**places}.{abs(n) % 10**places:0{places}}" for n, places in numbers]
    values = column(
        "|".join(texts).replace(".", ","), codes="keep", columns=(ColumnOptions("v", Kind.NUMBER),)
    )[0]
    assert values == list(map(float, texts))


@pytest.mark.parametrize(
    "cells",
    ["60p|85p|1.10|1.35", "5p|8p|9p|12", "700|900|1.1 b|1.6 b", "8a|11a|2p|4p", "5 c|9 c|50 f|7 c"],
)
def test_a_letter_that_could_be_a_unit_is_asked_about(cells):
    values, reading = column(cells)
    assert (set(values), "or a unit" in questions(reading)[0].text) == ({None}, True)
    assert None not in column(cells, columns=chosen(reading, "Ignore the letters").columns)[0]


@pytest.mark.parametrize("cells", ["0|5p|8p", "3 d|5 d|9 d", "310|340 b|352 p|355 p|360 p"])
def test_one_unit_or_plain_footnotes_are_not_asked_about(cells):
    assert None not in column(cells)[0]


def test_a_note_on_a_mark_gives_the_number_that_was_read():
    assert "“1,200” was read as 1200," in said(read_text("a\tb\n1,200\t2.5\n1,350\t3.5"))
    assert "“1,200” was read as 1.2," in said(read_text("a\tb\n1,200\t2,5\n1,350\t3,5"))


def test_minutes_that_lead_up_to_an_hour_need_no_question():
    assert column("48:00|59:30|1:03:00")[0] == [2880, 3570, 3780]


@pytest.mark.parametrize("name", ["Week", "v"])
def test_weeks_that_pass_a_new_year_are_dates(name):
    values, reading = column("202051|202052|202053|202101|202102", name)
    assert (set(np.diff(values)), "as 2020-12-14" in said(reading)) == ({7 * 86400}, True)
    assert column("202101|202102|202104", name)[0] == [202101, 202102, 202104]


def test_dates_that_a_spreadsheet_swapped_are_asked_about():
    cells = "2023-11-03|2023-12-03|13/03/2023|14/03/2023"
    reading = column(cells)[1]
    assert "swapped" in questions(reading)[0].text
    values, answered = column(cells, columns=chosen(reading, "Take them as they are").columns)
    assert None not in values and answered.plan.notes[0].level is Level.CAUTION
    assert "swapped" not in said(column("2023-03-20|2023-03-03|13/03/2023")[1])


def test_quarters_among_months_are_asked_about():
    cells = "2020 Q1|2020 Q2|2020 JAN|2020 FEB"
    reading = column(cells)[1]
    assert "“2020 Q1” are mixed with dates such as “2020 JAN”" in questions(reading)[0].text
    assert None not in column(cells, columns=chosen(reading, "Use both kinds").columns)[0]


def test_too_few_columns_are_refused_with_the_cell_that_is_no_value():
    with pytest.raises(InputError, match=r"only “x”\. Column “y” .* such as “2 or 3”"):
        require_two_candidates(read_text("n,x,y\na,1,2 or 3\nb,2,3 or 4"))


def test_a_subset_of_summaries_is_refused_by_that_cause():
    table = read_text("n,x,y\na,1,3\nb,3,4\nTotal,4,7").table
    with pytest.raises(InputError, match="left out as summaries"):
        subset_value(table.columns[0], "Total")
