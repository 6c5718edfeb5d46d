"""The volcano with one set lit up. Dragging over it chooses another."""

from evalues_core.analysis import Analysis
from evalues_core.analysis.rules import MAX_CORNERS, Rule
from evalues_core.figures.data import volcano_plot
from evalues_core.support.types import Ints
from ui.chart import Event, volcano_chart
from ui.picker import pick
from ui.state import remember
from ui.workspace import Desk


def effect_of(analysis: Analysis) -> str | None:
    chosen = analysis.recipe.picker.effect
    return chosen if chosen in analysis.numeric_columns else analysis.rows.effect_column


def show(
    desk: Desk,
    analysis: Analysis,
    rule: Rule | None,
    positions: Ints,
) -> None:
    effect = effect_of(analysis)

    def outline(event: Event) -> None:
        stride = -(-len(event["outline"]["x"]) // MAX_CORNERS)
        corners = {axis: event["outline"][axis][::stride] for axis in "xy"}
        if len(corners["x"]) > 2:
            pick(desk, way="volcano", outline={"effect": effect, **corners})

    def draw() -> dict[str, object]:
        return volcano_plot(analysis.points(effect), analysis.rows.ids, positions)

    volcano_chart(remember("volcano", (desk.key, effect, rule), draw), desk.view, outline)
