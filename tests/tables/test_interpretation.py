import os
import pickle
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evalues_core.examples import EXAMPLES
from evalues_core.tables import KINDS, Choices, interpret, read_table, suggest
from evalues_core.tables.choices import KindName
from tests.tables.making import question, table


def whole(found, **choices):
    return interpret(found, Choices(complete=True, **choices))


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("gene baseMean log2FoldChange lfcSE stat pvalue padj", "pvalue gene log2FoldChange padj"),
        ("ID logFC AveExpr t P.Value adj.P.Val B", "P.Value ID logFC adj.P.Val"),
        ("genes logFC logCPM F PValue FDR", "PValue genes logFC FDR"),
        ("ID adj.P.Val P.Value t B logFC Gene.symbol", "P.Value ID logFC adj.P.Val"),
        ("p_val avg_log2FC pct.1 p_val_adj cluster gene", "p_val gene avg_log2FC p_val_adj"),
        ("names scores logfoldchanges pvals pvals_adj", "pvals names logfoldchanges pvals_adj"),
        ("test_id log2(fold_change) p_value q_value", "p_value test_id log2(fold_change) q_value"),
        ("CHR SNP BP BETA T P", "P SNP BETA None"),
        ("#CHROM POS ID BETA Z_STAT LOG10_P", "LOG10_P ID BETA None"),
        ("CHROM ID BETA CHISQ LOG10P", "LOG10P ID BETA None"),
        ("SNP P_HWE P -log10(p)", "P SNP None None"),
    ],
)
def test_tools_columns_are_recognised(header, expected, case):
    rows = "\n".join(cell * len(header.split()) for cell in (" 0.25", " 0.75"))
    results = whole(read_table(f"{case(header)}\n{rows}\n".encode()), clusters="independent")
    found = results.choices.column, results.choices.id_column
    found += results.effect_column, results.adjusted_column
    assert " ".join(map(str, found)).lower() == expected.lower()


X = np.array([0.5, 3.0, -2.0])


@pytest.mark.parametrize(
    ("choices", "given", "expected"),
    [
        ({"kind": "neglog10p"}, [0, 2, 0.5], [1, 0.01, 10**-0.5]),
        ({"kind": "log10p"}, [0, -2], [1, 0.01]),
        ({"kind": "neglnp"}, [0, 2], np.exp([0, -2])),
        ({"kind": "lnp"}, [0, -2], np.exp([0, -2])),
        ({"kind": "loge"}, X, np.exp(X)),
        ({"kind": "bf"}, [0.5, 30, np.inf], [0.5, 30, np.inf]),
        ({"kind": "z"}, X, 2 * stats.norm.sf(abs(X))),
        ({"kind": "z", "side": "greater"}, X, stats.norm.sf(X)),
        ({"kind": "z", "side": "less"}, X, stats.norm.cdf(X)),
        ({"kind": "t", "df": 4}, X, 2 * stats.t.sf(abs(X), 4)),
        ({"kind": "t", "df": 4.5, "side": "less"}, X, stats.t.cdf(X, 4.5)),
    ],
)
def test_conversions(choices, given, expected):
    results = whole(table(x=given), **choices)
    np.testing.assert_allclose(results.values, expected, rtol=1e-12)
    again = interpret(results.table, Choices.model_validate_json(results.choices.model_dump_json()))
    assert again.choices == results.choices
    assert np.array_equal(again.values, results.values)


def test_every_kind_is_described():
    assert tuple(KINDS) == get_args(KindName)


@pytest.mark.parametrize("kind", ["neglog10p", "z", "loge"])
def test_finite_evidence_never_becomes_certain(kind):
    assert 0 < whole(table(x=[5000.0]), kind=kind).values[0] < np.inf


@pytest.mark.parametrize(
    ("columns", "choices", "option", "candidates"),
    [
        ({"padj": [0.1]}, {}, "column", ("padj",)),
        ({"FDR": [0.1]}, {"kind": "p"}, "column", ("FDR",)),
        ({"-log10(padj)": [0.1]}, {}, "column", ("-log10(padj)",)),
        ({"pvalue_a": [0.1], "pvalue_b": [0.2]}, {}, "column", ("pvalue_a", "pvalue_b")),
        ({"p": [0.1, 0.9], "e": [3.0, 0.5]}, {}, "column", ("p", "e")),
        ({"posterior": [0.1], "n": [7]}, {}, "column", ("posterior",)),
        ({"BF10": [4.0], "BF01": [0.25]}, {}, "column", ("BF10", "BF01")),
        ({"BF10": [4.0], "BF01": [0.25]}, {"column": "BF10"}, "kind", ("bf",)),
        ({"BF10": [4.0], "BF01": [0.25]}, {"column": "BF01", "kind": "bf"}, "column", ("BF10",)),
        ({"evalue": [1e-9], "bitscore": [80]}, {}, "kind", ("e",)),
        ({"O": [9], "E": [4.5]}, {}, "kind", ("e",)),
        ({"x": [-1.0, 2.0]}, {"column": "x"}, "kind", ("loge", "z", "t")),
        ({"logp": [0.2]}, {"column": "logp"}, "kind", ("neglog10p", "neglnp")),
        ({"t": [2.0]}, {}, "df", ()),
        ({"p": [0.1]}, {"id_column": "gene"}, "id_column", ("p",)),
        ({"p": [0.1, 0.2]}, {"total": 1}, "total", ()),
        ({"p": np.linspace(0, 0.5, 20)}, {}, "total", ()),
        ({"e": np.arange(1, 21)}, {"kind": "e"}, "total", ()),
        ({"z": np.linspace(2, 5, 20)}, {}, "total", ()),
    ],
)
def test_doubt_is_asked_about_and_never_suggested_away(columns, choices, option, candidates):
    found = table(**columns)
    asked = pickle.loads(pickle.dumps(question(found, **choices)))
    assert (asked.option, asked.candidates) == (option, candidates)
    assert question(found, **suggest(found, Choices(**choices)).model_dump()).option == option


def test_a_bare_list_beyond_one_is_asked_about():
    assert question(read_table(b"0.5\n3\n")).option == "kind"


@pytest.mark.parametrize("cell", ["1.5", "-0.1", "***", "0.1 0.2", "5%"])
def test_a_bad_cell_is_named_with_its_row(cell):
    found = read_table(f"Title\n\ngene,p\na,0.1\n\nb,{cell}\nc,0.2\n".encode())
    assert f"row 6 ('b'), column 'p' holds '{cell}'" in str(question(found))


def test_missing_values_are_counted_and_a_total_is_taken_whole():
    p = ["NA", "-nan", "", ".", "#N/A", *np.linspace(0.001, 0.04, 20)]
    found = table(gene=[f"g{i}" for i in range(25)], p=p)
    for total in (20, 25, 6000):
        results = interpret(found, Choices(total=total))
        assert (results.hypotheses, results.missing, len(results.values)) == (total, 5, 20)
    assert (results.rows[0], results.ids[0], results.column("gene")[0]) == (5, "g5", "g5")


def test_bounded_cells_give_their_weakest_value():
    cells = ["< 1e-30", "≤0,01", "> 0.05", "0.5"]
    assert whole(table(p=cells)).values.tolist() == [1e-30, 0.01, 1, 0.5]
    assert whole(table(e=["> 100", "< 3"]), kind="e").values.tolist() == [100, 0]
    assert whole(table(LOG10P=[">2", "<2"])).values.tolist() == [0.01, 1]
    assert "'> 2'" in str(question(table(z=["> 2", "1"])))


@pytest.mark.parametrize(
    "adjust", [lambda p: np.minimum(1, p * len(p)), stats.false_discovery_control]
)
def test_adjusted_values_reveal_a_filter_that_the_p_values_hide(adjust):
    p = np.concatenate([10.0 ** -np.arange(20, 10, -1), np.linspace(0.01, 1, 990)])
    for kept in (np.arange(10), np.r_[:10, 900:1000]):
        asked = question(table(p_val=p[kept], p_val_adj=adjust(p)[kept]))
        assert asked.option == "total"
        assert "about 1,000 tests" in str(asked)
    for adjusted in (adjust(p), stats.false_discovery_control(p, method="by")):
        assert interpret(table(p_val=p, p_val_adj=adjusted)).hypotheses == 1000


def test_covariate_rows_are_not_hypotheses():
    tests = ["ADD", "AGE", "ADDRESS", "ADD", "ADDxAGE", "ADD-INT_BMI", "ADD-INT_SNPxBMI"]
    results = whole(
        table(SNP=list("aaabbbb"), TEST=tests, P=np.linspace(0.1, 0.7, 7)), rows="separate"
    )
    assert (results.rows.tolist(), results.missing, results.hypotheses) == ([0, 3, 4, 6], 0, 4)
    assert "Left out 3 rows about covariates" in results.notes[0]
    assert whole(table(test=["Wald", "LRT"], p=[0.1, 0.2])).hypotheses == 2


def test_cuffdiffs_untested_rows_are_missing():
    results = whole(table(test_id=["a", "b"], status=["NOTEST", "OK"], p_value=[1, 0.01]))
    assert (results.values.tolist(), results.missing) == ([0.01], 1)


def test_repeated_ids_stay_separate_and_missing_ids_are_not_repeats():
    long = "x" * 70
    genes = ["a", "NA", "a", "NA", "", "", "a", long + "1", long + "2", long + "1"]
    results = whole(table(gene=genes, p=[0.5] * 10))
    assert (results.hypotheses, results.repeated_ids, results.ids[1]) == (10, 3, "")


def test_repeats_are_counted_across_many_rows():
    genes = pd.Series(np.random.default_rng(1).integers(10**6, size=70_000) ** 2).astype(str)
    genes[0] = "a much longer name than any other"
    assert interpret(table(gene=genes, p=0.75)).repeated_ids == genes.duplicated().sum()


@pytest.mark.parametrize(("name", "count"), [("hedenfalk", 3170), ("simulated", 3972)])
def test_examples_need_no_answers(name, count):
    example = EXAMPLES[name]
    results = interpret(example.read(), example.choices)
    assert results.hypotheses == count
    assert interpret(example.read()).choices == results.choices


def test_the_digest_is_of_the_file_that_was_read(tmp_path):
    (path := tmp_path / "p.txt").write_text("0.1\n0.7\n")
    found = read_table(path)
    path.write_text("0.2\n0.7\n")
    os.utime(path, ns=(0, 0))
    with pytest.raises(ValueError, match="has changed"):
        found.find_digest()
