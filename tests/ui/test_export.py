import base64
import io
import json
import sys
import threading
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pypdf
import pytest
from export_readers import Page, pdf_text, svg_text, words
from export_samples import MARKED_NOTES, cases, fitted, marked
from held_files import held_open
from PIL import Image
from project_samples import FIXTURES
from PySide6.QtCore import QLocale, QTimer
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPushButton

from slr_desktop.cli.command import run as run_command
from slr_desktop.formats.exports import listings
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.formats.exports.report import Report, make_report
from slr_desktop.formats.exports.templates import macros
from slr_desktop.formats.reading.reader import read_table
from slr_desktop.model.errors import no_progress
from slr_desktop.model.figure_options import FigureOptions
from slr_desktop.model.presentation import ReportOptions
from slr_desktop.model.source import Source
from slr_desktop.model.table import as_rows
from slr_desktop.model.teaching.guess import Guess
from slr_desktop.model.text.equation import equation_runs, equation_text, y_text
from slr_desktop.ui.exporting import actions
from slr_desktop.ui.exporting.figure import Scene
from slr_desktop.ui.exporting.pages import print_report, report_figures, report_file
from slr_desktop.ui.session import Origin


@pytest.fixture
def export(user, tmp_path, monkeypatch):
    """Chooses a command, answers its file dialog, and returns the path that was typed."""

    def run(command, name, kind="", wait=True):
        def answer(_parent, _title, suggested, kinds):
            run.suggested = suggested
            return str(tmp_path / name), next(each for each in kinds.split(";;") if kind in each)

        monkeypatch.setattr(QFileDialog, "getSaveFileName", answer)
        user.run(command)
        if wait:
            user.wait_for_tasks()
        return tmp_path / name

    return run


def show(user, document, origin=None):
    user.session.load(document, origin or Origin())


def test_the_shortcuts_copy_the_equation_and_save_the_predictions(user, tmp_path, monkeypatch):
    user.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().text().startswith(equation_text(user.fit, full=True))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "p.csv"), ""))
    user.type("4", into="predict-x")
    user.keys("Ctrl+Shift+P")
    table = pd.read_csv(tmp_path / "p.csv", skiprows=8)
    assert table.iloc[0, 1] == pytest.approx(user.session.result.predictions[0].y)


def test_a_comma_locale_gets_commas(user, export):
    user.load(x=[0, 1], y=[0.5, 1.75])
    usual = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    try:
        user.run("copy-formula")
        assert QApplication.clipboard().text().startswith("=0,5+1,25*A2")
        user.run("copy-data")
        assert "\n1\t0\t0,5\t" in QApplication.clipboard().text()
        assert "\n1;0;0,5;" in export("export-data", "a.csv").read_text()
        assert "\n1,0,0.5," in export("export-data", "a.csv", "points").read_text()
    finally:
        QLocale.setDefault(usual)


def test_without_a_fit_every_command_says_why(user):
    user.load(x=[1], y=[2])
    menus = user.window.commands.menus
    for action in [*menus["Export"].actions(), *menus["Export copies"].actions()]:
        if action.objectName() not in ("", "report-signature") and not action.isCheckable():
            user.session.complain("")
            user.run(action.objectName())
            assert "at least two points" in user.window.notices.text(), action.text()


def test_a_missing_suffix_is_added_but_never_replaces_unasked(export, tmp_path, monkeypatch):
    export("export-data", "run 1.5", "JSON")
    path = tmp_path / "run 1.5.json"
    assert len(json.loads(path.read_text())["data"]) == 14
    for answer, kept in (("No", True), ("Yes", False)):
        path.write_text("earlier")
        button = QMessageBox.StandardButton[answer]
        monkeypatch.setattr(QMessageBox, "question", lambda *_, button=button: button)
        export("export-data", "run 1.5", "JSON")
        assert (path.read_text() == "earlier") == kept
    assert export.suggested.startswith(str(tmp_path / "Study"))


def test_the_source_file_is_never_written(user, export, tmp_path):
    (source := tmp_path / "data.csv").write_text("measured")
    link = tmp_path / "link.csv"
    # On Windows a symbolic link takes a privilege.
    (link.hardlink_to if sys.platform == "win32" else link.symlink_to)(source)
    show(user, fitted(source=Source("data.csv", str(source))))
    for name in ("data.csv", "data", "link.csv"):
        export("export-data", name)
        assert "the data came from" in user.window.notices.text()
    assert source.read_text() == "measured"


@pytest.mark.parametrize("what", ["data.csv", "workbook.xlsx", "figure.svg", "report.pdf"])
def test_a_failure_is_shown_in_place(user, export, what):
    export(f"export-{what.partition('.')[0]}", f"missing/{what}")
    assert f"Could not write “{what}”: No such file" in user.window.notices.text()


def test_an_edit_stops_a_long_export(user, export, tmp_path, monkeypatch):
    user.load(x=np.arange(30_000), y=np.arange(30_000) % 7)
    started, edited, measure = threading.Event(), threading.Event(), listings.measures_by_group

    def slowly(points, groups, fit, where):
        if where.stop:
            started.set()
            edited.wait(20)
        return measure(points, groups, fit, where)

    monkeypatch.setattr(listings, "measures_by_group", slowly)
    (tmp_path / "a.csv").write_text("earlier")
    path = export("export-data", "a.csv", wait=False)
    assert started.wait(20)
    user.click_cell(0, 2)
    user.type("5\n")
    edited.set()
    user.wait_for_tasks()
    assert "table changed" in user.window.notices.text()
    assert path.read_text() == "earlier"
    assert pd.read_csv(export("export-data", "a.csv"))["y"][0] == 5


def test_the_png_has_its_size_and_is_the_same_in_any_theme_or_selection(user, export):
    user.session.change("Size", figure=FigureOptions(6, 4, "in", 150))
    first = Image.open(export("export-figure", "a.png"))
    assert (first.size, round(first.info["dpi"][0])) == ((900, 600), 150)
    assert first.getpixel((0, 0)) == first.getpixel((899, 599)) == (255, 255, 255)
    assert (np.asarray(first) == (0xCF, 0x54, 0)).all(axis=2).sum() > 500
    user.run("theme-dark")
    user.session.select(as_rows(2))
    user.move(user.plot.position_of(5))
    second = Image.open(export("export-figure", "b.png"))
    user.run("theme-system")
    assert first.tobytes() == second.tobytes()
    user.run("copy-figure")
    assert QApplication.clipboard().image().size().toTuple() == (900, 600)
    QApplication.clipboard().clear()


def test_svg_and_pdf_are_vectors_that_state_the_fit(user, export):
    show(user, marked())
    user.run("theil-sen")
    svg, pdf = export("export-figure", "a.svg").read_bytes(), export("export-figure", "a.pdf")
    (page,) = pypdf.PdfReader(pdf).pages
    assert b"<image" not in svg
    assert not page.images
    assert float(page.mediabox.width) == pytest.approx(16 / 2.54 * 72, abs=1)
    for text in (svg_text(svg), pdf_text(pdf)):
        for part in (equation_text(user.fit), "90% intervals", "Sen slope", *MARKED_NOTES):
            assert part in text


def test_a_dense_cloud_is_an_image_among_vectors(user, export):
    x, y = np.random.default_rng(3).normal(size=(2, 250_000))
    user.load(x=x, y=y)
    svg = export("export-figure", "a.svg").read_bytes()
    assert svg.count(b"<image") == 1
    assert equation_text(user.fit) in svg_text(svg)


def test_the_dialog_sets_the_figure_and_the_project_keeps_it(user, export):
    notes = []

    def fill_in():
        dialog = QApplication.activeModalWidget()
        dialog.activateWindow()
        user.settle()
        user.type("<i>Marks", into="figure-title")
        user.type("Study (h)", into="figure-x-label")
        for width in ("0", "12.7"):
            user.type(width, into="figure-width")
            notes.append(user.text("figure-note"))
        user.click(next(each for each in dialog.findChildren(QPushButton) if each.isDefault()))

    QTimer.singleShot(0, fill_in)
    text = svg_text(export("figure-options", "a.svg").read_bytes())
    assert "must be from 2 to 200 cm" in notes[0]
    assert "1,500 ×" in notes[1]
    assert "<i>Marks" in text
    assert "Study (h)" in text

    options, session = user.session.settings.figure, user.session
    user.load(a=[1, 2], b=[3, 4])
    assert user.session.settings.figure == FigureOptions()
    session.load(fitted(figure=options), Origin())
    assert "Study (h)" not in svg_text(export("export-figure", "b.svg").read_bytes())


@pytest.fixture(params=["en_GB", "en_US"])
def paper(request):
    """A4, and the shorter Letter."""
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(QLocale.c())


def test_a_small_calibration_is_one_page_with_everything(user, export, paper):
    show(user, marked())
    user.session.ask("Ask", replace(user.session.settings.questions, predict_at=(4.25,)))
    pdf, page = export("export-report", "a.pdf"), Page(export("export-report", "a.html"))
    assert len(pypdf.PdfReader(pdf).pages) == 1
    predicted = y_text(user.fit, user.session.result.predictions[0].y)
    parts = ["90% intervals", "Std. error", "Curvature", "=well", "Detection limit", "Error %"]
    for text in (pdf_text(pdf), page.text):
        for part in (equation_text(user.fit), predicted, *parts, *MARKED_NOTES):
            assert part in text
        assert "Working" not in text
    (link,) = page.links
    assert "Dose" in svg_text(base64.b64decode(link.removeprefix("data:image/svg+xml;base64,")))


def test_homework_is_one_signed_page_with_your_line(user, export, paper):
    user.load(x=[1, 2, 3, 4, 5, 6, 7, 8], y=[3, 4, 8, 9, 10, 14, 15, 16])
    user.type("9", into="predict-x")
    user.window.learning.yours.place(Guess(1, 2))
    user.run("working-in-report")

    def sign():
        QApplication.activeModalWidget().activateWindow()
        user.settle()
        user.type("<b>Group 4", into="report-name")
        user.widget("report-note").setPlainText("Question 2 & 3")
        user.click(user.widget("report-name"))
        user.keys("Return")

    user.session.history.setClean()
    QTimer.singleShot(0, sign)
    user.run("report-signature")
    assert user.window.isWindowModified()
    pdf = export("export-report", "a.pdf")
    assert len(pypdf.PdfReader(pdf).pages) == 1
    yours = f"y = 1 + 2·x. Its sum of squares is 5, and the least possible is {user.fit.rss:.5g}"
    for text in (pdf_text(pdf), Page(export("export-report", "a.html")).text):
        for part in (f"<b>Group 4 · {date.today()}", "Question 2 & 3", "Working", yours):
            assert part in text

    saved = user.session.settings.report
    user.load(a=[1, 2, 3], b=[3, 4, 6])
    text = pdf_text(export("export-report", "b.pdf"))
    assert "Residual" in text
    assert "Group 4" not in text
    assert "Your line" not in text
    user.session.load(fitted(report=saved), Origin())
    assert "Group 4" in pdf_text(export("export-report", "c.pdf"))


def test_a_short_table_is_never_split(qapp):
    figures = report_figures(Scene(fitted(), {}))[:1]
    rows = "".join(["<tr><td>cell</td></tr>"] * 20)
    for lines in range(10, 40, 4):
        below = f"{'<p>line</p>' * lines}<h2>Heading</h2><p>line</p><table>{rows}</table>"
        pdf = report_file(
            Report("", "<h1>Title</h1>", below + "<p>end</p>" * 40, macros().style(), ""),
            figures,
            ".pdf",
        )
        texts = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(pdf)).pages]
        assert [text.count("cell") for text in texts if "Heading" in text] == [20]


def every_export(user, export):
    """The text of each."""
    yield pdf_text(export("export-report", "a.pdf"))
    yield svg_text(export("export-figure", "a.svg").read_bytes())
    yield export("export-predictions", "a.csv").read_text("utf-8")
    yield export("export-data", "b.csv").read_text("utf-8")
    front = pd.read_excel(export("export-workbook", "a.xlsx"), engine="openpyxl")
    yield " ".join(front.iloc[:, 0].dropna())
    for what in ("equation", "formula", "latex", "python", "data"):
        user.run(f"copy-{what}")
        yield words(QApplication.clipboard().text().replace('"="")+0*("', " ").replace("#", ""))


@pytest.mark.parametrize(("case", "name", "value"), [("sd", "SD", 0.7), ("weights", "weight", 3)])
def test_every_export_states_the_new_readings_weight(user, export, case, name, value):
    show(user, cases()[case])
    user.type(str(value), into="new-observation")
    for text in every_export(user, export):
        assert f"the {name} of a new reading as {value};" in text
    record = json.loads(export("export-predictions", "a.json").read_text())
    assert record[f"new_{name.lower()}"] == value


def test_every_export_states_what_the_reader_left_out(user, export, tmp_path):
    (path := tmp_path / "sums.csv").write_text(
        "Name,x,y\na,1,2\nb,2,5\nc,3,6\nd,4,9\nTotal,10,22\n"
    )
    (note,) = read_table(path).plan.notes
    user.window.files.open(path)
    user.wait_for_tasks()
    for text in every_export(user, export):
        assert note.text in text


def test_exports_name_a_sample_that_was_left_out_and_a_limit_not_checked(user, export):
    show(user, cases()["1/x"])
    user.run("origin")
    user.run("inverse")
    user.paste("well\t5\ntap\tOVER\nriver\t6\n")
    for text in every_export(user, export):
        assert "“OVER” is not a number" in text
    notes = pd.read_csv(export("export-inverse", "a.csv"), skiprows=8)["Note"]
    assert notes.str.contains("No detection limit was checked").tolist() == [True, True]


def test_a_long_note_sends_the_whole_figure_to_the_next_page(user, export):
    user.session.change("Note", report=ReportOptions(note="line\n" * 45))
    pages = pypdf.PdfReader(export("export-report", "a.pdf")).pages
    assert ["where the average lies" in words(page.extract_text()) for page in pages] == [
        False,
        True,
    ]


def test_a_long_report_has_numbered_pages_and_says_what_it_leaves_out(user, export):
    user.run("working-in-report")
    user.type("1..300", into="predict-x")
    text = pdf_text(export("export-report", "a.pdf"))
    for part in ("The first 200 of 300 predictions", "Page 2 of", "Working"):
        assert part in text
    assert "Detection limit" not in text


@pytest.mark.parametrize("name", ["=1+1", "<b>a<c", "50%_{x}", 'a "b"\nc'])
def test_names_stay_text(user, export, name):
    show(user, fitted(names=("x", name)))
    page = Page(export("export-report", "a.html"))
    assert not page.tags & {"b", "c"}
    svg = export("export-figure", "a.svg").read_bytes()
    for text in (page.text, pdf_text(export("export-report", "a.pdf")), svg_text(svg)):
        assert f"{words(name)} = " in text


def test_every_model_makes_a_report(user, export):
    for name, document in cases().items():
        show(user, document)
        page = Page(export("export-report", "a.html"))
        assert "".join(run.text for run in equation_runs(user.fit)).replace(" ", "") in "".join(
            page.text.split()
        ), name
        assert not {"nan", "inf"} & set(page.text.lower().split()), name


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("export-workbook", "a.xlsx", b"PK"),
        ("export-figure", "a.png", b"\x89PNG"),
        ("export-report", "a.pdf", b"%PDF"),
    ],
)
@pytest.mark.parametrize("quick_cells", [0, 20_000])
def test_a_file_that_is_open_elsewhere_is_tried_again(
    user, export, tmp_path, monkeypatch, command, name, start, quick_cells
):
    monkeypatch.setattr(actions, "_QUICK_CELLS", quick_cells)
    (path := tmp_path / name).write_bytes(b"earlier")
    with held_open(path):
        export(command, name)
        user.click("Try again")
        user.wait_for_tasks()
        assert f"“{name}”: it is open in another program" in user.text("notices")
    assert path.read_bytes() == b"earlier"
    assert not list(tmp_path.glob(".slr-*"))
    user.click("Try again")
    user.wait_for_tasks()
    assert path.read_bytes().startswith(start)
    assert not user.text("notices")


def test_with_no_printer_a_pdf_is_offered(user, tmp_path, monkeypatch):
    if QPrinterInfo.availablePrinterNames():
        pytest.skip("needs a computer with no printer")
    if sys.platform == "linux":
        monkeypatch.setattr(actions, "_DIALOG_NEEDS_PRINTER", True)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a"), ""))
    user.keys("Ctrl+P")
    assert "No printer" in user.text("notices")
    user.click("Save as PDF…")
    assert equation_text(user.fit) in pdf_text(tmp_path / "a.pdf")


def test_printing(user, tmp_path, monkeypatch):
    if sys.platform != "linux" and not QPrinterInfo.availablePrinterNames():
        pytest.skip("needs a printer")

    def accept(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", accept)
    user.keys("Ctrl+P")
    assert equation_text(user.fit) in pdf_text(tmp_path / "printed.pdf")


def test_the_pages_are_the_same_on_a_printer_of_any_resolution(qapp, tmp_path):
    document = marked()
    report = make_report(ExportedFit.of(document), no_progress)
    figure, texts = report_figures(Scene(document, {})), set()
    for dpi in (150, 1200):
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setOutputFileName(str(path := tmp_path / f"{dpi}.pdf"))
        printer.setResolution(dpi)
        print_report(report, figure, printer)
        texts.add(pdf_text(path))
    (text,) = texts
    assert equation_text(document.result.fit) in text


@pytest.mark.parametrize(
    ("command", "name", "options"),
    [
        ("export-report", "a.html", []),
        ("export-figure", "a.svg", []),
        ("export-predictions", "a.json", []),
        ("export-predictions", "a.csv", []),
        ("export-inverse", "a.csv", ["--content", "inverse"]),
        ("export-data", "a.csv", ["--content", "data"]),
    ],
)
def test_the_command_line_exports_a_project_as_the_window_does(
    user, export, command, name, options
):
    project = FIXTURES / "version-1-window.slr"
    user.window.files.open(project)
    user.wait_for_tasks()
    user.run("page-residuals")
    own = export(command, name)
    other = own.with_stem("other")
    assert run_command(["fit", str(project), "--export", str(other), *options]) == 0
    assert other.read_text("utf-8") == own.read_text("utf-8")
