"""The `.slr` project file, its migrations, and the recovery copy of unsaved work."""

from slr_desktop.formats.project.archive import (
    VERSION,
    Project,
    ProjectError,
    read_project,
    write_project,
)

__all__ = ["VERSION", "Project", "ProjectError", "read_project", "write_project"]
