"""Bringing a table in from a file or the clipboard."""

from slr_desktop.ui.importing.importer import Importer

__all__ = ["Importer"]
