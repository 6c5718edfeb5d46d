"""The three colour scales: thresholds, their words and their colours."""

from dataclasses import dataclass
from typing import Literal

from evalues_core.inference import claims, precision
from evalues_core.support.types import Scale

Palette = Literal["talk", "colour-blind"]

# From "supports the null" to "decisive". The second palette darkens steadily, so it also reads in
# grey.
PALETTES: dict[Palette, tuple[str, ...]] = {
    "talk": ("#1d7a3a", "#5cc06a", "#ffe234", "#ee2e24", "#8f0f14", "#000000"),
    "colour-blind": ("#f3f0e4", "#c9e4f2", "#f5c242", "#d9641e", "#5b2a86", "#000000"),
}


@dataclass(frozen=True)
class Band:
    alpha: float | None  # The level at which its cells are rejected; None for the weakest band.
    shade: int
    words: str
    span: str

    @property
    def label(self) -> str:
        return f"{self.words} ({self.span})"

    def colour(self, palette: Palette) -> str:
        return PALETTES[palette][self.shade]


@dataclass(frozen=True)
class ColourScale:
    title: str
    bands: tuple[Band, ...]  # Weakest first.

    @property
    def levels(self) -> list[float]:
        return [band.alpha for band in self.bands if band.alpha is not None]

    def band(self, value: float, scale: Scale) -> Band:
        """The band of a p-value or an e-value, by the same rule as the bounds."""
        return self.bands[sum(precision.rejects(value, alpha, scale) for alpha in self.levels)]


JEFFREYS = ColourScale(
    "e-values: Jeffreys’s scale",
    (
        Band(None, 0, "no evidence", "e < 1"),
        Band(1.0, 1, "worth a bare mention", "e ≥ 1"),
        Band(10**-0.5, 2, "substantial evidence", "e ≥ 3.16"),
        Band(0.1, 3, "strong evidence", "e ≥ 10"),
        Band(10**-1.5, 4, "very strong evidence", "e ≥ 31.6"),
        Band(0.01, 5, "decisive evidence", "e ≥ 100"),
    ),
)
FISHER = ColourScale(
    "p-values: Fisher’s scale",
    (
        Band(None, 1, "not significant", "p > 5%"),
        Band(0.05, 2, "significant", "p ≤ 5%"),
        Band(0.01, 3, "highly significant", "p ≤ 1%"),
    ),
)
EXTENDED_FISHER = ColourScale(
    "One scale for all, with p = 1/e",
    (
        *FISHER.bands,
        Band(0.005, 4, "very highly significant", "p ≤ 0.5%"),
        Band(0.001, 5, "extremely significant", "p ≤ 0.1%"),
    ),
)


def colour_scale(scale: Scale, *, same_scale: bool) -> ColourScale:
    """The colours for a method on p-values or on e-values."""
    if same_scale:
        return EXTENDED_FISHER
    return FISHER if scale == "p" else JEFFREYS


def boundary_colour(alpha: float, *, same_scale: bool) -> str:
    """The line at the level: blue, and light where it runs between dark bands."""
    dark = same_scale and EXTENDED_FISHER.band(alpha, "p").shade > 3
    return "#38c6ff" if dark else "#1247ff"


def stated(value: float, scale: Scale, *more_levels: float) -> str:
    """Such as "e = 9.996": never rounded across a threshold of its colours, nor `more_levels`."""
    levels = [*colour_scale(scale, same_scale=False).levels, *more_levels]
    return f"{scale} = {claims.printed(value, scale, levels)}"
