import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from evalues_core import closed_test
from evalues_core.api import opening
from evalues_core.commands import options
from evalues_core.commands.main import main
from evalues_core.inference.methods import TALK
from evalues_core.samples import Plan
from evalues_core.tables import KINDS
from evalues_core.tables.choices import Choices

ROOT = Path(__file__).parents[2]
Z = np.random.RandomState(1).standard_normal(200) - 3 * (np.arange(200) < 100)
P = stats.norm.cdf(Z)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"E{i},G{i % 199},{z},{p}" for i, (z, p) in enumerate(zip(Z, P, strict=True))]
    (tmp_path / "toy.csv").write_text("\n".join(["id,symbol,stat,pvalue", *rows, "E,G,NA,NA"]))
    (tmp_path / "hits.txt").write_text("\n".join(map(str, P[P < 0.05])))
    (tmp_path / "sets.gmt").write_text("a\x1b[2Jb\t\t" + "\t".join(f"G{i}" for i in range(1, 80)))
    return lambda line, **extra: CliRunner().invoke(main, ["bounds", *line.split()], **extra)


def test_json_holds_the_talks_bounds(run):
    found = json.loads(run("toy.csv --json").stdout)
    expected = {"column": "pvalue", "kind": "p", "hypotheses": 200, "missing": 1, "alpha": 0.05}
    assert expected.items() <= found.items()
    assert found["bounds"] == {name: closed_test(p=P, method=name).bound() for name in TALK}
    assert [found["bounds"][name] for name in ("hommel", "grid-harmonic", "simes")] == [30, 40, 55]


def test_text_leads_with_the_bound_that_is_always_valid(run):
    text = run("toy.csv --top 50 --id-column symbol").stdout
    assert text.startswith(
        "True discoveries among the top 50: at least 37\n"
        "with confidence 95% (alpha = 0.05), by grid-harmonic, valid under any dependence.\n"
    )
    assert "1 missing" in text and "1 repeated" in text
    assert text.count("not the method") == 1


def test_statistics_level_and_calibrator_are_passed_on(run):
    line = "toy.csv --column stat --kind z --side less --alpha 0.2 --method u1 --calibrator power"
    expected = closed_test(p=P, method="u1", calibrator="power").bound(alpha=0.2)
    assert json.loads(run(line + " --json").stdout)["bounds"] == {"u1": expected}


def test_a_total_restores_the_bound_of_a_filtered_list(run):
    assert json.loads(run("hits.txt --total 200 --json").stdout)["bounds"]["hommel"] == 30


def test_e_values_from_standard_input_lead_with_u1(run):
    found = json.loads(run("- --kind e --complete --json", input="100\n0.5\n3000\n").stdout)
    assert next(iter(found["bounds"].items())) == ("u1", 2)


def test_sets(run):
    line = "toy.csv --sets sets.gmt --id-column symbol"
    bounds = {name: closed_test(p=P, method=name).bound(np.arange(1, 80)) for name in TALK}
    found = json.loads(run(line + " --json").stdout)
    assert found["sets"]["a\x1b[2Jb"].items() >= {"size": 79, "bounds": bounds}.items()
    assert r"'a\x1b[2Jb'" in run(line).stdout


def test_a_large_file_gives_the_same_answer_from_fewer_columns(run, monkeypatch):
    whole = run("toy.csv --json").stdout
    monkeypatch.setattr(opening, "LARGE_FILE", 0)
    assert json.loads(run("toy.csv --json").stdout) == json.loads(whole)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("hits.txt", "--total"),
        ("toy.csv --column nope", "--column"),
        ("toy.csv --column stat", "--kind"),
        ("toy.csv --column stat --kind t", "--df"),
        ("toy.csv --total 20000001", "--total"),
        ("toy.csv --df nan", "--df"),
        ("toy.csv --alpha nan", "alpha"),
        ("toy.csv --sheet one", "--sheet"),
        ("toy.csv --top 201", "--top"),
        ("toy.csv --method nope", "no method"),
        ("toy.csv --sets sets.gmt", "'symbol' matches 79"),
        ("toy.csv --sets toy.csv", "not gene sets"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_bad_input_exits_2_with_the_fix(run, line, words):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_the_options_list_what_the_library_offers():
    assert list(KINDS) == options.KINDS
    fields = Choices.model_fields | Plan.model_fields
    for name, answers in options.ANSWERS.items():
        assert list(get_args(get_args(fields[name].annotation)[0])) == answers
    assert set(fields) <= {option.name for option in main.commands["bounds"].params}


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "evalues_core", "bounds", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--total" in result.stdout
    assert "numpy" not in result.stderr


def test_the_first_method_is_the_one_in_use(run):
    assert list(json.loads(run("toy.csv --method u2 --method hommel --json").stdout)["bounds"]) == [
        "u2",
        "hommel",
    ]
    assert "any dependence, for comparison" in run("toy.csv --method u2 --method hommel").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (
            "bounds toy.csv",
            "For U1, U2 the p-values are converted by the Gaussian calibrator (delta = 4)",
        ),
        ("study --preset toy --repeats 5", "U1"),
        ("study --list", "signals at -3"),
    ],
)
def test_a_windows_pipe_gets_symbols_spelled_out(run, line, words):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "evalues_core", *line.split()]
    assert words in subprocess.check_output(command, env=environment).decode("cp1252")


@pytest.mark.skipif(os.name == "nt", reason="It sends a POSIX signal.")
def test_ctrl_c_does_not_wait_for_compiled_code():
    script = (
        "from evalues_core.commands.terminal import working\n"
        "with working('Counting'):\n"
        "    print(flush=True)\n"
        "    sum(range(10**15))  # One call that never looks for a signal.\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as job:
        try:
            job.stdout.readline()
            time.sleep(0.1)
            job.send_signal(signal.SIGINT)
            assert job.wait(timeout=60) == -signal.SIGINT
        finally:
            job.kill()


def test_a_question_lists_its_answers_as_flags(run):
    assert "--complete: These are all the tests" in run("hits.txt").stderr
    assert json.loads(run("hits.txt --complete --json").stdout)["hypotheses"] == np.sum(P < 0.05)


def test_a_file_in_the_wrong_place_is_named_and_redirected(run):
    assert "Give it as --sets" in run("sets.gmt").stderr
