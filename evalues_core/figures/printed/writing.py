"""From an analysis as it is shown to the bytes of a figure."""

from collections.abc import Callable
from functools import partial

from evalues_core.analysis import Analysis
from evalues_core.analysis.rules import NamedSet, Rule
from evalues_core.figures.curves import curves
from evalues_core.figures.data import set_bars
from evalues_core.figures.display import Display
from evalues_core.figures.panels import difference, method_panels
from evalues_core.figures.printed import bars, heatmaps, lines, sheet, volcano
from evalues_core.figures.printed.choices import FIGURES, FORMATS, WIDTHS
from evalues_core.figures.scene import scene
from evalues_core.support.types import Ints

Chosen = NamedSet | Rule | Ints | None


def _many_sets(analysis: Analysis) -> dict[str, Ints]:
    """The groups being looked at, or else the gene sets, or else the kept sets."""
    picker = analysis.recipe.picker
    if picker.way == "groups" and (column := picker.group_column or analysis.likely_grouping()):
        return analysis.groups(column)
    if matches := analysis.gene_sets:
        if len(matches.unmatched) == matches.wanted:
            raise ValueError(matches.summary)
        return matches.positions
    if not analysis.recipe.sets:
        raise ValueError("There are no sets to draw. Give a GMT file of gene sets, or keep a set.")
    return {kept.name: kept.rule.positions(analysis) for kept in analysis.recipe.sets}


def drawing(
    display: Display, show: str, chosen: Chosen = None, effect: str | None = None
) -> Callable[[sheet.Sheet], None]:
    """All bounds are computed here, so that nobody waits for another's while a sheet is open."""
    analysis = display.analysis
    terms = analysis.terms(display.compared)
    if show == "volcano":
        return partial(volcano.draw, scene(display, chosen, effect))
    if show == "sets":
        bounds = analysis.ranked(_many_sets(analysis), display.compared)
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
