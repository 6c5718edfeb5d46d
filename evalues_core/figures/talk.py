"""The toy, and the four pictures of Vovk's 2022 talk."""

from dataclasses import dataclass

from evalues_core.figures.view import View, Viewport
from evalues_core.simulation.model import Simulation


@dataclass(frozen=True)
class Picture:
    simulation: Simulation
    view: View
    method: str | None = None  # The one that leads, if not the default.


_WHOLE_TOY = Viewport(last_row=200, last_column=199)

PICTURES = {
    "All five": Picture(Simulation(), View()),
    "Hommel vs U₁": Picture(
        Simulation(), View(methods=("hommel", "u1"), zoom=_WHOLE_TOY), "hommel"
    ),
    "Hommel vs grid-harmonic": Picture(
        Simulation(size=1000, signals=100, mean=-4, correlation=0.9, flip_last=True, runs=10),
        View(methods=("hommel", "grid-harmonic"), zoom=Viewport(last_row=120, last_column=119)),
    ),
    "U₁ vs U₂": Picture(Simulation(), View(methods=("u1", "u2"), zoom=_WHOLE_TOY), "u1"),
    "Simes vs U₂": Picture(
        Simulation(), View(methods=("simes", "u2"), same_scale=True, zoom=_WHOLE_TOY), "simes"
    ),
}
