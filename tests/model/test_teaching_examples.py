"""The examples are labelled, and what their hints promise happens."""

import pytest

from slr_desktop.formats.examples import examples
from slr_desktop.model import edits
from slr_desktop.model.checks.checks import run_checks
from slr_desktop.model.settings import Model, Weighting
from slr_desktop.model.table import as_rows

EXAMPLES = {each.key: each for each in examples()}
FLAWED = {
    "run",
    "two-methods",
    "simpson",
    "forecast",
    "leverage",
    "dose",
    "calibration",
    "anscombe-2",
    "anscombe-3",
    "anscombe-4",
}


def findings(document):
    return [each.title for each in run_checks(document.points, document.result.fit).found]


def changed(key, **settings):
    document = EXAMPLES[key].document()
    document.apply(edits.change_settings(document.settings, "", **settings))
    return document


@pytest.mark.parametrize("key", EXAMPLES)
def test_each_is_labelled_and_only_those_meant_to_have_a_finding(key):
    example = EXAMPLES[key]
    assert example.title.endswith("(Anscombe 1973)" if "anscombe" in key else "(made-up)")
    assert 20 < len(example.hint) <= 100
    assert bool(findings(example.document())) == (key in FLAWED)


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_quartet_shares_its_published_statistics(number):
    fit = EXAMPLES[f"anscombe-{number}"].document().result.fit
    assert (fit.n, fit.summary.x.mean, fit.sxx) == pytest.approx((11, 9, 110))
    found = (fit.summary.y.mean, fit.a, fit.b, fit.r_squared)
    assert found == pytest.approx((7.5, 3, 0.5, 0.667), abs=0.003)


def test_the_hints_come_true():
    assert changed("dose", model=Model.LOGARITHMIC).result.fit.r_squared > 0.98
    assert changed("dose").result.fit.r_squared < 0.8
    assert findings(changed("calibration", weighting=Weighting.INVERSE_X_SQUARED)) == []
    third = EXAMPLES["anscombe-3"].document()
    third.apply(edits.exclude_rows(third.rows, as_rows(2), True))
    assert third.result.fit.r_squared > 0.9999
