"""What people want first of their own table: their hits on the volcano, and their sets."""

from contextlib import suppress
from functools import partial

import streamlit as st

from evalues_core.analysis import Analysis, answers
from evalues_core.analysis.recipe import Picker, Way
from evalues_core.figures.choosing import hits
from evalues_core.figures.display import Display
from evalues_core.figures.tables import table
from evalues_core.inference import claims
from ui import text, volcano, work, workspace
from ui.kept_sets import positions_of
from ui.picker import pick
from ui.state import go, pressed, remember
from ui.workspace import Desk

_SETS = 5


def _own_sets(analysis: Analysis) -> list[list[object]]:
    sets = dict(matches.positions) if (matches := analysis.gene_sets) else {}
    ranked = [analysis.ranked({name: rows for name, rows in sets.items() if len(rows)})]
    for kept in reversed(analysis.recipe.sets):
        with suppress(ValueError):  # The Sets page says why it does not apply.
            ranked.insert(0, analysis.ranked({kept.name: kept.rule.positions(analysis)}))
    rows = [row for frame in ranked for row in frame[["size", "bound"]].itertuples()][:_SETS]
    return [[name, size, bound, claims.proportion(bound, size)] for name, size, bound in rows]


def _to_sets(desk: Desk, label: str, way: Way | None = None) -> None:
    if pressed(label):
        workspace.current().choose(desk.work.name)
        pick(desk, way=way or desk.work.recipe.picker.way)
        go("sets")


def show(desk: Desk, display: Display) -> None:
    analysis, recipe, key = display.analysis, desk.work.recipe, (desk.key, display.key)
    rule = remember("hits-rule", (desk.key, recipe.picker), partial(hits, analysis))
    positions = positions_of(desk, display, "hits", rule)
    picture, words = st.columns([3, 2], gap="medium")
    with picture:
        volcano.show(desk, analysis, rule, positions)
    with words, work.progress_bar("Bounding the sets…"):
        sentences = remember(
            "overview",
            (key, rule),
            lambda: (
                analysis.finding(positions, "colour"),
                f"They are {'those with ' * (rule.kind == 'thresholds')}{rule.describe()}. "
                f"{answers.direction_sentence(analysis, positions)}",
            ),
        )
        text.answer(*sentences)
        # The link stands beside the hits, so it opens on them unless a set is being chosen.
        fresh = recipe.picker == Picker() and rule.kind == "thresholds"
        _to_sets(desk, "Choose a set from this table →", "thresholds" if fresh else None)
        fdr = recipe.picker.fdr
        listing = remember("fdr", (desk.key, fdr), partial(answers.list_sentence, analysis, fdr))
        text.answer("Which ones?", listing)
        if not listing.startswith("None"):
            _to_sets(desk, "List them →", "fdr")
    with picture, work.progress_bar("Bounding your sets…"):
        own = key, recipe.sets, desk.work.files.gmt
        if rows := remember("own-sets", own, partial(_own_sets, analysis)):
            header = ["Set", "Size", "At least", "Proportion"]
            st.html(table(f"True discoveries in your sets, at {analysis.confidence}", header, rows))
