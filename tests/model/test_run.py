"""A calibration run: its rows, its verdict, its weights and its limits."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from runs import HEADER, LEVELS, run_document, run_rows, run_text
from scipy import stats

from slr_desktop.formats.questions import with_samples
from slr_desktop.model import Analysis, analyse, document_of
from slr_desktop.model.errors import InputError
from slr_desktop.model.formulas.edits import Recipe, put_in_place_of
from slr_desktop.model.lab.rejecting import reject
from slr_desktop.model.lab.weightings import summed_errors
from slr_desktop.model.preparation import Filter
from slr_desktop.model.run_options import Acceptance, LimitMethod, RowRole, role_called
from slr_desktop.model.table import as_rows
from slr_desktop.model.text.cautions import cautions
from slr_desktop.model.text.run_sections import levels_table, run_passes, verdict_sentence

X = np.repeat(LEVELS, 2).astype(float)
Y = np.array([row[3] for row in run_rows()[2:16]])


def rejecting(document, *rows):
    document.apply(reject(document.points, as_rows(*rows), "spilt"))
    return document.result


def broken(result):
    return [each.key for each in result.judgement.rules if not each.holds]


def test_only_standards_are_fitted_and_the_rest_are_read_back():
    result = run_document().result
    a, b = sm.WLS(Y, sm.add_constant(X), weights=X**-2).fit().params
    assert (result.fit.a, result.fit.b, result.fit.n) == pytest.approx((a, b, 14), abs=1e-12)
    assert [(each.sample.name, each.x) for each in result.estimates] == [
        ("A", pytest.approx((0.12 - a) / b)),
        ("B", pytest.approx((2.3 - a) / b)),
    ]
    found = (np.array([0.0297, 0.0309]) - a) / b
    low = result.judgement.controls[0]
    assert (low.name, low.mean, low.bias, low.cv) == (
        "QCL",
        *map(
            pytest.approx,
            (found.mean(), 100 * (found.mean() / 3 - 1), 100 * stats.variation(found, ddof=1)),
        ),
    )
    assert verdict_sentence(result) == "The run passes, by ICH M10 for chromatography."


def test_a_failing_standard_must_be_rejected_and_then_stays_listed():
    document = run_document(run_text(off=[(8, 1.4)]))
    assert "does not pass yet" in cautions(document.result)[0]
    assert [each.known.row for each in document.result.judgement.to_reject] == [8]
    result = rejecting(document, 8)
    assert run_passes(result)
    listed = levels_table(result, of_controls=False).first().rows[6]
    assert (listed[0], listed[2], listed[-1]) == ("CAL4", "0.2744", "rejected: spilt")
    assert result.judgement.rules[0][1:3] == (13, 14)


def test_the_wider_limit_does_not_move_up_when_the_lowest_level_is_rejected():
    result = rejecting(run_document(), 2, 3)
    assert [each.allowed for each in result.judgement.standards[:2]] == [20, 15]
    assert (result.judgement.range, run_passes(result)) == ((2, 1000), True)


@pytest.mark.parametrize(
    ("off", "rejected", "faults"),
    [
        ([], [2, 4, 6, 8], ["standards"]),
        ([], [12, 13, 14, 15], ["standards", "levels", "control-levels-in-range"]),
        ([], [14, 15], ["control-levels-in-range"]),
        ([(16, 1.3), (18, 1.3)], [], []),
        ([(16, 1.3), (18, 1.3), (20, 1.3)], [], ["controls"]),
        ([(16, 1.3), (17, 1.3)], [], ["each-control-level"]),
        ([], [16, 17], ["each-control-level"]),
    ],
)
def test_each_rule_can_fail_the_run(off, rejected, faults):
    document = run_document(run_text(off=off))
    assert broken(rejecting(document, *rejected) if rejected else document.result) == faults


def test_the_limits_can_be_changed_and_the_verdict_says_so():
    run = replace(run_document().settings.run, acceptance=Acceptance(control=2))
    assert verdict_sentence(run_document(run=run).result).startswith(
        "The run fails, by the limits that were set: 3 of 6 controls pass, and 4 must"
    )


def test_a_drag_moves_the_samples_and_no_run_passes_on_it():
    document = run_document()
    dragged = document.hold(14).at(1000, 9.9)
    assert dragged.estimates[1].x != document.result.estimates[1].x
    assert dragged.judgement.standards[-1].readings[0].known.y == 9.9
    assert (run_passes(dragged), "would pass" in verdict_sentence(dragged)) == (None, True)


@pytest.mark.parametrize(
    ("text", "role"),
    [
        *(
            (each, "standard")
            for each in (
                "Std",
                "STD 3",
                "Calibrator",
                "CAL1",
                "Standards",
                "CalStd",
                "Kalibrierstandard",
            )
        ),
        *(
            (each, "control")
            for each in (
                "QC",
                "LQC",
                "QCH_2",
                "Check standard",
                "Kontrollstandard",
                "Quality Control",
            )
        ),
        *((each, "blank") for each in ("Blank", "Double blank", "Solvent", "Std blank", "CalBlk")),
        *((each, "unknown") for each in ("Unknown", "Sample", "Analyte", "UNK")),
        *((each, None) for each in ("SST", "Calcium", "Standardisation", "")),
    ],
)
def test_types_are_understood_as_instruments_write_them(text, role):
    assert role_called(text) == role


def test_a_type_that_says_nothing_is_not_fitted_and_is_named():
    text = run_text() + "Suit,SST,20,0.9\n"
    result = run_document(text).result
    assert result.fit.n == 14
    assert "(“SST”) does not say what they are: row 25" in cautions(result)[0]
    run = replace(result.settings.run, roles={"SST": RowRole.IGNORED})
    assert cautions(run_document(text, run=run).result) == []


def test_rows_of_one_name_and_dilution_are_replicates():
    lines = ["Name,Conc,Ratio,Dilution", "S1,1,0.1,", "S2,2,0.21,", "S3,4,0.4,", "S4,8,0.81,"]
    lines += [
        "A,,0.3,10x",
        "A,,0.31,10x",
        "A,,0.6,5x",
        "Unknown,,0.2,",
        "Unknown,,0.5,",
        "C,,0.4,1:1.000",
    ]
    result = run_document("\n".join(lines)).result
    assert result.samples == (
        ("A", (0.3, 0.31), 10),
        ("A", (0.6,), 5),
        ("row 8", (0.2,), 1),
        ("row 9", (0.5,), 1),
        ("C", (), 1),
    )
    assert result.estimates[-1].reason == "C: “1:1.000” is no dilution such as 10, 10x or 1:10."


def two_analytes():
    rows = [[*row, "P"] for row in run_rows()] + [[*row, "Q"] for row in run_rows(0.05)]
    return "\n".join([f"{HEADER},Analyte", *(",".join(map(str, row)) for row in rows)])


def test_a_filter_on_the_analyte_holds_for_samples_and_one_on_the_type_does_not():
    filters = (Filter(4, (1.0,)), Filter(1, (1.0,)), Filter(2, (), None, 400))
    result = run_document(two_analytes(), filters=filters).result
    assert [each.x for each in result.estimates] == pytest.approx([12, 230], rel=1e-3)
    assert (result.fit.n, len(result.judgement.controls)) == (12, 3)


def test_each_group_answers_its_own_samples():
    result = run_document(two_analytes(), group_column=4).result
    for own in result.by_group_in_run.values():
        assert [each.x for each in own.estimates] == pytest.approx([12, 230], rel=1e-3)
    assert list(result.by_group_in_run) == ["P", "Q"]


def test_replicates_that_disagree_are_flagged_and_sound_ones_seldom():
    random, flagged = np.random.default_rng(1), 0
    x = np.arange(1.0, 11)
    for _ in range(600):
        analysis = analyse(x, x + random.normal(0, 0.1, 10))
        flagged += "readings disagree" in analysis.inverse(random.normal(5, 0.1, 3)).flags
    assert flagged < 10
    assert analysis.inverse([5.04, 4.99, 9.84]).flags == ("readings disagree",)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([0, 1, 2]))
def test_limits_and_weights_agree_with_statsmodels(seed, power):
    random = np.random.default_rng(seed)
    y = 0.2 + X + random.normal(0, 0.03, len(X)) * X ** (power / 2)
    weights = [None, "1/x", "1/x^2"][power]
    peer = sm.WLS(y, sm.add_constant(X), weights=X**-power).fit()
    (a, b), s = peer.params, np.sqrt(peer.scale)

    def limits(method):
        return analyse(X, y, weights=weights, limits=method).limits

    assert limits("ich-residual")[1:3] == pytest.approx((3.3 * s / b, 10 * s / b))
    assert limits("ich-intercept").detection == pytest.approx(3.3 * peer.bse[0] / b)
    din = limits("din")
    assert din.decision == pytest.approx(stats.t.isf(0.05, 12) * np.hypot(s, peer.bse[0]) / b)
    at = np.array([1, din.quantification])
    variance = s * s * max(at[1], 1) ** power + at @ peer.cov_params() @ at
    assert at[1] == pytest.approx(3 * stats.t.isf(0.025, 12) * np.sqrt(variance) / b)
    summed = analyse(X, y).weightings[weights or "none"]
    assert summed == pytest.approx(100 * np.abs((y - a) / b / X - 1).sum())


def test_limits_from_the_blanks():
    document = run_document(limits=LimitMethod.BLANK)
    sd = np.std([0.0003, 0.0005], ddof=1)
    assert Analysis(document).limits.detection == pytest.approx(3.3 * sd / document.result.fit.b)


def test_python_answers_the_rows_that_have_no_x():
    analysis = analyse([1, 2, 3, 4, None], [2, 4.1, 5.9, 8, 5], unknowns=True)
    assert [each.x for each in analysis.samples] == [pytest.approx(2.5)]
    assert analysis.run.passes is None


def test_a_run_past_the_limit_is_refused():
    with pytest.raises(InputError, match="at most 5,000 readings"):
        analyse(np.arange(5001), np.arange(5001), unknowns=True)


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("A\tUnknown\t\t0.12\nB\tUnknown\t\t2.3\n", [("A", (0.12,), 1), ("B", (2.3,), 1)]),
        ("QCL\tQC\t3\t0.03\nQCL\tQC\t3\t0.031", [("QCL", (0.03, 0.031), 1)]),
        ("QC\t3\t0.0297", [("", (0.0297,), 1)]),
        ("well\t0.5\t10", [("well", (0.5,), 10)]),
    ],
)
def test_rows_of_the_grid_can_be_pasted_as_samples(text, samples):
    document = run_document(run=None)
    assert list(with_samples(document.table, document.settings, text).samples) == samples


def test_a_diluted_control_vouches_for_diluted_samples_and_not_for_the_run():
    def with_diluted(reading, off=()):
        lines = [f"{line},1" for line in run_text(off=off).splitlines()[1:]]
        return run_document(
            "\n".join([f"{HEADER},Dilution", *lines, *[f"DQC,QC,5000,{reading},10"] * 3])
        ).result

    assert broken(with_diluted(5, off=[(16, 1.3), (18, 1.3), (20, 1.3)])) == ["controls"]
    result = with_diluted(7)
    assert run_passes(result)
    assert cautions(result) == ["The results of diluted samples are not accepted, since DQC fails."]


def test_a_sample_without_a_reading_stays_listed_through_a_formula():
    document = run_document(
        run_text().replace("B,Unk", "C,Unknown,,No Peak\nA,Unknown,,No Peak\nB,Unk")
    )
    document.apply(put_in_place_of(document.rows, [3], [Recipe("Double", "2*Ratio")]))
    first, lost, _ = document.result.estimates
    assert (first.flags, lost.flags) == (("a reading is missing",), ("no result",))
    assert lost.reason == "C: “No Peak” is not a number."


def test_types_that_say_nothing_are_not_all_fitted_in_silence():
    text = run_text().replace("Standard", "Level").replace("CAL7,Level", "CAL7,Spike")
    assert "so “Level” and “Spike” are all fitted" in " ".join(cautions(run_document(text).result))


def test_a_contaminated_blank_gets_a_caution():
    assert cautions(run_document().result) == []
    (caution,) = cautions(run_document(run_text(off=[(0, 20)])).result)
    assert caution.startswith("A blank reads 60% of the lowest standard")


def test_weights_gain_nothing_by_dropping_the_standards_at_zero():
    def compared(x, y):
        document = document_of(x, y)
        return summed_errors(document.points, document.result.fit)

    assert compared([0, *X], [0.4, *Y]) == pytest.approx(compared(X, Y))


def test_the_types_of_a_run_are_not_offered_as_groups():
    text = run_text(off=[(place, 1.5) for place in range(16, 22)])
    assert run_document(text, run=None).checked_result().checks.hidden_group is None
    unnamed = run_document(text.replace("QC,", "Late,"), run=None)
    assert unnamed.checked_result().checks.hidden_group.is_found
