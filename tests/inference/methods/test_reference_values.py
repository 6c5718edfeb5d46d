"""Vovk and Wang's published numbers (arXiv:1912.13292), and independently computed ones."""

import numpy as np
import pytest

from evalues_core import closed_test
from evalues_core.simulation.model import Simulation

TOY = Simulation().evidence()
JEFFREYS = [10**-0.5, 0.1, 10**-1.5, 0.01]
FISHER = [0.05, 0.01, 0.005, 0.001]


@pytest.mark.parametrize(
    ("r", "published"),
    [
        (31, [95.6, 87.5, 14.1, 10.8, 7.63]),
        (50, [103, 96.0, 33.2, 30.6, 28.2, 11.2, 9.94, 8.73, 7.52, 4.05, 3.11]),
        (52, [103, 96.0, 33.6, 31.1, 28.7, 12.0, 10.8, 9.61, 8.43, 5.10, 4.19]),
    ],
)
def test_the_published_u1_matrix(r, published):
    (row,) = TOY.test("u1").matrix([r], [10, 11, 26, 27, 28, 39, 40, 41, 42, 45, 46])
    assert [float(f"{value:.3g}") for value in row[~np.isnan(row)]] == published


@pytest.mark.parametrize(
    ("method", "bounds"),
    {
        "hommel": [10, 30, 30, 30],
        "grid-harmonic": [10, 37, 40, 40],
        "u1": [9, 33, 36, 36],
        "simes": [10, 46, 55, 55],
        "u2": [9, 45, 58, 58],
        "u3": [8, 46, 64, 64],
        "betting": [9, 45, 68, 68],
        "fisher": [5, 40, 77, 83],
    }.items(),
)
def test_the_toy_at_five_percent(method, bounds):
    assert TOY.test(method).curve(rows=[10, 50, 100, 200]).tolist() == bounds


@pytest.mark.parametrize(
    ("method", "levels", "bounds"),
    [
        ("u1", JEFFREYS, [63, 45, 28, 11]),
        ("u2", JEFFREYS, [69, 62, 54, 45]),
        ("simes", FISHER, [55, 32, 21, 6]),
        ("hommel", FISHER, [30, 10, 5, 3]),
        ("grid-harmonic", FISHER, [40, 19, 10, 3]),
    ],
)
def test_the_toy_at_each_colour(method, levels, bounds):
    assert [TOY.test(method).bound(alpha=alpha) for alpha in levels] == bounds


def test_twenty_hypotheses():
    test = Simulation(size=20, signals=10).evidence().test("u1")
    assert [test.curve(alpha)[9] for alpha in (0.01, 10**-1.5, 0.1)] == [3, 5, 6]


def test_many_weak_signals():
    evidence = Simulation(size=10_000, signals=1000, mean=-2).evidence()
    expected = {"hommel": 3, "grid-harmonic": 9, "u1": 0, "simes": 26, "u2": 7}
    expected |= {"betting": 305, "fisher": 587}
    assert {name: evidence.test(name).bound() for name in expected} == expected


def test_single_merges():
    p = [0.01, 0.02, 0.03, 0.04]
    assert closed_test(p=p).vector()[0] == 0.0625
    assert closed_test(p=p, method="hommel").vector()[0] == pytest.approx(1 / 12)
    assert closed_test(p=np.arange(1, 6) * 1e-6).vector()[0] == pytest.approx(7.6111e-6, rel=1e-5)
