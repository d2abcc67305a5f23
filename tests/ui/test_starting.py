"""What the program leaves out until its first line is drawn."""

import subprocess
import sys

START = """
import builtins, os, sys
from PySide6.QtWidgets import QApplication
from slr_desktop.ui.app import main

def paint_once():
    window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "session"))
    window.grab()
    print(window.session.result.fit.n, builtins.__import__.__name__, *sys.modules, flush=True)
    os._exit(0)

QApplication.exec = staticmethod(paint_once)
main()
"""
SLOW = {"scipy", "polars", "chardet", "numpy.ma", "slr_desktop.formats.reading.cells"}


def test_the_first_line_waits_for_no_slow_import(user_folders):
    done = subprocess.run([sys.executable, "-c", START], capture_output=True, text=True, check=True)
    count, importer, *loaded = done.stdout.split()
    assert int(count) > 2
    assert importer != "__feature_import__"
    assert not SLOW & set(loaded)
