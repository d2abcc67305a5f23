"""Messages in place, across the top of the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from slr_desktop.ui.commands import menu_text
from slr_desktop.ui.notice import Notice
from slr_desktop.ui.session import Session
from slr_desktop.ui.theme import theme_of, tint
from slr_desktop.ui.widgets.controls import tool_button
from slr_desktop.ui.widgets.labels import plain_label


class NoticeBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("notices")
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(1)
        session.noticed.connect(self._show)
        session.edited.connect(self._drop_passing)
        session.replaced.connect(self._drop_passing)

    def _rows(self) -> list["_NoticeRow"]:
        return [row for row in self.findChildren(_NoticeRow) if not row.dismissed]

    def text(self) -> str:
        return "\n".join(row.notice.text for row in self._rows())

    def _drop_passing(self) -> None:
        self._show(Notice(""))

    def _show(self, notice: Notice) -> None:
        for row in self._rows():
            if row.notice.topic == notice.topic:
                row.dismiss()
        if notice.text:
            self._layout.addWidget(_NoticeRow(notice))
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))


class _NoticeRow(QWidget):
    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self.notice, self.dismissed = notice, False
        text = plain_label(notice.text)
        text.setWordWrap(True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 5, 6, 5)
        if notice.problem:
            layout.addWidget(plain_label("!", bold=True))
        layout.addWidget(text, 1)
        self._buttons = [QPushButton(menu_text(offer.label)) for offer in notice.offers]
        for button in self._buttons:
            button.clicked.connect(self._take_offer)
            layout.addWidget(button)
        layout.addWidget(tool_button("×", self.dismiss, "Dismiss this message", flat=True))

    def _take_offer(self) -> None:
        offer = next(
            o for o, b in zip(self.notice.offers, self._buttons, strict=True) if b is self.sender()
        )
        self.dismiss()
        offer.run()

    def dismiss(self) -> None:
        self.dismissed = True
        self.hide()
        self.deleteLater()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        colour = theme.warning if self.notice.problem else theme.accent
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(colour, 0.14))
            painter.fillRect(0, 0, 4, self.height(), QColor(colour))
