"""What a heatmap shows: a few staircases, painted one over another."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from evalues_core.figures import wording
from evalues_core.figures.view import View
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.methods import Method, get_method
from evalues_core.inference.methods.base import POSITIVE
from evalues_core.support.types import Ints


@dataclass(frozen=True)
class Layer:
    steps: Ints | None  # None is the whole triangle.
    colour: str
    words: str
    label: str
    weak: bool  # Too weak for its cells' claims to be stated as findings.


@dataclass(frozen=True)
class Panel:
    title: str
    group: str
    legend: str
    layers: list[Layer]
    method: Method | None = None  # Whose values the cells hold.


def method_panels(
    comparison: Comparison, view: View, pending: Collection[Method] = ()
) -> list[Panel]:
    """One panel a method. Those still `pending` are left blank."""
    panels = []
    for method in view.chosen:
        colours, title = view.colours(method), f"<b>{method.label}</b>"
        layers = [
            Layer(
                None if band.alpha is None else comparison.steps(method, band.alpha),
                band.colour(view.palette),
                band.words,
                band.label,
                band.alpha in (None, 1),
            )
            for band in (() if method in pending else colours.bands)
        ]
        if method in pending:
            title += " · computing…"
        elif method.assumption == POSITIVE:
            title += " (or positive dependence)"
        group = "Any dependence" if method.any_dependence else "Needs independence"
        panels.append(Panel(title, group, colours.title, layers, method if layers else None))
    return panels


def difference(comparison: Comparison, names: tuple[str, str], alpha: float) -> tuple[Panel, str]:
    """The cells that one method rejects and the other does not, and that in a sentence."""
    first, second = methods = [get_method(name) for name in names]
    one, other = (comparison.steps(method, alpha) for method in methods)
    shared = min(len(one), len(other))
    both = np.maximum(one[:shared], other[:shared])
    layers = [
        Layer(steps, colour, words, words, steps is None)
        for steps, colour, words in (
            (None, "#e6e8ec", "certified by neither"),
            (one, "#0072B2", f"certified only by {first.label}"),
            (other, "#E69F00", f"certified only by {second.label}"),
            (both, "#8a8f98", "certified by both"),
        )
    ]
    cells = [int((comparison.hypotheses + 1 - steps).sum()) for steps in (one, other, both)]
    sentence = (
        f"At {wording.confidence(alpha)}, {cells[0] - cells[2]:,} cells are certified only by "
        f"{first.label} (valid under {first.assumption}), and {cells[1] - cells[2]:,} only by "
        f"{second.label} (valid under {second.assumption})."
    )
    title = f"<b>{first.label}</b> against <b>{second.label}</b>"
    return Panel(title, "", f"p ≤ {alpha:g}, or e ≥ {1 / alpha:g}", layers), sentence
