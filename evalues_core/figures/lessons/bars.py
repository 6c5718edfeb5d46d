"""Methods side by side: their merged values, and their records under dependence."""

import math
from collections.abc import Collection
from typing import Any

from evalues_core.figures.base import NEUTRAL, Figure
from evalues_core.figures.colours import stated
from evalues_core.figures.lessons.slide import BLUE, ORANGE, fixed, label, slide, upright
from evalues_core.inference.methods.base import ANY
from evalues_core.teaching.dependence import ALPHA, Record
from evalues_core.teaching.merging import Merge
from evalues_core.teaching.numbers import percent, short

_LEAST, _MOST = -2, 6  # Powers of ten; a bar stops there, and its label gives the value.
_DASHED = {"color": NEUTRAL, "width": 2, "dash": "dash"}


def _bars(rows: list[tuple[str, str, float, str]], **more: Any) -> list[dict[str, Any]]:
    """Rows of name, assumption, length and text, coloured by the assumption."""
    traces = []
    for safe, colour, name in ((True, BLUE, "Any dependence"), (False, ORANGE, "Assumes more")):
        y, _, x, text = zip(*(row for row in rows if (row[1] == ANY) == safe), strict=True)
        style = {"type": "bar", "orientation": "h", "textposition": "outside", "cliponaxis": False}
        own = {"x": x, "y": y, "text": text, "name": name, "marker": {"color": colour}}
        traces.append(style | own | more)
    return traces


def _compared(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    names = fixed("", autorange="reversed", showgrid=False, ticksuffix=" ")
    return slide(traces, showlegend=True, barmode="overlay", yaxis=names, **layout)


def merged_values(merges: Collection[Merge], alpha: float) -> Figure:
    def length(merge: Merge) -> float:
        # A bar of no length would lose its label.
        return math.log10(min(max(merge.strength, 1.1 * 10.0**_LEAST), 10.0**_MOST)) - _LEAST

    rows = [(m.label, m.assumption, length(m), stated(m.value, m.scale)) for m in merges]
    powers, needed = range(_LEAST, _MOST, 2), -math.log10(alpha) - _LEAST
    return _compared(
        _bars(rows, textposition="auto", insidetextfont={"color": "#fff"}),
        xaxis=fixed(
            "Merged evidence: e, or 1/p",
            range=[0, _MOST - _LEAST],
            tickvals=[power - _LEAST for power in powers],
            ticktext=[short(10.0**power) for power in powers],
        ),
        shapes=[upright(needed, line=_DASHED, layer="below")],
        annotations=[
            label(f"rejects at {percent(alpha)}", needed, 1, yref="paper", yanchor="bottom")
        ],
        legend={"x": 1, "xanchor": "right", "y": 0.9},
        margin={"l": 50, "r": 12, "t": 30, "b": 50},
    )


def gain_and_cost(records: Collection[Record]) -> Figure:
    def rows(values: list[float], texts: list[str]) -> list[tuple[str, str, float, str]]:
        names = [(record.method.label, record.method.assumption) for record in records]
        return [(*name, v, t) for name, v, t in zip(names, values, texts, strict=True)]

    bounds, rates = [r.mean_bound for r in records], [r.failure.value for r in records]
    gain = _bars(rows(bounds, [f"{bound:.0f}" for bound in bounds]))
    cost = _bars(rows(rates, [""] * len(rates)), xaxis="x2", showlegend=False)
    errors = {
        "type": "scatter",
        "mode": "lines",
        "x": [end for record in records for end in (record.failure.low, record.failure.high, None)],
        "y": [record.method.label for record in records for _ in range(3)],
        "line": {"color": NEUTRAL, "width": 3},
        "xaxis": "x2",
        "showlegend": False,
    }
    notes = [
        label(
            percent(r.failure.value),
            max(r.failure.high, ALPHA),
            y,
            xref="x2",
            xanchor="left",
            xshift=4,
        )
        for y, r in enumerate(records)
    ]
    promise = label("promise", ALPHA, 1, xref="x2", yref="paper", yanchor="bottom")
    return _compared(
        [*gain, *cost, errors],
        xaxis=fixed("Gain: discoveries<br>certified, on average", domain=[0, 0.46], range=[0, 125]),
        xaxis2=fixed(
            "Cost: runs with<br>a false claim", domain=[0.54, 1], range=[0, 0.55], tickformat=".0%"
        ),
        shapes=[upright(ALPHA, xref="x2", line=_DASHED)],
        annotations=[*notes, promise],
        legend={"orientation": "h", "x": 0, "y": 1.07, "yanchor": "bottom"},
        margin={"l": 50, "r": 12, "t": 55, "b": 70},
    )
