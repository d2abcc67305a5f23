"""Groups, seasons and levels against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm

from slr_desktop.model import InputError, analyse, document_of, edits
from slr_desktop.model.document import Document
from slr_desktop.model.grouping import Lines
from slr_desktop.model.inference.forecast_total import forecast_total
from slr_desktop.model.questions import Questions
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Column, Table
from slr_desktop.model.text.group_sections import group_notes


def made_up(seed, count=40):
    random = np.random.default_rng(seed)
    group = np.sort(random.permutation(count) % random.integers(2, 6))
    x = random.uniform(1, 9, count) + group
    y = 5 + 0.3 * group + (1 + 0.05 * group) * x + random.normal(0, 0.6, count)
    return x, y, group, np.eye(group.max() + 1)[group]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("options", [{}, {"weights": "1/x"}, {"model": "power"}, {"origin": True}])
def test_the_comparison_is_that_of_nested_models(seed, options):
    x, y, group, each = made_up(seed)
    found = analyse(x, y, group=group, **options).comparison
    weights = 1 / x if "weights" in options else np.ones(len(x))
    x, y = np.log([x, y]) if "model" in options else (x, y)
    heights = each[:, :0] if "origin" in options else each
    separate, parallel, one = (
        sm.WLS(y, np.column_stack(terms), weights).fit()
        for terms in ([heights, each * x[:, None]], [heights, x], [np.ones(len(x)), x])
    )
    assert (found.slopes.f, found.slopes.p) == pytest.approx(separate.compare_f_test(parallel)[:2])
    assert found.common_slope[:2] == pytest.approx((parallel.params[-1], parallel.bse[-1]))
    if "origin" in options:
        assert found.intercepts is None
    else:
        assert found.intercepts.f == pytest.approx(parallel.compare_f_test(one)[0])


@pytest.mark.parametrize("seed", range(4))
def test_parallel_lines_predict_and_differ_as_the_joint_model_does(seed):
    x, y, group, each = made_up(seed)
    joint, count = sm.OLS(y, np.column_stack([each, x])).fit(), each.shape[1]
    for place, line in enumerate(analyse(x, y, group=group, lines="parallel").groups.values()):
        wanted = joint.get_prediction([*np.eye(count)[place], 12]).conf_int(obs=True)[0]
        assert line.predict(12)[0][4:6] == pytest.approx(wanted)
    first = next(document_of(x, y, group=group).result.groups.differences(of_slopes=False))
    test = joint.t_test([-1, 1] + [0] * (count - 1))
    pairs = count * (count - 1) / 2
    assert (first.low, first.high) == pytest.approx(test.conf_int(0.05 / pairs)[0])


def seasonal(seed, months=41):
    random = np.random.default_rng(seed)
    dates = np.datetime64("2020-03") + np.arange(months)
    month, days = dates.astype(int) % 12, (dates.astype("M8[D]") - dates[0]).astype(float)
    y = 100 + 0.05 * days + 9 * np.sin(month) + random.normal(0, 1, months)
    return dates.astype("M8[D]"), y, np.column_stack([np.eye(12)[month], days])


@pytest.mark.parametrize("model", ["linear", "exponential"])
def test_a_seasonal_forecast_is_that_of_a_model_with_a_height_for_each_month(model):
    dates, y, terms = seasonal(0, 44)
    line = analyse(dates[:41], y[:41], season="month", model=model).fit
    forward, back = (np.log, np.exp) if model == "exponential" else (np.array, np.array)
    joint = sm.OLS(forward(y[:41]), terms[:41]).fit()
    found, wanted = line.predict(dates[41:]), joint.get_prediction(terms[41:])
    assert (
        pytest.approx(back(wanted.conf_int(obs=True)))
        == np.array([found.new_low, found.new_high]).T
    )
    if model == "linear":
        total = forecast_total(line, Questions(tuple(found.x)))
        summed = terms[41:].sum(axis=0)
        error = np.sqrt(summed @ joint.cov_params() @ summed + 3 * joint.scale)
        assert total.high - total.y == pytest.approx(line.trend.t_critical * error)


def test_the_runs_check_offers_the_season_and_is_content_with_it():
    dates, y, _ = seasonal(1)
    assert analyse(dates, y).checks.runs.next_step.label == "Allow for the season"
    assert not analyse(dates, y, season="month").checks.found


def test_a_season_needs_more_than_one_round_of_it():
    dates, y, _ = seasonal(1, 11)
    with pytest.raises(InputError, match="must span over a year"):
        analyse(dates, y, season="quarter")


def test_a_group_too_small_for_a_line_is_named_and_stops_no_other():
    x, y, group = [5, 1, 2, 3, 1, 2, 3], [9, 1, 2, 4, 2, 5, 7], list("cbbbaaa")
    result = document_of(x, y, group=group).result
    assert result.groups.name(result.groups.front) == "b"
    assert group_notes(result.groups) == ["No line can be fitted to c."]
    assert result.groups.comparison.slopes[1:3] == (1, 2)


@pytest.mark.parametrize("lines", ["separate", "parallel", "common"])
def test_a_drag_in_any_group_ends_where_its_release_does(lines):
    x, y, group, _ = made_up(2)
    document = document_of(x, y, group=group, lines=lines)
    document = Document(document.table, document.settings, block_rows=7)
    before = document.result.fit.b
    for row in (0, 39):
        drag = document.hold(row)
        held = drag.at(4.0, 30.0)
        document.apply(drag.edit(4.0, 30.0))
        assert held.groups.keys == document.result.groups.keys
        assert held.groups.comparison.slopes == pytest.approx(
            document.result.groups.comparison.slopes
        )
        assert (held.fit.b, held.before.b) == pytest.approx((document.result.fit.b, before))


def test_the_level_is_reached_where_the_band_for_the_mean_crosses_it():
    x, y, *_ = made_up(3)
    analysis = analyse(x, y)
    reach = analysis.reach(20)
    at_low, at_high = analysis.fit.predict([reach.low, reach.high])
    assert (at_low.mean_high, at_high.mean_low) == pytest.approx((20, 20))
    assert reach.se < analysis.inverse(20).se


def test_a_shelf_life_takes_the_bound_on_the_side_of_the_limit():
    x, noise = np.arange(0.0, 25, 3), np.random.default_rng(0).normal(0, 0.3, 9)
    falling, rising = analyse(x, 100 - x / 5 + noise), analyse(x, x / 5 - noise)
    life = falling.shelf_life(95)
    assert analyse(x, 100 - x / 5 + noise, level=0.9).fit.predict(life.x)[
        0
    ].mean_low == pytest.approx(95)
    assert rising.shelf_life(5).x == pytest.approx(life.x)
    assert "never meets it" in falling.shelf_life(110).reason


def hidden_group(x, y, other):
    table = Table.of([Column("x", x), Column("y", y), Column("Site", other.astype(float))])
    document = Document(table, Settings())
    return document, document.checked_result().checks.hidden_group


def test_a_column_that_reverses_the_slope_is_found_and_offered():
    site = np.repeat([0, 1, 2], 8)
    x = np.tile(np.arange(8.0), 3) + 6 * site
    y = x - 14 * site + np.random.default_rng(0).normal(size=24)
    document, finding = hidden_group(x, y, site)
    assert "goes the other way" in finding.warning
    document.apply(finding.next_step.edit(document.settings))
    assert document.result.fit.b > 0
    document.apply(edits.change_settings(document.settings, "", lines=Lines.COMMON))
    assert document.result.fit.b < 0


def test_an_unrelated_column_is_seldom_taken_for_a_group():
    random = np.random.default_rng(1)
    found = [
        hidden_group(*random.normal(size=(2, 30)), random.integers(0, 3, 30))[1] for _ in range(300)
    ]
    assert sum(each is not None for each in found) <= 4


def test_a_season_is_found_even_without_runs():
    months = np.arange("2021-01", "2024-07", dtype="datetime64[M]")
    place = np.arange(len(months))
    season = np.array([-20, 5, -3, 8, -6, 2, 4, -7, 6, -4, 3, 40])[place % 12]
    y = 100 + place + season + np.random.default_rng(0).normal(0, 3, len(place))
    assert "Each month has a height of its own" in " ".join(analyse(months, y).cautions)
    assert analyse(months, y - season).cautions == []


def test_a_parallel_line_through_one_point_has_the_shared_slope_in_words():
    analysis = analyse([3, 1, 2, 3, 4], [9, 2, 4.1, 5.9, 8], group=list("baaaa"), lines="parallel")
    assert "1.98 higher" in analysis.meaning


@pytest.mark.parametrize("seed", range(4))
def test_rows_sorted_by_a_hidden_group_get_the_intervals_of_shuffled_ones(seed):
    random = np.random.default_rng(seed)
    x, site = random.uniform(0, 10, 60), np.repeat([0, 1], 30)
    y = 0.5 * x + 4 * site + random.normal(0, 0.5, 60)
    checks = hidden_group(x, y, site)[0].checked_result().checks
    assert checks.runs.evidence.endswith("That is gone with a line for each Site.")
    assert "as the groups by Site would make them" in checks.normality.evidence
    assert ([each.brief for each in checks.found], checks.correction) == (
        ["points differ by Site"],
        None,
    )


def test_stretches_of_x_do_not_explain_a_drift_away():
    x = np.arange(48.0)
    y = x + np.random.default_rng(0).normal(0, 1, 48) + np.repeat([0, 9, -7, 6], 12)
    document, finding = hidden_group(x, y, x // 12)
    assert finding.is_found
    assert document.checked_result().corrected


def test_months_are_offered_where_they_fit_clearly_better_than_quarters():
    months = np.arange("2020-01", "2023-01", dtype="datetime64[M]")
    place, noise = np.arange(36), np.random.default_rng(0).normal(0, 1, 36)
    quarters = np.repeat([-30, 10, -10, 30], 3)[place % 12] + place + noise
    for y, season in ((quarters, "quarter"), (quarters + 1.3 * (place % 3 - 1), "month")):
        assert f"Each {season} has a height" in " ".join(analyse(months, y).cautions)


def test_the_gap_between_two_lines_is_that_of_a_model_centred_there():
    random = np.random.default_rng(0)
    x, site = random.uniform(0, 10, 40), np.arange(40) % 2
    y = x + site * (3 + 0.5 * x) + random.normal(0, 0.5, 40)
    table = Table.of([Column("x", x), Column("y", y), Column("Site", site.astype(float))])
    groups, away = Document(table, Settings(group_column=2)).result.groups, x - x.mean()
    peer = sm.OLS(y, np.column_stack([np.ones(40), site, away, site * away])).fit()
    assert groups.gap_at(x.mean())[2:] == pytest.approx((peer.params[1], *peer.conf_int()[1]))
    assert f"1 minus 0 is {peer.params[1]:.2f} " in group_notes(groups)[0]
    assert groups.gap_at(11) is None
