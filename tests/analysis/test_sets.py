import numpy as np
import pytest
from scipy import stats

from evalues_core import closed_test
from evalues_core.analysis import Analysis, DataFile, Recipe
from evalues_core.analysis.rules import Listed, Outline, Top
from evalues_core.analysis.volcano import volcano
from evalues_core.examples import EXAMPLES
from evalues_core.figures.base import to_json
from evalues_core.figures.data import set_bars, volcano_plot
from evalues_core.figures.display import Display
from evalues_core.figures.view import View
from evalues_core.inference.hypotheses import Hypotheses
from evalues_core.permutation import guess_groups
from tests.samples import HOSTILE, RECIPE, analysed, csv, genes

TABLE, (_, ANALYSIS) = genes(), analysed()


def test_each_rule_picks_what_it_describes():
    order, test = np.argsort(TABLE.pvalue), closed_test(p=TABLE.pvalue, method="simes")
    expected = [
        order[:50],
        order[: test.largest_top(0.9)],
        TABLE.query("padj < 0.05 and abs(log2FoldChange) > 1.5").index,
        [0, 1, 2, 3, 4, 7],
        range(2, 400, 4),
        TABLE.query("log2FoldChange > 1 and pvalue < 1e-3").index,
    ]
    for named, rows in zip(RECIPE.sets, expected, strict=True):
        assert sorted(named.rule.positions(ANALYSIS)) == sorted(rows), named.rule.describe()


def test_sets_line_up_when_rows_are_missing():
    table = genes()
    table.loc[[1, 6], "pvalue"] = np.nan
    analysis = Analysis(DataFile("t", csv(table)).table(), Recipe())
    positions = Listed(column="symbol", ids=["S6", "S7"]).positions(analysis)
    assert analysis.results.values[positions].tolist() == [table.pvalue[7]]


def test_a_lasso_selects_by_its_shape():
    x, y = TABLE.log2FoldChange, ANALYSIS.points("log2FoldChange").y
    triangle = Outline(effect="log2FoldChange", x=(0, 2, 2), y=(0, 0, 5))
    assert triangle.positions(ANALYSIS).tolist() == np.flatnonzero((x < 2) & (y < 2.5 * x)).tolist()


def test_the_volcano_caps_zero_and_stays_small_at_a_million_points():
    random = np.random.default_rng(0)
    p = np.append(0, random.random(999_999) ** 3)
    plot = volcano(random.standard_normal(len(p)), p, "p", "<b>")
    ids = ANALYSIS.results.ids.sample(len(p), replace=True, random_state=0)
    figure = volcano_plot(plot, ids, np.flatnonzero(p < 0.01))
    (capped,) = [t for t in figure["data"] if t["marker"]["symbol"] != "circle" and t["x"]]
    assert capped["y"].tolist() == [round(plot.cap, 3)]
    assert figure["layout"]["shapes"][0]["label"]["text"] == "cap for p = 0"
    assert len(to_json(figure)) < 500_000
    assert "<b>" not in to_json(figure)


def test_groups_are_ranked_by_the_headline_bound():
    assert ANALYSIS.likely_grouping() == HOSTILE[0]
    display = Display(ANALYSIS, View())
    bounds = ANALYSIS.ranked(ANALYSIS.groups(HOSTILE[0]), display.compared)
    assert bounds["bound"].is_monotonic_decreasing
    for name, bound in bounds["u2"].items():
        assert bound == closed_test(p=TABLE.pvalue, method="u2").bound(TABLE[HOSTILE[0]] == name)
    assert "<b>" not in to_json(set_bars(bounds, display))


@pytest.mark.parametrize(
    ("column", "message"),
    [("log2FoldChange", r"has -.* in row \d+"), ("gene", "plain numbers"), ("none", "none")],
)
def test_unusable_weights_are_named(column, message):
    with pytest.raises(ValueError, match=message):
        ANALYSIS.weights(column)


def test_raw_samples_give_each_method_its_own_kind_of_value():
    table = EXAMPLES["golub"].read()
    first, second = guess_groups(table.frame)
    analysis = Analysis(
        table, Recipe(design={"first": first, "second": second, "relabellings": 2000})
    )
    frame = analysis.results.table.frame
    assert analysis.method.name == "u1"
    assert analysis.evidence.test("u1").bound() == closed_test(e=frame.e).bound() > 0
    assert analysis.evidence.test("simes").bound() == closed_test(p=frame.p, method="simes").bound()


@pytest.mark.parametrize("name", ["simes", "grid-harmonic", "fisher", "u2"])
def test_the_top_r_is_one_set_even_where_p_and_e_rank_differently(name):
    random = np.random.default_rng(3)
    z = random.standard_normal(40) + 3.5 * (np.arange(40) < 20)
    p, e = stats.norm.sf(z), np.exp(3 * (z + random.standard_normal(40)) - 9)
    given = Hypotheses(name="", scale="e", values=e, other=p, hypotheses=40, conversion="")
    analysis = Analysis(given, Recipe(method=name))
    method, rows, test = analysis.method, np.arange(1, 41), analysis.evidence.test(name)
    expected = [test.bound(np.argsort(-e)[:r]) for r in rows]
    cells = analysis.matrices.cells(method, rows, rows - 1)
    assert (cells <= 0.05 if method.scale == "p" else cells >= 20).sum(1).tolist() == expected
    assert analysis.matrices.bounds(method, 0.05, rows).tolist() == expected
    assert [analysis.count(Top(size=r)) for r in rows] == expected
    assert (expected == test.curve().tolist()) == (method.scale == "e")


def test_no_two_sets_share_a_name():
    sets = [{"name": "hits", "rule": {"kind": "top", "size": size}} for size in (5, 6, 7)]
    assert [kept.name for kept in Recipe(sets=sets).sets] == ["hits", "hits (2)", "hits (3)"]
