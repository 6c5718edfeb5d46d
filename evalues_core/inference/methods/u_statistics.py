"""U_m, the mean of all products of m distinct e-values, and convex mixtures of them."""

import math
import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from evalues_core.inference.methods import u_kernels
from evalues_core.inference.methods.base import ANY, INDEPENDENCE, Method, PaddedClosure, Windows
from evalues_core.support import meter
from evalues_core.support.cached import cached_property
from evalues_core.support.types import MAX_HYPOTHESES, Floats, Ints

MAX_ORDER = 8
REFERENCE = "Vovk and Wang (2020). True and false discoveries with independent e-values. arXiv."
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TERM = re.compile(r"(?:(\d{1,9}\.?\d{0,18}|\.\d{1,18})\*)?u(\d{1,3})")


class UClosure(PaddedClosure):
    def __init__(self, values: Floats, *, weights: tuple[float, ...]) -> None:
        super().__init__(values)
        self._weights = weights
        self._order = order = len(weights) - 1
        safe = 1e300 ** (1 / order) / MAX_HYPOTHESES
        # A product of two underflows only if it really is tiny; a third factor could revive it.
        tiny = order > 2 and bool(np.any((values > 0) & (values < 1 / safe)))
        self._logs = (1,) if values[0] > safe or tiny else ()
        self._pad = self._sums(values)

    def _sums(self, e: Floats) -> Floats:
        sums = np.empty((len(e) + 1, self._order))
        meter.run(u_kernels.padding_sums, e, self._weights, self._logs, sums)
        return sums

    def _weakest_values(self, stop: float) -> Floats:
        out = np.empty(len(self.values))
        count = meter.run(u_kernels.weakest_values, self._pad, stop, self._weights, self._logs, out)
        return out[:count]

    def count_total(self, threshold: float) -> int:
        return len(self._weakest_values(threshold))

    def _search(self, threshold: float) -> tuple[object, ...]:
        """What both kernels need to find a surviving padding."""
        largest = self.largest_survivor(threshold)
        return self.values, self._pad, largest, threshold, self._weights, self._logs

    def steps(self, threshold: float) -> Ints:
        steps, scratch = np.empty(self.total(threshold), np.int64), np.empty_like(self._pad)
        return steps[: meter.run(u_kernels.walk, *self._search(threshold), scratch, steps)]

    def count_rejected(self, ranks: Ints, most: int, threshold: float) -> int:
        return meter.run(u_kernels.bound, *self._search(threshold), ranks, most)

    @cached_property
    def _last_row(self) -> Floats:
        return np.minimum.accumulate(self._weakest_values(-1.0))

    def cells(self, windows: Windows) -> Floats:
        pad = self._pad if windows.ranks is None else self._sums(windows.outside)
        with np.errstate(over="ignore"):
            least = sum(w * self.values[-1] ** m for m, w in enumerate(self._weights) if w)
        # What is left of the curvature must still outweigh rounding in a secant's slope.
        floor = 0.9999 * float(least) if 1e-200 < least < 1e200 else 0.0
        padded = meter.run(
            u_kernels.cells,
            windows.inside,
            windows.starts,
            windows.stops,
            windows.room,
            pad,
            least,
            (self._weights[0] - floor, *self._weights[1:]),
            self._weights,
            self._logs,
        )
        # Padding that reaches above the window makes one of the last row's sets.
        return np.minimum(padded, self._last_row[windows.tops])


def mixture(weights: Sequence[float]) -> Method:
    """The method Σ weights[m]·U_m, where U_0 = 1. Weights are kept to six decimals."""
    terms = {m: round(w, 6) for m, w in enumerate(weights) if round(w, 6)}
    total = sum(terms.values())
    if not (all(w > 0 for w in terms.values()) and math.isclose(total, 1, abs_tol=1e-5)):
        raise ValueError(f"A mixture's weights must be positive and add to 1, not {total:g}.")
    order = max(terms)
    if not 1 <= order <= MAX_ORDER:
        raise ValueError(f"The highest U-statistic must be between u1 and u{MAX_ORDER}.")
    if len(terms) == 1:
        name, label = f"u{order}", f"U{order}".translate(_SUBSCRIPTS)
        description = f"the mean of all products of {order} distinct e-values"
    else:
        digits = {m: np.format_float_positional(w) for m, w in terms.items()}
        name = "+".join(f"{w}*u{m}" for m, w in digits.items())
        label = " + ".join(f"{w:.2g} U{str(m).translate(_SUBSCRIPTS)}" for m, w in terms.items())
        description = "a convex mixture of U-statistics of the e-values"
    return Method(
        name=name,
        label=label,
        scale="e",
        assumption=ANY if order == 1 else INDEPENDENCE,
        description=description,
        reference=REFERENCE,
        closure=partial(UClosure, weights=tuple(terms.get(m, 0) / total for m in range(order + 1))),
    )


def parse_weights(name: str) -> list[float] | None:
    """The weights in a name such as "u5" or "0.5*u1+0.5*u2"; None for any other name."""
    weights = [0.0] * (MAX_ORDER + 1)
    for text in name.replace(" ", "").split("+"):
        if (term := _TERM.fullmatch(text)) is None:
            return None
        if int(term[2]) > MAX_ORDER:
            raise ValueError(f"U-statistics go up to u{MAX_ORDER}, not u{term[2]}.")
        weights[int(term[2])] += float(term[1] or 1)
    return weights


U2, U3, U4 = (mixture([0] * order + [1]) for order in (2, 3, 4))
