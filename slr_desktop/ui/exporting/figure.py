"""The figure, drawn by the plot's own code on a view that is never shown."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPicture
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.model.diagnostics import TheilSen, theil_sen
from slr_desktop.model.document import Document
from slr_desktop.model.presentation import FigureOptions
from slr_desktop.ui.analysis.overlays import ErrorBars, SampleMarks, TheilSenLayer
from slr_desktop.ui.exporting.residuals import paint_residuals
from slr_desktop.ui.learning.layers import add_teaching_layers
from slr_desktop.ui.learning.your_line import YourLine
from slr_desktop.ui.plot.fit_view import FitView
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import LIGHT

_TYPE_POINTS, _SMALL_POINTS = 8.25, 6.75
"""Whole pixels at 96 dpi, so that text is as wide in an SVG as it was measured."""
_SMALLEST_INCHES = (5.2, 3.4)
_LARGEST_INCHES = (8.0, 5.0)
"""Outside these sizes the whole drawing is scaled, type and all."""
_SIDE = 16


class Figure(NamedTuple):
    picture: QPicture
    width: int
    height: int
    """In the picture's own pixels."""
    inches: tuple[float, float]
    title: str
    description: str

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.translate(area.topLeft())
        # Qt plays a picture back larger on a device with more dots to the inch.
        enlarged = painter.device().logicalDpiX() / self.picture.logicalDpiX()
        painter.scale(area.width() / self.width / enlarged, area.height() / self.height / enlarged)
        painter.drawPicture(0, 0, self.picture)
        painter.restore()


@dataclass(frozen=True)
class Scene:
    """What to draw. Of the window's layout, only the zoom counts."""

    document: Document
    layout: Mapping[str, Any]
    known_theil_sen: TheilSen | None = None
    """The window's, since a large table's takes seconds to find."""

    @cached_property
    def theil_sen_line(self) -> TheilSen | None:
        if self.known_theil_sen is not None:
            return self.known_theil_sen
        result = self.document.result
        is_wanted = result.settings.views.theil_sen
        return theil_sen(self.document.points, result.fit) if is_wanted and result.fit else None


def paper_font(points: float = _TYPE_POINTS) -> QFont:
    font = QFont(QApplication.font().family())
    font.setPointSizeF(points)
    # Hinting fits letters to the screen's pixels, and spaces them unevenly at any other size.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # A ligature would keep a search of the PDF from finding “fit”.
    font.setFeature(QFont.Tag("liga"), 0)
    return font


def draw_figure(
    scene: Scene, options: FigureOptions, *, in_report: bool = False, residuals: float = 0
) -> Figure:
    """A report has its own title and statement, and never conceals the line.

    `residuals` is the share of the height that goes to a residual plot.
    """
    exported, picture = ExportedFit.of(scene.document), QPicture()
    inches = options.inches
    shrunk = min(side / least for side, least in zip(inches, _SMALLEST_INCHES, strict=True))
    grown = min(side / most for side, most in zip(inches, _LARGEST_INCHES, strict=True))
    zoom = min(shrunk, max(grown, 1))
    width, height = (round(side / zoom * picture.logicalDpiX()) for side in inches)
    statement = " ".join(exported.statement(most=8))
    small, footer = paper_font(_SMALL_POINTS), QRectF(_SIDE, 0, width - 2 * _SIDE, height)
    needed = QFontMetricsF(small).boundingRect(footer, Qt.TextFlag.TextWordWrap, statement)
    footer.setTop(height if in_report else height - math.ceil(needed.height()) - 6)

    # A session of its own has no selection, and does not follow the window's edits.
    session = Session()
    session.document, session.awake = scene.document, True
    if in_report:
        session.document = scene.document.with_views(hide_best=False)
    view = FitView(session)
    try:
        view.caption = "" if in_report else options.title
        _set_up(view, scene, width, int(footer.top()) - round(residuals * height))
        view.titles = (options.label(exported.fit.x.name), options.label(exported.fit.y.name))
        with QPainter(picture) as painter:
            painter.fillRect(0, 0, width, height, QColor(LIGHT.paper))
            view.paint_all(painter)
            if residuals:
                painter.translate(0, view.height())
                paint_residuals(painter, exported, view, height - view.height())
            if not in_report:
                painter.setFont(small)
                painter.setPen(QColor(LIGHT.muted))
                painter.drawText(footer, Qt.TextFlag.TextWordWrap, statement)
    finally:
        delete(view)
        delete(session)
    return Figure(picture, width, height, inches, options.title or exported.heading, statement)


def _set_up(view: FitView, scene: Scene, width: int, height: int) -> None:
    view.fixed_theme = LIGHT
    view.setFont(paper_font())
    view.setFixedSize(width, height)
    ErrorBars(view)
    SampleMarks(view)
    TheilSenLayer(view).line = scene.theil_sen_line
    add_teaching_layers(view, YourLine(view.session))
    view.start_afresh()
    view.restore(scene.layout.get("plot"))
    for cloud in view.clouds:
        cloud.refresh(wait=True)
