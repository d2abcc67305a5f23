import gc
import os
import sys

import pytest
from monkey import Monkey
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QInputDialog, QMessageBox

ACTIONS = int(os.environ.get("SLR_ACTIONS", "300"))
SEED = int(os.environ.get("SLR_SEED", "1"))


@pytest.fixture
def monkey(user, monkeypatch):
    """Questions are answered with Discard, and file dialogs are cancelled."""
    discard = QMessageBox.StandardButton.Discard
    monkeypatch.setattr(QMessageBox, "question", lambda *_, **__: discard)
    monkeypatch.setattr(QMessageBox, "exec", lambda _: discard)
    monkeypatch.setattr(QDialog, "exec", lambda _: 0)
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([], ""))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("spilt", True))
    return Monkey(user, SEED)


def footprint(user):
    """Python's blocks and Qt's objects, on the first example and with no undo history."""
    user.window.files.show_first_example()
    user.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return sys.getallocatedblocks(), len(user.window.findChildren(QObject))


def test_random_actions_raise_nothing_and_keep_the_fit_fresh(monkey, qtbot, qtlog, request):
    assert hasattr(request.node, "qt_log_capture"), "-s would hide Qt's warnings from this test"
    sizes = []
    with qtbot.captureExceptions() as raised:
        for count in range(1, ACTIONS + 1):
            monkey.act()
            warnings = [each.message for each in qtlog.records if not each.ignored]
            assert not warnings, str(monkey.log)
            if raised:
                raise AssertionError(monkey.log) from raised[0][1]
            del monkey.log[:-12]
            if count % 2000 == 0:
                sizes.append(footprint(monkey.user))
                print(f"{count} actions: {sizes[-1][0]} blocks, {sizes[-1][1]} Qt objects")
    # The first two stretches load modules and build the views that wait for their first use.
    for later in sizes[2:]:
        assert later == pytest.approx(sizes[1], rel=0.1)
