"""The volcano with one set lit up. Dragging over it chooses another."""

from evalues_core.analysis import Analysis
from evalues_core.analysis.rules import MAX_CORNERS, Rule
from evalues_core.figures.choosing import usual_effect
from evalues_core.figures.data import volcano_plot
from evalues_core.figures.display import Display
from evalues_core.figures.scene import scene
from evalues_core.support.types import Ints
from ui.chart import Event, volcano_chart
from ui.picker import pick
from ui.state import remember
from ui.workspace import Desk


def show(
    desk: Desk,
    analysis: Analysis,
    rule: Rule | None,
    positions: Ints,
) -> None:
    effect = usual_effect(analysis)

    def outline(event: Event) -> None:
        stride = -(-len(event["outline"]["x"]) // MAX_CORNERS)
        corners = {axis: event["outline"][axis][::stride] for axis in "xy"}
        if len(corners["x"]) > 2:
            pick(desk, way="volcano", outline={"effect": effect, **corners})

    display = Display(analysis, desk.work.view)
    key = desk.key, display.key, display.view.volcano_zoom, effect, rule

    def draw() -> dict[str, object]:
        return volcano_plot(*scene(display, rule, positions=positions))

    volcano_chart(remember("volcano", key, draw), desk.view, outline)
