"""The name and the note that a report is handed in with."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from slr_desktop.model.presentation import ReportOptions
from slr_desktop.ui.widgets.controls import named
from slr_desktop.ui.widgets.labels import plain_label

_LONGEST_NAME = 200


class NameDialog(QDialog):
    def __init__(self, parent: QWidget, options: ReportOptions) -> None:
        super().__init__(parent)
        self._options = options
        self.setWindowTitle("Name and note")
        self._name = named(
            QLineEdit(options.name, maxLength=_LONGEST_NAME), "report-name", "Your name"
        )
        self._note = named(QPlainTextEdit(tabChangesFocus=True), "report-note", "Note")
        self._note.setPlainText(options.note)
        button = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(button.Ok | button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Your &name", self._name)
        form.addRow("No&te", self._note)
        form.addRow("", plain_label("They go under the report’s title, with the date.", muted=True))
        form.addRow(buttons)
        self.resize(form.sizeHint().width() * 4 // 3, 12 * self.fontMetrics().height())

    @property
    def options(self) -> ReportOptions:
        name, note = self._name.text().strip(), self._note.toPlainText().strip()
        return replace(self._options, name=name, note=note)
