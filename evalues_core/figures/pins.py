"""Words pinned to cells: a worked example, and each method's answer for the selected row."""

from typing import Any

from evalues_core.figures.display import Display
from evalues_core.figures.panels import Panel
from evalues_core.figures.view import Viewport
from evalues_core.inference import claims
from evalues_core.support.types import Ints

_ROUND = [m * 10**k for k in range(1, 8) for m in (1, 2, 5)]


def _example_row(steps: Ints, window: Viewport) -> int:
    """A round number of rows that holds half of what the method certifies, or the last shown."""
    halfway = steps[len(steps) // 2] if len(steps) else 1
    return min(next((r for r in _ROUND if r >= halfway), window.last_row), window.last_row)


def pins(display: Display, panels: list[Panel], window: Viewport) -> list[dict[str, Any]]:
    """For labels.js. Each is on the last cell of its row that is established at the level."""
    analysis, selected, found = display.analysis, display.view.row, []
    if selected is not None and selected not in window.rows:
        selected = None
    # Once zoomed away from the corner, an example would cover what the visitor came to see.
    example = (window.first_row, window.first_column) == (1, 0)
    for number, panel in enumerate(panels):
        if panel.method is None or panel.boundary is None or panel.boundary.steps is None:
            continue
        steps, worked = panel.boundary.steps, example and display.is_own(panel.method)
        if selected is None and not worked:
            continue
        r = selected or _example_row(steps, window)
        bound = int(steps.searchsorted(r, side="right"))
        pin: dict[str, Any] = {"panel": number, "r": r, "j": max(bound - 1, 0)}
        if selected:
            pin["words"] = f"Top {r:,}: at least {bound:,}"
        if worked:
            pin["sentence"] = f"{claims.claim(bound, f'the top {r:,}')}, at {analysis.confidence}."
            pin["sentence"] += " But its assumption fails here." * analysis.results.voids(
                panel.method
            )
        found.append(pin)
    return found
