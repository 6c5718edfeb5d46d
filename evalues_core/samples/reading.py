"""A matrix, its sample sheet and a plan, read one decision at a time."""

import numpy as np
import pandas as pd

from evalues_core.samples import columns
from evalues_core.samples.guessing import guess_sheet
from evalues_core.samples.layout import Layout
from evalues_core.samples.plan import Plan, TestName, ValuesName
from evalues_core.samples.sheet import Sheet, match_sheet
from evalues_core.samples.values import recognise
from evalues_core.support.cached import cached_property
from evalues_core.support.phrases import counted, listed, quoted
from evalues_core.support.types import Floats, Ints
from evalues_core.tables import Question, Table

# Enough to reach the 1% level. With fewer, relabelling is too coarse, and the model takes over.
MIN_LABELLINGS = 100
# What HTSeq and STAR append to their counts.
_TALLIES = r"__[a-z_]+|N_(?:unmapped|multimapping|noFeature|ambiguous)"


class Reading:
    """Each property settles one thing, or raises the question or error that stands in its way."""

    def __init__(self, table: Table, sheet: Table | None, plan: Plan) -> None:
        self.table = columns.with_header(table)
        self.plan = plan
        self._given = sheet

    @cached_property
    def candidates(self) -> list[str]:
        """The columns that look like samples."""
        ids = (self.plan.id_column or "").lower()
        return [name for name in columns.sample_columns(self.table) if name.lower() != ids]

    @cached_property
    def sheet(self) -> Sheet:
        if self._given is not None:
            return match_sheet(self.table, self.candidates, self._given.frame)
        if len(self.candidates) < 2:
            raise ValueError(
                "A matrix needs a row for each feature and a column of numbers for each sample. "
                f"This one has the columns {listed(list(self.table.frame))}."
            )
        frame = guess_sheet(self.table).set_index("sample").loc[sorted(self.candidates)]
        note = "With no sample sheet, the design was guessed from the matrix. Check it."
        return Sheet(frame, (note,), ())

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.sheet.frame, self.plan)

    @cached_property
    def annotations(self) -> list[str]:
        samples = {*self.candidates, *self.sheet.frame.index}
        return [name for name in self.table.frame if name not in samples]

    @cached_property
    def id_column(self) -> str | None:
        name = columns.choose_id_column(self.table, self.plan.id_column, self.annotations)
        if name is not None and name not in self.annotations:
            message = f"{quoted(name)} is one of the samples, so it cannot hold the IDs."
            raise Question(message, "id_column", self.annotations)
        return name

    @cached_property
    def rows(self) -> Ints:
        """The rows that are features."""
        ids = self.table.frame[self.id_column] if self.id_column else pd.Series(dtype=int)
        if ids.dtype.kind in "iuf":
            return np.arange(len(self.table.frame))
        return np.flatnonzero(~ids.astype("str").str.fullmatch(_TALLIES).fillna(False))

    @cached_property
    def numbers(self) -> tuple[Floats, list[str]]:
        """By sample and feature, with notes."""
        values, notes = columns.read_samples(self.table, self.layout.arrangement.columns)
        if tallies := len(self.table.frame) - len(self.rows):
            notes.append(f"Left out {counted(tallies, 'row')} of reads that belong to no feature.")
            values = values[:, self.rows]
        return values, notes

    @cached_property
    def values(self) -> ValuesName:
        kind, (numbers, _) = self.plan.values, self.numbers
        if kind is None:
            return "as-is" if self.layout.kind == "one-sample" else recognise(numbers)
        if kind == "counts" and self.layout.kind == "one-sample":
            message = "Counts cannot be tested against zero. Give differences or log ratios."
            raise Question(message, "values", ["as-is"])
        if kind != "as-is" and (negative := np.argwhere(numbers < 0)).size:
            sample, feature = negative[0]
            raise Question(
                f"In {self.table.row_name(self.rows[feature])}, sample "
                f"{quoted(self.layout.arrangement.columns[sample])} holds "
                f"{numbers[sample, feature]:g}. Negative values are not counts and have no "
                "logarithm. If they are logarithms already, test them as they are.",
                "values",
                ["as-is"],
            )
        return kind

    @cached_property
    def test(self) -> TestName:
        """Unless the plan says, it follows from the design's shape, never from the values."""
        enough = self.layout.arrangement.design.distinct_labellings >= MIN_LABELLINGS
        return self.plan.test or ("permutation" if enough else "model")
