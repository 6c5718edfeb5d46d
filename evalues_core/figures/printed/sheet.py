"""A figure of a set width that grows downwards. Text is measured before it is placed.

All lengths are in points, from the top left corner.
"""

import html
import io
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation

SMALL, LARGE, LINE = 7, 8, 9.5
MARGIN, DPI = 3, 600
_TICK = 4.5  # From the axis to its labels.
_STYLE = {
    "font.size": SMALL,
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],  # The first comes with matplotlib.
    "text.parse_math": False,  # A gene may be called $x$.
    "text.hinting": "no_hinting",  # So that text is as wide as it was measured.
    "axes.linewidth": 0.5,
    "pdf.fonttype": 42,  # Journals refuse Type 3, and both of these keep text editable.
    "svg.fonttype": "none",
    "svg.hashsalt": "evalues",
}
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
# matplotlib's settings are global, and each visitor is a thread.
_ONE_AT_A_TIME = threading.Lock()


class Axis(NamedTuple):
    title: str
    start: float  # At the left, or at the bottom.
    end: float
    whole: bool = False
    percent: bool = False

    def ticks(self, most: int) -> dict[float, str]:
        low, high = sorted((self.start, self.end))
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.whole, min_n_ticks=1)
        ticks = [float(x) + 0.0 for x in locator.tick_values(low, high) if low <= x <= high]
        return {
            x: (f"{100 * x:.10g}%" if self.percent else f"{x:,.10g}").replace("-", "−")
            for x in ticks
        }

    def place(self, value: float, length: float) -> float:
        return (value - self.start) / (self.end - self.start) * length


def plain(markup: str) -> str:
    """The words of a Plotly label, in which users' text has been escaped."""
    return html.unescape(re.sub("<[^>]*>", "", markup.replace("<br>", " ")))


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def width_of(text: str, size: float = SMALL, weight: str = "normal") -> float:
    font = FontProperties(size=size, weight=weight)
    return text_to_path.get_text_width_height_descent(printable(text), font, ismath=False)[0]


def wrapped(text: str, room: float, size: float = SMALL, weight: str = "normal") -> list[str]:
    """Lines that fit. A word that is too long for one is broken."""
    lines: list[str] = []
    for word in printable(text).split():
        if lines and width_of(f"{lines[-1]} {word}", size, weight) <= room:
            lines[-1] += f" {word}"
            continue
        while len(word) > 1 and (width := width_of(word, size, weight)) > room:
            cut = max(1, int(len(word) * room / width))
            while cut > 1 and width_of(word[:cut], size, weight) > room:
                cut -= 1
            lines.append(word[:cut])
            word = word[cut:]
        lines.append(word)
    return lines


def _ticks_across(axis: Axis, length: float) -> dict[float, str]:
    """The most that stay apart, and within a little of the plot's right edge."""
    for most in range(max(2, min(8, int(length / 25))), 0, -1):
        ticks = axis.ticks(most)
        spans = [(axis.place(x, length), width_of(text) / 2) for x, text in ticks.items()]
        if all(b - a > one + other + 4 for (a, one), (b, other) in pairwise(spans)):
            break
    return {
        x: text if half - 8 <= at <= length + 6 - half else ""
        for (x, text), (at, half) in zip(ticks.items(), spans, strict=True)
    }


def _ticks_up(axis: Axis, length: float) -> dict[float, str]:
    return axis.ticks(max(2, min(9, int(length / 18))))


def gutter(axis: Axis, tall: float) -> float:
    """The room that a vertical axis needs on the left of its plot."""
    widest = max(map(width_of, _ticks_up(axis, tall).values()), default=0)
    return _TICK + widest + 2 + LINE * len(wrapped(axis.title, tall))


class Sheet:
    def __init__(self, millimetres: float) -> None:
        self.width = millimetres / 25.4 * 72
        self.room = self.width - 2 * MARGIN
        self.used: float = MARGIN
        self.figure = figure = Figure((self.width / 72, 1), DPI, facecolor="white")
        from_top = ScaledTranslation(0, 1, BboxTransformTo(figure.bbox))
        self._points = Affine2D().scale(1 / 72, -1 / 72) + figure.dpi_scale_trans + from_top
        self._plots: list[tuple[Axes, tuple[float, float, float, float]]] = []

    @property
    def is_wide(self) -> bool:
        return self.width > 400

    def text(self, lines: Sequence[str], left: float, top: float, **style: Any) -> float:
        """Returns the height at which the lines end."""
        step = LINE * style.get("size", SMALL) / SMALL
        for number, line in enumerate(lines):
            base = top + (number + 0.78) * step
            self.figure.text(left, base, line, transform=self._points, **style)
        return top + len(lines) * step

    def paragraph(self, text: str, size: float = SMALL, weight: str = "normal") -> None:
        lines = wrapped(text, self.room, size, weight)
        self.used = self.text(lines, MARGIN, self.used, size=size, weight=weight) + 2

    def legend(self, entries: Sequence[tuple[str, dict[str, Any]]]) -> None:
        """Words after a sample in this line style, flowing like a paragraph."""
        left, bottom = float(MARGIN), self.used
        for words, style in entries:
            is_line = style.get("linestyle", "none") != "none"
            sample = 16 if is_line else 7
            lines = wrapped(words, self.room - sample - 3)
            length = sample + 3 + max(map(width_of, lines))
            if left + length > MARGIN + self.room:
                left, self.used = MARGIN, bottom
            xs = [left, left + sample] if is_line else [left + sample / 2]
            ys, style = [self.used + LINE / 2] * len(xs), {"linestyle": "none"} | style
            self.figure.add_artist(Line2D(xs, ys, transform=self._points, **style))
            bottom = max(bottom, self.text(lines, left + sample + 3, self.used))
            left += length + 8
        self.used = bottom + 3

    def plot(
        self, box: tuple[float, float, float, float], across: Axis, up: Axis
    ) -> tuple[Axes, float]:
        """Axes in this left, top, width and height; and the height at which their labels end."""
        left, top, wide, tall = box
        axes = self.figure.add_axes((0, 0, 1, 1), xlim=across[1:3], ylim=up[1:3])
        self._plots.append((axes, box))
        for axis, ticks in (
            (axes.xaxis, _ticks_across(across, wide)),
            (axes.yaxis, _ticks_up(up, tall)),
        ):
            axis.set_ticks(list(ticks), list(ticks.values()))
        axes.tick_params(length=2.5, width=0.5, pad=_TICK - 2.5)
        edge = left - gutter(up, tall)
        for number, line in enumerate(wrapped(up.title, tall)):
            turned: dict[str, Any] = {"rotation": 90, "rotation_mode": "anchor", "ha": "center"}
            base = edge + (number + 0.78) * LINE
            self.figure.text(base, top + tall / 2, line, transform=self._points, **turned)
        under = top + tall + _TICK + LINE
        return axes, self.text(wrapped(across.title, wide), left + wide / 2, under, ha="center") + 3

    def whole_plot(self, tall: float, across: Axis, up: Axis) -> tuple[Axes, float]:
        """Axes across the sheet, and their width."""
        left = MARGIN + gutter(up, tall)
        wide = self.width - MARGIN - 6 - left
        axes, self.used = self.plot((left, self.used + 3, wide, tall), across, up)
        return axes, wide

    def finished(self) -> Figure:
        height = np.ceil(self.used + MARGIN)
        self.figure.set_size_inches(self.width / 72, height / 72)
        for axes, (left, top, wide, tall) in self._plots:
            box = np.array([left, height - top - tall, wide, tall]) / ([self.width, height] * 2)
            axes.set_position(tuple(box))
        return self.figure

    def saved(self, form: str) -> bytes:
        buffer = io.BytesIO()
        self.finished().savefig(buffer, format=form, dpi=DPI, metadata=_UNDATED.get(form))
        return buffer.getvalue()


@contextmanager
def opened(millimetres: float) -> Iterator[Sheet]:
    """A notebook's own settings neither reach the sheet nor are changed by it."""
    with _ONE_AT_A_TIME, mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)  # type: ignore[arg-type]
        yield Sheet(millimetres)
