"""The result as a JSON file: what `slr fit --json` prints, and the data if they are wanted."""

from collections.abc import Iterator
from typing import BinaryIO

import polars as pl

from slr_desktop.formats.exports import series
from slr_desktop.formats.exports.exported_fit import ExportedFit
from slr_desktop.formats.exports.listings import Listing
from slr_desktop.formats.exports.record import json_with_list, result_record
from slr_desktop.model.errors import Progress
from slr_desktop.model.table import Column, Kind
from slr_desktop.model.text.equation import equation_text


def write_json(
    file: BinaryIO, exported: ExportedFit, data: Listing | None, progress: Progress
) -> None:
    record = result_record(exported) | {"equation": equation_text(exported.fit, full=True)}
    parts = None if data is None else _frames(data, progress)
    file.writelines(piece.encode() for piece in json_with_list(record, "data", parts))


def _frames(data: Listing, progress: Progress) -> Iterator[pl.DataFrame]:
    for block in data.blocks(progress):
        yield pl.DataFrame(dict(zip(data.header, map(_values, block), strict=True)))


def _values(column: Column) -> pl.Series:
    if column.kind is Kind.TEXT:
        return series.labels(column, str)
    return (series.dates if column.kind is Kind.DATE else series.numbers)(column.values)
