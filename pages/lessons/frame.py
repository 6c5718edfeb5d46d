"""What every lesson shares: its heading, its layout, its question, and some controls."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import streamlit as st
from markupsafe import Markup
from pydantic import Field
from streamlit.delta_generator import DeltaGenerator

from evalues_core.figures.colours import Palette
from evalues_core.support.settings import Settings
from evalues_core.teaching.merging import checked_e_value
from evalues_core.teaching.numbers import percent
from pages.lessons import LESSONS, lesson_page
from ui import links, text
from ui.controls import LEVELS, palette_control
from ui.state import Stored, controlled

Level = Annotated[float, Field(ge=LEVELS[0], le=LEVELS[-1])]

LETTERS = "ABCDEFGH"
_STYLES = f"<style>{Path(__file__).with_name('lesson.css').read_text(encoding='utf-8')}</style>"


class Colours(Settings):
    palette: Palette = "talk"


COLOURS = Stored("lesson-colours", Colours())  # One choice for all lessons.


def start(
    number: int, store: Stored[Any], idea: str, *, coloured: bool = False
) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Draw the top of a lesson. Returns a column for its picture and one for its result.

    A `coloured` lesson shows a scale of evidence, in the palette of `COLOURS`.
    """
    page, stores = lesson_page(number), [store, COLOURS] if coloured else [store]
    links.follow(page.url_path, *stores)
    st.html(_STYLES)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(Markup('<h1 class="ev-title">{}</h1>').format(page.title), width="content")
        st.space("stretch")
        if coloured:
            palette_control(COLOURS)
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            if number > 1:
                st.page_link(lesson_page(number - 1), label="← Previous")
            if number < len(LESSONS):
                st.page_link(lesson_page(number + 1), label="Next →")
            links.share_button(lambda: links.offer(page.url_path, *stores))
    st.html(Markup('<p class="ev-idea">{}</p>').format(idea))
    picture, result = st.columns([3, 2], gap="medium")
    return picture, result


def try_this(question: str, answer: str) -> None:
    st.html(Markup('<p class="ev-note ev-idea"><b>Try this.</b> {}</p>').format(question))
    st.expander("Answer").html(Markup('<p class="ev-answer">{}</p>').format(answer))


def level_slider(store: Stored[Any]) -> None:
    levels = sorted({*LEVELS, store.value.alpha})
    st.select_slider("Level α", levels, format_func=percent, **store.bind("alpha"))


def e_value_boxes(store: Stored[Any]) -> None:
    """For settings with a tuple `e`. A refused entry leaves the old value in its box."""
    refused = f"{store.name}-refused"

    def change(place: int, typed: float | None) -> None:
        values = list(store.value.e)
        try:
            values[place] = checked_e_value(typed)
        except ValueError as error:
            st.session_state[refused] = f"{LETTERS[place]} was not changed. {error}."
        store.update(e=tuple(values))

    with st.container(horizontal=True, gap="xsmall"):
        for place, value in enumerate(store.value.e):
            st.number_input(
                f"e-value {LETTERS[place]}",
                value=None,
                step=1.0,
                format="%g",
                width=84,
                **controlled(f"{store.name}-{place}", value, partial(change, place)),
            )
    if refusal := st.session_state.pop(refused, None):
        text.problem(refusal)
