"""Text that stays text. Streamlit's own elements would render Markdown and fetch its images."""

import streamlit as st
from markupsafe import Markup

from evalues_core.support.settings import explain


def finding(sentence: str, terms: str = "") -> None:
    """A result in a large sentence, with its level and assumption beneath."""
    st.html(
        Markup('<p class="ev-finding">{}</p><p class="ev-terms">{}</p>').format(sentence, terms)
    )


def aside(text: str) -> None:
    st.html(Markup('<p class="ev-terms">{}</p>').format(text))


def note(text: str) -> None:
    st.html(Markup('<p class="ev-note">{}</p>').format(text))


def problem(cause: str | ValueError) -> None:
    text = cause if isinstance(cause, str) else explain(cause)
    st.html(Markup('<p class="ev-note" role="alert">{}</p>').format(text))
