"""A page without a browser, by Streamlit's AppTest."""

import html
import re

from streamlit.testing.v1 import AppTest

from evalues_core.workspace.tabs import Tab
from evalues_core.workspace.workspace import Workspace


def _script(name):
    from importlib import import_module

    import streamlit as st

    st.session_state["page"] = name
    import_module(f"pages.{name}").show()


def tab_with(saved=None, **settings):
    tab = Tab(None, settings=settings, workspace=Workspace())
    if saved:
        tab.workspace.open(saved)
    return tab


def page(name, tab, **state):
    app = AppTest.from_function(_script, args=(name,), default_timeout=120)
    for key, value in (state | {"tab": tab}).items():
        app.session_state[key] = value
    return run(app)


def run(app):
    app = app.run()
    assert not app.exception, app.exception[0].value
    return app


def markup(app):
    return "".join(element.proto.body for element in app.get("html"))


def words(app):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup(app))).split())


def widget(elements, label):
    return [element for element in elements if element.label == label][-1]
