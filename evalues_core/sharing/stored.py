"""What the stored formats share: a version, and settings that are spelled out in full."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import BaseModel

from evalues_core.sharing.migrations import Step
from evalues_core.support.settings import explain

M = TypeVar("M", bound=BaseModel)


def check_version(found: object, steps: Sequence[Step], what: str) -> int:
    current = len(steps) + 1
    if type(found) is not int or found < 1:
        raise ValueError(f"This {what} is damaged: its version is missing or is not a number.")
    if found > current:
        raise ValueError(
            f"This {what} has format version {found}, and this release reads up to {current}. "
            "Upgrade E-values Explorer to open it."
        )
    return found


def migrate(content: dict[str, Any], version: int, steps: Sequence[Step], what: str) -> None:
    """Bring content up to the present version, in place."""
    try:
        for step in steps[version - 1 :]:
            step(content)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"This {what} is damaged: a setting is missing or unusable.") from error


def _left_out(stored: Any, full: Any) -> str | None:
    if isinstance(full, dict):
        pairs = [(name, stored.get(name, ...), value) for name, value in full.items()]
    elif isinstance(full, list) and full and isinstance(full[0], dict):
        pairs = [("", one, other) for one, other in zip(stored, full, strict=False)]
    else:
        return None
    found = (name if one is ... else _left_out(one, other) for name, one, other in pairs)
    return next(filter(None, found), None)


def restored(model: type[M], stored: Any, what: str) -> M:
    """Settings from JSON. None may be left to a default, since defaults can change."""
    try:
        settings = model.model_validate(stored)
    except ValueError as error:
        raise ValueError(
            f"This {what} has a setting that cannot be used. {explain(error)}"
        ) from error
    if (name := _left_out(stored, settings.model_dump(mode="json"))) is not None:
        raise ValueError(f"This {what} is damaged: the setting “{name}” is missing.")
    return settings
