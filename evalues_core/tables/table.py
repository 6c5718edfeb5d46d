"""A table as it was read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from evalues_core.support.phrases import listed, quoted
from evalues_core.tables.choices import Question


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells, before any decision about what they mean.

    `frame` has unique text column names and a RangeIndex. Columns of numbers are numeric; the
    rest are text as typed. `notes` say what was skipped or assumed. `lines` holds each row's
    number in the file, if that is not simply its position. `sample_facts` has a row for each
    sample column of a GEO series matrix. `index_column` holds the unnamed index of a pandas frame.
    """

    frame: pd.DataFrame = field(repr=False)
    name: str = ""
    find_digest: Callable[[], str] = field(default=str, repr=False)
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: tuple[str, ...] = ()
    has_header: bool = True
    lines: Sequence[int] | np.ndarray | None = field(default=None, repr=False)
    sample_facts: pd.DataFrame | None = field(default=None, repr=False)
    index_column: str | None = None

    @property
    def digest(self) -> str:
        """The SHA-256 of the file."""
        return self.find_digest()

    def row_name(self, position: int) -> str:
        """A row of `frame` as an editor or a spreadsheet numbers it, such as 'row 17'."""
        return f"row {position + 1 if self.lines is None else self.lines[position]}"

    @property
    def numeric_columns(self) -> list[str]:
        """The columns that hold only numbers and missing values."""
        return [name for name, dtype in self.frame.dtypes.items() if dtype.kind in "iuf"]


def require_column(table: Table, name: str, option: str) -> str:
    """The column that a user means, forgiving letter case."""
    columns = list(table.frame)
    alike = [name] if name in columns else [c for c in columns if c.lower() == name.lower()]
    if len(alike) != 1:
        message = f"There is no column {quoted(name)}. Choose one of {listed(columns, 30)}."
        raise Question(message, option, columns)
    return alike[0]
