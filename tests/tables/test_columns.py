import numpy as np
import pandas as pd
import pytest

from evalues_core.tables import Choices, interpret, parse_column, suggest
from tests.tables.making import GENES, P, question, table

NAMES = {
    "p": "Sig.|Sig. (2-tailed)|Asymp. Sig. (2-sided)|Exact Sig.|Two-Sided p|Pr(>F)|Pr > ChiSq"
    "|Prob>F|Probt|p-unc|P_BOLT_LMM|p_score|P.Y1|meta_p|frequentist_add_pvalue|p-Wert|logrank_pvalue"
    "|P(T<=t) two-tail|Wilcoxon rank sum p-value|P\xa0value|p (two-tailed)|pvalue_catalog",
    "neglog10p": "LOG10P.Y1|mlog10p|neg_log_10_p_value|−log₁₀(P)|-log10 p-value A|LP|pval_mlog10"
    "|-Log ANOVA p value|neglog10_pval_meta",
    "log10p": "log10(p)|log10_pvalue",
    "neglnp": "-ln(p)",
    "lnp": "ln_p",
}
VALUES = {"p": P, "neglog10p": -np.log10(P), "log10p": np.log10(P), "neglnp": -np.log(P)}


@pytest.mark.parametrize(
    ("kind", "name"), [(kind, name) for kind in NAMES for name in NAMES[kind].split("|")]
)
def test_the_usual_names(kind, name):
    found = interpret(table(CHROM=1, gene=GENES, **{name: VALUES.get(kind, np.log(P))}))
    assert found.kind == kind
    np.testing.assert_allclose(found.values, P)


@pytest.mark.parametrize("name", ["log(P)", "logp", "-log p-value", "neglogP"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_base_of_a_logarithm_is_asked_for(name, sign):
    found = table(gene=GENES, CHROM=1, **{name: sign * np.log(P)})
    answer = question(found).answers["Natural logarithms"]
    np.testing.assert_allclose(interpret(found, Choices(**answer)).values, P)


def test_only_columns_that_could_be_p_values_are_suggested():
    asked = question(table(CHROM=1, MAF=P / 2, SE=P / 3, flag=[0, 1] * 15, result=P))
    assert asked.candidates == ("result",)
    asked = question(table(CHROM=1, POS=range(30), score=P * 9))
    assert "CHROM" not in (*asked.candidates, str(asked)) and "CHROM" not in str(asked)


@pytest.mark.parametrize("side", ["levene_p_value", "HetPVal", "Shapiro p-value", "mystery_pvalue"])
def test_a_side_test_never_stands_in_for_a_main_one_of_unknown_name(side):
    assert "main" in question(table(gene=GENES, **{side: P[::-1]}, main=P)).candidates


def test_a_side_test_gives_way_and_is_pointed_out_when_chosen():
    found = table(P_HWE=P[::-1], HetPVal=P[::-1], **{"Old P-value": 0, "P-value": P})
    assert interpret(found).value_column == "P-value"
    assert "side test" in interpret(found, Choices(column="HetPVal")).warnings[0]
    assert "side test" in str(question(table(gene=GENES, levene_p_value=P)))


@pytest.mark.parametrize(
    "header",
    [
        "0_names 0_log2FC 0_pvals 1_names 1_log2FC 1_pvals",
        "gene logFC pvalue gene.1 logFC.1 pvalue.1",
        "A_vs_B_id A_vs_B_beta A_vs_B_pvalue B_vs_A_id B_vs_A_beta B_vs_A_pvalue",
        "Liver beta_1 p_1 Lung beta_2 p_2",
    ],
)
def test_lists_side_by_side_keep_their_own_ids_and_effects(header):
    names = header.split()
    found = table(**dict(zip(names, [GENES, 1, P, GENES[::-1], 2, P], strict=True)))
    assert suggest(found).id_column is None
    for ids, effect, column in (names[:3], names[3:]):
        results = interpret(found, Choices(column=column))
        assert (results.id_column, results.effect_column) == (ids, effect)


@pytest.mark.parametrize("values", [np.geomspace(1e-80, 5, 30), np.linspace(1, 30, 30)])
def test_an_e_value_is_confirmed_unless_its_numbers_bear_the_name_out(values):
    assert list(question(table(evalue=values)).answers.values()) == [{"kind": "e"}]
    assert interpret(table(evalue=values, p=P)).kind == "p"
    assert interpret(table(evalue=0.5 / np.sqrt(P))).kind == "e"


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, 0.001) for cell in ("p < .001", "P≤0,001", "<0.001***", "＜ .001", "1.0D-03")],
        *[(cell, 0.03) for cell in ("p = .03", "0.03*", "0.03 †", "3 × 10⁻²", "p\xa0=\xa00.03")],
        *[(cell, 1) for cell in ("p > .05", "ns", "N.S.", "not significant", "1.0000000000000002")],
        ("0.3 (ns)", 0.3),
    ],
)
def test_cells_as_papers_print_them(cell, value):
    assert interpret(table(gene=["a"], p=[cell]), Choices(total=1, column="p")).values[0] == value


def test_any_series_is_parsed():
    cells = parse_column(pd.Series([1, "2,5", None, "n/a", "< 3", "ns", "10²", True], dtype=object))
    np.testing.assert_equal(cells.values[:5], [1, 2.5, np.nan, np.nan, 3])
    assert cells.unread.tolist() == [False] * 5 + [True] * 3
    assert cells.below.nonzero()[0].tolist() == [4]
    for dtype in ("Int64", "Float32", "category", object):
        np.testing.assert_equal(parse_column(pd.Series([1, None], dtype=dtype)).values, [1, np.nan])
    assert not len(parse_column(pd.Series([], dtype=object)).values)
