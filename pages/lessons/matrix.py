"""Lesson 6: true and false discoveries, and the set of nulls behind each cell."""

from typing import Self

import numpy as np
import streamlit as st
from pydantic import Field, model_validator

from evalues_core.analysis import Analysis, Recipe
from evalues_core.figures.colours import JEFFREYS, stated
from evalues_core.figures.display import Display
from evalues_core.figures.lessons.matrix import numbered_matrix
from evalues_core.figures.tables import table
from evalues_core.figures.view import View
from evalues_core.inference import claims
from evalues_core.inference.hypotheses import Hypotheses
from evalues_core.inference.methods import get_method
from evalues_core.support.settings import Settings
from evalues_core.teaching.merging import TypedValue, least_favourable, mean_written_out
from evalues_core.teaching.numbers import short
from pages.lessons import frame
from ui import text
from ui.chart import Event, chart
from ui.state import Stored

SIZE, ALPHA, METHOD = 8, 0.1, get_method("u1")


class Controls(Settings):
    e: tuple[TypedValue, ...] = Field(
        default=(900.0, 250.0, 60.0, 45.0, 38.0, 2.0, 1.0, 0.2), min_length=SIZE, max_length=SIZE
    )
    row: int = Field(default=4, ge=1, le=SIZE)
    column: int = Field(default=2, ge=0)

    @model_validator(mode="after")
    def _is_a_cell(self) -> Self:
        if self.column >= self.row:
            raise ValueError("a cell's column must be less than its row")
        return self


STORE = Stored("matrix", Controls())


def _select(event: Event) -> None:
    if "row" in event:
        STORE.update(row=event["row"], column=event["column"])


def _explain(e: tuple[float, ...], r: int, j: int) -> None:
    worst = least_favourable(e, METHOD.name, r, j)
    names = ", ".join(frame.LETTERS[k] for k in worst.nulls)
    text.finding(
        f"“At least {j + 1} of the top {r} {'are' if j else 'is'} true” has "
        f"{stated(worst.value, 'e')}: {JEFFREYS.band(worst.value, 'e').words}.",
        f"A sceptic allows at most {j} true among them, and picks the nulls with the lowest mean: "
        f"{names}. That mean is {mean_written_out([e[k] for k in worst.nulls])}.",
    )
    rows = [
        ["e-value", *(short(e[k]) for k in worst.order)],
        [f"Top {r}", *("✓" if rank < r else "" for rank in range(SIZE))],
        ["Nulls", *("●" if k in worst.nulls else "" for k in worst.order)],
    ]
    caption = f"The least favourable set (the mean is valid under {METHOD.assumption})"
    st.html(table(caption, ["", *(frame.LETTERS[k] for k in worst.order)], rows))


def show() -> None:
    picture, result = frame.start(
        6,
        STORE,
        "Call the top r results discoveries. A discovery is false if its null holds, and "
        "true if not. Click a cell: it rates the claim “more than j are true”.",
        coloured=True,
    )
    e, r, j = STORE.value.e, STORE.value.row, STORE.value.column
    typed = Hypotheses(name="", scale="e", values=np.array(e), hypotheses=SIZE, conversion="")
    analysis = Analysis(typed, Recipe(method=METHOD.name, alpha=ALPHA))
    with picture:
        view = View(methods=(), row=r, column=j, palette=frame.COLOURS.value.palette)
        chart(numbered_matrix(Display(analysis, view)), "small-matrix", _select)
    with result:
        _explain(e, r, j)
        bound = int(analysis.evidence.test(METHOD.name).curve(ALPHA)[r - 1])
        frame.try_this(
            f"How many of the top {r} are true, with {claims.confidence(ALPHA)}?",
            f"Count the cells in row {r} that reach {short(1 / ALPHA)}, left of the blue line. "
            f"{claims.claim(bound, f'the top {r}')} ({claims.guarantee(METHOD, ALPHA)}). "
            "All rows hold at once, so you may choose r after looking.",
        )
    frame.e_value_boxes(STORE)  # Last, so that a phone shows a tap's answer near the picture.
