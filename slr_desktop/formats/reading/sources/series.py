"""Tables whose variables run across in rows, such as `Size: 50, 60, 70`."""

from __future__ import annotations

import re
from itertools import zip_longest

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.lexing import appearance_of
from slr_desktop.formats.reading.cells.lists import split_list
from slr_desktop.formats.reading.cells.sheet import Sheet
from slr_desktop.formats.reading.cells.spelling import is_year_run, shown
from slr_desktop.formats.reading.limits import check_shape
from slr_desktop.formats.reading.sources.splitting import split_lines
from slr_desktop.model.errors import InputError
from slr_desktop.model.read_options import ReadOptions

_MOST_SERIES = 20
_LOOKED_AT = 200
_PAIR = r"\( *([-−+]?[\d.]+) *, *([-−+]?[\d.]+) *\)"
_LABELLED = r"([^\W\d][^:=,;\t]{0,80}?)(?::(?!\d)|(?<!\d):|=|<-)\s*(?:c?[\[({](.*)[\])}];?|(.*))"

Row = list[str]


def turned(sheet: Sheet, text: bytes, options: ReadOptions) -> Sheet | None:
    """The sheet with its rows as columns, if that is how it was written. `text` is its source."""
    forced = options.series == "rows"
    if options.series == "columns" or sheet.names:
        return None
    if not forced and (options.header_row or options.first_row):
        return None
    span = slice((options.first_row or 1) - 1, options.last_row)
    places = range(len(sheet))[span]
    lines = split_lines(text.decode())[span]
    columns = _pairs(lines)
    if not columns and (forced or len(places) <= _MOST_SERIES):
        check_shape(sheet.width - 1, len(places))
        rows = [sheet.cells(place) for place in places]
        columns = _labelled(lines) or _series(rows, forced)
    if not columns:
        return None
    result = Sheet.of_rows(list(zip_longest(*columns, fillvalue="")))
    result.notes = sheet.notes
    return result


def _pairs(lines: list[str]) -> list[Row]:
    """Points as a textbook prints them: (1, 3), (2, 5)."""
    if not lines or not re.match(_PAIR, lines[0].lstrip("{[ ")):
        return []
    text = " ".join(lines)
    if re.search(r"\w", re.sub(_PAIR, "", text).replace("and", "")):
        return []
    return [list(each) for each in zip(*re.findall(_PAIR, text), strict=True)]


def _labelled(lines: list[str]) -> list[Row]:
    found = []
    for line in lines:
        if match := re.fullmatch(_LABELLED, line.strip()):
            items = split_list(match[2] or match[3] or "")
            # A series has several values, so 50,75,100 is not one number here.
            found.append([match[1].strip(), *(items[0].split(",") if len(items) == 1 else items)])
        elif (
            len(re.findall(r"\d+", line[:200])) > 1
            and appearance_of(line) is not Appearance.COMMENT
        ):
            return []
    rows = [row for row in found if _holds_values(_looks(row)[1:])]
    # Many short lines are a table whose row labels end in a colon.
    if not 2 <= len(rows) <= max(map(len, rows), default=0) - 1:
        return []
    for row in rows:
        if len(row) != len(rows[0]):
            raise InputError(
                f"{shown(rows[0][0])} has {len(rows[0]) - 1} values but {shown(row[0])} has "
                f"{len(row) - 1}; they must pair up."
            )
    return rows


def _looks(row: Row) -> list[Appearance]:
    return [appearance_of(cell) for cell in row[:_LOOKED_AT]]


def _holds_values(appearances: list[Appearance]) -> bool:
    count = sum(appearance.is_value for appearance in appearances)
    return count > 1 and count > 3 * sum(appearance.is_word for appearance in appearances)


def _series(rows: list[Row], forced: bool) -> list[Row]:
    rows = [
        row
        for row in rows
        if sum(map(bool, row)) > 1 and appearance_of(row[0]) is not Appearance.COMMENT
    ]
    if forced or len(rows) < 2:
        return rows if forced else []
    appearances = list(map(_looks, rows))
    kinds = [{appearance for appearance in row[1:] if appearance.is_value} for row in appearances]
    # A row of dates over a row of numbers is a series; a date in each row is a column.
    if not all(_holds_values(row[1:]) for row in appearances) or max(map(len, kinds)) > 1:
        return []
    length = min(max(place for place, cell in enumerate(row, 1) if cell) for row in rows)
    if all(row[0].is_word for row in appearances):
        years_head_columns = len(rows) > 3 and is_year_run(rows[0][1:length])
        return rows if length - 1 > len(rows) and not years_head_columns else []
    same_kind = all(
        row[0] in kind or not row[0].is_value for row, kind in zip(appearances, kinds, strict=True)
    )
    return rows if len(rows) == 2 and length > 3 and same_kind else []
