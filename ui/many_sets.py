"""Many sets at once: the values of a grouping column, or the sets of a GMT file."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from evalues_core.analysis import Analysis
from evalues_core.analysis.recipe import Picker, Way
from evalues_core.analysis.rules import Group, Listed, Rule
from evalues_core.figures import wording
from evalues_core.report import exports
from evalues_core.support.types import Ints
from ui import controls, share, text, uploads, work, workspace
from ui.picker import match_report, pick
from ui.state import remember
from ui.workspace import VIEW


@dataclass(frozen=True)
class Collection:
    bounds: pd.DataFrame
    member: str
    rule: Rule


def _collection(
    analysis: Analysis,
    picker: Picker,
    sets: Mapping[str, Ints],
    key: Hashable,
    rule: Callable[[str], Rule],
) -> Collection:
    view = VIEW.value
    with work.progress_bar(f"Bounding {len(sets):,} sets…"):
        key = workspace.key(), key, view.methods, view.alpha
        bounds = remember("collection", key, partial(analysis.ranked_sets, sets, view))
    names = bounds["set"].tolist()
    member = picker.member if picker.member in sets else names[0]
    controls.select("Look at one set", names, member, lambda name: pick(member=name))
    return Collection(bounds, str(member), rule(str(member)))


def _groups(analysis: Analysis, picker: Picker) -> Collection | None:
    columns = list(analysis.results.table.frame)
    column = picker.group_column or remember("grouping", workspace.key(), analysis.likely_grouping)
    controls.select("Grouping column", columns, column, lambda name: pick(group_column=name))
    if column is None:
        return None
    sets = remember("groups", (workspace.key(), column), partial(analysis.groups, column))
    return _collection(
        analysis, picker, sets, column, lambda name: Group(column=column, value=name)
    )


def _gene_sets(analysis: Analysis, picker: Picker) -> Collection | None:
    uploads.gmt_uploader()
    gmt, matches = workspace.files().gmt, workspace.matches(analysis)
    if gmt is None or matches is None:
        return None
    text.aside(f"{gmt.name}: {len(matches.positions):,} sets.")
    match_report(analysis, matches)
    if len(matches.unmatched) == matches.wanted:
        return None

    def rule(name: str) -> Rule:
        ids = tuple(workspace.gene_sets(gmt)[name])
        return Listed(column=analysis.results.choices.id_column, ids=ids)

    return _collection(analysis, picker, matches.positions, gmt.digest, rule)


WAYS: dict[Way, Callable[[Analysis, Picker], Collection | None]] = {
    "groups": _groups,
    "gmt": _gene_sets,
}


def sortable_table(bounds: pd.DataFrame, name: str) -> None:
    view = VIEW.value
    text.aside(
        f"True discoveries, at least, at {wording.confidence(view.alpha)} for all sets at once. "
        "Click a heading to sort."
    )
    frame = exports.sets(bounds, view.chosen, view.alpha)
    formats: dict[str, Any] = {"set": st.column_config.TextColumn(width=250, pinned=True)}
    formats |= {wording.guarantee(m, view.alpha): wording.short_label(m) for m in view.chosen}
    percent = st.column_config.NumberColumn(format="percent")
    formats |= dict.fromkeys(frame.columns[-len(view.chosen) :], percent)
    st.dataframe(frame, hide_index=True, column_config=formats)
    share.download_table(f"{name} as CSV", name.lower().replace(" ", "_"), lambda: frame)
