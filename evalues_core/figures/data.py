"""Pictures of a user's table: the volcano plot, the histogram, and many sets side by side."""

import numpy as np
import pandas as pd

from evalues_core.figures.base import Figure, axis, figure, literal, method_line
from evalues_core.figures.display import Display
from evalues_core.figures.volcano import volcano_plot
from evalues_core.support.types import Floats

__all__ = ["histogram", "set_bars", "volcano_plot"]

_BARS = 10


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
