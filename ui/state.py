"""A visitor's settings and results. Nothing here is shared between visitors."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st
from pydantic import BaseModel

from evalues_core.support.settings import explain

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def _settings() -> dict[str, Any]:
    return st.session_state.setdefault("settings", {})


class Stored(Generic[M]):
    """Settings that outlive their widgets: they survive page switches, and links can set them."""

    def __init__(self, name: str, default: M) -> None:
        self.name = name
        self.default = default

    @property
    def value(self) -> M:
        return _settings().get(self.name, self.default)

    def set(self, value: M) -> None:
        _settings()[self.name] = value

    def latest(self) -> Callable[[], M]:
        """The value as a download sees it, which runs outside the page.

        The click that starts a download may also be what ends an edit, so it waits for that edit.
        """
        settings = _settings()

        def read() -> M:
            time.sleep(0.3)
            return settings.get(self.name, self.default)

        return read

    def update(self, **changes: Any) -> None:
        """Apply changes if they are valid; otherwise keep the settings and say why."""
        try:
            self.set(self.value.model_validate(dict(self.value) | changes))
        except ValueError as error:
            st.session_state["refusal"] = f"That change was not made. {explain(error)}"

    def bind(self, field: str) -> dict[str, Any]:
        """Keyword arguments that make a widget show and change one field."""
        return controlled(
            f"{self.name}-{field}",
            getattr(self.value, field),
            lambda value: self.update(**{field: value}),
        )


@dataclass
class _Widget:
    turn: int = 0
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
    widget = state.setdefault("widgets", {}).setdefault(name, _Widget())

    def changed() -> None:
        if key == f"{name}-{widget.turn}":  # Streamlit also calls back for a replaced widget.
            widget.unheard = True
            on_change(state[key])
            widget.unheard = False

    key = f"{name}-{widget.turn}"
    if widget.unheard and key in state:
        changed()  # A newer rerun cut the callback short.
        st.rerun()
    # On another page the same key is another widget, which would start from its own default.
    if key not in state or widget.page != state["page"] or not _same(state[key], value):
        key = f"{name}-{widget.turn + 1}"
        state[key] = value
        widget.turn, widget.page, widget.unheard = widget.turn + 1, state["page"], False
    return {"key": key, "on_change": changed}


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
