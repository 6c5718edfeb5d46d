"""The volcano on screen."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd

from evalues_core.analysis.volcano import Volcano
from evalues_core.figures.base import NEUTRAL, Figure, axis, figure, literal
from evalues_core.figures.scene import GUIDE, SHADES, Canvas, Dots, Marks, Scene, decades, shortened
from evalues_core.support.types import Ints

_ALL_UP_TO = 1500
_INK = "#1c2230"
_LEFT, _RIGHT, _BOTTOM, _LINE = 50, 52, 45, 17
# The least width at which chart.js uses each layout, in pixels.
_WIDTHS = {"layout": 620, "middle": 520, "narrow": 320}
_NO_MARKS = Marks()


def _hover(canvas: Canvas, dots: Dots, merged: bool) -> list[str]:
    if canvas.scene.marks.disclosed is not None:
        return [f"{count:,} here" for count in dots.counts.tolist()]
    return [
        literal(label[:60]) + f" and {count - 1:,} more" * (merged and count > 1)
        for label, count in zip(
            canvas.scene.ids.iloc[dots.points].tolist(), dots.counts.tolist(), strict=True
        )
    ]


def _trace(canvas: Canvas, dots: Dots, powers: int, merged: bool) -> dict[str, Any]:
    x, y = canvas.places(dots.points).T
    pale, dark = SHADES[dots.chosen]
    return {
        "type": "scatter",
        "mode": "markers",
        "showlegend": False,
        "x": [float(f"{value:.7g}") for value in x],
        "y": y.round(3),
        "text": _hover(canvas, dots, merged),
        "hoverinfo": "text+x+y" if canvas.scene.marks.disclosed is None else "text",
        "marker": {
            "color": np.log10(dots.counts).round(1),
            "colorscale": [[0, pale], [1, dark]],
            "cmin": 0,
            "cmax": powers,
            # A crowd's dot fills its square, so that the crowd looks solid.
            "size": 10 if dots.capped else 5 + merged * np.minimum(dots.counts // 2, 3),
            "opacity": 1,
            "line": {"width": 0},
            "symbol": "triangle-up" if dots.capped else "circle",
        },
        "unselected": {"marker": {"opacity": 1}},
    }


def _shade_key(powers: int) -> dict[str, Any]:
    return {
        "title": {"text": "points in one spot", "side": "right", "font": {"size": 11}},
        "tickvals": list(range(powers + 1)),
        "ticktext": [f"{10 ** (k % 3)}{['', 'k', 'M'][k // 3]}" for k in range(powers + 1)],
        "tickfont": {"size": 11},
        "thickness": 8,
        "outlinewidth": 0,
        "len": 0.6,
        "x": 1,
        "xpad": 3,
    }


def _text_width(text: str) -> float:
    """Generous, since the reader's font is not known."""
    return sum(12.0 if c in "MWmw@%…" or ord(c) > 0x2E80 else 7.0 + c.isupper() for c in text)


def _caption(canvas: Canvas, width: int) -> list[str]:
    """The lines above the plot. The last are the legend, which so takes a known height."""
    marks, small = canvas.scene.marks, '<span style="font-size:12px">{}</span>'.format
    lines = [literal(line) for line in textwrap.wrap(marks.finding, int(width / 7.8))]
    lines += [small(literal(line)) for line in textwrap.wrap(marks.terms, int(width / 6.6))]
    keys = [
        f'<span style="color:{SHADES[chosen][0]}">●</span> {canvas.key(chosen)}'
        for chosen in canvas.colours
    ]
    long = len(canvas.key(True) + canvas.key(False)) + 8 > width / 6.6
    return lines + [small(line) for line in (keys if long else ["   ".join(keys)])]


def _layout(canvas: Canvas, dots: list[Dots], height: int, width: int) -> dict[str, Any]:
    """Names stand at places in the data, so a wider plot only moves them further apart."""
    caption = _caption(canvas, width)
    top, tall = 10 + 19 * len(caption), height - 2 * _BOTTOM
    names = canvas.names(dots, (width - _LEFT - _RIGHT - 20, tall), _LINE, _text_width)
    return {
        "height": top + tall + _BOTTOM,
        "margin": {"l": _LEFT, "r": _RIGHT, "t": top, "b": _BOTTOM},
        "title": {
            "text": "<br>".join(caption),
            "font": {"size": 14},
            "x": 0,
            "xanchor": "left",
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 16, "l": 2},
        },
        "annotations": [
            {
                "text": literal(name.text),
                "x": name.point[0],
                "y": name.point[1],
                "ax": name.centre[0],
                "ay": name.centre[1],
                "axref": "x",
                "ayref": "y",
                "xanchor": "center",
                "yanchor": "middle",
                "arrowhead": 0,
                "arrowwidth": 1,
                "arrowcolor": NEUTRAL,
                "standoff": 3,
                "borderpad": 0,
                "bgcolor": "rgba(255,255,255,0.7)",
                "font": {"size": 11, "color": _INK},
            }
            for name in names
        ],
    }


def _shapes(canvas: Canvas, dots: list[Dots]) -> list[dict[str, Any]]:
    cap = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": canvas.scene.volcano.cap,
        "y1": canvas.scene.volcano.cap,
        "line": {"color": NEUTRAL, "dash": "dot", "width": 1},
        "label": {"text": canvas.cap, "textposition": "start", "font": {"size": 11, "color": _INK}},
    }
    guides = [
        {
            "type": "path",
            "path": "M" + "L".join(f"{x!r},{y!r}" for x, y in guide.T.tolist()),
            "line": {"color": GUIDE, "dash": "dash", "width": 1},
        }
        for guide in canvas.guides()
    ]
    return [cap] * any(part.capped and len(part.points) for part in dots) + guides


def volcano_plot(
    volcano: Volcano, ids: pd.Series, chosen: Ints, marks: Marks = _NO_MARKS, *, height: int = 400
) -> Figure:
    """The chosen set in colour. A box or lasso selects among all points, drawn or not."""
    canvas = Canvas(Scene(volcano, ids, chosen, marks))
    dots = canvas.dots(_ALL_UP_TO)
    powers, merged = decades(dots), not canvas.draws_all(_ALL_UP_TO)
    traces = [_trace(canvas, part, powers, merged) for part in dots]
    fullest = max(traces[:2] if len(dots[0].points) else traces, key=lambda t: len(t["x"]))
    fullest["marker"]["colorbar"] = _shade_key(powers)
    across, up = canvas.titles
    plot = figure(
        traces,
        dragmode="select",
        hovermode="closest",
        plot_bgcolor="#ffffff",  # In every theme, so that darker always means more.
        xaxis=axis(literal(shortened(across, 80)), range=list(canvas.frame[:2])),
        yaxis=axis(up, range=list(canvas.frame[2:])),
        shapes=_shapes(canvas, dots),
    )
    layouts = {k: plot["layout"] | _layout(canvas, dots, height, w) for k, w in _WIDTHS.items()}
    return plot | layouts | {"selectable": True}
