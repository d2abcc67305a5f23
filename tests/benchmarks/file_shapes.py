"""Seeded, made-up text files of the shapes that people open, and how pandas reads each."""

from hashlib import md5
from typing import NamedTuple
from uuid import UUID

import numpy as np


class FileShape(NamedTuple):
    rows: int
    columns: int
    """Besides x and y."""
    x: str = "number"
    y: str = "number"
    others: str = "number"
    decimal: str = "."

    @property
    def pandas_read(self):
        """The code that a pandas user would write to get `table.x` and `table.y` as numbers."""
        options = ", sep=';', decimal=','" if self.decimal == "," else ""
        steps = [f"table = pandas.read_csv(path{options})"]
        if self.y == "currency":
            steps.append("table['y'] = table.y.str.replace('[$,]', '', regex=True).astype(float)")
        if self.x in DATE_FORMATS:
            dates = f"pandas.to_datetime(table.x, format={DATE_FORMATS[self.x]!r})"
            steps.append(f"table['x'] = {dates}.astype('int64')")
        return "; ".join(steps)


DATE_FORMATS = {"timestamp": "%Y-%m-%d %H:%M:%S", "day": "%d/%m/%Y"}
FILE_SHAPES = {
    "20 rows": FileShape(20, 0),
    "1 million rows": FileShape(1_000_000, 0),
    "1 million rows, decimal commas": FileShape(1_000_000, 0, decimal=","),
    "1 million rows, labels": FileShape(1_000_000, 1, others="label"),
    "1 million rows, identifiers": FileShape(1_000_000, 1, others="identifier"),
    "1 million rows, currency": FileShape(1_000_000, 0, y="currency"),
    "1 million rows, timestamps": FileShape(1_000_000, 0, x="timestamp"),
    "1 million rows, days first": FileShape(1_000_000, 0, x="day"),
    "10,000 rows by 300 columns": FileShape(10_000, 298),
    "200 rows by 5,000 columns": FileShape(200, 4998),
    "200 rows by 5,000 columns, decimal commas": FileShape(200, 4998, decimal=","),
    "200 rows by 5,000 columns, labels": FileShape(200, 4998, others="label"),
}


def _cells(kind, values, decimal):
    import polars as pl

    if kind in DATE_FORMATS:
        moments = (1.2e12 + values * 5e9).astype("datetime64[ms]")
        return pl.Series(moments).dt.strftime(DATE_FORMATS[kind]).to_list()
    if kind == "label":
        return [f"site {'ABCDEFGH'[int(value) % 8]}{int(value * 7) % 60}" for value in values]
    if kind == "identifier":
        return [str(UUID(bytes=md5(value.tobytes()).digest())) for value in values]
    if kind == "currency":
        return [f'"${100 * value:,.2f}"' for value in values]
    return [f"{value:.4f}".replace(".", decimal) for value in values]


def write_shape(path, shape, seed=1):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 100, shape.rows)
    columns = {"x": (shape.x, x), "y": (shape.y, 2 * x + random.normal(60, 12, shape.rows))}
    for index in range(shape.columns):
        columns[f"v{index}"] = shape.others, random.uniform(0, 100, shape.rows)
    cells = [_cells(kind, values, shape.decimal) for kind, values in columns.values()]
    separator = ";" if shape.decimal == "," else ","
    lines = map(separator.join, [columns, *zip(*cells, strict=True)])
    path.write_text("\n".join(lines) + "\n")
    return path
