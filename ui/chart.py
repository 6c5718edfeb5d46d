"""The chart component. Unlike st.plotly_chart it keeps the zoom and reports clicked cells."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from evalues_core.figures.base import Figure, to_json, zoomed
from evalues_core.figures.view import View
from ui.state import Stored

Event = dict[str, Any]


@cache
def _script() -> str:
    return Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def chart(figure: Figure, name: str, on_event: Callable[[Event], None] | None = None) -> None:
    """Draw a figure. `name` is unique on the page, and names the file when it is downloaded.

    `on_event` runs before the next rerun. From heatmaps it gets `zoom`, `row` and `column`, or
    `hover`; from a figure marked `selectable`, the `outline` of a box or lasso; from one marked
    `draggable`, the pointer's `x`; from a `zoomed` one, its `ranges` or its `hidden` traces.
    """
    key = f"chart-{name}"

    def changed() -> None:
        if on_event is not None and (event := st.session_state[key].get("event")):
            on_event(event)

    component = st.components.v2.component(
        "evalues_chart", html='<div class="ev-chart"></div>', js=_script(), isolate_styles=False
    )
    # As bytes, the figure is not encoded and searched for data frames a second time.
    component(data=to_json(figure | {"name": name}).encode(), key=key, on_event_change=changed)


def volcano_chart(figure: Figure, store: Stored[View], on_outline: Callable[[Event], None]) -> None:
    """Its zoom is kept in the view, and so in links and exports."""

    def react(event: Event) -> None:
        if "ranges" in event:
            store.update(volcano_zoom=event["ranges"])
        else:
            on_outline(event)

    chart(zoomed(figure, store.value.volcano_zoom), "volcano", react)
