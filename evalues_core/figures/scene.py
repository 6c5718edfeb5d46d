"""What a volcano shows, on screen and in print: its dots, names, thresholds and caption."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from evalues_core.analysis import Analysis
from evalues_core.analysis.rules import Condition, NamedSet, Outline, Rule, Thresholds
from evalues_core.analysis.volcano import Volcano, height
from evalues_core.figures import labels
from evalues_core.figures.choosing import Chosen, usual_effect
from evalues_core.figures.display import Display
from evalues_core.support.types import Floats, Ints, Mask

Frame = tuple[float, float, float, float]  # Left, right, bottom, top.
Guide = tuple[tuple[float, ...], tuple[float, ...]]  # The x and y of a line's corners.

# From a lone point to the most crowded square. Both run over about the same lightness.
SHADES = {False: ("#b4b9c2", "#14171c"), True: ("#f59a4e", "#5c1a00")}
GUIDE = "#0072B2"
_SQUARES = np.array([130, 90])  # Each is about one marker wide.
_NAMES, _LONGEST_NAME = 10, 24


@dataclass(frozen=True)
class Marks:
    """All that is drawn besides the points."""

    finding: str = ""
    terms: str = ""
    guides: tuple[Guide, ...] = ()
    zoom: Frame | None = None
    # If given, only these are named, and no point is placed more exactly than by its square.
    disclosed: Ints | None = None


class Dots(NamedTuple):
    chosen: bool
    capped: bool
    points: Ints
    counts: Ints  # How many of the same colour lie in each one's square.


class Name(NamedTuple):
    text: str
    point: Floats
    centre: Floats


class Scene(NamedTuple):
    volcano: Volcano
    ids: pd.Series
    chosen: Ints
    marks: Marks


class Canvas:
    """A scene within its frame."""

    def __init__(self, scene: Scene) -> None:
        self.scene, volcano = scene, scene.volcano
        self.frame = scene.marks.zoom or (*_padded(volcano.x, 0.04), *_padded(volcano.y, 0.07))
        self._corner = np.array(self.frame[::2])
        self._extent = np.array(self.frame[1::2]) - self._corner
        left, right, bottom, top = self.frame
        x, y = volcano.x, volcano.y
        self._shown = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
        self._inside = np.zeros(len(x), bool)
        self._inside[scene.chosen] = True

    @property
    def titles(self) -> tuple[str, str]:
        volcano = self.scene.volcano
        return volcano.effect or "row in the table", "−log₁₀ p" if self._is_p else "log₁₀ e"

    @property
    def _is_p(self) -> bool:
        return self.scene.volcano.scale == "p"

    @property
    def cap(self) -> str:
        return "cap for p = 0" if self._is_p else "cap for e = ∞"

    @property
    def colours(self) -> list[bool]:
        """The values of `chosen` that the legend explains."""
        return [True, False] if len(self.scene.chosen) else [False]

    def key(self, chosen: bool) -> str:
        """A colour's words in the legend. They own up to points outside the frame."""
        members = self._inside == chosen
        count, shown = members.sum(), (members & self._shown).sum()
        words = "in the set" if chosen else "the rest" if self._inside.any() else "all"
        return f"{words} ({f'{shown:,} shown of ' * bool(shown < count)}{count:,})"

    def _exact(self, points: Ints) -> Floats:
        return np.column_stack([self.scene.volcano.x[points], self.scene.volcano.y[points]])

    def _squares(self, points: Ints) -> Ints:
        share = (self._exact(points) - self._corner) / self._extent
        return np.minimum((share * _SQUARES).astype(int), _SQUARES - 1)

    def places(self, points: Ints) -> Floats:
        """A row of x and y for each point."""
        if self.scene.marks.disclosed is None:
            return self._exact(points)
        return self._corner + (self._squares(points) + 0.5) / _SQUARES * self._extent

    def _dots(self, mask: Mask, every: bool) -> tuple[Ints, Ints]:
        points = np.flatnonzero(mask & self._shown)
        square = self._squares(points) @ np.array([1, _SQUARES[0]])
        counts = np.bincount(square)
        if not every:
            kept = np.full(len(counts), -1)
            kept[square] = points
            points, square = kept[counts > 0], np.flatnonzero(counts)
        order = np.argsort(counts[square], kind="stable")  # So that no crowd is painted over.
        return points[order], counts[square[order]]

    def draws_all(self, all_up_to: int) -> bool:
        return bool(self._shown.sum() <= all_up_to) and self.scene.marks.disclosed is None

    def dots(self, all_up_to: int) -> list[Dots]:
        """Every point or, if there are too many, one a square. Both colours follow one rule."""
        volcano, every = self.scene.volcano, self.draws_all(all_up_to)
        at_cap = volcano.y >= volcano.cap
        return [
            Dots(chosen, capped, *self._dots((self._inside == chosen) & (at_cap == capped), every))
            for chosen in (False, True)
            for capped in (False, True)
        ]

    def guides(self) -> list[Floats]:
        """The x and y of each guide. One without ends stops at the frame."""
        ends = np.reshape(self.frame, (2, 2))
        lines = map(np.array, self.scene.marks.guides)
        return [
            np.where(np.isinf(line), np.clip(line, ends[:, :1], ends[:, 1:]), line)
            for line in lines
        ]

    def _strongest(self) -> Ints:
        named = self._shown & (self._inside if self._inside.any() else True)
        points, disclosed = np.flatnonzero(named), self.scene.marks.disclosed
        points = points if disclosed is None else disclosed[named[disclosed]]
        y = self.scene.volcano.y[points]
        if len(points) > _NAMES:
            strong = y >= np.partition(y, -_NAMES)[-_NAMES]
            points, y = points[strong], y[strong]
        return points[np.argsort(-y, kind="stable")[:_NAMES]]

    def names(
        self,
        dots: list[Dots],
        size: tuple[float, float],
        line: float,
        width: Callable[[str], float],
    ) -> list[Name]:
        """The strongest of the set, or of all, that find room in a plot of this size."""
        strongest, scale = self._strongest(), np.array(size) / self._extent
        texts = [shortened(text, _LONGEST_NAME) for text in self.scene.ids.iloc[strongest]]
        points = self.places(strongest[[bool(text) for text in texts]])
        texts = list(filter(None, texts))
        crowd = np.concatenate([part.points[:3000] for part in dots])  # The loneliest come first.
        centres = labels.place(
            (points - self._corner) * scale,
            [width(text) for text in texts],
            line,
            np.array(size),
            (self.places(crowd) - self._corner) * scale,
        )
        return [Name(texts[k], points[k], self._corner + at / scale) for k, at in centres.items()]


def decades(dots: list[Dots]) -> int:
    """The shades run from 1 point in a square to 10 to this power."""
    return int(np.ceil(np.log10(max(part.counts.max(initial=10) for part in dots))))


def shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _padded(values: Floats, share: float) -> tuple[float, float]:
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    margin = share * (high - low) or max(1.0, abs(high) * share)
    return low - margin, high + margin


def _level(analysis: Analysis, volcano: Volcano, condition: Condition) -> float | None:
    """The height that parts those that meet a condition from the others, if one does."""
    rows = analysis.rows
    if condition.column == rows.value_column and rows.kind in ("p", "e", "bf"):
        return float(height(np.array(condition.value), volcano.scale))
    met = np.zeros(len(volcano.y), bool)
    met[Thresholds(conditions=(condition,)).positions(analysis)] = True
    failed = ~met & ~np.isnan(analysis.numbers(condition.column))
    if met.any() and failed.any():
        for above, below in ((met, failed), (failed, met)):
            if (low := volcano.y[above].min()) >= (high := volcano.y[below].max()):
                return float(low + high) / 2
    return None


def _guides(analysis: Analysis, volcano: Volcano, rule: Rule | None) -> Iterator[Guide]:
    endless = (-np.inf, np.inf)
    if isinstance(rule, Outline) and rule.effect == volcano.effect:
        yield (*rule.x, rule.x[0]), (*rule.y, rule.y[0])
    for condition in rule.conditions if isinstance(rule, Thresholds) else ():
        if condition.column == volcano.effect:
            for x in {condition.value, -condition.value if condition.absolute else condition.value}:
                yield (x, x), endless
        elif (y := _level(analysis, volcano, condition)) is not None and np.isfinite(y):
            yield endless, (y, y)


def _called(chosen: Chosen) -> str:
    """A name that only repeats the rule is left out, since the caption describes the rule."""
    if not isinstance(chosen, NamedSet):
        return "this set"
    name, rule = chosen.name.lower(), chosen.rule.describe().lower()
    repeats = rule.startswith(name) if chosen.rule.kind == "listed" else name in rule
    return "this set" if repeats else f"“{shortened(chosen.name, 80)}”"


def scene(
    display: Display,
    chosen: Chosen,
    effect: str | None = None,
    *,
    positions: Ints | None = None,
    disclosed: Ints | None = None,
) -> Scene:
    """The volcano of a table, with a set in colour and its bound; or with the bound for all.

    `positions` are those of the chosen rule, if they are known already.
    """
    analysis, name = display.analysis, _called(chosen)
    volcano = analysis.points(effect or usual_effect(analysis))
    if isinstance(chosen, NamedSet):
        chosen = chosen.rule
    if chosen is None or isinstance(chosen, np.ndarray):
        rule, positions = None, chosen
    else:
        rule, positions = chosen, chosen.positions(analysis) if positions is None else positions
    terms = analysis.terms()
    if rule is not None and rule.kind != "listed":  # A list's description would give its IDs.
        terms = f"The set: {shortened(rule.describe(), 200)}. {terms}"
    guides = tuple(_guides(analysis, volcano, rule))
    finding = analysis.finding(positions, name)
    zoom = display.view.volcano_zoom if volcano.effect == usual_effect(analysis) else None
    marks = Marks(finding, terms, guides, zoom, disclosed)
    return Scene(
        volcano, analysis.rows.ids, np.arange(0) if positions is None else positions, marks
    )
