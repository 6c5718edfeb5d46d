"""What a heatmap shows: a few staircases, painted one over another."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from evalues_core.analysis import Analysis
from evalues_core.figures.colours import boundary_colour
from evalues_core.figures.display import Display
from evalues_core.inference.methods import Method, get_method
from evalues_core.inference.methods.base import POSITIVE
from evalues_core.support.types import Ints


@dataclass(frozen=True)
class Layer:
    steps: Ints | None  # None is the whole triangle.
    colour: str
    words: str
    label: str


@dataclass(frozen=True)
class Panel:
    title: str
    legend: str
    layers: list[Layer]
    terms: str  # On which its cells' claims hold, for hover.
    assumption: str = ""
    method: Method | None = None  # Whose values the cells hold.
    boundary: Layer | None = None  # The cells established at the chosen level.

    @property
    def bound(self) -> int | None:
        """For all the hypotheses: the boundary has one step for each discovery."""
        steps = self.boundary.steps if self.boundary else None
        return None if steps is None else len(steps)


def method_panels(display: Display, pending: Collection[Method] = ()) -> list[Panel]:
    """One panel a method. Those still `pending` are left blank."""
    return [_method_panel(display, method, method in pending) for method in display.panels]


def _method_panel(display: Display, method: Method, pending: bool) -> Panel:
    analysis, colours = display.analysis, display.view.colours(method)
    role = "not ready" if pending else "in use" if display.is_own(method) else "for comparison"
    title = f'<b>{method.label}</b> <span style="font-size:11px">· {role}</span>'
    assumption = (
        "any dependence"
        if method.any_dependence
        else "needs independence" + " or positive dep." * (method.assumption == POSITIVE)
    )
    if pending:
        return Panel(title, colours.title, [], "", assumption)
    layers = [
        Layer(
            None if band.alpha is None else analysis.matrices.steps(method, band.alpha),
            band.colour(display.view.palette),
            band.words,
            band.label,
        )
        for band in colours.bands
    ]
    steps = analysis.matrices.steps(method, analysis.alpha)
    blue = boundary_colour(analysis.alpha, same_scale=display.view.same_scale)
    boundary = Layer(steps, blue, "", f"boundary at level {100 * analysis.alpha:g}%")
    terms = analysis.guarantee(method) + display.role(method)
    return Panel(title, colours.title, layers, terms, assumption, method, boundary)


def difference(analysis: Analysis, names: tuple[str, str]) -> tuple[Panel, str]:
    """The cells that one method rejects and the other does not, and that in a sentence."""
    first, second = methods = [get_method(name) for name in names]
    alpha = analysis.alpha
    one, other = (analysis.matrices.steps(method, alpha) for method in methods)
    shared = min(len(one), len(other))
    both = np.maximum(one[:shared], other[:shared])
    layers = [
        Layer(steps, colour, words, words)
        for steps, colour, words in (
            (None, "#e6e8ec", "certified by neither"),
            (one, "#0072B2", f"certified only by {first.label}"),
            (other, "#E69F00", f"certified only by {second.label}"),
            (both, "#8a8f98", "certified by both"),
        )
    ]
    cells = [int((analysis.hypotheses + 1 - steps).sum()) for steps in (one, other, both)]
    sentence = (
        f"At {analysis.confidence}, {cells[0] - cells[2]:,} cells are certified only by "
        f"{first.label} (valid under {analysis.assumption(first)}), and {cells[1] - cells[2]:,} "
        f"only by {second.label} (valid under {analysis.assumption(second)})."
    )
    title = f"<b>{first.label}</b> against <b>{second.label}</b>"
    legend = f"p ≤ {alpha:g}, or e ≥ {1 / alpha:g}"
    return Panel(title, legend, layers, f"{analysis.confidence}, for comparison"), sentence
