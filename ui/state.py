"""A visitor's settings and results. Nothing here is shared between visitors."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NoReturn, TypeVar
from zlib import crc32

import streamlit as st
from pydantic import BaseModel

from evalues_core.support.settings import explain
from ui import internals, tab

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def attempt(change: Callable[..., object]) -> Callable[..., None]:
    """The change as a callback that says why, if it is refused."""

    def attempted(*args: Any) -> None:
        try:
            change(*args)
        except ValueError as error:
            st.session_state["refusal"] = f"That change was not made. {explain(error)}"

    return attempted


def redraw() -> NoReturn:
    """Run again because work has ended. The visitor may not have read this run's messages yet."""
    st.session_state.update(st.session_state.get("said", {}))
    st.rerun()


def go(page: str) -> NoReturn:
    st.switch_page(st.Page(lambda: None, url_path=page))


class Stored(Generic[M]):
    """Settings that outlive their widgets, pages and reloads. Links can set them."""

    def __init__(self, name: str, default: M) -> None:
        self.name = name
        self.default = default

    @property
    def value(self) -> M:
        return tab.current().settings.get(self.name, self.default)

    def set(self, value: M) -> None:
        tab.current().settings[self.name] = value

    def update(self, **changes: Any) -> None:
        """Apply changes if they are valid; otherwise keep the settings and say why."""
        attempt(lambda: self.set(self.value.model_validate(dict(self.value) | changes)))()

    def bind(self, field: str, *, text: bool = False) -> dict[str, Any]:
        """Keyword arguments that make a widget show and change one field."""
        return (typed if text else controlled)(
            f"{self.name}-{field}",
            getattr(self.value, field),
            lambda value: self.update(**{field: value}),
        )


def first_turn() -> int:
    """For a widget's key. A tab that reconnects still holds the widgets of its last session."""
    return secrets.randbelow(10**9)


@dataclass
class _Widget:
    turn: int = field(default_factory=first_turn)
    value: Any = None  # The last that was shown or heard.
    page: str | None = None
    unheard: bool = False


def _same(one: Any, other: Any) -> bool:
    both_lists = isinstance(one, list) and isinstance(other, list)
    return set(one) == set(other) if both_lists else one == other


def controlled(name: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Keyword arguments for a widget that shows `value` and passes on a new one.

    When something else has changed the value, the widget is replaced. Were it only updated, a
    message already on its way from the browser would bring the old value back as a new choice.
    """
    state = st.session_state
    widgets = state.setdefault("widgets", {})
    widget = widgets.get(name) or widgets.setdefault(name, _Widget())

    def changed() -> None:
        # Streamlit also calls back for a replaced widget, and for one whose old value it forgot.
        if key == f"{name}-{widget.turn}" and not _same(new := state[key], widget.value):
            widget.unheard = True
            on_change(new)
            widget.value = new
        widget.unheard = False

    key = f"{name}-{widget.turn}"
    if widget.unheard and key in state:
        changed()  # A newer rerun cut the callback short.
        st.rerun()
    # On another page the same key is another widget, which would start from its own default.
    if key not in state or widget.page != state["page"] or not _same(state[key], value):
        key = f"{name}-{widget.turn + 1}"
        widget.turn, widget.page, widget.unheard = widget.turn + 1, state["page"], False
    # Streamlit sends a value once. A browser that missed it would answer with the widget's default.
    if not internals.browser_has(key):
        state[key] = value
    widget.value = value
    return {"key": key, "on_change": changed}


def typed(name: str, value: str, on_change: Callable[[str], object]) -> dict[str, Any]:
    """The same for a text box. Its key tells the browser whose text it is: see tab.js."""
    work = st.session_state.get("subject")
    owner = crc32((work.name if work else st.session_state["page"]).encode(errors="replace"))
    return controlled(f"typed-{name}-{owner}", value, on_change)


def draft(name: str) -> tuple[str, dict[str, Any]]:
    """A text that is not yet part of any analysis, and the keyword arguments for its box."""
    drafts = tab.current().drafts
    text = drafts.get(name, "")
    return text, typed(name, text, partial(drafts.__setitem__, name))


def pressed(label: str, **options: Any) -> bool:
    """A button that is read after every other change that came with its click.

    Unlike `st.button`'s own answer, it is not lost when a newer rerun cuts this one short.
    """
    presses = st.session_state.setdefault("presses", set())
    st.button(label, key=f"press-{label}", on_click=presses.add, args=(label,), **options)
    was_pressed = label in presses
    presses.discard(label)
    return was_pressed


def remember(slot: str, key: Hashable, compute: Callable[[], T]) -> T:
    """The result for `key`. A slot holds one result, so a visitor's memory is bounded.

    The key must determine the result: settings, and a digest of all of the data.
    """
    slots = st.session_state.setdefault("remembered", {})
    kept = slots.get(slot)
    if kept is None or kept[0] != key:
        kept = slots[slot] = None  # Free the old result before making the new one.
        kept = slots[slot] = key, compute()
    return kept[1]
