"""Opening a link, and offering one. Stores' names and fields are part of the link format."""

from collections.abc import Callable
from ipaddress import ip_address
from typing import Any, NoReturn
from urllib.parse import urlencode, urlsplit

import streamlit as st

from evalues_core.sharing import link
from ui import text
from ui.state import Stored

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


def refuse(cause: str | ValueError) -> NoReturn:
    """Say what is wrong with the link, and show nothing else."""
    st.session_state.pop("followed", None)
    text.problem(cause)
    st.button("Open this page without the link", on_click=st.query_params.clear)
    st.stop()


def follow(page: str, *stores: Stored[Any]) -> bool:
    """Call first on a page: sets the stores from a link, once. True if it just did.

    A damaged link stops the page.
    """
    query = {name: st.query_params[name] for name in ("v", "s") if name in st.query_params}
    if not query:
        return False
    try:
        parts = link.decode(query, page, {store.name: type(store.default) for store in stores})
    except ValueError as error:
        refuse(error)
    if st.session_state.get("followed") != query:
        st.session_state["followed"] = query
        for store in stores:
            store.set(parts[store.name])
        return True
    if any(store.value != parts[store.name] for store in stores):
        st.query_params.clear()  # The address no longer describes what is shown.
        del st.session_state["followed"]
    return False


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def offer(page: str, *stores: Stored[Any]) -> None:
    """Show the link to this page with these stores as they are."""
    try:
        query = link.encode(page, {store.name: store.value for store in stores})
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
