"""Where names go beside their points, so that none covers another."""

from collections.abc import Sequence

import numpy as np

from evalues_core.support.types import Floats

_ANGLES = np.radians([0, 180, 30, 150, -30, 210, 90, -90, 60, 120, -60, 240])
_REACHES = (0.45, 1.1, 2.0, 3.0, 4.5)  # In lines of text.


def _touching(boxes: Floats, others: Floats) -> Floats:
    """How many of the others each box meets. A row is a centre and then half the extent."""
    across, down = (
        np.abs(boxes[:, None, k] - others[:, k]) < boxes[:, None, k + 2] + others[:, k + 2]
        for k in (0, 1)
    )
    return (across & down).sum(axis=1)


def _around(points: Floats, half: float) -> Floats:
    return np.column_stack([points, np.full((len(points), 2), half)])


def place(
    anchors: Floats, widths: Sequence[float], line: float, frame: Floats, dots: Floats
) -> dict[int, Floats]:
    """The centre of each name that finds room, the first names choosing first.

    All lengths are in one unit, from the frame's corner. A name stays in the frame, off the other
    names, their lines and the anchors, and covers as few `dots` as it can.
    """
    taken, crowd, centres = _around(anchors, line / 4), _around(dots, line / 8), {}
    ways = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_REACHES), 1))
    reach = np.repeat(_REACHES, len(_ANGLES))
    squares = (2 * frame / line).astype(int) + 1
    filled = np.histogramdd(dots, squares, [(0, side) for side in frame])[0] > 0
    for number, (anchor, width) in enumerate(zip(anchors, widths, strict=True)):
        half = np.array([width / 2 + line / 8, line / 2])
        spots = anchor + ways * line * reach[:, None] + np.clip(2 * ways, -1, 1) * half
        boxes = np.column_stack([spots, np.tile(half, (len(spots), 1))])
        # A line runs towards the name's centre, and stops at its edge.
        outside = 1 - (half / np.maximum(np.abs(spots - anchor), 1e-9)).min(axis=1, keepdims=True)
        ends = anchor + outside * (spots - anchor)
        leads = _around(np.linspace(anchor, ends, 16, axis=1).reshape(-1, 2), line / 10)
        free = ((spots >= half) & (spots <= frame - half)).all(axis=1)
        free &= _touching(boxes, taken) == 0
        others = taken[_touching(taken, _around(anchor[None], line / 10)) == 0]
        free &= ~_touching(leads, others).reshape(len(spots), -1).any(axis=1)
        if free.any():
            # A line that is lost among the dots leaves its name beside the wrong one.
            at = np.clip(leads[:, :2] / frame * squares, 0, squares - 1).astype(int)
            hidden = filled[tuple(at.T)].reshape(len(spots), -1).mean(axis=1)
            cost = np.sqrt(_touching(boxes, crowd)) + reach * (1 + 3 * hidden)
            best = int(np.where(free, cost, np.inf).argmin())
            centres[number] = spots[best]
            taken = np.vstack([taken, boxes[best], leads.reshape(len(spots), -1, 4)[best]])
    return centres
