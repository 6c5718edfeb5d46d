"""Calibrators: a round trip from p to e and back, and the shares of Hommel and grid-harmonic."""

import numpy as np

from evalues_core.figures.base import NEUTRAL, Figure
from evalues_core.figures.lessons.slide import BLUE, MARK, fixed, line, slide
from evalues_core.inference.calibration import CALIBRATORS
from evalues_core.teaching.numbers import short
from evalues_core.teaching.round_trip import RoundTrip
from evalues_core.teaching.shares import staircase

_FLOOR = 1e-3


def there_and_back(trip: RoundTrip, calibrator: str) -> Figure:
    p = np.geomspace(1e-6, 1, 61)
    path = line(
        [trip.p, trip.p, trip.back, trip.back],
        [_FLOOR, trip.e, trip.e, _FLOOR],
        MARK,
        name="Round trip",
        mode="lines+markers",
        marker={"symbol": "arrow", "angleref": "previous", "size": 18},
    )
    back = line([1e-6, 1, 1], [1e6, 1, _FLOOR], NEUTRAL, line={"dash": "dash"})
    ticks = [1e-6, 1e-4, 0.01, 1, 100, 1e4]
    scale = {"type": "log", "tickvals": ticks, "ticktext": list(map(short, ticks))}
    return slide(
        [
            line(p, CALIBRATORS[calibrator](p), BLUE, 4, name="There: the calibrator"),
            back | {"name": "Back: p = min(1, 1/e)"},
            path,
        ],
        showlegend=True,
        xaxis=fixed("p-value", range=[-5.5, 0.15], **scale),
        yaxis=fixed("e-value", range=[-3, 5], **scale),
    )


def shares(n: int, alpha: float, k: int) -> Figure:
    """The whole staircase, and Hommel's k-th block beneath it."""
    ends, heights = staircase(n, alpha)
    traces = []
    for name, colour, x, y in (
        ("Grid-harmonic", "#E69F00", [0, *ends], [*heights, 0]),
        ("Hommel", BLUE, [0, ends[k - 1]], [heights[k - 1], 0]),
    ):
        traces.append(line(x, y, colour, line={"shape": "hv"}, fill="tozeroy", name=name))
    return slide(
        traces,
        height=185,
        font={"size": 15},
        showlegend=True,
        legend={"x": 1, "y": 1, "xanchor": "right"},
        xaxis=fixed(f"p-value, in a set of {n}", range=[0, 1.05 * ends[-1]], nticks=5),
        yaxis=fixed("Share earned", range=[0, 1.05]),
        margin={"l": 50, "r": 12, "t": 8, "b": 45},
    )
