"""Tables survive every dialect, and no input gives anything but a table or an InputError."""

import csv
import io
from contextlib import suppress
from datetime import datetime

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from slr_desktop.formats.reading import read_cells, read_values, split_block
from slr_desktop.formats.reading.reader import read_table
from slr_desktop.model.errors import InputError
from slr_desktop.model.read_options import ReadOptions
from slr_desktop.model.table import Column, Kind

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
PIECES = [*"0123456789,,;\t\n\n\r \"'.:-/#()%$€e\0x", "NA", "Total", "Jan", " to ", "..", " step "]
SOUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("dialects") / "table.txt"


def as_text(rows, separator, quoting):
    if separator == " ":
        widths = [max(map(len, cells)) + 2 for cells in zip(*rows, strict=True)]
        return "".join("".join(map(str.ljust, row, widths)) + "\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    return text.getvalue()


@QUICK
@given(
    rows=ROWS,
    separator=st.sampled_from(",;\t| "),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    decimal_comma=st.booleans(),
    money=st.sampled_from(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €"]),
    date_form=st.sampled_from(DATE_FORMS),
    above=st.sampled_from(["", "A title\n\n", "# made 2024-01-01\n"]),
    below=st.sampled_from(["", "\n", "\nSource: our own survey\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_round_trip(
    path,
    rows,
    separator,
    quoting,
    decimal_comma,
    money,
    date_form,
    above,
    below,
    line_end,
    encoding,
):
    def number(text):
        return text.translate(DECIMAL_COMMA) if decimal_comma else text

    rows = [(name, when.replace(microsecond=0), x, y) for name, when, x, y in [*rows, TELLING_ROW]]
    names = ["Name", "When", "Größe (m²)", "Price"]
    cells = [
        [
            name,
            f"{when:{date_form}}",
            number(repr(x)),
            "NA" if y is None else number(money.format(y)),
        ]
        for name, when, x, y in rows
    ]
    text = above + as_text([names, *cells], separator, quoting) + below
    path.write_bytes(text.replace("\n", line_end).encode(encoding))

    columns = read_table(path).table.columns
    assert [column.name for column in columns] == names
    labels, moments, xs, ys = zip(*rows, strict=True)
    assert tuple(columns[0].labels[int(code)] for code in columns[0].values) == labels
    assert tuple(columns[1].values.astype("datetime64[s]").tolist()) == moments
    assert tuple(columns[2].values.tolist()) == xs
    np.testing.assert_array_equal(columns[3].values, np.array(ys, float))
    for column in columns:
        assert (column.values.flags.writeable, column.values.flags.c_contiguous) == (True, True)
    assert not np.shares_memory(columns[2].values, columns[3].values)


@QUICK
@given(st.lists(FLOATS, min_size=1, max_size=5))
def test_typed_numbers_are_exact(values):
    like = Column("x", np.zeros(1))
    assert read_values(", ".join(map(repr, values)), like).tolist() == values


@QUICK
@given(
    data=st.binary(max_size=60) | SOUP.map(str.encode),
    options=st.builds(
        ReadOptions,
        header_row=st.none() | st.integers(0, 2),
        first_row=st.none() | st.integers(3, 4),
        last_row=st.none() | st.integers(4, 6),
        series=st.sampled_from([None, None, "rows"]),
        separator=st.sampled_from([None, None, ",", " "]),
    ),
)
def test_any_file_gives_a_sound_table_or_a_refusal(path, data, options):
    path.write_bytes(data)
    try:
        table = read_table(path, options).table
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len({column.name.casefold() for column in table.columns}) == len(table.columns)
        assert not any(np.isinf(column.values).any() for column in table.columns)


@QUICK
@given(SOUP, st.sampled_from(Kind))
def test_any_typing_gives_values_or_a_refusal(text, kind):
    like = Column("x", np.zeros(1), kind)
    assert len({len(row) for row in split_block(text)}) <= 1
    with suppress(InputError):
        assert len(read_cells([text], like)) == 1
    with suppress(InputError):
        assert np.isfinite(read_values(text, like)).all()
