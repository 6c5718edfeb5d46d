"""Text that stays text. Streamlit's own elements would render Markdown and fetch its images."""

import re
from typing import TYPE_CHECKING

import streamlit as st
from markupsafe import Markup

from evalues_core.support.settings import explain

if TYPE_CHECKING:
    from pandas import DataFrame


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


def news(text: str) -> None:
    st.html(Markup('<p class="ev-note ev-news" role="status">{}</p>').format(text))


def plain(text: str) -> str:
    """For a label, which Streamlit reads as Markdown. In a code span, nothing is markup."""
    text = " ".join(text.split())
    if re.fullmatch(r"[^\W_]+((,? |[,-])[^\W_]+)*", text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def answer(sentence: str, terms: str) -> None:
    """A result that stands below the page's main one."""
    st.html(
        Markup('<p><strong>{}</strong> <span class="ev-terms">{}</span></p>').format(
            sentence, terms
        )
    )


def cells(frame: "DataFrame") -> "DataFrame":
    """As text, because the grid rounds small numbers to 0 and breaks on huge ones."""

    def cell(value: object) -> str:
        return f"{value:.10g}".replace("nan", "") if isinstance(value, float) else str(value)

    return frame.astype(object).map(cell)
