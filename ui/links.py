"""Opening a link, and offering one. Stores' names and fields are part of the link format."""

from collections.abc import Callable, Iterable, Mapping
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st
from pydantic import BaseModel

from evalues_core.sharing import link
from ui import tab, text
from ui.state import Stored

Parts = dict[str, Any]

_BOX = '<div class="ev-link"><input readonly aria-label="Link"><button>Copy</button></div>'
_COPY = """
export default function ({ parentElement, data }) {
  const [box, button] = parentElement.querySelector(".ev-link").children;
  [box.value, button.textContent] = [data.address, "Copy"];
  box.onfocus = () => box.select();
  button.onclick = () => {
    box.select();
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
}
"""


def open_once(
    page: str,
    models: Mapping[str, type[BaseModel]],
    apply: Callable[[Parts], None],
    shown: Callable[[], Parts | None],
) -> None:
    """Call first on a page. Going Back to a link does not apply it again, over later work.

    A damaged link stops the page.
    """
    query = {name: st.query_params[name] for name in ("v", "s") if name in st.query_params}
    if not query:
        return
    followed = tab.current().followed
    try:
        parts = link.decode(query, page, models)
        if query.get("s") not in followed:
            apply(parts)
            followed.append(query.get("s"))
    except ValueError as error:
        text.problem(error)
        st.button("Open this page without the link", on_click=st.query_params.clear)
        st.stop()
    if shown() != parts:
        st.query_params.clear()  # The address no longer describes what is shown.


def _values(stores: Iterable[Stored[Any]]) -> Parts:
    return {store.name: store.value for store in stores}


def follow(page: str, *stores: Stored[Any]) -> None:
    """Set the stores from a link."""

    def apply(parts: Parts) -> None:
        for store in stores:
            store.set(parts[store.name])

    models = {store.name: type(store.default) for store in stores}
    open_once(page, models, apply, lambda: _values(stores))


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def offer(page: str, *stores: Stored[Any]) -> None:
    """Show the link to this page with these stores as they are."""
    offer_parts(page, _values(stores))


def offer_parts(page: str, parts: Parts) -> None:
    try:
        query = link.encode(page, parts)
    except ValueError as error:
        text.problem(error)
        return
    here = urlsplit(st.context.url or "")
    address = here._replace(path=here.path or "/", query=urlencode(query)).geturl()
    box = st.components.v2.component("evalues_link", html=_BOX, js=_COPY, isolate_styles=False)
    box(data={"address": address}, key="link")
    if _is_local(address):
        text.aside("This address works on this computer only.")


def share_button(contents: Callable[[], None]) -> None:
    """A “Share” button whose contents are only built while it is open."""
    if (menu := st.popover("Share", key="share", on_change="rerun")).open:
        with menu:
            contents()
