import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evalues_core import Analysis, Question, analyse, closed_test
from tests.reading_reports import code_of, printed
from tests.samples import HOSTILE, csv, genes

TABLE = genes().drop(columns="padj")
TABLE.loc[[150, 250], "pvalue"] = np.nan
TESTED = TABLE.dropna()
TEST = closed_test(p=TESTED.set_index("symbol").pvalue)
UP = TABLE.log2FoldChange > 1.4
UP_BOUND = TEST.bound(UP[TESTED.index].to_numpy())


@pytest.fixture
def path(folder):
    Path("genes.csv").write_bytes(csv(TABLE))
    return "genes.csv"


def test_a_path_a_frame_and_a_series_give_one_analysis(path):
    series = TABLE.set_index("symbol").pvalue
    for found in (analyse(path, id_column="symbol"), analyse(series.to_frame()), analyse(series)):
        assert isinstance(found, Analysis)
        assert (found.method.name, found.hypotheses, found.missing) == ("grid-harmonic", 398, 2)
        assert (found.bound(), found.bound(top=60)) == (TEST.bound(), TEST.curve()[59])
        assert found.bound(ids=["S1", "S2", "S399"]) == 2
        assert f"At least {TEST.bound()} of the 398" in repr(found)
        assert "2 missing" in found._repr_html_()


@pytest.mark.parametrize("index", [None, "symbol", "entrez"])
def test_a_mask_aligns_by_its_index(folder, index):
    table = TABLE.assign(entrez=np.arange(400)[::-1])
    Path("genes.csv").write_bytes(csv(table))
    frame = table.set_index(index) if index else table
    mask = frame.log2FoldChange > 1.4
    shuffled = frame.sample(frac=1, random_state=0)
    for found in (analyse("genes.csv"), analyse(frame), analyse(shuffled)):
        for given in (mask, mask.sample(frac=1, random_state=1), mask[frame.pvalue.notna()]):
            assert found.bound(given) == UP_BOUND > 0
    assert analyse("genes.csv").bound(mask.to_numpy()) == UP_BOUND


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        (UP[TESTED.index].reset_index(drop=True), "do not settle which rows"),
        (UP.set_axis(range(1, 401)), "label '400'"),
        (UP.to_numpy()[:-1], "each of the 400 rows"),
        ([0, 5, 7], "top=, ids= or rule="),
        (TABLE.index[UP], "top=, ids= or rule="),
    ],
)
def test_a_set_that_could_mean_other_rows_is_refused(path, mask, message):
    with pytest.raises(ValueError, match=message):
        analyse(path).bound(mask)


def test_unmeasured_ids_are_reported(path):
    found = analyse(path, id_column="symbol")
    with pytest.warns(UserWarning, match="2 of the 4 IDs.*table: 'NOT_MEASURED'.*no value: 'S150'"):
        assert found.bound(ids=["S1", "S2", "S150", "NOT_MEASURED"]) == 2
    with pytest.warns(UserWarning):
        sets = found.sets({"weak": ["S300", "S301"], "strong": ["S1", "S2", "S399", "absent"]})
    assert sets.index.tolist() == ["strong", "weak"]
    assert sets.loc["strong", ["size", "bound", "proportion", "unmeasured"]].to_dict() == {
        "size": 3,
        "bound": 2,
        "proportion": 2 / 3,
        "unmeasured": 1,
    }


def test_ids_of_another_column_are_a_question(path):
    with pytest.raises(Question) as asked:
        analyse(path).bound(ids=["S1", "S2"])
    assert (asked.value.option, asked.value.candidates) == ("id_column", ("symbol",))


def test_a_filtered_frame_is_asked_about():
    hits = TABLE[TABLE.pvalue < 0.01]
    with pytest.raises(Question):
        analyse(hits)
    assert analyse(hits, total=398).bound() == closed_test(p=hits.pvalue, total=398).bound()


def test_it_is_saved_and_opened_whole(path):
    with warnings.catch_warnings(action="error"):
        analyse(TABLE, method="simes", alpha=0.2, top=70, sets="sets.gmt").save("work.evalues")
    opened = analyse("work.evalues")
    assert (opened.method.name, opened.alpha, opened.missing) == ("simes", 0.2, 2)
    assert opened.sets().index.tolist() == ["Top 70", "strong", "=1+1"]
    assert analyse("work.evalues", alpha=0.01).alpha == 0.01
    with pytest.raises(ValueError, match="would be lost"):
        analyse(path).save(path)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"colum": "p"}, TypeError, "no option 'colum'"),
        ({"alpha": 2}, ValueError, "^alpha: "),
        ({"method": "best"}, ValueError, "no method 'best'"),
        ({"top": 399}, ValueError, "398 values"),
    ],
)
def test_bad_options_are_named(path, options, error, message):
    with pytest.raises(error, match=message):
        analyse(path, **options)


def test_the_heatmaps_hover_by_the_level_with_plotly_alone():
    figure = analyse(simulation={}).heatmaps()
    yes, no = [t for t in figure.data if t.type == "heatmap" and t.xaxis == "x3"]  # U₁.
    assert (yes.z[49][32], yes.z[49][33], no.z[49][33]) == (33, None, 34)
    assert no.text[49][33] == "strong evidence (e = 19.96)"
    assert "not established" in no.hovertemplate
    assert "U₁, 95% confidence, valid under any dependence, for comparison" in yes.hovertemplate


def test_figures_export_without_a_way_to_the_cloud(path):
    found = analyse(path)
    for figure in (found.heatmaps(), found.curves(), found.volcano(UP)):
        figure.write_html("figure.html", include_plotlyjs=False)
        page = Path("figure.html").read_text(encoding="utf-8")
        assert re.search(r'"showSendToCloud":\s*false', page)
    assert HOSTILE[1] not in "".join(figure.data[2].text)
    assert figure.layout.title.text.startswith(f"At least {UP_BOUND} of")
    assert isinstance(found.sets("sets.gmt"), pd.DataFrame)


def test_a_mask_means_the_same_rows_after_saving_and_in_parquet(folder):
    frame = TABLE.sort_values("log2FoldChange")
    analyse(frame).save("work.evalues")
    analyse(frame.pvalue).save("series.evalues")
    frame.to_parquet("frame.parquet")
    for source in ("work.evalues", "series.evalues", "frame.parquet"):
        assert [analyse(source).bound(mask) for mask in (UP, UP[frame.index])] == [UP_BOUND] * 2


def test_the_report_of_a_frame_names_the_file_that_it_was_saved_in(folder):
    found = analyse(TABLE.astype({"pvalue": "Sparse[float]"}))
    found.save("mine.evalues")
    found.report("report.html")
    assert printed(code_of(Path("report.html").read_bytes()))[0] == f"all {TEST.bound()}"


def test_whole_ids_may_come_as_floats():
    assert analyse(TABLE.assign(gene=range(400))).bound(ids=[1.0, 2.0]) == 2
