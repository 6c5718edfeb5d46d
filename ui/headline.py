"""The top of a page of results: the finding, its terms, the method and the Share menu."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from evalues_core.figures.display import Display
from ui import guide, links, text
from ui.state import Stored


def headline(
    display: Display, terms: Stored[Any], sentence: str, more: str, share: Callable[[], None]
) -> None:
    analysis = display.analysis
    with st.container(horizontal=True, key="headline"):
        text.finding(sentence, f"{analysis.terms(display.compared)} {more}")
        guide.method_button(analysis, terms, display.compared)
        links.share_button(share)
