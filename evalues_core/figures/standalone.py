"""Figures for notebooks, which hover and export with nothing but Plotly."""

import json
from typing import Any

import numpy as np
import plotly.graph_objects as go

from evalues_core.figures import hover
from evalues_core.figures.base import Figure, to_json
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import Detail, axes_of, heatmaps
from evalues_core.figures.panels import Panel, method_panels
from evalues_core.support.types import Ints

# Plotly's own toolbar has a button that would send the data to its cloud.
_CONFIG = {"showSendToCloud": False, "displaylogo": False}


def _private(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": _CONFIG | (options.get("config") or {})}


class LocalFigure(go.Figure):
    """A Plotly figure that never offers to upload itself."""

    def show(self, *args: Any, **options: Any) -> Any:
        return super().show(*args, **_private(options))

    def to_html(self, *args: Any, **options: Any) -> Any:
        return super().to_html(*args, **_private(options))

    def write_html(self, *args: Any, **options: Any) -> Any:
        return super().write_html(*args, **_private(options))

    def _ipython_display_(self) -> None:
        self.show()

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> Any:
        return super()._repr_mimebundle_(*args, **_private(options))


def standalone(spec: Figure) -> LocalFigure:
    plain = json.loads(to_json({"data": spec["data"], "layout": spec["layout"]}))
    plain["layout"] = {"template": "none", "paper_bgcolor": "#ffffff"} | plain["layout"]
    return LocalFigure(plain)


def _overlay(display: Display, panel: Panel, rows: Ints, columns: Ints) -> list[dict[str, Any]]:
    """Fills have no hover, so two clear heatmaps lie on top: the established cells and the rest."""
    assert panel.boundary and panel.method
    covered = [columns < hover.reach(layer, rows)[:, None] for layer in panel.layers]
    words = np.array(["", *(layer.words for layer in panel.layers)], object)[sum(covered)]
    if (cells := hover.values(display, panel, rows, columns)) is not None:
        words[covered[0]] += [f" ({display.value(x, panel.method)})" for x in cells[covered[0]]]
    established = columns < hover.reach(panel.boundary, rows)[:, None]
    return [
        {
            "type": "heatmap",
            "x": columns,
            "y": rows,
            "z": np.where(shown, columns + 1, np.nan),
            "text": np.where(shown, words, ""),
            "opacity": 0,
            "showscale": False,
            "hoverongaps": False,
            "hovertemplate": f"Among the top %{{y:,}}, {claim}:<br>%{{text}}<br>{panel.terms}"
            "<extra></extra>",
        }
        for shown, claim in (
            (established, "the true discoveries are at least %{z:,}"),
            (covered[0] & ~established, "the claim “at least %{z:,} true” is not established"),
        )
    ]


def hovering_heatmaps(display: Display) -> LocalFigure:
    panels, window = method_panels(display), display.viewport()
    spec = heatmaps(panels, display.analysis.hypotheses, window, detail=Detail(1000, 200))
    rows, columns = hover.sampled(display, panels, window)
    for number, panel in enumerate(panels):
        spec["data"] += [t | axes_of(number) for t in _overlay(display, panel, rows, columns)]
    spec["layout"]["hovermode"] = "closest"
    return standalone(spec)
