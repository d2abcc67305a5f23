import gc
import os

import pytest

os.environ["QT_QPA_PLATFORM"] = os.environ.get("SLR_TEST_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def qapp(qapp):
    from slr_desktop.ui.application import prepare

    prepare(qapp)
    yield qapp
    # Offscreen, Qt frees the clipboard only after Python has gone, and crashes on data made here.
    qapp.clipboard().clear()


@pytest.fixture
def user_folders(tmp_path, monkeypatch):
    """Settings and recovery files go to a folder of the test's own."""
    from PySide6.QtCore import QSettings, QStandardPaths

    home = tmp_path / "home"
    for name in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda place: str(home / place.name))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home / "config"))
    return home


@pytest.fixture
def user(qapp, qtbot, user_folders):
    """Someone at a window that shows the first example. A window left open fails the test."""
    from driver import User
    from PySide6.QtCore import QEvent

    from slr_desktop.ui.window import Window

    font = qapp.font()
    window = Window()
    window.show()
    window.files.show_first_example()
    window.activateWindow()
    qtbot.waitUntil(lambda: window.isActiveWindow() and window.session.awake)
    yield User(window, qtbot)

    window.data.finish_typing()
    window.plot.cancel_gesture()
    window.session.history.setClean()
    window.close()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qapp.setFont(font)
    gc.collect(1)
    assert [widget for widget in qapp.topLevelWidgets() if widget.isVisible()] == []
