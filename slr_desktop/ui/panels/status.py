"""The status bar: the count of rows, passing confirmations, and long work with its Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from slr_desktop.model.numbers import capital
from slr_desktop.model.points import SKIPPED
from slr_desktop.model.text.wording import row_counts
from slr_desktop.ui.commands import Command, Commands
from slr_desktop.ui.session import Change, Session
from slr_desktop.ui.widgets.controls import named, tool_button
from slr_desktop.ui.widgets.labels import plain_label

_TOLD_MS = 6000


class StatusBar(QStatusBar):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        commands.add(
            Command("find-skipped", "Find ne&xt skipped row", self._next_skipped, "Data", 4)
        )
        self._find_action = commands["find-skipped"]
        self._counts, self._told, self._task = plain_label(), plain_label(muted=True), plain_label()
        self._counts.setObjectName("row-counts")
        self._counts.setContentsMargins(6, 2, 4, 2)
        self._told.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._find = named(tool_button("Show skipped", self._find_action.trigger), "show-skipped")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedSize(160, 12)
        self._progress.setAccessibleName("Progress")
        self._cancel = named(tool_button("Cancel", self._cancel_tasks), "cancel-task")
        self.addWidget(self._counts)
        self.addWidget(self._find)
        self.addWidget(self._told, 1)
        for widget in (self._task, self._progress, self._cancel):
            self.addPermanentWidget(widget)
        self.setMinimumHeight(self._cancel.sizeHint().height() + 6)
        self._fade = QTimer(self, singleShot=True, interval=_TOLD_MS)
        self._fade.timeout.connect(self._told.clear)
        session.refitted.connect(self._count)
        session.told.connect(self._tell)
        session.replaced.connect(self._told.clear)
        session.edited.connect(self._withdraw)
        session.tasks_changed.connect(self._show_task)
        self._count()
        self._show_task()

    def _count(self) -> None:
        result = self._session.result
        self._counts.setText(row_counts(result))
        self._find.setVisible(result.skipped > 0)
        self._find_action.setEnabled(result.skipped > 0)

    def _next_skipped(self) -> None:
        """Selects the skipped rows one after another."""
        session = self._session
        skipped = session.points.rows(*SKIPPED)
        after = session.selection[0] if len(session.selection) == 1 else -1
        place = int(skipped.searchsorted(after, "right")) % len(skipped)
        session.select(skipped[place : place + 1])
        name, noun = session.points.named(session.selection), session.settings.point_noun
        self._tell(f"{capital(name)} is skipped {noun} {place + 1:,} of {len(skipped):,}.")

    def _tell(self, text: str) -> None:
        self._told.setText(text)
        self._fade.start()

    def _withdraw(self, change: Change) -> None:
        if change.replayed:
            self._told.clear()

    def _show_task(self) -> None:
        busy = [(title, worker) for title, worker in self._session.tasks.values() if worker.busy]
        for widget in (self._task, self._progress, self._cancel):
            widget.setVisible(bool(busy))
        for title, worker in busy[-1:]:
            self._task.setText(f"{title}…")
            self._progress.setValue(round(100 * worker.share))

    def _cancel_tasks(self) -> None:
        for _, worker in self._session.tasks.values():
            worker.cancel()
        self._tell("Cancelled.")
