"""What the forms of a column's cells say together: its kind, its unit and its decimal mark."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from slr_desktop.formats.reading.cells.forms import Appearance, Form
from slr_desktop.formats.reading.cells.sheet import Tally
from slr_desktop.formats.reading.cells.spelling import (
    SCALES,
    is_currency,
    is_footnote_letter,
    unit_key,
)
from slr_desktop.model.table import Kind, Period

# A few cells that fit only the rival reading are typos; more than one in this many are a conflict.
TYPO_RARITY = 10


class Possibilities(NamedTuple):
    """Which decimal marks or date orders could be the column's, by its own cells."""

    ways: tuple[str, ...]
    matters: bool = True
    """False if every way gives the same values."""
    conflict: bool = False
    """The cells disagree with each other, so nothing but the user can settle it."""

    @property
    def shown(self) -> str | None:
        return self.ways[0] if self.matters and len(self.ways) == 1 else None


def is_number(form: Form) -> bool:
    return form.appearance in (Appearance.NUMBER, Appearance.MEASURE)


class Census:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.forms = [form for form, _ in tally]
        self.filled = self.count(
            lambda form: form.appearance >= Appearance.WORD or form.appearance is Appearance.BOUND
        )
        self.bounds = self.count(lambda form: form.appearance is Appearance.BOUND)
        self.dittos = self.count(lambda form: form.appearance is Appearance.DITTO)
        self.uncalculated = self.count(lambda form: form.uncalculated)

    def count(self, test: Callable[[Form], object]) -> int:
        return sum(count for form, count in self._tally if test(form))

    @cached_property
    def unit(self) -> str:
        """A currency on any of the numbers, or a unit on most of them."""
        written, keys = Counter[str](), Counter[str]()
        for form, count in self._tally:
            if is_number(form):
                written[form.unit] += count
                keys[unit_key(form.unit)] += count
        units = [unit for unit, _ in written.most_common() if unit]
        unit = max(units, key=lambda unit: keys[unit_key(unit)], default="")
        return unit if is_currency(unit) or 2 * keys[unit_key(unit)] > keys.total() else ""

    def is_flagged(self, form: Form) -> bool:
        has_no_unit = not self.unit or is_currency(self.unit) or is_footnote_letter(self.unit)
        return form.flagged or (
            has_no_unit and is_footnote_letter(form.unit) and form.unit != self.unit
        )

    def takes_as_number(self, form: Form) -> bool:
        """Units are never converted, so a number in another unit has no value."""
        if not form.unit:
            return is_number(form) and self.unit not in SCALES
        return unit_key(form.unit) == unit_key(self.unit) or self.is_flagged(
            form._replace(flagged=False)
        )

    @cached_property
    def kinds(self) -> dict[Kind, int]:
        """How many cells each kind of column would read; the first of equals is the likeliest."""
        return {
            Kind.NUMBER: self.count(lambda f: self.takes_as_number(f) if f.unit else is_number(f)),
            Kind.DATE: self.count(lambda form: form.appearance is Appearance.DATE),
            Kind.TIME: self.count(lambda form: form.appearance is Appearance.TIME),
        }

    @cached_property
    def kind(self) -> Kind:
        counts = dict(self.kinds)
        if counts[Kind.NUMBER]:
            counts[Kind.NUMBER] += self.bounds
        kind = max(counts, key=counts.__getitem__)
        return kind if 2 * counts[kind] >= self.filled else Kind.TEXT

    @cached_property
    def period(self) -> Period:
        periods = {form.period for form in self.forms if form.appearance is Appearance.DATE}
        return next((period for period in Period if period in periods), Period.DAY)

    @cached_property
    def marks(self) -> Possibilities:
        sure = {".": 0, ",": 0}
        for form, count in self._tally:
            if form.mark and not form.twofold:
                sure[form.mark] += count
        best, rival = sorted(sure, key=sure.__getitem__, reverse=True)
        twofold = [form for form in self.forms if form.twofold and form.mark]
        if not twofold:
            is_open = sure[best] == sure[rival] > 0
        else:
            # One stray 2,5 must not turn a long column of 1.234 into thousands.
            is_lone = sure[best] * TYPO_RARITY < self.count(
                lambda form: form.twofold and form.mark == rival
            ) and not any(form.grouped for form in self.forms)
            is_open = is_lone or sure[rival] * TYPO_RARITY >= sure[best]
        matters = bool(twofold or sure[best])
        return Possibilities(
            (".", ",") if is_open else (best,), matters, is_open and sure[best] > 0
        )
