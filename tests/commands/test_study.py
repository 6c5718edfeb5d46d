import io
import json
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from evalues_core.commands.main import main
from evalues_core.inference.methods import TALK
from evalues_core.simulation import study_runs
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study_presets import STUDIES

SWEPT = "--preset strength --repeats 130 --seed 5 --json"


def run(line):
    return CliRunner().invoke(main, ["study", *line.split()])


def test_json_has_the_promised_figures():
    found = json.loads(run("--preset toy --repeats 20 --seed 3 --json").stdout)["methods"]
    assert list(found) == list(TALK)
    bounds = [Simulation(seed=3).evidence(i).test("u1").bound() for i in range(20)]
    assert found["u1"]["mean_bound"] == np.mean(bounds)
    assert found["u1"]["coverage_low"] < found["u1"]["coverage"] <= 1


def test_csv_and_table_agree_with_json():
    line = "--preset bh-subset --repeats 10 --method u1 --alpha 0.1"
    summary = json.loads(run(f"{line} --json").stdout)
    (row,) = pd.read_csv(io.BytesIO(run(f"{line} --csv").stdout_bytes)).to_dict("records")
    assert (row["method"], row["alpha"], row["repeats"]) == ("u1", 0.1, 10)
    assert row["mean_bound"] == summary["methods"]["u1"]["mean_bound"]
    assert row["bh_picked_fdr"] == pytest.approx(summary["bh"]["picked_fdr"])
    table = run(line).stdout
    assert f"{row['mean_bound']:.1f}" in table and "U₁ is valid under any dependence" in table


def test_the_printed_settings_rerun_the_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = run(SWEPT).stdout
    (tmp_path / "s.json").write_text(json.dumps(json.loads(first)["settings"]))
    assert run("--settings s.json --json").stdout == first


def test_workers_change_nothing():
    command = [sys.executable, "-m", "evalues_core", "study", *SWEPT.split(), "--jobs", "2"]
    assert subprocess.check_output(command, text=True) == run(SWEPT).stdout


def test_a_dask_cluster_does_the_work_and_changes_nothing():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        result = run(f"{SWEPT} --scheduler {cluster.scheduler_address}")
        assert cluster.scheduler.n_tasks >= 4
    assert result.stdout == run(SWEPT).stdout


def test_a_silent_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(study_runs, "SCHEDULER_PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = run(f"--preset toy --scheduler {address}")
    assert result.exit_code == 2
    assert f"No Dask scheduler answered at '{address}'" in result.stderr


def test_missing_dask_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = run("--preset toy --scheduler unused")
    assert result.exit_code == 2
    assert "dask[distributed]" in result.stderr


def test_ctrl_c_before_any_run_has_the_same_status(monkeypatch):
    def interrupted(study, **where):
        raise KeyboardInterrupt

    monkeypatch.setattr(study_runs, "batches", interrupted)
    result = run("--preset toy --json")
    assert (result.exit_code, result.stdout) == (130, "")


def test_ctrl_c_prints_the_runs_that_are_done(monkeypatch):
    def interrupted(study, **where):
        yield study_runs.run_batch(study, range(7))
        raise KeyboardInterrupt

    monkeypatch.setattr(study_runs, "batches", interrupted)
    result = run("--preset toy --json")
    assert (result.exit_code, json.loads(result.stdout)["repeats"]) == (130, 7)
    assert "7 of 1,000" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Give either"),
        ("--preset toy --settings typo.json", "Give either"),
        ("--preset tiy", "no preset 'tiy'"),
        ("--preset toy --repeats 0", "repeats: Input should be greater"),
        ("--preset toy --repeats 999999999", "over the limit"),
        ("--preset toy --seed -1", "seed"),
        ("--preset toy --alpha nan", "alpha"),
        ("--preset toy --method u99", "up to u8"),
        ("--preset toy --json --csv", "not both"),
        ("--settings typo.json", "simulation.sise"),
        ("--settings broken.json", "Invalid JSON"),
        ("--settings huge.json", "over the limit"),
        ("--settings absent.json", "does not exist"),
    ],
)
def test_bad_input(line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "typo.json").write_text('{"simulation": {"sise": 5}}')
    (tmp_path / "broken.json").write_bytes(b"\xff{")
    (tmp_path / "huge.json").write_text(" " * 200_000)
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr and "pydantic" not in result.stderr


def test_list():
    assert [line.split()[0] for line in run("--list").stdout.splitlines()] == list(STUDIES)


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "evalues_core", "study", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--scheduler" in result.stdout
    assert not any(name in result.stderr for name in ("numpy", "joblib", "pydantic"))
