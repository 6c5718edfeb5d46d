"""One run as it is watched, and the false claims of many."""

from typing import Any

import numpy as np

from evalues_core.figures.base import NEUTRAL, Figure, axis, figure, method_line
from evalues_core.inference.methods import get_method
from evalues_core.support.types import Floats
from evalues_core.teaching.peeking import ALPHA, LOOKS, REAL, RUNS, peeks


def _lines(values: dict[str, Floats], looks: int, y: dict[str, Any], **layout: Any) -> Figure:
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if looks > 1 else "markers",
            "name": get_method(name).label,
            "x": np.arange(1, looks + 1),
            "y": line[:looks],
            "line": method_line(get_method(name)),
        }
        for name, line in values.items()
    ]
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": ALPHA, "y1": ALPHA}
    return figure(
        traces,
        height=205,
        xaxis=axis("look", range=[0, LOOKS + 1]),
        yaxis=y,
        shapes=[level | {"line": {"color": NEUTRAL, "width": 1.5, "dash": "dot"}}],
        hovermode="x unified",
        **layout,
    )


def one_run(run: int, looks: int, *, real: bool) -> Figure:
    """A discovery is claimed whenever a line dips below the level."""
    p = {name: values[run] for name, values in peeks(REAL * real).p.items()}
    ticks = {"tickvals": [0.01, ALPHA, 0.2, 1], "tickformat": ".2~g"}
    return _lines(p, looks, axis("this run’s p, or 1/e", type="log", range=[-2.4, 0.1], **ticks))


def many_runs(looks: int, *, real: bool) -> Figure:
    found = peeks(REAL * real)
    y = axis(
        f"of {RUNS:,} runs,<br>claimed so far",
        range=[0, 1.02 if real else 0.5],
        tickformat=".0%",
        hoverformat=".1%",
    )
    return _lines({name: found.claimed(name) for name in found.p}, looks, y, showlegend=False)
