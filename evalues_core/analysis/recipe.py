"""Every decision about a file. These fields are stored in links and saved analyses."""

from typing import Literal

from pydantic import Field

from evalues_core.analysis.rules import Listed, NamedSet, Outline, Thresholds
from evalues_core.figures.view import Row
from evalues_core.permutation import Design
from evalues_core.support.settings import Settings
from evalues_core.tables import Choices

MAX_SETS = 50

Way = Literal["volcano", "top", "thresholds", "listed", "groups", "gmt", "largest"]


class Picker(Settings):
    """The set being chosen: the way in use, and what has been entered for each way."""

    way: Way = "top"
    top: Row = 100
    proportion: float = Field(default=0.9, ge=0.01, le=1)
    thresholds: Thresholds | None = None
    listed: Listed | None = None
    outline: Outline | None = None
    effect: str | None = None
    group_column: str | None = None
    member: str | None = None  # The group or gene set being looked at.


class Recipe(Settings):
    choices: Choices = Choices()
    design: Design | None = None  # For raw samples.
    calibrator: Literal["gaussian", "power", "integrated"] = "gaussian"
    sets: tuple[NamedSet, ...] = Field(default=(), max_length=MAX_SETS)
    weight_column: str | None = None
    picker: Picker = Picker()
