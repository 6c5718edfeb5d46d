"""What a method provides.

Values are held strongest first, and a rank is a place in that order. A *window* is a set without
its j strongest members. Its closed value is the weakest merged value of any set that contains it,
and that weakest set is the window *padded* with the weakest of the other values.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from evalues_core.support import meter
from evalues_core.support.cached import cached_property
from evalues_core.support.types import Floats, Ints, Scale

ANY = "any dependence"
POSITIVE = "independence or positive dependence"
INDEPENDENCE = "independence"
RELABELLING = "any dependence, with exchangeable samples"


@dataclass(frozen=True)
class Windows:
    """The windows `inside[start:stop]`, each weaker than the one before.

    They either share one stop, or hold one value each.
    """

    values: Floats
    starts: Ints
    stops: Ints
    ranks: Ints | None = None  # Of a set's members; None where windows are runs of `values`.

    @cached_property
    def inside(self) -> Floats:
        return self.values if self.ranks is None else self.values[self.ranks]

    @cached_property
    def outside(self) -> Floats:
        """The values whose weak end is the padding."""
        meter.spend(0 if self.ranks is None else 10 * len(self.values))
        return self.values if self.ranks is None else np.delete(self.values, self.ranks)

    @cached_property
    def tops(self) -> Ints:
        """The rank of each window's strongest member."""
        return self.starts if self.ranks is None else self.ranks[self.starts]

    @property
    def span(self) -> int:
        """How many values lie from the first window's start to the last one's stop."""
        return int(self.stops[-1] - self.starts[0])

    @property
    def room(self) -> Ints:
        """The most padding each window can take before it holds all values from its top down."""
        return len(self.values) - self.tops - (self.stops - self.starts)


class Closure(ABC):
    """Closed testing of one list of values, none of them p = 0 or e = ∞.

    A set is rejected when its p-value is below `threshold`, or its e-value above it.
    """

    def __init__(self, values: Floats) -> None:
        self.values = values

    @abstractmethod
    def steps(self, threshold: float) -> Ints:
        """The staircase: entry j is the least r whose cell (r, j) is rejected."""

    @abstractmethod
    def bound(self, ranks: Ints, threshold: float) -> int:
        """The number of rejected windows of the set with these ascending ranks."""

    @abstractmethod
    def cells(self, windows: Windows) -> Floats:
        """The closed value of each window."""

    def total(self, threshold: float) -> int:
        """The bound for all the values."""
        return len(self.steps(threshold))

    def shortcut(self, threshold: float) -> dict[str, object]:
        """The name and inputs of the twin of `bound` in report/bounds.js, if it has one."""
        raise NotImplementedError


class PaddedClosure(Closure):
    """For methods whose weakest padding differs from window to window.

    If the total bound is d, every set of more than K − d values is rejected. So only windows that
    start among the top d can be rejected, and only sets up to that size can save them.
    """

    def __init__(self, values: Floats) -> None:
        super().__init__(values)
        self._totals: dict[float, int] = {}

    @abstractmethod
    def count_total(self, threshold: float) -> int:
        """The bound for all the values: the least d whose weakest K − d values survive."""

    @abstractmethod
    def count_rejected(self, ranks: Ints, most: int, threshold: float) -> int:
        """How many of the first `most` windows of the set with these ranks are rejected."""

    def total(self, threshold: float) -> int:
        if threshold not in self._totals:
            self._totals[threshold] = self.count_total(threshold)
        return self._totals[threshold]

    def largest_survivor(self, threshold: float) -> int:
        return len(self.values) - self.total(threshold)

    def bound(self, ranks: Ints, threshold: float) -> int:
        most = int(ranks.searchsorted(self.total(threshold)))
        return self.count_rejected(ranks, most, threshold) if most else 0


@dataclass(frozen=True)
class Method:
    """An entry of the registry."""

    name: str
    label: str
    scale: Scale
    assumption: str  # One of the constants above. It completes "valid under …".
    description: str
    reference: str
    closure: Callable[[Floats], Closure] = field(compare=False)  # May be bound to one data set.
    costly_cells: bool = False  # Pages then compute a cell's value on click, not for hover.

    @property
    def any_dependence(self) -> bool:
        return self.assumption in (ANY, RELABELLING)
