"""The dashboard: `evalues app`, or `streamlit run app.py` in a checkout."""

from importlib import import_module

import streamlit as st

from pages import lessons
from ui import frame, server


def page(module: str, title: str, path: str, *, default: bool = False) -> st.Page:
    """Each page is imported on its first visit, so the home page starts without the others."""
    return st.Page(
        lambda: import_module(f"pages.{module}").show(), title=title, url_path=path, default=default
    )


def main() -> None:
    current = st.navigation(
        {
            "": [
                page("simulate", "Simulate", "simulate", default=True),
                page("data", "Your data", "data"),
                page("sets", "Sets", "sets"),
                page("samples", "Raw samples", "samples"),
                page("lab", "Lab", "lab"),
                page("guide", "Which method?", "guide"),
            ],
            "Lessons": lessons.menu(),
        },
        position="top",
    )
    about_tables = current.url_path in ("data", "sets", "samples", "guide")
    frame.show(current.title, current.url_path, current.run, about_tables=about_tables)


# As an App, a deep link to a cold server comes through main() instead of running a file in pages/.
app = st.App(main, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)
