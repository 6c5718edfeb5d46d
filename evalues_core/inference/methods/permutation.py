"""Closed testing calibrated on what relabelling the samples does to all features at once.

The pivot of a set is the least score of its k-th smallest p-value, over a fixed list of k. A
window's closed value is the share of labellings whose pivot for *all* features is at most the
window's. Padding can only lower a pivot, so the window itself is the weakest set that holds it.
docs/samples.md has the proof.
"""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from evalues_core.inference.methods.base import RELABELLING, Closure, Method, Windows
from evalues_core.support.types import Floats, Ints

# The template: a shift and a weight at each of these k, joined by straight lines in ln k.
# Any constants are valid. Values learnt from the data at hand would not be.
_KNOTS = (1, 2, 6, 20, 70, 300, 2000)
_SHIFTS = (0.0, -0.6, -0.5, -0.5, -0.1, 0.25, 0.4)
_WEIGHTS = (1.0, 0.7, 0.45, 0.36, 0.36, 0.46, 0.6)
_PLACES = 150
# Pivots this close count as tied, so that rounding never separates a labelling from itself.
_TIE = 1e-9
_WINDOWS_AT_ONCE = 4096


class Template:
    """How the k-th smallest of `size` p-values is scored, for each k in `places`."""

    def __init__(self, size: int) -> None:
        self.size = size
        spaced = np.geomspace(1, (size + 1) // 2, _PLACES)
        self.places: Ints = np.unique(spaced.round().astype(np.int64))
        at, knots = np.log(self.places), np.log(_KNOTS)
        self._centres = at - np.log(size) + np.interp(at, knots, _SHIFTS)
        self._weights = np.exp(np.interp(at, knots, np.log(_WEIGHTS)))

    def scores(self, p: Floats) -> Floats:
        """The last axis holds the p-values at the first few `places`, or at all of them."""
        count = p.shape[-1]
        return (np.log(p) - self._centres[:count]) / self._weights[:count]

    def critical(self, pivot: float) -> Floats:
        """At each place, the p-value that scores this much."""
        return np.exp(self._centres + pivot * self._weights)


@dataclass(frozen=True, eq=False)
class JointNull:
    """The pivot of all features under each labelling, the observed one included."""

    template: Template
    pivots: Floats = field(repr=False)


class PermutationClosure(Closure):
    def __init__(self, values: Floats, *, null: JointNull) -> None:
        super().__init__(values)
        self._template = null.template
        self._pivots = np.sort(null.pivots) - _TIE
        self._shares = np.arange(len(null.pivots) + 1) / len(null.pivots)

    def _steps_of(self, p: Floats, threshold: float) -> Ints:
        tolerated = int(self._shares.searchsorted(threshold)) - 1
        if tolerated == len(self._pivots):  # A level within rounding of 1.
            return np.arange(1, len(p) + 1)
        places = self._template.places
        # With m values below the k-th critical one, the top j + k hold more than j true
        # discoveries for every j up to m − k. Each j takes the least k that reaches it.
        below = p.searchsorted(self._template.critical(self._pivots[tolerated]))
        reach = np.maximum.accumulate(np.maximum(below - places + 1, 0))
        return np.arange(reach[-1]) + np.repeat(places, np.diff(reach, prepend=0))

    def steps(self, threshold: float) -> Ints:
        return self._steps_of(self.values, threshold)

    def bound(self, ranks: Ints, threshold: float) -> int:
        return len(self._steps_of(self.values[ranks], threshold))

    def shortcut(self, threshold: float) -> dict[str, object]:
        tolerated = int(self._shares.searchsorted(threshold)) - 1
        critical = self._template.critical(np.append(self._pivots, np.inf)[tolerated])
        first = np.maximum.accumulate(critical).searchsorted(self.values, side="right")
        allowances = self._template.places[first[first < len(critical)]] - 1
        return {"rule": "allowances", "allowances": allowances}

    def cells(self, windows: Windows) -> Floats:
        pivots = np.empty(len(windows.starts))
        for first in range(0, len(pivots), _WINDOWS_AT_ONCE):
            part = slice(first, first + _WINDOWS_AT_ONCE)
            starts, stops = windows.starts[part, None], windows.stops[part, None]
            places = self._template.places
            at = starts + places[places <= (stops - starts).max()] - 1
            scores = self._template.scores(windows.inside.take(at, mode="clip"))
            pivots[part] = scores.min(axis=1, where=at < stops, initial=np.inf)
        return self._shares[self._pivots.searchsorted(pivots, side="right")]


NEEDS_SAMPLES = (
    "The method 'permutation' relabels raw samples. It cannot be used on a list of p-values or "
    "e-values, nor on samples that were tested by a linear model. Choose another method."
)


def _uncalibrated(values: Floats) -> Closure:
    raise ValueError(NEEDS_SAMPLES)


PERMUTATION = Method(
    name="permutation",
    label="Permutation",
    scale="p",
    assumption=RELABELLING,
    description="calibrated by relabelling the samples, for all features at once",
    reference=(
        "Blanchard, Neuvial and Roquain (2020). Post hoc confidence bounds on false positives "
        "using reference families. Annals of Statistics 48, 1281–1303."
    ),
    closure=_uncalibrated,
)


def calibrated(null: JointNull | None) -> Method:
    """The method, ready for the p-values that this joint null belongs to."""
    if null is None:
        raise ValueError(NEEDS_SAMPLES)
    return replace(PERMUTATION, closure=partial(PermutationClosure, null=null))
