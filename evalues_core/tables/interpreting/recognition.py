"""Choosing the column of values and its kind, or asking when the table does not settle them."""

import re

import numpy as np

from evalues_core.support.phrases import listed, quoted
from evalues_core.support.types import Floats
from evalues_core.tables import names
from evalues_core.tables.choices import Choices, KindName, Question
from evalues_core.tables.interpreting.kinds import LOGARITHMS
from evalues_core.tables.interpreting.misplaced import refuse_samples
from evalues_core.tables.interpreting.values import (
    SLACK,
    all_fractions,
    possible_kinds,
    present_values,
    some_values,
)
from evalues_core.tables.reading.columns import value_columns
from evalues_core.tables.table import Table, require_column

# A statistic is used only when the table holds nothing already computed from it.
_PREFERENCE: list[set[str]] = [{"p", "e"}, {*LOGARITHMS, "loge"}, {"z", "t"}]
_NOT_EVIDENCE = re.compile(
    r"\b(chr|chrom|chromosome|pos|genpos|position|bp|cm|start|end|n|df|dof|size|count|rank|length"
    r"|se|sd|sem|std|stderr|error|lfcse|mean|basemean|ci|lower|upper|maf|eaf|af|info|pct|r2?|rho"
    r"|cor|corr|correlation|auc|eta|power|beta|estimate|effect|coef|d|es|impact|percent|prop)\b"
    r"|freq|frq|ratio|squared|allele"
)


def has_other_meaning(table: Table, name: str) -> bool:
    """Whether the columns around an E or a z show that it is something else."""
    return (
        names.find(table.frame, *names.OTHER_MEANINGS.get(names.kind_of(name) or "", ()))
        is not None
    )


def _named_kind(table: Table, name: str) -> KindName | None:
    """The kind that a name announces, where the numbers bear it out."""
    kind = names.kind_of(name)
    if kind is None:
        # SPSS's 'Sig.' is elsewhere a flag for significant rows.
        is_sig = names.key(name) in ("sig", "significance")
        return "p" if is_sig and all_fractions(table, name) else None
    if has_other_meaning(table, name):
        return None
    values = some_values(table, name)
    if kind == "e" and not _could_be_e_values(values):
        return None
    if kind in LOGARITHMS and (values < -SLACK).any() and not (values > SLACK).any():
        return "log10p" if kind == "neglog10p" else "lnp"
    # Samples may be called P1 and P2.
    is_sample = re.fullmatch(r"p\d+", names.key(name)) and (values > 1 + SLACK).any()
    return None if is_sample else kind


def _could_be_e_values(values: Floats) -> bool:
    """A sequence search's E-values are mostly tiny, and a sensitivity analysis's start at 1."""
    if not len(values) or not values.min() < 1 < values.max():
        return False
    return bool(np.median(values) > (1e-6 if values.max() > 10 else 0.05))


def _may_be_p(table: Table, name: str) -> bool:
    """Whether a column whose name announces no kind could still hold p-values."""
    if names.kind_of(name) or names.is_adjusted(name) or names.is_side_test(name):
        return False
    if names.is_logarithm(name):
        return names.mentions_p(name)
    known = _NOT_EVIDENCE.search(names.words(name)) or names.effect_column([name])
    return (names.mentions_p(name) or not known) and all_fractions(table, name)


def choose_column(table: Table, choices: Choices) -> str:
    """The column of evidence."""
    if choices.column is not None:
        return require_column(table, choices.column, "column")
    columns = [name for name in value_columns(table) if name != choices.id_column]
    if not columns:
        refuse_samples(table)
        raise Question(
            f"No column holds numbers; the columns are {listed(list(table.frame))}. "
            "Give a table with a column of p-values, e-values or test statistics.",
            "column",
            table.frame,
        )
    if _are_samples(table, columns):
        refuse_samples(table)
    main = [name for name in columns if not names.is_side_test(name)]
    kinds = {name: _named_kind(table, name) for name in main}
    if choices.kind == "e":
        kinds |= {name: "e" for name in main if names.kind_of(name) == "e"}
    wanted = _PREFERENCE[1] - {"loge"} if choices.kind in LOGARITHMS else {str(choices.kind)}
    for tier in [wanted] if choices.kind else _PREFERENCE:
        if best := [name for name in main if kinds[name] in tier]:
            return _only(table, best, kinds)
    named = [name for name in main if names.kind_of(name) not in (None, "p")]
    likely = [name for name in main if _may_be_p(table, name)]
    # These lead to a question about the kind, so nothing is assumed yet.
    unsure = [name for name in named if names.kind_of(name) == "e"]
    unsure += [name for name in likely if names.is_logarithm(name)]
    if len(unsure) == 1 and not (choices.kind and choices.kind not in LOGARITHMS):
        return unsure[0]
    alone = len(columns) == len(main) == 1 and not names.is_adjusted(main[0])
    if alone and (choices.kind or not table.has_header or named):
        return main[0]
    if not (named or likely or any(map(names.is_adjusted, columns))):
        refuse_samples(table)
    raise _which_column(columns, sorted(likely, key=lambda c: not names.mentions_p(c)) + named)


def _are_samples(table: Table, columns: list[str]) -> bool:
    """Whether a matrix's samples only seem to be results: one is called T, or all are fractions."""
    if len(columns) < 6 or any(names.mentions_p(c) or names.is_adjusted(c) for c in columns):
        return False
    if named := list(filter(names.kind_of, columns)):
        return all(len(name) == 1 and (some_values(table, name) >= 0).all() for name in named)
    return all(name[-1].isdigit() for name in columns)


def _only(table: Table, best: list[str], kinds: dict[str, KindName | None]) -> str:
    """The one column among the best named, unless another could be the test of interest."""
    if len(best) > 1:
        best = [name for name in best if some_values(table, name).any()] or best
    labelled = not (names.plain_kind(best[0]) or names.is_contrast(best[0]))
    if len(best) == 1 and kinds[best[0]] == "p" and labelled:
        # A label such as 'xyz_pvalue' may be a side test's, beside a main one of unknown name.
        best += [
            name
            for name, kind in kinds.items()
            if (kind in LOGARITHMS and names.plain_kind(name))
            or (name not in best and not names.is_logarithm(name) and _may_be_p(table, name))
        ]
    if len(best) > 1:
        message = f"Several columns could be used: {listed(best)}. Choose one."
        raise Question(message, "column", best)
    return best[0]


def _which_column(columns: list[str], likely: list[str]) -> Question:
    adjusted = [name for name in columns if names.is_adjusted(name)]
    sides = [name for name in columns if names.is_side_test(name) and names.mentions_p(name)]
    if likely:
        message = "No column is named like a p-value or an e-value. Choose one, such as "
        message += f"{listed(likely)}."
    elif adjusted:
        message = (
            f"The only p-values here are already adjusted ({listed(adjusted)}), and the bounds "
            "need unadjusted ones. Add those to the table, or choose a column yourself."
        )
    elif sides:
        message = (
            f"The only p-values here look like those of a side test ({listed(sides)}). "
            "Add those of the test of interest, or choose a column yourself."
        )
    else:
        message = (
            "No column is named like a p-value or an e-value, or looks like one. "
            "Choose the column that holds them, or a test statistic."
        )
    others = [name for name in columns if not _NOT_EVIDENCE.search(names.words(name))]
    return Question(message, "column", likely or adjusted or sides or others)


def choose_kind(table: Table, column: str, choices: Choices) -> KindName:
    """What the column holds: by its name, or p-values if nothing else is plausible."""
    if choices.kind == "bf" and names.key(column).endswith("01"):
        raise Question(
            f"{quoted(column)} measures evidence for the null. Choose its reciprocal, BF10.",
            "column",
            [name for name in value_columns(table) if name != column],
        )
    if choices.kind is not None:
        return choices.kind
    kind = _named_kind(table, column)
    if kind == "bf":
        raise Question(
            f"{quoted(column)} holds Bayes factors, which are e-values only when the null "
            "hypothesis is simple. Is it?",
            "kind",
            ["bf"],
            {"The null hypothesis is simple": {"kind": "bf"}},
        )
    if kind is not None:
        return kind
    if names.kind_of(column) == "e":
        raise Question(
            f"Does {quoted(column)} hold e-values, whose mean under the null is at most 1 and "
            "which are evidence when large? The E-values of BLAST, eggNOG or a "
            "sensitivity analysis are something else and give no bound: use p-values instead.",
            "kind",
            ["e"],
            {"They are e-values: large is evidence": {"kind": "e"}},
        )
    values = present_values(table, column)
    fractions = len(values) and values.min() >= -SLACK and values.max() <= 1 + SLACK
    if fractions and not (names.is_logarithm(column) or names.kind_of(column)):
        return "p"
    raise _which_kind(column, values)


def _which_kind(column: str, values: Floats) -> Question:
    possible = possible_kinds(values)
    bases = [name for name in possible if name in LOGARITHMS][:2]
    if bases and names.is_logarithm(column) and names.mentions_p(column):
        if re.search(r"log ?2", names.words(column)):
            message = f"{quoted(column)} holds logarithms to base 2. Give the p-values instead."
            return Question(message, "column")
        ten, natural = ("neglog10p", "neglnp") if "neglnp" in possible else ("log10p", "lnp")
        return Question(
            f"{quoted(column)} holds logarithms of p-values. To which base?",
            "kind",
            [ten, natural],
            {"Base 10": {"kind": ten}, "Natural logarithms": {"kind": natural}},
        )
    return Question(
        f"The name and numbers of {quoted(column)} do not show what it holds. "
        f"Choose the kind: {', '.join(possible)}.",
        "kind",
        possible,
    )
