"""What every figure shares."""

import html
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from evalues_core.inference.methods import METHODS, Method
from evalues_core.support.types import Ints

Figure = dict[str, Any]

# Okabe and Ito's colours first, then some of Tol's: all tell apart with any colour vision.
_LINES = (
    "#E69F00",
    "#D55E00",
    "#0072B2",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#8877DD",
    "#999933",
    "#AA4466",
)
NEUTRAL = "#8a8f98"
GRID = "rgba(138,143,152,0.22)"


def literal(text: object) -> str:
    """Users' text, made safe from Plotly's own markup."""
    return html.escape(str(text), quote=False)


def method_line(method: Method) -> dict[str, Any]:
    """The same colour for a method everywhere; dashed if it needs independence."""
    names = list(METHODS)
    place = names.index(method.name) if method.name in names else sum(method.name.encode())
    return {
        "color": _LINES[place % len(_LINES)],
        "width": 2.5,
        "dash": ("solid" if method.any_dependence else "dash") if method.name in names else "dot",
    }


def spread(numbers: range, most: int) -> Ints:
    """All the numbers, or `most` of them evenly spaced, with both ends."""
    count = min(len(numbers), most)
    return numbers.start + np.arange(count) * (len(numbers) - 1) // max(count - 1, 1)


def axis(title: str, **more: Any) -> dict[str, Any]:
    text = {"text": title, "standoff": 8}
    return {"title": text, "gridcolor": GRID, "zeroline": False, "automargin": True} | more


def figure(traces: list[dict[str, Any]], *, height: int = 380, **layout: Any) -> Figure:
    """A one-panel figure in the house style. `layout` takes Plotly's names."""
    house = {
        "height": height,
        "margin": {"l": 50, "r": 12, "t": 30, "b": 45},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": house | layout}


def zoomed(spec: Figure, ranges: Sequence[float] | None) -> Figure:
    """A one-panel figure at (x0, x1, y0, y1), which reports its zoom and knows its way back."""
    layout = dict(spec["layout"])
    unzoomed: dict[str, Any] = {}
    for name, start in (("xaxis", 0), ("yaxis", 2)):
        whole = layout[name].get("range")
        unzoomed |= {f"{name}.autorange": True} if whole is None else {f"{name}.range": whole}
        if ranges is not None:
            layout[name] = layout[name] | {"range": ranges[start : start + 2]}
    return spec | {"layout": layout, "unzoomed": unzoomed}


def to_json(spec: Any) -> str:
    """JSON in which arrays are lists, and anything not finite is null."""

    def plain(array: Any) -> Any:
        array = np.asarray(array)
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            array = np.where(np.isfinite(array), array.astype(object), None)
        return array.tolist()

    return json.dumps(spec, default=plain, separators=(",", ":"), allow_nan=False)
