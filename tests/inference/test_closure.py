"""The public Python interface."""

import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest

from evalues_core import Evidence, closed_test, e_to_p, gaussian_calibrator, power_calibrator
from evalues_core.simulation.model import Simulation

P = [0.9, 1e-5, 0.4, 1e-4, 0.002, 0.7]
GENES = pd.Series(P, index=["a", "TP53", "b", "BRCA1", "TP53", "c"])


def test_defaults_are_valid_under_any_dependence():
    assert closed_test(p=P).method.name == "grid-harmonic"
    assert closed_test(e=P).method.name == "u1"
    assert "any dependence" in repr(closed_test(p=P))


def test_a_set_is_positions_a_mask_or_labels():
    test = closed_test(p=GENES)
    assert test.bound([1, 3, 4]) == test.bound(GENES < 0.01) == test.bound({4, 3, 1}) == 3
    assert test.bound(labels=["TP53", "BRCA1"]) == 3
    assert test.bound(labels="TP53") == 2
    assert test.bound([1, 1, 1]) == test.bound(labels=["BRCA1", "BRCA1"]) == 1
    assert test.vector(labels=["TP53"]).tolist() == test.vector([4, 1]).tolist()


def test_windows_come_in_the_order_asked_for():
    test = closed_test(p=P, method="simes")
    whole = test.matrix()
    np.testing.assert_array_equal(test.matrix([5, 2], [3, 0, 3]), whole[[4, 1]][:, [3, 0, 3]])
    np.testing.assert_array_equal(test.vector(columns=[2, 0]), whole[-1, [2, 0]])
    assert test.curve(rows=[6, 1]).tolist() == [3, 1]


def test_the_corner_of_a_small_matrix_can_be_asked_for_generously():
    corner = closed_test(p=P).matrix(rows=range(1, 4), columns=range(120))
    assert corner.shape == (3, 120)
    assert np.isnan(corner[:, 3:]).all()


def test_the_other_kind_of_value_is_converted():
    e = [0.2, 500, 90, 3]
    for converted, direct in [
        (closed_test(e=e, method="simes"), closed_test(p=e_to_p(e), method="simes")),
        (closed_test(p=P, method="u2"), closed_test(e=gaussian_calibrator(P), method="u2")),
        (
            closed_test(p=P, method="u1", calibrator=partial(power_calibrator, kappa=0.1)),
            closed_test(e=power_calibrator(P, kappa=0.1)),
        ),
    ]:
        np.testing.assert_array_equal(converted.adjusted(), direct.adjusted())


@pytest.mark.parametrize(("scale", "weakest"), [("p", 1), ("e", 0)])
def test_unlisted_results_count_as_no_evidence(scale, weakest):
    hits = Simulation().evidence().sorted(scale)[:60]
    filtered = closed_test(**{scale: hits}, total=200)
    padded = closed_test(**{scale: [*hits, *[weakest] * 140]})
    assert filtered.curve().tolist() == padded.curve().tolist()
    assert filtered.adjusted().tolist() == padded.adjusted()[:60].tolist()
    assert filtered.bound() < closed_test(**{scale: hits}).bound()


def test_changing_the_input_afterwards_changes_nothing():
    p = np.array(P)
    test = closed_test(p=p)
    p[:] = p[::-1]
    assert test.bound([1, 3]) == 2


def test_the_weighted_bound_integrates_the_bounds_of_the_heavier_members():
    test = Simulation().evidence().test("simes")
    weights = np.arange(200) % 3 * 1.5
    assert test.weighted_bound(np.ones(200)) == test.bound()
    assert test.weighted_bound(weights) == 1.5 * (test.bound(weights > 0) + test.bound(weights > 2))
    assert test.weighted_bound(weights, []) == 0


def test_many_distinct_weights_are_rounded_down():
    weights = np.random.default_rng(0).random(3000)
    bound = closed_test(p=np.zeros(3000)).weighted_bound(weights)
    assert 0.995 * weights.sum() < bound <= weights.sum()


def test_the_largest_top_set_with_a_true_proportion():
    test = Simulation().evidence().test("simes")
    shares = test.curve() / np.arange(1, 201)
    r = test.largest_top(0.9)
    assert shares[r - 1] >= 0.9 > shares[r:].max()
    assert closed_test(p=[0.5]).largest_top(0.9) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"p": [0.1, np.nan, -1]}, "Entry 1 is NaN"),
        ({"p": [0.1, 0.2, 1.5]}, "Entry 2 is 1.5"),
        ({"e": pd.Series([1, -2], index=["a", "b"])}, r"Entry 1 \('b'\) is -2"),
        ({"p": [0.1, "high"]}, "Entry 1 is 'high'"),
        ({"p": pd.Series([0.1, None], dtype="Float64")}, "Entry 1"),
        ({"p": np.ma.array([0.1, 0.2], mask=[0, 1])}, "Entry 1 is NaN"),
        ({"p": []}, "empty"),
        ({"p": [[0.1]]}, "one list"),
        ({}, "either"),
        ({"p": P, "e": P}, "either"),
        ({"p": P, "total": 5}, "6 values were given"),
        ({"p": P, "total": 10**12}, "over the limit"),
        ({"p": P, "total": 7.5}, "whole number"),
        ({"p": P, "method": "holm"}, "Choose from hommel"),
        ({"p": P, "method": "u99"}, "up to u8"),
        ({"p": P, "method": "0.5*u1+0.6*u2"}, "add to 1"),
        ({"p": P, "calibrator": "best"}, "Choose from gaussian"),
        ({"p": P, "method": "u1", "calibrator": np.sqrt}, "never increase"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        closed_test(**arguments)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda test: test.bound([6]), "Position 6"),
        (lambda test: test.bound([-1]), "Position -1"),
        (lambda test: test.bound(0.05), "alpha="),
        (lambda test: test.bound([True]), "6 entries"),
        (lambda test: test.bound((GENES < 0.01)[::-1]), "same order"),
        (lambda test: test.bound(labels=["MYC"]), "'MYC'"),
        (lambda test: test.bound(alpha=5), "between 0 and 1"),
        (lambda test: test.curve(np.nan), "between 0 and 1"),
        (lambda test: test.curve(rows=[0]), "from 1 to 6"),
        (lambda test: test.weighted_bound([1, 1, -1, 1, 1, 1]), "entry 2"),
    ],
)
def test_bad_questions_are_named(ask, message):
    with pytest.raises(ValueError, match=message):
        ask(closed_test(p=GENES))


def test_a_matrix_too_large_is_refused_before_any_allocation():
    test = closed_test(p=[0.001], total=1_000_000)
    tracemalloc.start()
    with pytest.raises(ValueError, match="over the limit"):
        test.matrix()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


def test_each_method_ranks_by_its_own_kind_of_value():
    evidence = Evidence(p=[1e-6, 0.9], e=[0.1, 1e6], lead="e")
    assert evidence.test().method.name == "u1"
    assert (evidence.test("u1").bound([1]), evidence.test("simes").bound([1])) == (1, 0)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from evalues_core import closed_test; closed_test(p=[0.1])", {"streamlit", "pandas"}),
        ("from evalues_core import Analysis", {"streamlit", "pandas"}),
        ("from evalues_core import *", {"streamlit", "matplotlib"}),
        (
            "from evalues_core.commands.main import main; main(['--help'], standalone_mode=False)",
            {"numpy", "scipy", "numba", "pandas", "streamlit"},
        ),
    ],
)
def test_nothing_heavy_is_imported_without_need(code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    assert not unwanted & set(subprocess.check_output(command, text=True).split())
