import html as entities
import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

from evalues_core import METHODS, closed_test
from evalues_core.analysis import Analysis
from evalues_core.commands.main import main
from evalues_core.examples import EXAMPLES
from evalues_core.figures.view import View, Viewport
from evalues_core.report import code, exports, html, subjects
from evalues_core.sharing import saved
from evalues_core.simulation.model import Simulation
from evalues_core.tables import match_sets, read_gmt, to_csv
from tests.samples import GMT, HOSTILE, RECIPE, analysed, csv, genes

FILE, ANALYSIS = analysed()
VIEW = View(alpha=0.1, title=HOSTILE[1], notes=HOSTILE[4])


def printed(report, folder):
    """What the report's own code prints."""
    source = re.search(r'<pre id="code">(.*)</pre>', report.decode(), re.S)[1]
    command = [sys.executable, "-c", entities.unescape(source)]
    return subprocess.check_output(command, cwd=folder, text=True).splitlines()


@pytest.mark.parametrize("on_disk", [True, False])
def test_the_code_reproduces_every_bound(tmp_path, on_disk):
    gmt = type(FILE)("sets.gmt", GMT)
    kept = {FILE.name: FILE.data, gmt.name: GMT}
    if not on_disk:
        kept = {code.SAVED_NAME: saved.dump(saved.Saved(FILE, RECIPE, VIEW, gmt))}
    for name, data in kept.items():
        (tmp_path / name).write_bytes(data)
    sets = match_sets(ANALYSIS.results, read_gmt(GMT))
    sources = code.Sources(on_disk=on_disk, gmt=gmt.name)
    report = html.render(subjects.of_analysis(ANALYSIS, RECIPE, VIEW, sources, sets), VIEW)
    lines = printed(report, tmp_path)
    for method in VIEW.methods:
        test = closed_test(p=genes().pvalue, method=method)
        assert f"{method} all {test.bound(alpha=0.1)}" in lines
        assert f"{method} strong {test.bound([5, 6, 7, 8], 0.1)}" in lines
        for named in RECIPE.sets:
            assert (
                f"{method} {named.name} {test.bound(named.rule.positions(ANALYSIS), 0.1)}" in lines
            )
    text = report.decode().partition("<body>")[2]
    assert (
        f"At least {closed_test(p=genes().pvalue).bound(alpha=0.1)} of the 400 hypotheses" in text
    )
    assert FILE.digest in text
    assert "<b>bold" not in text
    assert "<img" not in text


def test_the_code_for_an_example_of_raw_samples_needs_no_file(tmp_path):
    example = EXAMPLES["golub"]
    recipe = RECIPE.changed(design=dict(example.design) | {"relabellings": 900}, weight_column=None)
    analysis = Analysis(example.read(), recipe)
    subject = subjects.of_analysis(analysis, recipe, VIEW, code.Sources(example="golub"))
    assert f"u1 all {analysis.evidence.test().bound(alpha=0.1)}" in printed(
        html.render(subject, VIEW), tmp_path
    )
    assert dict(subject.facts)[f"Set “{HOSTILE[1]}”"].startswith("Left out.")


def test_the_largest_report_stays_under_8_mb(tmp_path):
    simulation = Simulation(size=1_000_000, signals=60_000, mean=-3.5)
    view = View(methods=tuple(METHODS), same_scale=True, difference=("simes", "u2"))
    comparison = simulation.comparison()
    report = html.render(subjects.of_simulation(simulation, comparison, view), view)
    assert len(report) < 8_000_000
    assert f"u2 all {comparison.runs[0].test('u2').bound()}" in printed(report, tmp_path)


def test_the_command_writes_the_report_and_spares_its_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genes.csv").write_bytes(FILE.data)
    (tmp_path / "hits.csv").write_bytes(csv(genes().head(40)))

    def run(line):
        return CliRunner().invoke(main, ["report", *line.split()])

    assert run("genes.csv -o out.html --top 30 --method simes --title Mine").exit_code == 0
    report = (tmp_path / "out.html").read_bytes()
    assert b"<h1>Mine</h1>" in report
    assert "simes Top 30 30" in printed(report, tmp_path)
    for line, cause in [
        ("genes.csv -o genes.csv", "would be lost"),
        ("hits.csv -o hits.html", "--total"),
        ("genes.csv -o absent/out.html", "absent"),
    ]:
        result = run(line)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert (tmp_path / "genes.csv").read_bytes() == FILE.data
    assert not (tmp_path / "hits.html").exists()


def test_exports_hold_the_numbers_of_the_core():
    view, p = View(methods=("simes", "grid-harmonic")), genes().pvalue.to_numpy()
    test = closed_test(p=p)
    assert exports.curves(ANALYSIS.comparison, view).iloc[:, 1].tolist() == test.curve().tolist()
    window = Viewport(first_row=60, last_row=70, first_column=55, last_column=64)
    cells = exports.matrix_window(ANALYSIS.comparison, view, window).iloc[:, 2]
    expected = test.matrix(window.rows, window.columns)
    assert cells.tolist() == expected[~np.isnan(expected)].tolist()

    table = pd.read_csv(io.BytesIO(to_csv(exports.hypotheses(ANALYSIS, view))))
    assert table.ID[:4].tolist() == [*HOSTILE[:3], "'=1+1"]
    np.testing.assert_allclose(table.iloc[:, 3], np.sort(test.adjusted()))
    assert table.filter(regex="^BH").sum().item() == np.sum(
        stats.false_discovery_control(p) <= 0.05
    )


def test_unusable_weights_and_unmatched_gene_sets_are_explained():
    matches = match_sets(ANALYSIS.results, {"elsewhere": ["S1", "S2"]})
    recipe = RECIPE.changed(weight_column="log2FoldChange")
    subject = subjects.of_analysis(ANALYSIS, recipe, VIEW, code.Sources(gmt="x.gmt"), matches)
    report = html.render(subject, VIEW).decode()
    assert "The weights are not used." in report
    assert "Only 0 of the 2 IDs match" in report
    assert "<td>elsewhere" not in report
