"""A study's results in plain words, the same on the page and in the terminal."""

import math
from collections.abc import Iterator

from evalues_core.inference.methods.base import ANY
from evalues_core.simulation.study import QUANTITIES, SHORT_LIST
from evalues_core.simulation.study_results import CONFIDENCE, Estimate, Outcome, StudyResults

_VERDICTS = {"kept": "kept", "within error": "kept within Monte Carlo error", "broken": "broken"}


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def _estimate(estimate: Estimate) -> str:
    """The interval is rounded outwards, and only a share of exactly 1 reads as 100%."""
    low, high = math.floor(1000 * estimate.low), math.ceil(1000 * estimate.high)
    value = min(round(1000 * estimate.value), 1000 if estimate.value == 1 else 999)
    return f"{value / 10:.1f}% ({low / 10:.1f}–{high / 10:.1f})"


def _names(outcomes: list[Outcome]) -> str:
    *others, last = dict.fromkeys(outcome.method.label for outcome in outcomes)
    return f"{', '.join(others)} and {last}" if others else last


def headline(results: StudyResults) -> str:
    outcomes, promise = results.outcomes(), percent(1 - results.study.alpha)
    runs = f"In {results.done:,} run{'s' * (results.done > 1)}"
    if results.study.pathway:
        rate = outcomes[0].false_discovery_rate("picked")
        level = percent(results.study.alpha)
        return f"{runs}, a subset of BH’s {level} list was {rate.value:.1%} false on average."
    if results.study.sweep:
        runs += " at each point"
        outcomes += [outcome for _, found in results.swept() for outcome in found]
    if broken := [outcome for outcome in outcomes if outcome.verdict == "broken"]:
        return f"{runs}, {_names(broken)} fell short of the promised {promise} coverage."
    return f"{runs}, no method fell clearly short of the promised {promise} coverage."


def terms(results: StudyResults) -> str:
    sweep = results.study.sweep
    varied = f" The sweep varies the {QUANTITIES[sweep.over].label}." if sweep else ""
    return (
        f"{results.study.describe()}{varied} Coverage is the share of runs in which no top-r bound "
        f"exceeds the truth. Monte Carlo intervals are {percent(CONFIDENCE)}."
    )


def sentence(outcome: Outcome) -> str:
    """Whether the method's assumption holds in this simulation, and whether it kept its promise."""
    holds, broken = outcome.holds, outcome.verdict == "broken"
    needs = "is valid only under" if outcome.samples else "needs"
    text = (
        f"{outcome.method.label} is valid under {outcome.assumption}, "
        f"{'so its assumption holds' if outcome.assumption == ANY else 'which holds'} here"
        if holds
        else f"{outcome.method.label} {needs} {outcome.assumption}, which is false here"
    )
    text += (
        f". It covered {_estimate(outcome.coverage)} of runs: its promise of "
        f"{percent(1 - outcome.alpha)} was {_VERDICTS[outcome.verdict]}"
    )
    if holds and broken:
        return f"{text}. Chance alone does that in under 1 study in 200, so try another seed."
    return f"{text}." if holds or broken else f"{text}, with no guarantee behind it."


def sweep_sentence(results: StudyResults) -> str:
    """Where along the sweep a promise was broken."""
    places: dict[str, list[str]] = {}
    for value, outcomes in results.swept():
        for outcome in outcomes:
            if outcome.verdict == "broken":
                luck = " (by chance, as its assumption holds)" if outcome.holds else ""
                places.setdefault(outcome.method.label, []).append(f"{value:g}{luck}")
    if not places:
        return "At no point of the sweep is a method clearly short of its promise."
    listed = "; ".join(f"{label} at {', '.join(values)}" for label, values in places.items())
    return f"Clearly short of the promise along the sweep: {listed}."


def subset_sentences(results: StudyResults) -> Iterator[str]:
    """What BH promises, what the habit takes it to promise, and the bounds on the same subset."""
    study, outcomes = results.study, results.outcomes()
    first, level = outcomes[0], percent(study.alpha)
    listed, picked = first.false_discovery_rate("listed"), first.false_discovery_rate("picked")
    members = len(study.pathway.members(study.simulation)) if study.pathway else 0
    yield (
        f"BH promises that on average at most {level} of its whole list is false, under "
        f"independence or positive dependence. It was {_estimate(listed)}: "
        f"{_VERDICTS[listed.at_most(study.alpha)]}."
    )
    yield (
        f"The habit is to keep the discoveries in one pathway, here of {members:,} "
        f"hypotheses, and still quote {level}. Of those, {_estimate(picked)} were false: "
        f"that claim, which BH never made, was {_VERDICTS[picked.at_most(study.alpha)]}."
    )
    yield (
        f"Closed testing promises {percent(1 - study.alpha)} for any subset. This one held "
        f"{first.mean('picked'):.1f} hypotheses on average, {first.mean('picked_true'):.1f} real."
    )


def subset_table(results: StudyResults) -> list[list[str]]:
    """The bounds on the subset. The first row is the header."""
    return [["Method", "Valid under", "Bound held on the subset", "Mean bound"]] + [
        [
            o.method.label,
            o.assumption,
            _estimate(o.picked_coverage),
            f"{o.mean('picked_bound'):.1f}",
        ]
        for o in results.outcomes()
    ]


def outcome_table(outcomes: list[Outcome]) -> list[list[str]]:
    """The first row is the header."""
    header = ["Method", "Assumption", "Coverage", "Promise", "Mean bound", f"In top {SHORT_LIST}"]
    return [header] + [
        [
            o.method.label,
            "holds" if o.holds else "false",
            _estimate(o.coverage),
            o.verdict,
            f"{o.mean('bound'):.1f}",
            f"{o.mean('top_bound'):.1f}",
        ]
        for o in outcomes
    ]


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def report(results: StudyResults) -> str:
    """The whole study as plain text."""
    outcomes, sweep = results.outcomes(), results.study.sweep
    parts = [f"{headline(results)}\n{terms(results)}", _aligned(outcome_table(outcomes))]
    parts.append("\n".join(map(sentence, outcomes)))
    if results.study.pathway:
        parts += ["\n".join(subset_sentences(results)), _aligned(subset_table(results))]
    if sweep:
        for value, found in results.swept():
            title = f"{QUANTITIES[sweep.over].label.capitalize()}: {value:g}"
            signals = f"{found[0].simulation.false_nulls:,} signals"
            parts.append(f"{title} ({signals})\n{_aligned(outcome_table(found))}")
        parts.append(sweep_sentence(results))
    return "\n\n".join(parts)
