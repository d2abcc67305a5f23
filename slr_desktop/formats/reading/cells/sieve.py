"""Sets plain words aside in bulk, since remarks and identifiers have a shape for every cell."""

import re
from collections.abc import Sequence

import numpy as np

from slr_desktop.model.table import Rows

_WORTH_SIFTING = 5000
"""Fewer texts are looked at one by one sooner than polars is loaded."""


def may_match(texts: list[str], patterns: Sequence[str]) -> Rows:
    """The places of every text that one of the patterns matches whole, and of few others."""
    if len(texts) < _WORTH_SIFTING:
        return np.arange(len(texts))
    import polars as pl

    either = "|".join(f"(?:{_loosened(pattern)})" for pattern in patterns)
    return np.flatnonzero(pl.Series(texts, dtype=pl.String).str.contains(f"^(?:{either})$"))


def _loosened(pattern: str) -> str:
    """Without what polars' expressions lack, so it matches the same texts or more."""
    for lacking, looser in (
        (r"\(\?P<\w+>", "(?:"),
        (r"\(\?P=\w+\)", "."),
        (r"\(\?[=!][^)]*\)|\\b", ""),
    ):
        pattern = re.sub(lacking, looser, pattern)
    return pattern
