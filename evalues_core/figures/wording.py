"""Results in plain words, the same on pages, in reports and in the terminal."""

import math
from decimal import ROUND_DOWN, Context

from evalues_core.figures.view import View
from evalues_core.inference.calibration import e_to_p
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.methods import Method
from evalues_core.inference.methods.base import POSITIVE

CAUTION = (
    "You may choose the set after looking at the data, but not the method. "
    "A bound says how many of a set are real, not which ones."
)
READING = "Each cell rates the claim “more than j of the top r are real”."
INFORMAL = (
    "The pairing of colours between p-values and e-values is informal, and flatters e-values. "
    "With p = 1/e they compare like with like."
)


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):.10g}% confidence"


def guarantee(method: Method, alpha: float) -> str:
    return f"{method.label}, {confidence(alpha)}, valid under {method.assumption}"


def short_label(method: Method) -> str:
    assumption = "independent or positive" if method.assumption == POSITIVE else method.assumption
    return f"{method.label} ({assumption})"


def at_least(weight: float) -> str:
    """Six digits, rounded down."""
    digits = Context(prec=6, rounding=ROUND_DOWN).create_decimal(f"{weight:.12g}")
    return f"{float(digits):,.15g}"


def claim(bound: int, among: str) -> str:
    """`among` completes "At least 3 of …"."""
    if bound == 0:
        return f"None of {among} can be certified as a true discovery"
    return f"At least {bound:,} of {among} " + (
        "is a true discovery" if bound == 1 else "are true discoveries"
    )


def proportion(bound: float, size: float) -> str:
    """Rounded down, since it is a lower bound."""
    return f"{math.floor(1000 * bound / size + 1e-9) / 10:g}%" if size else "–"


def headline(comparison: Comparison, view: View) -> tuple[str, str]:
    """The main finding, and the terms on which it holds."""
    method, size = comparison.headline(view), comparison.hypotheses
    among = f"the {size:,} hypothes{'es' if size > 1 else 'is'}"
    terms = guarantee(method, view.alpha) + "."
    if len(comparison.runs) > 1:
        terms += f" A median of {len(comparison.runs)} runs illustrates; it carries no guarantee."
    return claim(comparison.total(method, view.alpha), among) + ".", terms


def cell_value(value: float, method: Method, view: View) -> str:
    """Such as "e = 11.2", with more digits where three would cross into another colour."""
    scale, colours = method.scale, view.colours(method)
    if view.same_scale and scale == "e":
        value, scale = float(e_to_p(value)), "p"
    for digits in range(3, 14):
        shown = float(f"{value:.{digits}g}")
        if colours.band(shown, scale) == colours.band(value, scale):
            break
    return f"{scale} = " + (f"{shown:.13g}" if shown < 1e6 else f"{shown:.3g}").replace("inf", "∞")
