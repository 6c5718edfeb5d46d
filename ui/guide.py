"""The guide's questions and its advice: on its own page, and beside every headline."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from evalues_core import guide
from evalues_core.analysis import Analysis
from evalues_core.analysis.recipe import Terms
from evalues_core.inference.methods import METHODS, PERMUTATION, Method, get_method
from evalues_core.support.settings import Settings
from evalues_core.support.types import Scale
from ui import controls, text
from ui.state import Stored, controlled


class Answers(Settings):
    """Until a visitor says otherwise, nothing is assumed about dependence."""

    dependence: guide.Dependence = "any"
    shape: guide.Shape = "few-strong"
    goal: guide.Goal = "total"
    scale: Scale = "p"

    @property
    def advice(self) -> guide.Advice:
        return guide.advise(self.dependence, self.shape, self.goal, self.scale)

    @property
    def method(self) -> str | None:
        """As an analysis stores it: with nothing assumed, its own default."""
        return None if self.dependence == "any" else self.advice.method.name


ANSWERS = Stored("guide", Answers())
SIMULATION_TERMS = Stored("simulation-terms", Terms())
_SCALES = {"p": "p-values or statistics", "e": "e-values"}


def questions(answers: Answers, on_change: Callable[[Answers], None], *, everything: bool) -> None:
    """Unless `everything` is asked, the kind of values is known, and only what matters is."""

    def ask(label: str, field: str, options: dict[Any, str], hint: str) -> None:
        def change(value: str) -> None:
            on_change(answers.changed(**{field: value}))

        st.segmented_control(
            label,
            list(options),
            format_func=options.__getitem__,
            required=True,
            wrap=True,
            help=hint,
            **controlled(f"guide-{field}", getattr(answers, field), change),
        )

    ask(
        "Can the tests depend on each other?",
        "dependence",
        guide.DEPENDENCES,
        "Tests on the same samples, such as genes or voxels, usually do. If unsure, say yes. "
        "“Only positively” fits one-sided tests of statistics with no negative correlation.",
    )
    if everything or answers.dependence == "none":
        hint = "Answer from earlier studies, not from the results in hand."
        ask("What signals do you expect?", "shape", guide.SHAPES, hint)
    if everything:
        ask("What do you have?", "scale", _SCALES, "z and t statistics become p-values.")
    if guide.goal_matters(answers.dependence, answers.shape, answers.scale):
        hint = "How many are real in all, or how many in a short list of top results."
        ask("What will you ask about?", "goal", guide.GOALS, hint)


def _method_menu(analysis: Analysis, terms: Stored[Any], compared: list[Method]) -> None:
    def answered(answers: Answers) -> None:
        ANSWERS.set(answers)
        terms.update(method=answers.method)

    answers, method = ANSWERS.value.changed(scale=analysis.results.scale), analysis.method
    if answers.advice.method != method:
        answers = answers.changed(dependence=guide.needs(method))
    if analysis.recipe.signed:
        text.aside("The two directions of one effect depend on each other, so nothing is assumed.")
    elif not any(map(analysis.offers, METHODS.keys() - {method.name})):
        text.aside(f"Only {method.label} keeps its guarantee when you may stop at any look.")
    elif analysis.evidence.default == PERMUTATION:
        text.aside("Relabelling the samples measures their dependence, so there is none to assume.")
    else:
        questions(answers, answered, everything=False)
    names = [analysis.evidence.default.name, *METHODS, *(m.name for m in (method, *compared))]
    labels = {name: get_method(name).label for name in names if analysis.offers(name)}
    controls.select("Method", labels, method.name, lambda name: terms.update(method=name))
    text.aside(
        f"{method.label} is valid under {method.assumption}. Every bound, the report and its code "
        "follow this choice. Make it from what you know of the study, never from the results."
    )


def method_button(analysis: Analysis, terms: Stored[Any], compared: list[Method]) -> None:
    """Beside the headline: what is assumed of the dependence, which decides the one method."""
    if (menu := st.popover("Dependence", key="method", on_change="rerun")).open:
        with menu:
            _method_menu(analysis, terms, compared)
