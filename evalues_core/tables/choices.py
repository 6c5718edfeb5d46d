"""What a user can decide about a table, and the errors raised when they must."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from evalues_core.support.types import MAX_HYPOTHESES

MAX_UPLOAD = 500 * 2**20

KindName: TypeAlias = Literal[
    "p", "neglog10p", "log10p", "neglnp", "lnp", "e", "loge", "bf", "z", "t"
]
Side: TypeAlias = Literal["two-sided", "greater", "less"]
RowsAre: TypeAlias = Literal["separate", "copies", "looks"]
Clusters: TypeAlias = Literal["independent", "same-data"]
Placeholders: TypeAlias = Literal["drop", "keep"]
Holds: TypeAlias = Literal["samples", "sample sheet", "gene sets", "saved analysis", "results"]


class Choices(BaseModel):
    """How to read a table. Whatever is None is recognised, or asked for."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    sheet: str | None = None
    column: str | None = None
    kind: KindName | None = None
    id_column: str | None = None
    total: int | None = Field(default=None, ge=1, le=MAX_HYPOTHESES)
    df: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    side: Side | None = None
    complete: bool = False  # The listed rows are all the tests. A total overrides it.
    rows: RowsAre | None = None  # What rows that share an ID are.
    clusters: Clusters | None = None  # Where the groups of a marker table came from.
    placeholders: Placeholders | None = None  # What to do with p = 0 beside no effect.


def about_column() -> dict[str, object]:
    """The changes that forget every answer about one column of values, for when it is replaced.

    Columns side by side can have their own IDs and their own cut, so those are among them.
    """
    fields = ("kind", "df", "side", "id_column", "total", "complete", "placeholders")
    return {name: Choices.model_fields[name].default for name in fields}


class Question(ValueError):
    """No safe bound can be given until the user sets `option`, a field of `Choices`.

    `candidates` are likely values for it. `answers` maps replies in words to changes of `Choices`.
    """

    def __init__(
        self,
        message: str,
        option: str,
        candidates: Iterable[str] = (),
        answers: Mapping[str, Mapping[str, object]] | None = None,
    ) -> None:
        super().__init__(message)
        self.option = option
        self.candidates = tuple(candidates)
        self.answers = {label: dict(changes) for label, changes in (answers or {}).items()}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Question, (str(self), self.option, self.candidates, self.answers)


class Misplaced(ValueError):
    """The file is of use, but not here. `holds` says what it is."""

    def __init__(self, message: str, holds: Holds) -> None:
        super().__init__(message)
        self.holds = holds

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Misplaced, (str(self), self.holds)
