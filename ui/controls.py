"""Widgets that more than one page has."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from evalues_core.analysis import Analysis
from evalues_core.figures.view import View
from evalues_core.inference.methods import METHODS, Method, get_method
from evalues_core.inference.methods.u_statistics import MAX_ORDER, mixture
from evalues_core.simulation import model
from evalues_core.simulation.model import Simulation
from ui import text
from ui.state import Stored, controlled, pressed

LEVELS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2)
DEPENDENCE = {"equal": "Every pair", "block": "Within blocks", "ar1": "Neighbours, AR(1)"}


def folded(label: str, contents: Callable[[], None]) -> None:
    """A folded section whose contents are only built while it is open."""
    if (section := st.expander(label, key=label, on_change="rerun")).open:
        with section:
            contents()


def select(
    label: str,
    options: Iterable[Any],
    value: Any,
    on_change: Callable[[Any], object],
    *,
    key: str | None = None,
) -> None:
    """A menu that shows users' text as it is. `options` may map each value to its words."""
    words = options if isinstance(options, Mapping) else {option: option for option in options}
    st.selectbox(
        label,
        list(words),
        index=0 if value in words else None,
        format_func=words.__getitem__,
        **controlled(key or label, value if value in words else None, on_change),
    )


def level_control(store: Stored[Any]) -> None:
    """For settings with an `alpha`."""
    st.select_slider(
        "Level α",
        sorted({*LEVELS, store.value.alpha}),
        format_func=lambda alpha: f"{100 * alpha:g}%",
        help="The chance that any bound is too high. An e-value must reach 1/α.",
        **store.bind("alpha"),
    )


def method_control(store: Stored[Any], label: str, default: Method, own: str | None = None) -> None:
    """For settings with `methods`. The analysis's `own` method is always shown, so not offered."""
    chosen = store.value.methods
    offered = [name for name in dict.fromkeys([*METHODS, default.name, *chosen]) if name != own]

    def choose(names: list[str]) -> None:
        names = [*names, *(name for name in chosen if name == own)]
        store.update(methods=tuple(sorted(names, key=[*METHODS, *names].index)))

    shown = [name for name in chosen if name != own]
    st.pills(
        label,
        offered,
        selection_mode="multi",
        format_func=lambda name: get_method(name).label,
        wrap=True,
        **controlled(f"{store.name}-methods-{own}", shown, choose),
    )
    folded("Mix U-statistics", lambda: _mixture_control(lambda name: choose([*shown, name])))


def _mixture_control(add: Callable[[str], None]) -> None:
    st.caption("Weights are scaled to add to 1. Choose them before you look at the results.")
    columns = st.columns(2)
    weights = [
        columns[m % 2].number_input(
            f"Weight of {mixture([0] * m + [1]).label if m else 'U₀ = 1'}",
            0.0,
            100.0,
            0.5 if m in (1, 2) else 0.0,
            0.1,
            key=f"weight-{m}",
            persist_state="session",
        )
        for m in range(MAX_ORDER + 1)
    ]
    if not any(weights[1:]):
        text.problem("Give some weight to U₁ or a higher one.")
        return
    if pressed("Add this mixture"):
        add(mixture([weight / sum(weights) for weight in weights]).name)
        st.rerun()


def view_controls(terms: Stored[Any], store: Stored[View], analysis: Analysis) -> None:
    level_control(terms)
    if sum(map(analysis.offers, METHODS)) > 1:
        method_control(store, "Compare with", analysis.evidence.default, analysis.method.name)
    st.toggle(
        "Same scale for all (p = 1/e)",
        help="Colours e-values as the p-values 1/e, which compares like with like.",
        **store.bind("same_scale"),
    )
    palette_control(store)


def palette_control(store: Stored[Any]) -> None:
    st.toggle(
        "Colour-blind palette",
        **controlled(
            f"{store.name}-palette",
            store.value.palette != "talk",
            lambda on: store.update(palette="colour-blind" if on else "talk"),
        ),
    )


def simulation_controls(
    store: Stored[Simulation], *, max_size: int = model.MAX_SIZE, runs: bool = True
) -> None:
    simulation, mean = store.value, model.MAX_MEAN

    def resize(size: int) -> None:
        old = store.value  # Signals that no longer fit keep their share instead.
        signals = old.signals if old.signals <= size else -(-old.signals * size // old.size)
        store.update(size=size, signals=signals)

    left, right = st.columns(2)
    left.number_input(
        "Hypotheses K",
        1,
        max_size,
        step=100,
        **controlled(f"{store.name}-size", simulation.size, resize),
    )
    right.number_input("Signals", 0, max_size, step=10, **store.bind("signals"))
    st.slider("Mean of the signals", -mean, mean, step=0.1, format="%.1f", **store.bind("mean"))
    st.slider("Correlation", 0.0, model.MAX_CORRELATION, step=0.01, **store.bind("correlation"))
    folded("More of the simulation", lambda: _expert_controls(store, runs))


def _expert_controls(store: Stored[Simulation], runs: bool) -> None:
    simulation, mean = store.value, model.MAX_MEAN
    st.checkbox(
        "The e-values assume the true mean",
        **controlled(
            f"{store.name}-follows",
            simulation.alternative is None,
            lambda on: store.update(alternative=None if on else store.value.mean),
        ),
    )
    st.slider(
        "Mean that the e-values assume",
        -mean,
        mean,
        step=0.1,
        format="%.1f",
        help="The p-values are one-sided in the same direction.",
        **controlled(
            f"{store.name}-alternative",
            simulation.assumed_mean,
            lambda value: store.update(alternative=value),
        ),
    )
    st.selectbox(
        "Correlated", DEPENDENCE, format_func=DEPENDENCE.__getitem__, **store.bind("dependence")
    )
    if simulation.dependence == "block":
        st.number_input("Block size", 1, model.MAX_SIZE, **store.bind("block"))
    st.checkbox(
        "Flip the sign for the last observation",
        help="Gives it a negative correlation with the rest, which Simes does not allow.",
        **store.bind("flip_last"),
    )
    st.number_input("Seed", 0, model.MAX_SEED, **store.bind("seed"))
    if runs:
        st.number_input("Median over this many runs", 1, model.MAX_RUNS, **store.bind("runs"))
