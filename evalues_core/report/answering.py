"""What a report needs to bound its reader's own sets: every row, and the method's shortcut."""

import base64
from importlib import resources
from typing import Any

import numpy as np

from evalues_core.analysis import Analysis
from evalues_core.analysis.volcano import Volcano
from evalues_core.inference import claims
from evalues_core.inference.matrices import Matrices, TwoRankings
from evalues_core.inference.methods import get_method
from evalues_core.support.phrases import counted

MAX_ROWS = 100_000
METHODS = ("grid-harmonic", "u1", "permutation", "simes", "hommel")


def unavailable(analysis: Analysis) -> str | None:
    """Why a report on this cannot answer, if it cannot. It never answers by another method."""
    if analysis.files is None:
        why = "a simulation, which has no IDs"
    elif type(analysis.matrices) not in (Matrices, TwoRankings):
        why = "this kind of analysis, whose bounds need more than one list of values"
    elif analysis.method.name not in METHODS:
        *first, last = (get_method(name).label for name in METHODS)
        why = f"{analysis.method.label}, only for {', '.join(first)} and {last}"
    else:
        return None
    return f"The box “Your own list” is not available for {why}."


def too_large(analysis: Analysis) -> str | None:
    if (rows := analysis.evidence.listed) <= MAX_ROWS:
        return None
    return (
        f"A report can hold a table of at most {MAX_ROWS:,} rows, and this has {rows:,}. "
        "Make the report without the table, and send the saved analysis with it."
    )


def _packed(value: Any) -> Any:
    """An array with every bit kept, since a rounded value could fall across a threshold."""
    if not isinstance(value, np.ndarray):
        return value
    return {"doubles": base64.b64encode(value.astype("<f8").tobytes()).decode()}


def prepared(analysis: Analysis, volcano: Volcano) -> dict[str, Any]:
    """The input of answering.js. Rows go strongest first, so that a row's number is its rank."""
    method, rows = analysis.method, analysis.rows
    order = analysis.evidence.ranking(method.scale).order
    shortcut = analysis.evidence.test(method.name).shortcut(analysis.alpha)
    among = "the {size} {noun} in {name}"
    return {
        "ids": rows.ids.iloc[order].tolist(),
        "column": rows.id_column or "the row numbers",
        "annotations": [
            [name, rows.labels(name).iloc[order].tolist()]
            for name in rows.annotations
            if rows.column(name).dtype.kind != "f"
        ],
        "x": _packed(volcano.x[order]),
        "y": _packed(volcano.y[order]),
        "shortcut": {name: _packed(value) for name, value in shortcut.items()},
        "nouns": [counted(count, analysis.noun).partition(" ")[2] for count in (1, 2)],
        "claims": [
            claims.claim(bound, among, signed=analysis.recipe.signed).replace("2", "{bound}")
            for bound in range(3)
        ],
        "terms": analysis.terms(),
    }


def script() -> str:
    files = (resources.files(__package__) / name for name in ("bounds.js", "answering.js"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
