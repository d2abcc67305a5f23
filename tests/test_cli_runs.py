"""`slr fit` on a calibration run, and with a project's settings on other files."""

import csv
import hashlib
import json
from dataclasses import replace

import openpyxl
import pytest
from export_readers import Page, pdf_text
from runs import run_document, run_text

from slr_desktop.cli.command import run
from slr_desktop.formats.project import Project, read_project, write_project
from slr_desktop.formats.questions import with_samples
from slr_desktop.formats.reading.reader import Reader
from slr_desktop.formats.reuse import Template
from slr_desktop.model.errors import no_progress
from slr_desktop.model.lab.rejecting import reject
from slr_desktop.model.presentation import ReportOptions
from slr_desktop.model.table import as_rows


@pytest.fixture
def slr(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = run_document(report=ReportOptions("Analyst 4", "Week 1"))
    document.table.excluded[4] = True
    asked = with_samples(document.table, document.settings, "old\t0.5")
    write_project(
        tmp_path / "method.slr",
        Project(document.table, replace(document.settings, questions=asked)),
    )
    (tmp_path / "w2.csv").write_text(run_text(0.012))
    (tmp_path / "w3.csv").write_text(run_text(0.013, off=[(16, 2), (17, 2)]))
    (tmp_path / "bad.csv").write_text(run_text(header="Name,Type,Conc,Area"))

    def slr(*words):
        return run(["fit", *words]), *capsys.readouterr()

    return slr


def test_a_run_is_saved_whole(slr, tmp_path):
    assert read_project(tmp_path / "method.slr").settings.run == run_document().settings.run


def test_each_file_gets_a_line_and_nothing_of_the_old_run(slr):
    code, out, err = slr("w2.csv", "bad.csv", "w3.csv", "--like", "method.slr", "--json")
    good, bad, failing = map(json.loads, out.splitlines())
    assert (code, good["n"], good["slope"]["estimate"]) == (1, 14, pytest.approx(0.012))
    assert [(each["name"], round(each["x"])) for each in good["inverse"]] == [("A", 12), ("B", 230)]
    assert (good["run"]["passes"], failing["run"]["passes"]) == (True, False)
    assert "The run fails" in failing["cautions"][0]
    assert "There is no column “Ratio”" in bad["error"]
    assert err.startswith("slr: bad.csv: There is no column")


def test_columns_go_by_name_and_a_new_dilution_counts(slr, tmp_path):
    rows = [line.split(",") for line in run_text().splitlines()]
    lines = (
        f"{y},{'Dilution' if x == 'Conc' else 1 if x else 10},{x},{kind},{name}"
        for name, kind, x, y in rows
    )
    (tmp_path / "moved.csv").write_text("\n".join(lines))
    record = json.loads(slr("moved.csv", "--like", "method.slr", "--json")[1])
    assert [round(each["x"]) for each in record["inverse"]] == [120, 2300]


def test_all_samples_are_one_table_that_says_which_runs_fail(slr, tmp_path):
    files = ("w2.csv", "bad.csv", "w3.csv")
    slr(*files, "--like", "method.slr", "--export", "all.csv", "--content", "inverse")
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["File"], row["Sample"], row["Run"][:13]) for row in rows][1:3] == [
        ("w2.csv", "B", "The run passe"),
        ("w3.csv", "A", "The run fails"),
    ]
    assert rows[-1]["File"] == "bad.csv" and "There is no column" in rows[-1]["Run"]


def test_a_failed_run_says_so_again_at_its_samples(slr):
    assert "Samples\nThe run fails" in slr("w3.csv", "--like", "method.slr")[1]


def test_one_line_for_all_groups_is_one_run(slr):
    def run_of(*words):
        record = json.loads(slr("w2.csv", "--unknowns", "--json", *words)[1])
        return record["run"]["verdict"], [round(each["x"], 6) for each in record["inverse"]]

    grouped = ("--column", "high=Ratio>1", "--x", "Conc", "--y", "Ratio", "--group", "high")
    assert run_of(*grouped, "--lines", "common") == run_of()


def test_a_run_that_is_fitted_as_a_plain_table_is_pointed_out(slr):
    assert "only the standards should be fitted. --unknowns" in slr("w2.csv")[1]


def test_each_file_gets_a_report_and_a_workbook_with_its_checksum(slr, tmp_path, qapp):
    slr(
        "w2.csv",
        "w3.csv",
        "--like",
        "method.slr",
        "--export",
        "{name}.html",
        "--export",
        "{name}.xlsx",
    )
    checksum = hashlib.sha256((tmp_path / "w3.csv").read_bytes()).hexdigest()
    book = openpyxl.load_workbook(tmp_path / "w3.xlsx")
    cells = " ".join(str(cell) for sheet in book for row in sheet.values for cell in row)
    for text in (Page(tmp_path / "w3.html").text, cells):
        for part in (
            f"w3.csv (SHA-256 {checksum})",
            "The run fails",
            "CAL7",
            "QCH",
            "ICH Q2",
            "1/x²",
        ):
            assert part in text
        assert "Week 1" not in text
        assert "was edited" not in text
    assert ("QCM", 450, 5.7915) in [row[:3] for row in book["Calibration"].values]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("w2.csv w3.csv --export one.pdf", "put {name} in its name"),
        ("w2.csv w3.csv --export w3.csv", "that the data came from"),
        ("w2.csv w3.csv --like method.slr --export {name}.csv", "that the data came from"),
        ("method.slr --like method.slr", "not on a project"),
        ("w2.csv --accept wide", "--accept takes m10"),
        ("w2.csv --accept standard=-1", "above 0%"),
        ("w2.csv --role SST=ignored", "No row has the type"),
        ("w2.csv --types Conc", "Types are words"),
        ("w2.csv --unknowns --per-x mean", "Take one of the two off"),
    ],
)
def test_what_cannot_be_done_is_named(slr, words, cause):
    code, _, err = slr(*words.split())
    assert (code, cause in err) == (1, True), err


def test_the_options_change_the_roles_and_the_limits(slr):
    options = "--weights 1/x^2 --role QC=standard --accept control-levels=0,standard=10 --json"
    record = json.loads(slr("w2.csv", *options.split())[1])
    assert (record["n"], record["run"]["passes"], record["run"]["acceptance"]["standard"]) == (
        20,
        True,
        10,
    )


@pytest.mark.parametrize("is_typed_over", [False, True])
def test_a_report_says_if_its_table_differs_from_the_file(slr, tmp_path, is_typed_over):
    like = read_project(tmp_path / "method.slr")
    document = Template.of(like.table, like.settings).document(
        Reader(tmp_path / "w2.csv"), no_progress
    )
    document.apply(reject(document.points, as_rows(5), "spilt"))
    document.table.columns[3].values[7] *= 1 + is_typed_over / 100
    write_project(tmp_path / "week 2.slr", Project(document.table, document.settings))
    slr("week 2.slr", "--export", "report.html")
    text = Page(tmp_path / "report.html").text
    assert "week 2.slr, from w2.csv (SHA-256" in text
    assert ("The table was edited" in text) == is_typed_over


def test_a_report_of_a_run_that_is_fitted_whole_says_so(slr, tmp_path):
    slr("w2.csv", "--export", "report.html")
    assert "only the standards should be fitted" in Page(tmp_path / "report.html").text


def test_an_excluded_standard_is_named_and_each_page_names_its_report(slr, tmp_path, qapp):
    slr("method.slr", "--export", "report.pdf")
    text = pdf_text(tmp_path / "report.pdf")
    assert "Excluded: row 5 (CAL2)." in text
    assert text.count("Ratio against Conc · method.slr") == text.count("Page ") > 1
