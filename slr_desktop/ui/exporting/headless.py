"""Figures and reports for the command line, where there is no window."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.formats.exports.files import Content, write_bytes
from slr_desktop.formats.exports.report import make_report
from slr_desktop.model.errors import no_progress
from slr_desktop.ui.exporting.figure import Scene, draw_figure
from slr_desktop.ui.exporting.figure_files import figure_file
from slr_desktop.ui.exporting.pages import report_figures, report_file


def write_drawn(path: Path, content: Content, exported: ExportedFit, scene: Scene) -> None:
    if QApplication.instance() is None:
        # Only Linux can be without a display; elsewhere the offscreen platform finds no fonts.
        platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
        QApplication(["slr", *platform])
    suffix, options = path.suffix.lower(), scene.document.settings.figure
    if content is Content.FIGURE:
        write_bytes(path, figure_file(draw_figure(scene, options), options, suffix))
    else:
        report = make_report(exported, no_progress)
        write_bytes(path, report_file(report, report_figures(scene), suffix))
