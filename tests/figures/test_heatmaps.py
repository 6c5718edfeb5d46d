import json

import numpy as np
import plotly.graph_objects as go
import pytest

from evalues_core import METHODS, get_method
from evalues_core.analysis.rules import Top
from evalues_core.figures import tables
from evalues_core.figures.base import to_json
from evalues_core.figures.curves import curves
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import Detail, corners, heatmaps
from evalues_core.figures.hover import hover_cells
from evalues_core.figures.panels import difference, method_panels
from evalues_core.figures.pins import pins
from evalues_core.figures.talk import PICTURES
from evalues_core.figures.view import TABLE_VIEW, View, Viewport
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


@pytest.mark.parametrize("model", [{}, {"runs": 4}, {"signals": 0}, {"size": 1, "signals": 1}])
@pytest.mark.parametrize("alpha", [0.05, 0.001])
def test_titles_and_pins_state_the_analysiss_own_bounds(model, alpha):
    display = simulated(TABLE_VIEW, {"alpha": alpha}, **model)
    analysis, panels, window = display.analysis, method_panels(display), display.viewport()
    titles = heatmaps(panels, analysis.hypotheses, window)["layout"]["annotations"]
    for title, method in zip(titles, display.panels, strict=True):
        assert title["text"].endswith(f"<b>at least {analysis.count(method=method)}</b>")
    (worked,) = pins(display, panels, window)
    bound = analysis.count(Top(size=worked["r"]))
    assert worked["r"] in window.rows
    assert worked["j"] == max(bound - 1, 0)
    assert worked["sentence"].startswith(f"At least {bound} of" if bound else "None of")
    assert analysis.confidence in worked["sentence"]


def test_the_worked_sentence_says_when_its_assumption_fails():
    display = simulated(terms={"method": "u2"}, correlation=0.5)
    (worked,) = pins(display, method_panels(display), display.viewport())
    assert worked["sentence"].endswith("its assumption fails here.")


def test_a_tables_colours_are_one_scale_that_darkens_from_pale():
    (scale,) = {TABLE_VIEW.colours(method) for method in METHODS.values()}
    colours = [list(bytes.fromhex(band.colour(TABLE_VIEW.palette)[1:])) for band in scale.bands]
    grey = np.array(colours) / 255 @ [0.21, 0.72, 0.07]
    assert grey[0] > 0.85
    assert np.all(np.diff(grey) < -0.08)


def test_the_curves_keep_what_is_hidden_and_zoomed():
    display = simulated(View(hidden=("hommel",), curves_zoom=(5, 50, 0, 30)))
    figure = curves(display, display.panels, display.viewport())
    assert [trace["visible"] for trace in figure["data"]] == ["legendonly", *[True] * 4]
    assert [figure["layout"][axis]["range"] for axis in ("xaxis", "yaxis")] == [(5, 50), (0, 30)]
    assert display.view.unfocused() == View()
    with pytest.raises(ValueError, match="must start before"):
        View(volcano_zoom=(1, 1, 0, 1))
