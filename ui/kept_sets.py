"""Keeping a set, listing the kept ones, and removing one so that it can be brought back."""

from functools import partial

import streamlit as st

from evalues_core.analysis import answers
from evalues_core.analysis.rules import NamedSet, Rule
from evalues_core.figures import tables
from evalues_core.figures.display import Display
from evalues_core.support.phrases import quoted
from evalues_core.support.types import Ints
from ui import controls, many_sets, share, tab, text, work
from ui.state import attempt, draft, pressed, remember
from ui.workspace import Desk

_LISTED = 1000


def positions_of(desk: Desk, display: Display, slot: str, rule: Rule) -> Ints:
    with work.progress_bar("Choosing…"):
        return remember(f"{slot}-rows", (desk.key, rule), partial(rule.positions, display.analysis))


def summary(desk: Desk, display: Display, slot: str, named: NamedSet, positions: Ints) -> None:
    key = desk.key, display.key, desk.work.view, desk.work.recipe.weight_column, named
    with work.progress_bar("Bounding…"):
        st.html(remember(slot, key, partial(tables.set_table, display, named.name, positions)))


def more_answers(desk: Desk, display: Display, rule: Rule, positions: Ints) -> None:
    analysis, fdr = display.analysis, desk.work.recipe.picker.fdr

    def sentences() -> tuple[str, str]:
        listing = answers.fdr_sentence(analysis, positions, fdr)
        return answers.beside_a_bound(analysis, positions), listing

    with work.progress_bar("Comparing with random sets…"):
        bounds, listing = remember("more", (desk.key, display.key, rule, fdr), sentences)
    text.aside(bounds)
    text.note(listing)


def members(display: Display, name: str, positions: Ints) -> None:
    """`name` tells this list's widgets from the others'."""

    def contents() -> None:
        shown = answers.members(display.analysis, positions, _LISTED)
        text.aside(f"The strongest {len(shown):,} of {len(positions):,}.")
        st.dataframe(text.cells(shown), hide_index=True)
        everything = partial(answers.members, display.analysis, positions)
        share.download_table(f"Members of {name} as CSV", "members", everything)

    controls.folded(f"The members of {name}", contents)


def keep_controls(desk: Desk, current: NamedSet) -> None:
    """The button is read here and not in a callback, which would miss a value typed just before."""
    name, box = draft("set-name")
    st.text_input("Name for this set", max_chars=190, placeholder="Optional", **box)
    if pressed("Keep this set"):

        def keep() -> None:
            kept = desk.work.keep(current.changed(name=name.strip() or current.name))
            tab.current().drafts.pop("set-name", None)
            st.session_state["news"] = f"Kept {quoted(kept)}. It is listed below."

        attempt(keep)()
        st.rerun()


def _kept(desk: Desk, display: Display, index: int, kept: NamedSet) -> Ints | None:
    try:
        positions = positions_of(desk, display, f"set-{index}", kept.rule)
    except ValueError as error:
        text.problem(f"“{kept.name}” does not apply to this table. {error}")
        return None
    summary(desk, display, f"set-{index}", kept, positions)
    members(display, f"kept set {index + 1}", positions)
    return positions


def show(desk: Desk, display: Display) -> None:
    st.subheader("Kept sets", anchor=False)
    usable, own = {}, desk.work
    for index, kept in enumerate(own.listed_sets):
        with st.container(border=True):
            removed = kept.name in own.removed_sets
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                text.aside(
                    f"Removed “{kept.name}”." if removed else f"Rule: {kept.rule.describe()}."
                )
                label, act = ("Undo", own.restore_set) if removed else ("Remove", own.remove_set)
                st.button(label, key=f"{label}-{index}", on_click=attempt(act), args=(kept.name,))
            if not removed and (positions := _kept(desk, display, index, kept)) is not None:
                usable[kept.name] = positions
    if usable:
        key = desk.key, display.key, own.recipe.sets
        bounds = remember(
            "kept", key, partial(answers.sets_table, display.analysis, usable, display.compared)
        )
        many_sets.sortable_table(bounds, display, "Kept sets")
