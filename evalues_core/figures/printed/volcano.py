"""The volcano for print."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap

from evalues_core.figures.base import NEUTRAL
from evalues_core.figures.printed.sheet import LARGE, LINE, Axis, Sheet, printable, width_of
from evalues_core.figures.scene import GUIDE, SHADES, Canvas, Dots, Scene, decades, shortened

_ALL_UP_TO = 100_000
_VECTOR_UP_TO = 3000  # More dots than this become one image, under vector text and lines.


def _shades(chosen: bool) -> Colormap:
    return LinearSegmentedColormap.from_list("", SHADES[chosen])


def _scatter(axes: Axes, canvas: Canvas, dots: list[Dots], size: float) -> None:
    many = sum(len(part.points) for part in dots) > _VECTOR_UP_TO
    for part in dots:
        x, y = canvas.places(part.points).T
        axes.scatter(
            x,
            y,
            s=(2 * size if part.capped else size) ** 2,
            c=_shades(part.chosen)(np.log10(part.counts) / decades(dots)),
            marker="^" if part.capped else "o",
            linewidths=0,
            rasterized=many,
        )


def _legend(sheet: Sheet, canvas: Canvas, dots: list[Dots]) -> None:
    def dot(chosen: bool, shade: float = 0) -> dict[str, object]:
        return {"marker": "o", "markersize": 3.5, "color": _shades(chosen)(shade)}

    entries = [(canvas.key(chosen), dot(chosen)) for chosen in canvas.colours]
    if any(part.capped and len(part.points) for part in dots):
        entries.append((canvas.cap, dot(False) | {"marker": "^"}))
    sheet.legend(entries)
    powers = decades(dots)
    sheet.legend(
        [
            (f"{10**k:,}" + " points in one spot" * (k == powers), dot(False, k / powers))
            for k in range(powers + 1)
        ]
    )


def draw(scene: Scene, sheet: Sheet) -> None:
    canvas, tall = Canvas(scene), 270 if sheet.is_wide else 185
    dots, (across, up) = canvas.dots(_ALL_UP_TO), canvas.titles
    sheet.paragraph(scene.marks.finding, LARGE, "bold")
    axes, wide = sheet.whole_plot(
        tall, Axis(shortened(across, 120), *canvas.frame[:2]), Axis(up, *canvas.frame[2:])
    )
    # A dot that stands for its square must fill it.
    _scatter(
        axes,
        canvas,
        dots,
        (3.6 if sheet.is_wide else 2.2) + 0.8 * (not canvas.draws_all(_ALL_UP_TO)),
    )
    for guide in canvas.guides():
        axes.plot(*guide, color=GUIDE, linewidth=0.6, linestyle=(0, (4, 2)))
    for name in canvas.names(dots, (wide, tall), LINE, width_of):
        axes.annotate(
            printable(name.text),
            tuple(name.point),
            tuple(name.centre),
            ha="center",
            va="center",
            arrowprops={"arrowstyle": "-", "color": NEUTRAL, "lw": 0.4, "shrinkA": 0, "shrinkB": 1},
            bbox={"pad": 0.5, "facecolor": (1, 1, 1, 0.7), "edgecolor": "none"},
        )
    _legend(sheet, canvas, dots)
    sheet.paragraph(scene.marks.terms)
