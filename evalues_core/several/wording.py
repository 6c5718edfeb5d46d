"""What each way of combining claims and assumes, the same on pages and in the terminal."""

from dataclasses import dataclass

from evalues_core.support.phrases import counted
from evalues_core.support.types import Floats
from evalues_core.tables.choices import Question


@dataclass(frozen=True)
class Rule:
    answer: str  # To the question of what the user wants to know.
    claim: str
    premise: str = ""  # Completes "if …".


_ANY = "A true discovery is a feature that is real in at least one of them."
RULES = {
    "pooled": Rule(
        "Real in any study, with separate samples and a number of studies fixed in advance",
        _ANY,
        "the studies share no samples and their number was fixed in advance",
    ),
    "continued": Rule(
        "Real in any study, with separate samples, where earlier results decided whether to go on",
        f"{_ANY} You may add studies, or stop, whenever you like.",
        "each study has fresh samples, and all are here in the order in which they were run",
    ),
    "averaged": Rule(
        "Real in any study, where the studies share samples",
        _ANY,
        "the studies were not chosen by their results",
    ),
    "replicated": Rule(
        "Real in every study", "A true discovery is a feature that is real in every one of them."
    ),
    "family": Rule("Which of all these comparisons are real, each for itself", ""),
}
_FORMULAS = {
    ("pooled", False): "Its p-value is that of Stouffer's z, with {}.",
    ("pooled", True): "Its e-values are multiplied.",
    ("continued", False): "Its z statistics are added up in an e-process, with {}.",
    ("continued", True): "Its e-values are multiplied.",
    ("replicated", False): "It gets its largest p-value, or 1 if its signs differ.",
    ("replicated", True): "It gets its least e-value, or 0 if its signs differ.",
}

STOPPING = "You may stop whenever you like: each bound is the largest that any look so far gave."
FRESH_LOOKS = (
    "each look adds new, independent observations, z is close to normal, and a look is the same "
    "moment for all hypotheses"
)
OWN_E_VALUES = {
    "all": "each hypothesis's e-values are an e-process on all its data so far, such as a running "
    "product, and a look is the same moment for all hypotheses",
    "new": "each look's e-values come from new, independent data, and a look is the same moment "
    "for all hypotheses",
}


def files(names: list[str]) -> str:
    first, *others = dict.fromkeys(names)
    return f"{first} and {counted(len(others), 'more file')}" if others else first


def formula(rule: str, on_e: bool, sizes: Floats) -> str:
    weights = "equal weights" if len(set(sizes)) == 1 else "weights by sample size"
    return _FORMULAS.get((rule, on_e), "Its e-values are averaged, with {}.").format(weights)


def other_rule(message: str, *rules: str) -> Question:
    return Question(message, "combine", rules, {RULES[r].answer: {"combine": r} for r in rules})


def which_rule() -> Question:
    message = "What do you want to know of these tables? Decide before you see the answer."
    return other_rule(message, *RULES)
