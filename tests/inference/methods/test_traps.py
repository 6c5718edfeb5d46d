"""The ways a plausible implementation goes wrong."""

import math

import numpy as np
import pytest

from evalues_core import METHODS, closed_test, get_method
from evalues_core.simulation.model import Simulation
from tests import naive


def test_u2_is_not_unimodal_in_the_padding():
    assert closed_test(e=[100, 3, 2, 2, 1], method="u2").vector([0])[0] == 82.3


def test_a_cell_leaves_out_at_most_j():
    assert closed_test(e=[0.5, 0.1], method="u2").vector().tolist() == [0.05, 0.05]


def test_nothing_cancels_or_overflows():
    assert closed_test(e=[1e20, 1], method="u2").vector()[0] == pytest.approx(1e20)
    assert closed_test(e=[1e300, 30, 20, 1e-300]).matrix()[2, 1] == pytest.approx(50 / 3)
    assert closed_test(e=[1e308] * 3).vector()[0] == pytest.approx(1e308)
    balanced = closed_test(e=[1e300, 1e300, 1e-300, 1e-299], method="u4")
    assert balanced.vector()[0] == pytest.approx(10)
    assert closed_test(p=[1e-315, 0.5]).vector()[0] == pytest.approx(3e-315, rel=1e-6, abs=0)


@pytest.mark.parametrize("slots", [[2, 3, 6], [10] * 10])
def test_shares_that_add_to_one_count_as_one(slots):
    size = max(slots)
    factor = float(size * naive.harmonic(size))
    p = [0.05 * (slot - 0.01) / factor for slot in slots] + [1] * (size - len(slots))
    assert closed_test(p=p).bound() >= 1
    assert closed_test(p=p).vector()[0] <= 0.05


@pytest.mark.parametrize("size", [1, 3, 7, 1000, 100_000])
@pytest.mark.parametrize("alpha", [0.05, 0.01, 0.03])
def test_values_on_the_threshold_are_rejected(size, alpha):
    simes = closed_test(p=[alpha] * size, method="simes")
    assert simes.bound(alpha=alpha) == size
    assert np.all(simes.vector() <= alpha)
    mean = closed_test(e=[1 / alpha] * size)
    assert mean.bound(alpha=alpha) == size
    assert np.all(mean.vector() >= 1 / alpha)
    assert closed_test(p=[alpha * (1 + 1e-11)] * size, method="simes").bound(alpha=alpha) == 0
    assert closed_test(e=[(1 - 1e-11) / alpha] * size).bound(alpha=alpha) == 0


def test_a_million_values_do_not_overflow_an_integer():
    evidence = Simulation(size=1_000_000, signals=50_000).evidence()
    p, test = evidence.sorted("p"), evidence.test("hommel")
    bound = test.bound(alpha=0.005)

    def rejected(tail):
        k = np.arange(1, len(tail) + 1)
        return np.any(len(tail) * np.sum(1 / k) * tail <= 0.005 * k)

    assert rejected(p[bound - 1 :])
    assert not rejected(p[bound:])


@pytest.mark.parametrize("name", METHODS)
def test_extremes(name):
    scale = get_method(name).scale
    sure, strong, nothing = (0, 1e-9, 1) if scale == "p" else (math.inf, 1e9, 0)

    def test(values):
        return closed_test(**{scale: values}, method=name)

    assert test([strong]).curve().tolist() == [1]
    assert test([strong] * 30).curve().tolist() == list(range(1, 31))
    assert test([sure] * 3).curve().tolist() == [1, 2, 3]
    assert test([nothing] * 30).curve().tolist() == [0] * 30
    assert test([1.0] * 5000).vector().tolist() == pytest.approx([1] * 5000)
    assert test([nothing, sure]).adjusted()[1] == sure
    assert test([nothing, sure]).bound() == 1
    assert test([strong]).bound([]) == 0
    assert test([strong]).vector([]).size == 0


@pytest.mark.parametrize("name", METHODS)
def test_row_order_does_not_matter(name):
    random = np.random.default_rng(0)
    p, shuffle = np.round(random.random(80) ** 6, 4), random.permutation(80)
    mask = random.random(80) < 0.5
    first, second = (closed_test(p=values, method=name) for values in (p, p[shuffle]))
    assert first.curve().tolist() == second.curve().tolist()
    assert first.bound(mask) == second.bound(mask[shuffle])
    np.testing.assert_allclose(first.adjusted()[shuffle], second.adjusted(), rtol=1e-11)
