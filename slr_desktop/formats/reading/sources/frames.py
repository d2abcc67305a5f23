"""Rows that come through polars: Parquet, SPSS and Stata, and the regular bulk of a large text."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from slr_desktop.formats.reading.cells.blocks import Block, TextBlock, row_lengths
from slr_desktop.formats.reading.cells.forms import WHOLE_NUMBER, Codes, Form, Forms, Look
from slr_desktop.formats.reading.cells.lexing import as_cell, as_text, lex
from slr_desktop.formats.reading.cells.sheet import Sheet
from slr_desktop.formats.reading.cells.spelling import END, shown
from slr_desktop.formats.reading.limits import check_bytes, check_shape
from slr_desktop.formats.reading.plan import NoTableError, Note
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.numbers import DAY
from slr_desktop.model.table import Floats, Rows

_CELLS_IN_A_BLOCK = 2_000_000
_MOST_TEXT_COLUMNS = 40
"""Each costs several calls of polars, which many short columns do not repay."""
_TICKS = {"ms": 10**3, "us": 10**6, "ns": 10**9}
_CALENDAR = -719_162 * DAY, 2_932_897 * DAY
"""The years 1 to 9999."""
_HIDDEN_POINT = "\x02"


class FrameBlock:
    def __init__(self, frame: pl.DataFrame, forms: Forms) -> None:
        self._columns, self._forms = frame.get_columns(), forms
        self._labels: dict[int, tuple[list[str], Rows]] = {}
        self.lengths = np.broadcast_to(np.intp(frame.width), len(frame))
        self.codes = np.empty(frame.shape[::-1], np.uint16)
        self.values = np.empty(frame.shape[::-1])
        for index, column in enumerate(self._columns):
            if column.dtype == pl.String:
                self.codes[index], self.values[index] = self._lexed(index, column.fill_null(""))
                continue
            look, self.values[index] = _stored(column)
            has_value = np.isfinite(self.values[index])
            self.codes[index] = has_value * np.uint16(forms.code(Form(look)))
            if not has_value.all():
                self.values[index, ~has_value] = np.nan

    def _lexed(self, index: int, texts: pl.Series) -> tuple[Codes, Floats]:
        places: Rows | slice = slice(None)
        if texts.head(4000).n_unique() < 3500:
            texts, places = _distinct(texts)
            self._labels[index] = list(map(as_text, texts.to_list())), places
        data = texts.str.join(END).cast(pl.Binary).item() + END.encode()
        if data.count(END.encode()) > len(texts):
            return self._lexed(index, self._columns[index].fill_null("").str.replace_all(END, " "))
        cells = lex(data, self._forms)
        return cells.codes[places], cells.values[places]

    def cells(self, index: int) -> list[str]:
        return [
            "" if (cell := each[index]) is None else as_cell(str(cell)) for each in self._columns
        ]

    def distinct(self, column: int, rows: Rows) -> tuple[list[str], Rows]:
        if column >= len(self._columns):
            return [""], np.zeros(len(rows), np.intp)
        if column in self._labels and len(rows) == len(self.lengths):
            return self._labels[column]
        cells = self._columns[column].gather(rows)
        texts = cells.dt.to_string() if cells.dtype.is_temporal() else cells.cast(pl.String)
        if cells.dtype.is_float():
            texts = texts.fill_null("").str.strip_suffix(".0")
        texts, places = _distinct(texts.fill_null("").str.strip_chars())
        return texts.to_list(), places


class ParsedBlock(FrameBlock):
    """Text whose plain numbers polars has read. Their spelling is looked up on demand."""

    def __init__(self, frame: pl.DataFrame, forms: Forms, data: bytes, marks: str) -> None:
        """`marks` are the separator and the decimal mark."""
        super().__init__(frame, forms)
        self._data, self._separator = data, marks[0]
        fractional = np.uint16(forms.code(Form(Look.NUMBER, marks[1])))
        for index, column in enumerate(self._columns):
            if column.dtype == pl.Float64:
                values = self.values[index]
                self.codes[index, np.floor(values) < values] = fractional
            if column.dtype != pl.String:
                self._columns[index] = column.clear()

    @cached_property
    def _as_written(self) -> TextBlock:
        lengths = row_lengths(self._data, self._separator)
        return TextBlock(self._data, self._separator, lengths, Forms())

    def cells(self, index: int) -> list[str]:
        start, stop = self._line_ends[index : index + 2]
        return self._data[start + 1 : stop].decode().split(self._separator)

    @cached_property
    def _line_ends(self) -> Rows:
        return np.append(-1, np.flatnonzero(np.frombuffer(self._data, np.uint8) == ord("\n")))

    def distinct(self, column: int, rows: Rows) -> tuple[list[str], Rows]:
        if column < len(self._columns) and self._columns[column].dtype != pl.String:
            return self._as_written.distinct(column, rows)
        return super().distinct(column, rows)


def parsed_like(above: Block, data: bytes, separator: str, forms: Forms) -> ParsedBlock | None:
    """The rows, if each column of plain numbers in the rows above goes on in the same way."""
    recent, width = above.codes[:, 1:][:, -200:], int(above.lengths[-1])
    whole, bare = forms.code(WHOLE_NUMBER), {}
    for mark in ".,":
        sure, twofold = (forms.code(Form(Look.NUMBER, mark, each)) for each in (False, True))
        is_bare = np.isin(recent, (0, whole, sure, twofold)).all(axis=1)
        # Parsing loses the difference between 1.5 and 1.500, so the mark must be known by now.
        bare[mark] = is_bare & (recent == sure).any(axis=1)
    mark = max(bare, key=lambda each: bare[each].sum())
    is_whole = np.isin(recent, (0, whole)).all(axis=1) & recent.any(axis=1)
    types = [
        pl.Float64 if has_mark else pl.Int64 if has_none else pl.String
        for has_mark, has_none in zip(bare[mark][:width], np.asarray(is_whole), strict=False)
    ]
    if types.count(pl.String) > _MOST_TEXT_COLUMNS or len(above.lengths) < 2:
        return None
    # Told of a decimal comma, polars would still take 1.234 for a little over one.
    hides_points = mark == "," and b"." in data
    header = separator.join(names := [f"c{index}" for index in range(width)]).encode()
    try:
        frame = pl.read_csv(
            b"%s\n%s"
            % (header, data.replace(b".", _HIDDEN_POINT.encode()) if hides_points else data),
            separator=separator,
            quote_char=None,
            schema=dict(zip(names, types, strict=True)),
            decimal_comma=mark == ",",
        )
    except pl.exceptions.PolarsError:
        return None
    if hides_points:
        frame = frame.with_columns(pl.col(pl.String).str.replace_all(_HIDDEN_POINT, "."))
    if any(each.dtype == pl.Float64 and each.is_infinite().any() for each in frame):
        return None
    block = ParsedBlock(frame, forms, data, separator + mark)
    if not block.codes[-1].all():
        block.lengths = row_lengths(data, separator)
    return block


def _distinct(texts: pl.Series) -> tuple[pl.Series, Rows]:
    labels = texts.unique(maintain_order=True)
    if len(labels) == len(texts):
        return labels, np.arange(len(texts))
    return labels, texts.cast(pl.Enum(labels)).to_physical().to_numpy().astype(np.intp)


def _stored(column: pl.Series) -> tuple[Look, Floats]:
    numbers = column.to_physical() if column.dtype.is_temporal() else column
    values = numbers.cast(pl.Float64).to_numpy()
    if not column.dtype.is_temporal():
        return Look.NUMBER, values
    if column.dtype == pl.Date:
        seconds = values * DAY
    else:
        ticks = _TICKS[getattr(column.dtype, "time_unit", "ns")]
        whole, rest = np.divmod(numbers.fill_null(0).to_numpy(), ticks)
        seconds = np.where(np.isnan(values), np.nan, whole + rest / ticks)
    if column.dtype not in (pl.Date, pl.Datetime):
        return Look.TIME, seconds
    return Look.DATE, np.where(
        (seconds >= _CALENDAR[0]) & (seconds < _CALENDAR[1]), seconds, np.nan
    )


def read_typed_file(path: Path, kind: str, progress: Progress, max_rows: int | None) -> Sheet:
    """`kind` is Parquet, SPSS or Stata."""
    with _refusing_damage(kind, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        if kind == "Parquet":
            return _sheet_of(pl.scan_parquet(path, glob=False), progress, max_rows)
        return _sheet_of(_read_statistics(path, kind, max_rows).lazy(), progress, max_rows)


def _read_statistics(path: Path, program: str, max_rows: int | None) -> pl.DataFrame:
    """What the program marks as missing is blank."""
    import pyreadstat

    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    faults = pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError
    with _refusing_damage(program, *faults), path.open("rb") as file:
        _, facts = read(file, metadataonly=True, output_format="dict")
        check_shape(facts.number_rows or 0, facts.number_columns or 0)
        file.seek(0)
        frame, _ = read(file, output_format="polars", row_limit=max_rows + 1 if max_rows else 0)
    assert isinstance(frame, pl.DataFrame)
    types = facts.readstat_variable_types
    single = [name for name in types if types[name] == "float" and frame[name].dtype.is_float()]
    return frame.cast(dict.fromkeys(single, pl.Float32))


@contextmanager
def _refusing_damage(name: str, *faults: type[BaseException]) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except faults as error:
        detail = " ".join(str(error).split())[:120]
        raise InputError(f"The {name} file is damaged ({detail}).") from error


def _sheet_of(scan: pl.LazyFrame, progress: Progress, max_rows: int | None) -> Sheet:
    schema, total = scan.collect_schema(), scan.select(pl.len()).collect().item()
    sheet, kept = Sheet([], Forms()), []
    for index, (name, dtype) in enumerate(schema.items()):
        if dtype.is_nested() or dtype == pl.Binary:
            sheet.notes.append(
                Note(f"Left out column {shown(name)}: its cells are not single values.")
            )
        else:
            kept.append(index)
    count, sheet.names = min(total, max_rows or total), [schema.names()[index] for index in kept]
    if not count or not kept:
        raise NoTableError("There is no data: the table has no rows.")
    check_shape(count, len(kept))
    # By position, since polars takes a name like `^a.*$` or `*` for a pattern.
    scan = scan.select(pl.nth(index).alias(str(index)) for index in kept)
    # A small first block shows the size of a row, so a file of huge texts is refused early.
    start, step = 0, 1000
    while start < count:
        progress(start / count)
        frame = scan.slice(start, min(step, count - start)).collect()
        row_bytes = max(int(frame.estimated_size()) // max(len(frame), 1), 8 * len(kept))
        check_bytes(row_bytes * count, "unpacked")
        sheet.blocks.append(FrameBlock(pl.DataFrame(map(_readable, frame)), sheet.forms))
        start, step = start + step, max(8 * _CELLS_IN_A_BLOCK // row_bytes, 1)
    sheet.is_partial = count < total
    return sheet


def _readable(column: pl.Series) -> pl.Series:
    if column.dtype.is_temporal() or (column.dtype.is_numeric() and column.dtype != pl.Float32):
        return column
    # Through text, a single-precision 0.1 becomes 0.1 and not 0.10000000149.
    texts = column.cast(pl.String)
    return texts.cast(pl.Float64) if column.dtype == pl.Float32 else texts
