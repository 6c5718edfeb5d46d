import numpy as np
import pytest
from scipy import stats

from evalues_core.tables import Choices, about_column, interpret, listed_values
from tests.tables.making import GENES, P, question, table

ALL = np.sort(np.r_[np.geomspace(2e-7, 1e-3, 12), np.random.default_rng(1).random(388)])
ADJUSTED = {
    "FDR": stats.false_discovery_control(ALL),
    "bonferroni": np.minimum(1, 400 * ALL),
    "Holm adjust": np.minimum(1, np.maximum.accumulate(ALL * np.arange(400, 0, -1))),
    "sidak": -np.expm1(400 * np.log1p(-ALL)),
    "-log10(qvalue)": -np.log10(stats.false_discovery_control(ALL)),
}
SOME = np.r_[:12, 12:400:10]


@pytest.mark.parametrize("p", [[0.001], [0.001, 0.9], [*P[:5], 0.9], [0.01, 0.3, 0.4, 0.45]])
def test_short_lists_and_strays_prove_nothing(p):
    asked = question(table(p=p))
    assert (asked.option, asked.answers) == (
        "total",
        {"These are all the tests": {"complete": True}},
    )
    for answer in ({"complete": True}, {"total": len(p)}):
        found = interpret(table(p=p), Choices(**answer))
        assert found.hypotheses == len(p)
        assert (
            found.choices.model_dump(include={"total", "complete"}, exclude_defaults=True) == answer
        )


def test_a_table_that_shows_itself_whole_keeps_no_answer():
    found = interpret(table(gene=GENES, p=P))
    assert (found.hypotheses, found.choices.total, found.choices.complete) == (30, None, False)


def test_blanks_among_strong_results_count_as_weak_ones():
    found = table(p=[*P[:5], *["-"] * 25])
    assert question(table(p=[*P[:6], *P[-2:], *["-"] * 22])).option == "total"
    assert "30 rows" in str(question(found))
    assert interpret(found, Choices(complete=True)).hypotheses == 30
    assert interpret(found, Choices(total=5)).hypotheses == 5
    assert interpret(table(p=[*P, "NA"]), Choices(complete=True)).hypotheses == 30


@pytest.mark.parametrize("name", ADJUSTED)
@pytest.mark.parametrize("digits", [4, 17])
@pytest.mark.parametrize(
    ("column", "values"),
    [("p", ALL), ("LOG10P", -np.log10(ALL)), ("z", stats.norm.isf(ALL / 2)), ("e", 1 / ALL)],
)
def test_any_adjusted_column_suggests_the_total_for_any_kind(name, digits, column, values):
    typed = {column: values, name: ADJUSTED[name]}
    found = table(**{c: [f"{x:.{digits}g}" for x in cells[:40]] for c, cells in typed.items()})
    kind = {"kind": "e"} if column == "e" else {}
    assert question(found, **kind).answers["400 tests were run"] == {"total": 400}
    assert interpret(found, Choices(total=400, **kind)).warnings == ()


@pytest.mark.parametrize("answer", [{"complete": True}, {"total": 100}])
def test_an_answer_that_contradicts_the_adjusted_column_keeps_a_warning(answer):
    found = table(p=ALL[SOME], FDR=ADJUSTED["FDR"][SOME])
    assert "about 400 tests" in interpret(found, Choices(**answer)).warnings[0]


def test_storeys_q_values_give_a_floor_and_no_total():
    asked = question(table(p=ALL[:20], qvalue=0.6543 * ADJUSTED["FDR"][:20]))
    assert "at least 262" in str(asked) and len(asked.answers) == 1


def test_the_true_total_does_not_contradict_yekutielis_values():
    found = table(p=ALL[:20], padj=stats.false_discovery_control(ALL, method="by")[:20])
    assert interpret(found, Choices(total=400)).warnings == ()


def test_an_adjusted_column_vouches_for_strong_results_but_not_for_cut_noise():
    strong, noise = np.geomspace(1e-30, 1e-3, 12), np.linspace(0.001, 0.049, 12)
    assert interpret(table(p=strong, FDR=stats.false_discovery_control(strong))).hypotheses == 12
    signals = 2 * stats.norm.sf(abs(np.random.default_rng(1).normal(4, 1, 3000)))
    assert (
        interpret(table(p=signals, FDR=stats.false_discovery_control(signals))).hypotheses == 3000
    )
    assert question(table(p=noise, FDR=stats.false_discovery_control(noise))).option == "total"


def test_each_comparison_has_its_own_total():
    rows = np.r_[:20, :10]
    found = table(
        gene=GENES,
        cluster=[0] * 20 + [1] * 10,
        avg_log2FC=1.0,
        p_val=ALL[rows],
        p_val_adj=ADJUSTED["bonferroni"][rows],
    )
    assert "800 tests were run" in question(found, clusters="independent").answers


@pytest.mark.parametrize("name", ["log2FC", "beta", "OR"])
def test_a_cut_by_effect_shows_though_weak_results_remain(name):
    rng = np.random.default_rng(2)
    z, error = rng.standard_normal(2000), rng.lognormal(0, 1, 2000)
    p, effect = 2 * stats.norm.sf(abs(z)), z * error
    shown = np.exp(effect) if name == "OR" else effect
    assert interpret(table(p=p, **{name: shown})).hypotheses == 2000
    for kept, sign in ((abs(effect) > 0.25, "gap"), (effect > 0, "one way")):
        assert sign in str(question(table(p=p[kept], **{name: shown[kept]})))


def test_a_large_table_is_judged_as_a_small_one_is():
    p = np.random.default_rng(3).random(300_000) ** 1.1
    q = stats.false_discovery_control(p)
    assert interpret(table(p=p, FDR=q)).hypotheses == 300_000
    assert "300,000 tests were run" in question(table(p=p[p < 0.6], FDR=q[p < 0.6])).answers


def test_a_zero_is_no_stronger_than_the_smallest_positive_value():
    found = interpret(table(p=[0, 1e-300, *P]))
    assert found.values.tolist() == [1e-300, 1e-300, *P]
    assert interpret(table(LOG10P=[np.inf, *-np.log10(P)])).values[0] == pytest.approx(P[0])
    assert question(table(p=[0, 0]), complete=True).option == "column"


@pytest.mark.parametrize("draws", [np.full(8, 1000), np.full(8, 299), np.arange(480, 520, 5)])
def test_a_count_of_permutations_gains_one(draws):
    p = np.array([0, 1, 2, 7, 40, 100, 200, 290]) / draws
    np.testing.assert_allclose(interpret(table(p=p), Choices(total=8)).values, p + p[1])


def test_listed_values_are_counted_before_rows_are_left_out():
    found = table(term=["(Intercept)", "x", "x"], p=["< 0.001", 0.5, "NA"])
    assert listed_values(found, Choices(column="p")) == 2


def test_another_column_forgets_the_answers_about_the_last():
    given = Choices(column="a", kind="t", df=3, total=9, complete=True, rows="separate")
    assert given.model_copy(update=about_column()) == Choices(column="a", rows="separate")
