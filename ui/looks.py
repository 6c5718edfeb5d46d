"""Repeated looks: which columns describe them, and the discovery matrix as time goes by."""

import streamlit as st
from pandas import Index

from evalues_core.figures.display import Display
from evalues_core.figures.several import look_heatmap
from evalues_core.figures.view import Viewport
from evalues_core.several import Several
from evalues_core.tables import Table
from ui import controls, text
from ui.chart import chart
from ui.state import attempt, controlled, remember
from ui.workspace import Desk

_TICK = 0.4  # Seconds.
_MOST_FRAMES = 40
_LABELS = {
    "look": "Column of looks",
    "size": "Sample size so far",
    "by": "Column of contrasts",
}


def column_control(desk: Desk, table: Table, option: str, place: str) -> None:
    """Nothing, unless the option is one that names a column of a long table."""
    if option in _LABELS:
        value = getattr(desk.work.recipe.several or Several(), option)
        change = attempt(
            lambda name: desk.recipe.set(desk.work.recipe.with_options({option: name}))
        )
        controls.select(_LABELS[option], list(table.frame), value, change, key=f"{place}-{option}")


class _Player:
    def __init__(self, looks: int) -> None:
        self.last = self.look = looks - 1
        self.playing = False

    def move(self, look: int) -> None:
        self.look, self.playing = look, False

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.look == self.last:
            self.look = -1

    def advance(self) -> None:
        if self.playing:
            stride = 1 if self.look < 0 else 1 + self.last // _MOST_FRAMES
            self.look = min(self.look + stride, self.last)
            self.playing = self.look < self.last
        self.look = max(self.look, 0)


def _frame(
    display: Display, window: Viewport, looks: Index, player: _Player, ticking: bool
) -> None:
    if ticking:
        player.advance()
    if player.playing != ticking:
        st.rerun()  # Only a run of the whole page starts or stops the timer.
    chart(look_heatmap(display, player.look, window), "matrix-at-a-look")
    names = looks.astype("str")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Pause" if ticking else "Play", on_click=player.toggle)
        st.slider(
            "Look",
            1,
            len(looks),
            **controlled("look", player.look + 1, lambda number: player.move(number - 1)),
        )
    text.aside(
        f"The discovery matrix at “{names[player.look]}” alone, coloured as the one further down. "
        "Every other bound is the best of all looks."
    )


def player(desk: Desk, display: Display, looks: Index) -> None:
    """In a fragment, so that its slider redraws nothing else."""
    if len(looks) > 1:
        state = remember("player", desk.key, lambda: _Player(len(looks)))
        draw = st.fragment(_frame, run_every=_TICK if state.playing else None)
        draw(display, display.viewport(), looks, state, state.playing)
