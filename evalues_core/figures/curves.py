"""The bound against r, one line a method."""

from collections.abc import Iterable

from evalues_core.figures.base import NEUTRAL, Figure, axis, figure, method_line, spread, zoomed
from evalues_core.figures.display import Display
from evalues_core.figures.view import Viewport
from evalues_core.inference.methods import Method

_POINTS = 400
TRUTH = "truth"  # Its ID in the legend, beside the methods' names.


def curves(display: Display, methods: Iterable[Method], window: Viewport) -> Figure:
    analysis, view, rows = display.analysis, display.view, spread(window.rows, _POINTS)
    lines = [
        (
            method.name,
            display.label(method),
            analysis.matrices.bounds(method, analysis.alpha, rows),
            method_line(method) | {"width": 4 if display.is_own(method) else 2},
        )
        for method in methods
    ]
    if view.truth and (truth := analysis.matrices.truth(rows)) is not None:
        lines.append((TRUTH, "The truth", truth, {"color": NEUTRAL, "width": 4}))
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(rows) > 1 else "markers",
            "name": label,
            "meta": {"id": name},
            "visible": "legendonly" if name in view.hidden else True,
            "x": rows,
            "y": counts * 1000 // rows / 1000 if view.proportion else counts,
            "line": line,
        }
        for name, label, counts, line in lines
    ]
    form = ".1~%" if view.proportion else ",~f"
    drawn = figure(
        traces,
        xaxis=axis("the top r", hoverformat=","),
        yaxis=axis(
            f"true discoveries, at least<br>({analysis.confidence})",
            rangemode="tozero",
            tickformat=form,
            hoverformat=form,
        ),
        hovermode="x unified",
        showlegend=True,
    )
    return zoomed(drawn, view.curves_zoom)
