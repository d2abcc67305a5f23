"""Loads Qt without the hook that PySide puts on `import`."""

import builtins


def load_qt() -> None:
    """The hook reads the source of every later module, for `__feature__`, which we never use."""
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
