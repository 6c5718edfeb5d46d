import json

import numpy as np
import plotly.graph_objects as go
import pytest

from evalues_core import METHODS, get_method
from evalues_core.figures import tables
from evalues_core.figures.base import to_json
from evalues_core.figures.curves import curves
from evalues_core.figures.heatmaps import Detail, corners, heatmaps
from evalues_core.figures.hover import hover_cells
from evalues_core.figures.panels import difference, method_panels
from evalues_core.figures.talk import PICTURES
from evalues_core.figures.view import View, Viewport
from evalues_core.simulation.model import Simulation

LARGE = Simulation(size=1_000_000, signals=50_000).comparison()


def drawn_steps(steps, window):
    edges, rows = corners(steps, 1_000_000, window, Detail())
    return np.repeat(rows, np.diff(edges))


def test_a_band_is_never_drawn_stronger_than_it_is():
    steps = LARGE.steps(get_method("simes"), 0.05)
    drawn = drawn_steps(steps, Viewport(last_row=100_000, last_column=50_000))
    assert np.all(drawn >= steps)
    assert np.any(drawn > steps)


def test_a_zoom_refines_to_single_cells_at_any_size():
    steps = LARGE.steps(get_method("simes"), 0.05)
    r = int(steps[9000])
    window = Viewport(first_row=r - 40, last_row=r + 40, first_column=0, last_column=999_999)
    inside = (steps >= r - 40) & (steps <= r + 40)
    assert drawn_steps(steps, window)[inside].tolist() == steps[inside].tolist()


@pytest.mark.parametrize("zoom", [None, Viewport(last_row=140, last_column=139)])
def test_the_payload_stays_under_a_megabyte(zoom):
    view = View(methods=tuple(METHODS), zoom=zoom, same_scale=True)
    panels, window = method_panels(LARGE, view), LARGE.window(view, view.chosen)
    figure = heatmaps(panels, LARGE.hypotheses, window, view)
    assert len(to_json(figure | {"cells": hover_cells(LARGE, panels, window, view)})) < 1_000_000


@pytest.mark.parametrize("name", PICTURES)
def test_every_preset_makes_valid_plotly_figures(name):
    comparison, view = PICTURES[name].simulation.comparison(), PICTURES[name].view.changed(row=5)
    window = comparison.window(view, view.chosen)
    matrix = heatmaps(method_panels(comparison, view), comparison.hypotheses, window, view)
    for spec in (matrix, curves(comparison, view.chosen, window, view)):
        spec = json.loads(to_json(spec))
        assert len(go.Figure(spec["data"], spec["layout"]).data) >= len(view.methods)


def test_the_difference_counts_the_cells_that_only_one_method_rejects():
    toy = Simulation().comparison()
    simes, u2 = toy.runs[0].test("simes").matrix() <= 0.05, toy.runs[0].test("u2").matrix() >= 20
    _, sentence = difference(toy, ("simes", "u2"), 0.05)
    assert f"{np.sum(simes & ~u2)} cells are certified only by Simes" in sentence
    assert f"{np.sum(u2 & ~simes)} only by U₂" in sentence


def test_tables_keep_text_as_text():
    html = tables.table("<b>", ["<i>"], [["<img src=x>", 1200]])
    assert "<td>&lt;img src=x&gt;</td><td>1,200</td>" in html
    assert "<b>" not in html
    assert "<i>" not in html


def test_a_new_zoom_row_or_palette_walks_no_staircase_again():
    toy = Simulation().comparison()
    before = method_panels(toy, View())
    view = View(palette="colour-blind", row=9, zoom=Viewport(last_row=20, last_column=9))
    for old, new in zip(before, method_panels(toy, view), strict=True):
        assert all(a.steps is b.steps for a, b in zip(old.layers, new.layers, strict=True))
