import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

from evalues_core import METHODS, analyse, closed_test
from evalues_core.commands.main import main
from evalues_core.figures.display import Display
from evalues_core.figures.view import View, Viewport
from evalues_core.report import code, exports, html
from evalues_core.sharing import saved
from evalues_core.tables import to_csv
from tests.reading_reports import code_of, printed, text_of
from tests.samples import GMT, HOSTILE, RECIPE, analysed, csv, genes, simulated

FILE, ANALYSIS = analysed()
TESTS = Path(__file__).parents[1]
SENT = json.loads((TESTS / "report/fixtures/release-0.1-code.json").read_text(encoding="utf-8"))


def report(analysis, **recipe):
    return html.render(analysis.having(recipe=analysis.recipe.changed(**recipe)).display)


def test_users_text_stays_text_and_the_code_gives_the_weighted_bounds(folder):
    analysis = analyse("genes.csv", title=HOSTILE[1], notes=HOSTILE[4], alpha=0.1)
    made = report(analysis, sets=RECIPE.sets, weight_column="weight")
    top = closed_test(p=genes().pvalue).weighted_bound(
        genes().weight, genes().pvalue.rank() <= 50, 0.1
    )
    assert printed(code_of(made))[1:3] == ["top 50", f"  weighted {top}"]
    assert "pip install" in code_of(made)
    assert re.findall("import.*", code_of(made)) == ["import analyse"]
    body = made.decode().partition("<body>")[2]
    assert FILE.digest in body
    assert "<b>bold" not in body
    assert "<img" not in body


def test_the_code_never_prints_the_sets_of_a_changed_gmt_file(folder):
    analyse("genes.csv", sets="sets.gmt").save("work.evalues")
    Path("other.gmt").write_bytes(b"other\t\tG5\tG6\n")
    made = report(analyse("work.evalues", sets="other.gmt"))
    assert printed(code_of(made))[2:] == ["other 1"]
    Path("other.gmt").write_bytes(GMT)
    with pytest.raises(AssertionError, match="differs from the report's"):
        printed(code_of(made))


def test_the_code_overrides_whatever_else_a_saved_analysis_says(folder):
    analyse("genes.csv", total=90_000, method="simes", sets="sets.gmt").save("work.evalues")
    made = report(analyse("work.evalues", total=None, sets=None), method=None)
    test, hits = (
        closed_test(p=genes().pvalue),
        genes().eval("padj < 0.05 & abs(log2FoldChange) > 1"),
    )
    assert printed(code_of(made)) == [
        f"all {test.bound()}",
        f"the volcano's set {test.bound(hits)}",
    ]


def test_long_lists_are_read_from_the_saved_analysis(folder, monkeypatch):
    monkeypatch.setattr(code, "_LONGEST_RULES", 50)
    analysis = analyse("genes.csv")
    analysis = analysis.having(recipe=analysis.recipe.changed(sets=RECIPE.sets))
    analysis.save("analysis.evalues")
    assert "G7" not in (source := code_of(report(analysis)))
    assert printed(source)[1:] == [f"{s.name} {analysis.bound(rule=s.rule)}" for s in RECIPE.sets]


@pytest.mark.parametrize("subject", SENT)
def test_the_code_in_reports_of_release_0_1_prints_what_it_did(folder, subject):
    archive = (TESTS / "sharing/fixtures/version-1.evalues").read_bytes()
    Path("analysis.evalues").write_bytes(archive)
    Path("genes.csv").write_bytes(saved.load(archive).file.data)
    assert printed(SENT[subject]["code"]) == SENT[subject]["printed"].splitlines()


def test_a_simulations_report_keeps_the_screens_warnings():
    text = text_of(html.render(simulated(correlation=0.5)))
    assert "This dependence voids the guarantee of U₂." in text
    assert "independence, which fails here" in text
    text = text_of(html.render(simulated(terms={"method": "u2"}, correlation=0.5)))
    assert "The bounds therefore carry no guarantee" in text
    median = html.render(simulated(runs=4))
    assert "median of 4 runs, no guarantee" in text_of(median)
    assert b"% confidence" not in median.partition(b"<body>")[2]


def test_the_largest_report_stays_under_8_mb():
    view = View(methods=tuple(METHODS), same_scale=True, difference=("simes", "u2"))
    display = simulated(view, size=1_000_000, signals=60_000, mean=-3.5)
    made = html.render(display)
    assert len(made) < 8_000_000
    assert printed(code_of(made)) == [f"all {display.analysis.evidence.test().bound()}"]


def test_the_command_writes_the_report_and_spares_its_input(folder):
    Path("hits.csv").write_bytes(csv(genes().head(40)))

    def run(line):
        return CliRunner().invoke(main, ["report", *line.split()])

    assert run("genes.csv -o out.html --top 30 --method simes --title Mine").exit_code == 0
    made = Path("out.html").read_bytes()
    assert b"<h1>Mine</h1>" in made
    assert "Top 30 30" in printed(code_of(made))
    for line, cause in [
        ("genes.csv -o genes.csv", "would be lost"),
        ("genes.csv --sets sets.gmt -o sets.gmt", "would be lost"),
        ("hits.csv -o hits.html", "--total"),
        ("genes.csv -o absent/out.html", "absent"),
    ]:
        result = run(line)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert Path("genes.csv").read_bytes() == FILE.data
    assert not Path("hits.html").exists()


def test_exports_hold_the_numbers_of_the_core():
    window = Viewport(first_row=60, last_row=70, first_column=55, last_column=64)
    display, p = Display(ANALYSIS, View(methods=("simes",), zoom=window)), ANALYSIS.results.values
    test, curves = closed_test(p=p), exports.curves(display)
    assert curves.iloc[:, 1].tolist() == test.curve().tolist()
    assert [name.endswith("for comparison") for name in curves] == [False, False, True]
    expected = test.matrix(window.rows, window.columns)
    cells = exports.visible_cells(display).iloc[:, 2]
    assert cells.tolist() == expected[~np.isnan(expected)].tolist()

    table = pd.read_csv(io.BytesIO(to_csv(exports.hypotheses(display))))
    assert table.ID[:4].tolist() == [*HOSTILE[:3], "'=1+1"]
    np.testing.assert_allclose(table.iloc[:, 3], np.sort(test.adjusted()))
    rejected = np.sum(stats.false_discovery_control(p) <= 0.05)
    assert table.filter(regex="^BH").sum().item() == rejected


def test_an_adjusted_value_is_not_rounded_to_the_level():
    analysis = analyse(b"p\n0.025002\n0.9\n", complete=True, method="simes")
    assert "0.050004" in text_of(html.render(analysis.display))


def test_unusable_weights_and_unmatched_gene_sets_are_explained(folder):
    Path("sets.gmt").write_bytes(b"elsewhere\t\tS1\tS2\n")
    made = report(analyse("genes.csv", sets="sets.gmt"), weight_column="log2FoldChange")
    assert "The weights are not used." in text_of(made)
    assert "Only 0 of the 2 IDs match" in text_of(made)
    assert b"<td>elsewhere" not in made
    assert len(printed(code_of(made))) == 2
