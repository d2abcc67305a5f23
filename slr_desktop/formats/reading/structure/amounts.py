"""What a table's numbers add up to. They are held by column, then by row."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations

import numpy as np

from slr_desktop.formats.reading.cells.forms import Appearance
from slr_desktop.formats.reading.cells.sheet import Selection
from slr_desktop.formats.reading.structure.layout import Layout
from slr_desktop.model.table import NO_ROWS, Floats, Mask, Rows, as_rows

_COLUMNS_CHECKED = 6
_LONGEST_GROUP = 400
_STATISTICS: dict[str, Callable[[Floats], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "SD": lambda values: float(np.std(values, ddof=1)),
    "standard error": lambda values: np.std(values, ddof=1) / np.sqrt(len(values)),
}


def amounts(layout: Layout, rows: Rows) -> Floats:
    cells, start = Selection(layout.outline.sheet, rows), layout.outline.columns.start
    numbers = [
        column for column, appearance in layout.columns.items() if appearance <= Appearance.MEASURE
    ]
    found = [_on_one_scale(cells, start + column) for column in numbers[:_COLUMNS_CHECKED]]
    return np.reshape(found, (-1, len(rows)))


def _on_one_scale(cells: Selection, column: int) -> Floats:
    """Sums need 1,234 and 950 on one scale before the column has its rule."""
    values: Floats = cells.values(range(column, column + 1))[0]
    forms = cells.forms.all
    twofold = np.array([form.twofold and bool(form.mark) for form in forms])
    if twofold.any():
        codes = cells.codes(range(column, column + 1))[0]
        present = [forms[code] for code in np.flatnonzero(np.bincount(codes))]
        decimal = {form.mark for form in present if not form.twofold}
        is_grouping = (twofold & [form.mark not in decimal for form in forms])[codes]
        has_commas = "," in {form.mark for form in present}
        if has_commas or np.fmax.reduce(values[~is_grouping], initial=0) >= 100:
            values[is_grouping] *= 1000
    return values


def _last_place(values: Floats) -> Floats:
    """The size of each value's last digit: 0.01 for 7.25."""
    sizes = np.zeros(values.shape)
    for decimals in range(9, -1, -1):
        sizes[np.round(values, decimals) == values] = 10.0**-decimals
    return sizes


def tolerance(values: Floats, slack: float = 1e-9) -> Floats:
    """How far a statistic may be from each value, and still be printed as it. 0 shows nothing."""
    rounding = np.minimum(0.51 * _last_place(values), 0.02 * np.abs(values))
    return np.where(values == 0, np.nan, np.maximum(rounding, slack * np.abs(values)))


def _shows(values: Floats, found: list[float]) -> Mask:
    return np.abs(values - found) <= tolerance(values)


def has_more_decimals(columns: Floats) -> bool:
    """Whether the last row has, in some column."""
    sizes = np.where(np.isnan(columns[:, -100:]), np.inf, _last_place(columns[:, -100:]))
    return bool((sizes[:, -1] < sizes[:, :-1].min(axis=1)).any())


def statistics(foot: Floats, others: Floats) -> list[str]:
    """What each row of the foot is of the others, in all its numbers, until one is nothing."""
    names: list[str] = []
    known = [column[~np.isnan(column)] for column in others]
    for row in foot.T:
        filled = np.flatnonzero(~np.isnan(row))
        if len(filled) < 2 or any(len(known[column]) < 2 for column in filled):
            break
        fitting = (
            name
            for name, statistic in list(_STATISTICS.items())[: 4 if names else 2]
            if name not in names
            and _shows(row[filled], [statistic(known[column]) for column in filled]).all()
        )
        if (name := next(fitting, None)) is None:
            break
        names.append(name)
    return names


def is_their_line(row: Floats, others: Floats) -> bool:
    """Whether the row begins with the slope and intercept of one column against another."""
    row = row[~np.isnan(row)][:2]
    for x, y in permutations(others if len(row) == 2 else [], 2):
        if (both := ~np.isnan(x + y)).sum() > 2:
            x, y = x[both], y[both]
            slope = np.mean((x - x.mean()) * (y - y.mean())) / x.var()
            line = [slope, y.mean() - slope * x.mean()]
            if _shows(row, line).all() or _shows(row, line[::-1]).all():
                return True
    return False


def subtotals(columns: Floats) -> Rows:
    """The rows that cut the whole table into groups, each being its group's exact sum."""

    def are_sums(values: Floats, sums: Floats) -> Mask:
        hits = np.isclose(values, sums, rtol=1e-9, atol=0) & (values != 0)
        return np.asarray(hits.sum(axis=0) >= 2)

    places, start, count = list[int](), 0, columns.shape[1]
    total = np.zeros((len(columns), 1))
    while start < count:
        part = columns[:, start : start + _LONGEST_GROUP]
        sums = np.nancumsum(part, axis=1)
        if len(places) > 1 and are_sums(part[:, :1], total)[0]:
            size = 0
        elif len(sizes := np.flatnonzero(are_sums(part[:, 2:], sums[:, 1:-1])) + 2):
            total += sums[:, (size := int(sizes[0])) - 1, None]
        else:
            break
        places.append(start + size)
        start += size + 1
    # The last group may be unfinished.
    is_whole = len(places) > 1 and count - start <= max(places[0], start // 4)
    return as_rows(*places) if is_whole else NO_ROWS
