"""Each awkward file gives its answer or its question on the page, in the terminal and in Python."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from evalues_core import Question, analyse, get_method
from evalues_core.analysis import DataFile, Recipe
from evalues_core.commands.main import main
from evalues_core.figures.view import View
from evalues_core.inference.claims import claim
from evalues_core.sharing.saved import Saved
from tests.pages.driver import page, tab_with, words

FOLDER = Path(__file__).parents[1] / "tables" / "awkward"
# The answers that must be asked for, in turn, and then Hommel's and Simes's bounds.
CASES = {
    "permutation_zeros.tsv": ({}, 0, 0),
    "zero_for_untested.csv": ({"placeholders": "drop"}, 5, 5),
    "pairs_both_ways.tsv": ({}, 4, 4),
    "short_all_significant.csv": ({"total": 300}, 0, 0),
    "weak_results_dashed.csv": ({"total": 30}, 0, 3),
    "holm_before_fdr.csv": ({"total": 400}, 2, 6),
    "log_p_with_fdr.csv": ({"total": 400}, 2, 6),
    "second_contrast.csv": ({"column": "1_pvals", "total": 400}, 2, 6),
    "apa_cells.csv": ({}, 1, 2),
    "side_test.csv": ({}, 2, 2),
    "intercepts.csv": ({}, 0, 0),
    "log10p_suffix.tsv": ({}, 5, 5),
    "negative_log_p.tsv": ({"kind": "log10p"}, 5, 5),
    "perseus_style.tsv": ({}, 5, 5),
    "spss_style.csv": ({}, 5, 5),
    "stars.csv": ({}, 3, 5),
    "ns.csv": ({}, 5, 5),
    "just_above_one.csv": ({}, 5, 5),
    "all_zero_column.tsv": ({}, 5, 5),
    "one_csv.zip": ({}, 5, 5),
    "two_header_rows.xlsx": ({"column": None}, 5, 5),
    "repeated_header.csv": ({}, 5, 5),
}


def on_the_page(path, options):
    recipe = Recipe(method="simes").with_options(options)
    return words(page("data", tab_with(Saved(DataFile("t", path.read_bytes()), recipe, View()))))


def in_the_terminal(path, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    return CliRunner().invoke(main, ["bounds", str(path), "--json", *flags])


@pytest.mark.parametrize("name", CASES)
def test_a_results_table(name):
    path, (answers, hommel, simes), given = FOLDER / name, CASES[name], {}
    for option, answer in answers.items():
        with pytest.raises(Question) as asked:
            analyse(path, **given)
        assert asked.value.option == option
        assert f"--{option}" in in_the_terminal(path, given).stderr
        assert "One question before any bound" in on_the_page(path, given)
        given[option] = answer or asked.value.candidates[0]
    found = analyse(path, **given)
    assert [found.count(method=get_method(m)) for m in ("hommel", "simes")] == [hommel, simes]
    bounds = json.loads(in_the_terminal(path, given).stdout)["bounds"]
    assert (bounds["hommel"], bounds["simes"]) == (hommel, simes)
    assert on_the_page(path, given).startswith(claim(simes, "the").partition(" the")[0])


@pytest.mark.parametrize(
    ("name", "groups"),
    [("counts_with_paths.tsv", {"ctl", "trt"}), ("series_matrix.txt", {"a", "b"})],
)
def test_a_matrix_is_named_and_then_tested_as_raw_samples(name, groups):
    assert "--samples" in in_the_terminal(FOLDER / name, {}).stderr
    assert "matrix" in on_the_page(FOLDER / name, {})
    found = analyse(FOLDER / name, raw=True)
    assert (found.hypotheses, set(found.settled.plan.compare)) == (30, groups)
