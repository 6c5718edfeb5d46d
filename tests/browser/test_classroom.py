import asyncio
from concurrent.futures import ThreadPoolExecutor

from tests.browser.visitor import classroom


def test_thirty_visitors_each_get_their_own_answers(server):
    with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop.
        delays = pool.submit(asyncio.run, classroom(server.url, visitors=30, moves=3)).result()
    assert len(delays) == 90
