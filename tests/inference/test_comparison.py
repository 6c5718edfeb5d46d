import numpy as np
import pytest

from evalues_core import Evidence, get_method
from evalues_core.figures import wording
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.comparison import Comparison
from evalues_core.simulation.model import Simulation


@pytest.mark.parametrize("runs", [3, 4])
@pytest.mark.parametrize("name", ["simes", "u1"])
def test_the_median_staircase_is_the_staircase_of_the_median_cells(name, runs):
    comparison, method = Simulation(size=60, signals=30, runs=runs).comparison(), get_method(name)
    cells = comparison.cells(method, range(1, 61), range(60))
    rejected = cells <= 0.05 if method.scale == "p" else cells >= 20
    assert comparison.bounds(method, 0.05, np.arange(1, 61)).tolist() == rejected.sum(1).tolist()
    totals = sorted(run.test(name).bound() for run in comparison.runs)
    assert comparison.total(method, 0.05) == rejected[-1].sum() == totals[1]
    assert "no guarantee" in wording.headline(comparison, View())[1]


def test_the_truth_counts_signals_among_the_top():
    simulation = Simulation()
    order = np.argsort(simulation.observations())
    assert simulation.comparison().truth([90, 200]).tolist() == [np.sum(order[:90] < 100), 100]


def test_data_always_leads_with_a_method_valid_under_any_dependence():
    comparison = Comparison([Evidence(p=[0.01, 0.02])])
    assert comparison.headline(View(methods=("simes", "fisher"))).name == "grid-harmonic"
    assert comparison.headline(View(methods=("simes", "hommel"))).name == "hommel"


def test_the_first_view_frames_the_colours_and_a_zoom_is_kept_while_it_fits():
    comparison, view = Simulation(size=100_000, signals=300, mean=-5).comparison(), View()
    window = comparison.window(view, view.chosen)
    assert comparison.total(get_method("simes"), 0.05) < window.last_column < 1000
    zoom = Viewport(first_row=150, last_row=5000, last_column=20)
    toy = Simulation().comparison()
    assert toy.window(View(zoom=zoom), []) == zoom.changed(last_row=200)
    assert toy.window(View(zoom=zoom.changed(first_row=300)), []).first_row == 1


def test_rounding_never_makes_a_result_look_stronger():
    assert wording.cell_value(9.9996, get_method("u1"), View()) == "e = 9.9996"
    assert wording.cell_value(0.050004, get_method("simes"), View()) == "p = 0.050004"
    assert wording.cell_value(20, get_method("u1"), View(same_scale=True)) == "p = 0.05"
    assert wording.proportion(1999, 2000) == "99.9%"
    assert wording.at_least(12.3456789) == "12.3456"
