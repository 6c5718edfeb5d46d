"""Permutation e-values and p-values from a features-by-samples table with two groups."""

from evalues_core.permutation.analysis import MAX_WORK, PermutationResult, permutation_test
from evalues_core.permutation.design import MAX_POWER, MAX_RELABELLINGS, Design, guess_groups

__all__ = [
    "MAX_POWER",
    "MAX_RELABELLINGS",
    "MAX_WORK",
    "Design",
    "PermutationResult",
    "guess_groups",
    "permutation_test",
]
