"""Discovery matrices for print, as vector staircases."""

import numpy as np
from matplotlib.axes import Axes

from evalues_core.figures.heatmaps import Detail, corners
from evalues_core.figures.panels import Layer, Panel
from evalues_core.figures.printed.sheet import LINE, MARGIN, Axis, Sheet, gutter, plain, wrapped
from evalues_core.figures.view import Viewport
from evalues_core.support.types import Floats

_DETAIL = Detail(1200, 2)
_GAP = 8
_SWATCH = {"marker": "s", "markersize": 6, "markeredgecolor": "#555555", "markeredgewidth": 0.3}


def _staircase(layer: Layer, size: int, window: Viewport) -> tuple[Floats, Floats]:
    """Its corners, down to the matrix's last row. Far ones are drawn in, to just off the plot."""
    edges, rows = corners(layer.steps, size, window, _DETAIL)
    x, y = np.repeat(edges, 2)[1:].astype(np.float64), np.append(np.repeat(rows, 2), size + 1)
    wide, tall = len(window.columns), len(window.rows)
    return (
        np.clip(x, window.first_column - wide, window.last_column + 1 + wide) - 0.5,
        np.clip(y, window.first_row - tall, window.last_row + 1 + tall) - 0.5,
    )


def _paint(axes: Axes, panel: Panel, size: int, window: Viewport) -> None:
    for layer in panel.layers:
        x, y = _staircase(layer, size, window)
        axes.fill(np.append(x, x[0]), np.append(y, y[-1]), color=layer.colour, linewidth=0)
    if panel.boundary:
        axes.plot(*_staircase(panel.boundary, size, window), color=panel.boundary.colour, lw=0.9)


def _legends(sheet: Sheet, panels: list[Panel]) -> None:
    for title, layers in {panel.legend: panel.layers for panel in panels}.items():
        sheet.paragraph(plain(title), weight="bold")
        sheet.legend([(layer.label, _SWATCH | {"color": layer.colour}) for layer in layers])
    edges = {panel.boundary.label: panel.boundary.colour for panel in panels if panel.boundary}
    sheet.legend([(label, {"color": c, "linestyle": "-", "lw": 0.9}) for label, c in edges.items()])


def _title(panel: Panel, room: float) -> tuple[list[str], list[str]]:
    """Its lines in bold, and those under them."""
    bound = "" if panel.bound is None else f"at least {panel.bound:,} in all"
    under = wrapped(panel.assumption, room) + wrapped(bound, room)
    return wrapped(plain(panel.title), room, weight="bold"), under


def draw(panels: list[Panel], size: int, window: Viewport, terms: str, sheet: Sheet) -> None:
    count = min(len(panels), 3 if sheet.is_wide and len(panels) != 4 else 2)
    across = Axis(
        "j: more than j are true", window.first_column - 0.5, window.last_column + 0.5, True
    )
    up = Axis("among the top r", window.last_row + 0.5, window.first_row - 0.5, True)
    tall = min(0.8 * sheet.room / count, 200)
    first, bare = MARGIN + gutter(up, tall), up._replace(title="")
    between = _GAP + gutter(bare, tall)
    wide = (sheet.width - MARGIN - 6 - first + between) / count - between
    for start in range(0, len(panels), count):
        line = panels[start : start + count]
        # A title may use the room above its plot's labels too.
        room = wide + between - _GAP
        titles = [_title(panel, room) for panel in line]
        top = sheet.used + LINE * max(len(title) + len(under) for title, under in titles) + 4
        for number, (panel, (title, under)) in enumerate(zip(line, titles, strict=True)):
            left = first + number * (wide + between)
            centre = left + (wide - between + _GAP) / 2
            at = top - 4 - LINE * (len(title) + len(under))
            at = sheet.text(title, centre, at, weight="bold", ha="center")
            sheet.text(under, centre, at, ha="center")
            axes, bottom = sheet.plot((left, top, wide, tall), across, bare if number else up)
            _paint(axes, panel, size, window)
        sheet.used = bottom + 2
    _legends(sheet, panels)
    sheet.paragraph(terms)
