"""The reader's notes and choices in the window, also after a project was reopened."""

import json
import zipfile

import openpyxl
import pytest
from importing import choose, dialog, line, names, open_file, press, wait
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from slr_desktop.formats.project import read_project

TOTALLED = "Shop,Ads,Sales\nA,1,12\nB,2,14\nC,3,16\nTotal,6,42\n"
MONTHS = "Month,Sales\n202311,1\n202312,3\n202401,5\n"
TWO = "a,b\n1,3\n2,5\n3,7\n\nc,d\n1,1\n2,4\n3,7\n"


def pick(user, *labels):
    """Clicks through the menu that is open."""
    for label in labels:
        menu = QApplication.activePopupWidget()
        (action,) = [each for each in menu.actions() if each.text() == label]
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        user.qtbot.waitUntil(lambda menu=menu: QApplication.activePopupWidget() is not menu)
    wait(user)


def heading(table, section):
    header = table.horizontalHeader()
    return header.viewport(), QPoint(header.sectionViewportPosition(section) + 12, 8)


def right_click_heading(user, section):
    viewport, at = heading(user.grid, section)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, viewport.mapToGlobal(at))
    QApplication.sendEvent(viewport, event)


def reopen(user, path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    user.run("save")
    user.run("new")
    open_file(user, path)


def test_several_tables_are_offered_as_sheets_are(user, tmp_path):
    open_file(user, tmp_path / "a.csv", TWO)
    choose(user, "import-which-table", "Rows 6–9: c, d")
    roles = [user.widget("import-source").model().index(row, 0).data() for row in (1, 5, 6)]
    assert roles == ["other table", "header", "data"]
    press(user, "import-accept")
    assert (names(user), line(user)) == (("c", "d"), (-2, 3))
    assert "table 2 of 2" in user.window.notices.text()


def test_a_doubtful_second_table_is_asked_about_without_flags(user, tmp_path):
    open_file(user, tmp_path / "a.csv", TWO.replace("\n\nc,d", "\na,b"))
    assert not user.widget("import-accept").isEnabled()
    assert "second table" in user.text("import-notices")
    assert "--" not in user.text("import-notices")
    press(user, "Read them as one")
    press(user, "import-accept")
    assert len(user.session.table) == 6


def test_hidden_rows_are_asked_about(user, tmp_path):
    book = openpyxl.Workbook()
    for row in [("x", "y"), (1, 3), (2, 0), (3, 7), (4, 9)]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "a.xlsx")
    open_file(user, tmp_path / "a.xlsx")
    assert not user.widget("import-accept").isEnabled()
    press(user, "Use only the visible rows")
    press(user, "import-accept")
    assert (line(user), "hidden" in user.window.notices.text()) == ((1, 2), True)


def test_a_heading_of_the_preview_sets_how_its_column_is_read(user, tmp_path):
    open_file(user, tmp_path / "a.csv", "Id,x,y\n007,1,3\n008,2,5\n009,3,7\n")
    viewport, at = heading(user.widget("import-table"), 0)
    QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=at)
    pick(user, "Text")
    press(user, "import-accept")
    assert (user.cell(0, 1), line(user)) == ("007", (1, 2))


def test_a_heading_of_the_grid_does_too_and_keeps_the_edits_elsewhere(user, tmp_path):
    open_file(user, tmp_path / "a.csv", MONTHS)
    user.click_cell(0, 2)
    user.type("2\n")
    right_click_heading(user, 1)
    pick(user, "Read &as", "Just numbers")
    assert dialog(user, "drop-edits") is None
    assert (user.values(0), user.values(1)) == ([202311, 202312, 202401], [2, 3, 5])
    user.run("undo")
    assert (user.cell(0, 1), user.values(1)) == ("Nov 2023", [2, 3, 5])
    user.click_cell(0, 1)
    user.type("Oct 2023\n")
    press(user, "Just numbers")
    assert dialog(user, "drop-edits") is not None
    press(user, "Cancel")


@pytest.mark.parametrize("pasted", [False, True])
def test_a_note_keeps_its_button_after_reopening(user, tmp_path, monkeypatch, pasted):
    if pasted:
        user.paste(TOTALLED)
    else:
        open_file(user, tmp_path / "a.csv", TOTALLED)
    reopen(user, tmp_path / "a.slr", monkeypatch)
    press(user, "Put it back")
    assert user.values(2) == [12, 14, 16, 42]


def test_pasted_rows_that_were_deleted_are_not_saved(user, tmp_path, monkeypatch):
    user.paste(TOTALLED)
    user.click_cell(0, 1)
    user.run("delete-rows")
    reopen(user, tmp_path / "a.slr", monkeypatch)
    assert read_project(tmp_path / "a.slr").settings.source.pasted is None


def test_the_notes_and_questions_of_format_1_keep_working(user, tmp_path, monkeypatch):
    text = "n,Date,Sales\n1,01/02/2024,1\n2,01/03/2024,3\n3,01/04/2024,5\n"
    open_file(user, tmp_path / "a.csv", text)
    choose(user, "import-x", "n")
    choose(user, "import-y", "Sales")
    press(user, "import-accept")
    reopen(user, tmp_path / "new.slr", monkeypatch)
    month_first = {"value": "mdy", "label": "month first", "argument": "--date-order mdy"}
    question = {"column": 1, "message": "Which?", "option": "date_order", "choices": [month_first]}
    with (
        zipfile.ZipFile(tmp_path / "new.slr") as new,
        zipfile.ZipFile(tmp_path / "old.slr", "w") as old,
    ):
        manifest = json.loads(new.read("project.json")) | {"version": 1}
        source = manifest["settings"].pop("source")
        manifest["source"] = {"path": source["path"], "options": {"keep_totals": True}}
        manifest["view"]["import"] = {
            "names": source["names"],
            "notes": ["Row 2 holds units."],
            "questions": [question],
        }
        for name in new.namelist():
            old.writestr(name, json.dumps(manifest) if name == "project.json" else new.read(name))
    open_file(user, tmp_path / "old.slr")
    assert user.session.settings.source.options.totals == "keep"
    choose(user, "x-column", "Date")
    assert user.window.notices.text() == "Row 2 holds units.\nWhich?"
    press(user, "Month first")
    assert line(user) == (1, 2)
