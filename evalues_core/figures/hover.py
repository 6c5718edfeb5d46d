"""The cell values behind the heatmaps' hover: every cell of a small window, or an even sample."""

import base64
from typing import Any

import numpy as np

from evalues_core.figures.base import spread
from evalues_core.figures.display import Display
from evalues_core.figures.panels import Layer, Panel
from evalues_core.figures.view import Viewport
from evalues_core.inference.calibration import e_to_p
from evalues_core.support.types import Floats, Ints

_BUDGET = 90_000  # Values in all panels together.
_SAMPLE = 64


def sampled(display: Display, panels: list[Panel], window: Viewport) -> tuple[Ints, Ints]:
    """The rows and columns that have hover."""
    valued = sum(panel.method is not None and not panel.method.costly_cells for panel in panels)
    cells = len(window.rows) * len(window.columns) * max(1, valued)
    few = cells <= _BUDGET and len(window.rows) * display.analysis.matrices.runs < 1500
    side = 300 if few else _SAMPLE
    return spread(window.rows, side), spread(window.columns, side)


def reach(layer: Layer, rows: Ints) -> Ints:
    """How many cells of each row the layer covers."""
    return rows if layer.steps is None else layer.steps.searchsorted(rows, side="right")


def values(display: Display, panel: Panel, rows: Ints, columns: Ints) -> Floats | None:
    """A panel's cells, unless each needs a search of its own."""
    if panel.method is None or panel.method.costly_cells:
        return None
    return display.analysis.matrices.cells(panel.method, rows, columns)


def hover_cells(display: Display, panels: list[Panel], window: Viewport) -> dict[str, Any]:
    """For cells.js: each trace's reach on the sampled rows, and the cells as log₁₀."""
    rows, columns = sampled(display, panels, window)
    described = []
    for panel in panels:
        drawn = filter(None, [*panel.layers, panel.boundary])
        entry: dict[str, Any] = {"bounds": [reach(layer, rows) for layer in drawn]}
        if panel.method and (cells := values(display, panel, rows, columns)) is not None:
            as_p = display.view.same_scale or panel.method.scale == "p"
            if as_p and panel.method.scale == "e":
                cells = e_to_p(cells)
            with np.errstate(divide="ignore"):
                entry["logs"] = base64.b64encode(np.log10(cells).astype("<f4").tobytes()).decode()
            entry["letter"] = "p" if as_p else "e"
            level, *colours = display.levels(panel.method)
            entry["thresholds"] = [alpha if as_p else 1 / alpha for alpha in (*colours, level)]
        described.append(entry)
    return {"rows": rows, "columns": columns, "panels": described}
