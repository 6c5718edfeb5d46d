"""A visitor's settings and results. Nothing here is shared between visitors."""

import time
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import streamlit as st
from pydantic import BaseModel

from evalues_core.settings import explain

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


def controlled(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Keyword arguments for a widget that shows `value` and passes on a new one."""
    state = st.session_state
    passed_on = state.setdefault("passed-on", {})

    def changed() -> None:
        on_change(state[key])
        passed_on[key] = state[key]

    if key in state and state[key] != passed_on.get(key, state[key]):
        changed()  # On a busy server, a newer rerun can cut the callback short.
        st.rerun()
    # Writing an unchanged value would pull back a slider that is still being dragged.
    if key not in state or state[key] != value:
        state[key] = value
    passed_on[key] = value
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
