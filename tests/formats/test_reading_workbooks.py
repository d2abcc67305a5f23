"""What a sheet holds besides its cells, and the files of other programs."""

import shutil
import subprocess
from datetime import date

import openpyxl
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from readings import chosen, contents, questions, said

from slr_desktop.formats.reading.reader import read_table
from slr_desktop.formats.reading.sources.surveys import Survey, _survey_xlsx
from slr_desktop.model.errors import InputError
from slr_desktop.model.read_options import ReadOptions


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Made-up sheets, in one workbook so that each other format needs one conversion."""
    book = openpyxl.Workbook()

    def sheet(name, rows):
        new = book.create_sheet(name)
        for row in [("x", "y"), *rows]:
            new.append(row)
        return new

    merged = sheet("merged", [(1, 11), (None, 12), (2, 21), (None, 23), (None, 20)])
    merged.merge_cells("A2:A3")
    merged.merge_cells("A4:A6")
    tall = sheet("tall", [(1, 11), (), (2, 21), ()])
    for span in ("A2:A3", "B2:B3", "A4:A5", "B4:B5"):
        tall.merge_cells(span)
    means = sheet("means", [(1, 11, 12), (None, 13), (2, 21, 22), (None, 23)])
    keys = sheet("keys", [(1, 5, 11), (None, None, 13), (2, 7, 21), (None, None, 23)])
    for each, letters in ((means, "AC"), (keys, "AB")):
        each["C1"] = "z"
        for letter in letters:
            each.merge_cells(f"{letter}2:{letter}3")
            each.merge_cells(f"{letter}4:{letter}5")
    sheet("hidden", [(1, 2), (2, 0), (3, 6), (4, 8)]).row_dimensions[3].hidden = True
    for name, style in (("clock", "h:mm"), ("elapsed", "[h]:mm:ss")):
        for cell, _ in sheet(name, [(0.75, 1), (1, 2), (1.25, 3), (70.5, 4)]).iter_rows(min_row=2):
            cell.number_format = style
    sheet("old", [(date(1900, month, 1), month) for month in (3, 4, 5)])
    path = tmp_path_factory.mktemp("books") / "made.xlsx"
    book.save(path)
    return path


def converted(path, suffix):
    if path.suffix != f".{suffix}" and not path.with_suffix(f".{suffix}").exists():
        if not shutil.which("soffice"):
            pytest.skip("needs LibreOffice")
        profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", suffix, path]
        subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    return path.with_suffix(f".{suffix}")


@pytest.fixture(params=["xlsx", "ods", "xls"])
def read(request, made):
    path = converted(made, request.param)
    return lambda sheet, change=None: read_table(
        path, ReadOptions(sheet=sheet).changed_by(change or ReadOptions())
    )


def test_a_cell_merged_down_counts_for_each_row_with_a_reading(read):
    assert contents(read("merged")) == {"x": [1, 1, 2, 2, 2], "y": [11, 12, 21, 23, 20]}
    assert contents(read("tall")) == {"x": [1, 2], "y": [11, 21]}


def test_two_merged_columns_never_repeat_a_point_unsaid(read):
    table = contents(read("means"))
    assert (table["x"], table["z"]) == ([1, 1, 2, 2], [12, None, 22, None])
    keys = read("keys")
    assert (contents(keys)["y"], "repeats its points" in said(keys)) == ([5, 5, 7, 7], True)


def test_hidden_rows_raise_a_question(read):
    reading = read("hidden")
    assert "hidden or filtered row 3" in questions(reading)[0].text
    for answer, x in (("Use only the visible rows", [1, 3, 4]), ("Use all rows", [1, 2, 3, 4])):
        answered = read("hidden", chosen(reading, answer))
        assert (contents(answered)["x"], questions(answered)) == (x, [])
        assert "hidden" in said(answered)


@pytest.mark.parametrize("sheet", ["clock", "elapsed"])
def test_times_past_24_hours(read, sheet):
    assert [seconds / 3600 for seconds in contents(read(sheet))["x"]] == [18, 24, 30, 1692]


def test_real_dates_of_1900_stay_dates(read):
    assert read("old").table.columns[0].kind == "date"


def test_formulas_with_no_result_are_refused_by_that_cause(tmp_path):
    rows = [("x", "y", "net"), *((x, 2 * x, f"=B{x + 1}-1") for x in (1, 2, 3))]
    blank = openpyxl.Workbook()
    with xlsxwriter.Workbook(tmp_path / "zeros.xlsx") as zeros:
        sheet = zeros.add_worksheet()
        for number, row in enumerate(rows):
            blank.active.append(row)
            sheet.write_row(number, 0, row)
    blank.save(tmp_path / "blank.xlsx")
    for name in ("blank", "zeros"):
        (question,) = questions(read_table(tmp_path / f"{name}.xlsx"))
        assert (question.column, "no result for 3 formulas" in question.text) == (2, True)
    assert contents(read_table(converted(tmp_path / "blank.xlsx", "ods")))["net"] == [1, 3, 5]


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
@pytest.mark.parametrize("far", ["BI1048576", "AMJ50000"])
def test_a_far_away_cell_is_never_given_room(tmp_path, far, suffix):
    with xlsxwriter.Workbook(path := tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2, 3])
        sheet.write_column("B1", ["y", 2, 4, 7])
        sheet.write(far, 5)
    reading = read_table(converted(path, suffix))
    assert (contents(reading), far in said(reading)) == ({"x": [1, 2, 3], "y": [2, 4, 7]}, True)
    assert reading.plan.rows[-1].last == 4


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_spss_and_stata(tmp_path, write):
    days = [date(1970, 1, day) for day in (2, 3, 4)]
    write(
        pl.DataFrame({"day": days, "y": [2.1, None, 6.2], "site": ["Å", "b", "Å"]}), tmp_path / "a"
    )
    assert contents(read_table(tmp_path / "a")) == {
        "day": [86400, 172800, 259200],
        "y": [2.1, None, 6.2],
        "site": ["Å", "b", "Å"],
    }
    (tmp_path / "a").write_bytes((tmp_path / "a").read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        read_table(tmp_path / "a")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pzfx", "", "Prism"),
        ("a.txt", '<?xml version="1.0"?>\n<GraphPadPrismFile>\n<d>1</d>', "Prism"),
        ("a.xml", "<Document>\n<ColumnCells>\n1\n2\n</ColumnCells>", "Logger Pro"),
        ("a.csv", "<run>\n1 2\n3 4\n</run>", "XML"),
    ],
)
def test_other_programs_files_are_refused_by_name_with_the_way_out(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{cause}.*export"):
        read_table(tmp_path / name)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_row_of_formulas_that_sum_up_the_others_is_left_out(tmp_path, suffix):
    with xlsxwriter.Workbook(path := tmp_path / "sums.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2, 4, 5])
        sheet.write_column("B1", ["y", 3, 5, 9])
        sheet.write_formula("B5", "=AVERAGE(B3:B4)", None, 7)
        sheet.write_formula("A6", "=MAX(A2:A5)", None, 5)
        sheet.write_formula("B6", "=SUM($B$2:$B$5)", None, 24)
    reading = read_table(converted(path, suffix))
    assert contents(reading) == {"x": [1, 2, 4, 5], "y": [3, 5, 9, 7]}
    assert "row 6 as a summary: its formulas" in said(reading)


def test_a_shared_formula_moves_its_range_along():
    cells = (
        b'<c r="A6"><f t="shared" ref="A6:B6" si="0">SUM(A2:A5)</f><v>1</v></c>'
        b'<c r="B6"><f t="shared" si="0"/><v>2</v></c>'
    )
    _survey_xlsx(b'<sheetData><row r="6">%s</row></sheetData>' % cells, survey := Survey(), False)
    assert survey.summing == [(5, 0, 1, 4, 0), (5, 1, 1, 4, 1)]


@pytest.mark.parametrize(
    ("written", "counts", "days"),
    [("%tm", [119, 121], [-31, 31]), ("%tq", [40, 41], [0, 90]), ("%tw", [520, 522], [0, 14])],
)
def test_statas_periods_are_dates(tmp_path, written, counts, days):
    frame = pl.DataFrame({"t": [*map(float, counts), None], "y": [1.0, 2.0, 3.0]})
    pyreadstat.write_dta(frame, tmp_path / "a", variable_format={"t": written})
    assert contents(read_table(tmp_path / "a"))["t"] == [*(86400 * day for day in days), None]
