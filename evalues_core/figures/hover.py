"""The cell values behind the heatmaps' hover: every cell of a small window, or an even sample."""

import base64
from typing import Any

import numpy as np

from evalues_core.figures.base import spread
from evalues_core.figures.panels import Panel
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.calibration import e_to_p
from evalues_core.inference.comparison import Comparison

_BUDGET = 90_000  # Values in all panels together.
_SAMPLE = 64


def hover_cells(
    comparison: Comparison, panels: list[Panel], window: Viewport, view: View
) -> dict[str, Any]:
    """For each panel, its bounds on the sampled rows and, unless costly, its cells as log₁₀."""
    valued = [p.method for p in panels if p.method is not None and not p.method.costly_cells]
    cells = len(window.rows) * len(window.columns) * max(1, len(valued))
    side = 300 if cells <= _BUDGET and len(window.rows) * len(comparison.runs) < 1500 else _SAMPLE
    rows, columns = spread(window.rows, side), spread(window.columns, side)
    described = []
    for panel in panels:
        steps = [layer.steps for layer in panel.layers]
        entry: dict[str, Any] = {
            "bounds": [rows if s is None else s.searchsorted(rows, side="right") for s in steps]
        }
        if (method := panel.method) is not None and method in valued:
            values, levels = comparison.cells(method, rows, columns), view.colours(method).levels
            as_p = view.same_scale or method.scale == "p"
            if as_p and method.scale == "e":
                values = e_to_p(values)
            with np.errstate(divide="ignore"):
                entry["logs"] = base64.b64encode(np.log10(values).astype("<f4").tobytes()).decode()
            entry["letter"] = "p" if as_p else "e"
            entry["thresholds"] = levels if as_p else [1 / alpha for alpha in levels]
        described.append(entry)
    return {"rows": rows, "columns": columns, "panels": described}
