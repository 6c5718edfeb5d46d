"""What a report gives away, with and without its table."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from evalues_core import analyse
from evalues_core.analysis.rules import Group, NamedSet
from evalues_core.commands.main import main
from evalues_core.report import answering, html
from tests.reading_reports import text_of
from tests.samples import HOSTILE, genes, simulated


def body(analysis, **options):
    return html.render(analysis.display, **options).decode().partition("<body>")[2]


def test_by_default_it_holds_only_the_top_ids_and_no_exact_point():
    table = genes()
    weak = NamedSet(name="weak", rule=Group(column=HOSTILE[0], value="$x$"))
    made = body(analyse(table), shown=weak)
    assert set(re.findall(r"\bG\d+\b", made)) <= set(table.nsmallest(25, "pvalue").gene)
    assert "Your own list" not in made
    plot = json.loads(re.search(r'data-name="volcano"><script[^>]*>(.*?)</script>', made)[1])
    drawn = [x for trace in plot["data"] for x in trace["x"]]
    assert len(set(drawn)) <= 130
    assert not np.isclose(table.log2FoldChange.to_numpy()[:, None], drawn, 0, 1e-6).any()
    assert sum(int(text.split()[0]) for trace in plot["data"] for text in trace["text"]) == 400


def test_25_000_rows_stay_under_8_mb_and_ids_stay_text():
    table = genes(25_000)
    table.loc[5:, "gene"] = [f"ENSG{i:011}.12" for i in range(24_995)]
    made = html.render(analyse(table).display, with_table=True)
    assert len(made) < 8_000_000
    assert b"ENSG00000024994.12" in made
    assert b"<img" not in made.partition(b"<body>")[2]


@pytest.mark.parametrize("options", [{"method": "u2"}, {"method": "fisher"}])
def test_it_never_answers_by_another_method(options):
    table = genes()
    made = body(analyse(table, **options), with_table=True)
    assert "The box “Your own list” is not available for" in made
    assert "<textarea" not in made
    assert table.gene[table.pvalue.idxmax()] not in made


def test_a_simulation_has_no_box():
    assert "not available for a simulation" in text_of(html.render(simulated(), with_table=True))


def test_the_command_says_when_it_cannot(folder, monkeypatch):
    def run(more=""):
        return CliRunner().invoke(main, f"report genes.csv -o out.html --with-table {more}".split())

    assert "not available for U₂" in run("--method u2").stderr
    assert run().stderr == ""
    assert b"<textarea" in Path("out.html").read_bytes()
    monkeypatch.setattr(answering, "MAX_ROWS", 399)
    assert (run().exit_code, "at most 399 rows" in run().stderr) == (2, True)
