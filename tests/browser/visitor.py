"""A visitor without a browser, so that two cores can play a whole classroom."""

import asyncio
import random
import time
from urllib.parse import urlencode

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from evalues_core.analysis.recipe import Terms
from evalues_core.figures.view import View
from evalues_core.sharing import link
from evalues_core.simulation.model import Simulation

MEAN = "Mean of the signals"


def query(simulation):
    """The link to the home page with this simulation."""
    return urlencode(
        link.encode(
            "simulate",
            {"simulation": simulation, "simulation-terms": Terms(), "simulation-view": View()},
        )
    )


class Visitor:
    def __init__(self, url, first_query=""):
        self._address = url.replace("http", "ws", 1) + "/_stcore/stream"
        self._first_query = first_query
        self._sliders = {}
        self.text = ""

    async def __aenter__(self):
        self._socket = await websockets.connect(
            self._address, subprotocols=["streamlit"], max_size=None, proxy=None
        )
        await self.rerun(self._first_query)
        return self

    async def __aexit__(self, *_):
        await self._socket.close()

    async def rerun(self, query="", message=None):
        """Run the page to its end, and return the seconds that took."""
        message, start = message or BackMsg(), time.perf_counter()
        message.rerun_script.query_string = query
        await self._socket.send(message.SerializeToString())
        self.text = ""
        async with asyncio.timeout(120):
            while True:
                reply = ForwardMsg.FromString(await self._socket.recv())
                element = reply.delta.new_element
                assert not element.HasField("exception")
                self.text += element.html.body
                self._sliders[element.slider.label] = element.slider.id
                if reply.HasField("script_finished") and not reply.script_finished:
                    return time.perf_counter() - start

    async def move(self, label, value):
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self._sliders[label])
        widget.double_array_value.data.append(value)
        return await self.rerun(message=message)


async def classroom(url, *, visitors, moves, pause=0.0):
    """Each visitor moves a slider on their own seed and checks each answer. Returns the delays."""

    async def attend(seed):
        choices, delays = random.Random(seed), []
        async with Visitor(url, query(Simulation(seed=seed))) as visitor:
            for _ in range(moves):
                await asyncio.sleep(2 * pause * choices.random())
                mean = choices.randrange(-45, -28) / 10
                delays.append(await visitor.move(MEAN, mean))
                bound = Simulation(seed=seed, mean=mean).evidence().test().bound()
                assert f"At least {bound} of the 200 " in visitor.text
                assert f"Seed {seed}." in visitor.text
        return delays

    each = await asyncio.gather(*map(attend, range(100, 100 + visitors)))
    return [delay for delays in each for delay in delays]
