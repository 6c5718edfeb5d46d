"""A saved analysis: a ZIP of `analysis.json` and the user's files, unchanged. It holds no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from evalues_core.analysis import Analysis, DataFile, Files, Recipe
from evalues_core.analysis.files import EXAMPLE, SAVED_NAME
from evalues_core.examples import EXAMPLES
from evalues_core.figures.view import TABLE_VIEW, View
from evalues_core.several.settings import MAX_PARTS
from evalues_core.sharing.migrations import SAVED_STEPS, without_guesses
from evalues_core.sharing.stored import check_version, migrate, restored
from evalues_core.support import progress
from evalues_core.support.settings import Settings
from evalues_core.support.version import __version__
from evalues_core.tables import MAX_UPLOAD

SUFFIX = ".evalues"
VERSION = len(SAVED_STEPS) + 1
_FORMAT = "evalues-explorer analysis"
_MANIFEST = "analysis.json"
_MAX_MANIFEST = 200 * 2**20
_BLOCK = 2**22
_WHAT = "saved analysis"


@dataclass(frozen=True)
class Saved:
    file: DataFile
    recipe: Recipe
    view: View
    gmt: DataFile | None = None
    samples: DataFile | None = None
    annotation: DataFile | None = None
    more: tuple[DataFile, ...] = ()

    @property
    def files(self) -> Files:
        return Files(self.file, self.gmt, self.samples, self.annotation, self.more)

    @staticmethod
    def of(analysis: Analysis, view: View) -> "Saved":
        if (files := analysis.files) is None:
            raise ValueError("A simulation has no data to save. Its settings reproduce it.")
        others = files.gmt, files.samples, files.annotation, files.more
        return Saved(files.table, analysis.settled, view, *others)

    @staticmethod
    @cache
    def example(name: str) -> "Saved":
        if (example := EXAMPLES.get(name)) is None:
            raise ValueError(f"There is no such example. Choose from {', '.join(EXAMPLES)}.")
        file = DataFile(example.file_name, example.data(), EXAMPLE + name)
        gmt = example.gmt and DataFile("example_sets.gmt", example.gmt(), EXAMPLE + name)
        recipe = Recipe(choices=example.choices, plan=example.plan, several=example.several)
        return Saved(file, recipe, TABLE_VIEW, gmt)


class _Member(Settings):
    name: str
    sha256: str


class _Manifest(Settings):
    format: Literal["evalues-explorer analysis"]
    version: int
    written_by: str
    data: _Member
    gene_sets: _Member | None
    samples: _Member | None
    annotation: _Member | None
    more: list[_Member] = Field(max_length=MAX_PARTS)
    recipe: Recipe
    view: View


def dump(saved: Saved) -> bytes:
    files = {
        "data": saved.file,
        "gene_sets": saved.gmt,
        "samples": saved.samples,
        "annotation": saved.annotation,
    }
    members = {
        part: file and {"name": file.name, "sha256": file.digest} for part, file in files.items()
    }
    manifest = _Manifest.model_validate(
        {
            "format": _FORMAT,
            "version": VERSION,
            "written_by": __version__,
            **members,
            "more": [{"name": file.name, "sha256": file.digest} for file in saved.more],
            "recipe": saved.recipe,
            "view": saved.view,
        }
    )
    files |= {f"more_{number}": file for number, file in enumerate(saved.more, start=1)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
        for part, file in files.items():
            if file is not None:
                _write(archive, part, memoryview(file.data))
    return buffer.getvalue()


def _write(archive: zipfile.ZipFile, part: str, data: memoryview) -> None:
    if len(data) > MAX_UPLOAD:
        raise ValueError(f"A {_WHAT} holds files of up to 500 MB. Compress the table with gzip.")
    with archive.open(part, "w") as member:
        for start in progress.each(range(0, len(data), _BLOCK)):
            member.write(data[start : start + _BLOCK])


def is_saved(file: DataFile) -> bool:
    """By its name, or by the first entry of the ZIP if it has been renamed."""
    return file.name.lower().endswith(SUFFIX) or file.head(64).startswith(_MANIFEST.encode(), 30)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OverflowError,
    ) as error:
        raise ValueError(
            f"This file is cut off, damaged, or not a {_WHAT}. Ask for it to be sent again."
        ) from error


def _read(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if name not in archive.namelist():
        raise ValueError(f"This is not a {_WHAT}: it has no “{name}” inside.")
    entry = archive.getinfo(name)
    if entry.file_size > limit:
        raise ValueError(f"This {_WHAT}’s “{name}” is over the limit of {limit // 2**20} MB.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"This {_WHAT} was packed again in a way that cannot be read.")
    with _damage_explained(), archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _file(archive: zipfile.ZipFile, part: str, member: _Member, name: str) -> DataFile:
    file = DataFile(member.name, _read(archive, part, MAX_UPLOAD), name)
    if file.digest != member.sha256:
        raise ValueError(f"This {_WHAT} is damaged: its “{part}” was changed after it was saved.")
    return file


def load(source: bytes | str | Path, name: str = SAVED_NAME) -> Saved:
    """Open a saved analysis, or raise a ValueError that says what is wrong with it."""
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    with _damage_explained():
        archive = zipfile.ZipFile(io.BytesIO(data))
    text = _read(archive, _MANIFEST, _MAX_MANIFEST)
    with _damage_explained():
        stored = json.loads(text)
    if not isinstance(stored, dict) or stored.get("format") != _FORMAT:
        raise ValueError(f"This is not a {_WHAT}: another program wrote it.")
    version = check_version(stored.get("version"), SAVED_STEPS, _WHAT)
    migrate(stored, version, SAVED_STEPS, _WHAT)
    manifest = restored(_Manifest, stored, _WHAT)
    file, recipe = _file(archive, "data", manifest.data, name), manifest.recipe
    members = {part: getattr(manifest, part) for part in ("gene_sets", "samples", "annotation")}
    gmt, sheet, annotation = (m and _file(archive, part, m, name) for part, m in members.items())
    if manifest.more and not recipe.several:
        raise ValueError(f"This {_WHAT} is damaged: it does not say how its tables are combined.")
    more = tuple(_file(archive, f"more_{n}", m, name) for n, m in enumerate(manifest.more, start=1))
    if version == 1 and not recipe.is_raw:
        recipe = without_guesses(file, recipe)
    return Saved(file, recipe, manifest.view, gmt, sheet, annotation, more)
