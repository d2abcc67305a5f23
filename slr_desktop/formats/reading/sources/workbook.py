"""Sheets of xlsx, xls and ods workbooks."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
from python_calamine import (
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from slr_desktop.formats.reading.cells.lexing import appearance_of, as_cell
from slr_desktop.formats.reading.cells.sheet import Sheet
from slr_desktop.formats.reading.cells.spelling import STORED, UNCALCULATED, shown
from slr_desktop.formats.reading.plan import NoTableError
from slr_desktop.formats.reading.sources.surveys import (
    LOCKED,
    Place,
    cell_name,
    survey_archive,
    survey_xls,
)
from slr_desktop.model.errors import Cancelled, InputError, Progress
from slr_desktop.model.numbers import counted
from slr_desktop.model.source import Level, Note

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# calamine hands on as text those durations of an ods file that are no time of day.
_ODS_DURATION = r"(-?)PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S"
_DAY_ZERO = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}
_ONCE = Note("a cell that is merged down beside its readings counts once, in its first row.")
_REPEATED = Note(
    "a cell that is merged down counts for each of its rows. "
    "A fit against another merged column repeats its points.",
    level=Level.CAUTION,
)

Cells = list[list[Any]]


class Workbook:
    def __init__(self, data: bytes, progress: Progress) -> None:
        with _refusing_damage():
            if data.startswith(b"PK"):
                data, self._surveys = survey_archive(data, progress)
            elif _ENCRYPTED in data:
                raise InputError(LOCKED)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            if not data.startswith(b"PK"):
                self._surveys = survey_xls(data)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if not sheets:
            raise NoTableError("The workbook is empty: it has no sheets.")
        self.sheets = [sheet.name for sheet in sheets]
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def find(self, wanted: str) -> str:
        by_key = {str(number): name for number, name in enumerate(self.sheets, 1)}
        by_key.update((name.strip().casefold(), name) for name in self.sheets)
        if (name := by_key.get(wanted.strip().casefold())) is None:
            listed = ", ".join(map(shown, self.sheets))
            raise InputError(f"There is no sheet {shown(wanted)}; the workbook has {listed}.")
        return name

    def read(self, name: str, progress: Progress, max_rows: int | None) -> Sheet:
        survey = self._surveys[name]
        with _refusing_damage():
            try:
                found = self._book.get_sheet_by_name(name, load_merged_cells=True)
                merged = found.merged_cell_ranges
            except MergedCellsNotSupported:
                found = self._book.get_sheet_by_name(name, load_merged_cells=False)
                merged = survey.merged
            cells: Cells = found.to_python(False, max_rows) if found.end else []
        _restore_long_times(cells)
        merged_notes = _fill_merged(cells, merged)
        for row, column in survey.uncalculated:
            if row < len(cells):
                cells[row] += [""] * (column + 1 - len(cells[row]))
                cells[row][column] = UNCALCULATED.encode()
        for index, row_cells in enumerate(cells):
            if index % 20_000 == 0:
                progress(0.7 * index / len(cells))
            cells[index] = [_text(cell) for cell in row_cells]
        sheet = Sheet.of_rows(cells, lambda share: progress(0.7 + 0.3 * share))
        sheet.hidden = np.unique(np.array(survey.hidden, np.intp))
        sheet.column_notes = merged_notes
        sheet.summing = np.array(survey.summing, np.intp)
        sheet.is_partial = bool(found.end and len(cells) <= found.end[0])
        if strays := survey.strays:
            count, first = counted(len(strays), "cell"), cell_name(*strays[0])
            sheet.notes.append(Note(f"Left out {count} far from all the others, at {first}."))
        return sheet


def _fill_merged(cells: Cells, merged: list[tuple[Place, Place]]) -> dict[int, Note]:
    """A cell that is merged down counts for each row that has something of its own.

    Where a row has two such values, a fit of one against the other would repeat its point.
    """
    by_row, notes = defaultdict[int, list[tuple[int, Any]]](list), {}
    for (top, column), (bottom, _) in sorted(merged, key=lambda each: each[0][1]):
        for row in range(top + 1, min(bottom + 1, len(cells))):
            if column < len(cells[top]):
                by_row[row].append((column, cells[top][column]))
    for row, copies in by_row.items():
        own = [column for column, cell in enumerate(cells[row]) if cell != ""]
        has_value = False
        for column, cell in copies if own else []:
            is_value = appearance_of(_text(cell)).is_value
            if is_value and has_value:
                notes[column] = _ONCE if column > own[-1] else _REPEATED
            if not (is_value and has_value and column > own[-1]):
                cells[row][column] = cell
            has_value |= is_value
    return notes


def _restore_long_times(cells: Cells) -> None:
    """In a cell formatted as a clock, 25:00 arrives as one o'clock on the calendar's first day."""
    for index, column in enumerate(zip(*cells, strict=True)):
        kinds = set(map(type, column))
        if not kinds & {date, datetime} or not kinds & {time, datetime}:
            continue
        dated = [row for row in cells if isinstance(row[index], date)]
        if zero := _DAY_ZERO.get(dated[0][index].year):
            spans = [datetime.fromisoformat(row[index].isoformat()) - zero for row in dated]
            if time in kinds or max(spans).days < 60:
                for row, span in zip(dated, spans, strict=True):
                    # The calendar of 1900 counts a 29 February that never was.
                    row[index] = span + timedelta(days=zero.year == 1899 and span.days >= 60)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise InputError(LOCKED) from error
    except (InputError, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic inside calamine is not an Exception
        detail = " ".join(str(error).split())[:120]
        raise InputError(f"The file is damaged, or is not a workbook ({detail}).") from error


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return STORED + repr(cell).removesuffix(".0")
    if isinstance(cell, str):
        duration = "PT" in cell[:3] and re.fullmatch(_ODS_DURATION, cell)
        return duration.expand(r"\1\2:\3:\4") if duration else as_cell(cell)
    if isinstance(cell, timedelta):
        minutes, rest = divmod(abs(cell), timedelta(minutes=1))
        sign = "-" if cell < timedelta() else ""
        fraction = f".{rest.microseconds:06}" if rest.microseconds else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{rest.seconds:02}{fraction}"
    if isinstance(cell, date | time):
        return cell.isoformat()
    return cell.decode() if isinstance(cell, bytes) else str(cell).upper()
