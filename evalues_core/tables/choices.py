"""What a user can decide about a table, and the question raised when they must."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from evalues_core.support.types import MAX_HYPOTHESES

KindName: TypeAlias = Literal["p", "neglog10p", "e", "loge", "bf", "z", "t"]
Side: TypeAlias = Literal["two-sided", "greater", "less"]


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


class Question(ValueError):
    """No safe bound can be given until the user sets `option`, a field of `Choices`."""

    def __init__(self, message: str, option: str, candidates: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.candidates = tuple(candidates)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Question, (str(self), self.option, self.candidates)
