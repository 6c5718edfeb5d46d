"""From a matrix of raw samples and its design to hypotheses."""

from typing import TYPE_CHECKING

from evalues_core.support import lazy

if TYPE_CHECKING:
    from evalues_core.samples.guessing import guess_sheet
    from evalues_core.samples.hypotheses import sample_hypotheses, suggest_plan
    from evalues_core.samples.plan import Plan

__all__ = ["Plan", "guess_sheet", "sample_hypotheses", "suggest_plan"]
__getattr__ = lazy.exports(
    __name__,
    {"guessing": "guess_sheet", "hypotheses": "sample_hypotheses suggest_plan", "plan": "Plan"},
)
