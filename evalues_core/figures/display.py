"""An analysis as one view shows it: which methods, at which levels, and in which frame."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from evalues_core.analysis import Analysis
from evalues_core.figures.colours import stated
from evalues_core.figures.view import View, Viewport
from evalues_core.inference import claims
from evalues_core.inference.calibration import e_to_p
from evalues_core.inference.fields import safest_first
from evalues_core.inference.methods import Method
from evalues_core.support.cached import cached_property

_INFORMAL = (
    " The pairing of colours between p-values and e-values is informal, and flatters e-values. "
    "With p = 1/e they compare like with like."
)


@dataclass(frozen=True)
class Display:
    analysis: Analysis
    view: View

    @cached_property
    def panels(self) -> list[Method]:
        """The methods in the order of their heatmaps, which does not move with the one in use."""
        own, names = (
            self.analysis.method.name,
            list(filter(self.analysis.offers, self.view.methods)),
        )
        return safest_first(names if own in names else (own, *names))

    @property
    def compared(self) -> list[Method]:
        return [method for method in self.panels if not self.is_own(method)]

    @property
    def methods(self) -> list[Method]:
        """The analysis's own method, and then those that it is compared with."""
        return [self.analysis.method, *self.compared]

    @property
    def difference(self) -> tuple[str, str] | None:
        pair = self.view.difference
        return pair if pair and all(map(self.analysis.offers, pair)) else None

    @property
    def key(self) -> tuple[object, ...]:
        """All that its bounds depend on, besides the hypotheses."""
        return self.analysis.alpha, *(method.name for method in self.methods)

    def is_own(self, method: Method) -> bool:
        return method.name == self.analysis.method.name

    def role(self, method: Method) -> str:
        """What follows a method's name, so that a comparison is never taken for the finding."""
        return "" if self.is_own(method) else ", for comparison"

    def label(self, method: Method) -> str:
        return claims.short_label(method) + self.role(method)

    def levels(self, method: Method) -> list[float]:
        """Every level at which the method is shown."""
        return [self.analysis.alpha, *self.view.colours(method).levels]

    def value(self, value: float, method: Method) -> str:
        """A cell's value, such as "e = 19.96"."""
        if self.view.same_scale and method.scale == "e":
            return stated(float(e_to_p(value)), "p", *self.levels(method))
        return stated(value, method.scale, *self.levels(method))

    def cell(self, method: Method, r: int, j: int) -> float:
        return float(self.analysis.matrices.cells(method, [r], [j])[0, 0])

    def how_to_read(self, gestures: str) -> str:
        informal = not self.view.same_scale and len({m.scale for m in self.panels}) > 1
        return (
            "Each cell rates the claim “more than j of the top r are real”. Left of the blue line, "
            f"it is established at {self.analysis.confidence}. Each title has the method’s bound "
            f"for all {self.analysis.hypotheses:,}. {gestures}" + _INFORMAL * informal
        )

    def viewport(self, methods: Iterable[Method] | None = None) -> Viewport:
        """The view's zoom, or else the corner in which the methods' colours change."""
        size = self.analysis.hypotheses
        if self.view.zoom is not None and (zoom := self.view.zoom.within(size)) is not None:
            return zoom
        rows = columns = 0
        for method in self.panels if methods is None else methods:
            for alpha in self.levels(method):
                if alpha < 1 and len(steps := self.analysis.matrices.steps(method, alpha)):
                    rows, columns = max(rows, int(steps[-1])), max(columns, len(steps))
        return Viewport(
            last_row=min(_round_up(rows), size), last_column=min(_round_up(columns), size) - 1
        )


def _round_up(count: int) -> int:
    """A round number with some margin, so that the axes stay put while a slider moves."""
    wanted = max(20, 1.15 * count)
    unit = 10 ** int(math.log10(wanted))
    return int(next(m * unit for m in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if m * unit >= wanted))
