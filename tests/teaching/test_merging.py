import math

import numpy as np
import pytest

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import TALK, get_method
from evalues_core.teaching.merging import checked_e_value, least_favourable, merged, merges
from evalues_core.teaching.shares import hommel_area, staircase
from tests import naive


@pytest.mark.parametrize("method", TALK)
@pytest.mark.parametrize("seed", range(4))
def test_the_least_favourable_set_attains_the_cell(method, seed):
    is_p = get_method(method).scale == "p"
    pool = [0, 0.001, 0.004, 0.01, 0.03, 0.5, 1] if is_p else [0, 0.1, 1, 2, 3, 20, 100, 1e12]
    values = np.random.default_rng(seed).choice(pool, 7).tolist()
    brute = naive.BruteForce(method, values)
    for r in range(1, 8):
        for j, cell in enumerate(brute.vector(brute.order[:r])):
            worst = least_favourable(values, method, r, j)
            assert len(set(brute.order[:r]) - set(worst.nulls)) <= j
            attained = float(brute.merged[frozenset(worst.nulls)])
            assert [attained, worst.value] == pytest.approx([float(cell)] * 2, rel=1e-11)


def test_a_cell_above_the_diagonal_is_refused():
    with pytest.raises(ValueError, match="j < r"):
        least_favourable([3, 2, 1], "u1", 2, 2)


@pytest.mark.parametrize("e", [(60, 45, 25, 4, 2), (0,) * 5, (1e12, 1e12, 3, 0.5, 0)])
def test_merges_follow_their_definitions(e):
    exact = [naive.exact(x) for x in e]
    p = [1 / max(x, naive.exact(1)) for x in exact]
    expected = {name: naive.MERGES[name](p) for name in ("simes", "hommel", "grid-harmonic")}
    expected |= {f"u{m}": naive.u_statistic(exact, m) for m in (1, 2)} | {"product": math.prod(e)}
    found = {name: merge.value for name, merge in merges(e).items()}
    assert found == pytest.approx({name: float(x) for name, x in expected.items()}, rel=1e-11)


@pytest.mark.parametrize("typed", [None, -1, 1e13, math.inf, math.nan])
def test_bad_typed_values_are_refused(typed):
    with pytest.raises(ValueError, match="from 0 to"):
        checked_e_value(typed)


def test_shares_reject_exactly_when_the_methods_do():
    ends, heights = staircase(6, 0.05)
    outcomes = set()
    for p in np.random.default_rng(1).uniform(0, 0.06, (300, 6)):
        by_grid = np.append(heights, 0)[ends.searchsorted(p)].sum() > 1 - 1e-9
        by_block = ((p[:, None] <= ends).sum(axis=0) * heights).max() > 1 - 1e-9
        assert by_grid == (merged(Evidence(p=p), "grid-harmonic") <= 0.05)
        assert by_block == (merged(Evidence(p=p), "hommel") <= 0.05)
        outcomes.add((by_grid, by_block))
    assert outcomes == {(False, False), (True, False), (True, True)}
    assert ends * heights / (ends[0] * heights.sum()) == pytest.approx(hommel_area(6))
