"""An analysis of several things, taken apart: by contrast, by study or by look."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from evalues_core.analysis.analysis import Analysis
from evalues_core.inference.running import History
from evalues_core.several import SeveralHypotheses
from evalues_core.support import progress
from evalues_core.support.types import Ints

EVERY_ROW = "All"


def several_of(analysis: Analysis) -> SeveralHypotheses | None:
    return analysis.results if isinstance(analysis.results, SeveralHypotheses) else None


def _with_history(analysis: Analysis) -> SeveralHypotheses:
    if not (rows := several_of(analysis)) or rows.history is None:
        raise ValueError("Only repeated looks and continued studies have a history.")
    return rows


def history(analysis: Analysis, positions: Ints | None = None) -> pd.DataFrame:
    """At each look: a set's bound, which is the largest so far, and that look's own."""
    rows = _with_history(analysis)
    own = cast(History, rows.history).bounds(positions, analysis.alpha)
    return pd.DataFrame({"look": rows.looks, "bound": np.maximum.accumulate(own), "alone": own})


def at_look(analysis: Analysis, look: int) -> Analysis:
    """One look alone, in its own order. Its bounds hold together with those of all the others."""
    rows = _with_history(analysis)
    then = replace(rows, values=cast(History, rows.history).e[look], history=None)
    return Analysis(then, analysis.recipe.changed(method=analysis.method.name))


def studies(analysis: Analysis) -> pd.DataFrame:
    """By study: the bound that it would give alone, by which method, and its overlap."""
    if not (rows := several_of(analysis)) or rows.overlap is None:
        raise ValueError("These hypotheses do not come from several studies.")
    # Alone, a study is not bound to the one method that allows going on.
    recipe = analysis.recipe.changed(method=None) if rows.history else analysis.recipe
    found = []
    for study in progress.each(rows.studies.values()):
        alone = Analysis(study, recipe)
        found.append((alone.count(), alone.method.name))
    return pd.DataFrame(found, rows.overlap.index, ["bound", "method"]).join(rows.overlap)


def contrasts(analysis: Analysis, sets: Mapping[str, Ints]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Bounds and sizes by set and contrast. The whole contrasts come first, then the best sets."""
    if not (rows := several_of(analysis)) or not (members := rows.contrasts):
        raise ValueError("These hypotheses are not a family of contrasts.")
    which = np.empty(len(rows.values), np.int64)
    for place, positions in enumerate(members.values()):
        which[positions] = place
    bounds, sizes = [], []
    for positions in progress.each([np.arange(len(which)), *sets.values()]):
        within = [positions[which[positions] == place] for place in range(len(members))]
        bounds.append([analysis.count(part) if len(part) else 0 for part in within])
        sizes.append(list(map(len, within)))
    order = np.append(0, 1 + np.argsort([-sum(found) for found in bounds[1:]], kind="stable"))
    axes = pd.Index([EVERY_ROW, *sets], name="set"), pd.Index(list(members), name="contrast")
    return pd.DataFrame(bounds, *axes).iloc[order], pd.DataFrame(sizes, *axes).iloc[order]


def named_sets(analysis: Analysis) -> dict[str, Ints]:
    """Its kept sets that apply to this table, and the sets of its GMT file."""
    found = dict(matches.positions) if (matches := analysis.gene_sets) else {}
    for kept in analysis.recipe.sets:
        try:
            found[kept.name] = kept.rule.positions(analysis)
        except ValueError:  # The page of sets says why.
            continue
    return {name: positions for name, positions in found.items() if len(positions)}
