"""What the server does besides running pages."""

import threading
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import net_util

# Streamlit would ask an outside service for this machine's address, for its banner and whenever
# a page from an unknown origin connects. It has no setting to turn that off.
net_util.get_external_ip = cache(lambda: None)
net_util.get_internal_ip = lambda: None

SCRIPT_PATH = "evalues/charts.js"
warm = threading.Event()


@cache
def _script() -> bytes:
    from evalues_core.figures.base import script

    return script().encode()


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


def _warm_up() -> None:
    """Compile or load what the first picture needs, while the browser is still starting."""
    try:
        from evalues_core.methods import TALK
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
    yield
