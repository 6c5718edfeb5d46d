"""The hypotheses that several contrasts, studies or looks make together."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.matrices import Matrices
from evalues_core.inference.running import History, RunningEvidence, RunningMatrices, only_u1
from evalues_core.support.types import Ints
from evalues_core.tables import TableHypotheses


@dataclass(frozen=True, eq=False, kw_only=True)
class SeveralHypotheses(TableHypotheses):
    """`settled` holds the recipe's `choices` and `several`, with all that was recognised."""

    settled: dict[str, Any] = field(repr=False)
    contrast_column: str | None = None  # Of a family.
    studies: dict[str, TableHypotheses] = field(default_factory=dict, repr=False)  # Each alone.
    overlap: pd.DataFrame | None = field(default=None, repr=False)  # Of each study with the rest.
    history: History | None = field(default=None, repr=False)
    looks: pd.Index | None = field(default=None, repr=False)  # The names of the history's rows.

    def evidence(self, calibrator: str = "gaussian") -> Evidence:
        return RunningEvidence(self.history) if self.history else super().evidence(calibrator)

    def matrices(self, calibrator: str) -> Matrices:
        return RunningMatrices(self.evidence()) if self.history else super().matrices(calibrator)

    def refusal(self, method: str) -> str | None:
        return only_u1(method) if self.history else None

    @property
    def contrasts(self) -> dict[str, Ints]:
        """The positions of each contrast of a family, in the order of the table."""
        if self.contrast_column is None:
            return {}
        labels = self.labels(self.contrast_column)
        found = labels.groupby(labels, sort=False).indices
        return {name or "(blank)": found[name] for name in labels.unique()}
