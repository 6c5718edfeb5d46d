"""Fisher's and Jeffreys's colours along a line: of observations, or of possible means."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evalues_core.figures.base import Figure
from evalues_core.figures.colours import FISHER, JEFFREYS, Band, ColourScale, Palette, stated
from evalues_core.figures.lessons.slide import BLUE, MARK, fixed, label, line, slide, upright
from evalues_core.support.types import Scale
from evalues_core.teaching.normal import cutoff, evidence, half_width

LOW, HIGH = 1.0, 3.5
_REACH = 6.0
_OUTLINE = {"color": "#ffffff", "width": 1}  # Keeps black visible in the dark theme.
_LEGIBLE = {"minsize": 11, "mode": "hide"}  # Plotly would shrink a label without limit.
_SCALES: dict[Scale, ColourScale] = {"p": FISHER, "e": JEFFREYS}


def _strip(
    y: float, edges: Any, bands: Sequence[Band], texts: list[str], width: float, palette: Palette
) -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "y": [y] * len(bands),
        "base": edges[:-1],
        "x": np.diff(edges),
        "width": width,
        "marker": {"color": [band.colour(palette) for band in bands], "line": _OUTLINE},
        "text": texts,
        "textposition": "inside",
        "insidetextanchor": "middle",
    }


def _heading(text: str, y: float) -> dict[str, Any]:
    return label(text, 0, y, xref="paper", xanchor="left", yanchor="bottom")


def _words(band: Band) -> str:
    return band.words.removesuffix(" evidence") if band.alpha else band.words


def _key(colours: ColourScale, palette: Palette, y: float) -> dict[str, Any]:
    """For a phone, where most bands are too thin for their labels."""
    swatch = '<span style="color:{}">■</span> {}'.format
    text = "  ".join(swatch(band.colour(palette), band.span) for band in colours.bands)
    return _heading(text, y) | {"yanchor": "top", "font": {"size": 11}}


def two_scales(x: float, palette: Palette = "talk") -> Figure:
    """With no side margins to speak of, so that a slider beneath lines up with it."""
    traces, notes, marks = [], [], []
    for y, (scale, colours) in zip((1, 0), _SCALES.items(), strict=True):
        edges = [LOW, *(cutoff(alpha, scale) for alpha in colours.levels), HIGH]
        texts = [f"{_words(b).replace(' a ', ' a<br>')}<br>{b.span}" for b in colours.bands]
        traces.append(_strip(y, edges, colours.bands, texts, 0.6, palette))
        notes.append(_heading(f"<b>{colours.title}</b>", y + 0.31))
        side = "left" if x < (LOW + HIGH) / 2 else "right"
        value = f"<b> {stated(evidence(x, scale), scale)} </b>"
        notes.append(label(value, x, y - 0.31, xanchor=side, yanchor="top", font={"color": MARK}))
        marks.append(upright(x, yref="y", y0=y - 0.48, y1=y + 0.3))
    return slide(
        traces,
        barmode="overlay",
        dragmode=False,
        narrow={"uniformtext": _LEGIBLE},
        xaxis=fixed("", range=[LOW, HIGH], tickvals=[1.5, 2, 2.5, 3], automargin=False),
        yaxis=fixed("", range=[-0.5, 1.5], visible=False),
        shapes=marks,
        annotations=notes,
        margin={"l": 6, "r": 6, "t": 10, "b": 28},
    )


def confidence_regions(x: float, alpha: float, palette: Palette = "talk") -> Figure:
    """Each mean is coloured by the evidence against it. The bars are the level-α intervals."""
    basic = half_width(alpha, "p")
    verdicts = [FISHER.bands[-1], FISHER.bands[0], FISHER.bands[-1]]
    edges = [-_REACH, x - basic, x + basic, _REACH]
    traces = [_strip(2, edges, verdicts, ["rejected", "kept", "rejected"], 0.56, palette)]
    notes = [_heading("<b>Basic:</b> in or out", 2.28)]
    keys = []
    for y, (scale, colours) in zip((1, 0), _SCALES.items(), strict=True):
        widths = np.array([half_width(level, scale) for level in colours.levels])
        edges = [-_REACH, *(x - widths[::-1]), *(x + widths), _REACH]
        bands = [*colours.bands[:0:-1], *colours.bands]
        traces.append(_strip(y, edges, bands, [band.span for band in bands], 0.56, palette))
        notes.append(_heading(f"<b>{scale} version:</b> every level at once", y + 0.28))
        keys.append(_key(colours, palette, y - 0.44))
    for y, width in ((2, basic), (1, basic), (0, half_width(alpha, "e"))):
        ends = {"mode": "lines+markers", "marker": {"size": 12}}
        traces.append(line([x - width, x + width], [y - 0.38] * 2, BLUE, 5, **ends))
    return slide(
        traces,
        barmode="overlay",
        xaxis=fixed("Possible mean μ", range=[-_REACH, _REACH], showgrid=False),
        yaxis=fixed("", range=[-0.5, 2.5], visible=False),
        annotations=notes,
        narrow={
            "annotations": [*notes, *keys],
            "uniformtext": _LEGIBLE,
            "yaxis": fixed("", range=[-0.62, 2.5], visible=False),
            "height": 520,
        },
        margin={"l": 14, "r": 14, "t": 10, "b": 50},
    )
