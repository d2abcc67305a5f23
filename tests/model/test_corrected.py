"""Intervals that allow for uneven spread, for runs and for stated standard deviations."""

import numpy as np
import pytest
import statsmodels.api as sm
from benchmarks.corrected_coverage import coverage, drifting
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from slr_desktop.model import analyse, document_of, fit_line
from slr_desktop.model.checks.finding import Verdict
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Column, Table
from slr_desktop.model.text.cautions import cautions

SEEDS = given(seed=st.integers(0, 10**6), count=st.integers(8, 80), origin=st.booleans())


def fan(count=150, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(1, 100, count)
    return x, 5 + 2 * x + 0.3 * x * random.normal(size=count)


def walk(count=100, seed=0):
    return np.arange(count, dtype=float), np.random.default_rng(seed).normal(size=count).cumsum()


def design(x, origin):
    return x[:, None] if origin else np.column_stack([np.ones(len(x)), x])


@settings(max_examples=30)
@SEEDS
def test_hc3_agrees_with_statsmodels(seed, count, origin):
    (x, y), weights = fan(count, seed), np.random.default_rng(seed).uniform(0.5, 2, count)
    ours = fit_line(x, y, errors="hc3", origin=origin, weights=weights)
    roots = np.sqrt(weights)
    peer = sm.OLS(y * roots, design(x, origin) * roots[:, None]).fit(cov_type="HC3", use_t=True)
    assert (ours.slope.se, ours.slope.p) == pytest.approx((peer.bse[-1], peer.pvalues[-1]))
    mean = peer.get_prediction(design(np.array([3.0, 120.0]), origin)).conf_int()
    found = ours.predict([3, 120])
    assert np.column_stack([found.mean_low, found.mean_high]) == pytest.approx(mean)


@settings(max_examples=30)
@SEEDS
def test_the_serial_covariance_is_that_of_the_whole_matrix(seed, count, origin):
    random = np.random.default_rng(seed)
    x, y = np.sort(random.uniform(1, 9, count)), drifting(random, count, 0.7)
    analysis = analyse(x, y, errors="serial", origin=origin)
    ours, terms = analysis.corrected, design(x, origin)
    sizes = ours.correction.scatter.at(x)
    lags = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    errors = ours.correction.correlation**lags * np.outer(sizes, sizes)
    solver = np.linalg.pinv(terms)
    scale = analysis.fit.rss / np.trace((np.eye(count) - terms @ solver) @ errors)
    assert ours.slope.se**2 == pytest.approx(scale * (solver @ errors @ solver.T)[-1, -1])


@pytest.mark.parametrize("case", [(50, 0.3, "even"), (50, 0.8, "even"), (50, 0, "as x")])
def test_the_default_intervals_hold_where_the_textbooks_do_not(case):
    # Over two standard errors below the 90% that the benchmark holds them to.
    assert coverage(case, 300)[2:].min() > 0.86


def test_a_correction_needs_a_finding_and_twenty_points_and_can_be_switched_off():
    assert analyse(*fan()).corrected.correction.method == "hc3"
    assert analyse(*walk()).corrected.correction.method == "serial"
    assert analyse(range(30), np.resize([1, 4, 2, 0, 3], 30)).corrected is None
    short = analyse(range(19), np.sin(np.arange(19) / 1.5))
    assert short.corrected is None
    assert "too narrow" in short.cautions[0]
    off = analyse(*walk(), errors="textbook")
    assert (off.corrected, off.slope) == (None, analyse(*walk()).slope)
    assert "not independent" in " ".join(off.cautions)
    with pytest.raises(InputError, match="auto, textbook, hc3, serial"):
        analyse(*walk(), errors="robust")


def test_a_bend_explains_its_runs_and_is_called_the_wrong_shape():
    x = np.linspace(0, 5, 60)
    analysis = analyse(x, x * x + np.random.default_rng(1).normal(0, 0.8, 60))
    assert (analysis.checks.runs.verdict, analysis.corrected) == (Verdict.EXPLAINED, None)
    assert "wrong shape" in analysis.cautions[0]


def test_a_season_does_not_hide_a_plain_trend():
    months = np.arange(48)
    noise = np.random.default_rng(2).normal(0, 8, 48)
    analysis = analyse(months, 6 * months + 100 * np.cos(months * np.pi / 6) + noise)
    assert analysis.corrected.slope.low > 0
    assert analysis.corrected.slope.se > analysis.slope.se


def test_a_samples_corrected_interval_is_where_the_corrected_band_holds_its_reading():
    analysis = analyse(*fan())
    found = analysis.inverse(150, corrected=True)
    band = analysis.corrected.predict([found.low, found.high])
    assert (band.new_high[0], band.new_low[1]) == pytest.approx((150, 150))
    assert found.high - found.low > analysis.inverse(150).high - analysis.inverse(150).low


def test_a_drag_keeps_the_kind_of_correction_and_ends_where_the_release_does():
    x, y = fan(40, seed=3)
    document = document_of(x.copy(), y.copy())
    assert document.checked_result().corrected.correction.method == "hc3"
    row = int(x.argmin())
    held = document.hold(row).at(x[row], 900.0)
    y[row] = 900
    assert held.corrected.slope == pytest.approx(fit_line(x, y, errors="hc3").slope)
    assert analyse(x, y).corrected is None


@pytest.mark.parametrize(("noise", "believed"), [(0.01, True), (3.0, False)])
def test_the_default_scale_is_the_wider_of_the_stated_and_the_scatter(noise, believed):
    x, sd = np.arange(1.0, 5), np.ones(4)
    y = 2 * x + noise * np.array([1, -1, -1, 1])
    wider, stated, scatter = (
        analyse(x, y, sd=sd, sd_scale=s) for s in ("wider", "stated", "scatter")
    )
    assert wider.slope == (stated if believed else scatter).slope
    assert stated.slope.high == pytest.approx(2 + stats.norm.ppf(0.975) / np.sqrt(5))
    assert wider.chi_squared == pytest.approx((4 * noise**2, 2, stats.chi2.sf(4 * noise**2, 2)))
    new = wider.fit.predict(2.5, new_sd=1)[0]
    assert new.new_high - new.y > 1.96
    assert believed or "so are too narrow" in stated.cautions[0]


def test_two_points_with_stated_sds_have_intervals():
    fit = fit_line([0, 1], [1, 3], sd=[0.1, 0.1])
    assert fit.slope.se == pytest.approx(0.1 * np.sqrt(2))
    assert fit.caveat == "Two points fix the line, so the errors rest on the stated SDs alone."


def _drift(random, count):
    errors = random.normal(size=count)
    for index in range(1, count):
        errors[index] += 0.8 * errors[index - 1]
    return errors


def test_shuffling_the_rows_does_not_hide_a_drift():
    random, x = np.random.default_rng(3), np.arange(1970.0, 2020)
    y, order = _drift(random, 50), random.permutation(50)
    in_order, shuffled = analyse(x, y), analyse(x[order], y[order])
    assert shuffled.corrected.slope.se == pytest.approx(in_order.corrected.slope.se)


def test_replicates_that_share_an_error_count_as_their_means():
    random, levels = np.random.default_rng(5), np.arange(1.0, 7)
    y = (levels + np.array([1, -1, -1, 1, 1, -1])).repeat(5) + random.normal(0, 0.05, 30)
    analysis, means = analyse(levels.repeat(5), y), analyse(levels, y.reshape(6, 5).mean(axis=1))
    assert analysis.checks.runs.brief == "shared errors"
    assert analysis.corrected.slope.low <= means.fit.slope.low + 1e-9 < analysis.fit.slope.low


@pytest.mark.parametrize("rows", [[18, 19], [4, 12]])
def test_two_outliers_do_not_hide_each_other_or_pass_for_runs(rows):
    x = np.arange(1.0, 21)
    y = 2 * x + np.random.default_rng(1).normal(size=20)
    y[rows] -= 15
    checks = analyse(x, y).checks
    assert (checks.influence.rows.tolist(), checks.runs.is_found) == (rows, False)


def test_a_straight_calibration_with_proportional_scatter_is_seldom_called_bent():
    random, x = np.random.default_rng(2), np.array([1.0, 2, 5, 10, 20, 50, 100])
    checks = [analyse(x, x * random.normal(1, 0.03, 7)).checks for _ in range(100)]
    assert sum(each.curvature.is_found for each in checks) < 10
    assert sum(each.spread.is_found for each in checks) > 40
    assert analyse(x, x - x * x / 300).checks.curvature.is_found


def test_a_correction_never_narrows_a_new_reading_s_stated_sd():
    x = np.arange(1.0, 41)
    y = 2 * x + np.random.default_rng(0).normal(size=40) * x / 30
    line = analyse(x, y, sd=np.ones(40), sd_scale="stated").corrected
    assert line.own_variance(np.ones(1), np.ones(1))[0] >= 1


@pytest.mark.parametrize("is_newest_first", [False, True])
def test_a_forecast_of_a_series_allows_for_the_drift_that_it_shares(is_newest_first):
    years, order = np.arange(1980.0, 2023), slice(None, None, -1 if is_newest_first else 1)
    y = 0.2 * years[:40] + np.cumsum(np.random.default_rng(3).normal(size=40))
    table = Table.of([Column("Year", years[:40][order]), Column("y", y[order])])
    result = Document(table, Settings()).checked_result()
    line, own = result.corrected, result.corrected.correction
    design = np.column_stack([np.ones(43), years])
    # Each forecast's miss is its own error, less what the line takes from the errors so far.
    misses = np.hstack([-design[40:] @ np.linalg.pinv(design[:40]), np.eye(3)])
    errors = own.scatter.level**2 * own.correlation ** np.abs(years - years[:, None])
    expected = np.sqrt(np.diag(misses @ errors @ misses.T)) * line.t_critical * line.residual_se
    found = line.predict(years[40:])
    assert found.new_high - found.y == pytest.approx(expected)
    is_narrower = found.new_high[0] < found.mean_high[0]
    assert any("shares the drift" in each for each in cautions(result)) == is_narrower
