"""What is shown of a result: methods, level, colours, zoom and selection."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from evalues_core.figures.colours import ColourScale, Palette, colour_scale
from evalues_core.inference.methods import TALK, Method, get_method
from evalues_core.support.settings import Settings
from evalues_core.support.types import MAX_HYPOTHESES

MAX_METHODS = 12
MAX_TITLE, MAX_NOTES = 200, 20_000
MIN_LEVEL, MAX_LEVEL = 1e-6, 0.4


def _few_enough(names: tuple[str, ...]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(names))
    if len(distinct) > MAX_METHODS:
        raise ValueError(f"at most {MAX_METHODS} can be shown at once")
    return distinct


MethodName = Annotated[str, Field(max_length=200), AfterValidator(lambda n: get_method(n).name)]
Methods = Annotated[
    tuple[MethodName, ...],
    Field(min_length=1),
    AfterValidator(_few_enough),
]
Level = Annotated[float, Field(ge=MIN_LEVEL, le=MAX_LEVEL)]
Row = Annotated[int, Field(ge=1, le=MAX_HYPOTHESES)]
Column = Annotated[int, Field(ge=0, lt=MAX_HYPOTHESES)]


class Viewport(Settings):
    """A rectangle of the matrix. Both ends are included."""

    first_row: Row = 1
    last_row: Row
    first_column: Column = 0
    last_column: Column

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.first_row > self.last_row or self.first_column > self.last_column:
            raise ValueError("a window must start before it ends")
        return self

    @property
    def rows(self) -> range:
        return range(self.first_row, self.last_row + 1)

    @property
    def columns(self) -> range:
        return range(self.first_column, self.last_column + 1)

    def within(self, size: int) -> "Viewport | None":
        """The part inside a matrix of this size, if any."""
        if self.first_row > size or self.first_column >= size:
            return None
        return self.changed(
            last_row=min(self.last_row, size), last_column=min(self.last_column, size - 1)
        )


class View(Settings):
    methods: Methods = TALK
    alpha: Level = 0.05
    same_scale: bool = False
    palette: Palette = "talk"
    zoom: Viewport | None = None  # None frames the part where the colours change.
    row: Row | None = None
    column: Column | None = None
    proportion: bool = False
    truth: bool = False
    difference: tuple[MethodName, MethodName] | None = None
    title: str = Field(default="", max_length=MAX_TITLE)  # The author's, for the report.
    notes: str = Field(default="", max_length=MAX_NOTES)

    @property
    def chosen(self) -> list[Method]:
        """The methods, those valid under any dependence first."""
        return sorted(map(get_method, self.methods), key=lambda method: not method.any_dependence)

    @property
    def informal(self) -> bool:
        """Whether p-values and e-values stand side by side, each on its own scale."""
        return not self.same_scale and len({method.scale for method in self.chosen}) > 1

    def colours(self, method: Method) -> ColourScale:
        return colour_scale(method.scale, same_scale=self.same_scale)

    def levels(self, method: Method) -> list[float]:
        """Every level at which this view shows the method."""
        return [self.alpha, *self.colours(method).levels]
