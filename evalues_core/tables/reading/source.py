"""From a path or bytes to a stream, unpacked and within the limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TypeAlias, cast

from charset_normalizer import from_bytes

from evalues_core.support.progress import report
from evalues_core.support.types import MAX_HYPOTHESES
from evalues_core.tables.choices import MAX_UPLOAD, Misplaced

Source: TypeAlias = str | Path | bytes

MAX_UNPACKED = 4 * 2**30
MAX_COLUMNS = 20_000
MAX_LINE = 2**22
PARSING = 0.9  # The share of a read that is done when the last byte has been parsed.
ZIP = b"PK\x03\x04"
WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")
PARQUET = b"PAR1\x15"
_DAMAGE = (zipfile.BadZipFile, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_BEST_GZIP_RATIO = 1032
_SAVE_AS = "Save the table as CSV, TSV, Excel or Parquet."


def check_size(*, unpacked: int = 0, rows: int = 0, columns: int = 0) -> None:
    """Refuse a file that is past a limit."""
    if unpacked > MAX_UNPACKED:
        raise ValueError(
            "The file holds more than 4 GB unpacked, which is the limit. "
            "Keep only the ID and p-value columns."
        )
    if rows > MAX_HYPOTHESES:
        raise ValueError(
            f"The file has more than {MAX_HYPOTHESES:,} rows, which is the limit. "
            "Analyse separate families of tests separately."
        )
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Put each hypothesis in a row of its own."
        )


def settled(source: Source) -> Path | bytes:
    """A source that can be read more than once, and is within the limits."""
    if not isinstance(source, bytes):
        path = Path(source)
        if path.is_file():
            check_size(unpacked=path.stat().st_size)
            return path
        with path.open("rb") as pipe:
            source = pipe.read(MAX_UPLOAD + 1)
    if len(source) > MAX_UPLOAD:
        raise ValueError(
            "The data is larger than 500 MB, which is the limit. "
            "Compress it with gzip, or give its path to the command line."
        )
    return source


def open_source(source: Path | bytes) -> io.BufferedIOBase:
    """The bytes as they were saved."""
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def peek(stream: IO[bytes], size: int) -> bytes:
    """The first bytes of a stream, which is left at its start."""
    stream.seek(0)
    head = stream.read(size)
    stream.seek(0)
    return head


def members(source: Path | bytes) -> dict[str, int]:
    """The files in a zip archive, with their sizes. A workbook is not an archive."""
    with cast(IO[bytes], open_source(source)) as saved:
        start = peek(saved, 43)
        if not start.startswith(ZIP):
            return {}
        if start.endswith(b"analysis.json"):
            raise Misplaced("The file is a saved analysis.", "saved analysis")
        try:
            with zipfile.ZipFile(saved) as archive:
                sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        except _DAMAGE:
            return {}  # The reader of workbooks words the refusal.
    if "analysis.json" in sizes:
        raise Misplaced("The file is a saved analysis.", "saved analysis")
    if not {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}.isdisjoint(sizes):
        return {}
    check_size(unpacked=sum(sizes.values()))
    # macOS adds hidden companions to whatever it packs.
    return {name: size for name, size in sizes.items() if size and Path(name).name[:1] != "."}


@contextmanager
def unpacked(
    source: Path | bytes, member: str | None = None
) -> Iterator[tuple[IO[bytes], Callable[[], None]]]:
    """The content of a source or of its member, either maybe gzipped, and a report of progress."""
    try:
        with ExitStack() as stack:
            saved = stack.enter_context(cast(IO[bytes], open_source(source)))
            size = saved.seek(0, io.SEEK_END)
            if member is not None:
                archive = stack.enter_context(zipfile.ZipFile(saved))
                saved = stack.enter_context(_opened(archive, member))
                size = archive.getinfo(member).file_size
            content = saved
            if peek(saved, 2) == b"\x1f\x8b":
                _refuse_huge_gzip(saved, size)
                content = cast(IO[bytes], gzip.GzipFile(fileobj=saved, mode="rb"))
            yield content, lambda: report(PARSING * saved.tell() / max(size, 1))
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise ValueError(
            "The compressed file is cut off or damaged. Download or compress it again."
        ) from error
    except MemoryError as error:
        raise ValueError(
            "The table does not fit in this machine's memory. Keep only the ID and p-value columns."
        ) from error


def _opened(archive: zipfile.ZipFile, member: str) -> IO[bytes]:
    try:
        return archive.open(member)
    except _DAMAGE as error:
        raise ValueError(
            "The zip archive is damaged, or locked with a password. Unpack it first."
        ) from error


def _refuse_huge_gzip(saved: IO[bytes], packed: int) -> None:
    """Refuse, without keeping any of it, content whose first part shows it to be too large."""
    if packed * _BEST_GZIP_RATIO <= MAX_UNPACKED:
        return
    with gzip.GzipFile(fileobj=saved, mode="rb") as content:
        while content.read(2**22):
            report(0)
            expected = content.tell() * packed // saved.tell()
            if expected < MAX_UNPACKED and saved.tell() > 2**19:  # Well past the read-ahead.
                break
            if content.tell() > MAX_UNPACKED / 16:
                check_size(unpacked=expected)
    saved.seek(0)


class Text:
    """A stream's text, as lines or as blocks of UTF-8."""

    def __init__(self, stream: IO[bytes]) -> None:
        sample = peek(stream, 2**14)
        # The sample must not end inside a character.
        while len(sample) > 2**13 and sample[-1] > 127:
            sample = sample[:-2]
        guesses = from_bytes(sample, threshold=100, cp_isolation=["utf_8", "utf_16", "cp1252"])
        # Its ranking is made for prose, and in a table would turn a valid é into Ã©.
        guess = min(guesses, key=lambda match: match.encoding != "utf_8", default=None)
        if guess is None or "\0" in str(guess):
            raise ValueError(f"The file is not a table in a known format. {_SAVE_AS}")
        encoding = "utf_8_sig" if guess.encoding == "utf_8" else guess.encoding
        # Decoding costs half as much again as parsing, so the usual file skips it.
        as_saved = guess.encoding == "utf_8" and not guess.bom and b"\n" in sample
        self._stream: IO = stream if as_saved else io.TextIOWrapper(stream, encoding, "replace")

    def line(self) -> str:
        """The next line, refusing one too long to be a row."""
        return _utf8(self._line()).decode()

    def block(self, size: int) -> list[bytes]:
        """The parts of the next block of whole lines."""
        parts: list = [self._stream.read(size), self._line()]
        plain = all(part.isascii() for part in parts)
        return list(map(_utf8, parts if plain else [parts[0] + parts[1]]))

    def _line(self) -> bytes | str:
        line = self._stream.readline(MAX_LINE)
        if len(line) == MAX_LINE:
            raise ValueError(f"A line is over {MAX_LINE:,} characters long. {_SAVE_AS}")
        return line


def _utf8(text: bytes | str) -> bytes:
    if isinstance(text, str):
        return text.encode()
    return text if text.isascii() else text.decode(errors="replace").encode()
