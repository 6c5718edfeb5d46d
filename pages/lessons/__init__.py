"""The lessons in order. The menu imports this, so it imports no lesson."""

from importlib import import_module

import streamlit as st

# A lesson's place here is its address, which links rely on: add new ones at the end.
LESSONS = (
    ("cournot", "Cournot’s principle"),
    ("scales", "Two scales of evidence"),
    ("round_trip", "From p to e and back"),
    ("confidence", "Confidence regions"),
    ("merging", "Merging"),
    ("matrix", "Reading a discovery matrix"),
    ("grid_harmonic", "Hommel against grid-harmonic"),
    ("independence", "What independence buys"),
    ("peeking", "Peeking"),
)


def lesson_page(number: int) -> st.Page:
    module, title = LESSONS[number - 1]
    return st.Page(
        lambda: import_module(f"{__name__}.{module}").show(),
        title=f"{number}. {title}",
        url_path=f"lesson-{number}",
    )


def menu() -> list[st.Page]:
    return [lesson_page(number) for number in range(1, len(LESSONS) + 1)]
