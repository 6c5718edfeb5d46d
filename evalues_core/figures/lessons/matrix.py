"""One discovery matrix, filling the picture."""

import numpy as np

from evalues_core.figures.base import Figure, axis
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import heatmaps
from evalues_core.figures.lessons.slide import MARK, slide
from evalues_core.figures.panels import Panel, method_panels
from evalues_core.figures.view import Viewport

_LIGHT_SHADES = {"talk": (1, 2), "colour-blind": (0, 1, 2, 3)}


def large_matrix(panel: Panel, size: int, window: Viewport, *, zoomable: bool = True) -> Figure:
    drawn = heatmaps([panel], size, window)
    axes = {
        name: axis(
            drawn["layout"][name]["title"]["text"],
            range=drawn["layout"][name]["range"],
            showgrid=False,
            fixedrange=not zoomable,
            **({"dtick": 1} if max(len(window.rows), len(window.columns)) <= 12 else {}),
        )
        for name in ("xaxis", "yaxis")
    }
    legend = {"traceorder": "reversed", "itemclick": False, "itemdoubleclick": False}
    corner = {"x": 1, "y": 1, "xanchor": "right", "bgcolor": "#ffffff"}
    return {"matrix": drawn["matrix"]} | slide(
        drawn["data"],
        showlegend=True,
        dragmode="zoom" if zoomable else False,
        plot_bgcolor="#ffffff",
        legend=legend | corner | {"font": {"size": 14, "color": "#1c2230"}},
        margin={"l": 50, "r": 12, "t": 26, "b": 50},
        narrow={"legend": legend | {"orientation": "h", "x": 0, "y": -0.2}, "height": 470},
        **axes,
    )


def numbered_matrix(display: Display) -> Figure:
    """A small matrix with each cell's value written in it, and the selected cell outlined."""
    size, method, view = display.analysis.hypotheses, display.analysis.method, display.view
    whole = Viewport(last_row=size, last_column=size - 1)
    drawn = large_matrix(method_panels(display)[0], size, whole, zoomable=False)
    cells = display.analysis.matrices.cells(method, whole.rows, whole.columns)
    rows, columns = np.tril_indices(size)
    values = cells[rows, columns].tolist()
    shades = [view.colours(method).band(value, method.scale).shade for value in values]
    numbers = {
        "type": "scatter",
        "mode": "text",
        "x": columns,
        "y": rows + 1,
        "text": [display.value(value, method).split(" = ")[1] for value in values],
        "textfont": {
            "color": ["#000" if s in _LIGHT_SHADES[view.palette] else "#fff" for s in shades]
        },
        "showlegend": False,
    }
    drawn["data"] = [*drawn["data"], numbers]
    if view.row is not None and view.column is not None:
        r, j = view.row, view.column
        box = {"type": "rect", "x0": j - 0.5, "x1": j + 0.5, "y0": r - 0.5, "y1": r + 0.5}
        for layout in (drawn["layout"], drawn["narrow"]):
            layout["shapes"] = [box | {"line": {"color": MARK, "width": 5}}]
    return drawn
