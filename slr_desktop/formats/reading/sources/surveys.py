"""What calamine does not tell of a sheet: hidden rows, formulas, far-away cells.

calamine gives every cell up to the farthest one a place in memory, and a failed allocation there
is fatal. So a workbook is surveyed first, and its stray cells are taken out.
"""

from __future__ import annotations

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from posixpath import join, normpath
from xml.etree.ElementTree import fromstring
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np

from slr_desktop.formats.reading.limits import MAX_SHEET_CELLS, LimitError, check_bytes, check_shape
from slr_desktop.model.errors import InputError, Progress
from slr_desktop.model.table import Mask, Rows

LOCKED = "The workbook is password-protected. Save a copy without the password."
_ROOMY_CELLS = 2_000_000
"""So many places in memory cost little, filled or not."""
_WIDE_GAPS = 1000, 50
"""In rows and in columns."""
_SUMMING = (
    rb"(?:of:=)?(?:ROUND\()?(?:_xlfn\.)?(?:SUM|SUBTOTAL|AVERAGE|MEDIAN|STDEV|VAR|MIN|MAX|COUNT|SLOPE"
    rb"|INTERCEPT|RSQ|CORREL|LINEST|STEYX)[A-Z.]*\((?:\d+[,;])?"
    rb"(?:\[\.)?\$?([A-Z]+)\$?(\d+):\.?\$?[A-Z]+\$?(\d+)"
)
"""A statistic of a range in the same sheet, as xlsx or ods writes it."""

Place = tuple[int, int]
"""A row and a column, from 0."""


@dataclass
class Survey:
    hidden: list[int] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    uncalculated: list[Place] = field(default_factory=list)
    strays: list[Place] = field(default_factory=list)
    summing: list[tuple[int, ...]] = field(default_factory=list)

    def add_formula(self, place: Place, text: bytes, written_at: Place) -> None:
        """A formula that was copied from another cell has moved its range along."""
        if found := re.match(_SUMMING, text):
            down, right = place[0] - written_at[0], place[1] - written_at[1]
            (top, column), bottom = _place(found[1], found[2]), int(found[3]) - 1
            if not top <= written_at[0] <= bottom:
                self.summing.append((*place, top + down, bottom + down, column + right))


Surveys = defaultdict[str, Survey]
"""By the sheet's name."""


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letter = column // 26 - 1, column % 26
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def survey_archive(data: bytes, progress: Progress) -> tuple[bytes, Surveys]:
    """Of an xlsx or ods file, which comes back without its stray cells."""
    surveys, changed = Surveys(Survey), dict[str, bytes | None]()
    with ZipFile(io.BytesIO(data)) as archive:
        members, names = archive.infolist(), archive.namelist()
        check_bytes(sum(member.file_size for member in members), "unpacked")
        manifest = (
            archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in names else b""
        )
        if any(member.flag_bits & 1 for member in members) or b"encryption-data" in manifest:
            raise InputError(LOCKED)
        if "content.xml" in names:
            changed["content.xml"] = _OdsSurveyor(surveys, progress).run(
                archive.read("content.xml")
            )
        elif "xl/workbook.xml" in names:
            book = archive.read("xl/workbook.xml")
            links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            targets = {
                link.get("Id"): normpath(join("/xl", link.get("Target", ""))) for link in links
            }
            for sheet in fromstring(book).iterfind(".//{*}sheet"):
                progress(0.0)
                link = next(value for key, value in sheet.items() if key.endswith("}id"))
                if (part := targets[link][1:]) in names:
                    survey = surveys[sheet.get("name", "")]
                    changed[part] = _survey_xlsx(
                        archive.read(part), survey, b"fullCalcOnLoad" in book
                    )
        if not any(survey.strays for survey in surveys.values()):
            return data, surveys
        with ZipFile(copy := io.BytesIO(), "w") as cleared:
            for name in names:
                cleared.writestr(name, changed.get(name) or archive.read(name))
    return copy.getvalue(), surveys


def survey_xls(data: bytes) -> Surveys:
    import xlrd

    surveys = Surveys(Survey)
    options = {"formatting_info": True, "ragged_rows": True, "logfile": io.StringIO()}
    for sheet in xlrd.open_workbook(file_contents=data, **options).sheets():
        surveys[sheet.name].hidden = [
            row for row, facts in sheet.rowinfo_map.items() if facts.hidden
        ]
    return surveys


def _is_sparse(rows: int, columns: int, filled: int) -> bool:
    return rows * columns > max(_ROOMY_CELLS, 20 * filled)


def _strays(rows: Rows, columns: Rows) -> Mask:
    """Of a sheet's filled cells, the few past a wide gap, if they would cost much memory."""
    far = np.zeros(len(rows), bool)
    if len(rows) and _is_sparse(rows.max() + 1, columns.max() + 1, len(rows)):
        for places, gap in zip((rows, columns), _WIDE_GAPS, strict=True):
            ordered = np.sort(places)
            gaps = np.flatnonzero(np.diff(ordered) > gap)
            far |= places > min(ordered[gaps[2 * (gaps + 1) >= len(places)]], default=ordered[-1])
        rows, columns = rows[~far], columns[~far]
        if len(rows) and _is_sparse((rows.max() + 1) // 8, columns.max() + 1, len(rows)):
            corner = cell_name(int(rows.max()), int(columns.max()))
            raise LimitError(
                f"A sheet's few cells reach as far as {corner}. Copy the table to a new workbook."
            )
    check_shape(rows.max(initial=0) + 1, columns.max(initial=0) + 1, MAX_SHEET_CELLS)
    return far


def _place(letters: bytes, row: bytes) -> Place:
    column = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(row) - 1, column - 1


def _survey_xlsx(xml: bytes, survey: Survey, is_stale: bool) -> bytes | None:
    """By patterns, since parsing the XML in Python would take several times the whole reading."""
    found = re.search(rb"<(\w+:)?sheetData", xml)
    prefix = (found and found[1]) or b""

    def pattern(text: bytes) -> re.Pattern[bytes]:
        return re.compile(re.sub(rb"(</?)(?=[a-z])", rb"\g<1>" + prefix, text), re.DOTALL)

    if b"hidden=" in xml:
        rows = pattern(rb"""<row (?=[^>]*hidden=["'][1t])[^>]*?\br=["'](\d+)""").findall(xml)
        survey.hidden = [int(row) - 1 for row in rows]
    cell = rb"""<c (?=[^>]*?\br=["']([A-Z]+)(\d+))([^>]*)(?<!/)>"""
    if pattern(rb"<f[ >]").search(xml):
        formula = rb"""\s*<f\b(?:[^>]*?\bsi=["'](\d+))?(?:[^>]*/>|[^>]*>(.*?)</f>)"""
        formulas = pattern(cell + formula + rb"\s*(?:<v>([^<]*))?").findall(xml)
        shared: dict[bytes, tuple[bytes, Place]] = {}
        for letters, row, _, key, text, _ in formulas:
            if b":" in text:
                shared[key] = text, _place(letters, row)
            if b":" in text or (key and key in shared):
                survey.add_formula(_place(letters, row), *shared[key])
        # A program that cannot calculate may store 0 for all, and ask for a calculation on opening.
        lacking = (b"", b"0") if is_stale and {f[-1] for f in formulas} <= {b"", b"0"} else (b"",)
        survey.uncalculated = [
            _place(letters, row)
            for letters, row, attributes, _, _, result in formulas
            if result in lacking and b'"str"' not in attributes
        ]
    last_row = pattern(rb"""<row [^>]*?\br=["'](\d+)""").match(xml, xml.rfind(b"<%srow " % prefix))
    far_columns = set(re.findall(rb""" r=["']([A-Z]{2,3})\d""", xml))
    height = int(last_row[1]) if last_row else 0
    width = max((_place(letters, b"1")[1] + 1 for letters in far_columns), default=26)
    if not _is_sparse(height, width, xml.count(b"</%sc>" % prefix)):
        check_shape(height, width, MAX_SHEET_CELLS)
        return None
    filled = pattern(cell + rb".*?</c>")
    places = np.array([_place(*each[:2]) for each in filled.findall(xml)], np.intp).reshape(-1, 2)
    far = _strays(*places.T)
    survey.strays, verdicts = [(row, column) for row, column in places[far].tolist()], iter(far)
    return filled.sub(lambda each: b"" if next(verdicts) else each[0], xml)


class _OdsSurveyor:
    """An ods file stores a repeated row or cell once, so only a walk finds the places."""

    _CELL = rb"(?s)<table:(?:covered-)?table-cell\b(?:[^>]*/>|.*?</table:(?:covered-)?table-cell>)"

    def __init__(self, surveys: Surveys, progress: Progress) -> None:
        self._surveys, self._progress = surveys, progress
        self._survey = Survey()
        self._parser = expat.ParserCreate()
        self._rows, self._column = range(0), 0
        self._filled: list[tuple[int, int, int]] = []
        """Each cell's last row and column, and where it stands in the XML."""
        self._stray_starts: list[int] = []

    def run(self, xml: bytes) -> bytes:
        self._parser.StartElementHandler = self._take
        for start in range(0, len(xml), 2**20):
            self._progress(0.0)
            self._parser.Parse(xml[start : start + 2**20])
        self._end_sheet()
        parts, done = [], 0
        for start in self._stray_starts:
            if cell := re.compile(self._CELL).match(xml, start):
                parts += [xml[done:start], b"<table:table-cell/>"]
                done = cell.end()
        return b"".join([*parts, xml[done:]])

    def _take(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return int(attributes.get(f"table:number-{name}", 1))

        if tag in ("table:table-cell", "table:covered-table-cell"):
            place = self._rows.start, self._column
            self._column += count("columns-repeated")
            if "office:value-type" in attributes:
                check_shape(len(self._rows), count("columns-repeated"), MAX_SHEET_CELLS)
                at = self._parser.CurrentByteIndex
                self._filled.append((self._rows.stop - 1, self._column - 1, at))
            elif "table:formula" in attributes and "calcext:value-type" not in attributes:
                self._survey.uncalculated.append(place)
            if ":." in (formula := attributes.get("table:formula", "")):
                self._survey.add_formula(place, formula.encode(), place)
            if count("rows-spanned") > 1:
                self._survey.merged.append(
                    (place, (place[0] + count("rows-spanned") - 1, place[1]))
                )
        elif tag == "table:table-row":
            self._rows = range(self._rows.stop, self._rows.stop + count("rows-repeated"))
            self._column = 0
            if attributes.get("table:visibility", "visible") != "visible":
                self._survey.hidden += self._rows[: 2**20]
        elif tag == "table:table":
            self._end_sheet()
            self._survey = self._surveys[attributes.get("table:name", "")]

    def _end_sheet(self) -> None:
        rows, columns, starts = np.array(self._filled, np.intp).reshape(-1, 3).T
        far = _strays(rows, columns)
        self._survey.strays = list(zip(rows[far].tolist(), columns[far].tolist(), strict=True))
        self._stray_starts += starts[far].tolist()
        self._rows, self._filled = range(0), []
