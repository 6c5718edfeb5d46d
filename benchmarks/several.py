"""Combining studies and following looks, against reading their tables."""

from collections.abc import Iterator
from itertools import cycle

from benchmarks.timing import medians
from evalues_core import analyse, tables
from evalues_core.analysis import Analysis, Recipe
from evalues_core.figures.base import to_json
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import heatmaps
from evalues_core.figures.panels import method_panels
from evalues_core.figures.several import look_heatmap
from evalues_core.figures.view import View
from evalues_core.simulation.model import Simulation
from tests.several.making import history, study


def _home(mean: float) -> str:
    display = Display(Analysis(Simulation(mean=mean).hypotheses(), Recipe()), View())
    return to_json(heatmaps(method_panels(display), 200, display.viewport()))


def run() -> Iterator[tuple[str, float, str]]:
    files = [study(seed, 25_000, 2000).to_csv(index=False).encode() for seed in range(10)]
    for rule in ("pooled", "continued", "replicated", "averaged", "family"):
        parsed, apart, together = medians(
            lambda: [tables.read_table(file) for file in files],
            lambda: [tables.interpret(tables.read_table(file)) for file in files],
            lambda rule=rule: analyse(files, combine=rule).bound(),
        )
        yield f"Ten tables of 25,000 rows read and {rule}, over reading", together / apart, "≤ 2"
        yield "The same, over parsing alone", together / parsed, ""

    long = history(1, 10_000, 365, 1000, 0.2).to_csv(index=False, float_format="%.6g").encode()
    reading, following = medians(
        lambda: tables.read_table(long), lambda: analyse(long, look="day", size="n").history()
    )
    yield "10,000 hypotheses at 365 looks, read and followed, s", following, ""
    yield "The same, over reading", following / reading, "≤ 2"

    display = analyse(long, look="day", size="n").display
    window, looks, means = display.viewport(), cycle(range(364, 0, -7)), cycle(range(28, 45))
    home, slider = medians(
        lambda: _home(-next(means) / 10),
        lambda: to_json(look_heatmap(display, next(looks), window)),
    )
    yield "Its figure for one look, over the home page's", slider / home, "≤ 1"
