"""Sheets of plain values.

XlsxWriter makes each sheet with its heading. The rows are spelt as XML by polars and set in
while the file is copied, which is many times faster than a call per cell and keeps every digit.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import escape
from typing import IO, BinaryIO, NamedTuple

import numpy as np
import polars as pl
from xlsxwriter.utility import xl_col_to_name

from slr_desktop.formats.exports import series
from slr_desktop.formats.exports.listings import Listing
from slr_desktop.formats.exports.sheets import SHEET_ROWS
from slr_desktop.formats.exports.workbook.book import (
    FIRST_SAFE_SERIAL,
    Book,
    Format,
    check_length,
    number_format,
    rounded_format,
    serials,
    write_text,
)
from slr_desktop.model.errors import InputError, Progress, no_progress
from slr_desktop.model.table import MAX_COLUMNS, Column, Kind

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_CELL_BYTES = 100
"""More than a number's XML takes, for telling whether a sheet may need ZIP64."""


class SheetPart(NamedTuple):
    member: str
    listing: Listing
    rows: range
    styles: list[Format]


def sheets_for(listing: Listing) -> list[range]:
    """The rows that go on each sheet."""
    rows, size = range(listing.length), SHEET_ROWS - 1
    return [rows[start : start + size] for start in rows[::size]]


def add_listing(book: Book, name: str, listing: Listing) -> list[SheetPart]:
    listing = _with_early_dates_as_text(listing)
    header, sample = listing.header, next(listing.blocks(no_progress))
    if len(header) > MAX_COLUMNS:
        raise InputError(f"A sheet holds {MAX_COLUMNS:,} columns, not {len(header):,}. Use CSV.")
    form_of = rounded_format if len(sample[0]) == listing.length else number_format
    forms = [form_of(column.values, column.kind) for column in sample]
    styles = [
        book.style(align="left", indent=1)
        if column.kind is Kind.TEXT
        else book.style(num_format=form)
        for column, form in zip(sample, forms, strict=True)
    ]
    parts = []
    for number, rows in enumerate(sheets_for(listing), 1):
        sheet = book.sheet(name if number == 1 else f"{name} {number}")
        for index, (title, column) in enumerate(zip(header, sample, strict=True)):
            is_text = column.kind is Kind.TEXT
            write_text(
                sheet, 0, index, title, book.heading("left", 1) if is_text else book.heading()
            )
            width = max(len(title), _longest_label(column) if is_text else len(forms[index]), 10)
            sheet.set_column(index, index, min(width + 4, 40), styles[index])
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        parts.append(SheetPart(f"xl/worksheets/sheet{sheet.index + 1}.xml", listing, rows, styles))
    return parts


def _longest_label(column: Column) -> int:
    codes = np.unique(column.values[~np.isnan(column.values)])
    return max((len(column.labels[int(code)]) for code in codes), default=0)


def _with_early_dates_as_text(listing: Listing) -> Listing:
    """Excel cannot show a date before March 1900, so a column with one is written as ISO text."""
    dated = [i for i, column in enumerate(listing.block(slice(0, 0))) if column.kind is Kind.DATE]
    early = {
        index
        for block in (listing.blocks(no_progress) if dated else ())
        for index in dated
        if (serials(block[index].values, Kind.DATE) < FIRST_SAFE_SERIAL).any()
    }

    def as_text(column: Column) -> Column:
        labels = series.as_text(column, str, ".").fill_null("").to_list()
        return Column(column.name, np.arange(len(labels), dtype=float), Kind.TEXT, labels=labels)

    def block(where: slice) -> list[Column]:
        return [
            as_text(each) if i in early else each for i, each in enumerate(listing.block(where))
        ]

    return replace(listing, block=block)


def copy_with_rows(
    frame: BinaryIO, file: BinaryIO, parts: list[SheetPart], progress: Progress
) -> None:
    waiting = {part.member: part for part in parts}
    with (
        zipfile.ZipFile(frame) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for member in source.namelist():
            if (part := waiting.get(member)) is None:
                target.writestr(member, source.read(member))
                continue
            head, end, tail = source.read(member).partition(b"</sheetData>")
            corner = f"{xl_col_to_name(len(part.styles) - 1)}{len(part.rows) + 1}"
            head = re.sub(rb'(?<=<dimension ref=")[^"]*', f"A1:{corner}".encode(), head)
            huge = len(part.rows) * len(part.styles) * _CELL_BYTES > zipfile.ZIP64_LIMIT
            with target.open(member, "w", force_zip64=huge) as sheet:
                sheet.write(head)
                _write_meanwhile(sheet, _rows_xml(part, progress))
                sheet.write(end + tail)


def _write_meanwhile(file: IO[bytes], pieces: Iterator[bytes]) -> None:
    """Compresses one piece while the next is made, since the two take about as long."""
    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(file.write, b"")
        for piece in pieces:
            writing.result()
            writing = writer.submit(file.write, piece)
        writing.result()


def _rows_xml(part: SheetPart, progress: Progress) -> Iterator[bytes]:
    first = 2
    for block in part.listing.blocks(progress, part.rows):
        row = pl.int_range(first, first + len(block[0]), eager=True).cast(pl.String)
        first += len(row)
        pieces = [pl.concat_str(pl.lit('<row r="'), row, pl.lit('">'))]
        for index, (column, style) in enumerate(zip(block, part.styles, strict=True)):
            start = pl.lit(f'<c r="{xl_col_to_name(index)}')
            styled = pl.lit(f'" s="{style.xf_index}"')
            pieces.append(pl.concat_str(start, row, styled, _cell_contents(column)))
        cells = pl.select(
            *(piece.alias(str(i)) for i, piece in enumerate(pieces)), end=pl.lit("</row>")
        )
        # The separator is a space, which means nothing between XML elements.
        cells.write_csv(
            xml := io.BytesIO(), include_header=False, separator=" ", quote_style="never"
        )
        yield xml.getvalue()


def _cell_contents(column: Column) -> pl.Series:
    """Each cell's XML from after its address and style; null for an empty cell."""
    if column.kind is Kind.TEXT:
        return series.labels(column, _text_content)
    digits = series.numbers(serials(column.values, column.kind)).cast(pl.String)
    unreadable = {row: _text_content(text) for row, text in column.unreadable.items()}
    return series.with_texts("><v>" + digits + "</v></c>", unreadable)


def _text_content(text: str) -> str:
    spelt = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", check_length(text))
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(spelt, quote=False)}</t></is></c>'
