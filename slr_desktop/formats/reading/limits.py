"""How much can be read, and the refusals past that."""

from slr_desktop.model.errors import InputError
from slr_desktop.model.table import MAX_COLUMNS, MAX_ROWS

MAX_BYTES = 2**31
MAX_CELLS = MAX_BYTES // 8
# A sheet is held whole while it is read, at 32 bytes a cell, the empty ones included.
MAX_SHEET_CELLS = MAX_BYTES // 32


class LimitError(InputError):
    """The source is too large, however it is read."""


def check_bytes(count: int, state: str) -> None:
    if count > MAX_BYTES:
        raise LimitError(f"The file is {count / 2**30:.1f} GB {state}; the limit is 2 GB.")


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    if rows > MAX_ROWS:
        raise LimitError(f"The table has more than the limit of {MAX_ROWS:,} rows.")
    if columns > MAX_COLUMNS:
        raise LimitError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > max_cells:
        raise LimitError(
            f"The table's {rows:,} rows by {columns:,} columns take more than the limit of "
            "2 GB unpacked."
        )
