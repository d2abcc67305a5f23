"""Choosing columns of a table that was read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from slr_desktop.formats.reading import Reading, lookup
from slr_desktop.formats.reading.cells.lexing import appearance_of
from slr_desktop.formats.reading.cells.spelling import shown
from slr_desktop.formats.subsets import same_value
from slr_desktop.model.errors import InputError
from slr_desktop.model.grouping import BLANK
from slr_desktop.model.preparation import Formula
from slr_desktop.model.settings import Settings, Weighting
from slr_desktop.model.source import Source
from slr_desktop.model.table import Column, Kind, Table

_COUNTED = re.compile(r"(.*?)(\d{1,2}|(?<=[ _.-])[A-La-l])\)?(\s*[(\[].*[)\]])?")
_SAYS_REPLICATE = re.compile(r"(?<![a-z])(?:rep|replicate|repeat|trial)(?![a-z])")
_MOST_REPLICATES = 12
_COMPARED_ROWS = 1000
_AGREEMENT = 0.15
"""Replicates differ within a row by less than this share of what the rows differ by."""


def listing(table: Table, indices: list[int]) -> str:
    return lookup.listing(table.names, indices)


def find_column(table: Table, wanted: str) -> int:
    return lookup.find_name(table.names, wanted)


def require_two_candidates(reading: Reading) -> None:
    if len(reading.candidates) > 1:
        return
    columns = reading.table.columns
    found = f"only {shown(columns[reading.candidates[0]].name)}" if reading.candidates else "none"
    text = f"A fit needs two columns of numbers or dates, and there is {found}."
    # A text with digits is the likeliest to have been meant as a value.
    texts = [(each.name, cell) for each in columns for cell in each.labels[:20]]
    texts.sort(key=lambda each: (not re.search(r"\d", each[1]), appearance_of(each[1]).is_value))
    for name, cell in texts[:1]:
        text += f" Column {shown(name)} was read as text, with cells such as {shown(cell)}."
    raise InputError(text)


def label_column(table: Table) -> int | None:
    """The column that names the points unless the user says otherwise: the first of text."""
    return next((i for i, column in enumerate(table.columns) if column.kind is Kind.TEXT), None)


def carried_over(
    settings: Settings, old: Table, new: Table, places: Mapping[int, int], pair: tuple[int, int]
) -> Settings:
    """The same choices for a table that was read again, given where its columns now stand.

    A column with a role that is gone, or holds another kind of value, is let go.
    """

    def place(index: int | None) -> int | None:
        return None if index is None else places.get(index)

    def kept(index: int | None) -> int | None:
        if index is None or (now := place(index)) is None:
            return None
        return now if old.columns[index].kind is new.columns[now].kind else None

    filters = (
        replace(
            each,
            column=now,
            values=tuple(
                same_value(old.columns[each.column], v, new.columns[now]) for v in each.values
            ),
        )
        for each in settings.filters
        if (now := kept(each.column)) is not None
    )
    groups, front = kept(settings.group_column), None
    if (
        groups is not None
        and settings.group_column is not None
        and settings.front not in (None, BLANK)
    ):
        front = same_value(
            old.columns[settings.group_column], settings.front or 0.0, new.columns[groups]
        )
    weights = kept(settings.weight_column)
    lost_weights = settings.weighting.needs_column and weights is None
    return replace(
        settings,
        x=pair[0],
        y=pair[1],
        weighting=Weighting.NONE if lost_weights else settings.weighting,
        weight_column=weights,
        x_sd_column=kept(settings.x_sd_column) if places.get(settings.x) == pair[0] else None,
        group_column=None if groups in pair else groups,
        front=front,
        season=settings.season if new.columns[pair[0]].kind is Kind.DATE else None,
        label_column=place(settings.label_column),
        caption_column=place(settings.caption_column),
        run=settings.run and settings.run.following(place),
        replicates=tuple(
            now for now in map(kept, settings.replicates) if now is not None and now not in pair
        ),
        formulas=tuple(filter(None, (each.following(places) for each in settings.formulas))),
        filters=tuple(filters),
    )


def with_computed(
    reading: Reading, old: Table, settings: Settings, places: Mapping[int, int]
) -> Reading:
    """With the earlier table's computed columns, as far as their sources are still there."""
    from slr_desktop.model.formulas.columns import in_order, recompute

    table, found, added = reading.table.view(), dict(places), list[Formula]()
    for formula in in_order(settings.formulas, old.names):
        name = old.columns[formula.column].name
        if (
            name.casefold() not in map(str.casefold, table.names)
            and set(formula.sources) <= found.keys()
        ):
            found[formula.column] = len(table.columns)
            table.columns.append(Column(name, np.full(len(table), np.nan)))
            added += filter(None, [formula.following(found)])
    recompute(table, added)
    return replace(
        reading, table=table, candidates=[*reading.candidates, *(e.column for e in added)]
    )


def replicate_columns(table: Table, y: int, x: int) -> list[int]:
    """y and the columns that differ from it in name only by a count, as Rep1 and Rep2 do."""

    def stem(index: int) -> str:
        found = _COUNTED.fullmatch(table.columns[index].name)
        is_number = table.columns[index].kind is Kind.NUMBER and index != x
        return f"{found[1]}\n{found[3]}".casefold() if found and is_number else ""

    if not (own := stem(y)):
        return [y]
    alike = [index for index in range(len(table.columns)) if stem(index) == own]
    counts = [
        found[2].upper() for i in alike if (found := _COUNTED.fullmatch(table.columns[i].name))
    ]
    is_counted = counts in (
        [str(n + 1) for n in range(len(alike))],
        list("ABCDEFGHIJKL"[: len(alike)]),
    )
    if not (1 < len(alike) <= _MOST_REPLICATES and is_counted):
        return [y]
    # Names alone could as well be Sensor 1 and Sensor 2, so the values must agree too.
    values = np.array([table.columns[index].values[:_COMPARED_ROWS] for index in alike])
    values = values[:, ~np.isnan(values).any(axis=0)]
    agree = values.size and values.std(axis=0).mean() < _AGREEMENT * values.mean(axis=0).std()
    return alike if agree or _SAYS_REPLICATE.search(own) else [y]


def places_in(new: Table, old: Table, source: Source | None) -> dict[int, int]:
    """Where each column of `old` stands in `new`. A renamed one goes by both its names."""
    names = [
        ((source and source.name_of(index)) or column.name, column.name)
        for index, column in enumerate(old.columns)
    ]
    return matched(names, new)


def matched(names: Sequence[Sequence[str]], table: Table) -> dict[int, int]:
    """By its earlier index, where each column stands in `table`. Each has its names, best first."""
    exact = {column.name: index for index, column in enumerate(table.columns)}
    alike = {name.casefold(): index for name, index in exact.items()}
    places = {}
    for index, known_as in enumerate(names):
        found = (exact.get(name, alike.get(name.casefold())) for name in known_as)
        if (place := next((each for each in found if each is not None), None)) is not None:
            places[index] = place
    taken, present = set(places.values()), list(exact)
    for index, known_as in enumerate(names):
        if index not in places:
            longer = {
                each for name in known_as for each in lookup.with_brackets(present, name)
            } - taken
            if len(longer) == 1:
                places[index] = longer.pop()
                taken.add(places[index])
    return places
