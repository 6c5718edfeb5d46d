"""What the server does besides running pages."""

import socket
import threading
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import cli_util, net_util
from streamlit.web.server.server_util import get_url

from evalues_core.figures import assets

# Streamlit would ask an outside service for this machine's address, for its banner and whenever
# a page from an unknown origin connects. It has no setting to turn that off.
net_util.get_external_ip = cache(lambda: None)
net_util.get_internal_ip = lambda: None

SCRIPT_PATH = "evalues/charts.js"
warm = threading.Event()


@cache
def _script() -> bytes:
    return assets.script().encode()


def _serve_script(request: Request) -> Response:
    # The address carries a digest of the script, so it can be kept for good.
    headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "identity"}
    return Response(_script(), media_type="text/javascript", headers=headers)


@cache
def script_address() -> str:
    return f"{SCRIPT_PATH}?v={zlib.crc32(_script()):x}"


def routes() -> list[Route]:
    base = st.get_option("server.baseUrlPath").strip("/")
    return [Route(f"/{base}/{SCRIPT_PATH}".replace("//", "/"), _serve_script)]


def _without_delay(app: ASGIApp) -> ASGIApp:
    """Streamlit leaves Nagle's algorithm on, which holds back every rerun's reply for 40 ms."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            with suppress(AttributeError, OSError):  # Only uvicorn shows its socket this way.
                connection = send.__self__.transport.get_extra_info("socket")  # type: ignore[attr-defined]
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await app(scope, receive, send)

    return serve


MIDDLEWARE = [Middleware(_without_delay)]


def _announce() -> None:
    """Say where the dashboard is and open it, which Streamlit does not do for an App."""
    host = st.get_option("server.address") or "0.0.0.0"
    url = get_url(
        {"0.0.0.0": "localhost", "::": "localhost"}.get(host, f"[{host}]" if ":" in host else host)
    )
    print(f"E-values Explorer is at {url} (listening on {host}). Ctrl+C stops it.", flush=True)
    if not st.get_option("server.headless"):
        cli_util.open_browser(url)


def _warm_up() -> None:
    """Compile or load what the first picture needs, while the browser is still starting."""
    try:
        from evalues_core.inference.methods import TALK
        from evalues_core.simulation.model import Simulation

        toy = Simulation().evidence()
        for name in TALK:
            toy.test(name).steps()
    finally:
        warm.set()
    for name in TALK:
        toy.test(name).matrix([50], [10])


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    threading.Thread(target=_announce, daemon=True).start()
    yield
