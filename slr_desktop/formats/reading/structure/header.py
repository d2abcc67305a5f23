"""Finds the rows that name a table's columns and give their units."""

from __future__ import annotations

import re

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.lexing import appearance_of
from slr_desktop.formats.reading.cells.spelling import is_year_run
from slr_desktop.formats.reading.structure.borders import is_numbered_header
from slr_desktop.formats.reading.structure.layout import ROWS_AROUND, Layout
from slr_desktop.formats.reading.structure.names import (
    bare_unit,
    is_units_row,
    padded,
    pick_names_row,
    with_groups,
)
from slr_desktop.formats.reading.structure.outline import (
    SheetRow,
)
from slr_desktop.model.read_options import NO_HEADER, ReadOptions
from slr_desktop.model.source import Choice, Level, Note, choice

_MOST_HEADER_ROWS = 3


class HeaderFinder:
    def __init__(self, layout: Layout, lines: list[SheetRow], options: ReadOptions) -> None:
        """`lines` are the first rows that look like data."""
        self.layout, self.lines, self.options = layout, lines, options
        self.outline, self.columns, self.width = layout.outline, layout.columns, layout.width

    def run(self) -> None:
        layout, options, top = self.layout, self.options, self.lines[0].row
        given = options.first_row and options.first_row - 1
        if options.header_row is None:
            stack = self._header_rows(top if given is None else given)
        else:
            stack = [] if options.header_row == NO_HEADER else [options.header_row - 1]
            if stack and stack[0] + 1 < top and self._is_units(stack[0] + 1):
                stack.append(stack[0] + 1)
                if stack[1] + 1 < min(top, given or top) and self._is_heading(stack[1] + 1):
                    stack.append(stack[1] + 1)
        first = stack[-1] + 1 if stack else self._first_of_data(top)
        # Dashes under the names say that the columns have no unit.
        if stack and first < top and set(self.outline.line(first).texts) - {""} == {"-"}:
            stack.append(first)
            first += 1
        if stack:
            self._name_columns(stack)
        if given is None and options.header_row is None:
            first += self._takes_years_for_names(first) or self._takes_numbers_for_names(first)
        first = first if given is None else given
        while first < top and self.outline.says_nothing(first):
            first += 1
        layout.data = range(first, layout.data.stop)
        self._set_width()

    def _is_units(self, row: int) -> bool:
        line = self.outline.line(row)
        return not line.values(self.columns) and is_units_row(line.texts, self.columns)

    def _above(self, row: int) -> range:
        start = 0 if self.options.first_row else self.layout.section.start
        return range(row - 1, max(start, row - ROWS_AROUND) - 1, -1)

    def _first_of_data(self, top: int) -> int:
        """Rows with gaps may come before the first full one."""
        for row in self._above(top):
            if not self.outline.says_nothing(row):
                line = self.outline.line(row)
                misfits = [line.appearances[index] for index in line.words(self.columns)]
                # A year above months is a row of the table, although it has no value there.
                if misfits and not (
                    line.values(self.columns) and set(misfits) == {Appearance.NUMBER}
                ):
                    break
                if line.length != self.width or self.width == 1:
                    break
                if not line.values(self.columns) and line.filled < 2:
                    break
                top = row
        return top

    def _header_rows(self, top: int) -> list[int]:
        """The rows of names and units above the first full row of data."""
        mixed, doubtful, after_gap = None, None, False
        for row in self._above(top):
            line = self.outline.line(row)
            if self.outline.says_nothing(row):
                after_gap = after_gap or not line.filled
            elif self._is_heading(row):
                stack = self._stack_above(row)
                # Of a list of properties, such as `Released, 1 May 2024`, none names the columns.
                if (
                    line.appearances[1:] == [Appearance.DATE]
                    and row
                    and self.outline.line(row - 1).filled == 2
                ):
                    return []
                # A row like `error, error` heads the table only if nothing better does.
                if len(stack) > 1 or self.width == 1 or line.names_columns(self.columns):
                    return doubtful if doubtful and after_gap else stack
                doubtful, after_gap = doubtful or stack, False
            elif line.words(self.columns) and line.values(self.columns):
                if after_gap or (self.outline.is_spaced and line.length != self.width):
                    break
                mixed = row
        if doubtful:
            return doubtful
        if mixed is not None and self.outline.line(mixed).extent > max(self.columns):
            return [mixed]
        first, *below = self.lines
        is_labelled = first.starts_blank or any(
            appearance.is_word for appearance in first.appearances
        )
        is_free = is_labelled and not self.options.first_row
        if is_free and is_numbered_header(first, below, self.columns):
            return [first.row]
        return self._header_in_comment(self._first_of_data(top))

    def _is_heading(self, row: int) -> bool:
        line = self.outline.line(row)
        if self.outline.is_spaced and not self._fits_spaced(len(self._names(row))):
            return False
        covered = sum(1 for column in self.columns if column <= line.extent)
        return line.is_heading(self.columns, self.width) and (
            2 * covered > len(self.columns) or self.outline.sheet.separator == ","
        )

    def _fits_spaced(self, count: int) -> bool:
        return self.width >= count >= max(max(self.columns), min(self.width, 2))

    def _stack_above(self, lowest: int) -> list[int]:
        stack = [lowest]
        for row in self._above(lowest)[: _MOST_HEADER_ROWS - 1]:
            if self.outline.says_nothing(row) or not self._is_heading(row) or self.width == 1:
                break
            stack.insert(0, row)
        return stack

    def _header_in_comment(self, first: int) -> list[int]:
        for row in self._above(first):
            if any(re.search(r"\w", name) for name in self._names(row)):
                if not self._is_comment_of_names(row):
                    return []
                has_units = row > 0 and is_units_row(self._names(row), self.columns)
                return [row - 1, row] if has_units and self._is_comment_of_names(row - 1) else [row]
        return []

    def _is_comment_of_names(self, row: int) -> bool:
        names = self._names(row)
        fits = len(names) >= self.width >= len(list(filter(None, names))) > 1
        wordy = not any(appearance_of(name) is Appearance.NUMBER for name in names)
        return bool(self.outline.aside[row]) and fits and wordy

    def _names(self, row: int) -> list[str]:
        names = list(self.outline.line(row).texts)
        if self.outline.aside[row]:
            names[0] = names[0].lstrip("#/ ")
        is_long = self.outline.is_spaced and len(names) == self.width + 1
        return names[1:] if is_long and re.fullmatch(r"|%|.*:", names[0]) else names

    def _name_columns(self, stack: list[int]) -> None:
        layout, is_given = self.layout, bool(self.options.header_row)
        rows = [self._names(row) for row in stack]
        width = max(self.width, max(self.columns) + 1, *map(len, rows))
        cells = [padded(row, width) for row in rows]
        chosen = 0 if is_given else pick_names_row(cells, list(self.columns))
        layout.heading, layout.header, layout.names = stack, stack[chosen], rows[chosen]
        if not is_given and self.outline.line(layout.header).values(self.columns):
            as_data = choice("It is data", header_row=NO_HEADER)
            text = f"Source row {layout.header + 1} was read as the column names."
            layout.notes.append(Note(text, (as_data,)))
        if chosen:
            grouped = with_groups(cells[chosen], cells[chosen - 1])
            if grouped == cells[chosen]:
                layout.notes.append(
                    Note(f"Left out source row {stack[chosen]}, above the column names.")
                )
            else:
                layout.names = grouped
        for row, texts in zip(stack[chosen + 1 :], cells[chosen + 1 :], strict=True):
            if is_units_row(texts, self.columns) and not layout.units:
                layout.units = [bare_unit(text) for text in texts]
                layout.notes.append(Note(f"Source row {row + 1} holds units, not data."))
            else:
                layout.notes.append(Note(f"Left out source row {row + 1}, below the column names."))
        if len(layout.names) == self.width - 1 and self._has_row_names():
            layout.names, layout.units = ["", *layout.names], ["", *layout.units]

    def _takes_years_for_names(self, row: int) -> bool:
        """Years in the first row of data. Only the names above can show that they are no point."""
        layout, (line, *below) = self.layout, self.lines
        places = line.values(self.columns)
        years = [line.texts[index] for index in places]
        if line.row != row or len(below) < 2 or not is_year_run(sorted(set(years))):
            return False
        later = np.array(
            [each.numbers[index] for each in below for index in each.values(self.columns)]
        )
        if ((later >= 1800) & (later < 2200)).mean() > 0.25:
            return False
        names = padded(layout.names, line.length)
        over = [names[index] for index in places]
        are_repeated = all(year in name for year, name in zip(years, over, strict=True))
        are_needed = (
            len(set(over) - {""}) < len(over) or line.starts_blank or names[0] == line.texts[0]
        )
        if layout.header is not None and (are_repeated or are_needed):
            return self._joins_header(line, names_columns=not are_repeated)
        change = ReadOptions(first_row=row + 2) if layout.names else ReadOptions(header_row=row + 1)
        choices = Choice("It is a header", change), choice("It is data", first_row=row + 1)
        text = f"Source row {row + 1} ({', '.join(years[:3])}) could be a header of years, or data."
        if is_year_run(years):
            is_unlike = not ((np.abs(later) > 700) & (np.abs(later) < 6000)).any()
            layout.notes.append(
                Note(text, choices, Level.QUESTION)
                if is_unlike
                else Note(f"{text} It was read as data.", choices[:1])
            )
        return False

    def _takes_numbers_for_names(self, row: int) -> bool:
        """A first row that numbers the columns, or those under one heading."""
        layout, below = self.layout, [each for each in self.lines if each.row > row]
        if layout.header is None or len(below) < 2:
            return False
        line = self.outline.line(row)
        names, places = padded(layout.names, line.length), line.values(self.columns)
        over = [names[index] for index in places]
        are_needed = len(set(over) - {""}) < len(over)
        if are_needed and line.appearances[0].is_word and names[0] == line.texts[0]:
            return self._joins_header(line, names_columns=True)
        cells = list(filter(None, line.texts))
        if len(cells) < 2 or any(cell.strip("()") != str(n) for n, cell in enumerate(cells, 1)):
            return False
        if line.appearances[0].is_value and all(each.appearances[0].is_word for each in below):
            return self._joins_header(line, names_columns=False)
        are_marked = cells[0] == "(1)" and not any("(" in "".join(each.texts) for each in below)
        is_corner = line.starts_blank and not any(each.starts_blank for each in below)
        if are_marked or (are_needed and is_corner):
            text = f"Source row {row + 1} ({', '.join(cells[:3])}) could number the columns."
            choices = (
                choice("It is a header", first_row=row + 2),
                choice("It is data", first_row=row + 1),
            )
            layout.notes.append(Note(text, choices, Level.QUESTION))
        return False

    def _joins_header(self, line: SheetRow, names_columns: bool) -> bool:
        layout, places = self.layout, line.values(self.columns)
        if names_columns:
            lower = [text if i in places else "" for i, text in enumerate(line.texts)]
            layout.names = with_groups(lower, padded(layout.names, line.length), everywhere=True)
        layout.heading.append(line.row)
        as_data = choice("It is data", first_row=line.row + 1)
        text = f"Source row {line.row + 1} was read as part of the header."
        layout.notes.append(Note(text, (as_data,)))
        return True

    def _has_row_names(self) -> bool:
        """R writes a name or a number before each row, and nothing over them."""
        lines, notes = self.lines, self.layout.notes
        if self.options.row_names is not None:
            return self.options.row_names
        firsts = [line.texts[0] for line in lines[:10]]
        if len(set(firsts)) < len(firsts) or self.width - 1 not in self.columns or self.width < 3:
            return False
        if 0 in self.columns and not all(map(str.isdecimal, firsts)):
            return False
        choices = (
            choice("The first column has none", row_names=True),
            choice("The last column has none", row_names=False),
        )
        text = f"Source row {self.layout.heading[-1] + 1} has one name too few."
        # In 1,2,5 or 1 1 000 the extra cell may be part of a number.
        are_whole = not any("." in text for line in lines[:10] for text in line.texts)
        may_be_split = are_whole and (
            self.outline.sheet.separator == ","
            or any(re.fullmatch(r"0\d\d", line.texts[-1]) for line in lines)
        )
        is_counted = "".join(firsts[:3]) in ("123", "012")
        if may_be_split or (0 in self.columns and not is_counted):
            advice = " If numbers hold the separator, put quotes around them." if are_whole else ""
            notes.append(Note(text + advice, choices, Level.QUESTION))
        else:
            notes.append(Note(f"{text} The first column was taken for R's row names.", choices[1:]))
        return True

    def _set_width(self) -> None:
        layout, separator = self.layout, self.outline.sheet.separator
        named = max((place for place, name in enumerate(layout.names, 1) if name), default=0)
        usual = sorted(line.extent for line in self.lines)[len(self.lines) // 2]
        if separator == "," and layout.header is not None:
            # Commas also stand inside numbers, so values past the names are not more columns.
            if max(self.columns) >= len(layout.names) < usual and self.options.row_names is None:
                row = next(line.row for line in self.lines if line.extent == usual)
                text = (
                    f"Line {row + 1} has {usual} cells but line {layout.header + 1} names "
                    f"{len(layout.names)} columns. Put quotes around values that hold commas."
                )
                unnamed = choice("Read it without names", header_row=NO_HEADER)
                layout.notes.append(Note(text, (unnamed,), Level.QUESTION))
            layout.width = max(named, usual)
        elif separator != "," and not self.outline.is_spaced:
            layout.width = len(self.outline.columns)
        layout.columns = {
            c: appearance for c, appearance in layout.columns.items() if c < layout.width
        }
        layout.names = padded(layout.names, layout.width)
        layout.units = padded(layout.units, layout.width)
