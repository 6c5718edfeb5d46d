"""What every source makes, and all that an analysis starts from."""

from dataclasses import dataclass, field

import numpy as np

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.matrices import Matrices, TwoRankings
from evalues_core.inference.methods import Method
from evalues_core.inference.methods.permutation import JointNull
from evalues_core.support.types import Floats, Mask, Scale


@dataclass(frozen=True, eq=False, kw_only=True)
class Hypotheses:
    """One p-value or e-value for each listed hypothesis, and the account of how they were made."""

    name: str  # Of the file, or whatever else they came from.
    scale: Scale
    values: Floats = field(repr=False)
    hypotheses: int  # K. Those beyond `values` count as p = 1 or e = 0.
    conversion: str  # How the source became `values`, in sentences.
    model: str = ""  # The test that made them and what it assumes, if they were made here.
    premise: str = ""  # What the values themselves assume. It completes "if …".
    other: Floats | None = field(default=None, repr=False)  # The other kind, if both were made.
    missing: int = 0
    notes: tuple[str, ...] = ()  # What was skipped or assumed.
    warnings: tuple[str, ...] = ()  # Reasons to doubt the bounds. They stand beside every one.
    joint_null: JointNull | None = field(default=None, repr=False)  # Of relabelled samples.
    has_sign: Mask | None = field(default=None, repr=False)  # Set if signs are to be certified.
    if_none: str = ""  # For a total bound of 0: why, and what would change that.

    def evidence(self, calibrator: str = "gaussian") -> Evidence:
        p, e = (self.values, self.other) if self.scale == "p" else (self.other, self.values)
        total = self.hypotheses
        if self.has_sign is not None:
            # The other direction's 1 − p/2 is at least 1/2, and counts as 1.
            p, total = np.where(self.has_sign, np.maximum(self.values / 2, 5e-324), 1.0), 2 * total
        return Evidence(
            p=p,
            e=e,
            total=total,
            calibrator=calibrator,
            lead=self.scale,
            joint_null=self.joint_null,
        )

    def matrices(self, calibrator: str) -> Matrices:
        return (Matrices if self.other is None else TwoRankings)(self.evidence(calibrator))

    def refusal(self, method: str) -> str | None:
        """Why the source rules out this method, if it does."""
        return None

    def voids(self, method: Method) -> bool:
        """Whether the source knows that this method's assumption is false."""
        return False
