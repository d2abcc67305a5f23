"""Workbooks, Parquet, large files and refusals."""

import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from readings import questions, said

from slr_desktop.formats.reading import limits
from slr_desktop.formats.reading.reader import Reader, read_table
from slr_desktop.formats.reading.sources import text as texts
from slr_desktop.model.errors import Cancelled, InputError
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.table import Kind

MANY = 3000


@pytest.fixture
def write(tmp_path):
    def write(data, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return workbook


@pytest.fixture
def long_file(write, monkeypatch):
    """A file of many blocks, with `late` on a row far past the head."""
    monkeypatch.setattr(texts, "BLOCK", 2**12)
    monkeypatch.setattr(texts, "_SAMPLE_BYTES", 2**11)

    def long_file(usual, late, ending=""):
        cells = [usual] * MANY
        cells[MANY - 1000] = late
        return write("x;y\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells)) + ending)

    return long_file


@pytest.mark.parametrize(
    ("usual", "late", "values"),
    [
        ("7", "2,5", (7, 2.5)),
        ("0,5", "1.234", (0.5, 1234)),
        ("0,5", "2.5", (0.5, np.nan)),
        ("0.5", "1.5*", (0.5, 1.5)),
        ("7", "2.5", (7, 2.5)),
        ("7", "1" + "0" * 30, (7, 1e30)),
        ("1,234", "0,125", (1.234, 0.125)),
        ("1.234", "1.234,5", (1234, 1234.5)),
        ("01/02/1970", "01/13/1970", (86400, 12 * 86400)),
        ("0.5", "€2", (0.5, 2)),
        *(("0.5", odd, (0.5, np.nan)) for odd in ("inf", "1e999", "2,5", "1.5x", "1.5 2", "1e")),
        *(("7", odd, (7, np.nan)) for odd in ("7x", "0x10", "1_0", "7 7")),
    ],
)
def test_a_late_cell_counts_like_the_first(long_file, usual, late, values):
    x, y = read_table(long_file(usual, late)).table.columns
    assert_array_equal(x.values, np.arange(MANY))
    assert_array_equal(y.values, np.where(x.values == MANY - 1000, values[1], values[0]))
    assert y.unreadable == ({MANY - 1000: late} if np.isnan(values[1]) else {})


def test_a_late_ambiguity_is_asked(long_file):
    assert "thousands mark" in questions(read_table(long_file("7", "1.000")))[0].text


def test_a_long_file_ends_like_a_short_one(long_file):
    reading = read_table(long_file('"a\nb"', "c", "Total;9\n\nPrinted today\n"))
    assert len(reading.table) == MANY
    assert reading.table.columns[1].labels == ["a\nb", "c"]


def test_head_and_given_rows_of_a_long_file(long_file):
    path = long_file("1", "2")
    head = Reader(path).read(max_rows=50)
    assert 50 <= len(head.table) < MANY / 2
    assert (head.is_partial, read_table(path).is_partial) == (True, False)
    assert Reader(path).rows(ReadOptions(), 2, 9) == [["x", "y"], ["0", "1"]]
    part = read_table(path, ReadOptions(first_row=2001, last_row=2003)).table.columns
    assert [(c.name, c.values.tolist()) for c in part] == [
        ("x", [1999, 2000, 2001]),
        ("y", [1, 2, 1]),
    ]


def test_progress_rises_and_can_cancel(long_file):
    path, shares = long_file("7", "2,5"), []
    read_table(path, progress=shares.append)
    assert (shares, shares[-1], len(shares) > 4) == (sorted(shares), 1, True)

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(path, progress=cancel)


def test_workbook_cells_keep_their_types(workbook):
    rows = [
        [None, "Report"],
        [None, "Day", "Stored", "Typed", "Clock", "Lap", 2024],
        [None, date(1970, 1, 2), 1.234, "2,5", time(1, 5), timedelta(hours=25), 1],
        [None, datetime(1970, 1, 3, 12), 0.1 + 0.7, 1.234, time(0, 0, 1), timedelta(minutes=1), 2],
        [None, date(1970, 1, 4), "#DIV/0!", "1.234", time(12), timedelta(seconds=1.5), 3],
    ]
    reading = read_table(workbook(Data=rows))
    expected = {
        "Day": [86400, 216000, 259200],
        "Stored": [1.234, 0.1 + 0.7, np.nan],
        "Typed": [2.5, 1.234, 1234],
        "Clock": [3900, 1, 43200],
        "Lap": [90000, 60, 1.5],
        "2024": [1, 2, 3],
    }
    assert [column.name for column in reading.table.columns] == list(expected)
    for column in reading.table.columns:
        assert_array_equal(column.values, expected[column.name])


def test_sheets(workbook):
    path = workbook(About=[["Notes"]], One=[["a", "b"], [1, 2]], Two=[["c", "d"], [3, 4]])
    reading = read_table(path)
    assert (reading.plan.sheets, reading.plan.options.sheet) == (("About", "One", "Two"), "One")
    for sheet in ("two", "3"):
        assert read_table(path, ReadOptions(sheet=sheet)).table.columns[0].name == "c"
    assert Reader(path).rows(reading.plan.options, 9, 9) == [["a", "b"], ["1", "2"]]
    with pytest.raises(InputError, match=r"no sheet.*About.*One.*Two"):
        read_table(path, ReadOptions(sheet="Three"))


@pytest.mark.parametrize("name", ["wrong.xls", "wrong.csv"])
def test_the_extension_does_not_matter(workbook, write, name):
    path = write(workbook(S=[["a", "b"], [1, 2]]).read_bytes(), name)
    assert read_table(path).table.columns[1].values.tolist() == [2]


def write_ods(path, rows, manifest=""):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "META-INF/manifest.xml", f"<manifest:manifest>{manifest}</manifest:manifest>"
        )
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    return path


def test_ods(tmp_path):
    path = tmp_path / "data.ods"
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = "".join(f"<table:table-row>{cell(x)}{cell(x / 8)}</table:table-row>" for x in (9, 11))
    assert read_table(write_ods(path, rows)).table.columns[1].values.tolist() == [1.125, 1.375]
    with pytest.raises(InputError, match="password"):
        read_table(write_ods(path, rows, "<manifest:encryption-data/>"))
    repeated = rows.replace(
        "<table:table-row>", '<table:table-row table:number-rows-repeated="30000000">'
    )
    with pytest.raises(InputError, match="20,000,000 rows"):
        read_table(write_ods(path, repeated))


def test_parquet(tmp_path):
    pl.DataFrame(
        {
            "*": pl.Series([0.1, None], dtype=pl.Float32),
            "day": [date(1970, 1, 2), None],
            "when": pl.Series(
                [datetime(1970, 1, 1, 0, 0, 1, 500000), None], dtype=pl.Datetime("ns")
            ),
            "clock": [time(1), None],
            "price": ["2,5 €", None],
            "list": [[1], [2]],
            "name": ["a", "b"],
        }
    ).write_parquet(tmp_path / "data[1].parquet")
    reading = read_table(tmp_path / "data[1].parquet")
    assert [(c.name, c.kind, c.values[0]) for c in reading.table.columns] == [
        ("*", Kind.NUMBER, 0.1),
        ("day", Kind.DATE, 86400),
        ("when", Kind.DATE, 1.5),
        ("clock", Kind.TIME, 3600),
        ("price", Kind.NUMBER, 2.5),
        ("name", Kind.TEXT, 0),
    ]
    assert all(np.isnan(column.values[1]) for column in reading.table.columns[:5])
    assert "list" in said(reading)


def test_an_encoding_can_be_named(write):
    path = write("Цена,y\n1,2\n".encode("cp1251"))
    assert read_table(path, ReadOptions(encoding="cp1251")).table.columns[0].name == "Цена"
    for encoding, cause in (
        ("utf-8", "not valid text"),
        ("hex", "not a known"),
        ("?", "not a known"),
    ):
        with pytest.raises(InputError, match=cause):
            read_table(path, ReadOptions(encoding=encoding))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (bytes(range(128)) * 4, "binary"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"<html><td>1</td>", "web page"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"1," * 16_385 + b"1\n", "16,384"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(write, data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(write(data))


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match=r"gone\.csv"):
        read_table(tmp_path / "gone.csv")


def test_limits(long_file, workbook, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", MANY - 1)
    with pytest.raises(InputError, match="2,999 rows"):
        read_table(long_file("1", "2"))
    packed = workbook(S=[["a" * 30_000, 1]])
    monkeypatch.setattr(limits, "MAX_BYTES", packed.stat().st_size)
    with pytest.raises(InputError, match="unpacked"):
        read_table(packed)
    with pytest.raises(InputError, match="on disk"):
        read_table(long_file("1", "2"))


def test_a_kept_workbook_is_parsed_again_only_once_it_has_changed(tmp_path, monkeypatch):
    path, book = tmp_path / "book.xlsx", openpyxl.Workbook()
    reader = Reader(path)
    for row in (["x", "y"], [1, 3], [2, 5]):
        book.active.append(row)
    book.save(path)
    assert len(reader.read().table) == 2
    with monkeypatch.context() as patch:
        patch.setattr(reader._workbook, "_book", None)
        assert len(reader.read(ReadOptions(last_row=2)).table) == 1
        assert reader.rows(ReadOptions(), 9, 9)[2] == ["2", "5"]
    book.active.append([4, 9])
    book.save(path)
    assert len(reader.read().table) == 3


def test_importing_the_reader_loads_none_of_its_libraries():
    code = "import sys, slr_desktop.formats.reading.reader; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "numpy" in loaded.split()
    assert not {"polars", "chardet", "python_calamine"} & set(loaded.split())


def test_labels_are_the_same_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "BLOCK", 2**16)
    names = [f"site {row % 9000}" if row % 7 else "" for row in range(20_000)]
    path = tmp_path / "sites.csv"
    path.write_text("site,x\n" + "".join(f"{name},{row}\n" for row, name in enumerate(names)))
    column = read_table(path).table.columns[0]
    assert ["" if np.isnan(code) else column.labels[int(code)] for code in column.values] == names
    assert len(column.labels) == len(set(names)) - 1
