"""Finds the columns that hold standard deviations, by their headings."""

import re
from typing import Any

from slr_desktop.model.settings import Settings, Weighting
from slr_desktop.model.table import Kind, Table
from slr_desktop.model.units import split_unit

_SD = r"(?:sd?|sigma|σ|u|d|Δ|e|err(?:or)?|unc(?:ertainty)?|std ?dev|±)"


def likely_sds(table: Table, settings: Settings) -> dict[str, Any]:
    """The settings for x's and y's standard deviations, where headings tell and none are chosen."""

    def of(index: int, letter: str) -> int | None:
        own = re.escape(split_unit(table.names[index])[0])
        name = rf"(?:{own}|{letter})"
        heading = re.compile(rf"(?i){_SD}[ _(]*(?:of )?{name}\)?|{name}[ _]*{_SD}")
        named = (i for i, each in enumerate(table.names) if heading.fullmatch(split_unit(each)[0]))
        beside = [
            i
            for i in (index + 1,)
            if i < len(table.names) and re.fullmatch(rf"(?i){_SD}\W*\d*\)?", table.names[i])
        ]
        found = (i for i in (*named, *beside) if i not in (settings.x, *settings.y_columns))
        return next((i for i in found if table.columns[i].kind is Kind.NUMBER), None)

    changes: dict[str, Any] = {}
    if settings.x_sd_column is None:
        changes["x_sd_column"] = of(settings.x, "x")
    if settings.weighting is not Weighting.SD and (column := of(settings.y, "y")) is not None:
        changes |= {"weighting": Weighting.SD, "weight_column": column}
    return changes
