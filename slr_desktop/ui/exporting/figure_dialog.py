"""The figure's size, resolution, title and labels, beside a preview."""

from __future__ import annotations

from enum import IntEnum

from PySide6.QtCore import QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from slr_desktop.model.errors import InputError
from slr_desktop.model.lines.line import Line
from slr_desktop.model.presentation import DPI_RANGE, UNITS, FigureOptions
from slr_desktop.ui.exporting.figure import Scene, draw_figure
from slr_desktop.ui.exporting.figure_files import as_image
from slr_desktop.ui.widgets.controls import named
from slr_desktop.ui.widgets.labels import plain_label

_PREVIEW = QSize(600, 400)
_FORM_WIDTH = 300
_PAUSE_MS = 150
_LONGEST_TEXT = 200


class Then(IntEnum):
    """What `exec` returns, unless the dialog was cancelled."""

    KEEP = 1
    SAVE = 2
    COPY = 3


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, scene: Scene, options: FigureOptions, fit: Line) -> None:
        super().__init__(parent)
        self.setWindowTitle("Figure")
        self.options, self._scene = options, scene
        """The last choices that were valid."""
        self._title = _line("figure-title", options.title, "None")
        self._labels = [
            (name, _line(f"figure-{axis}-label", options.labels.get(name, ""), name))
            for axis, name in (("x", fit.x.name), ("y", fit.y.name))
        ]
        self._sides = [
            named(QDoubleSpinBox(maximum=99_999), f"figure-{side}") for side in ("width", "height")
        ]
        self._unit = named(QComboBox(), "figure-unit")
        self._unit.addItems(["Centimetres", "Inches", "Pixels"])
        self._unit.setCurrentIndex(UNITS.index(options.unit))
        self._dpi = named(QSpinBox(suffix=" dpi", singleStep=50), "figure-dpi")
        self._dpi.setRange(*DPI_RANGE)
        self._dpi.setValue(options.dpi)
        self._note = named(plain_label(), "figure-note")
        self._note.setWordWrap(True)
        self._preview = named(QLabel(), "figure-preview", "Preview of the figure")
        self._preview.setFixedSize(_PREVIEW)
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        role = QDialogButtonBox.ButtonRole.ActionRole
        self._goals = {
            self._buttons.addButton(text, role): then
            for text, then in (("&Save as…", Then.SAVE), ("&Copy", Then.COPY), ("OK", Then.KEEP))
        }
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._lay_out()
        self._show_sides(options)
        self._read()
        self._draw()

        for line in (self._title, *(line for _, line in self._labels)):
            line.textChanged.connect(self._read)
        for side in self._sides:
            side.valueChanged.connect(self._read)
        self._dpi.valueChanged.connect(self._read)
        self._unit.currentIndexChanged.connect(self._convert)
        self._pause.timeout.connect(self._draw)
        self._buttons.rejected.connect(self.reject)
        for button, then in self._goals.items():
            button.clicked.connect(self._finish)
            button.setDefault(then is Then.SAVE)

    def _lay_out(self) -> None:
        fields = QWidget()
        fields.setFixedWidth(_FORM_WIDTH)
        form = QFormLayout(fields)
        form.setContentsMargins(0, 0, 6, 0)
        titles = ("&Title", "&x label", "&y label", "&Width", "&Height", "&Unit", "&Resolution")
        lines = (line for _, line in self._labels)
        widgets: list[QWidget] = [self._title, *lines, *self._sides, self._unit, self._dpi]
        for title, widget in zip(titles, widgets, strict=True):
            form.addRow(title, widget)
            widget.setAccessibleName(title.replace("&", ""))
        form.addRow(self._note)
        beside = QHBoxLayout()
        beside.addWidget(fields)
        beside.addWidget(self._preview)
        layout = QVBoxLayout(self)
        layout.addLayout(beside)
        layout.addWidget(self._buttons)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        self._title.setFocus()

    def _show_sides(self, options: FigureOptions) -> None:
        for box, side in zip(self._sides, (options.width, options.height), strict=True):
            box.blockSignals(True)
            box.setDecimals(0 if options.unit == "px" else 2)
            box.setSingleStep(100 if options.unit == "px" else 0.5)
            box.setSuffix(f" {options.unit}")
            box.setValue(side)
            box.blockSignals(False)

    def _convert(self, index: int) -> None:
        self._show_sides(self.options.in_unit(UNITS[index]))
        self._read()

    def _read(self) -> None:
        labels = {
            **self.options.labels,
            **{name: line.text().strip() for name, line in self._labels},
        }
        valid = False
        try:
            self.options = FigureOptions(
                self._sides[0].value(),
                self._sides[1].value(),
                UNITS[self._unit.currentIndex()],
                self._dpi.value(),
                self._title.text().strip(),
                {name: label for name, label in labels.items() if label},
            )
            valid = True
            self._pause.start()
            width, height = self.options.pixels()
            self._note.setText(f"A PNG will have {width:,} × {height:,} pixels.")
        except InputError as error:
            self._note.setText(str(error))
        for button in self._goals:
            button.setEnabled(valid)

    def _draw(self) -> None:
        self._pause.stop()
        figure, ratio = draw_figure(self._scene, self.options), self.devicePixelRatioF()
        size = QSizeF(*figure.inches).scaled(_PREVIEW * ratio, Qt.AspectRatioMode.KeepAspectRatio)
        image = as_image(figure, round(size.width()), round(size.height()), self.logicalDpiX())
        image.setDevicePixelRatio(ratio)
        self._preview.setPixmap(QPixmap.fromImage(image))

    def _finish(self) -> None:
        self._pause.stop()
        self.done(next(then for button, then in self._goals.items() if button is self.sender()))


def _line(name: str, text: str, placeholder: str) -> QLineEdit:
    return named(QLineEdit(text, placeholderText=placeholder, maxLength=_LONGEST_TEXT), name)
