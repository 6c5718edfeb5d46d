"""Figures for print, the volcano's payload, and the report that answers."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import draw, median
from evalues_core import analyse
from evalues_core.api import Exploration
from evalues_core.figures.base import to_json
from evalues_core.figures.choosing import hits
from evalues_core.figures.scene import scene
from evalues_core.figures.volcano import volcano_plot
from evalues_core.report.answering import MAX_ROWS, METHODS
from tests.browser import harness

_SLOWEST = """(lists) => Math.max(...lists.map((list) => {
  document.getElementById("own-list").value = list;
  const start = performance.now();
  evaluesAnswers.listed();
  return (performance.now() - start) / 1000;
}))"""


def _table(rows: int, shape: str, **options: object) -> Exploration:
    p, random = draw(shape, rows)["p"], np.random.default_rng(1)
    effect = random.choice([-1, 1], rows) * np.sqrt(-np.log(p)) * random.uniform(0.2, 0.8, rows)
    ids = [f"ENSG{i:011}" for i in range(rows)]
    frame = pd.DataFrame({"gene": ids, "log2FoldChange": effect, "pvalue": p})
    return analyse(frame, complete=True, **options)


def _figures(folder: Path) -> Iterator[tuple[str, float, str]]:
    for rows in (25_000, 1_000_000):
        found = _table(rows, "10% signals", method=["simes", "hommel", "u1"])
        screen = partial(volcano_plot, *scene(found.display, hits(found)))
        yield f"{rows:,} rows: the screen's volcano, seconds", median(screen), "at most 1"
        yield f"{rows:,} rows: its payload, MB", len(to_json(screen())) / 1e6, "at most 0.5"
        for show in ("volcano", "heatmaps", "curves"):
            seconds = median(partial(found.figure, folder / "a.pdf", show, width=2), 3)
            yield f"{rows:,} rows: {show} as PDF, seconds", seconds, "for information"


def _answers(path: Path) -> Iterator[tuple[str, float, str]]:
    random = np.random.default_rng(2)
    with harness.chromium() as browser:
        page = browser.new_page()
        for rows in (25_000, MAX_ROWS):
            seconds, sizes = [], []
            for method in (name for name in METHODS if name != "permutation"):
                for shape in ("10% signals", "50% signals"):
                    found = _table(rows, shape, method=[method])
                    found.report(path, with_table=True)
                    sizes.append(path.stat().st_size / 1e6)
                    page.goto(path.as_uri())
                    harness.chart(page, "volcano")
                    ids = found.rows.ids.to_numpy()[found.evidence.ranking().order]
                    lists = [ids, ids[: rows // 4], ids[::2], random.choice(ids, 200)]
                    seconds.append(page.evaluate(_SLOWEST, ["\n".join(one) for one in lists]))
            yield f"{rows:,} rows: the largest report, MB", max(sizes), "under 8 at 25,000"
            yield f"{rows:,} rows: the slowest answer, seconds", max(seconds), "at most 1"


def run() -> Iterator[tuple[str, float, str]]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _figures(Path(folder))
        yield from _answers(Path(folder, "report.html"))
