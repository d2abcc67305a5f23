"""A summary for each group, in order of first appearance. They merge as single summaries do."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np

from slr_desktop.model.errors import InputError
from slr_desktop.model.grouping import BLANK, MOST_GROUPS
from slr_desktop.model.numbers import value_text
from slr_desktop.model.points import Chunk, Points
from slr_desktop.model.summary import EMPTY, Summary, merge
from slr_desktop.model.table import Column, Floats, Kind, Rows, Where

GroupSums = dict[float, Summary]
_MOST_COLUMNS = 60
_SAMPLED_ROWS = 5000
_LOPSIDED = 0.9
"""A column with one value in more rows than this marks exceptions, and no groups."""
_BATCH = re.compile(r"(?i)batch|\blots?\b|^charge")


def summarise_groups(points: Points, where: Where, chunk: Chunk) -> GroupSums:
    """`chunk` holds the points `where`. Empty if there are neither groups nor seasons."""
    settings = points.settings
    if settings.season is None and settings.group_column is None:
        return {}
    keys = settings.season.of(chunk.x) if settings.season else points.keys(where)
    keys, (x, y, weights, status) = (
        keys[chunk.status == 0] if chunk.status.any() else keys,
        chunk.used(),
    )
    if not len(keys):
        return {}
    order = _sorting(keys)
    starts = np.flatnonzero(np.append(True, np.diff(keys[order]) != 0))
    _check_count(len(starts))
    x, y, weights = x[order], y[order], None if weights is None else weights[order]
    parts = map(slice, starts.tolist(), [*starts[1:].tolist(), len(keys)])
    return {
        float(keys[order[part.start]]): points.summarise(
            Chunk(x[part], y[part], None if weights is None else weights[part], status[part])
        )
        for part in sorted(parts, key=lambda part: order[part.start])
    }


@np.errstate(invalid="ignore")
def _sorting(keys: Floats) -> Rows:
    """numpy sorts small whole numbers in one pass."""
    small = keys.astype(np.uint16)
    return np.argsort(small if (small == keys).all() else keys, kind="stable")


def merge_groups(parts: Iterable[GroupSums]) -> GroupSums:
    merged: GroupSums = {}
    for part in parts:
        if not merged:
            merged = dict(part)
            continue
        for key, summary in part.items():
            merged[key] = merge(merged.get(key, EMPTY), summary)
    _check_count(len(merged))
    return merged


def _check_count(count: int) -> None:
    if count > MOST_GROUPS:
        raise InputError(
            f"There can be {MOST_GROUPS:,} groups, and that column has more different values."
        )


def likely_groups(rows: Points) -> list[int]:
    """The spare columns whose values repeat: those of text first, and the fewer the sooner."""
    found = []
    for index, column in enumerate(rows.table.columns[:_MOST_COLUMNS]):
        spread = column.values[:: len(column) // _SAMPLED_ROWS + 1]
        values = (
            spread
            if len(spread) == len(column)
            else np.append(column.values[:_SAMPLED_ROWS], spread)
        )
        sizes = np.unique(values, return_counts=True)[1]
        if index not in rows.settings.fitted_columns and 1 < len(sizes) < len(values):
            is_lopsided = sizes.max() > _LOPSIDED * len(values)
            found.append((column.kind is not Kind.TEXT, is_lopsided, len(sizes), index))
    return [index for *_, index in sorted(found)]


def batch_column(rows: Points) -> int | None:
    return next((i for i in likely_groups(rows) if _BATCH.search(rows.table.names[i])), None)


def group_name(column: Column, key: float) -> str:
    if key == BLANK:
        return "(blank)"
    if column.kind is Kind.TEXT:
        return column.labels[int(key)]
    return value_text(key, column.kind, column.style.period)
