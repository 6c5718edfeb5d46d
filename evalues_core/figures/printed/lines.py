"""The screen's curves, for print."""

from typing import Any

import numpy as np

from evalues_core.figures.base import Figure
from evalues_core.figures.printed.sheet import Axis, Sheet, plain

_DASHES = {"dash": (0, (3.5, 1.5)), "dot": (0, (1, 1))}


def _style(trace: dict[str, Any]) -> dict[str, Any]:
    line = trace["line"]
    return {
        "color": line["color"],
        "linewidth": 0.45 * line["width"],
        "linestyle": _DASHES.get(line.get("dash"), "-"),
        "marker": "o" if len(trace["x"]) == 1 else "",
        "markersize": 3,
    }


def draw(spec: Figure, terms: str, sheet: Sheet) -> None:
    traces = [trace for trace in spec["data"] if trace.get("visible", True) is True]
    x, y, rows = spec["layout"]["xaxis"], spec["layout"]["yaxis"], spec["data"][0]["x"]
    highest = max((np.max(trace["y"]) for trace in traces), default=0) or 1
    left, right = x.get("range") or (rows[0] - 0.5, rows[-1] + 0.5)
    bottom, top = y.get("range") or (-0.02 * highest, 1.05 * highest)
    percent = "%" in y["tickformat"]
    axes, _ = sheet.whole_plot(
        200 if sheet.is_wide else 150,
        Axis(plain(x["title"]["text"]), left, right, whole=True),
        Axis(plain(y["title"]["text"]), bottom, top, not percent, percent),
    )
    axes.grid(color="#e6e8ec", linewidth=0.4)
    for trace in reversed(traces):  # The method in use comes first, and lies on top.
        axes.plot(trace["x"], trace["y"], **_style(trace))
    sheet.legend([(plain(trace["name"]), _style(trace)) for trace in traces])
    sheet.paragraph(terms)
