"""Every method in the registry against its definition, over all subsets."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalues_core import METHODS, closed_test, get_method
from tests.naive import BruteForce

NAMES = [*METHODS, "0.2*u0+0.3*u1+0.5*u3", "0.25*u0+0.75*u1"]
LEVELS = (0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.8)
VALUES = {
    "p": st.one_of(
        st.sampled_from([0, 1, 0.001, 0.0025, 0.005, 0.01, 0.0125, 0.02, 0.025, 0.05, 0.1, 0.5]),
        st.integers(1, 10**6).map(lambda k: k / 10**6),
        st.integers(1, 10**5).map(lambda k: k / 10**6),
        st.integers(1, 300).map(lambda k: float(f"1e-{k}")),
    ),
    "e": st.one_of(
        st.sampled_from([0, 0.1, 0.5, 1, 2, 3, 4, 5, 10, 20, 40, 60, 100, math.inf]),
        st.integers(1, 10**4).map(lambda k: k / 1000),
        st.integers(1, 10**5).map(lambda k: k / 100),
        st.integers(-300, 300).map(lambda k: float(f"1e{k}")),
    ),
}


def assert_same(values, expected):
    expected = [math.inf if value > 1.7e308 else float(value) for value in expected]
    np.testing.assert_allclose(
        np.minimum(values, 1e300), np.minimum(expected, 1e300), rtol=1e-11, atol=1e-300
    )


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=120, derandomize=True, deadline=None)
@given(data=st.data())
def test_every_answer_matches_the_definition(name, data):
    scale = get_method(name).scale
    values = data.draw(st.lists(VALUES[scale], min_size=1, max_size=7))
    members = sorted(data.draw(st.sets(st.integers(0, len(values) - 1))))
    test, truth = closed_test(**{scale: values}, method=name), BruteForce(name, values)
    tops = [truth.order[:r] for r in range(1, len(values) + 1)]

    assert_same(test.vector(members), truth.vector(members))
    assert_same(test.adjusted(), [truth.vector([k])[0] for k in range(len(values))])
    for row, top in zip(test.matrix(), tops, strict=True):
        assert_same(row[: len(top)], truth.vector(top))
        assert np.isnan(row[len(top) :]).all()
    for alpha in (*LEVELS, 1) if scale == "e" else LEVELS:
        curve = [truth.bound(top, alpha) for top in tops]
        # Rows that are asked for before the staircase are bounded as sets.
        assert test.curve(alpha, rows=range(1, len(tops) + 1)).tolist() == curve
        assert test.curve(alpha).tolist() == curve
        assert test.bound(members, alpha=alpha) == truth.bound(members, alpha)
        assert test.bound(alpha=alpha) == truth.bound(tops[-1], alpha)


@pytest.mark.parametrize("large", [(1e9, 1e300), (1e14, 1e295), (1e200, 1e200)])
def test_a_finite_cell_is_found_among_paddings_that_overflow(large):
    name, values = "0.2*u0+0.3*u1+0.5*u3", [0, 0.1, 0.1, *large]
    row = closed_test(e=values, method=name).matrix()[1]
    assert_same(row[:2], BruteForce(name, values).vector([3, 4]))


@pytest.mark.parametrize("name", ["u2", "u3"])
@pytest.mark.parametrize("tied", [0.1, 0.3, 1])
def test_a_huge_value_beside_zero_and_ties_is_not_certified_by_rounding(name, tied):
    for power in range(15, 300, 7):
        values = [10.0**power, tied, tied, tied, tied, 0]
        truth = BruteForce(name, values)
        curve = [truth.bound(truth.order[:r], 0.05) for r in range(1, 7)]
        assert closed_test(e=values, method=name).curve(0.05).tolist() == curve
