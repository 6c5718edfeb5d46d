"""Pictures of several contrasts, studies or looks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from evalues_core.analysis import Analysis, breakdown
from evalues_core.figures.base import NEUTRAL, Figure, axis, figure, literal
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import heatmaps
from evalues_core.figures.panels import method_panels
from evalues_core.figures.view import Viewport
from evalues_core.inference.methods import get_method
from evalues_core.support.types import Ints

MOST_SETS = 20
_BLUE = "#0072B2"
_LINES = ("#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")


def _short(name: object, most: int = 24) -> str:
    text = str(name)
    return literal(text if len(text) <= most else f"{text[: most - 1]}…")


def _named(names: Any, **more: Any) -> dict[str, Any]:
    """An axis of places 0, 1, … that shows names, which may be numbers or alike when cut."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(_short, names))}
    return axis("", showgrid=False, fixedrange=True, **ticks, **more)


def _bounds_axis(analysis: Analysis, most: int) -> dict[str, Any]:
    few = {"dtick": 1} if most < 6 else {}
    title = f"true discoveries, at least<br>({analysis.confidence})"
    return axis(title, range=[-0.03 * max(most, 1), 1.15 * max(most, 1)], **few)


def history_plot(analysis: Analysis, sets: Mapping[str, Ints | None]) -> Figure:
    """The bound against time for the first set, and for the best few of the others."""
    first, *others = [(name, breakdown.history(analysis, rows)) for name, rows in sets.items()]
    others.sort(key=lambda found: -found[1]["bound"].iloc[-1])
    looks = first[1]["look"]
    kind = "date" if looks.dtype.kind == "M" else "linear" if looks.dtype.kind in "iuf" else None
    x = looks.astype("str").tolist() if kind == "date" else looks if kind else range(len(looks))
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers" if len(looks) < 12 else "lines",
            "name": _short(name),
            "x": list(x),
            "y": found["bound"].to_numpy(),
            "line": {"shape": "hv", "color": colour, "width": 4 if colour == _BLUE else 2},
        }
        for (name, found), colour in zip([first, *others], [_BLUE, *_LINES], strict=False)
    ]
    several = analysis.recipe.several
    title = literal((several and several.look) or "")
    return figure(
        traces,
        height=400,
        xaxis=axis(title, type=kind) if kind else _named(looks),
        yaxis=_bounds_axis(analysis, int(first[1]["bound"].max())),
        hovermode="x unified",
        showlegend=True,
    )


def look_heatmap(display: Display, look: int, window: Viewport) -> Figure:
    """The discovery matrix of one look alone."""
    then = Display(breakdown.at_look(display.analysis, look), display.view.changed(methods=()))
    drawn = heatmaps(method_panels(then), display.analysis.hypotheses, window)
    # It fills half a page, so it leaves the legend to the matrix of all looks.
    layout = drawn["layout"] | {"height": 320, "showlegend": False}
    layout["xaxis"] |= {"domain": [0, 1]}
    layout["yaxis"] |= {"domain": [0.14, 0.87]}
    layout["annotations"][0] |= {"y": 0.87}
    return drawn | {"layout": layout, "medium": layout, "narrow": layout}


def study_bars(analysis: Analysis, studies: pd.DataFrame) -> Figure:
    """Each study's bound alone, beside theirs together."""
    bounds = [*studies["bound"], analysis.count()]
    methods = [*map(get_method, studies["method"]), analysis.method]
    bars = {
        "type": "bar",
        "x": list(range(len(bounds))),
        "y": bounds,
        "text": [f"{bound:,}" for bound in bounds],
        "textposition": "outside",
        "hovertext": [f"{m.label}, valid under {m.assumption}" for m in methods],
        "hoverinfo": "text+y",
        "marker": {"color": [NEUTRAL] * len(studies) + [_BLUE]},
    }
    names = _named([*studies.index, "Together"])
    return figure([bars], height=320, xaxis=names, yaxis=_bounds_axis(analysis, max(bounds)))


def contrast_grid(bounds: pd.DataFrame, sizes: pd.DataFrame) -> Figure:
    """Sets by contrasts. A cell holds its bound, and is coloured by the share that this is."""
    bounds, sizes = bounds.head(1 + MOST_SETS), sizes.head(1 + MOST_SETS)
    counts, totals = bounds.to_numpy(), sizes.to_numpy()
    words = [
        [
            f"{_short(name, 80)} in {_short(contrast, 80)}: at least {count:,} of {total:,}"
            for contrast, count, total in zip(bounds.columns, *row, strict=True)
        ]
        for name, *row in zip(bounds.index, counts, totals, strict=True)
    ]
    cells = {
        "type": "heatmap",
        "z": 1000 * counts // np.maximum(totals, 1) / 1000,
        "text": counts,
        "texttemplate": "%{text:,}",
        "hovertext": words,
        "hoverinfo": "text",
        "colorscale": [[0, "#f1f4f8"], [1, "#08519c"]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorbar": {"title": {"text": "share"}, "tickformat": ".0%", "thickness": 12},
    }
    return figure(
        [cells],
        height=150 + 26 * len(bounds),
        xaxis=_named(bounds.columns, side="top"),
        yaxis=_named(bounds.index, autorange="reversed"),
    )


def pictures(analysis: Analysis) -> dict[str, Figure]:
    """Those that it has, by title."""
    found: dict[str, Figure] = {}
    if (rows := breakdown.several_of(analysis)) is None:
        return found
    if rows.contrast_column:
        grid = contrast_grid(*breakdown.contrasts(analysis, breakdown.named_sets(analysis)))
        found["True discoveries in each contrast, at least"] = grid
    if rows.studies:
        found["Each study alone, and together"] = study_bars(analysis, breakdown.studies(analysis))
    if rows.history:
        sets = {breakdown.EVERY_ROW: None} | breakdown.named_sets(analysis)
        found["The bound as the evidence came in"] = history_plot(analysis, sets)
    return found
