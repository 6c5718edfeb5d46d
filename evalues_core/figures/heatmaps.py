"""Discovery matrices drawn as filled staircases, so that no K×K array is ever needed."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from evalues_core.figures.base import NEUTRAL, Figure, spread
from evalues_core.figures.panels import Layer, Panel
from evalues_core.figures.view import Viewport
from evalues_core.support.types import Ints

_LEGEND_FONT = {"size": 12, "color": "#1c2230"}
_LAYOUTS = ("layout", "medium", "narrow")  # For a laptop, a tablet and a phone.


class Detail(NamedTuple):
    """How many corners of a staircase are drawn."""

    inside: int = 320  # In the window: about one a pixel.
    outside: int = 24  # These show until a new zoom has been drawn.


_SCREEN = Detail()


def corners(steps: Ints | None, size: int, window: Viewport, detail: Detail) -> tuple[Ints, Ints]:
    """Columns `edges[k]` up to `edges[k + 1]` are painted from `rows[k]` down.

    Where columns are merged they take the row of the last, so a band is never drawn too large.
    """
    width = size if steps is None else len(steps)
    ends = np.array([window.first_row - 1, window.last_row])
    low, high = ends if steps is None else steps.searchsorted(ends, side="right")
    low, high = max(low, window.first_column), min(high, window.last_column + 1)
    visible = range(min(low, high), high + 1)
    edges = np.sort(
        np.append(spread(range(width + 1), detail.outside), spread(visible, detail.inside))
    )
    edges = edges[np.append(True, edges[1:] > edges[:-1])]
    return edges, edges[1:] if steps is None else steps[edges[1:] - 1]


def _trace(layer: Layer, size: int, window: Viewport, detail: Detail) -> dict[str, Any]:
    edges, rows = corners(layer.steps, size, window, detail)
    return {
        "type": "scatter",
        "x": np.append(edges, 0) - 0.5,
        "y": np.append(rows, [size + 1, size + 1]) - 0.5,
        "mode": "lines",
        "line": {"shape": "hv", "width": 0, "simplify": False},
        "fill": "toself",
        "fillcolor": layer.colour,
        "hoverinfo": "skip",
        "name": layer.label,
        "meta": {"words": layer.words},
    }


def _line(layer: Layer, size: int, window: Viewport, detail: Detail) -> dict[str, Any]:
    """Only the staircase's own edge."""
    filled = _trace(layer, size, window, detail)
    edge = {"x": filled["x"][:-1], "y": filled["y"][:-1], "fill": "none", "meta": {"level": True}}
    return filled | edge | {"line": filled["line"] | {"width": 2, "color": layer.colour}}


def _suffix(number: int) -> str:
    return str(number + 1) if number else ""


def axes_of(panel: int) -> dict[str, str]:
    return {"xaxis": f"x{_suffix(panel)}", "yaxis": f"y{_suffix(panel)}"}


def _places(panels: list[Panel], across: int, legend_span: int) -> list[tuple[int, int]]:
    """The line and column of each panel, and last of the legends. Groups start on a new line."""
    places, line, column = [], 0, 0
    for _, members in groupby(panels, lambda panel: panel.assumption.startswith("any")):
        count = len(list(members))
        if column and column + count > across:
            line, column = line + 1, 0
        for _ in range(count):
            if column == across:
                line, column = line + 1, 0
            places.append((line, column))
            column += 1
    return [*places, (line, column) if column + legend_span <= across else (line + 1, 0)]


def _axis(title: str, first: float, last: float, **more: Any) -> dict[str, Any]:
    few = abs(last - first) <= 6
    return {
        "title": {"text": title, "standoff": 2, "font": {"size": 12}},
        "range": [first, last],
        "showgrid": False,
        "zeroline": False,
        "automargin": False,
        "showline": True,
        "mirror": True,
        "linecolor": NEUTRAL,
        "tickfont": {"size": 11},
        "tickangle": 0,
        "ticklabeloverflow": "allow",  # Checking would measure every label.
        "exponentformat": "SI" if abs(last - first) > max(first, last) / 4 else "none",
        **({"dtick": 1} if few else {"nticks": 4 if max(first, last) > 9999 else 6}),
    } | more


def _title(panel: Panel, compact: bool) -> dict[str, str]:
    assumption = panel.assumption
    if compact:
        assumption = assumption.replace("needs independence or", "indep. or")
    text = f'<span style="font-size:11px">{assumption.upper()}</span><br>{panel.title}'
    if panel.bound is None:
        return {"text": text}
    # Named, and last in bold, so that labels.js can change it without a redraw.
    gap = "<br>" if compact else ": "
    return {"name": "bound", "text": f"{text}{gap}<b>at least {panel.bound:,}</b>"}


def _layout(panels: list[Panel], legends: dict[str, int], window: Viewport, screen: str) -> Figure:
    narrow = screen == "narrow"
    across = 2 if narrow or len(panels) == 1 else 3 if len(panels) <= 5 else 4
    *places, (legend_line, legend_column) = _places(panels, across, 2 if narrow else 1)
    lines = legend_line + 1
    compact = screen != "layout" or across == 4
    heading = 54 if compact else 38
    tall = 400 if lines == 1 else 250 if narrow else 254
    height = lines * tall
    gap = 0.14 if narrow else 0.06
    wide = (1 + gap) / across
    layout: Figure = {
        "height": height,
        "margin": {"l": 58, "r": 8, "t": 0, "b": 0},
        # White in every theme, so that black cells stay visible.
        "plot_bgcolor": "#ffffff",
        "hovermode": False,
        "annotations": [],
    }
    for number, (panel, (line, column)) in enumerate(zip(panels, places, strict=True)):
        n, left, top = _suffix(number), column * wide, 1 - (line * tall + heading) / height
        layout[f"xaxis{n}"] = _axis(
            "j: more than j are true",
            window.first_column - 0.5,
            window.last_column + 0.5,
            domain=[left, min(1, left + wide - gap)],
            anchor=f"y{n}",
            matches="x" if n else None,
        )
        layout[f"yaxis{n}"] = _axis(
            "" if column else "among the top r",
            window.last_row + 0.5,
            window.first_row - 0.5,
            domain=[top - (tall - heading - 42) / height, top],
            anchor=f"x{n}",
            matches="y" if n else None,
        )
        layout["annotations"].append(
            {
                **_title(panel, compact),
                "xref": "paper",
                "yref": "paper",
                "x": left,
                "y": top,
                "align": "left",
                "xanchor": "left",
                "yanchor": "bottom",
                "showarrow": False,
                "font": {"size": 12 if narrow else 14},
            }
        )
    used = heading if lines == 1 else 16
    for number, (title, entries) in enumerate(legends.items()):
        layout[f"legend{_suffix(number)}"] = {
            "title": {"text": f"<b>{title}</b>", "font": _LEGEND_FONT},
            "bgcolor": "#ffffff",
            "x": legend_column * wide - 0.02,
            "y": 1 - (legend_line * tall + used - 16 * narrow) / height,
            "xanchor": "left",
            "yanchor": "top",
            "font": _LEGEND_FONT,
            "traceorder": "reversed",
            "itemclick": False,
            "itemdoubleclick": False,
        }
        used += 19 * entries + 26
    return layout


def heatmaps(
    panels: list[Panel],
    size: int,
    window: Viewport,
    row: int | None = None,
    *,
    detail: Detail = _SCREEN,
) -> Figure:
    """The panels with one shared zoom, and the selected `row`."""
    traces: list[dict[str, Any]] = []
    legends: dict[str, int] = {}
    shapes = []
    for number, panel in enumerate(panels):
        axes = axes_of(number)
        first = bool(panel.layers) and panel.legend not in legends
        legend = {"showlegend": first, "legend": f"legend{_suffix(len(legends) * first)}"}
        if first:
            legends[panel.legend] = len(panel.layers)
        traces += [_trace(layer, size, window, detail) | axes | legend for layer in panel.layers]
        if panel.boundary:
            listed = first and len(legends) == 1
            legends[panel.legend] += listed
            line = _line(panel.boundary, size, window, detail)
            traces.append(line | axes | legend | {"showlegend": listed, "legendrank": 0})
        if row is not None and row <= size:
            shapes.append(
                {
                    "type": "rect",
                    "xref": f"{axes['xaxis']} domain",
                    "yref": axes["yaxis"],
                    "x0": 0,
                    "x1": 1,
                    "y0": row - 0.5,
                    "y1": row + 0.5,
                    "line": {"color": "#5b6270", "width": 1.5},
                }
            )
    return {
        "data": traces,
        **{name: _layout(panels, legends, window, name) | {"shapes": shapes} for name in _LAYOUTS},
        "matrix": {"size": size, "terms": [panel.terms for panel in panels]},
    }
