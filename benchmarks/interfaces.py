"""Each feature from its file to its answer: in Python, in the terminal and on the page."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page
from scipy import special

from benchmarks.timing import median
from evalues_core import analyse
from tests.browser import harness

SIZES = (3_000, 300_000)


def _write(folder: Path, size: int) -> None:
    random = np.random.default_rng(size)
    genes, real = [f"G{k}" for k in range(size)], random.normal(0, 4, size)
    real *= random.random(size) < 0.15
    for name in ("a.csv", "b.csv"):
        z = real + random.standard_normal(size)
        columns = {"gene": genes, "logFC": z / 4, "pvalue": 2 * special.ndtr(-abs(z))}
        pd.DataFrame(columns).to_csv(folder / name, index=False)
    sets = (["set", "", *(genes[i] for i in random.choice(size, 150))] for _ in range(200))
    (folder / "sets.gmt").write_text(
        "".join(f"{k}" + "\t".join(s) + "\n" for k, s in enumerate(sets))
    )
    rows = size // 6
    counts = random.negative_binomial(8, 8 / (8 + random.lognormal(4, 1.5, (rows, 1))), (rows, 24))
    names = [f"{group}_{k}" for group in ("ctl", "drug") for k in range(12)]
    pd.DataFrame(counts, pd.Index(genes[:rows], name="gene"), names).to_csv(folder / "counts.csv")
    days = np.arange(1, 31)
    z = (random.standard_normal((size // 30, 30)) + real[: size // 30, None] / 5).cumsum(1)
    index = pd.MultiIndex.from_product([genes[: size // 30], days], names=["gene", "day"])
    looks = pd.DataFrame({"z": (z / np.sqrt(days)).ravel()}, index).reset_index()
    looks.assign(n=100 * looks.day).to_csv(folder / "looks.csv", index=False)


def _features(folder: Path) -> dict[str, tuple[str, Callable[[], object]]]:
    a, b, gmt, counts, looks, out = (
        folder / name for name in ("a.csv", "b.csv", "sets.gmt", "counts.csv", "looks.csv", "out")
    )
    return {
        "the bound": ("bounds a.csv", lambda: analyse(a).bound()),
        "200 sets": ("bounds a.csv --sets sets.gmt", lambda: analyse(a).sets(gmt)),
        "signs": ("bounds a.csv --signed", lambda: analyse(a, signed=True).bound()),
        "the FDR list": ("bounds a.csv --fdr 0.05", lambda: analyse(a).discoveries()),
        "the report": ("report a.csv -o out", lambda: analyse(a).report(out)),
        "a PDF volcano": ("figure a.csv -o out.pdf", lambda: analyse(a).figure(f"{out}.pdf")),
        "raw counts": ("bounds counts.csv --raw", lambda: analyse(counts, raw=True).bound()),
        "two studies": (
            "bounds a.csv b.csv --combine pooled",
            lambda: analyse([a, b], combine="pooled").bound(),
        ),
        "30 looks": (
            "bounds looks.csv --look day --size n",
            lambda: analyse(looks, look="day", size="n").history(),
        ),
    }


def _seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _upload(page: Page, path: Path, words: str) -> None:
    page.locator("input[type=file]").first.set_input_files(path)
    page.locator(".ev-finding + .ev-terms", has_text=words).first.wait_for(timeout=harness.PATIENCE)


def _on_the_page(page: Page, url: str, folder: Path) -> Iterator[tuple[str, float]]:
    for what, path, name in (
        ("raw counts", "samples", "counts.csv"),
        ("the bound", "data", "a.csv"),
    ):
        page.goto(f"{url}/{path}")
        harness.chart(page)
        harness.settle(page)
        yield what, _seconds(partial(_upload, page, folder / name, name))
        harness.settle(page)
    harness.press(page, "Share")
    yield "the report", _seconds(partial(harness.download, page, "Download the report"))
    harness.settle(page)
    page.keyboard.press("Escape")
    harness.settle(page)
    yield "200 sets", _seconds(partial(_upload, page, folder / "sets.gmt", "after looking"))


def run() -> Iterator[tuple[str, float, str]]:
    with harness.chromium() as browser, harness.serve() as server:
        for size in SIZES:
            with tempfile.TemporaryDirectory() as name, browser.new_page() as page:
                _write(folder := Path(name), size)
                for what, (line, call) in _features(folder).items():
                    command = [sys.executable, "-m", "evalues_core", *line.split()]
                    terminal = partial(subprocess.check_output, command, cwd=folder)
                    yield f"{size:,} rows, {what}: Python, s", median(call, 3), ""
                    yield f"{size:,} rows, {what}: command, s", median(terminal, 1), ""
                for what, seconds in _on_the_page(page, server.url, folder):
                    yield f"{size:,} rows, {what}: page, s", seconds, ""
