from pathlib import Path

import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Work in a folder that holds genes.csv and sets.gmt."""
    from tests.samples import GMT, csv, genes

    monkeypatch.chdir(tmp_path)
    Path("genes.csv").write_bytes(csv(genes()))
    Path("sets.gmt").write_bytes(GMT)
    return tmp_path
