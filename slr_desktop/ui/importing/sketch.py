"""A thumbnail of the chosen columns, so that a wrong choice or a wrong reading shows at once."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from slr_desktop.model.table import Column, Floats
from slr_desktop.ui.theme import theme_of, tint

_MOST_POINTS = 2000
_MARGIN = 10


class Sketch(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Sketch of y against x")
        self.setMinimumHeight(70)
        self._shares: list[tuple[float, float]] = []

    def show_columns(self, columns: list[Column]) -> None:
        """Draws the two columns, or clears the sketch if none are given."""
        self._shares = []
        if columns:
            x, y = (column.values[:: len(column) // _MOST_POINTS + 1] for column in columns)
            if (whole := ~np.isnan(x) & ~np.isnan(y)).any():
                self._shares = list(zip(_shares(x[whole]), _shares(y[whole]), strict=True))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        width, height = self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setPen(QColor(theme.rule))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            if not self._shares:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No points yet")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            size = 5 if len(self._shares) < 200 else 3
            painter.setPen(QPen(tint(theme.point, 0.8), size, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(
                [QPointF(_MARGIN + x * width, _MARGIN + (1 - y) * height) for x, y in self._shares]
            )


def _shares(values: Floats) -> list[float]:
    """Each value's place between the least and the greatest. Halves cannot overflow."""
    above = values / 2 - values.min() / 2
    return list(above / above.max()) if above.max() else [0.5] * len(values)
