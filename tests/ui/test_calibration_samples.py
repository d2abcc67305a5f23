"""What may be typed or pasted as samples."""

import numpy as np
import pytest

from slr_desktop.formats.samples import read_samples
from slr_desktop.model.errors import InputError
from slr_desktop.model.table import Column, Kind, Style

SIGNAL = Column("Signal", np.zeros(1))
WELL = [("well", (5000, 5100), 10), ("tap", (2600,), 1)]


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        (" \n", []),
        ("4.1", [("", (4.1,), 1)]),
        ("4.1 4.3, -4.2", [("", (4.1, 4.3, -4.2), 1)]),
        ("4.1\t4.3\n", [("", (4.1, 4.3), 1)]),
        ("4.1\n4.1\n", [("", (4.1,), 1), ("", (4.1,), 1)]),
        ("Signal\n4.1\n", [("", (4.1,), 1)]),
        ("well\t5000\t10\ntap\t2600\t\nwell\t5100\t10", WELL),
        ("Sample,A260,Dilution\r\nwell,5000,10x\r\nwell,5100,10\r\n\r\ntap,2600", WELL),
        ("well; 5000; 10\nwell; 5100; 10\ntap; 2600", WELL),
        ("well    5000    10\nwell, 5100, ×10\ntap 2600", WELL),
        ("Sample 1, 50", [("Sample 1", (50,), 1)]),
        ("3B\t50\t2", [("3B", (50,), 2)]),
        ('"a, b",50', [("a, b", (50,), 1)]),
        ("101\t5\n102\t6", [("101", (5,), 1), ("102", (6,), 1)]),
        ("name\treading\n1.1\t5", [("1.1", (5,), 1)]),
        (
            "Sample\tRep 1\tRep 2\nA\t0.215\t0.219\nB\t\t3",
            [("A", (0.215, 0.219), 1), ("B", (3,), 1)],
        ),
        ("Sample\tDilution\tAbsorbance\nA\t10\t0.215", [("A", (0.215,), 10)]),
        ("Tube,Abs 1,Abs 2,DF\n7,4,5,2", [("7", (4, 5), 2)]),
        ("ID\tRep 1\tRep 2\tMean\nA\t4\t5\t4.5", [("A", (4, 5), 1)]),
        ("Rep 1\tRep 2\n4\t5\n6\t7", [("", (4, 5), 1), ("", (6, 7), 1)]),
        ("Sample\t1\t2\nA\t4\t5", [("A", (4, 5), 1)]),
        ("a\t9\t1:10", [("a", (9,), 10)]),
        ("a\t9\t10x", [("a", (9,), 10)]),
        ("a\t5\t2\na\t1\t10", [("a", (5,), 2), ("a", (1,), 10)]),
    ],
)
def test_samples_are_read(text, samples):
    assert list(read_samples(text, SIGNAL)) == samples


def test_readings_are_written_as_their_column_is():
    commas = Column("y", np.zeros(1), style=Style(decimal=","))
    assert read_samples("a;4,5;2,5\nb 4,25", commas) == (("a", (4.5,), 2.5), ("b", (4.25,), 1))
    dates = Column("y", np.zeros(1), Kind.DATE)
    assert read_samples("a, 1970-01-02", dates) == (("a", (86_400,), 1),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tap\tlost\nwell\t5", r"Line 1 \(tap\): “lost” is not a number"),
        ("well\t5\n\ntap\t", r"Line 3 \(tap\): no reading"),
        ("well\t5\t0", "dilution is a factor"),
        ("well\t5\t2:3", "dilution is a factor"),
        ("well\t5\t6\t7", "4 cells"),
        ("A\t0.215\t0.219", "replicate or a dilution"),
        ("A\t5000\t5100\nB\t20\t50", "replicate or a dilution"),
        ("A\t10\t0.215", "replicate or a dilution"),
        ("Sample\tMass\tArea\nA\t4\t5", "which column"),
        ("Well 3 50", "comma"),
        ("4.1\t4.3\n5.0\t5.1", "looks like a reading"),
        ("1 to 10", "range"),
        ("4.1 oops 3", "oops"),
        pytest.param("5\n" * 2001, "at most", id="too-many"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_samples(text, SIGNAL)


def test_one_bad_line_leaves_the_others():
    skipped = []
    samples = read_samples("A, OVER\nB, 5\nC, 1, 2, 3\n7", SIGNAL, skipped)
    assert samples == (("B", (5,), 1), ("line 4", (7,), 1))
    assert skipped[0] == "Line 1 (A): “OVER” is not a number."
    assert [message[:6] for message in skipped] == ["Line 1", "Line 3"]


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("Well A: 301, 305", [("Well A", (301, 305), 1)]),
        ("Well A:301 305 303", [("Well A", (301, 305, 303), 1)]),
        ("Well 3: 301", [("Well 3", (301,), 1)]),
        ("1: 4.1; 4.3\n2: 5", [("1", (4.1, 4.3), 1), ("2", (5,), 1)]),
        ("A: 1.1, 1.2, 1.3\nB, 7\nA: 1.4", [("A", (1.1, 1.2, 1.3, 1.4), 1), ("B", (7,), 1)]),
        ("A: 301, 305, 10x\nB: 46 (1:5)", [("A", (301, 305), 10), ("B", (46,), 5)]),
        ("A:\t301\t305", [("A", (301, 305), 1)]),
        ("Plate 1: Well A: 301, 305", [("Plate 1: Well A", (301, 305), 1)]),
        ("12:30: 301, 305", [("12:30", (301, 305), 1)]),
        ("Run 12:30, 305", [("Run 12:30", (305,), 1)]),
        ('"Lot: 301", 305', [("Lot: 301", (305,), 1)]),
        ("Plate 1: A3\t305", [("Plate 1: A3", (305,), 1)]),
        ("Sample\tSignal\nLot: 301\t305", [("Lot: 301", (305,), 1)]),
        ("Well 3, 3.1", [("Well 3", (3.1,), 1)]),
    ],
)
def test_a_colon_ends_a_name(text, samples):
    assert list(read_samples(text, SIGNAL)) == samples


def test_a_times_colon_does_not_end_a_name():
    times = Column("Lap", np.array([700.0, 800.0]), Kind.TIME)
    (bare,) = read_samples("12:30, 12:35", times)
    assert (bare.name, len(bare.readings)) == ("", 2)
    for text in ("Ann: 12:30, 12:35", "Ann:12:30 12:35"):
        assert read_samples(text, times) == (("Ann", bare.readings, 1),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Well A: 301, 10", "replicate or a dilution"),
        ("Day: 7, 0.53", "replicate or part of the name"),
        ("Well 3:301, 305", "could end the name"),
        ("Well A: 301\t305", "a name and a reading"),
        ("Well A: OVER, 305", "“OVER” is not a number"),
        ("A: 301, 305; B: 200, 202", "own line"),
        ("Well A:", "no reading"),
        ("Well A 301, 305", "reading or part of the name"),
        ("Well A = 301, 305", "reading or part of the name"),
    ],
)
def test_an_unclear_end_of_a_name_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_samples(text, SIGNAL)


@pytest.mark.parametrize("key", ["Backspace", "7"])
def test_samples_that_were_deleted_or_typed_over_come_back(user, key):
    user.run("inverse")
    user.type("A: 55\nB: 60")
    user.keys("Ctrl+A", key, "Ctrl+Z")
    assert [each.name for each in user.session.settings.questions.samples] == ["A", "B"]
