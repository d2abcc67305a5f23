"""The residual plot that stands under a report's figure."""

from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QPainter
from shiboken6 import delete

from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.model.diagnostics.plots import residual_plot
from slr_desktop.model.errors import no_progress
from slr_desktop.ui.analysis.diagnostic_plot import DiagnosticPlot, zero_line
from slr_desktop.ui.plot.fit_view import FitView
from slr_desktop.ui.plot.ticks import round_step


class _Strip(DiagnosticPlot):
    indents = QMarginsF()

    def margins(self) -> QMarginsF:
        return super().margins() + self.indents


def paint_residuals(painter: QPainter, exported: ExportedFit, above: FitView, height: int) -> None:
    """Each residual lies straight below its point."""
    plotted, strip = (
        residual_plot(exported.points, exported.fit, no_progress),
        _Strip(above.session),
    )
    try:
        strip.fixed_theme = above.fixed_theme
        strip.setFont(above.font())
        strip.setFixedSize(above.width(), height)
        strip.show_plotted(plotted, exported.fit, zero_line, along_x=True)
        x, y = above.frame.x, strip.frame.y
        # Only the long side has room to say that they are weighted or logged.
        along = f"{plotted.titles[1]} at each {above.titles[0]}"
        strip.set_axes((along, "Residual"), (x.kind, y.kind), (x.log, False))
        # A round tick on each side of zero, with room beyond it for its label.
        tick = round_step(float(plotted.corners[1, 1]) / 1.2 or 1.0)
        strip.show_ranges(x.range, (-1.35 * tick, 1.35 * tick), (0, 0))
        own, wanted = strip.frame.rect, above.frame.rect
        strip.indents = QMarginsF(wanted.left() - own.left(), 0, own.right() - wanted.right(), 0)
        strip.set_frame(strip.frame)
        for cloud in strip.clouds:
            cloud.refresh(wait=True)
        strip.paint_all(painter)
    finally:
        delete(strip)
