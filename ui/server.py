"""What the server does besides running pages."""

import asyncio
import os
import signal
import threading
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from evalues_core.figures import assets
from ui import internals, keeping

internals.keep_data_on_this_machine()
# Arrow's allocator would otherwise keep the pages of a freed table, and the data in them.
os.environ.setdefault("MIMALLOC_PURGE_DELAY", "0")


def _plain_downloads(app: ASGIApp) -> ASGIApp:
    """A large download would be compressed whole, for seconds, before the browser heard of it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if "/media/" in scope.get("path", ""):
            scope["headers"] = [pair for pair in scope["headers"] if pair[0] != b"accept-encoding"]
        await app(scope, receive, send)

    return serve


def _quiet_departures(app: ASGIApp) -> ASGIApp:
    """An upload that its visitor gave up is no fault to log."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            await app(scope, receive, send)

    return serve


MIDDLEWARE = list(map(Middleware, (internals.without_delay, _plain_downloads, _quiet_departures)))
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


def _announce() -> None:
    """Say where the dashboard is and open it, which Streamlit does not do for an App."""
    host = st.get_option("server.address") or "0.0.0.0"
    url = internals.address_of(
        {"0.0.0.0": "localhost", "::": "localhost"}.get(host, f"[{host}]" if ":" in host else host)
    )
    print(f"E-values Explorer is at {url} (listening on {host}). Ctrl+C stops it.", flush=True)
    if not st.get_option("server.headless"):
        internals.open_browser(url)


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
    # There is nothing to save, so Ctrl-C need not wait for uploads and pages to finish.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    tidying = asyncio.create_task(keeping.tidy_up())
    yield
    tidying.cancel()
