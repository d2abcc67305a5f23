"""Bringing a table in from a file or the clipboard."""

from slr_desktop.ui.importing.importing import Importing

__all__ = ["Importing"]
