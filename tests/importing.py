"""Works the import preview and its pickers as a person does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

SHOPS = (
    "Shop,Region,Ads,Staff,Sales\n"
    "A,north,1,5,12\nB,north,2,3,14\nC,north,3,4,16\nD,south,1,9,23\nE,south,2,7,26\nF,south,4,2,32\n"
)


def dialog(user, name="import-preview"):
    return next((d for d in user.window.findChildren(QDialog, name) if d.isVisible()), None)


def wait(user):
    user.wait_for_tasks()
    user.qtbot.waitUntil(lambda: not (dialog(user) and dialog(user).busy), timeout=60_000)
    # Closed dialogs and dismissed notices are deleted, and the focus moves.
    QTest.qWait(1)
    front = QApplication.activeModalWidget() or user.window
    front.activateWindow()
    user.qtbot.waitUntil(front.isActiveWindow)


def open_file(user, path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    user.window.files.open(path)
    wait(user)
    return path


def choose(user, name, text):
    box = user.widget(name)
    place = box.findText(text)
    assert place >= 0, [box.itemText(i) for i in range(box.count())]
    box.showPopup()
    view = box.view()
    view.setCurrentIndex(view.model().index(place, 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    wait(user)


def press(user, button):
    user.click(button)
    wait(user)


def names(user):
    result = user.session.result
    return result.x.name, result.y.name


def line(user):
    return tuple(round(each.estimate, 9) for each in (user.fit.intercept, user.fit.slope))
