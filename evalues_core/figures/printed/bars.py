"""The screen's bars of many sets, for print."""

from typing import Any

import numpy as np

from evalues_core.figures.base import Figure
from evalues_core.figures.printed.sheet import LINE, MARGIN, Axis, Sheet, plain, wrapped

_BAR, _GREY = 9, "#dfe1e5"


def _style(trace: dict[str, Any]) -> dict[str, Any]:
    marker = trace["marker"]
    is_own = marker["symbol"] == "circle"
    return {
        "color": marker["color"],
        "marker": "o" if is_own else "D",
        "markersize": 5.5 if is_own else 3.5,
        "markeredgewidth": 0.7,
        "fillstyle": "full" if is_own else "none",
        "linestyle": "none",
    }


def draw(spec: Figure, count: int, terms: str, sheet: Sheet) -> None:
    """`count` is the number of sets, of which the best are drawn."""
    sizes, *marks, names = spec["data"]
    left, top, wide = MARGIN + 6, sheet.used, sheet.room - 12
    labels = [wrapped(plain(name), wide - 8) for name in names["text"]]
    ends = np.cumsum([LINE * len(lines) + _BAR + 2 for lines in labels]) + 2
    middles, tall, x = ends - _BAR / 2 - 1, ends[-1] + 2, spec["layout"]["xaxis"]
    across = Axis(plain(x["title"]["text"]), x["range"][0], x["range"][1], whole=True)
    axes, sheet.used = sheet.plot((left, top, wide, tall), across, Axis("", tall, 0))
    axes.set_yticks([])
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.barh(middles, sizes["x"], height=_BAR - 3, color=_GREY)
    for trace in marks:
        axes.plot(trace["x"], middles, clip_on=False, **_style(trace))
    for lines, end in zip(labels, ends, strict=True):
        sheet.text(lines, left + across.place(0, wide), top + end - _BAR - 1 - LINE * len(lines))
    bar = (sizes["name"], {"marker": "s", "markersize": 6, "color": _GREY})
    sheet.legend([bar, *((plain(trace["name"]), _style(trace)) for trace in marks)])
    sheet.paragraph(f"The first {len(labels)} of {count:,} sets. " * (count > len(labels)) + terms)
