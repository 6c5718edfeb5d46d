"""What any command needs of a terminal: progress, Ctrl-C, and symbols that it can print."""

import codecs
import io
import signal
import sys
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from evalues_core.support import progress

INTERRUPTED = 130  # The exit status after Ctrl-C.
_SPELLED = {"−": "-", "≥": ">=", "≤": "<=", "∞": "inf", "α": "alpha", "δ": "delta", "κ": "kappa"}


def _spelled(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    text = "".join(_SPELLED.get(c) or unicodedata.normalize("NFKC", c) for c in letters)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def spell_what_cannot_be_printed() -> None:
    """A Windows pipe has no U₁, and gets U1."""
    codecs.register_error("evalues-spelled", _spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="evalues-spelled")


@contextmanager
def working(label: str) -> Iterator[None]:
    """Work that has nothing to keep: Ctrl-C ends it at once, even inside compiled code.

    If it proves slow, its progress shows on standard error, if that is a terminal.
    """
    from tqdm import tqdm

    shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
    in_charge = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, signal.SIG_DFL) if in_charge else None
    try:
        with (
            tqdm(desc=label, total=1, bar_format=shape, delay=1, leave=False, disable=None) as bar,
            progress.watching(lambda share: bar.update(share - bar.n)),
        ):
            yield
    finally:
        if in_charge:
            signal.signal(signal.SIGINT, before)
