"""Pictures of a user's table: the volcano plot, the histogram, and many sets side by side."""

from typing import Any

import numpy as np
import pandas as pd

from evalues_core.analysis.volcano import Volcano
from evalues_core.figures.base import NEUTRAL, Figure, axis, figure, literal, method_line
from evalues_core.figures.display import Display
from evalues_core.support.types import Floats, Ints, Mask

_CHOSEN = "#D55E00"
_GRID = (130, 90)  # About one marker wide.
_ALL_UP_TO = 1500
_BARS = 10


def _thinned(volcano: Volcano, shown: Mask) -> Ints:
    """One point for each small square that has any, so that a million draw like a thousand."""
    points = np.flatnonzero(shown & ~np.isnan(volcano.x))
    if len(points) <= _ALL_UP_TO:
        return points
    square = np.zeros(len(points), np.int64)
    for values, count in zip((volcano.x, volcano.y), _GRID, strict=True):
        low, high = np.nanmin(values), np.nanmax(values)
        square = square * (count + 1) + ((values[points] - low) / (high - low or 1) * count).astype(
            int
        )
    kept = np.full(square.max() + 1, -1)
    kept[square] = points
    return kept[kept >= 0]


def volcano_plot(volcano: Volcano, ids: pd.Series, chosen: Ints, *, height: int = 400) -> Figure:
    """The chosen set in colour. A box or lasso selects among all points, drawn or not."""
    inside, capped = np.zeros(len(volcano.x), bool), volcano.y >= volcano.cap
    inside[chosen] = True
    traces: list[dict[str, Any]] = []
    for name, mask, colour in (("the rest", ~inside, NEUTRAL), ("in the set", inside, _CHOSEN)):
        for part, symbol, size in ((~capped, "circle", 5), (capped, "triangle-up", 10)):
            points = _thinned(volcano, mask & part)
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "name": name,
                    "showlegend": symbol == "circle",
                    "x": [float(f"{x:.7g}") for x in volcano.x[points]],
                    "y": volcano.y[points].round(3),
                    "text": [literal(label[:60]) for label in ids.iloc[points]],
                    "hoverinfo": "text+x+y",
                    "marker": {"color": colour, "size": size, "symbol": symbol},
                    "unselected": {"marker": {"opacity": 1}},
                }
            )
    is_p = volcano.scale == "p"
    cap = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": volcano.cap,
        "y1": volcano.cap,
        "line": {"color": NEUTRAL, "dash": "dot", "width": 1},
        "label": {"text": "cap for p = 0" if is_p else "cap for e = ∞", "textposition": "start"},
    }
    plot = figure(
        traces,
        height=height,
        dragmode="select",
        hovermode="closest",
        xaxis=axis(literal(volcano.effect or "row in the table")),
        yaxis=axis("−log₁₀ p" if is_p else "log₁₀ e"),
        shapes=[cap] if capped.any() else [],
    )
    return plot | {"selectable": True}


def histogram(p: Floats, title: str) -> Figure:
    counts, edges = np.histogram(p, bins=40, range=(0, 1))
    bars = {
        "type": "bar",
        "x": (edges[1:] + edges[:-1]) / 2,
        "y": counts,
        "marker": {"color": "#0072B2"},
    }
    return figure([bars], height=280, bargap=0.05, xaxis=axis(title), yaxis=axis("hypotheses"))


def set_bars(bounds: pd.DataFrame, display: Display) -> Figure:
    """The first rows of `Analysis.ranked`: each set's size, and a mark at each bound."""
    top = bounds.head(_BARS)
    places = np.arange(len(top))
    size = {
        "type": "bar",
        "orientation": "h",
        "name": "size of the set",
        "x": top["size"].to_numpy(),
        "y": places,
        "marker": {"color": "rgba(138,143,152,0.25)"},
        "hoverinfo": "x+name",
    }
    marks = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": display.label(method),
            "x": top["bound" if display.is_own(method) else method.name].to_numpy(),
            "y": places,
            "hoverinfo": "x+name",
            "marker": {
                "color": method_line(method)["color"],
                "size": 13 if display.is_own(method) else 9,
                "symbol": "circle" if display.is_own(method) else "diamond-open",
            },
        }
        for method in display.methods
    ]
    # Names go above their bars, since long ones would leave no room for the plot.
    names = {
        "type": "scatter",
        "mode": "text",
        "x": np.zeros(len(top)),
        "y": places - 0.45,
        "text": [literal(name[:70]) for name in top.index],
        "textposition": "middle right",
        "textfont": {"size": 12},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return figure(
        [size, *marks, names],
        height=150 + 34 * max(len(top), 5),
        hovermode="closest",
        bargap=0.65,
        margin={"l": 8, "r": 12, "t": 30, "b": 45},
        xaxis=axis(
            f"true discoveries, at least ({display.analysis.confidence})",
            range=np.array([-0.015, 1.02]) * max(1, top["size"].max()),
        ),
        yaxis={"visible": False, "range": [len(top) - 0.6, -0.8]},
    )
