"""A p-value of 0 means "below what this column can show", not certainty."""

import numpy as np

from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats
from evalues_core.tables.choices import Question

_FINEST_GRID = 1e-8
_FEWEST_ON_GRID = 5


def without_zeros(p: Floats, column: str) -> tuple[Floats, list[str]]:
    """Read 0 as the smallest positive value, and the count b of B permutations as b + 1."""
    zeros = p == 0
    if not zeros.any():
        return p, []
    if zeros.all():
        raise Question(
            f"Every p-value in {quoted(column)} is 0, which does not show how small they are. "
            "Write what is known, such as < 0.001, or choose another column.",
            "column",
        )
    step = float(p.min(where=~zeros, initial=1))
    note = f"Read p = 0 in {counted(int(zeros.sum()), 'row')} as {step:.3g}, the smallest other p."
    if not _on_grid(p, step):
        return np.where(zeros, step, p), [note]
    note += " The p-values come in steps of that size, as from permutations or rounding, so each"
    return np.minimum(p + step, 1), [f"{note} was raised by one step."]


def are_unexplained(p: Floats) -> bool:
    """Whether many zeros stand far below a column that could have shown any smaller value."""
    step = float(p.min(where=p > 0, initial=1))
    near = p[(p > 0) & (p < min(1, 1000 * step))][:1000]
    is_fine = len(np.unique(near)) >= _FEWEST_ON_GRID and np.mean(near.round(7) != near) > 0.5
    are_many = np.count_nonzero(p == 0) >= 10
    return bool(are_many and step > _FINEST_GRID and is_fine and not _on_grid(p, step))


def _on_grid(p: Floats, step: float) -> bool:
    """Whether the smallest values are whole numbers over about 1/step.

    The denominator can vary, as GSEA counts only the permutations of one sign.
    """
    if not _FINEST_GRID < step < 0.2:
        return False
    smallest = np.unique(p[(p > 0) & (p < min(1, 1000 * step))])[:30]
    if len(smallest) < _FEWEST_ON_GRID:
        return False
    middle = round(1 / step)
    denominators = np.arange(max(middle // 2, middle - 1000), min(2 * middle, middle + 1000))
    counts = np.outer(smallest, denominators)
    errors = np.abs(counts - counts.round())
    # One denominator for all allows for fewer digits than one for each.
    shared = (errors < 0.02).all(axis=0).any()
    return bool(shared or (errors < 1e-7 * counts).any(axis=1).mean() > 0.8)
