import json

import numpy as np
import plotly.graph_objects as go
import pytest

from evalues_core import METHODS, get_method
from evalues_core.figures import tables
from evalues_core.figures.base import to_json
from evalues_core.figures.curves import curves
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import Detail, corners, heatmaps
from evalues_core.figures.hover import hover_cells
from evalues_core.figures.panels import difference, method_panels
from evalues_core.figures.talk import PICTURES
from evalues_core.figures.view import View, Viewport
from tests.samples import simulated

LARGE = simulated(size=1_000_000, signals=50_000).analysis


def drawn_steps(steps, window):
    edges, rows = corners(steps, 1_000_000, window, Detail())
    return np.repeat(rows, np.diff(edges))


def test_a_band_is_never_drawn_stronger_than_it_is():
    steps = LARGE.matrices.steps(get_method("simes"), 0.05)
    drawn = drawn_steps(steps, Viewport(last_row=100_000, last_column=50_000))
    assert np.all(drawn >= steps)
    assert np.any(drawn > steps)


def test_a_zoom_refines_to_single_cells_at_any_size():
    steps = LARGE.matrices.steps(get_method("simes"), 0.05)
    r = int(steps[9000])
    window = Viewport(first_row=r - 40, last_row=r + 40, first_column=0, last_column=999_999)
    inside = (steps >= r - 40) & (steps <= r + 40)
    assert drawn_steps(steps, window)[inside].tolist() == steps[inside].tolist()


@pytest.mark.parametrize("zoom", [None, Viewport(last_row=140, last_column=139)])
def test_the_payload_stays_under_a_megabyte(zoom):
    display = Display(LARGE, View(methods=tuple(METHODS), zoom=zoom, same_scale=True))
    panels, window = method_panels(display), display.viewport()
    figure = heatmaps(panels, LARGE.hypotheses, window)
    assert len(to_json(figure | {"cells": hover_cells(display, panels, window)})) < 1_000_000


@pytest.mark.parametrize("name", PICTURES)
def test_every_picture_makes_valid_plotly_figures(name):
    picture = PICTURES[name]
    display = simulated(picture.view, {"method": picture.method}, **dict(picture.simulation))
    assert len(display.panels) == len(picture.view.methods)
    window = display.viewport()
    matrix = heatmaps(method_panels(display), display.analysis.hypotheses, window, 5)
    for spec in (matrix, curves(display, display.methods, window)):
        spec = json.loads(to_json(spec))
        assert len(go.Figure(spec["data"], spec["layout"]).data) >= len(display.panels)


@pytest.mark.parametrize(("alpha", "bound"), [(0.05, 33), (0.1, 40)])
def test_each_heatmap_draws_the_levels_boundary(alpha, bound):
    display = simulated(terms={"alpha": alpha})
    figure = heatmaps(method_panels(display), 200, display.viewport())
    lines = [trace for trace in figure["data"] if trace["meta"].get("level")]
    assert len(lines) == 5
    assert lines[2]["x"][np.searchsorted(lines[2]["y"], 50)] == bound - 0.5  # U₁ at r = 50.


def test_the_difference_counts_the_cells_that_only_one_method_rejects():
    toy = simulated().analysis
    simes, u2 = toy.evidence.test("simes").matrix() <= 0.05, toy.evidence.test("u2").matrix() >= 20
    _, sentence = difference(toy, ("simes", "u2"))
    assert f"{np.sum(simes & ~u2)} cells are certified only by Simes" in sentence
    assert f"{np.sum(u2 & ~simes)} only by U₂" in sentence


def test_tables_keep_text_as_text():
    html = tables.table("<b>", ["<i>"], [["<img src=x>", 1200]])
    assert "<td>&lt;img src=x&gt;</td><td>1,200</td>" in html
    assert "<b>" not in html
    assert "<i>" not in html


def test_a_new_zoom_row_or_palette_walks_no_staircase_again():
    toy = simulated()
    view = View(palette="colour-blind", row=9, zoom=Viewport(last_row=20, last_column=9))
    for old, new in zip(
        method_panels(toy), method_panels(Display(toy.analysis, view)), strict=True
    ):
        assert all(a.steps is b.steps for a, b in zip(old.layers, new.layers, strict=True))
