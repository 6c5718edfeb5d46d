"""The guide's questions and its advice, for any page to ask before it shows results."""

import streamlit as st

from evalues_core import guide
from evalues_core.support.settings import Settings
from evalues_core.support.types import Scale
from ui import text
from ui.state import Stored


class Answers(Settings):
    """Until a visitor says otherwise, nothing is assumed about dependence."""

    dependence: guide.Dependence = "any"
    shape: guide.Shape = "few-strong"
    goal: guide.Goal = "total"
    scale: Scale = "p"


ANSWERS = Stored("guide", Answers())
_SCALES = {"p": "p-values or statistics", "e": "e-values"}


def _question(label: str, field: str, options: dict, hint: str) -> None:
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=True,
        wrap=True,
        help=hint,
        **ANSWERS.bind(field),
    )


def ask(scale: Scale | None = None) -> str:
    """Show the questions and the advice, and return the recommended method's name.

    `scale` is the kind of the visitor's values; if it is not known yet, that is asked too.
    """
    answers = ANSWERS.value
    kind = scale or answers.scale
    with st.container(horizontal=True, gap="medium"):
        _question(
            "Can the tests depend on each other?",
            "dependence",
            guide.DEPENDENCES,
            "Tests on the same samples, such as genes or voxels, usually do. If unsure, say yes. "
            "“Only positively” fits one-sided tests of statistics with no negative correlation.",
        )
        _question(
            "What signals do you expect?",
            "shape",
            guide.SHAPES,
            "Answer from earlier studies, not from the results in hand.",
        )
        if scale is None:
            _question("What do you have?", "scale", _SCALES, "z and t statistics become p-values.")
        if guide.goal_matters(answers.dependence, answers.shape, kind):
            _question(
                "What will you ask about?",
                "goal",
                guide.GOALS,
                "How many are real in all, or how many in a short list of top results.",
            )
    advice = guide.advise(answers.dependence, answers.shape, answers.goal, kind)
    text.finding(
        f"Use {advice.method.label}, which is valid under {advice.method.assumption}.",
        f"{advice.reason} Choose the method before you look at the results.",
    )
    return advice.method.name
