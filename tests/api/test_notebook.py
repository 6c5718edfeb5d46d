import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from evalues_core import analyse

ROOT = Path(__file__).parents[2]


def test_the_notebook_runs_and_shows_its_results(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    notebook = nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    first, volcano, _, heatmaps, last = (
        cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"
    )
    example = analyse("example:simulated")
    assert f"At least {example.bound()} of the 3,972" in first["text/html"]
    for figure in (volcano, heatmaps):
        assert figure["application/vnd.plotly.v1+json"]["config"]["showSendToCloud"] is False
    assert last["text/plain"] == str(example.bound(top=250))
    assert (tmp_path / "report.html").exists()
