"""The one way a file gets written: whole, or not at all."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from slr_desktop.model.errors import InputError

_SHARING_VIOLATION = 32
_PAUSES = (0.02, 0.05, 0.1, 0.2)


class WriteError(InputError):
    """The file could not be written. Whatever stood at its path is unchanged."""


class InUseError(WriteError):
    """Another program holds the file open, so that Windows will not replace it."""


@contextmanager
def safely_written(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only once it is complete and on disk."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".slr-{os.urandom(6).hex()}.tmp"
    try:
        _check_replaceable(target)
        file = temporary.open("xb")
        try:
            with file:
                # There may be no earlier file, and some drives have no modes.
                with suppress(OSError):
                    shutil.copymode(target, temporary)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(target, temporary)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        if isinstance(error, PermissionError) and _is_held(target):
            raise InUseError(
                f"Could not write “{path.name}”: it is open in another program, such as Excel. "
                "Close it there and try again."
            ) from error
        raise WriteError(f"Could not write “{path.name}”: {error.strerror or error}.") from error
    _sync_folder(target.parent)


def _replace(target: Path, temporary: Path) -> None:
    # On Windows, a virus scanner or a sync program may hold either file for a moment.
    for pause in _PAUSES:
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(pause)
    temporary.replace(target)


def _is_held(target: Path) -> bool:
    """Windows says only “Access denied” to a replacement, but gives a renaming the real cause."""
    try:
        target.rename(target)
    except OSError as error:
        return getattr(error, "winerror", None) == _SHARING_VIOLATION
    return False


def _check_replaceable(target: Path) -> None:
    if not target.exists():
        return
    if not target.is_file():
        raise OSError("it is not an ordinary file")
    # Replacing needs only the folder's permission, and would defeat a read-only mark.
    if not os.access(target, os.W_OK):
        raise PermissionError("it is read-only")


def _sync_folder(folder: Path) -> None:
    """Make the new name outlast a power cut, on the systems that can open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
