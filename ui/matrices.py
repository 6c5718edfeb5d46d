"""The heatmaps, curves and bounds of an analysis: the same for a simulation and for a file."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from hashlib import sha256

import streamlit as st

from evalues_core.figures import panels as paint
from evalues_core.figures import tables
from evalues_core.figures.curves import TRUTH, curves
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import heatmaps
from evalues_core.figures.hover import hover_cells
from evalues_core.figures.pins import pins
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.methods import METHODS, Method, get_method
from evalues_core.support import progress
from ui import text, work
from ui.chart import Event, chart
from ui.state import Stored, controlled, redraw, remember

_GESTURES = (
    "Point at a cell to read it, and click or tap to compare its row. Drag to zoom; on a touch "
    "screen, tap the magnifier first."
)


def _staircases(display: Display, method: Method) -> None:
    for alpha in display.levels(method):
        display.analysis.matrices.steps(method, alpha)


def _cell(display: Display, key: Hashable, method: Method, r: int, j: int) -> float:
    """The selected cell is shown at every rerun, and can take a search of its own."""
    return remember(f"cell-{method.name}", (key, r, j), partial(display.cell, method, r, j))


def _zoom(store: Stored[View], zoom: Viewport | Event | None) -> None:
    """The curves follow the heatmaps' rows, so their own zoom ends here."""
    store.update(zoom=zoom, curves_zoom=None)


def _heatmaps(
    name: str,
    display: Display,
    key: Hashable,
    store: Stored[View],
    panels: list[paint.Panel],
    window: Viewport,
    home: Viewport | None,
) -> None:
    """They zoom, hover and select through `store`."""
    view, size, hovered = display.view, display.analysis.hypotheses, f"{name}-hovered"
    shown = (key, display.key, [panel.title for panel in panels], window, view.same_scale)
    token = sha256(repr(shown).encode()).hexdigest()[:16]

    def react(event: Event) -> None:
        if "hover" in event:
            st.session_state[hovered] = event["hover"]
        if "zoom" in event:
            _zoom(store, event["zoom"] or home)
        if "row" in event:
            store.update(row=event["row"], column=event["column"])

    figure = heatmaps(panels, size, window, view.row)
    figure |= {"token": token, "clickable": any(panel.method for panel in panels)}
    figure["pins"] = pins(display, panels, window)
    with work.progress_bar("Computing the cells…"):
        if st.session_state.get(hovered) == token:
            figure["cells"] = remember(name, token, lambda: hover_cells(display, panels, window))
            r, j = view.row, view.column
            if r is not None and j is not None and j < r <= size:
                methods = [panel.method for panel in panels]
                values = [m and display.value(_cell(display, key, m, r, j), m) for m in methods]
                figure["picked"] = {"r": r, "j": j, "values": values}
    chart(figure, name, react)


def show_matrices(
    display: Display, key: Hashable, store: Stored[View], home: Viewport | None = None
) -> None:
    """`key` identifies the hypotheses, and resetting the zoom returns to `home`.

    A slow method is finished after the rest has been drawn.
    """
    ready = [m for m in display.panels if work.done_quickly(partial(_staircases, display, m))]
    pending = [method for method in display.panels if method not in ready]
    window = display.viewport(ready)
    panels = paint.method_panels(display, pending)
    _heatmaps("discovery-matrices", display, key, store, panels, window, home)
    text.aside(display.how_to_read(_GESTURES))
    _navigation(store, display.analysis.hypotheses, home)
    with st.container(), work.progress_bar("Computing the row…"):
        if row := tables.row_table(display, ready, partial(_cell, display, key)):
            st.html(row)
    _curves(display, ready, window, store)
    if not pending:
        _difference(display, key, store, home)
        return
    with suppress(work.Held):  # The rest of the page needs none of them.
        for method in pending:
            with work.progress_bar(f"Computing {method.label}…"):
                for alpha in progress.each(display.levels(method)):
                    display.analysis.matrices.steps(method, alpha)
        redraw()


def _navigation(store: Stored[View], size: int, home: Viewport | None) -> None:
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
        st.button("Whole matrix", on_click=_zoom, args=(store, whole), disabled=view.zoom == whole)
        st.button("Reset zoom", on_click=_zoom, args=(store, home), disabled=view.zoom == home)


def _curves(display: Display, methods: list[Method], window: Viewport, store: Stored[View]) -> None:
    def react(event: Event) -> None:
        if "ranges" in event:
            store.update(curves_zoom=event["ranges"])
        else:
            hidden = [name for name in event["hidden"] if name != TRUTH]
            store.update(hidden=hidden, truth=store.value.truth and TRUTH not in event["hidden"])

    def rescale(proportion: bool) -> None:
        store.update(proportion=proportion, curves_zoom=None)  # It was in the other units.

    st.subheader("How many of the top r are real?", anchor=False)
    with st.container(horizontal=True):
        st.toggle(
            "As a proportion",
            **controlled(f"{store.name}-proportion", store.value.proportion, rescale),
        )
        if display.analysis.files is None:
            st.toggle("Show the truth", **store.bind("truth"))
    chart(curves(display, methods, window), "bounds", react)
    st.html(tables.bounds_table(display, methods, window))


def _difference(
    display: Display, key: Hashable, store: Stored[View], home: Viewport | None
) -> None:
    names = [method.name for method in display.methods]
    pair = display.difference or (names[0], names[min(1, len(names) - 1)])
    if not st.toggle(
        "Show where two methods differ",
        **controlled(
            f"{store.name}-differ",
            display.difference is not None,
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
        panel, sentence = paint.difference(display.analysis, pair)
        window = display.viewport([*display.panels, *map(get_method, pair)])
    text.note(sentence)
    _heatmaps("difference", display, key, store, [panel], window, home)
