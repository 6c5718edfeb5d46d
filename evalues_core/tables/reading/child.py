"""Work in a process of its own, so that it can be stopped. Everything travels through pipes."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from evalues_core.support.progress import report, watching

T = TypeVar("T")
_PATIENCE = 0.2


def in_child(work: Callable[..., T], *arguments: object) -> T:
    """What `work` returns, or the ValueError that it raises, with its progress passed on."""
    shares = [0.0]
    # multiprocessing would run the caller's script again, or fork a server with threads.
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    with ThreadPoolExecutor(1) as pool:
        try:
            talk = pool.submit(_talk, child, (work, arguments), shares)
            while not wait([talk], _PATIENCE).done:
                report(max(shares))
        finally:
            child.kill()
            child.wait()
    if isinstance(outcome := talk.result(), ValueError):
        raise outcome
    return outcome


def _talk(child: subprocess.Popen, job: object, shares: list[float]) -> Any:
    with suppress(EOFError, OSError, pickle.UnpicklingError), cast(IO, child.stdout) as replies:
        with cast(IO, child.stdin) as requests:
            pickle.dump(job, requests)
        while isinstance(reply := pickle.load(replies), int | float):
            shares.append(reply)
        return reply
    return ValueError("The file is damaged, or too large for this machine. Save it as CSV.")


def _send(reply: object) -> None:
    pickle.dump(reply, sys.stdout.buffer, protocol=5)
    sys.stdout.buffer.flush()


def _serve() -> None:
    work, arguments = pickle.load(sys.stdin.buffer)
    try:
        with watching(_send):
            _send(work(*arguments))
    except ValueError as error:
        _send(error)


if __name__ == "__main__":
    _serve()
