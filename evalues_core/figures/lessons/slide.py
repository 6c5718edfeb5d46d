"""What the lessons' pictures share."""

from typing import Any

from evalues_core.figures.base import Figure, axis, figure

BLUE, ORANGE, MARK = "#2f7bff", "#d9641e", "#c026d3"
HEIGHT = 450


def fixed(title: str, **more: Any) -> dict[str, Any]:
    """An axis that does not zoom, so that a stray drag cannot spoil the picture."""
    return axis(title, fixedrange=True, **more)


def line(x: Any, y: Any, colour: str, width: float = 3, **more: Any) -> dict[str, Any]:
    style = {"color": colour, "width": width} | more.pop("line", {})
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style} | more


def label(text: str, x: float, y: float, **more: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False} | more


def upright(x: float, colour: str = MARK, **more: Any) -> dict[str, Any]:
    """A line through the whole height of the picture."""
    place = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", "line": {"color": colour, "width": 3}} | place | more


def slide(
    traces: list[dict[str, Any]], *, narrow: dict[str, Any] | None = None, **layout: Any
) -> Figure:
    """`narrow` holds what differs on a phone."""
    house: Figure = {
        "height": HEIGHT,
        "font": {"size": 17},
        "showlegend": False,
        "hovermode": False,
    }
    drawn = figure(traces, **house | {"dragmode": False} | layout)
    return drawn | {"narrow": drawn["layout"] | {"font": {"size": 12}} | (narrow or {})}
