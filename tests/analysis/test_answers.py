from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evalues_core import analyse, closed_test
from evalues_core.analysis import answers
from evalues_core.inference import closed_fdr
from evalues_core.simulation.model import Simulation
from evalues_core.tables import parse_ids
from tests.reading_reports import code_of, printed
from tests.samples import PRINTED_IDS, csv

Z = np.random.default_rng(2).standard_normal(600) + np.repeat([4.5, -4.5, 0], [60, 40, 500])
P = 2 * stats.norm.sf(abs(Z))
TABLE = pd.DataFrame({"gene": [f"ENSG{k:011}.3" for k in range(600)], "logFC": Z / 3, "pvalue": P})


def by_definition(e, chosen, fdr):
    sets = (set(s) for n in range(1, len(e) + 1) for s in combinations(range(len(e)), n))
    return all(e[list(s)].mean() * fdr * len(chosen) >= len(s & chosen) - 1e-9 for s in sets)


@pytest.mark.parametrize("seed", range(60))
def test_closed_e_bh_agrees_with_its_definition(seed):
    random = np.random.default_rng(seed)
    e = -np.sort(-random.choice([0, 0.5, 2, 4, 5, 8, 10, 20, 45, 1e200, np.inf], 7))
    tops = [r for r in range(1, 8) if by_definition(e, set(range(r)), 0.2)]
    assert closed_fdr.largest_top(e, 0.2) == max(tops, default=0)
    for ranks in (np.sort(random.choice(7, size, replace=False)) for size in range(1, 6)):
        assert closed_fdr.may_report(e, ranks, 0.2) == by_definition(e, set(ranks), 0.2)


def test_the_toys_list_is_67_where_e_bhs_is_47():
    assert closed_fdr.largest_top(Simulation().evidence().sorted("e"), 0.05) == 67


def test_the_list_is_the_largest_top_set_that_may_be_reported():
    found = analyse(TABLE)
    listed = found.discoveries(fdr=0.1)
    assert listed.pvalue.tolist() == np.sort(P)[: len(listed)].tolist()
    allowed = [r for r in range(1, 200) if found.may_report(top=r, fdr=0.1)]
    assert allowed[-1] == len(listed) > found.bound()


def test_a_set_is_split_into_up_and_down():
    found, test = analyse(TABLE), closed_test(p=P)
    row = found.sets({"all": TABLE.gene}).loc["all"]
    assert (row.up, row.down) == (test.bound(Z > 0), test.bound(Z < 0))
    ratios = analyse(TABLE.drop(columns="logFC").assign(OR=np.exp(Z)))
    assert ratios.sets({"all": TABLE.gene}).loc["all", "down"] == row.down


@pytest.mark.parametrize("method", ["grid-harmonic", "hommel"])
def test_signed_bounds_are_those_of_twice_as_many_one_sided_tests(folder, method):
    found = analyse(TABLE, signed=True, method=method)
    both = closed_test(p=np.append(P / 2, 1 - P / 2), method=method)
    assert (found.hypotheses, found.bound()) == (600, both.bound(range(600)))
    for mask in (Z > 0, Z < 0, P < 0.01):
        assert found.bound(mask) == both.bound(np.flatnonzero(mask))
    rule = {"kind": "thresholds", "conditions": [{"column": "pvalue", "value": 0.01}]}
    assert len(found.members(rule=rule)) == np.sum(P < 0.01)
    assert all(method.any_dependence for method in found.display.methods)
    found.save("analysis.evalues")
    found.report("report.html")
    assert printed(code_of(Path("report.html").read_bytes()))[0] == f"all {found.bound()}"


def test_signed_bounds_cover_the_sign_of_tiny_effects():
    random, wrong = np.random.default_rng(0), 0
    for _ in range(150):
        z = random.standard_normal(30) + 1e-9  # Every effect is up, so "down" is always an error.
        found = analyse(pd.DataFrame({"z": z}), signed=True, complete=True, alpha=0.2)
        wrong += found.bound(z < 0) > 0
    assert wrong <= 0.2 * 150


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE, {"method": "simes"}, "any dependence"),
        (TABLE.drop(columns="logFC"), {}, "column of effects"),
        (pd.DataFrame({"z": Z}), {"side": "greater", "complete": True}, "two-sided"),
    ],
)
def test_a_sign_that_cannot_be_certified_is_refused(table, options, message):
    with pytest.raises(ValueError, match=message):
        analyse(table, signed=True, **options)


def test_the_yardstick_is_near_what_random_sets_get():
    found, random = analyse(TABLE), np.random.default_rng(1)
    drawn = [found.count(random.choice(600, 200, replace=False)) for _ in range(100)]
    low, high = np.quantile(drawn, [0.15, 0.85])
    assert low <= answers.yardsticks(found, [200])[0] <= high
    assert answers.yardsticks(found, [0, 600]) == [0, found.bound()]


def test_an_annotation_lets_ids_meet_sets_of_symbols(folder):
    names = pd.DataFrame({"symbol": [f"S{k}" for k in range(600)], "ensembl": TABLE.gene.str[:-2]})
    second = pd.DataFrame({"symbol": ["other"], "ensembl": names.ensembl[:1]})
    Path("names.csv").write_bytes(csv(pd.concat([names[::-1][5:], second])))
    Path("genes.csv").write_bytes(csv(TABLE))
    Path("sets.gmt").write_text("\t".join(["first", "", *names.symbol[:80]]))
    expected = closed_test(p=P).bound(range(80))
    for options in ({}, {"id_column": "symbol"}):
        found = analyse("genes.csv", annotation="names.csv", sets="sets.gmt", **options)
        assert (found.hypotheses, found.bound(ids=names.symbol[:80])) == (600, expected)
        found.save("work.evalues")
        analyse("work.evalues").report("report.html")
        assert printed(code_of(Path("report.html").read_bytes()))[2] == f"first {expected}"
    with pytest.raises(ValueError, match="needs a column of the IDs in 'gene'"):
        analyse(TABLE, annotation=names.assign(ensembl="x"))


@pytest.mark.parametrize("pasted", PRINTED_IDS)
def test_ids_are_read_as_r_and_python_print_them(pasted):
    assert parse_ids(pasted) == ["A", "B-1", "C"]


@pytest.mark.parametrize("printing", [pd.Series, np.array, pd.Index, pd.array])
def test_a_list_that_was_printed_in_part_is_refused(printing):
    with pytest.raises(ValueError, match="cut short"):
        parse_ids(repr(printing([f"g{i}" for i in range(2000)])))


def test_an_apostrophe_is_part_of_an_id():
    assert parse_ids("5'-NT\n3'-UTR\n[Fe]") == ["5'-NT", "3'-UTR", "[Fe]"]
    assert parse_ids("[7157, 672]") == ["7157", "672"]


@pytest.mark.parametrize(
    ("ids", "words"),
    [
        ({"id": TABLE.gene}, "600 genes"),
        ({"SNP": range(600)}, "600 variants"),
        ({"ID": [f"rs{k}" for k in range(600)]}, "600 variants"),
        ({"item": [f"x{k}" for k in range(600)]}, "600 hypotheses"),
        ({"gene": [f"g{k // 3}" for k in range(600)]}, "600 hypotheses"),
    ],
)
def test_rows_are_called_what_they_are(ids, words):
    assert words in analyse(pd.DataFrame(ids).assign(p=P), rows="separate").finding()
