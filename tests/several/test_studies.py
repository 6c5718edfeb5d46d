import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

from evalues_core import Question, analyse, closed_test, gaussian_calibrator
from evalues_core.commands import several
from evalues_core.commands.main import main
from evalues_core.report.code import reproducing
from evalues_core.several.wording import RULES
from tests.several.making import mixture, study, written

A, B = study(1), study(2)
Z, SIZES = 4 * np.array([A.logFC, B.logFC]), [{"samples": 10}, {"samples": 40}]
SHUFFLED = B.sample(frac=1, random_state=0)
MANY = study(9, 20_000, signals=0)


def values(tables, rule, **options):
    return analyse(tables, combine=rule, **options).results.values


def test_each_rule_on_p_values_is_its_formula():
    pooled, both = (Z[0] + 2 * Z[1]) / np.sqrt(5), [A, SHUFFLED]
    assert values(both, "pooled", each=SIZES) == pytest.approx(2 * stats.norm.sf(abs(pooled)))
    assert values(both, "continued", each=SIZES) == pytest.approx(mixture(pooled, 5))
    largest = np.where(Z[0] * Z[1] > 0, np.maximum(A.pvalue, B.pvalue), 1)
    assert values(both, "replicated") == pytest.approx(largest)
    mean = (gaussian_calibrator(A.pvalue) + gaussian_calibrator(B.pvalue)) / 2
    assert values(both, "averaged") == pytest.approx(mean)


def test_each_rule_on_e_values_is_its_formula():
    e = np.exp(2 * Z - 2)
    tables = [pd.Series(own, A.gene, name="e_value") for own in e]
    expected = {"pooled": e.prod(0), "continued": e.prod(0), "replicated": e.min(0)}
    for rule, wanted in (expected | {"averaged": e.mean(0)}).items():
        assert values(tables, rule) == pytest.approx(wanted)


@pytest.mark.parametrize("fault", ["no effect", "sizes only", "one-sided"])
def test_a_direction_that_says_nothing_is_not_used(fault):
    def spoilt(frame):
        if fault == "one-sided":
            return frame.assign(pvalue=stats.norm.sf(4 * frame.logFC))
        return frame.assign(logFC=abs(frame.logFC) if fault == "sizes only" else "")

    tables = [spoilt(A), spoilt(B)]
    expected = stats.combine_pvalues([t.pvalue for t in tables], "stouffer").pvalue
    assert values(tables, "pooled", complete=True) == pytest.approx(expected)


@pytest.mark.parametrize("rule", ["pooled", "continued", "replicated", "averaged"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_filtered_list_never_gives_more_than_its_whole_table(rule, place):
    tables, whole = [A, B], analyse([A, B], combine=rule)
    tables[place] = tables[place].query("pvalue < 0.05")
    with pytest.raises(Question, match=f"Table {place + 1}.*filtered") as asked:
        analyse(tables, combine=rule)
    assert asked.value.option == "total"
    found = analyse(tables, combine=rule, each=(place + 1, "total", 300))
    own, full = (pd.Series(a.results.values, a.rows.ids).sort_index() for a in (found, whole))
    weaker = own >= full * (1 - 1e-9) if found.results.scale == "p" else own <= full * (1 + 1e-9)
    assert weaker.all()
    assert found.hypotheses >= 300
    assert found.bound() <= whole.bound()


def test_unmeasured_features_and_repeated_ids():
    twice = pd.concat([B[:1].assign(pvalue=1e-30), B[:250]])
    found = analyse([A, twice], combine="pooled")
    expected = np.append(values([A, B], "pooled")[:250], A.pvalue[250:])
    assert found.results.values == pytest.approx(expected)
    assert found.studies().shared.tolist() == [250, 250]
    assert (values([A, twice], "replicated")[250:] == 1).all()
    with pytest.raises(ValueError, match="no row has"):
        found.bound(SHUFFLED.pvalue < 0.01)


def test_opposite_effects_are_asked_about():
    turned = B.assign(logFC=-B.logFC)
    with pytest.raises(Question, match="opposite") as asked:
        analyse([A, turned], combine="pooled")
    answer = asked.value.answers["It is the other way round"]
    assert values([A, turned], "pooled", **answer) == pytest.approx(values([A, B], "pooled"))


@pytest.mark.parametrize(
    ("tables", "options", "words"),
    [
        ([A, B], {"combine": None}, "want to know"),
        ([A, A], {}, "counted twice"),
        ([A, A], {"combine": "replicated"}, "counted twice"),
        ([A, A.assign(pvalue=A.pvalue.map("{:.2g}".format))], {}, "counted twice"),
        ([A, A.assign(pvalue=A.pvalue**1.2)], {}, "counted twice"),
        ([MANY, MANY.nsmallest(4, "pvalue")], {"total": len(MANY)}, "counted twice"),
        ([A, B.assign(gene=B.gene.str.upper())], {}, "None of its IDs"),
        ([A, B.drop(columns="gene")], {}, "matched by ID"),
        ([A, B[A.pvalue < 0.01]], {"complete": True}, "strongest features"),
        ([A, B], {"each": SIZES[:1]}, "number of samples"),
        ([A], {}, "one comparison only"),
    ],
)
def test_what_cannot_be_pooled_is_asked_about(tables, options, words):
    with pytest.raises(Question, match=words):
        analyse(tables, **{"combine": "pooled"} | options)


def test_what_was_said_of_one_table_is_not_taken_for_the_next(tmp_path):
    analyse(A, complete=True).save(tmp_path / "first.evalues")
    with pytest.raises(Question, match="filtered"):
        analyse([tmp_path / "first.evalues", B.query("pvalue < 0.05")], combine="pooled")


@pytest.mark.parametrize("rule", RULES)
def test_the_terminal_the_report_and_the_saved_file_agree(rule, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    paths = written(tmp_path, a=A, b=B.query("pvalue < 0.2"))
    found = analyse(paths, combine=rule, each=[{}, {"total": 300}])
    arguments = ["bounds", *paths, "--combine", rule]
    assert "--each 2 complete True" in CliRunner().invoke(main, arguments).stderr
    arguments += ["--each", "2", "total", "300"]
    assert f"at least {found.bound()}\n" in CliRunner().invoke(main, arguments).stdout
    printed = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    assert next(iter(printed["bounds"].values())) == found.bound() > 0
    found.save("kept.evalues")
    found.report("report.html", with_table=True)
    for again in (found, analyse("kept.evalues")):
        exec(reproducing(again, []))
        assert capsys.readouterr().out == f"all {found.bound()}\n"
    assert rule in several.RULES


def test_each_study_is_shown_alone():
    alone = [closed_test(p=frame.pvalue).bound() for frame in (A, B)]
    for rule in ("pooled", "continued"):
        assert analyse([A, B], combine=rule).studies().bound.tolist() == alone
