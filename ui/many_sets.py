"""Many sets at once: the values of a grouping column, or the sets of a GMT file."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from evalues_core.analysis import answers
from evalues_core.analysis.recipe import Way
from evalues_core.analysis.rules import Group, Listed, Rule
from evalues_core.figures.display import Display
from evalues_core.report import exports
from evalues_core.support.types import Ints
from evalues_core.tables import read_gmt
from ui import controls, share, text, uploads, work
from ui.picker import match_report, pick
from ui.state import controlled, remember
from ui.workspace import Desk


@dataclass(frozen=True)
class Collection:
    bounds: pd.DataFrame
    name: str  # Of the one that is looked at.
    rule: Rule


def _collection(
    desk: Desk,
    display: Display,
    sets: Mapping[str, Ints],
    key: Hashable,
    rule: Callable[[str], Rule],
) -> Collection:
    with work.progress_bar(f"Bounding {len(sets):,} sets…"):
        ranking = partial(answers.sets_table, display.analysis, sets, display.compared)
        bounds = remember("collection", (desk.key, display.key, key), ranking)
    by_proportion = desk.work.recipe.picker.by_proportion
    sorting = controlled("by-proportion", by_proportion, lambda on: pick(desk, by_proportion=on))
    st.toggle("Sort by proportion", **sorting)
    if by_proportion:
        bounds = bounds.sort_values("proportion", ascending=False, kind="stable")
    names, member = bounds.index.tolist(), desk.work.recipe.picker.member
    member = member if member in sets else names[0]
    controls.select("Look at one set", names, member, lambda name: pick(desk, member=name))
    chosen = rule(str(member))
    return Collection(
        bounds, chosen.describe() if isinstance(chosen, Group) else str(member), chosen
    )


def _groups(desk: Desk, display: Display) -> Collection | None:
    analysis, column = display.analysis, desk.work.recipe.picker.group_column
    column = column or remember("grouping", desk.key, analysis.likely_grouping)
    columns = list(analysis.rows.table.frame)
    controls.select("Grouping column", columns, column, lambda name: pick(desk, group_column=name))
    if column is None:
        return None
    sets = remember("groups", (desk.key, column), partial(analysis.groups, column))
    return _collection(desk, display, sets, column, lambda name: Group(column=column, value=name))


def _gene_sets(desk: Desk, display: Display) -> Collection | None:
    own, analysis = desk.work, display.analysis
    uploads.gmt_uploader(own)
    with work.progress_bar("Matching the sets…"):
        gmt, matches = own.files.gmt, analysis.gene_sets
    with st.container(horizontal=True, vertical_alignment="center"):
        if gmt and matches:
            text.aside(f"{gmt.name}: {len(matches.positions):,} sets.")
            st.button("Remove the file", on_click=own.use, args=("gmt", None))
        if (removed := own.removed.get("gmt")) is not None:
            st.button(
                f"Bring back {text.plain(removed.name)}", on_click=own.use, args=("gmt", removed)
            )
    if gmt is None or matches is None:
        return None
    match_report(desk, matches)
    if len(matches.unmatched) == matches.wanted:
        return None

    def rule(name: str) -> Rule:
        lists = remember("gmt", gmt.digest, partial(read_gmt, gmt.data))
        return Listed(column=matches.column, ids=tuple(lists[name]))

    return _collection(desk, display, matches.positions, gmt.digest, rule)


WAYS: dict[Way, Callable[[Desk, Display], Collection | None]] = {
    "groups": _groups,
    "gmt": _gene_sets,
}


def sortable_table(bounds: pd.DataFrame, display: Display, name: str) -> None:
    text.aside(
        f"True discoveries, at least, at {display.analysis.confidence} for all sets at once. "
        "Click a heading to sort."
    )
    frame = exports.sets(bounds, display)
    formats: dict[str, Any] = {
        exports.heading(display, m): display.label(m) for m in display.methods
    }
    formats["set"] = st.column_config.TextColumn(width=250, pinned=True)
    formats["proportion"] = st.column_config.NumberColumn(format="percent")
    st.dataframe(frame, hide_index=True, column_config=formats)
    share.download_table(f"{name} as CSV", name.lower().replace(" ", "_"), lambda: frame)
