"""What stands between a table and its bounds, and the answers that cost one click."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from evalues_core.tables import Question
from ui import text
from ui.state import attempt
from ui.workspace import Desk


def ask(desk: Desk, error: ValueError, answer: Callable[[Mapping[str, Any]], None]) -> None:
    asks = isinstance(error, Question)
    text.finding("One question before any bound" if asks else "No bound yet", desk.work.name)
    text.problem(error)
    if isinstance(error, Question) and error.answers:
        with st.container(horizontal=True):
            for words, changes in error.answers.items():
                st.button(text.plain(words), on_click=attempt(answer), args=(changes,))
    # Either can be the cause, and their own controls are only drawn beside results.
    if desk.work.recipe.signed and not asks:
        st.button("Do not certify the sign", on_click=lambda: desk.recipe.update(signed=False))
    if desk.work.files.annotation and not asks:
        st.button("Remove the annotation", on_click=desk.work.use, args=("annotation", None))
