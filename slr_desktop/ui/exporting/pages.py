"""The report laid out on pages, for a PDF or a printer."""

from dataclasses import replace

from PySide6.QtCore import QLocale, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPicture,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)

from slr_desktop.formats.exports.report import Report
from slr_desktop.model.errors import InputError
from slr_desktop.ui.exporting.figure import Figure, Scene, draw_figure, paper_font
from slr_desktop.ui.exporting.figure_files import as_svg, open_buffer, pdf_writer
from slr_desktop.ui.theme import LIGHT

_WIDTH_CM = 17.8
_HEIGHTS_CM = {True: (12.4, 10.2, 8.4), False: (9.4, 7.4)}
"""With and without the residual plot, from the roomiest down."""
_COMPARED_HEIGHTS_CM = (15.0, 13.0, 11.5)
_TYPE_POINTS = 8.25
_SHORT_TABLE = 25
_HEADING_REACH = 5
"""A heading goes over with a table that starts within so many paragraphs of it."""
_MARGIN_MM = 16
_LAYOUT_DPI = 96
_FOOT = 18
_NEW_PAGE = QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore
_REDUCTIONS = (1.0, 0.94, 0.87, 0.83)
_MOST_REDRAWN = 5_000


def report_figures(scene: Scene) -> list[Figure]:
    """The figure in the sizes that a page can choose from, the best first."""
    options, wanted = scene.document.settings.figure, scene.document.settings.report
    if not wanted.holds("figure"):
        return []
    has_strip = wanted.holds("residuals")
    style = replace(options.style, type_size=_TYPE_POINTS, residual_strip=has_strip)
    sized = replace(options, width=_WIDTH_CM, height=_WIDTH_CM, unit="cm", style=style)
    heights = _HEIGHTS_CM[has_strip]
    heights = _COMPARED_HEIGHTS_CM if has_strip and scene.document.settings.agreement else heights
    heights = heights[: 1 if scene.document.result.used > _MOST_REDRAWN else None]
    return [draw_figure(scene, replace(sized, height=cm), in_report=True) for cm in heights]


def report_file(report: Report, figures: list[Figure], suffix: str) -> bytes:
    if suffix == ".html":
        return report.page(as_svg(figures[0]) if figures else b"").encode()
    american = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    paper = QPageSize.PageSizeId.Letter if american else QPageSize.PageSizeId.A4
    upright = QPageLayout(QPageSize(paper), QPageLayout.Orientation.Portrait, QMarginsF())
    return report_pdf(report, figures, upright)


def report_pdf(report: Report, figures: list[Figure], layout: QPageLayout) -> bytes:
    writer = pdf_writer(buffer := open_buffer(), report.title)
    writer.setPageLayout(layout)
    print_report(report, figures, writer)
    return bytes(buffer.data().data())


def print_report(report: Report, figures: list[Figure], device: QPagedPaintDevice) -> None:
    device.setPageMargins(QMarginsF(*[_MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    paper = QSizeF(device.width(), device.height()) * (_LAYOUT_DPI / device.logicalDpiX())
    choices: list[Figure | None] = [*figures] or [None]
    pages = _Pages(report, choices[0], paper)
    if (count := pages.count) in (2, 3):
        # A lower figure and then slightly smaller type are better than one more page.
        tighter = (_Pages(report, each, paper / by) for by in _REDUCTIONS for each in choices)
        pages = next((each for each in tighter if each.count < count), pages)
    painter = QPainter()
    if not painter.begin(device):
        raise InputError("Could not print: the printer is not available.")
    try:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for index in range(pages.count):
            if index:
                device.newPage()
            pages.paint(painter, index)
    finally:
        painter.end()


class _Pages:
    def __init__(self, report: Report, figure: Figure | None, paper: QSizeF) -> None:
        self._name = report.running_name
        self._figure, self._size = figure, paper - QSizeF(0, _FOOT)
        # Laid out for one fixed resolution, the pages are the same on every screen and printer.
        self._ruler = QImage(1, 1, QImage.Format.Format_RGB32)
        self._ruler.setDotsPerMeterX(round(_LAYOUT_DPI / 0.0254))
        self._ruler.setDotsPerMeterY(round(_LAYOUT_DPI / 0.0254))
        self._document = document = QTextDocument()
        self._layout = document.documentLayout()
        self._layout.setPaintDevice(self._ruler)
        document.setUseDesignMetrics(True)
        document.setDocumentMargin(0)
        document.setDefaultFont(paper_font(_TYPE_POINTS))
        document.setDefaultStyleSheet(report.style)

        # An empty paragraph keeps room for the figure, which is painted over it as vectors.
        room = QSizeF(*figure.inches) * _LAYOUT_DPI if figure else QSizeF(1, 1)
        room = room.scaled(room.boundedTo(self._size), Qt.AspectRatioMode.KeepAspectRatio)
        document.setHtml(report.above)
        place = document.blockCount()
        screen_pixels = room.height() * QPicture().logicalDpiX() / _LAYOUT_DPI
        gap = f'<p style="line-height: {screen_pixels:.0f}px">&nbsp;</p>'
        document.setHtml("".join([report.above, gap, report.below]))
        document.setPageSize(self._size)
        self._choose_page_breaks()
        top = self._layout.blockBoundingRect(document.findBlockByNumber(place)).top()
        if room.height() > (left := -top % self._size.height()):
            top += left  # Qt has moved the paragraph's one line on to the next page.
        self._figure_area = QRectF(QPointF((paper.width() - room.width()) / 2, top), room)
        self.count = document.pageCount()

    def _choose_page_breaks(self) -> None:
        """A heading stays with what follows it, and a short table stays whole."""
        block, heading = self._document.begin(), None
        while block.next().isValid():
            if table := QTextCursor(block).currentTable():
                while isinstance(outer := table.parentFrame(), QTextTable):
                    table = outer
                last = table.lastCursorPosition().block()
                if table.rows() <= _SHORT_TABLE and self._page_of(block) < self._page_of(last):
                    near = heading and block.blockNumber() - heading.blockNumber() <= _HEADING_REACH
                    self._start_page(heading if heading and near else table)
                block, heading = last, None
            elif block.blockFormat().headingLevel() == 2:
                heading = block
                if self._page_of(block) < self._page_of(block.next().next()):
                    self._start_page(block)
            block = block.next()

    def _start_page(self, first: QTextBlock | QTextTable) -> None:
        if isinstance(first, QTextTable):
            whole = first.format()
            whole.setPageBreakPolicy(_NEW_PAGE)
            first.setFormat(whole)
        else:
            style = first.blockFormat()
            style.setPageBreakPolicy(_NEW_PAGE)
            QTextCursor(first).setBlockFormat(style)
        # Qt's partial layout can lose the paragraphs that follow, and then paints none of them.
        self._document.markContentsDirty(0, self._document.characterCount())
        self._document.pageCount()

    def _page_of(self, block: QTextBlock) -> int:
        return int(self._layout.blockBoundingRect(block).center().y() // self._size.height())

    def paint(self, painter: QPainter, index: int) -> None:
        shown = QRectF(QPointF(0, index * self._size.height()), self._size)
        scale = painter.device().width() / shown.width()
        painter.save()
        painter.scale(scale, scale)
        painter.translate(0, -shown.top())
        if self.count > 1:
            font = paper_font(_TYPE_POINTS)
            font.setPixelSize(10)
            painter.setFont(font)
            painter.setPen(QColor(LIGHT.muted))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            foot = shown.adjusted(0, 0, 0, _FOOT)
            painter.drawText(foot, corner, f"Page {index + 1} of {self.count}")
            name = painter.fontMetrics().elidedText(
                self._name, Qt.TextElideMode.ElideMiddle, round(0.8 * foot.width())
            )
            painter.drawText(foot, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom, name)
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.ink))
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette, context.clip = palette, shown
        painter.setClipRect(shown)
        self._layout.draw(painter, context)
        if self._figure and shown.contains(self._figure_area.center()):
            self._figure.paint(painter, self._figure_area)
        painter.restore()
