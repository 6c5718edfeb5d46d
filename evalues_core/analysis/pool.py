"""The hypotheses that a rule can choose from: their ranking, and their table's columns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from evalues_core import tables
from evalues_core.analysis.direction import signs
from evalues_core.analysis.volcano import Volcano, volcano
from evalues_core.inference.hypotheses import Hypotheses
from evalues_core.support.phrases import quoted
from evalues_core.support.types import Floats, Ints

MAX_GROUPS = 20_000
T = TypeVar("T")


class Pool:
    """Everything here is aligned with `results.values`."""

    def __init__(self, results: Hypotheses, calibrator: str) -> None:
        self.results = results
        self.hypotheses = results.hypotheses
        self.matrices = results.matrices(calibrator)
        self.evidence = self.matrices.evidence
        self.has_rows = hasattr(results, "table")  # Asking for the class would import pandas.
        self._known: dict[str, Any] = {}
        self._volcano: dict[str | None, Volcano] = {}

    @property
    def rows(self) -> tables.TableHypotheses:
        """The results as rows of a table."""
        if not isinstance(self.results, tables.TableHypotheses):
            raise ValueError("A simulation has no IDs or columns. Ask about the top r instead.")
        return self.results

    @property
    def signs(self) -> tuple[str, Floats] | None:
        """The column that shows which way each effect points, and the signs."""
        return self._once("signs", lambda: signs(self.rows))

    @property
    def noun(self) -> str:
        """What one hypothesis is called, such as "gene"."""
        return self._once("noun", lambda: tables.noun(self.rows) if self.has_rows else "hypothesis")

    def _once(self, name: str, compute: Callable[[], T]) -> T:
        """Unlike a cached property, this is shared with copies."""
        if name not in self._known:
            self._known[name] = compute()
        return self._known[name]

    @property
    def _own_column(self) -> str | None:
        """The column that `values` are as they stand, with cells such as "< 1e-30" read."""
        return self.rows.value_column if self.rows.kind in ("p", "e", "bf") else None

    def numbers(self, column: str) -> Floats:
        if column == self._own_column:
            return self.results.values
        cells = self.rows.column(column)
        if cells.dtype.kind not in "iuf":
            raise ValueError(f"Column {quoted(column)} does not hold plain numbers.")
        return cells.to_numpy(np.float64)

    @property
    def numeric_columns(self) -> list[str]:
        numeric = {*self.rows.table.numeric_columns, self._own_column}
        return [name for name in self.rows.table.frame if name in numeric]

    def weights(self, column: str) -> Floats:
        weights = self.numbers(column)
        if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
            row, found = self.rows.table.row_name(self.rows.rows[bad[0]]), weights[bad[0]]
            raise ValueError(
                f"Weights must be finite and at least 0, but {quoted(column)} has "
                f"{'no value' if np.isnan(found) else found} in {row}."
            )
        return weights

    def identified_by(self, column: str | None) -> tables.TableHypotheses:
        """The same rows with another ID column."""
        return self.rows if column == self.rows.id_column else replace(self.rows, id_column=column)

    def points(self, effect: str | None) -> Volcano:
        """The volcano against an effect column or, without one, the row's place in the table."""
        if effect not in self._volcano:
            x = (self.rows.rows + 1).astype(float) if effect is None else self.numbers(effect)
            self._volcano.clear()
            self._volcano[effect] = volcano(x, self.results.values, self.results.scale, effect)
        return self._volcano[effect]

    def groups(self, column: str) -> dict[str, Ints]:
        """The positions of each value of a column. Blank cells are in no group."""
        labels = self.rows.labels(column)
        if (count := labels.nunique()) > MAX_GROUPS:
            raise ValueError(
                f"Column {quoted(column)} has {count:,} different values, over the limit of "
                f"{MAX_GROUPS:,} groups."
            )
        groups = {name: rows for name, rows in labels.groupby(labels).indices.items() if name}
        if not groups:
            raise ValueError(f"Column {quoted(column)} is empty, so it makes no groups.")
        return groups

    def likely_grouping(self) -> str | None:
        """The first column in which a few values are each repeated many times."""
        head = self.rows.table.frame.iloc[:: 1 + len(self.rows.rows) // 5000, :100]
        counts = head.nunique().drop(self.rows.value_column, errors="ignore")
        return next(iter(counts.index[(counts > 1) & (counts <= min(100, len(head) / 5))]), None)
