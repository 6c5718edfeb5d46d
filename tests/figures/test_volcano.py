import numpy as np
import pytest

from evalues_core import analyse
from evalues_core.analysis.rules import Condition, Thresholds
from evalues_core.figures.base import to_json
from evalues_core.figures.display import Display
from evalues_core.figures.scene import Canvas, scene
from evalues_core.figures.view import View
from evalues_core.figures.volcano import volcano_plot
from tests.samples import RECIPE, genes

TABLE = genes(5000)
ANALYSIS = analyse(TABLE)
HITS = RECIPE.sets[2].rule


def test_every_point_counts_once_and_by_the_same_rule():
    shown = scene(ANALYSIS.display, HITS)
    others = shown._replace(chosen=np.setdiff1d(np.arange(5000), shown.chosen))
    rest, _, chosen, capped = Canvas(shown).dots(1500)
    assert (
        chosen.counts.sum() + capped.counts.sum() == len(shown.chosen) == 5000 - rest.counts.sum()
    )
    assert Canvas(others).dots(1500)[0].points.tolist() == chosen.points.tolist()
    assert sum(len(part.points) for part in Canvas(shown).dots(5000)) == 5000


def test_the_bound_and_the_thresholds_are_the_sets():
    shown = scene(ANALYSIS.display, HITS)
    assert shown.marks.finding.startswith(f"At least {ANALYSIS.bound(rule=HITS)} of the")
    assert ANALYSIS.terms() in shown.marks.terms
    level, *sides = Canvas(shown).guides()
    assert sorted(side[0, 0] for side in sides) == [-1.5, 1.5]
    assert ((shown.volcano.y > level[1, 0]) == (TABLE.padj < 0.05)).all()


@pytest.mark.parametrize(("column", "levels"), [("pvalue", [2]), ("weight", [])])
def test_only_a_condition_that_is_a_height_gets_a_line(column, levels):
    rule = Thresholds(conditions=[Condition(column=column, value=0.01)])
    assert [y[0] for _, y in scene(ANALYSIS.display, rule).marks.guides] == levels


@pytest.mark.parametrize("zoom", [(1, 2, 3, 8), (90, 91, 0, 1)])
def test_a_zoom_keeps_the_whole_sets_bound_and_says_what_it_hides(zoom):
    plot = volcano_plot(*scene(Display(ANALYSIS, View(volcano_zoom=zoom)), HITS))
    assert plot["layout"]["xaxis"]["range"] == plot["narrow"]["xaxis"]["range"] == list(zoom[:2])
    assert f"At least {ANALYSIS.bound(rule=HITS)} of" in to_json(plot)
    assert f"shown of {len(HITS.positions(ANALYSIS))})" in to_json(plot)
