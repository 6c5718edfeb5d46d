"""Values checked and put in order, once for all the methods that use them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evalues_core.support import meter
from evalues_core.support.cached import cached_property
from evalues_core.support.types import Floats, Ints, Scale


def _labels_of(values: object) -> Any:
    """The index of a pandas Series, found without importing pandas."""
    return values.index if hasattr(values, "iloc") and hasattr(values, "index") else None


def _is_index(selection: object) -> bool:
    return hasattr(selection, "get_indexer") and getattr(selection, "dtype", None) != np.bool_


def _entry(position: int, labels: Any) -> str:
    return f"Entry {position}" + ("" if labels is None else f" ({labels[position]!r})")


def checked_values(values: ArrayLike, scale: Scale) -> Floats:
    """A private copy as floats, or a ValueError that names the first bad entry."""
    labels = _labels_of(values)
    if np.ma.is_masked(values):
        values = np.ma.asarray(values, dtype=float).filled(np.nan)
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        for position, value in enumerate(np.atleast_1d(np.array(values, dtype=object))):
            try:
                float(value)
            except (TypeError, ValueError):
                raise ValueError(
                    f"{_entry(position, labels)} is {value!r}, not a number."
                ) from None
        raise
    if array.ndim != 1:
        raise ValueError(
            f"Give the {scale}-values as one list, not an array of shape {array.shape}."
        )
    if len(array) == 0:
        raise ValueError(f"There are no {scale}-values: the input is empty.")
    top = 1.0 if scale == "p" else np.inf
    if not (array.min() >= 0 and array.max() <= top):
        position = int(np.argmin((array >= 0) & (array <= top)))
        rule = "a p-value lies between 0 and 1" if scale == "p" else "an e-value is at least 0"
        found = "NaN" if np.isnan(array[position]) else array[position]
        raise ValueError(f"{_entry(position, labels)} is {found}, but {rule}.")
    return array


def distinct(numbers: Ints) -> Ints:
    """Ascending, without repeats. `np.unique` hashes whole numbers, which is many times slower."""
    meter.spend(15 * len(numbers))
    numbers = np.sort(numbers)
    new = numbers[1:] != numbers[:-1]
    return numbers if new.all() else numbers[np.append(True, new)]


def _stable_order(values: Floats, scale: Scale) -> Ints:
    """A stable argsort, strongest first.

    Sorting integers is far quicker. So a long list is sorted by the low half of each value's bits
    and then by the high half, each packed above the value's present place.
    """
    if len(values) < 4096:
        return np.argsort(values if scale == "p" else -values, kind="stable")
    meter.spend(40 * len(values))
    bits = np.abs(values).view(np.uint64)  # These sort as the values do, once −0 is 0.
    if scale == "e":
        np.invert(bits, out=bits)
    order = places = np.arange(len(values))
    for shift in meter.stages((0, 32), work=0):
        packed = bits[order] if shift else bits.copy()
        packed >>= shift
        packed <<= 32
        packed |= places.view(np.uint64)
        meter.spend(0, 0.3)
        packed.sort()
        meter.spend(0, 0.7)
        packed &= 2**32 - 1
        order = order[packed.view(np.int64)]
    return order


class Ranking:
    """The given values, and the same strongest first with the unlisted ones at the end."""

    def __init__(self, values: ArrayLike, scale: Scale) -> None:
        self.scale = scale
        self.labels = _labels_of(values)
        self.given = checked_values(values, scale)
        self._sorted = np.empty(0)
        self._looked_up = 0

    @meter.stoppable
    def sorted(self, total: int) -> Floats:
        if len(ordered := self._sorted) != total:
            meter.spend(10 * total)
            ordered = np.empty(total)
            head, sign = ordered[: len(self.given)], 1.0 if self.scale == "p" else -1.0
            np.multiply(self.given, sign, out=head)
            head.sort()
            if self.scale == "e":
                np.negative(head, out=head)
            ordered[len(head) :] = 1.0 if self.scale == "p" else 0.0
            self._sorted = ordered
        return ordered

    @property
    def _listed(self) -> Floats:
        """The given values, strongest first."""
        return self.sorted(len(self._sorted) or len(self.given))[: len(self.given)]

    @cached_property
    @meter.stoppable
    def order(self) -> Ints:
        """Positions in the input, strongest first. Ties keep their input order."""
        return _stable_order(self.given, self.scale)

    @cached_property
    @meter.stoppable
    def ranks(self) -> Ints:
        with meter.stage(0, 0.8):
            order = self.order
        meter.spend(10 * len(order))
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(ranks))
        return ranks

    @meter.stoppable
    def top(self, r: int) -> Ints:
        """`order[:r]`, without putting the rest in order."""
        if "order" in vars(self) or not 0 < r <= len(self.given) // 2:
            return self.order[:r]
        last = self._listed[r - 1]
        stronger = np.flatnonzero(self.given < last if self.scale == "p" else self.given > last)
        tied = np.flatnonzero(self.given == last)[: r - len(stronger)]
        return np.append(stronger[_stable_order(self.given[stronger], self.scale)], tied)

    def ranks_of(self, positions: Ints) -> Ints:
        """A set's ranks, ascending. Tied values may swap ranks, which no bound can tell.

        Members are looked up one by one, until ranking the whole list would have cost no more.
        """
        self._looked_up += len(positions)
        if "ranks" in vars(self) or self._looked_up > len(self.given) // 8:
            return distinct(self.ranks[positions])
        meter.spend(100 * len(positions))
        values, listed = np.sort(self.given[distinct(positions)]), self._listed
        if self.scale == "p":
            first = listed.searchsorted(values)
        else:
            first = len(listed) - listed[::-1].searchsorted(values, side="right")[::-1]
        places = np.arange(len(first))
        return np.maximum.accumulate(first - places) + places  # Ties follow the first of them.

    def positions(self, selection: ArrayLike | None, labels: Any = None) -> Ints:
        """The positions that a list of positions, a boolean mask or a list of labels picks."""
        size = len(self.given)
        if labels is not None:
            if selection is not None:
                raise ValueError("Give either positions or labels, not both.")
            return self._labelled([labels] if isinstance(labels, str) else list(labels))
        if selection is None:
            return np.arange(size)
        if self.labels is not None and _is_index(selection):
            return self._labelled(list(selection))  # type: ignore[arg-type]
        picked = np.asarray(
            list(selection) if isinstance(selection, set | frozenset) else selection
        )
        if picked.ndim != 1 or (picked.size and picked.dtype.kind not in "biu"):
            raise ValueError(
                "A set is a list of whole positions or a boolean mask. Give names as labels=, "
                "and the level as alpha=."
            )
        if picked.dtype.kind == "b":
            self.check_aligned(selection, "mask")
            return np.flatnonzero(picked)
        if picked.size and not isinstance(selection, range):
            self._refuse_if_labels(picked)
        if picked.size and (picked.min() < 0 or picked.max() >= size):
            bad = picked[(picked < 0) | (picked >= size)][0]
            raise ValueError(f"Position {bad} is outside the input, which runs 0 to {size - 1}.")
        return picked.astype(np.int64, copy=False)

    def _refuse_if_labels(self, picked: Ints) -> None:
        if self.labels is None or self.labels.inferred_type not in ("integer", "floating"):
            return
        labelled, unknown = self.labels.get_indexer_non_unique(picked)
        if not len(unknown) and not np.array_equal(np.unique(labelled), np.unique(picked)):
            raise ValueError(
                "These numbers could be positions or the values' labels, which pick different "
                "sets. Give labels as labels=. For positions, give a boolean mask, or pass the "
                "values without their labels, as values.to_numpy()."
            )

    def check_aligned(self, column: Any, name: str) -> None:
        """Refuse a mask or weights that do not line up with the values."""
        if len(column) != len(self.given):
            raise ValueError(f"The {name} must have {len(self.given)} entries, not {len(column)}.")
        index = _labels_of(column)
        if index is not None and self.labels is not None and not index.equals(self.labels):
            raise ValueError(f"The {name} must have the values' labels, in the same order.")

    def _labelled(self, labels: list[Any]) -> Ints:
        if self.labels is None:
            raise ValueError("These values have no labels. Pass a pandas Series, or positions.")
        positions, unknown = self.labels.get_indexer_non_unique(labels)
        if len(unknown):
            raise ValueError(f"No value has the label {labels[unknown[0]]!r}.")
        return positions
