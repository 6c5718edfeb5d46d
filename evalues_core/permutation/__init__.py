"""Permutation e-values and p-values from a features-by-samples table with two groups."""

from typing import TYPE_CHECKING

from evalues_core.permutation.design import MAX_POWER, MAX_RELABELLINGS, Design, guess_groups
from evalues_core.support import lazy

if TYPE_CHECKING:
    from evalues_core.permutation.analysis import MAX_WORK, PermutationResult, permutation_test
    from evalues_core.permutation.hypotheses import welch_hypotheses

__all__ = [
    "MAX_POWER",
    "MAX_RELABELLINGS",
    "MAX_WORK",
    "Design",
    "PermutationResult",
    "guess_groups",
    "permutation_test",
    "welch_hypotheses",
]
__getattr__ = lazy.exports(
    __name__,
    {"analysis": "MAX_WORK PermutationResult permutation_test", "hypotheses": "welch_hypotheses"},
)
