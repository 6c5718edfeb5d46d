"""The kinds of value a column can hold, and how each becomes a p-value or an e-value."""

from dataclasses import dataclass

import numpy as np

from evalues_core.support.types import Floats, Scale
from evalues_core.tables.choices import Choices

_TINY = float(np.finfo(np.float64).tiny)
_LARGEST_LOG = 700.0


@dataclass(frozen=True)
class Kind:
    """A kind's name for people, its conversion in words, its target scale and its range."""

    label: str
    conversion: str
    scale: Scale
    low: float = -np.inf
    high: float = np.inf


KINDS: dict[str, Kind] = {
    "p": Kind("p-value", "The p-values are used as they are.", "p", 0, 1),
    "neglog10p": Kind("−log₁₀ p", "Each value x becomes the p-value 10^(−x).", "p", 0),
    "log10p": Kind("log₁₀ p", "Each value x becomes the p-value 10^x.", "p", high=0),
    "neglnp": Kind(
        "−ln p (natural logarithm)", "Each value x becomes the p-value exp(−x).", "p", 0
    ),
    "lnp": Kind(
        "ln p (natural logarithm)", "Each value x becomes the p-value exp(x).", "p", high=0
    ),
    "e": Kind("e-value", "The e-values are used as they are.", "e", 0),
    "loge": Kind("log e (natural logarithm)", "Each value x becomes the e-value exp(x).", "e"),
    "bf": Kind(
        "Bayes factor",
        "Each Bayes factor against the null is used as an e-value, which needs a simple null.",
        "e",
        0,
    ),
    "z": Kind(
        "z statistic", "Each z becomes a p-value from the standard normal distribution.", "p"
    ),
    "t": Kind("t statistic", "Each t becomes a p-value from Student's t distribution.", "p"),
}
# Each p-value is base^(sign·x).
LOGARITHMS = {"neglog10p": (10.0, -1), "log10p": (10.0, 1), "neglnp": (np.e, -1), "lnp": (np.e, 1)}
_SIDES = {
    "two-sided": "The test is two-sided.",
    "greater": "The test is one-sided: large positive values are evidence.",
    "less": "The test is one-sided: large negative values are evidence.",
}


def describe(choices: Choices) -> str:
    """The conversion that resolved choices ask for, in words."""
    text = KINDS[str(choices.kind)].conversion
    if choices.df is not None:
        text = f"{text[:-1]} with {choices.df:g} degrees of freedom."
    return text if choices.side is None else f"{text} {_SIDES[choices.side]}"


def convert(values: Floats, choices: Choices) -> Floats:
    """Values on their kind's scale. Finite evidence never rounds to p = 0 or e = ∞."""
    if choices.kind == "loge":
        return np.where(np.isposinf(values), np.inf, np.exp(np.minimum(values, _LARGEST_LOG)))
    if choices.kind in LOGARITHMS:
        base, sign = LOGARITHMS[choices.kind]
        p = base ** (sign * values)
    elif choices.kind in ("z", "t"):
        p = _tail(values, choices)
    else:
        return values + 0.0  # -0.0 becomes 0.0, whose reciprocal is positive
    return np.maximum(p, _TINY, out=p, where=np.isfinite(values))


def as_p(values: Floats, scale: Scale) -> Floats:
    """Converted values as p-values: an e-value e gives min(1, 1/e)."""
    return values if scale == "p" else 1 / np.maximum(values, 1)


def _tail(statistics: Floats, choices: Choices) -> Floats:
    from scipy import special  # slow to import, and most tables do not need it

    if choices.side == "two-sided":
        lower, tails = -np.abs(statistics), 2
    else:
        lower, tails = (statistics if choices.side == "less" else -statistics), 1
    return tails * (
        special.ndtr(lower) if choices.kind == "z" else special.stdtr(choices.df, lower)
    )
