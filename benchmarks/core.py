"""From unsorted values to whole curves at four levels, against R's hommel where it is installed."""

import importlib.util
import shutil
import subprocess
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import draw, median, medians
from evalues_core import closed_test, get_method
from evalues_core.inference.methods import TALK
from evalues_core.support.types import Floats, Ints

LEVELS = (0.05, 0.01, 0.005, 0.001)
CASES = {
    20_000: ("10% signals", "50% signals"),
    100_000: (
        *("0.1% signals", "8% signals at 3.7", "10% signals", "50% signals"),
        *("correlated", "ties", "no signals"),
    ),
    1_000_000: ("0.1% signals", "10% signals", "50% signals"),
}
GOALS = {"u2": "at least 6", "grid-harmonic": "at least 0.5 up to 100,000"}
PEER = """
library(hommel); args <- commandArgs(TRUE); p <- readBin(args[1], "double", as.integer(args[2]))
job <- function() {
  h <- hommel(p)
  for (a in c(0.05, 0.01, 0.005, 0.001)) discoveries(h, h@sorter, incremental = TRUE, alpha = a)
}
seconds <- function() { t <- Sys.time(); job(); as.numeric(Sys.time() - t, units = "secs") }
cat(median(replicate(7, seconds())), discoveries(hommel(p)))
"""


def curves(method: str, values: dict[str, Floats]) -> list[Ints]:
    scale = get_method(method).scale
    test = closed_test(**{scale: values[scale]}, method=method)
    return [test.curve(alpha) for alpha in LEVELS]


def peer_seconds(p: Floats) -> float | None:
    if shutil.which("Rscript") is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        p.tofile(path := Path(folder, "p"))
        (script := Path(folder, "peer.R")).write_text(PEER)
        command = ["Rscript", str(script), str(path), str(len(p))]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        return None
    seconds, bound = result.stdout.split()
    assert int(float(bound)) == closed_test(p=p, method="simes").bound(), "R disagrees"
    return float(seconds)


def sanssouci_curves(p: Floats) -> None:
    import sanssouci

    ordered = np.sort(p)
    for alpha in LEVELS:
        sanssouci.curve_min_tdp(ordered, sanssouci.linear_template(alpha, len(p), len(p)))


def peak_bytes(method: str, values: dict[str, Floats]) -> int:
    tracemalloc.start()
    curves(method, values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def against_the_peer() -> Iterator[tuple[str, float, str]]:
    for size, shapes in CASES.items():
        for shape in shapes:
            values = draw(shape, size)
            peer, floor = peer_seconds(values["p"]), median(partial(np.sort, values["p"]))
            case = f"K = {size:,}, {shape}"
            if peer:
                yield f"{case}: R hommel, ms", peer * 1000, ""
                yield f"{case}: numpy.sort, × R's speed", peer / floor, "the floor"
            for method in TALK:
                own = median(partial(curves, method, values))
                if peer:
                    goal = GOALS.get(method, "at least 10")
                    yield f"{case}: {method}, × R's speed", peer / own, goal
                else:
                    yield (
                        f"{case}: {method}, × numpy.sort's time",
                        own / floor,
                        "R is not installed",
                    )
            if peer and shape == "10% signals" and importlib.util.find_spec("sanssouci"):
                other = median(partial(sanssouci_curves, values["p"]), 1)
                yield f"{case}: sanssouci (single-step Simes), × R's speed", peer / other, ""


def run() -> Iterator[tuple[str, float, str]]:
    yield from against_the_peer()
    small, large = draw("10% signals", 100_000), draw("10% signals", 1_000_000)
    for method in ("hommel", "u1", "simes", "u2"):
        times = medians(*(partial(curves, method, values) for values in (small, large)))
        yield f"{method}: time for ten times the input", times[1] / times[0], "at most 15"
        memory = peak_bytes(method, large) / peak_bytes(method, small)
        yield f"{method}: memory for ten times the input", memory, "at most 11"
    for shape in ("0.1% signals", "10% signals", "50% signals"):
        values = draw(shape, 100_000)
        for method in ("u3", "u4", "0.5*u1+0.5*u2", "betting", "fisher"):
            own, u2 = medians(*(partial(curves, name, values) for name in (method, "u2")))
            yield f"K = 100,000, {shape}: {method}, × U₂'s time", own / u2, "at most 5"
