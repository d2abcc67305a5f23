"""The commands that read a source. The reader itself loads when one is first wanted."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from slr_desktop.model.source import Choice, Note, Source
from slr_desktop.ui.commands import Command
from slr_desktop.ui.importing.remarks import Remarks
from slr_desktop.ui.shell import Shell

if TYPE_CHECKING:
    from slr_desktop.ui.importing.importer import Importer


class Importing(QObject):
    def __init__(self, shell: Shell, may_discard: Callable[[], bool]) -> None:
        super().__init__(shell.frame)
        self._shell, self._may_discard = shell, may_discard
        shell.commands.add(
            Command("reload", "Re&load", self._reload, "File", 2, "F5"),
            Command("import-options", "&Import options…", self._preview, "File", 2, "Shift+F5"),
            Command("paste-table", "Paste as &new table", self._paste, "Edit", 3, "Ctrl+Shift+V"),
        )
        Remarks(shell.session, self._answer)
        shell.data.table_pasted.connect(self.paste_table)
        shell.data.column_menu_opening.connect(self._add_column_menu)
        shell.session.source_changed.connect(self._follow_source)
        self._follow_source()

    @cached_property
    def _importer(self) -> Importer:
        from slr_desktop.ui.importing.importer import Importer

        return Importer(self._shell, self._may_discard)

    def open(self, path: Path) -> None:
        self._importer.open(path)

    def paste_table(self, text: str) -> None:
        self._importer.paste_table(text)

    def _paste(self) -> None:
        self.paste_table(QGuiApplication.clipboard().text())

    def _reload(self) -> None:
        self._importer.reload()

    def _preview(self) -> None:
        self._importer.preview()

    def _answer(self, note: Note, choice: Choice) -> None:
        self._importer.answer(note, choice)

    def _add_column_menu(self, menu: QMenu, index: int) -> None:
        self._importer.add_column_menu(menu, index)

    def _follow_source(self) -> None:
        commands, source = self._shell.commands, self._shell.session.settings.source or Source()
        commands["reload"].setEnabled(bool(source.name))
        commands["import-options"].setEnabled(source.can_be_read_again)
