"""Lesson 7: the calibrators of Hommel and grid-harmonic merging, and the cells gained."""

import streamlit as st
from pydantic import Field

from evalues_core.analysis import Analysis, Recipe
from evalues_core.figures.lessons.calibrators import shares
from evalues_core.figures.lessons.matrix import large_matrix
from evalues_core.figures.panels import difference
from evalues_core.figures.view import Viewport
from evalues_core.inference.methods import get_method
from evalues_core.simulation.model import Simulation
from evalues_core.support.settings import Settings
from evalues_core.teaching.numbers import percent
from evalues_core.teaching.shares import hommel_area
from pages.lessons import frame
from ui import text
from ui.chart import Event, chart
from ui.state import Stored, remember

SET_SIZE, NAMES, TOY = 6, ("hommel", "grid-harmonic"), Simulation()
CORNER = Viewport(last_row=100, last_column=79)


class Controls(Settings):
    alpha: frame.Level = 0.05
    block: int = Field(default=2, ge=1, le=SET_SIZE)
    zoom: Viewport | None = None


STORE = Stored("grid-harmonic", Controls())


def _zoom(event: Event) -> None:
    if "zoom" in event:
        STORE.update(zoom=event["zoom"])


def show() -> None:
    picture, result = frame.start(
        7,
        STORE,
        "Small p-values earn shares, and a total of 1 rejects the set. "
        "Hommel pays from one block at a time, grid-harmonic from the whole staircase.",
    )
    alpha, zoom = STORE.value.alpha, STORE.value.zoom
    toy = remember("lesson-toy", TOY, lambda: Analysis(TOY.hypotheses(), Recipe()))
    toy = toy.having(recipe=Recipe(alpha=alpha))
    panel, cells = difference(toy, NAMES)
    with picture:
        window = (zoom and zoom.within(TOY.size)) or CORNER
        chart(large_matrix(panel, TOY.size, window), "cells-gained", _zoom)
        frame.level_slider(STORE)
    with result:
        old, new = (toy.count(method=get_method(name)) for name in NAMES)
        text.finding(
            f"Of {TOY.size} simulated results, Hommel certifies {old} and grid-harmonic {new}.",
            cells,
        )
        left, right = st.columns([7, 3], vertical_alignment="center")
        with left:
            chart(shares(SET_SIZE, alpha, STORE.value.block), "calibrators")
        right.slider("Hommel’s block k", 1, SET_SIZE, **STORE.bind("block"))
        frame.try_this(
            "Find a cell that only Hommel certifies.",
            "There is none, at any level. Every block fits under the staircase and covers just "
            f"{percent(hommel_area(SET_SIZE))} of it here, so each p-value earns at least as much "
            "from grid-harmonic. The gain needs no extra assumption.",
        )
