"""Which set, axis or collection of sets a figure shows when it is not told."""

from evalues_core import tables
from evalues_core.analysis import Analysis, answers
from evalues_core.analysis.rules import Listed, NamedSet, Rule, Top
from evalues_core.support.phrases import listed, quoted
from evalues_core.support.types import Ints

Chosen = NamedSet | Rule | Ints | None


def usual_effect(analysis: Analysis) -> str | None:
    chosen = analysis.recipe.picker.effect
    return chosen if chosen in analysis.numeric_columns else analysis.rows.effect_column


def hits(analysis: Analysis) -> Rule:
    """The user's outline or thresholds, or else the usual ones."""
    picker = analysis.recipe.picker
    outline = picker.outline if picker.way == "volcano" else None
    rule = outline or picker.thresholds or answers.usual_thresholds(analysis)
    try:
        if rule:
            rule.positions(analysis)
            return rule
    except ValueError:  # It was set on a column that is gone.
        pass
    return Top(size=min(picker.top, analysis.evidence.listed))


def set_named(analysis: Analysis, name: str) -> NamedSet:
    """One of its kept sets, or of its gene sets."""
    kept = {named.name: named for named in analysis.recipe.sets}
    if name in kept:
        return kept[name]
    gmt, matches = analysis.files and analysis.files.gmt, analysis.gene_sets
    lists = tables.read_gmt(gmt.content) if gmt else {}
    if matches is None or name not in lists:
        known = listed([*kept, *lists], 5) or "none"
        raise ValueError(f"There is no set {quoted(name)}. The sets are: {known}.")
    return NamedSet(name=name[:200], rule=Listed(column=matches.column, ids=tuple(lists[name])))


def many_sets(analysis: Analysis) -> dict[str, Ints]:
    """The groups being looked at, or else the gene sets, or else the kept sets."""
    picker = analysis.recipe.picker
    if picker.way == "groups" and (column := picker.group_column or analysis.likely_grouping()):
        return analysis.groups(column)
    if matches := analysis.gene_sets:
        if len(matches.unmatched) == matches.wanted:
            raise ValueError(matches.summary)
        return matches.positions
    if not analysis.recipe.sets:
        raise ValueError("There are no sets to draw. Give a GMT file of gene sets, or keep a set.")
    return {kept.name: kept.rule.positions(analysis) for kept in analysis.recipe.sets}
