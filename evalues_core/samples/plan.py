"""What a user can decide about raw samples."""

from typing import Literal, TypeAlias

from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from evalues_core.support.settings import Settings

MAX_RELABELLINGS = 1_000_000

DesignName: TypeAlias = Literal["groups", "trait", "one-sample"]
ValuesName: TypeAlias = Literal["counts", "log", "as-is"]
TestName: TypeAlias = Literal["permutation", "model"]


class Plan(Settings):
    """Whatever is None is recognised, or asked for. Fix it before looking at the results."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # Groups may be called 0 and 1.

    id_column: str | None = None  # Of the matrix. `group` and `block` are the sheet's columns.
    group: str | None = None
    design: DesignName | None = None
    compare: tuple[str, str] | None = None  # The effect is the first minus the second.
    block: str | None = None  # Pairs or batches. "batch+sex" crosses two columns.
    no_block: bool = False  # Without `block`, ignore columns that look like pairs or batches.
    values: ValuesName | None = None
    test: TestName | None = None
    relabellings: int = Field(default=5_000, ge=1, le=MAX_RELABELLINGS)
    seed: int = Field(default=1, ge=0, lt=2**32)

    @field_validator("compare", "block", mode="before")
    @classmethod
    def _as_written(cls, given: object, info: ValidationInfo) -> object:
        """Groups may be True and False, and blocks a list of columns."""
        if not isinstance(given, list | tuple):
            return given
        names = [
            str(name).removesuffix(".0") if isinstance(name, bool | float) else name
            for name in given
        ]
        return "+".join(map(str, names)) if info.field_name == "block" else names
