"""A table in text, from a file or the clipboard."""

from __future__ import annotations

import codecs
import locale
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from slr_desktop.formats.reading.cells.blocks import Block, text_blocks
from slr_desktop.formats.reading.cells.forms import Forms
from slr_desktop.formats.reading.cells.sheet import Sheet
from slr_desktop.formats.reading.cells.spelling import BREAK, END, STORED
from slr_desktop.formats.reading.limits import check_shape
from slr_desktop.formats.reading.plan import EncodingError
from slr_desktop.formats.reading.sources.foreign import refuse_markup
from slr_desktop.formats.reading.sources.separators import find_separator
from slr_desktop.formats.reading.sources.splitting import split_lines, splitter
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.source import Note
from slr_desktop.model.threads import in_parallel

BLOCK = 2**20
CODE_PAGES = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp936": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
"""Those of Windows."""
_BINARY = "The file is binary, not a table of text, a workbook or Parquet."
_SAMPLE_LINES, _SAMPLE_BYTES = 300, 2**19
_SHORT_BYTES = 2**20
_LINES_IN_A_CELL = 100
_ROWS_AROUND = 10_000
"""Titles and notes do not count against the limit of rows."""


def read_source(
    source: Path | str, options: ReadOptions, progress: Progress, max_rows: int | None
) -> tuple[Sheet, bytes]:
    """The sheet, and the text itself if it is short."""
    encoding, is_whole = None, True
    if isinstance(source, str):
        data = source.encode(errors="replace")
    else:
        with source.open("rb") as file:
            data = file.read() if max_rows is None else _head(file, max_rows)
            is_whole = not file.read(1)
        encoding = options.encoding or _find_encoding(data)
        data = _as_utf8(data, encoding, is_whole)
    data = tidy_lines(data if is_whole else data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1])
    sheet = _sheet_of(data, options, progress)
    sheet.encoding, sheet.is_partial = encoding, not is_whole
    if encoding and not options.encoding and not encoding.startswith(("ascii", "utf")):
        page = _own_code_page()
        text = f"The text was read in the {CODE_PAGES[page]} encoding of Windows ({page})."
        sheet.notes.append(Note(text))
    return sheet, data if len(data) < _SHORT_BYTES else b""


def _head(file: BinaryIO, rows: int) -> bytes:
    data = file.read(_SAMPLE_BYTES)
    while data.count(b"\n") + data.count(b"\r") < 2 * rows and (more := file.read(len(data))):
        data += more
    return data


def _own_code_page() -> str:
    return own if (own := locale.getencoding()) in CODE_PAGES else "cp1252"


def _find_encoding(data: bytes) -> str:
    import chardet

    unicode = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
    encoding = chardet.detect(
        data,
        include_encodings=[*unicode, _own_code_page()],
        no_match_encoding=_own_code_page(),
        max_bytes=len(data) or 1,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise EncodingError(_BINARY)
    return encoding


def _as_utf8(data: bytes, encoding: str, is_whole: bool) -> bytes:
    if encoding == "ascii" and data.isascii():
        return data
    try:
        "".encode(encoding)
        text = codecs.getincrementaldecoder(encoding)().decode(data, is_whole)
    except UnicodeError as error:
        raise EncodingError(f"The file is binary, or not valid text in {encoding}.") from error
    except (LookupError, ValueError) as error:
        raise EncodingError(f"{encoding!r} is not a known text encoding.") from error
    return text.encode(errors="replace")


def tidy_lines(data: bytes) -> bytes:
    """With a line feed after each line, and without stray NULs and byte-order marks."""
    for stray in (
        b"\0",
        codecs.BOM_UTF8,
        b"\x1a",
        *(each.encode() for each in (STORED, END, BREAK)),
    ):
        if stray[:1] in data:
            data = data.replace(stray, b"")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") or not data else data + b"\n"


def _sheet_of(data: bytes, options: ReadOptions, progress: Progress) -> Sheet:
    start = data[: 2**16]
    if len(re.findall(rb"[\x02-\x08\x0e-\x19]", start)) > 2 + len(start) // 100:
        raise InputError(_BINARY)
    refuse_markup(start)
    sample = _sample(data, options)
    separator = options.separator or find_separator(sample)
    sheet, lines = Sheet([], Forms(), separator), splitter(separator, sample)

    def blocks_of(part: slice) -> list[Block]:
        return text_blocks(*lines.split(data[part]), sheet.forms)

    parts, rows = list(_parts(data)), 0
    for part, blocks in zip(parts, in_parallel(blocks_of, parts), strict=True):
        progress(part.stop / len(data))
        sheet.blocks += blocks
        rows += sum(block.codes.shape[1] for block in blocks)
        # The rows so far tell early whether the whole will be far too large.
        expected = max(rows, rows * len(data) // part.stop // 4)
        check_shape(expected - _ROWS_AROUND, min(len(block.codes) for block in blocks))
    return sheet


def _sample(data: bytes, options: ReadOptions) -> list[str]:
    """Some lines from where the table should be, past any long preamble."""
    skipped, start = max((options.header_row or options.first_row or 1) - 1, 0), 0
    for _ in range(skipped):
        if not (start := data.find(b"\n", start) + 1):
            return []
    stop = data.find(b"\n", start + _SAMPLE_BYTES) + 1 or len(data)
    lines = split_lines(data[start:stop].decode())[
        : options.last_row and options.last_row - skipped
    ]
    first = next((i for i, line in enumerate(lines) if re.match(r"(?!\s*#).*\d", line)), 0)
    return lines[max(first - _SAMPLE_LINES // 10, 0) :][:_SAMPLE_LINES]


def _parts(data: bytes) -> Iterator[slice]:
    """Whole rows, even where a quoted cell has line breaks."""
    start = 0
    while start < len(data):
        stop = data.find(b"\n", start + BLOCK) + 1 or len(data)
        if data.find(b'"', start, stop) >= 0:
            is_open = np.count_nonzero(np.frombuffer(data, np.uint8)[start:stop] == ord('"')) % 2
            for _ in range(_LINES_IN_A_CELL if is_open else 0):
                before, stop = stop, data.find(b"\n", stop) + 1 or len(data)
                if data.count(b'"', before, stop) % 2:
                    break
        yield slice(start, stop)
        start = stop
