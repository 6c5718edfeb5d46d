"""From several contrasts, several studies or repeated looks to hypotheses."""

from typing import TYPE_CHECKING

from evalues_core.support import lazy

if TYPE_CHECKING:
    from evalues_core.several.hypotheses import SeveralHypotheses
    from evalues_core.several.offers import interpret_one
    from evalues_core.several.settings import Part, Several, TableQuestion
    from evalues_core.several.source import several_hypotheses

__all__ = [
    "Part",
    "Several",
    "SeveralHypotheses",
    "TableQuestion",
    "interpret_one",
    "several_hypotheses",
]
__getattr__ = lazy.exports(
    __name__,
    {
        "hypotheses": "SeveralHypotheses",
        "offers": "interpret_one",
        "settings": "Part Several TableQuestion",
        "source": "several_hypotheses",
    },
)
