"""Checked fields for settings that name methods, levels and places in a matrix."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

from evalues_core.inference.calibration import check_calibrator
from evalues_core.inference.methods import Method, get_method
from evalues_core.support.types import MAX_HYPOTHESES

MAX_METHODS = 12


def _few_enough(names: tuple[str, ...]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(names))
    if len(distinct) > MAX_METHODS:
        raise ValueError(f"at most {MAX_METHODS} can be shown at once")
    return distinct


def _calibrator(name: str) -> str:
    check_calibrator(name)
    return name


MethodName = Annotated[str, Field(max_length=200), AfterValidator(lambda n: get_method(n).name)]
Methods = Annotated[tuple[MethodName, ...], AfterValidator(_few_enough)]
CalibratorName = Annotated[str, Field(max_length=200), AfterValidator(_calibrator)]
Alpha = Annotated[float, Field(gt=1e-200, lt=1)]
Row = Annotated[int, Field(ge=1, le=MAX_HYPOTHESES)]
Column = Annotated[int, Field(ge=0, lt=MAX_HYPOTHESES)]


def safest_first(names: Iterable[str]) -> list[Method]:
    """The distinct methods, those valid under any dependence first."""
    return sorted(map(get_method, dict.fromkeys(names)), key=lambda m: not m.any_dependence)
