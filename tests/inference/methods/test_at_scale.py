"""Sizes beyond brute force: against every padding, and the fast paths against each other."""

import math

import numpy as np
import pytest
from scipy import special

from evalues_core import METHODS, Evidence, closed_test, get_method, likelihood_ratio
from evalues_core.inference.methods import fisher
from evalues_core.inference.methods.u_statistics import parse_weights
from evalues_core.support import progress

NAMES = [*METHODS, "0.2*u0+0.3*u1+0.5*u3"]
SHAPES = ["sparse", "dense", "weak", "ties", "null", "lumpy"]


def sample(shape, size, scale, seed=0):
    random = np.random.default_rng(seed)
    share, mean = {"sparse": (0.1, 4), "weak": (0.6, 1.5), "null": (0, 2)}.get(shape, (0.5, 3))
    x = random.standard_normal(size) + mean * (np.arange(size) < share * size)
    if shape == "lumpy":
        x = np.round(x)
    values = special.ndtr(-x) if scale == "p" else likelihood_ratio(x, mean)
    if shape == "ties":
        return np.ceil(values * 2000) / 2000 if scale == "p" else np.round(values)
    return values


def rejects(name, group, alpha):
    """Whether one merged value is rejected, straight from the formula."""
    n, alpha = len(group), alpha * (1 + 1e-13)
    ell = np.sum(1 / np.arange(1, n + 1))
    if name in ("simes", "hommel"):
        factor = n * (ell if name == "hommel" else 1)
        return np.any(factor * np.sort(group) <= alpha * np.arange(1, n + 1))
    if name == "grid-harmonic":
        return np.sum(1 / np.ceil(n * ell * group[ell * group <= alpha] / alpha)) >= 1 - 1e-12
    if name == "fisher":
        return special.gammaincc(n, -np.log(group).sum()) <= alpha
    if name == "betting":
        stakes = 0.5 ** np.arange(1, 17)[:, None]
        return np.prod(1 + stakes * (group - 1), axis=1).mean() >= 1 / alpha
    means, products = [1.0], np.ones(n + 1)
    for m in range(1, 5):
        products = np.append(0, np.cumsum(group * products[:-1]))
        means.append(products[-1] / math.comb(n, m) if m <= n else means[-1])
    return np.dot(parse_weights(name)[:5], means) >= 1 / alpha


def window_rejected(name, ordered, window, alpha):
    others = np.delete(ordered, window)[::-1]
    groups = (np.append(ordered[window], others[:i]) for i in range(len(others) + 1))
    return all(rejects(name, group, alpha) for group in groups)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", NAMES)
def test_bounds_match_a_search_over_every_padding(name, shape):
    scale, random = get_method(name).scale, np.random.default_rng(1)
    ordered = np.sort(sample(shape, 240, scale))[:: 1 if scale == "p" else -1]
    test = closed_test(**{scale: ordered}, method=name)
    for alpha in (0.05, 0.45):
        tops = [np.arange(r) for r in random.integers(1, 241, 3)]
        for ranks in [*tops, np.flatnonzero(random.random(240) < 0.5)]:
            bound = test.bound(ranks, alpha)
            assert bound == 0 or window_rejected(name, ordered, ranks[bound - 1 :], alpha)
            assert bound == len(ranks) or not window_rejected(name, ordered, ranks[bound:], alpha)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", NAMES)
def test_curves_bounds_and_cells_agree(name, shape):
    scale, random = get_method(name).scale, np.random.default_rng(2)
    values = sample(shape, 2000, scale, seed=3)
    test = closed_test(**{scale: values}, method=name)
    order = np.argsort(values if scale == "p" else -values)
    rows, members = np.append(random.integers(1, 1200, 8), 2000), random.random(2000) < 0.3
    matrix, vector, adjusted = test.matrix(rows=rows), test.vector(members), test.adjusted()
    for alpha in (0.001, 0.05, 0.2, 0.6):

        def count(cells, alpha=alpha):
            return np.sum(cells <= alpha if scale == "p" else cells >= 1 / alpha, axis=-1)

        assert test.curve(alpha)[rows - 1].tolist() == count(matrix).tolist()
        assert test.curve(alpha, rows=rows).tolist() == [test.bound(order[:r], alpha) for r in rows]
        assert test.bound(members, alpha) == count(vector)
        assert sum(test.bound([k], alpha) for k in order[:300]) == count(adjusted[order[:300]])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["grid-harmonic", "u2", "u3"])
def test_every_corner_of_a_long_staircase(name, shape):
    p = np.sort(sample(shape, 5000, "p"))
    test = closed_test(p=p, method=name)
    steps = test.steps()
    assert len(steps) == test.bound()
    for j, r in enumerate(steps):
        assert (test.bound(np.arange(r - 1)), test.bound(np.arange(r))) == (j, j + 1)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["grid-harmonic", "u2", "0.2*u0+0.3*u1+0.5*u3", "fisher"])
def test_adjusted_values_are_where_the_weakest_padding_tips_over(name, shape):
    p = np.sort(sample(shape, 200, "p")) ** 2
    evidence, is_p = Evidence(p=p), get_method(name).scale == "p"
    ordered, adjusted = evidence.sorted("p" if is_p else "e"), evidence.test(name).adjusted()
    for k in range(0, 200, 12):
        level = adjusted[k] if is_p else 1 / adjusted[k]
        assert (is_p and level == 1) or window_rejected(name, ordered, [k], level * (1 + 1e-10))
        assert not window_rejected(name, ordered, [k], level * (1 - 1e-10))


@pytest.mark.parametrize("shape", SHAPES)
def test_grid_harmonic_is_never_weaker_than_hommel(shape):
    p = sample(shape, 5000, "p")
    assert np.all(closed_test(p=p).curve() >= closed_test(p=p, method="hommel").curve())


@pytest.mark.parametrize("level", [1e-30, 1e-4, 0.05, fisher.CONCAVE_UP_TO])
def test_fishers_critical_sums_are_exact_and_concave(level):
    critical = fisher.critical_sums(level, 1_000_000)
    n = np.unique(np.geomspace(1, 1_000_000, 400).astype(int))
    np.testing.assert_allclose(critical[n], special.gammainccinv(n, level), rtol=1e-13)
    assert np.all(np.diff(critical[1:20_000], 2) < 0)


def test_a_long_staircase_can_be_stopped_and_resumed():
    p = sample("dense", 400_000, "p")
    test, shares = closed_test(p=p), []

    def stop_halfway(share):
        if share > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError), progress.watching(stop_halfway):
        test.curve()
    with progress.watching(shares.append):
        assert test.curve().tolist() == closed_test(p=p).curve().tolist()
    assert shares[-1] == 1
