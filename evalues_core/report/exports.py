"""Results as data frames. Every heading carries its level or its assumption."""

import math

import numpy as np
import pandas as pd

from evalues_core.figures.base import spread
from evalues_core.figures.display import Display
from evalues_core.inference import claims, fdr
from evalues_core.inference.methods import Method
from evalues_core.support import progress
from evalues_core.support.types import Scale

_EVERY_ROW_UP_TO = 1_000_000
_MAX_SIDE = 500
SET_COLUMNS = {
    "up": "of those that look up",
    "down": "of those that look down",
    "random": "a random set gets about",
}


def heading(display: Display, method: Method) -> str:
    return display.analysis.guarantee(method) + display.role(method)


def curves(display: Display) -> pd.DataFrame:
    """Every r or, beyond a million, each r at which a bound rises."""
    matrices, alpha = display.analysis.matrices, display.analysis.alpha
    steps = {m: matrices.steps(m, alpha) for m in progress.each(display.methods)}
    if matrices.hypotheses <= _EVERY_ROW_UP_TO:
        rows = np.arange(1, matrices.hypotheses + 1)
    else:
        rows = np.unique(np.concatenate([[1, matrices.hypotheses], *steps.values()]))
    bounds = {heading(display, m): rises.searchsorted(rows, "right") for m, rises in steps.items()}
    return pd.DataFrame({"r": rows, **bounds})


def window_side(display: Display) -> int:
    """The most rows, and columns, of a matrix window that are exported; more are sampled evenly."""
    if not any(method.costly_cells for method in display.methods):
        return _MAX_SIDE
    matrices = display.analysis.matrices
    affordable = math.isqrt(2_000_000_000 // (matrices.hypotheses * matrices.runs))
    return min(max(affordable, 10), _MAX_SIDE)


def visible_cells(display: Display) -> pd.DataFrame:
    analysis, side, window = display.analysis, window_side(display), display.viewport()
    rows, columns = spread(window.rows, side), spread(window.columns, side)
    down, across = np.nonzero(columns < rows[:, None])
    frame = pd.DataFrame({"r": rows[down], "j": columns[across]})
    for method in progress.each(display.methods):
        name = f"{method.label} {method.scale}-value, valid under {analysis.assumption(method)}"
        name += display.role(method) + f"; {analysis.confidence}" * (analysis.matrices.runs > 1)
        frame[name] = analysis.matrices.cells(method, rows, columns)[down, across]
    return frame


def sets(ranked: pd.DataFrame, display: Display) -> pd.DataFrame:
    """`Analysis.ranked` with full headings. Proportions are lower bounds, so they round down."""
    names = {method.name: heading(display, method) for method in display.methods}
    names |= SET_COLUMNS
    frame = ranked.assign(proportion=10_000 * ranked["bound"] // ranked["size"] / 10_000)
    return frame.rename(
        columns=names | {"bound": names[display.analysis.method.name]}
    ).reset_index()


def _adjusted_heading(display: Display, method: Method) -> str:
    return f"adjusted {method.scale}, {display.label(method)}"


def adjusted(display: Display, top: int | None = None) -> pd.DataFrame:
    """The hypotheses, strongest first, with their family-wise adjusted values."""
    evidence = display.analysis.evidence
    positions = evidence.ranking().order[:top]
    scales: tuple[Scale, Scale] = ("p", "e")
    ranks = {scale: evidence.ranking(scale).ranks[positions] for scale in scales}
    rows = display.analysis.rows
    columns = {"ID": rows.ids.array.take(positions)}
    if rows.choices is None:  # Of raw samples, the user has no other table of results.
        made = [name for name in (rows.effect_column, "t", "F") if name in rows.table.frame]
        columns |= {str(name): rows.column(str(name)).to_numpy()[positions] for name in made}
    columns |= {scale: evidence.sorted(scale)[own] for scale, own in ranks.items()}
    for method in progress.each(display.methods):
        own = ranks[method.scale]
        values = evidence.test(method.name).adjusted(top=int(own.max()) + 1)
        columns[_adjusted_heading(display, method)] = values[own]
    return pd.DataFrame(columns)


def hypotheses(display: Display, top: int | None = None) -> pd.DataFrame:
    """`adjusted`, with the decisions of false-discovery-rate procedures."""
    frame, evidence, alpha = (
        adjusted(display, top),
        display.analysis.evidence,
        display.analysis.alpha,
    )
    for procedure in fdr.PROCEDURES:
        ranks = evidence.ranking(procedure.scale).ranks[evidence.ranking().order[:top]]
        name = f"{procedure.name} rejects (FDR {100 * alpha:g}%, {procedure.assumption})"
        frame[name] = ranks < procedure.rejections(evidence, alpha)
    return frame


def printed(frame: pd.DataFrame, display: Display) -> pd.DataFrame:
    """`adjusted` with its numbers as text, none of them rounded across the level."""
    scales: dict[str, Scale] = {"p": "p", "e": "e"}
    scales |= {_adjusted_heading(display, method): method.scale for method in display.methods}
    levels = [display.analysis.alpha]
    texts = {
        name: [claims.printed(value, scale, levels) for value in frame[name]]
        for name, scale in scales.items()
    }
    others = frame.select_dtypes(float).drop(columns=list(texts)).map("{:.3g}".format)
    return frame.assign(**texts, **others)
