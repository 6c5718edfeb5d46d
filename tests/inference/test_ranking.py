"""The shortcuts that avoid a full argsort, against one."""

import numpy as np
import pytest

from evalues_core.inference.ranking import Ranking


def awkward(size, scale):
    """Ties, neighbouring floats, both zeros and the ends of the range."""
    random = np.random.default_rng(size)
    ends = [0.0, -0.0, 5e-324, 1.0, 1.0 if scale == "p" else np.inf]
    neighbours = 0.5 + random.integers(0, 50, size) * 2.0**-53
    pool = np.concatenate([random.random(size) ** 40, neighbours, random.choice(ends, size)])
    return random.choice(pool, size)


@pytest.mark.parametrize("size", [1, 9, 400, 20_000])
@pytest.mark.parametrize("scale", ["p", "e"])
def test_the_order_and_its_top_are_those_of_a_stable_sort(scale, size):
    values = awkward(size, scale)
    expected = np.argsort(values if scale == "p" else -values, kind="stable")
    assert Ranking(values, scale).order.tolist() == expected.tolist()
    assert Ranking(values, scale).ranks[expected].tolist() == list(range(size))
    for r in (0, 1, size // 7, size // 2, size, size + 1):
        assert Ranking(values, scale).top(r).tolist() == expected[:r].tolist()


@pytest.mark.parametrize("count", [0, 1, 40, 900])
@pytest.mark.parametrize("scale", ["p", "e"])
def test_a_sets_ranks_are_distinct_and_hold_its_values(scale, count):
    values = awkward(1000, scale)
    ranking, positions = Ranking(values, scale), np.random.default_rng(0).integers(0, 1000, count)
    ordered, ranks = ranking.sorted(1500), ranking.ranks_of(np.append(positions, positions))
    assert np.all(np.diff(ranks) > 0)
    assert sorted(ordered[ranks]) == sorted(values[np.unique(positions)])
