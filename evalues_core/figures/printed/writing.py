"""From an analysis as it is shown to the bytes of a figure."""

from collections.abc import Callable
from functools import partial

from evalues_core.figures.choosing import Chosen, hits, many_sets
from evalues_core.figures.curves import curves
from evalues_core.figures.data import set_bars
from evalues_core.figures.display import Display
from evalues_core.figures.panels import difference, method_panels
from evalues_core.figures.printed import bars, heatmaps, lines, sheet, volcano
from evalues_core.figures.printed.choices import FIGURES, FORMATS, WIDTHS
from evalues_core.figures.scene import scene


def drawing(
    display: Display, show: str, chosen: Chosen = None, effect: str | None = None
) -> Callable[[sheet.Sheet], None]:
    """All bounds are computed here, so that nobody waits for another's while a sheet is open."""
    analysis = display.analysis
    terms = analysis.terms(display.compared)
    if show == "volcano":
        return partial(
            volcano.draw, scene(display, hits(analysis) if chosen is None else chosen, effect)
        )
    if show == "sets":
        bounds = analysis.ranked(many_sets(analysis), display.compared)
        if analysis.recipe.picker.by_proportion:
            bounds = bounds.sort_values("proportion", ascending=False, kind="stable")
        return partial(bars.draw, set_bars(bounds, display), len(bounds), terms)
    window = display.viewport()
    if show == "curves":
        return partial(lines.draw, curves(display, display.methods, window), terms)
    panels = method_panels(display)
    if display.difference is not None:
        panels.append(difference(analysis, display.difference)[0])
    return partial(heatmaps.draw, panels, analysis.hypotheses, window, terms)


def write(
    display: Display,
    show: str,
    form: str,
    width: int,
    chosen: Chosen = None,
    effect: str | None = None,
) -> bytes:
    """One of `FIGURES` in one of `FORMATS`. `chosen` and `effect` are the volcano's."""
    for what, given, known in (
        ("The figure", show, FIGURES),
        ("The file's ending", form, FORMATS),
        ("The width in columns", width, tuple(WIDTHS)),
    ):
        if given not in known:
            raise ValueError(f"{what} must be one of {', '.join(map(str, known))}, not {given!r}.")
    draw = drawing(display, show, chosen, effect)
    with sheet.opened(WIDTHS[width]) as paper:
        draw(paper)
        return paper.saved(form)
