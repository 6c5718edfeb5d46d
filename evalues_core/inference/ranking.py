"""Values checked and put in order, once for all the methods that use them."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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


class Ranking:
    """The given values, and the same strongest first with the unlisted ones at the end."""

    def __init__(self, values: ArrayLike, scale: Scale) -> None:
        self.scale = scale
        self.labels = _labels_of(values)
        self.given = checked_values(values, scale)

    def sorted(self, total: int) -> Floats:
        ordered = np.empty(total)
        head, sign = ordered[: len(self.given)], 1.0 if self.scale == "p" else -1.0
        np.multiply(self.given, sign, out=head)
        head.sort()
        if self.scale == "e":
            np.negative(head, out=head)
        ordered[len(head) :] = 1.0 if self.scale == "p" else 0.0
        return ordered

    @cached_property
    def order(self) -> Ints:
        """Positions in the input, strongest first. Ties keep their input order."""
        return np.argsort(self.given if self.scale == "p" else -self.given, kind="stable")

    @cached_property
    def ranks(self) -> Ints:
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(ranks))
        return ranks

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
