"""Results in plain words, the same on pages, in reports and in the terminal."""

import math
from collections.abc import Sequence
from decimal import ROUND_DOWN, Context

from evalues_core.inference import precision
from evalues_core.inference.methods import Method
from evalues_core.inference.methods.base import POSITIVE
from evalues_core.support.types import Scale

CAUTION = (
    "You may choose the set after looking at the data, but not the method. "
    "A bound says how many of a set are real, not which ones."
)


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):.15g}% confidence" if alpha > 1e-13 else f"level {alpha:g}"


def guarantee(method: Method, alpha: float) -> str:
    return f"{method.label}, {confidence(alpha)}, valid under {method.assumption}"


def short_label(method: Method) -> str:
    assumption = "independent or positive" if method.assumption == POSITIVE else method.assumption
    return f"{method.label} ({assumption})"


def claim(bound: int, among: str, *, signed: bool = False) -> str:
    """`among` completes "At least 3 of …"."""
    sign = " in the direction seen" * signed
    if bound == 0:
        return f"None of {among} can be certified as a true discovery{sign}"
    verdict = "is a true discovery" if bound == 1 else "are true discoveries"
    return f"At least {bound:,} of {among} {verdict}{sign}"


def at_least(weight: float) -> str:
    """Six digits, rounded down."""
    digits = Context(prec=6, rounding=ROUND_DOWN).create_decimal(f"{weight:.12g}")
    return f"{float(digits):,.15g}"


def proportion(bound: float, size: float) -> str:
    """Rounded down, since it is a lower bound."""
    return f"{math.floor(1000 * bound / size + 1e-9) / 10:g}%" if size else "–"


def printed(value: float, scale: Scale, levels: Sequence[float]) -> str:
    """Three digits of a p-value or an e-value, or more where three would cross a level."""

    def passed(x: float) -> int:
        return sum(precision.rejects(x, alpha, scale) for alpha in levels)

    for digits in range(3, 18):
        if passed(shown := float(f"{value:.{digits}g}")) == passed(value):
            break
    return f"{shown:.{max(digits, 6) if shown < 1e6 else digits}g}".replace("inf", "∞")
