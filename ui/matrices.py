"""The heatmaps, curves and bounds of one comparison: the same for a simulation and for a file."""

from collections.abc import Hashable
from functools import partial
from hashlib import sha256

import streamlit as st

from evalues_core.figures import panels as paint
from evalues_core.figures import tables, wording
from evalues_core.figures.curves import curves
from evalues_core.figures.heatmaps import heatmaps
from evalues_core.figures.hover import hover_cells
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.methods import METHODS, Method, get_method
from ui import text, work
from ui.chart import Event, chart
from ui.state import Stored, controlled, remember


def _staircases(comparison: Comparison, view: View, method: Method) -> None:
    for alpha in view.levels(method):
        comparison.steps(method, alpha)


def heatmap_chart(
    name: str,
    comparison: Comparison,
    key: Hashable,
    store: Stored[View],
    panels: list[paint.Panel],
    window: Viewport,
) -> None:
    """Heatmaps that zoom, hover and select through `store`. `key` identifies the comparison."""
    view, hovered = store.value, f"{name}-hovered"
    shown = (key, [panel.title for panel in panels], window, view.same_scale, view.alpha)
    token = sha256(repr(shown).encode()).hexdigest()[:16]

    def react(event: Event) -> None:
        st.session_state[hovered] = event.pop("hover", None)
        store.update(**event)

    figure = heatmaps(panels, comparison.hypotheses, window, view)
    figure |= {"token": token, "clickable": any(panel.method for panel in panels)}
    if st.session_state.get(hovered) == token:
        figure["cells"] = remember(
            name, token, lambda: hover_cells(comparison, panels, window, view)
        )
        r, j = view.row, view.column
        if r is not None and j is not None and j < r <= comparison.hypotheses:
            values = [
                (m := panel.method) and wording.cell_value(comparison.cell(m, r, j), m, view)
                for panel in panels
            ]
            figure["picked"] = {"r": r, "j": j, "values": values}
    chart(figure, name, react)


def show_matrices(comparison: Comparison, key: Hashable, store: Stored[View]) -> None:
    """Call this last: a slow method is finished after the rest of the page has been drawn."""
    view, size = store.value, comparison.hypotheses
    ready = [m for m in view.chosen if work.done_quickly(partial(_staircases, comparison, view, m))]
    pending = [method for method in view.chosen if method not in ready]
    window = comparison.window(view, ready)
    panels = paint.method_panels(comparison, view, pending)
    heatmap_chart("discovery-matrices", comparison, key, store, panels, window)
    waiting = st.container()
    text.aside(
        f"{wording.READING} Hover to read it, click to compare, drag to zoom. "
        + (wording.INFORMAL if view.informal else "")
    )
    _navigation(store, size)
    with st.container():
        if view.row is not None and view.row <= size:
            st.html(tables.row_table(comparison, ready, view, view.row))
    _curves(comparison, ready, window, store)
    if not pending:
        _difference(comparison, key, store, window)
        return
    for method in pending:
        with waiting, work.progress_bar(f"Computing {method.label}…"):
            _staircases(comparison, view, method)
    st.rerun()


def _navigation(store: Stored[View], size: int) -> None:
    view, whole = store.value, Viewport(last_row=size, last_column=size - 1)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "Selected row r",
            1,
            size,
            value=None,
            placeholder="Click a cell",
            width=170,
            **controlled(
                f"{store.name}-row",
                view.row if view.row is None or view.row <= size else None,
                lambda row: store.update(row=row),
            ),
        )
        st.button(
            "Whole matrix", on_click=lambda: store.update(zoom=whole), disabled=view.zoom == whole
        )
        st.button(
            "Reset zoom", on_click=lambda: store.update(zoom=None), disabled=view.zoom is None
        )


def _curves(
    comparison: Comparison, methods: list[Method], window: Viewport, store: Stored[View]
) -> None:
    st.subheader("How many of the top r are real?", anchor=False)
    with st.container(horizontal=True):
        st.toggle("As a proportion", **store.bind("proportion"))
        if comparison.false_nulls is not None:
            st.toggle("Show the truth", **store.bind("truth"))
    chart(curves(comparison, methods, window, store.value), "bounds")
    st.html(tables.bounds_table(comparison, methods, window, store.value))


def _difference(
    comparison: Comparison, key: Hashable, store: Stored[View], window: Viewport
) -> None:
    view = store.value
    names = [method.name for method in view.chosen]
    pair = view.difference or (names[0], names[min(1, len(names) - 1)])
    if not st.toggle(
        "Show where two methods differ",
        **controlled(
            f"{store.name}-differ",
            view.difference is not None,
            lambda on: store.update(difference=pair if on else None),
        ),
    ):
        return

    def choose(side: int, name: str) -> None:
        store.update(difference=(pair[0], name) if side else (name, pair[1]))

    options = list(dict.fromkeys([*METHODS, *names, *pair]))
    for side, column in enumerate(st.columns(2)):
        column.selectbox(
            ("One method", "The other")[side],
            options,
            format_func=lambda name: get_method(name).label,
            **controlled(f"{store.name}-side-{side}", pair[side], partial(choose, side)),
        )
    with work.progress_bar("Comparing…"):
        panel, sentence = paint.difference(comparison, pair, view.alpha)
        window = comparison.window(view, [*view.chosen, *map(get_method, pair)])
    text.note(sentence)
    heatmap_chart("difference", comparison, key, store, [panel], window)
