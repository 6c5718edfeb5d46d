"""Which samples are compared, and how."""

import re
from collections import defaultdict
from collections.abc import Iterable

from pydantic import Field

from evalues_core.support.settings import Settings

MAX_POWER = 1_000
MAX_RELABELLINGS = 1_000_000

_REPLICATE = re.compile(r"[ ._-]?(?:rep(?:licate)?[ ._-]?)?\d{1,9}$|[ ._-][a-z]$", re.IGNORECASE)


class Design(Settings):
    """Two groups of sample columns and the test's settings, all fixed before seeing results."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    id_column: str | None = None
    log2: bool = False
    power: int = Field(default=10, ge=1, le=MAX_POWER)
    relabellings: int = Field(default=10_000, ge=1, le=MAX_RELABELLINGS)
    seed: int = Field(default=1, ge=0, lt=2**32)
    drop_above: float | None = None


def guess_groups(columns: Iterable[object]) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The two groups that names such as ctrl_1, ctrl_2, drug_1, drug_2 suggest, if just two."""
    by_stem = defaultdict(list)
    for name in map(str, columns):
        by_stem[_REPLICATE.sub("", name)].append(name)
    groups = [tuple(names) for stem, names in by_stem.items() if stem and len(names) > 1]
    return (groups[0], groups[1]) if len(groups) == 2 else None
