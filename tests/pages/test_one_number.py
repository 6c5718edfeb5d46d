"""The page, both commands, the report's text, its code and Python give one number for one set."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from evalues_core import METHODS, analyse, gaussian_calibrator
from evalues_core.analysis.recipe import Terms
from evalues_core.analysis.rules import NamedSet
from evalues_core.commands.main import main
from evalues_core.figures.view import View
from evalues_core.permutation import Design
from evalues_core.sharing import saved
from evalues_core.simulation.model import Simulation
from tests.pages.driver import page, tab_with, words
from tests.reading_reports import code_of, printed, text_of
from tests.samples import genes

TABLE = genes(120).drop(columns="padj").assign(gene=[f"G{i}" for i in range(120)])
IDS = [f"G{i}" for i in range(10, 60)]
ALL = "(are|can|is) "
SETS = [
    NamedSet(name="first", rule={"kind": "top", "size": 28}),
    NamedSet(name="listed", rule={"kind": "listed", "column": None, "ids": map(str, range(9, 40))}),
]
SAMPLES = pd.DataFrame(
    np.random.default_rng(4).standard_normal((120, 16))
    + 2.2 * np.outer(np.arange(120) < 40, np.arange(16) < 8),
    index=pd.Index(TABLE.gene),
    columns=[f"{group}{k}" for group in "ab" for k in range(8)],
)
DESIGN = Design(first=SAMPLES.columns[:8], second=SAMPLES.columns[8:], id_column="gene")
SHEET = pd.DataFrame({"arm": ["drug"] * 8 + ["placebo"] * 8}, SAMPLES.columns)
SOURCES = {
    "p-values": (TABLE, {}),
    "filtered": (TABLE[TABLE.pvalue < 0.3], {"total": 500}),
    "e-values": (TABLE[["gene"]].assign(e=gaussian_calibrator(TABLE.pvalue)), {"kind": "e"}),
    "the paper's test": (SAMPLES.reset_index(), {"welch": DESIGN}),
    "raw samples": (SAMPLES.reset_index(), {"samples": SHEET, "relabellings": 500, "seed": 0}),
}


def claimed(text, among):
    found = re.search(rf"(At least (\d+)|None) of the \d+ \w+ {among}", text)
    return int(found[2] or 0)


def command(*line):
    result = CliRunner().invoke(main, line)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("method", [None, *METHODS])
@pytest.mark.parametrize("source", SOURCES)
def test_every_interface_gives_one_number(folder, source, method):
    frame, options = SOURCES[source]
    frame.to_csv("table.csv", index=False)
    Path("sets.gmt").write_text("\t".join(["pathway", "", *frame.gene[10:40]]))
    found = analyse("table.csv", method=method, alpha=0.1, sets="sets.gmt", **options)
    found = found.having(recipe=found.recipe.changed(sets=SETS))
    found.save("work.evalues")
    test = found.evidence.test(method)
    expected = {"all": test.bound(alpha=0.1), "pathway": test.bound(range(10, 40), 0.1)}
    expected |= {kept.name: test.bound(kept.rule.positions(found), 0.1) for kept in SETS}
    label, name = found.method.label, found.method.name

    assert found.sets()["bound"].to_dict() | {"all": found.bound()} == expected
    assert found.bound(top=28) == expected["first"]

    result = json.loads(command("bounds", "work.evalues", "--json"))
    assert next(iter(result["bounds"].items())) == (name, expected["all"])
    assert {k: v["bounds"][name] for k, v in result["sets"].items()}.items() < expected.items()
    assert f"at least {expected['first']}\n" in command("bounds", "work.evalues", "--top", "28")

    command("report", "work.evalues", "-o", "report.html")
    text = text_of(report := Path("report.html").read_bytes())
    assert claimed(text, ALL) == expected["all"]
    assert all(claimed(text, f"in “{kept.name}”") == expected[kept.name] for kept in SETS)
    assert re.search(rf"pathway +30 +{expected['pathway']} ", text)
    assert re.findall(r"were tested with (\S+) ", text) == [label]
    assert sorted(printed(code_of(report))) == sorted(f"{k} {v}" for k, v in expected.items())

    tab = tab_with(saved.load("work.evalues"))
    work = tab.workspace.shown()
    work.view = work.view.changed(row=28)
    text = words(page("samples" if work.recipe.is_raw else "data", tab))
    assert claimed(text, ALL) == expected["all"]
    assert f"discoveries. {label}, 90% confidence" in text or expected["all"] < 2
    row = rf" {label} \D+(\d+) "
    assert int(re.search("Among the top 28.*?of them" + row, text)[1]) == expected["first"]
    work.recipe = work.recipe.changed(picker={"way": "gmt"})
    text = words(page("sets", tab))
    assert claimed(text, "in “pathway”") == expected["pathway"]
    for kept in SETS:
        assert (
            int(re.search(rf"{kept.name} \(\d+ in all.*?them" + row, text)[1])
            == expected[kept.name]
        )


@pytest.mark.parametrize("method", METHODS)
def test_a_simulation_gives_one_number(folder, method):
    simulation = Simulation(seed=3)
    expected = simulation.evidence().test(method).bound(alpha=0.1)
    found = analyse(simulation=simulation, method=method, alpha=0.1)
    found.report("report.html")
    report = Path("report.html").read_bytes()
    terms = {"simulation-terms": Terms(method=method, alpha=0.1), "simulation-view": View()}
    shown = words(page("simulate", tab_with(simulation=simulation, **terms)))
    assert found.bound() == claimed(text_of(report), ALL) == claimed(shown, ALL) == expected
    assert printed(code_of(report)) == [f"all {expected}"]
