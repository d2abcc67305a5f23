"""A calibration run in the window, and its settings on other files."""

import pytest
from export_readers import pdf_text
from importing import open_file, press, wait
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QMessageBox
from runs import run_text

from slr_desktop.model.run_options import Acceptance

X_CELL, SAMPLE_B = 3, 23


def click_entry(user, name, row):
    table = user.widget(name)
    table.scrollTo(index := table.model().index(row, 0))
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(index).center()
    )
    wait(user)


def start_run(user, path, text):
    open_file(user, path, text)
    press(user, "Answer the samples")
    user.click("calibration-weights")
    click_entry(user, "calibration-table", 2)


@pytest.fixture
def analyst(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Discard)
    start_run(user, tmp_path / "week 1.csv", run_text())
    return user


def use_with(user, monkeypatch, paths):
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
    user.keys("Ctrl+Shift+O")
    wait(user)


def test_samples_are_answered_in_the_grid_and_follow_a_drag(analyst):
    assert (analyst.text("run-verdict"), analyst.cell(SAMPLE_B, X_CELL)) == (
        "✓ The run passes",
        "230.0",
    )
    analyst.click("calibration-samples")
    pointer = analyst.hold(14, down=30)
    dragged = analyst.cell(SAMPLE_B, X_CELL)
    assert float(dragged) > 231
    assert analyst.widget("calibration-table").texts()[1][2] == dragged
    assert "would" in analyst.text("run-verdict")
    analyst.release(pointer)


def test_an_answer_in_the_grid_is_no_entered_value(analyst):
    analyst.grid.scrollTo(analyst.grid.model().index(SAMPLE_B, X_CELL))
    analyst.click_cell(SAMPLE_B, X_CELL)
    analyst.keys("F2")
    assert QApplication.focusWidget().text() == ""


def test_the_worst_standard_is_rejected_with_a_reason(user, tmp_path, monkeypatch):
    start_run(user, tmp_path / "run.csv", run_text(off=[(8, 1.4)]))
    assert user.text("run-verdict") == "! The run does not pass yet"
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("<b>bubble", True))
    user.click("run-verdict")
    user.click("reject")
    assert user.text("run-verdict") == "✓ The run passes"
    user.click("calibration-standards")
    assert user.widget("calibration-table").texts()[6][-1] == "! rejected: <b>bubble"
    click_entry(user, "calibration-table", 6)
    user.click("Use again")
    assert user.fit.n == 14


def test_the_dialog_changes_only_what_is_touched(analyst):
    analyst.click("change-run")
    analyst.click("run-dialog-accept")
    assert analyst.session.settings.run.acceptance == Acceptance()
    analyst.click("change-run")
    analyst.widget("run-control").setValue(2)
    analyst.widget("run-role-1").setCurrentText("ignored")
    analyst.click("run-dialog-accept")
    assert analyst.session.settings.run.roles == {"Blank": "ignored"}
    assert analyst.text("run-verdict") == "! The run fails"


def test_a_click_chooses_the_limits(analyst):
    analyst.click("calibration-limits")
    click_entry(analyst, "calibration-table", 3)
    assert "SD of 2 blank readings" in analyst.text("calibration-note")


@pytest.mark.parametrize("how", ["reload", "paste-table", "over the cells"])
def test_typed_readings_do_not_pass_on_to_other_data(analyst, tmp_path, how):
    analyst.run("inverse")
    analyst.type("2.3")
    (tmp_path / "week 1.csv").write_text(week_2 := run_text(0.012))
    if how == "over the cells":
        analyst.click_cell(0, 1)
        analyst.paste(week_2.partition("\n")[2].replace(",", "\t"))
    else:
        QApplication.clipboard().setText(week_2)
        analyst.run(how)
    wait(analyst)
    assert (analyst.fit.n, analyst.fit.b) == (14, pytest.approx(0.012))
    assert (analyst.session.settings.weighting, analyst.text("inverse-x")) == ("1/x^2", "–")
    assert "Took off 1 typed sample" in analyst.window.notices.text()
    press(analyst, "Keep them")
    assert analyst.text("inverse-x") == "191.7"


def test_typed_readings_outlast_a_corrected_standard(analyst, tmp_path):
    analyst.run("inverse")
    analyst.type("2.3")
    (tmp_path / "week 1.csv").write_text(run_text(off=[(5, 1.01)]))
    analyst.run("reload")
    wait(analyst)
    assert len(analyst.session.settings.questions.samples) == 1


def test_a_paste_with_other_columns_says_what_it_goes_without(analyst):
    QApplication.clipboard().setText("a,b\n1,2\n2,4\n3,7\n")
    analyst.run("paste-table")
    wait(analyst)
    assert "without the weights and the calibration run" in analyst.window.notices.text()


def test_next_week_takes_two_actions_and_cannot_overwrite_the_project(
    analyst, tmp_path, monkeypatch
):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "m.slr"), ""))
    analyst.run("save")
    (week_2 := tmp_path / "week 2.csv").write_text(run_text(0.012))
    use_with(analyst, monkeypatch, [week_2])
    assert (analyst.fit.b, analyst.cell(SAMPLE_B, X_CELL)) == (pytest.approx(0.012), "230.0")
    assert (analyst.session.origin.title, analyst.session.origin.project) == ("week 2.csv", None)


@pytest.fixture
def batch(analyst, tmp_path, monkeypatch):
    texts = {10: run_text(0.02, off=[(8, 1.4)]), 2: run_text(0.012), 3: "no,table"}
    for week, text in texts.items():
        (tmp_path / f"week {week}.csv").write_text(text)
    use_with(analyst, monkeypatch, [tmp_path / f"week {week}.csv" for week in texts])
    return analyst


def verdicts(user):
    return [row[-1] for row in user.widget("files-table").texts()]


def test_several_files_get_a_row_and_a_report_each(batch, tmp_path, monkeypatch):
    assert [row[0] for row in batch.widget("files-table").texts()] == [
        "week 2.csv",
        "week 3.csv",
        "week 10.csv",
    ]
    assert verdicts(batch)[::2] == [
        "The run passes",
        "! The run does not pass yet: CAL4 (row 9) is outside the limits and still in the fit",
    ]
    assert batch.text("files-note").startswith("week 3.csv: ")
    batch.click("files-samples")
    assert verdicts(batch) == ["", "", *["! its run does not pass"] * 2]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(batch, "files-reports")
    assert "CAL4 (row 9) is outside the limits" in pdf_text(tmp_path / "week 10 report.pdf")
    assert "Wrote 2 reports" in batch.window.notices.text()


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_row_follows_its_file_and_keeps_only_what_is_saved(
    batch, tmp_path, monkeypatch, is_saved
):
    click_entry(batch, "files-table", 2)
    batch.grid.horizontalScrollBar().setValue(0)
    batch.click_cell(8, 0)
    assert verdicts(batch)[2] == "! The run passes, 1 rejected standard"
    if is_saved:
        monkeypatch.setattr(
            QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "10.slr"), "")
        )
        batch.run("save")
    click_entry(batch, "files-table", 0)
    assert (batch.fit.b, verdicts(batch)[2] == "! The run passes, 1 rejected standard") == (
        pytest.approx(0.012),
        is_saved,
    )
    click_entry(batch, "files-table", 2)
    assert batch.fit.n == (13 if is_saved else 14)


def test_a_file_that_changed_since_it_was_listed_is_not_opened_as_listed(batch, tmp_path):
    (tmp_path / "week 2.csv").write_text(run_text(0.5))
    click_entry(batch, "files-table", 0)
    assert "has changed since it was listed" in batch.window.notices.text()


@pytest.mark.parametrize("has_headings", [True, False])
def test_a_rejection_does_not_pass_on_to_readings_pasted_over_it(analyst, has_headings):
    analyst.grid.horizontalScrollBar().setValue(0)
    analyst.click_cell(8, 0)
    analyst.click_cell(0, 1)
    text = run_text(0.012).replace(",", "\t")
    analyst.paste(text if has_headings else text.partition("\n")[2])
    wait(analyst)
    assert (analyst.fit.n, analyst.fit.b) == (14, pytest.approx(0.012))
    analyst.run("undo")
    assert (analyst.fit.n, analyst.fit.b) == (13, pytest.approx(0.01, rel=0.01))


@pytest.mark.parametrize("count", [10, 25, 45, 70])
def test_a_long_report_keeps_its_closing_paragraphs(user, tmp_path, monkeypatch, count):
    samples = "".join(f"P{n},Unknown,,{0.5 + n / 100}\n" for n in range(count))
    start_run(user, tmp_path / "run.csv", run_text() + samples)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.pdf"), ""))
    user.run("export-report")
    wait(user)
    text = pdf_text(tmp_path / "a.pdf")
    for part in ("Controls Control", "Samples are held against", "Weights compared", "Reviewer"):
        assert part in text
