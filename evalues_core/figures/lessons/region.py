"""A critical region above the p-value and the e-value that it defines."""

import numpy as np

from evalues_core.figures.base import NEUTRAL, Figure
from evalues_core.figures.lessons.slide import (
    BLUE,
    MARK,
    ORANGE,
    fixed,
    label,
    line,
    slide,
    upright,
)
from evalues_core.support.types import Scale
from evalues_core.teaching.normal import CriticalRegion, density
from evalues_core.teaching.numbers import percent, short

REACH = 4.0
_PANELS: dict[Scale, list[float]] = {"p": [0.25, 0.45], "e": [0, 0.2]}


def critical_region(region: CriticalRegion, x: float) -> Figure:
    whole, tail = np.linspace(-REACH, REACH, 81), np.linspace(region.start, REACH, 30)
    traces = [
        line(whole, density(whole), NEUTRAL),
        line(tail, density(tail), ORANGE, fill="tozeroy", fillcolor=ORANGE),
    ]
    axes = {"yaxis": fixed("Null", domain=[0.5, 1], range=[0, 0.42], tickvals=[])}
    for number, (scale, domain) in enumerate(_PANELS.items(), start=2):
        out, inside = (region.value(scale, inside=i) for i in (False, True))
        steps = [-REACH, region.start, REACH], [out, inside, inside]
        traces.append(line(*steps, BLUE, line={"shape": "hv"}, yaxis=f"y{number}"))
        ticks = {"tickvals": [out, inside], "ticktext": [short(out), short(inside)]}
        top = max(out, inside)
        axes[f"yaxis{number}"] = fixed(scale, domain=domain, range=[-top / 8, 1.15 * top], **ticks)
    size = f"critical region<br>chance {percent(region.alpha)}"
    return slide(
        traces,
        xaxis=fixed("Observation x", range=[-REACH, REACH], anchor="y3", showgrid=False),
        shapes=[
            upright(
                region.start,
                type="rect",
                x1=REACH,
                fillcolor=ORANGE,
                opacity=0.15,
                line={"width": 0},
            ),
            upright(x),
        ],
        annotations=[
            label(size, REACH, 0.3, xanchor="right", align="right", font={"color": ORANGE}),
            label("observed", x, 1, yref="paper", yanchor="bottom", font={"color": MARK}),
        ],
        margin={"l": 85, "r": 12, "t": 30, "b": 50},
        **axes,
    )
