"""The ranked slopes must be those found by forming and sorting every pair."""

import math

import numpy as np
import pytest

from slr_desktop.model.errors import Cancelled
from slr_desktop.model.lines import pair_slopes
from slr_desktop.model.lines.pair_slopes import pair_count, ranked_slopes


def awkward_data(n, seed):
    random = np.random.default_rng(seed)
    x, noise = random.normal(size=(2, n))
    whole, other = random.integers(0, 10, (2, n)).astype(float)
    steps = random.permutation(n).astype(float)
    wide = 10 ** random.uniform(-100, 100, (2, n)) * random.choice([-1, 1], (2, n))
    return {
        "normal": (x, 2 * x + noise),
        "rounded": (x.round(1), (x + noise).round(1)),
        "integers": (whole, whole // 3 + other),
        "two x": (whole % 2, noise),
        "one x apart": ((steps == 0) * 1.0, noise),
        "two y": (x, other % 2),
        "duplicates": (x[whole.astype(int) % n], noise[whole.astype(int) % n]),
        "constant y": (x, np.full(n, 3.7)),
        "signed zeros": (np.copysign(whole % 3, x), np.copysign(other % 2, noise)),
        "on a line": (3 * steps, 5 - steps),
        "line with rounding": (x, 0.1 * x + 0.3),
        "nearly a line": (x, 3 * x + 1e-13 * noise),
        "line with outliers": (steps, np.where(whole < 3, n * noise, 2 * steps)),
        "parabola": (steps, steps**2),
        "timestamps": (1.7e12 + steps, 0.001 * steps + noise),
        "two clocks": (1.7e12 + steps / 8, 1.7e12 + steps / 7 + whole),
        "adjacent floats": (1 + steps * 2.0**-52, 1 + other * 2.0**-52),
        "heavy tails": (random.standard_cauchy(n), random.standard_cauchy(n) ** 3),
        "steep": (1e-100 * x, 1e100 * (x + noise)),
        "shallow": (1e100 * x, 1e-100 * (x + noise)),
        "all magnitudes": (wide[0], wide[1]),
        "all magnitudes, tied y": (wide[0], 1e-100 * other),
    }


KINDS = list(awkward_data(10, 0))


def all_slopes(x, y):
    first, second = np.nonzero(x[:, None] < x)
    return np.sort((y[second] - y[first]) / (x[second] - x[first]))


def sen_ranks(n, pairs):
    reach = round(1.96 * math.sqrt(n * (n - 1) * (2 * n + 5) / 18) / 2)
    middle = pairs // 2
    return [(pairs - 1) // 2, middle, max(middle - reach, 0), min(middle + reach, pairs - 1)]


def check(x, y):
    slopes = all_slopes(x, y)
    assert pair_count(x) == len(slopes)
    ranks = [*sen_ranks(len(x), len(slopes)), 0, len(slopes) - 1, len(slopes) // 7]
    np.testing.assert_allclose(ranked_slopes(x, y, ranks), slopes[ranks], rtol=1e-15, atol=0)


@pytest.fixture
def always_search(monkeypatch):
    monkeypatch.setattr(pair_slopes, "_MOST_POINTS_TO_PAIR", 0)
    monkeypatch.setattr(pair_slopes, "_MOST_PAIRS_TO_LIST", 20)
    monkeypatch.setattr(pair_slopes, "_CHUNK", 100)


@pytest.mark.parametrize("kind", KINDS)
def test_small_inputs(kind):
    check(*awkward_data(60, 1)[kind])


@pytest.mark.parametrize("n", [13, 64, 301])
@pytest.mark.parametrize("kind", KINDS)
def test_the_search(always_search, kind, n):
    check(*awkward_data(n, n)[kind])


@pytest.mark.parametrize("kind", ["normal", "integers", "two x"])
def test_every_rank_is_exact_even_at_the_edge_of_a_tie(always_search, kind):
    x, y = awkward_data(30, 2)[kind]
    slopes = all_slopes(x, y)
    np.testing.assert_array_equal(ranked_slopes(x, y, range(len(slopes))), slopes)


@pytest.mark.parametrize("kind", ["normal", "rounded", "timestamps"])
def test_thousands_of_points(kind):
    check(*awkward_data(2500, 3)[kind])


@pytest.mark.parametrize("rank", [-1, 2])
def test_a_rank_that_no_pair_has_is_refused(rank):
    with pytest.raises(IndexError):
        ranked_slopes(np.array([1.0, 1.0, 2.0]), np.zeros(3), [rank])


def test_progress_rises_and_can_cancel():
    x, y = awkward_data(2000, 4)["normal"]
    shares = []
    ranked_slopes(x, y, [10**6], shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        ranked_slopes(x, y, [10**6], cancel)
