"""Between a session and a project. The formats load on first use, to keep the start quick."""

from __future__ import annotations

from pathlib import Path
from stat import S_ISREG
from typing import TYPE_CHECKING

from slr_desktop.model.document import Document
from slr_desktop.ui.session import Origin, Session

if TYPE_CHECKING:
    from slr_desktop.formats.project import Project

SUFFIX = ".slr"


def stamp_of(path: Path) -> str:
    """Changes whenever the file is written. Empty if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}" if S_ISREG(status.st_mode) else ""


def fitted(project: Project) -> tuple[Project, Document]:
    return project, Document(project.table, project.settings)


def show(session: Session, opened: tuple[Project, Document], origin: Origin) -> None:
    project, document = opened
    try:
        session.load(document, origin, project.view)
    except (AttributeError, LookupError, TypeError, ValueError):
        # Only the panels know what a layout should hold, and the work matters more than it does.
        session.load(document, origin)
        session.complain("The work is whole, but its zoom and open tab could not be read.")
