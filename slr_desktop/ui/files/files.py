"""The File menu: New, Open, Save and the examples, and the question before discarding."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QMessageBox

from slr_desktop.formats.examples import Example, examples
from slr_desktop.model.document import Document
from slr_desktop.ui.commands import Command, Key
from slr_desktop.ui.files import preferences, projects, saving
from slr_desktop.ui.files.recovery_keeper import RecoveryKeeper
from slr_desktop.ui.files.recovery_offers import RecoveryOffers
from slr_desktop.ui.session import Origin

if TYPE_CHECKING:
    from slr_desktop.formats.project import Project
    from slr_desktop.ui.shell import Shell

_EXPORT_POLL_MS = 100
DATA_PATTERNS = "*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods *.parquet *.sav *.dta"


class Files(QObject):
    table_wanted = Signal(object)
    """With the path of a file to open that is not a project."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self._shell, self._session = shell, shell.session
        commands, session = shell.commands, shell.session
        commands.add(
            Command("new", "&New", self.new, "File", 0, Key.New),
            Command("open", "&Open…", self.choose_and_open, "File", 0, Key.Open),
            Command("save", "&Save", self.save, "File", 3, Key.Save),
            Command("save-as", "Save &as…", self.save_as, "File", 3, "Ctrl+Shift+S"),
        )
        preferences.RecentMenu(commands.add_menu("Recent", "Open &recent", "File", 0), self.open)
        commands.add_menu("Examples", "E&xamples", "File", 1)
        for each in examples():
            show = partial(self.show_example, each)
            commands.add(Command(f"example-{each.key}", each.title, show, "Examples", each.group))
        self._keeper = RecoveryKeeper(session)
        self._offers = RecoveryOffers(session, self._keeper, self.may_discard)
        session.replaced.connect(self._note_file)
        session.settled.connect(self._show_title)
        session.history.cleanChanged.connect(self._show_title)
        self._show_title()
        preferences.restore_layout(shell)

    def _show_title(self) -> None:
        title = self._session.origin.title.replace("[*]", "[*][*]")
        self._shell.frame.setWindowTitle(f"{title}[*] – SLR Desktop")
        self._shell.frame.setWindowModified(self._session.is_unsaved)

    def _note_file(self) -> None:
        self._show_title()
        if path := self._session.origin.project or self._session.source_path:
            preferences.add_recent(path)

    def may_discard(self) -> bool:
        """Whether the open work may be replaced, asking if it has unsaved changes."""
        if not self._session.is_unsaved:
            return True
        button, origin = QMessageBox.StandardButton, self._session.origin
        box = QMessageBox(
            QMessageBox.Icon.Warning,
            "Unsaved changes",
            f"Save the changes to “{origin.title}”{'' if origin.project else ' as a project'}?",
            button.Save | button.Discard | button.Cancel,
            self._shell.frame,
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(button.Save)
        box.button(button.Save).setText("&Save")
        box.button(button.Discard).setText("&Discard")
        answer = box.exec()
        box.deleteLater()
        return self.save() if answer == button.Save else answer == button.Discard

    def _may_end_exports(self) -> bool:
        if not self._session.is_exporting:
            return True
        button = QMessageBox.StandardButton
        box = QMessageBox(
            QMessageBox.Icon.Warning,
            "Export under way",
            "An export is not finished. Closing now stops it, and leaves nothing of it.",
            button.Close | button.Cancel,
            self._shell.frame,
        )
        box.setDefaultButton(button.Cancel)
        box.button(button.Close).setText("&Close anyway")
        box.button(button.Cancel).setText("&Keep exporting")
        for each in box.buttons():
            each.setIcon(QIcon())
        # Once it is over the question is void, and the window stays to show how it ended.
        watch = QTimer(box, interval=_EXPORT_POLL_MS)
        watch.timeout.connect(lambda: self._session.is_exporting or box.reject())
        watch.start()
        answer = box.exec()
        box.deleteLater()
        return answer == button.Close

    def may_close(self) -> bool:
        if not (self._may_end_exports() and self.may_discard()):
            return False
        preferences.remember_layout(self._shell)
        self._keeper.close()
        self._offers.close()
        return True

    def save(self) -> bool:
        path = saving.path_for_save(self._shell.frame, self._session)
        return path is not None and self._save_to(path)

    def save_as(self) -> bool:
        path = saving.ask_path(self._shell.frame, self._session)
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path) -> bool:
        saved = saving.save(self._shell.frame, self._session, path)
        if saved:
            self._note_file()
        return saved

    def new(self) -> None:
        if self.may_discard():
            self._session.load(Document(), Origin())
            self._shell.data.grid.setFocus()

    def show_first_example(self) -> None:
        self.show_example(examples()[0])

    def show_example(self, example: Example) -> None:
        if self.may_discard():
            origin = Origin(example.title, example=True)
            self._session.load(example.document(), origin)

    def choose_and_open(self) -> None:
        kinds = f"Projects and tables (*{projects.SUFFIX} {DATA_PATTERNS});;All files (*)"
        folder = str(preferences.usual_folder(self._session))
        name, _ = QFileDialog.getOpenFileName(self._shell.frame, "Open", folder, kinds)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        """The open work is given up only once the file has been read."""
        self._shell.data.finish_typing()
        if path.suffix.lower() != projects.SUFFIX:
            self.table_wanted.emit(path)
            return
        from slr_desktop.formats.project import read_project

        self._session.run_task(
            "open",
            f"Opening {path.name}",
            lambda progress: projects.fitted(read_project(path, progress)),
            partial(
                self._take,
                Origin(path.name, project=path.absolute(), stamp=projects.stamp_of(path)),
            ),
        )

    def _take(self, origin: Origin, opened: tuple[Project, Document]) -> None:
        session, before = self._session, self._session.origin
        if not self.may_discard():
            return
        if session.origin != before and session.origin.project == origin.project:
            return  # The question saved over the file, so what was read is out of date.
        projects.show(session, opened, origin)
