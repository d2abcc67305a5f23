"""Starts the program."""

import sys

from slr_desktop.startup import quick_start
from slr_desktop.ui.qt_loading import load_qt


def main() -> int:
    with quick_start():
        load_qt()
        from slr_desktop.ui.application import open_window

        application, _window = open_window(sys.argv)
    return application.exec()
