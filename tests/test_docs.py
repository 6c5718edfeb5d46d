"""The examples in the documentation run as written."""

import re
from pathlib import Path

import pytest

from evalues_core.figures.view import View
from evalues_core.sharing import saved
from tests.samples import RECIPE, analysed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_runs_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    file, text = analysed()[0], page.read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("deseq2.csv").write_bytes(file.data)
    Path("analysis.evalues").write_bytes(saved.dump(saved.Saved(file, RECIPE, View())))
    names = {}
    for code in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(re.sub(r"(?m)^(.*\))  # (\d+):", r"assert \1 == \2  #", code), names)
    targets = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
