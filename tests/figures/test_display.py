import numpy as np
import pytest

from evalues_core import get_method
from evalues_core.figures.view import View, Viewport
from evalues_core.inference import claims
from evalues_core.simulation.model import Simulation
from tests.samples import simulated


@pytest.mark.parametrize("runs", [3, 4])
@pytest.mark.parametrize("name", ["simes", "u1"])
def test_the_median_staircase_is_the_staircase_of_the_median_cells(name, runs):
    simulation, method = Simulation(size=60, signals=30, runs=runs), get_method(name)
    median, rows = simulation.comparison(), np.arange(1, 61)
    cells = median.cells(method, rows, rows - 1)
    rejected = (cells <= 0.05 if method.scale == "p" else cells >= 20).sum(1).tolist()
    assert median.bounds(method, 0.05, rows).tolist() == rejected
    assert median.steps(method, 0.05).searchsorted(rows, side="right").tolist() == rejected
    totals = sorted(simulation.evidence(run).test(name).bound() for run in range(runs))
    assert median.total(method, 0.05) == rejected[-1] == totals[1]


def test_the_truth_counts_signals_among_the_top():
    simulation = Simulation()
    order = np.argsort(simulation.observations())
    assert simulation.comparison().truth([90, 200]).tolist() == [np.sum(order[:90] < 100), 100]


def test_the_compared_methods_never_change_the_one_in_use():
    display = simulated(View(methods=("simes", "hommel")))
    assert [method.name for method in display.methods] == ["grid-harmonic", "hommel", "simes"]
    assert display.analysis.finding().startswith("At least 40 of")
    assert [display.role(method) for method in display.methods] == ["", *[", for comparison"] * 2]


def test_the_first_view_frames_the_colours_and_a_zoom_is_kept_while_it_fits():
    display = simulated(size=100_000, signals=300, mean=-5)
    assert (
        display.analysis.count(method=get_method("simes")) < display.viewport().last_column < 1000
    )
    zoom = Viewport(first_row=150, last_row=5000, last_column=20)
    assert simulated(View(zoom=zoom)).viewport() == zoom.changed(last_row=200)
    assert simulated(View(zoom=zoom.changed(first_row=300))).viewport().first_row == 1


@pytest.mark.parametrize(
    ("value", "name", "alpha", "shown"),
    [
        (9.9996, "u1", 0.05, "e = 9.9996"),
        (19.96, "u1", 0.05, "e = 19.96"),
        (19.96, "u1", 0.1, "e = 20"),
        (9_999_600, "u1", 1e-7, "e = 9.9996e+06"),
        (0.050004, "simes", 0.05, "p = 0.050004"),
        (0.025004, "simes", 0.025, "p = 0.025004"),
    ],
)
def test_no_value_is_rounded_across_a_colour_or_the_level(value, name, alpha, shown):
    assert simulated(terms={"alpha": alpha}).value(value, get_method(name)) == shown


def test_bounds_are_rounded_down():
    assert simulated(View(same_scale=True)).value(20, get_method("u1")) == "p = 0.05"
    assert claims.proportion(1999, 2000) == "99.9%"
    assert claims.at_least(12.3456789) == "12.3456"
