"""The hypotheses found in a table."""

from dataclasses import dataclass, field

import pandas as pd

from evalues_core.inference.hypotheses import Hypotheses
from evalues_core.support.cached import cached_property
from evalues_core.support.types import Ints
from evalues_core.tables.choices import Choices, KindName
from evalues_core.tables.reading.cells import MISSING
from evalues_core.tables.repeats import count_repeats
from evalues_core.tables.table import Table, require_column


@dataclass(frozen=True, eq=False, kw_only=True)
class TableHypotheses(Hypotheses):
    """Hypotheses that are rows of a table, and so have IDs and other columns.

    `rows` are the values' positions in `table.frame`, where `value_column` holds them as `kind`.
    For a results table, `choices` leave nothing to recognition; other sources have none.
    """

    table: Table
    rows: Ints = field(repr=False)
    value_column: str
    kind: KindName
    id_column: str | None
    effect_column: str | None = None
    adjusted_column: str | None = None
    choices: Choices | None = None
    annotations: tuple[str, ...] = ()  # Columns that were joined from another table.

    def column(self, name: str) -> pd.Series:
        """Another column of the table, aligned with `values`."""
        column = self.table.frame[require_column(self.table, name, "column")]
        if len(self.rows) == len(column):
            return column
        return column.iloc[self.rows].reset_index(drop=True)

    def labels(self, name: str) -> pd.Series:
        """A column as text, aligned with `values`, and empty where a cell is missing."""
        column = self.column(name)
        text = column.astype("str")
        if text.hasnans:
            text = text.fillna("")
        if column.dtype.kind == "f":
            return text.str.removesuffix(".0")
        # One NA may be a gene's name; several are R's mark for a missing one.
        absent = text[text.isin(MISSING - {""})]
        repeated = absent[absent.duplicated()].unique()
        return text.mask(text.isin(repeated), "") if len(repeated) else text

    @cached_property
    def ids(self) -> pd.Series:
        """Each value's ID. Without an ID column it is the row's place in the table, from 1."""
        if self.id_column is None:
            return pd.Series(self.rows + 1).astype("str")
        return self.labels(self.id_column)

    @cached_property
    def repeated_ids(self) -> int:
        """How many rows repeat the ID of an earlier row. Each stays a hypothesis of its own."""
        if self.id_column is None:
            return 0
        return count_repeats(self.ids)
