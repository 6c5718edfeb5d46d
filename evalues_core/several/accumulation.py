"""Whether each look's row covers all the data so far. Fresh chances at every look would not do."""

import numpy as np

from evalues_core.several.look_columns import Columns
from evalues_core.several.look_grid import Grid
from evalues_core.support.types import Floats
from evalues_core.tables import Question

_SAMPLE = 200
_ALL = {"Each row covers all the data so far": {"covers": "all"}}


def _turns(e: Floats) -> str | None:
    """A running product turns round at about half of its steps, fresh values at two in three."""
    with np.errstate(invalid="ignore"):
        steps = np.sign(np.diff(e, axis=0))
    pairs = steps[1:] * steps[:-1]
    turns, count = np.count_nonzero(pairs < 0), np.count_nonzero(np.abs(pairs) == 1)
    if turns <= 0.55 * count + count**0.5:
        return None
    return f"The e-values turn round at {turns / count:.0%} of their steps"


def _jumps(z: Floats, n: Floats) -> str | None:
    added = np.diff(n, axis=0)
    with np.errstate(all="ignore"):
        means = np.diff(z * np.sqrt(n), axis=0) / added
        # The means of successive batches are independent, and any true effect cancels.
        jumps = np.diff(means, axis=0) / np.sqrt(1 / added[1:] + 1 / added[:-1])
    jumps = np.abs(jumps[np.isfinite(jumps)])
    if len(jumps) < 50 or (spread := np.median(jumps) / 0.6745) <= 1.3 + 4 / len(jumps) ** 0.5:
        return None
    return f"From look to look, z moves {spread:.1f} times as much as new data would move it"


def check(grid: Grid, columns: Columns) -> None:
    covers, some = columns.several.covers, slice(None, None, 1 + len(grid.ids) // _SAMPLE)
    if covers == "new" and not columns.on_e:
        raise Question("Only e-values can be given for each look alone.", "covers", answers=_ALL)
    if covers:
        return
    if columns.on_e or grid.sizes is None:
        sign = _turns(grid.values[:, some])
        answers = {"Each look has its own e-value: multiply them": {"covers": "new"}} | _ALL
    else:
        sign, answers = _jumps(grid.values[:, some], grid.sizes[:, some]), _ALL
    if sign:
        raise Question(
            f"{sign}, as if each row were of that look alone. The bounds would then be too high. "
            "Does each row cover all the data so far?",
            "covers",
            answers=answers,
        )
