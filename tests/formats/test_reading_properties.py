"""Tables survive every dialect, and no input gives anything but a table or an InputError."""

import random
from datetime import datetime

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st

from slr_desktop.formats.reading.cells import sieve
from slr_desktop.formats.reading.cells.forms import WORD, Forms
from slr_desktop.formats.reading.cells.lexing import lex_texts

# Shrinking a failed round trip takes minutes.
QUICK = settings(
    phases=[Phase.generate], derandomize=True, database=None, deadline=None, max_examples=80
)
DECIMAL_COMMA = str.maketrans(".,", ",.")
DATE_FORMS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%SZ",
    "%d/%m/%Y %H:%M:%S",
    "%m/%d/%Y %I:%M:%S %p",
    "%d.%m.%Y %H:%M:%S",
    "%d %b %Y %H:%M:%S",
]
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
ROWS = st.lists(
    st.tuples(
        st.sampled_from(["Größe", "a b", 'say "hi"', "p, q; r", "µm at 5 €"]),
        st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)),
        FLOATS,
        st.none() | st.integers(-(10**11), 10**11).map(lambda cents: cents / 100),
    ),
    max_size=8,
)
# A day past 12 and a half show the date order and the decimal mark.
TELLING_ROW = ("first", datetime(2024, 1, 31), 0.5, 1.5)
NUMERALS = (
    "1|12|2024|03|1,234.5|5e-3|-|.|/|:|, | | |(|)|$|€|%|*|†|<|≥|#|//|±|x10^|+01:00|２|−|\u00a0"
)
WORDS = (
    "T|Z|⁻³|pm|Jan|März|Mon|th|Q|m|mg/L|µg|kr.|n/a|ND|total|Mean|all|Итого|ditto|”|---|a|b|\t|\n|İ"
)
PIECES = f"{NUMERALS}|{WORDS}".split("|")


def test_setting_words_aside_in_bulk_changes_no_cell(monkeypatch):
    pick = random.Random(5)
    texts = ["".join(pick.choices(PIECES, k=pick.randint(0, 6))) for _ in range(40_000)]
    texts += [datetime(2024, 3, 17, 15, 4, 5).strftime(form) for form in DATE_FORMS]

    def read(worth_sifting):
        monkeypatch.setattr(sieve, "_WORTH_SIFTING", worth_sifting)
        forms = Forms()
        cells = lex_texts(texts, forms)
        every = forms.all
        return [every[code] for code in cells.codes], cells.values

    (sifted, sifted_values), (each, values) = read(0), read(10**9)
    assert 10_000 < each.count(WORD) < 35_000
    assert sifted == each
    np.testing.assert_array_equal(sifted_values, values)
