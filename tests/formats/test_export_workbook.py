import errno
import re
import shutil
import subprocess
import zipfile
from datetime import timedelta
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from export_samples import HOSTILE, MARKED_NOTES, X, Y, cases, fitted, marked, moment, serial

from slr_desktop.formats.exports.equations import as_formula
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.formats.exports.files import Content, write_file
from slr_desktop.formats.exports.workbook import chart, rows
from slr_desktop.formats.exports.workbook.axes import axis
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError
from slr_desktop.model.table import Column, Kind, Table

CASES = cases()
SPREADSHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def written(folder, document, name="out"):
    write_file(path := folder / f"{name}.xlsx", ExportedFit.of(document), Content.WORKBOOK)
    return path


def values(sheet):
    return [list(row) for row in sheet.iter_rows(values_only=True)]


def beside(sheet, label):
    return next(row[1] for row in sheet.iter_rows() if row[0].value == label)


def numbers(path, addresses):
    """From the Predictions sheet's XML, since readers round dates; NaN for any other cell."""
    sheet = ElementTree.fromstring(zipfile.ZipFile(path).read("xl/worksheets/sheet2.xml"))
    cells = {
        cell.get("r"): float(cell.findtext(f"{SPREADSHEET}v") or "nan")
        for cell in sheet.iter(f"{SPREADSHEET}c")
        if cell.get("t", "n") == "n"
    }
    return np.array([cells.get(address, np.nan) for address in addresses])


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Each case's workbook as written, and as LibreOffice works it out, with the copied formula."""
    if shutil.which("soffice") is None:
        pytest.skip("needs LibreOffice Calc")
    folder = tmp_path_factory.mktemp("workbooks")
    (folder / "bare").mkdir()
    paths = {}
    for index, (name, document) in enumerate([*CASES.items(), ("edited", fitted())]):
        path = written(folder, document, str(index))
        paths[name] = path, folder / "done" / path.name
        # Saving through openpyxl drops every stored result.
        book = openpyxl.load_workbook(path)
        if name == "old date":
            book["Predictions"]["A2"] = float(numbers(path, ["A2"])[0])
        book["Predictions"]["M2"] = as_formula(ExportedFit.of(document))
        if name == "edited":
            beside(book["Fit"], "Slope").value, beside(book["Fit"], "Intercept").value = 3, 100
            book["Predictions"]["A6"] = 7
        book.save(folder / "bare" / path.name)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        folder / "done",
    ]
    subprocess.run([*convert, *(folder / "bare").iterdir()], check=True, capture_output=True)
    return paths


@pytest.mark.parametrize("name", CASES)
def test_formulas_come_to_the_predictions(recalculated, name):
    found, kind = CASES[name].result.uncorrected.predictions, CASES[name].result.y.kind
    # The cell of the mean keeps 16 digits, and 13 of them go on the offset.
    slack = 1e-4 if name in ("far from zero", "Unix seconds") else 1e-11
    ends = (found.y, found.mean_low, found.mean_high, found.new_low, found.new_high)
    for path in recalculated[name]:
        for column, expected in zip("BCDEF", ends, strict=True):
            got = numbers(path, [f"{column}{row + 2}" for row in range(len(found))])
            tolerance = 1e-11 if column == "B" else slack
            np.testing.assert_allclose(got, serial(expected, kind), rtol=tolerance)
    done = recalculated[name][1]
    np.testing.assert_allclose(numbers(done, ["M2"]), serial(found.y[:1], kind), rtol=1e-11)
    flags = pd.read_excel(done, "Predictions", usecols="G", engine="openpyxl")["Extrapolated"][
        : len(found)
    ]
    assert (flags == "yes").tolist() == found.extrapolated.tolist()


def test_predictions_follow_the_coefficient_cells_and_a_new_x(recalculated):
    assert numbers(recalculated["edited"][1], ["B2", "B6"]).tolist() == [101.5, 121]


def test_the_sheets_and_the_chart(tmp_path):
    document = marked()
    book, fit = openpyxl.load_workbook(written(tmp_path, document)), document.result.fit
    assert book.sheetnames == [
        "Fit",
        "Predictions",
        "Calibration",
        "x from y",
        "Data",
        "Chart data",
    ]
    front = {row[0]: row[1:] for row in values(book["Fit"])}
    assert front["Slope"] == pytest.approx(list(fit.slope), rel=1e-15)
    assert front["R²"][0] == pytest.approx(fit.r_squared)
    assert {ExportedFit.of(document).method, *MARKED_NOTES} <= set(front)
    assert values(book["x from y"])[1][4] == document.result.estimates[0].x
    data = values(book["Data"])
    assert [row[2] for row in data[1:7]] == [Y[0], 6.5, Y[2], Y[3], Y[4], "=lost"]
    assert book["Data"]["C7"].data_type == "s"

    (drawn,) = book["Fit"]._charts
    series = {
        each.tx.strRef.strCache.pt[0].v: [point.v for point in each.yVal.numRef.numCache.pt]
        for each in drawn.series
    }
    assert (series["moved"], series["drawn"], series["not used"]) == ([6.5], [12], [Y[3]])
    assert len(series["points"]) == 7
    assert series["fit"][0] == pytest.approx(fit.a + 0.5 * fit.b)
    assert series["fit"][-1] == pytest.approx(fit.a + 12 * fit.b)
    assert series["predictions"] == pytest.approx(document.result.predictions.y.tolist())


@pytest.mark.parametrize("days", [0.01, 1, 5, 60, 150, 400, 1100, 3000, 30_000])
@pytest.mark.parametrize("first", ["2024-01-01", "2023-02-01", "1961-08-17T13:20"])
def test_a_date_axis_has_round_ticks_and_hides_no_point(first, days):
    ends = pd.Timestamp(first).timestamp() + np.array([0, days * 86_400])
    scale, (low, high) = axis([], ends, Kind.DATE), serial(ends, Kind.DATE)
    assert scale["min"] <= low < high < scale["max"]
    ticks = np.arange(scale["min"], high + scale["major_unit"], scale["major_unit"])
    assert 3 <= len(ticks) <= 10
    for tick in pd.Timestamp("1899-12-30") + pd.to_timedelta(ticks, "D"):
        if days > 100:
            assert tick.day <= 5
            assert tick.month == 1 or scale["num_format"] == "yyyy-mm"
        else:
            assert tick.second == 0
            assert tick.minute == 0 or days < 1


@pytest.mark.parametrize("name", [*HOSTILE, "a\x01_x0041_"])
@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_names_and_labels_stay_text(tmp_path, name):
    labels = Column("Label", np.zeros(10), Kind.TEXT, labels=[name])
    path = written(tmp_path, Document(Table.of([Column(name, X), Column(f"{name} 2", Y), labels])))
    header, first, *_ = pd.read_excel(path, "Data", header=None, engine="calamine").to_numpy()
    assert (header[1].rstrip(), first[3]) == (name, name)
    with zipfile.ZipFile(path) as archive:
        parts = [ElementTree.fromstring(archive.read(each)) for each in archive.namelist()]
    formulas = [each.text for part in parts for each in part.iter() if each.tag.endswith("}f")]
    assert formulas
    assert all("!" in each for each in formulas)


def test_a_negative_duration_is_shown_in_days_since_excel_has_no_such_time(tmp_path):
    document = fitted(y=60 * (Y - 10).round(), kinds=(Kind.NUMBER, Kind.TIME))
    book = openpyxl.load_workbook(written(tmp_path, document))
    for cell in (book["Data"]["C2"], book["Predictions"]["B2"], book["Chart data"]["B2"]):
        assert re.fullmatch(r'\[h\]:mm:ss[.0]*;-0\.0+" days"', cell.number_format)
    assert book["Data"]["C2"].value == timedelta(minutes=-7)


def test_dates_are_dates_unless_excel_has_none_so_early(tmp_path):
    for name, spelt in (("date", moment), ("old date", lambda x: moment(x).date().isoformat())):
        sheet = openpyxl.load_workbook(written(tmp_path, CASES[name]))["Data"]
        assert sheet["B2"].value == spelt(CASES[name].table.columns[0].values[0])


def test_long_data_run_on_and_the_chart_says_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "SHEET_ROWS", 41)
    monkeypatch.setattr(chart, "MOST_POINTS", 30)
    x, y = np.random.default_rng(2).normal(size=(2, 100))
    sheets = pd.read_excel(written(tmp_path, fitted(x, y)), None, engine="openpyxl")
    data = pd.concat(sheets[name] for name in ("Data", "Data 2", "Data 3"))
    assert (data["Row"].tolist(), data["Effect"].tolist()) == (list(range(1, 101)), y.tolist())
    assert "The 100 rows of data run on over 3 sheets." in sheets["Fit"].iloc[:, 0].tolist()
    assert "points (30 of 100, evenly by row)" in sheets["Chart data"]


def test_a_disk_that_fills_among_the_rows_leaves_the_earlier_workbook(tmp_path, monkeypatch):
    document, write = fitted(), zipfile._ZipWriteFile.write
    earlier = (path := written(tmp_path, document)).read_bytes()

    def fill_up(file, piece):
        if piece.startswith(b"<row"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(file, piece)

    monkeypatch.setattr(zipfile._ZipWriteFile, "write", fill_up)
    with pytest.raises(InputError, match=r"out\.xlsx"):
        written(tmp_path, document)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (earlier, [path])


def test_text_too_long_for_a_cell_is_refused(tmp_path):
    labels = Column("Label", np.zeros(10), Kind.TEXT, labels=["a" * 40_000])
    with pytest.raises(InputError, match="holds 32,767 characters"):
        written(tmp_path, Document(Table.of([Column("x", X), Column("y", Y), labels])))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["hc3", "serial", "series"])
def test_the_corrected_limits_are_live_formulas_too(recalculated, name):
    result = CASES[name].checked_result()
    _, *limits = result.predictions.heights.values()
    assert bool(result.corrected.correction.memory) == (name == "series")
    assert not np.allclose(limits[0], result.uncorrected.predictions.mean_low)
    for path in recalculated[name]:
        found = [numbers(path, [f"{column}{row}" for row in (2, 3, 4)]) for column in "HIJK"]
        assert np.allclose(found, limits, rtol=1e-10)
