"""Results as data frames. Every heading carries its level or its assumption."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalues_core.analysis import Analysis
from evalues_core.figures import wording
from evalues_core.figures.base import spread
from evalues_core.figures.view import View, Viewport
from evalues_core.inference import fdr
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.methods import Method
from evalues_core.support.types import Scale

_EVERY_ROW_UP_TO = 1_000_000
_MAX_SIDE = 500


def _median(comparison: Comparison) -> str:
    runs = len(comparison.runs)
    return f"; median of {runs} runs, no guarantee" if runs > 1 else ""


def curves(comparison: Comparison, view: View) -> pd.DataFrame:
    """Every r or, beyond a million, each r at which a bound rises."""
    size = comparison.hypotheses
    if size <= _EVERY_ROW_UP_TO:
        rows = np.arange(1, size + 1)
    else:
        rises = [comparison.steps(method, view.alpha) for method in view.chosen]
        rows = np.unique(np.concatenate([[1, size], *rises]))
    bounds = {
        wording.guarantee(method, view.alpha) + _median(comparison): comparison.bounds(
            method, view.alpha, rows
        )
        for method in view.chosen
    }
    return pd.DataFrame({"r": rows, **bounds})


def window_side(comparison: Comparison, view: View) -> int:
    """The most rows, and columns, of a matrix window that are exported; more are sampled evenly."""
    if not any(method.costly_cells for method in view.chosen):
        return _MAX_SIDE
    affordable = math.isqrt(2_000_000_000 // (comparison.hypotheses * len(comparison.runs)))
    return min(max(affordable, 10), _MAX_SIDE)


def matrix_window(comparison: Comparison, view: View, window: Viewport) -> pd.DataFrame:
    side = window_side(comparison, view)
    rows, columns = spread(window.rows, side), spread(window.columns, side)
    down, across = np.nonzero(columns < rows[:, None])
    frame = pd.DataFrame({"r": rows[down], "j": columns[across]})
    for method in view.chosen:
        heading = f"{method.label} {method.scale}-value, valid under {method.assumption}"
        frame[heading + _median(comparison)] = comparison.cells(method, rows, columns)[down, across]
    return frame


def sets(bounds: pd.DataFrame, methods: Sequence[Method], alpha: float) -> pd.DataFrame:
    """`Analysis.ranked_sets` with full headings and proportions."""
    frame = bounds[["set", "size"]].copy()
    for method in methods:
        frame[wording.guarantee(method, alpha)] = bounds[method.name]
    for method in methods:  # Rounded down, as lower bounds.
        frame[f"{method.label}, proportion"] = (
            10_000 * bounds[method.name] // bounds["size"] / 10_000
        )
    return frame


def hypotheses(analysis: Analysis, view: View, top: int | None = None) -> pd.DataFrame:
    """Strongest first, with family-wise adjusted values and false-discovery-rate decisions."""
    evidence, results = analysis.evidence, analysis.results
    positions = evidence.ranking().order[:top]
    scales: tuple[Scale, Scale] = ("p", "e")
    ranks = {scale: evidence.ranking(scale).ranks[positions] for scale in scales}
    columns = {"ID": results.ids.iloc[positions].to_numpy()}
    columns |= {scale: evidence.sorted(scale)[own] for scale, own in ranks.items()}
    for method in view.chosen:
        own = ranks[method.scale]
        adjusted = evidence.test(method.name).adjusted(top=int(own.max()) + 1)
        columns[f"adjusted {method.scale}, {wording.short_label(method)}"] = adjusted[own]
    for procedure in fdr.PROCEDURES:
        heading = f"{procedure.name} rejects (FDR {100 * view.alpha:g}%, {procedure.assumption})"
        columns[heading] = ranks[procedure.scale] < procedure.rejections(evidence, view.alpha)
    return pd.DataFrame(columns)
