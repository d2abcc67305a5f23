import subprocess
import sys
import threading
import time

import pytest
from project_samples import FIXTURES, facts, full_project, noisy_project, table_facts
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPushButton

from slr_desktop.formats.project import Project, read_project, write_project
from slr_desktop.formats.project.recovery import PATCH
from slr_desktop.ui.files.recovery_keeper import recovery_folder
from slr_desktop.ui.session import EXPORTING
from slr_desktop.ui.window import Window

Button = QMessageBox.StandardButton


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Where Save As goes; the name is typed without its suffix."""
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "work"), ""))
    return tmp_path / "work.slr"


def open_file(user, path):
    user.window.files.open(path)
    user.wait_for_tasks()


def answering(user, button):
    QTimer.singleShot(0, lambda: user.click(QApplication.activeModalWidget().button(button)))


def test_a_saved_project_opens_as_it_was(user, path):
    user.drag(3, down=40)
    user.type("7", into="predict-x")
    state = table_facts(user.session.table), user.text("predict-y")
    user.keys("Ctrl+S")
    user.run("new")
    recent = user.window.commands.menus["Recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    user.wait_for_tasks()
    assert (table_facts(user.session.table), user.text("predict-y")) == state
    assert (user.session.origin.project, user.session.result.moved) == (path, 1)


def type_a_reading(user):
    user.run("inverse")
    user.type("60")


def sign(user):
    def fill_in():
        user.type("Group 4", into="report-name")
        QApplication.activeModalWidget().accept()

    QTimer.singleShot(0, fill_in)
    user.run("report-signature")


@pytest.mark.parametrize(
    "work", [type_a_reading, sign, lambda user: user.type("7", into="predict-x")]
)
def test_everything_in_the_settings_is_work_and_reaches_the_recovery_copy(user, work):
    work(user)
    assert user.window.isWindowModified()

    def is_copied():
        copies = list(recovery_folder().glob(f"*/{PATCH}"))
        return bool(copies) and read_project(copies[0]).settings == user.session.settings

    user.qtbot.waitUntil(is_copied, timeout=20_000)


def test_looking_at_an_example_in_another_way_is_no_work(user, path):
    user.run("squares")
    assert not user.window.isWindowModified()
    user.keys("Ctrl+S")
    user.run("means")
    assert user.window.isWindowModified()


def test_undo_takes_back_the_last_thing_done(user):
    user.type("9", into="predict-x")
    user.run("model-power")
    user.keys("Ctrl+Z")
    assert (user.session.settings.model, user.text("predict-x")) == ("linear", "9")
    user.keys("Ctrl+Z")
    assert user.text("predict-x") == "7.5"


def test_undo_works_from_the_level_box(user):
    user.open_options()
    user.type("99\n", into="level")
    assert user.session.settings.level == 0.99
    user.keys("Ctrl+Z")
    assert user.session.settings.level == 0.95


def pressing(user, text):
    def press():
        box = QApplication.activeModalWidget()
        user.click(next(each for each in box.buttons() if text in each.text().replace("&", "")))

    QTimer.singleShot(0, press)


@pytest.mark.parametrize(
    ("answer", "rows"), [("Cancel", [9]), ("Replace", [10]), ("Save as", [10, 9])]
)
def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(
    user, path, monkeypatch, answer, rows
):
    user.load(x=range(10), y=range(10))
    user.keys("Ctrl+S")
    write_project(path, noisy_project(9))
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(path.with_name("mine")), "")
    )
    user.drag(3, down=40)
    pressing(user, answer)
    user.keys("Ctrl+S")
    assert [len(read_project(each).table) for each in sorted(path.parent.glob("*.slr"))] == rows
    assert user.window.isWindowModified() == (answer == "Cancel")


def test_closing_during_an_export_asks(user):
    finish = threading.Event()
    user.session.run_task("export", EXPORTING, lambda _progress: finish.wait(20), bool)
    pressing(user, "Keep exporting")
    assert not user.window.close()
    finish.set()
    user.wait_for_tasks()
    assert user.window.close()


def test_the_mark_clears_on_undoing_to_the_saved_state(user, path):
    marks = []
    for act in ("drag", "Ctrl+S", "drag", "Ctrl+Z", "Ctrl+Z"):
        user.drag(3, down=20) if act == "drag" else user.keys(act)
        marks.append(user.window.isWindowModified())
    assert marks == [True, False, True, False, True]


@pytest.mark.parametrize("button", [Button.Save, Button.Discard, Button.Cancel])
def test_new_asks_before_discarding(user, path, button):
    user.drag(3, down=40)
    answering(user, button)
    user.window.files.new()
    assert path.exists() == (button == Button.Save)
    assert bool(len(user.session.table)) == (button == Button.Cancel)


def test_a_failed_save_keeps_the_window_and_the_work(user, path):
    user.keys("Ctrl+S")
    path.unlink()
    path.mkdir()
    user.drag(3, down=40)
    answering(user, Button.Save)
    assert not user.window.close()
    assert "Could not write “work.slr”" in user.window.notices.text()
    assert user.window.isWindowModified()


def test_a_large_table_is_saved_in_the_background(user, path):
    project = noisy_project(300_000)
    user.load(**{column.name: column.values for column in project.table.columns})
    assert user.window.files.save()
    assert table_facts(read_project(path).table) == table_facts(project.table)


def test_a_project_keeps_its_source_and_a_truncated_one_changes_nothing(user, path):
    open_file(user, FIXTURES / "version-1.slr")
    user.run("save-as")
    assert facts(read_project(path))[:2] == facts(full_project())[:2]
    document = user.session.document
    path.write_bytes(path.read_bytes()[:-40])
    open_file(user, path)
    assert "cut short" in user.window.notices.text()
    assert user.session.document is document


def test_an_unreadable_view_does_not_cost_the_data(user, path):
    write_project(path, Project(noisy_project(9).table, view={"plot": [1]}))
    open_file(user, path)
    assert user.session.result.used == 9
    assert "could not be read" in user.window.notices.text()


def test_the_next_window_has_the_same_size(user):
    user.window.resize(user.window.minimumSizeHint().width(), 611)
    user.window.close()
    window = Window()
    assert window.height() == 611
    window.deleteLater()


def test_a_recovery_copy_lasts_only_while_work_is_unsaved(user):
    user.drag(3, down=40)
    user.qtbot.waitUntil(lambda: any(recovery_folder().glob(f"*/{PATCH}")), timeout=60_000)
    user.keys("Ctrl+Z")
    user.qtbot.waitUntil(lambda: not any(recovery_folder().iterdir()), timeout=60_000)


PROGRAM = """
import sys
from pathlib import Path
from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent
from slr_desktop.model import edits, point_edits
from slr_desktop.ui import app
from slr_desktop.ui.application import Application, Window

home, project = sys.argv.pop(), sys.argv.pop()
QStandardPaths.writableLocation = lambda place: str(Path(home, place.name))
application = Application([])

def begin():
    (window,) = [w for w in application.topLevelWidgets() if isinstance(w, Window)]
    session = window.session
    def edit_and_fail():
        session.apply(point_edits.move_point(session.points, 2, 0.5, 7.25))
        raise KeyError("on purpose")
    session.noticed.connect(lambda notice: notice.problem and print(notice.text, flush=True))
    session.replaced.connect(lambda: QTimer.singleShot(0, edit_and_fail))
    application.sendEvent(application, QFileOpenEvent(project))

QTimer.singleShot(0, begin)
app.main()
"""


def test_work_outlives_an_exception_and_a_kill_and_is_offered_only_then(user, user_folders, path):
    def look():
        user.session.woke.emit()
        user.settle()
        return user.window.notices.text()

    write_project(path, noisy_project(9))
    command = [sys.executable, "-c", PROGRAM, path, user_folders]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as other:
        try:
            assert "Your work is still open" in other.stdout.readline()
            user.qtbot.waitUntil(lambda: any(recovery_folder().glob(f"*/{PATCH}")), timeout=60_000)
            assert look() == ""
        finally:
            other.kill()
    write_project(path, noisy_project(12))
    assert "on purpose" in (recovery_folder().parent / "errors.log").read_text()
    assert "unsaved changes to “work.slr”" in look()
    (left,) = recovery_folder().glob(f"*/{PATCH}")
    user.click(user.window.notices.findChild(QPushButton))
    user.wait_for_tasks()
    assert (user.values(1)[2], user.session.result.moved) == (7.25, 1)
    assert (user.session.origin.project, user.window.isWindowModified()) == (path, True)
    user.qtbot.waitUntil(lambda: not left.parent.exists(), timeout=60_000)
    assert any(recovery_folder().glob(f"*/{PATCH}"))
    pressing(user, "Cancel")
    assert not user.window.files.save()
    assert len(read_project(path).table) == 12


DISCARDING = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from slr_desktop.ui import app
from slr_desktop.ui.window import Window

def edit_and_quit():
    (window,) = [w for w in application.topLevelWidgets() if isinstance(w, Window)]
    window.plot.add_point()
    window.close()

QMessageBox.exec = lambda box: QMessageBox.StandardButton.Discard
application = QApplication([])
QTimer.singleShot(0, edit_and_quit)
raise SystemExit(app.main())
"""


def test_quitting_with_discard_is_silent(user_folders):
    ended = subprocess.run([sys.executable, "-c", DISCARDING], capture_output=True, timeout=60)
    assert (ended.returncode, b"Error" in ended.stderr) == (0, False)


def test_the_question_goes_when_the_export_is_over(user):
    user.session.run_task("export", EXPORTING, lambda _progress: time.sleep(0.3), bool)
    assert not user.window.close()
    assert not user.session.is_exporting
