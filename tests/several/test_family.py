import numpy as np
import pandas as pd
import pytest

from evalues_core import Question, analyse, closed_test
from tests.several.making import study

CONTRASTS = {"A-B": study(1), "A-C": study(2, signals=0), "B-C": study(3, mean=4)}
WHOLE = closed_test(p=np.concatenate([frame.pvalue for frame in CONTRASTS.values()]))
FIRST = [f"g{i:05}" for i in range(40)]


def limma(folder):
    names = {"Coef": "logFC", "P.value": "pvalue"}
    columns = {f"{a}.{c}": f[b] for a, b in names.items() for c, f in CONTRASTS.items()}
    overall = {"F": 1.5, "F.p.value": study(4).pvalue, "Genes.ID": study(1).gene}
    return pd.DataFrame({"A": 7.5} | columns | overall)


def side_by_side(folder):
    """As Scanpy writes them: each sorted, with its own IDs."""
    names = {"gene": "names", "logFC": "logfoldchanges", "pvalue": "pvals"}
    return pd.concat(
        [
            frame.sort_values("pvalue", ignore_index=True).rename(columns=names).add_prefix(f"{c}_")
            for c, frame in CONTRASTS.items()
        ],
        axis=1,
    )


def long(folder):
    return pd.concat([f.assign(contrast=c) for c, f in CONTRASTS.items()], ignore_index=True)


def workbook(folder):
    with pd.ExcelWriter(folder / "all.xlsx") as book:
        pd.DataFrame({"About": ["Made up"]}).to_excel(book, sheet_name="Read me", index=False)
        for name, frame in CONTRASTS.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return folder / "all.xlsx"


@pytest.mark.parametrize("layout", [limma, side_by_side, long, workbook])
def test_every_layout_is_the_same_family(layout, tmp_path):
    found = analyse(layout(tmp_path), combine="family", clusters="independent")
    assert (found.hypotheses, found.bound()) == (900, WHOLE.bound())
    expected = [[WHOLE.bound(np.arange(n) + 300 * c) for c in range(3)] for n in (300, 40)]
    bounds = found.contrasts({"first": FIRST})
    assert (list(bounds), bounds.to_numpy().tolist()) == (list(CONTRASTS), expected)
    effects = np.concatenate([frame.logFC for frame in CONTRASTS.values()])
    assert sorted(found.rows.column(found.rows.effect_column)) == pytest.approx(sorted(effects))
    found.save(tmp_path / "kept.evalues")
    assert analyse(tmp_path / "kept.evalues").contrasts({"first": FIRST}).equals(bounds)


@pytest.mark.parametrize("layout", [limma, long])
def test_a_family_is_the_first_answer_offered(layout, tmp_path):
    with pytest.raises(Question) as asked:
        analyse(layout(tmp_path))
    answer = next(iter(asked.value.answers.values()))
    assert analyse(layout(tmp_path), **answer).bound() == WHOLE.bound()


@pytest.mark.parametrize("layout", [limma, long, workbook])
def test_one_file_may_hold_several_studies(layout, tmp_path):
    apart = analyse(list(CONTRASTS.values()), combine="pooled").results.values
    assert analyse(layout(tmp_path), combine="pooled").results.values == pytest.approx(apart)


def test_copies_within_a_contrast_are_asked_about(tmp_path):
    table = long(tmp_path)
    with pytest.raises(Question, match="more than once"):
        analyse(pd.concat([table, table.nsmallest(3, "pvalue")]), combine="family")
    with pytest.raises(Question, match="more than once"):
        analyse(pd.concat([long(tmp_path)] * 2, ignore_index=True), combine="family", by="contrast")


def test_a_whole_contrast_does_not_vouch_for_a_filtered_one():
    hits = study(5, 20_000, signals=0).nsmallest(20, "pvalue")
    both = pd.concat([study(6, signals=0).assign(contrast="A"), hits.assign(contrast="B")])
    with pytest.raises(Question, match="'B': The list may be filtered"):
        analyse(both, combine="family")
    assert analyse(both, combine="family", total=20_300).bound() == 0


def test_a_flipped_contrast_is_turned_round():
    found = analyse([study(1), study(2)], combine="family", each=[{}, {"flipped": True}])
    assert found.rows.column("effect").tolist() == [*study(1).logFC, *-study(2).logFC]
    assert "repeated" not in found.account()
