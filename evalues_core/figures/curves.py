"""The bound against r, one line a method."""

from collections.abc import Iterable

from evalues_core.figures import wording
from evalues_core.figures.base import NEUTRAL, Figure, axis, figure, method_line, spread
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.methods import Method

_POINTS = 400


def curves(
    comparison: Comparison, methods: Iterable[Method], window: Viewport, view: View
) -> Figure:
    rows = spread(window.rows, _POINTS)
    lines = [
        (
            wording.short_label(method),
            comparison.bounds(method, view.alpha, rows),
            method_line(method),
        )
        for method in methods
    ]
    if view.truth and comparison.false_nulls is not None:
        lines.append(("The truth", comparison.truth(rows), {"color": NEUTRAL, "width": 4}))
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(rows) > 1 else "markers",
            "name": name,
            "x": rows,
            "y": counts * 1000 // rows / 1000 if view.proportion else counts,
            "line": line,
        }
        for name, counts, line in lines
    ]
    form = ".1~%" if view.proportion else ",~f"
    return figure(
        traces,
        xaxis=axis("the top r", hoverformat=","),
        yaxis=axis(
            f"true discoveries, at least ({wording.confidence(view.alpha)})",
            rangemode="tozero",
            tickformat=form,
            hoverformat=form,
        ),
        hovermode="x unified",
        showlegend=True,
    )
