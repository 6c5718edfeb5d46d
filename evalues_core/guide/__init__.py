"""Which method to choose, from what is known before the results. See docs/choosing.md."""

from dataclasses import dataclass
from typing import Literal

from evalues_core.inference.methods import Method, get_method
from evalues_core.inference.methods.base import INDEPENDENCE
from evalues_core.support.types import Scale

Dependence = Literal["any", "positive", "none"]
Shape = Literal["few-strong", "many-weak"]
Goal = Literal["total", "small"]

DEPENDENCES: dict[Dependence, str] = {
    "any": "Yes, in any way",
    "positive": "Only positively",
    "none": "No",
}
SHAPES: dict[Shape, str] = {"few-strong": "Few and strong", "many-weak": "Many and weak"}
GOALS: dict[Goal, str] = {"total": "The total", "small": "Small sets"}


@dataclass(frozen=True)
class Advice:
    method: Method
    reason: str


def allows(dependence: Dependence, method: Method) -> bool:
    """Whether the method keeps its promise under this dependence."""
    if dependence == "positive":
        return method.assumption != INDEPENDENCE
    return dependence == "none" or method.any_dependence


def needs(method: Method) -> Dependence:
    """The most dependence under which the method keeps its promise."""
    return next(dependence for dependence in DEPENDENCES if allows(dependence, method))


def _for_p_values(dependence: Dependence, shape: Shape, goal: Goal) -> tuple[str, str]:
    if dependence == "any":
        return "grid-harmonic", (
            "Of the methods that need no assumption, it certified most in the lab for strong and "
            "for weak signals. It is never weaker than Hommel."
        )
    if dependence == "positive":
        return "simes", (
            "It certified more in the lab than the methods that need no assumption. The rest need "
            "independence, and positive correlation can break them."
        )
    if shape == "few-strong":
        return "simes", "A few strong signals stand out singly, which is what it looks for."
    if goal == "small":
        return "simes", (
            "It certifies most in a short list of top results, where Fisher, the best on the "
            "total, certifies next to nothing."
        )
    return "fisher", (
        "It adds up weak evidence, and so certifies by far the most in total. It says little "
        "about small sets, and correlated tests break it badly."
    )


def _for_e_values(dependence: Dependence, shape: Shape, goal: Goal) -> tuple[str, str]:
    if dependence != "none":
        return "u1", (
            "The mean of e-values needs no assumption, and certifies at least as much as Simes "
            "does from p = 1/e. The stronger methods need independence."
        )
    if shape == "few-strong":
        return "u3", "Products of three e-values let a few strong signals support each other."
    if goal == "small":
        return "u4", "Products of four e-values gather weak evidence even within a short list."
    return "betting", "It multiplies many weak e-values, and so certifies most in total."


def advise(
    dependence: Dependence, shape: Shape, goal: Goal = "total", scale: Scale = "p"
) -> Advice:
    """The method to use on values of this `scale`, and why."""
    for answer, answers in ((dependence, DEPENDENCES), (shape, SHAPES), (goal, GOALS)):
        if answer not in answers:
            raise ValueError(f"There is no answer {answer!r}. Choose from {', '.join(answers)}.")
    name, reason = {"p": _for_p_values, "e": _for_e_values}[scale](dependence, shape, goal)
    return Advice(get_method(name), reason)


def goal_matters(dependence: Dependence, shape: Shape, scale: Scale = "p") -> bool:
    return len({advise(dependence, shape, goal, scale).method.name for goal in GOALS}) > 1
