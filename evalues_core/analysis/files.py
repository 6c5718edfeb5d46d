"""The files that an analysis was made from."""

from __future__ import annotations

import hashlib
import io
from dataclasses import dataclass, field, replace
from pathlib import Path

from evalues_core import tables
from evalues_core.support.cached import cached_property

SAVED_NAME = "analysis.evalues"
EXAMPLE = "example:"


@dataclass(frozen=True, eq=False)
class DataFile:
    """A file's bytes exactly as they were given, or the path of one too large to hold.

    `found_in` is what to give `analyse` where no file of this name exists: an example, or the
    saved analysis that holds it.
    """

    name: str
    content: bytes | Path = field(repr=False)
    found_in: str | None = None
    _stamp: int = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.content, Path):
            object.__setattr__(self, "_stamp", self.content.stat().st_mtime_ns)

    def _open(self) -> io.BufferedIOBase:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        if self.content.stat().st_mtime_ns != self._stamp:
            raise ValueError(f"{self.name} has changed since it was read. Analyse it again.")
        return self.content.open("rb")

    def head(self, size: int) -> bytes:
        with self._open() as stream:
            return stream.read(size)

    @property
    def data(self) -> bytes:
        return self.head(-1)

    @cached_property
    def digest(self) -> str:
        if isinstance(self.content, bytes):
            return hashlib.sha256(self.content).hexdigest()
        with self._open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    @property
    def example(self) -> str | None:
        """The name of the built-in example that it belongs to, if any."""
        place = self.found_in or ""
        return place.removeprefix(EXAMPLE) if place.startswith(EXAMPLE) else None

    def table(
        self, sheet: str | None = None, only_for: tables.Choices | None = None
    ) -> tables.Table:
        return tables.read_table(self.content, name=self.name, sheet=sheet, only_for=only_for)


@dataclass(frozen=True)
class Files:
    table: DataFile
    gmt: DataFile | None = None
    samples: DataFile | None = None  # A sample sheet.
    annotation: DataFile | None = None
    more: tuple[DataFile, ...] = ()  # Further studies, or the rows of later looks.

    @property
    def used(self) -> list[DataFile]:
        return [*(file for file in vars(self).values() if isinstance(file, DataFile)), *self.more]

    @property
    def digests(self) -> list[str]:
        """Each file's SHA-256."""
        return [file.digest for file in self.used]

    def saved_in(self, name: str) -> Files:
        """Those that are no file of their own can now be found in this saved analysis."""

        def moved(file: DataFile) -> DataFile:
            return replace(file, found_in=name) if file.found_in == SAVED_NAME else file

        parts = {part: moved(f) for part, f in vars(self).items() if isinstance(f, DataFile)}
        return Files(**parts, more=tuple(map(moved, self.more)))
