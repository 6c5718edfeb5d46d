"""How a result is shown: the compared methods, colours, zoom and selection."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from evalues_core.figures.colours import ColourScale, Palette, colour_scale
from evalues_core.inference.fields import Column, MethodName, Methods, Row
from evalues_core.inference.methods import TALK, Method
from evalues_core.support.settings import Settings

MAX_TITLE, MAX_NOTES, _MAX_HIDDEN = 200, 20_000, 50


def _has_area(ranges: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    x0, x1, y0, y1 = ranges
    if x0 >= x1 or y0 >= y1:
        raise ValueError("a zoom must start before it ends")
    return ranges


# (x0, x1, y0, y1), in the units of the figure's own axes.
Ranges = Annotated[tuple[float, float, float, float], AfterValidator(_has_area)]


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
    methods: Methods = TALK  # Compared with the analysis's own, which is always shown.
    same_scale: bool = False
    palette: Palette = "talk"
    zoom: Viewport | None = None  # None frames the part where the colours change.
    row: Row | None = None
    column: Column | None = None
    proportion: bool = False
    truth: bool = False
    hidden: tuple[str, ...] = Field(default=(), max_length=_MAX_HIDDEN)  # In the curves' legend.
    curves_zoom: Ranges | None = None
    volcano_zoom: Ranges | None = None
    difference: tuple[MethodName, MethodName] | None = None
    title: str = Field(default="", max_length=MAX_TITLE)  # The author's, for the report.
    notes: str = Field(default="", max_length=MAX_NOTES)

    def colours(self, method: Method) -> ColourScale:
        return colour_scale(method.scale, same_scale=self.same_scale)

    def unfocused(self) -> Self:
        """The same methods and colours, for another table."""
        focus = dict.fromkeys(("zoom", "curves_zoom", "volcano_zoom", "row", "column"))
        return self.changed(**focus, hidden=(), title="", notes="")


# For users' own data: no evidence is pale, and darker is stronger whatever the method.
TABLE_VIEW = View(same_scale=True, palette="colour-blind")
