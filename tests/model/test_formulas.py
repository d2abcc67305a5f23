"""Formulas against numpy, and replicates and totals against the same data laid out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_desktop.formats.questions import with_x
from slr_desktop.model import edits, point_edits
from slr_desktop.model.document import Document
from slr_desktop.model.errors import InputError
from slr_desktop.model.formulas.edits import (
    Recipe,
    define_column,
    put_in_place_of,
    ratio_recipes,
    usual_recipes,
)
from slr_desktop.model.formulas.parsing import FormulaError, parse
from slr_desktop.model.level_means import level_means
from slr_desktop.model.predictors import rank_predictors
from slr_desktop.model.preparation import Combine, Filter, PerX, Span
from slr_desktop.model.settings import Settings
from slr_desktop.model.table import Column, Table, as_rows, as_values
from slr_desktop.model.text.preparing import preparation_notes

A, B = np.array([1.0, 2.0, 0.0, -3.0, np.nan]), np.array([4.0, 0.5, 2.0, 7.0, 1.0])


def document_of(chosen=None, **columns):
    table = Table.of([Column(name, np.array(values, float)) for name, values in columns.items()])
    return Document(table, chosen or Settings())


def computed(text):
    document = document_of(a=A, b=B)
    document.apply(define_column(document.rows, Recipe("c", text)))
    return document.table.columns[2].values


def finite(values):
    return np.where(np.isfinite(values), values, np.nan)


def joined(parts):
    def combined(left, sign, right):
        work = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}[sign]
        with np.errstate(all="ignore"):
            return f"({left[0]} {sign} {right[0]})", finite(work(left[1], right[1]))

    def called(name, part):
        work = {"ln": np.log, "log": np.log10, "sqrt": np.sqrt, "abs": np.abs}[name]
        with np.errstate(all="ignore"):
            return f"{name}({part[0]})", finite(work(part[1]))

    functions = st.sampled_from(["ln", "log", "sqrt", "abs"])
    return st.builds(combined, parts, st.sampled_from("+-*/"), parts) | st.builds(
        called, functions, parts
    )


LEAVES = st.sampled_from([("a", A), ("[b]", B), ("2.5", np.full(5, 2.5))])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.recursive(LEAVES, joined, max_leaves=8))
def test_any_formula_gives_what_numpy_gives(formula):
    np.testing.assert_allclose(computed(formula[0]), formula[1], rtol=1e-12)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text('ab12.e+-*/^()[]<>=," lnmeaxdort²', max_size=14))
def test_any_text_is_worked_out_or_refused_at_a_place_in_it(text):
    try:
        assert len(computed(text)) == len(A)
    except FormulaError as error:
        assert 0 <= error.place.start <= len(text)


@pytest.mark.parametrize(
    ("text", "first"), [("-b^2", -16), ("2^3^2", 512), ("b²/2", 8), ("b - mean(b, a = 0)", 2)]
)
def test_signs_bind_as_in_mathematics(text, first):
    assert computed(text)[0] == first


@pytest.mark.parametrize(
    "text",
    ["__import__('os')", "a.real", "a[0]", "lambda: 1", "open(a)", "(" * 900 + "a" + ")" * 900],
)
def test_a_formula_can_only_calculate(text):
    with pytest.raises(InputError):
        computed(text)


def test_an_enormous_power_is_no_value():
    assert np.isnan(computed("9^9^9^9^9")).all()


def test_a_blank_that_is_retyped_or_excluded_changes_every_row():
    document = document_of(x=[0, 0, 1, 2], y=[1, 3, 5, 9])
    document.apply(define_column(document.rows, Recipe("net", "y - mean(y, x = 0)")))
    undo = document.apply(edits.exclude_rows(document.rows, as_rows(1)))
    assert document.table.columns[2].values.tolist() == [0, 2, 4, 8]
    document.apply(undo)
    assert document.table.columns[2].values.tolist() == [-1, 1, 3, 7]


@pytest.mark.parametrize("seed", range(8))
def test_replicates_fit_as_their_readings_do_one_to_a_row(seed):
    random = np.random.default_rng(seed)
    x, y = random.uniform(0, 9, 6), random.normal(size=(3, 6))
    y[random.integers(3), random.integers(6)] = np.nan
    wide = document_of(Settings(replicates=(2, 3)), x=x, a=y[0], b=y[1], c=y[2])
    long = document_of(x=x.repeat(3), y=y.T.ravel())
    out, moved = random.choice(np.flatnonzero(~np.isnan(y.T.ravel())), 2, replace=False)
    for each in (wide, long):
        each.apply(point_edits.exclude_points(each.points, as_rows(out)))
        each.apply(point_edits.move_point(each.points, int(moved), x[moved // 3], 5.0))
    for part in ("fit", "before"):
        one, other = (getattr(each.result, part) for each in (wide, long))
        assert (one.n, one.b, one.rss) == pytest.approx((other.n, other.b, other.rss))


@pytest.mark.parametrize("combine", Combine)
def test_totals_leave_out_what_is_filtered_or_excluded_and_can_be_dragged(combine):
    chosen = Settings(per_x=PerX(combine), filters=(Filter(2, (), 0, 5),))
    document = document_of(
        chosen, x=[1, 2, 1, 3, 2, 3, 1], y=[1, 2, 3, 4, 6, 8, 50], k=[0] * 6 + [9]
    )
    document.apply(edits.exclude_rows(document.rows, as_rows(5)))
    wanted = [4, 8, 4] if combine is Combine.SUM else [2, 4, 4]
    assert document.points.at().y.tolist() == wanted
    document.apply(point_edits.move_point(document.points, 0, 1, 10))
    assert document.points.at().y.tolist() == [10, *wanted[1:]]
    document.apply(edits.restore_moves(document.rows))
    assert document.points.at().y.tolist() == wanted


def test_the_best_of_many_columns_of_noise_is_mostly_called_chance():
    def is_cautioned(seed):
        noise = np.random.default_rng(seed).normal(size=(21, 15))
        document = document_of(**{f"c{place}": each for place, each in enumerate(noise)})
        return "could be chance" in rank_predictors(document.rows).note

    assert sum(map(is_cautioned, range(100))) >= 90


def test_a_fork_takes_an_edit_and_leaves_the_document_as_it_was():
    document = document_of(x=[1, 2, 3], y=[1, 2, 4])
    document.apply(define_column(document.rows, Recipe("z", "2*y")))
    document.apply(edits.change_settings(document.settings, "", y=2))
    cells = {1: replace(document.table.columns[1], values=np.array([3.0, 6.0, 9.0]))}
    edit = edits.write_cells(document.rows, "Paste", as_rows(0, 1, 2), cells)
    (fork := document.forked(edit)).apply(edit)
    assert [each.values.tolist() for each in document.table.columns[1:]] == [[1, 2, 4], [2, 4, 8]]
    document.adopt(fork)
    assert document.result.fit.b == pytest.approx(6)


def test_a_name_without_its_unit_will_do_unless_it_could_mean_two_columns():
    names = ["T (K)", "t (s)", "m (g)", "m (kg)"]
    assert parse("t/T", names, 4)[0].sources == (1, 0)
    with pytest.raises(FormulaError, match="There is no column “m”"):
        parse("2*m", names, 4)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("per_x", [None, PerX(Combine.MEAN)])
def test_after_any_edits_and_undos_the_points_are_those_of_a_fresh_document(seed, per_x):
    random = np.random.default_rng(seed)
    columns = [Column(name, random.integers(1, 6, 7).astype(float)) for name in "xab"]
    document = Document(Table.of(columns), Settings(replicates=(2,), per_x=per_x), block_rows=4)
    document.apply(define_column(document.rows, Recipe("c", "a - mean(b)" if seed % 2 else "2*a")))
    document.apply(edits.change_settings(document.settings, "", replicates=(2, 3)))
    undos = []
    for _ in range(25):
        points, value = document.points, float(random.integers(1, 6))
        point, row = int(random.integers(len(points))), as_rows(random.integers(7))
        cell = {int(random.integers(3)): Column("", np.array([value]))}
        edit = [
            point_edits.move_point(points, point, 0, value),
            point_edits.exclude_points(points, as_rows(point), value > 2),
            edits.write_cells(document.rows, "Type", row, cell),
            None,
        ][random.integers(4)]
        if edit is not None:
            undos.append(document.apply(edit))
        elif undos:
            document.apply(undos.pop())
        fresh = Document(document.table.take(np.arange(7)), document.settings)
        np.testing.assert_allclose(document.points.at().y, fresh.points.at().y)
        assert document.result.counts == fresh.result.counts
        assert document.result.moved == fresh.result.moved
        if fresh.result.fit:
            assert document.result.fit.b == pytest.approx(fresh.result.fit.b)


def test_ratios_of_replicates_that_differ_only_in_brackets_get_names_of_their_own():
    columns = {"x": [1, 2, 3], "A (mV)": [2, 4, 6], "A (V)": [4, 8, 12], "IS": [2, 2, 2]}
    document = document_of(Settings(replicates=(2,)), **columns)
    document.apply(put_in_place_of(document.rows, (1, 2), ratio_recipes(document.table, (1, 2), 3)))
    assert document.table.names[4:] == ["A/IS", "A/IS 2"]
    assert document.result.fit.b == pytest.approx(1.5)


def test_a_reading_too_large_to_fit_takes_away_only_its_own_mean():
    means = level_means(document_of(x=[1, 1, 2, 2], y=[1, 3, 5, 1e300]).points)
    np.testing.assert_allclose([means.mean, means.sd], [[2, np.nan], [2**0.5, np.nan]])


def assay_less_its_blank(document):
    columns = document.settings.y_columns
    recipes = dict(usual_recipes(document.rows, columns))["Minus the blank"]
    document.apply(put_in_place_of(document.rows, columns, recipes))
    return document


@pytest.mark.parametrize("is_excluded_first", [True, False])
def test_an_excluded_well_stays_out_of_the_fit_and_of_the_blank(is_excluded_first):
    columns = {"x": [0, 1, 2], "a": [1, 3, 5], "b": [9, 3, 5], "c": [np.nan, 3, 5]}
    document = document_of(Settings(replicates=(2, 3)), **columns)
    if not is_excluded_first:
        assay_less_its_blank(document)
    document.apply(point_edits.exclude_points(document.points, as_rows(1)))
    if is_excluded_first:
        assay_less_its_blank(document)
    fit = document.result.fit
    assert (fit.n, fit.a, fit.b) == (7, 0, pytest.approx(2))


def test_a_blank_is_that_of_the_rows_that_a_filter_keeps_unless_it_keeps_none():
    document = document_of(x=[0, 1, 2] * 2, y=[1, 3, 5, 11, 13, 15], plate=[1, 1, 1, 2, 2, 2])
    assay_less_its_blank(document)
    for plate in (1, 2):
        filters = (Filter(2, (plate,)), Filter(0, (), 1))
        document.apply(edits.change_settings(document.settings, "", filters=filters))
        assert document.points.at().used().y.tolist() == [2, 4]
    assert "mean(y, x = 0) is 11, of 1 value." in preparation_notes(document.points, 8)


def test_the_next_months_of_monthly_totals_are_one_date_each():
    days = np.arange("2024-01-01", "2024-06-12", dtype="M8[D]")
    table = Table.of([Column("Day", *as_values(days, "Day")), Column("y", np.ones(len(days)))])
    asked = with_x(table, Settings(per_x=PerX(span=Span.MONTH)), "next 2 months")
    assert asked.x.astype("M8[s]").astype("M8[D]").astype(str).tolist() == [
        "2024-07-01",
        "2024-08-01",
    ]
