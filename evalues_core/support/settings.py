"""The base of everything that is stored in links and files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError


class Settings(BaseModel):
    """Immutable, hashable, and strict about unknown names."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self, **changes: Any) -> Self:
        """A copy with these changes, checked like any other."""
        return self.model_validate(dict(self) | changes)


def explain(error: Exception) -> str:
    """An error as one plain message; for invalid settings, the first one that is wrong."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    place = ".".join(str(part) for part in first["loc"])[:80]
    reason = first["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {reason}." if place else f"{reason[0].upper()}{reason[1:]}."


@contextmanager
def plainly() -> Iterator[None]:
    """Invalid settings raise a ValueError with one plain message."""
    try:
        yield
    except ValidationError as error:
        raise ValueError(explain(error)) from None
