"""Small tables as HTML, with all text escaped. Pages and the report share them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from markupsafe import Markup

from evalues_core.figures import wording
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.methods import Method

_LONGEST = 2000


def _text(cell: object) -> object:
    if isinstance(cell, int):
        return f"{cell:,}"
    return f"{cell[:_LONGEST]}…" if type(cell) is str and len(cell) > _LONGEST else cell


def _row(cells: Iterable[object], tag: str) -> Markup:
    cell = Markup(f"<{tag}>{{}}</{tag}>")
    return Markup("<tr>{}</tr>").format(Markup().join(cell.format(_text(x)) for x in cells))


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    return Markup(
        '<div class="ev-table"><table><caption>{}</caption>{}<tbody>{}</tbody></table></div>'
    ).format(
        caption,
        Markup("<thead>{}</thead>").format(_row(header, "th")) if header else "",
        Markup().join(_row(row, "td") for row in rows),
    )


def strip(method: Method, view: View, size: int, bound_at: Callable[[float], int]) -> Markup:
    """A set's discovery vector as a bar of colour, from j = 0 on the left."""
    parts, done = [], 0
    for band in reversed(view.colours(method).bands):
        reach = size if band.alpha is None else bound_at(band.alpha)
        if reach > done:
            parts.append(
                Markup('<span style="flex:{};background:{}" title="Up to {:,}: {}"></span>').format(
                    reach - done, band.colour(view.palette), reach, band.label
                )
            )
            done = reach
    return Markup('<div class="ev-strip">{}</div>').format(Markup().join(parts))


def set_table(
    caption: str,
    methods: Iterable[Method],
    view: View,
    size: int,
    bound: Callable[[Method, float], int],
    extra: tuple[str, Callable[[Method], str]] | None = None,
) -> Markup:
    """Every method on one set. `extra` is the heading and contents of one more column."""
    header = ["Method", "Valid under", "At least", "Proportion", "Evidence for 1, 2, 3, … of them"]
    rows = []
    for method in methods:
        count, colours = (
            bound(method, view.alpha),
            strip(method, view, size, partial(bound, method)),
        )
        row = [method.label, method.assumption, count, wording.proportion(count, size), colours]
        rows.append([*row, extra[1](method)] if extra else row)
    caption = f"{caption}: true discoveries at {wording.confidence(view.alpha)}"
    return table(caption, [*header, extra[0]] if extra else header, rows)


def row_table(comparison: Comparison, methods: Iterable[Method], view: View, r: int) -> Markup:
    """Every method on the top r, and on the selected cell of that row if there is one."""
    j = view.column

    def evidence(method: Method) -> str:
        value = comparison.cell(method, r, j or 0)
        band = view.colours(method).band(value, method.scale)
        return f"{band.words} ({wording.cell_value(value, method, view)})"

    return set_table(
        f"Among the top {r:,}",
        methods,
        view,
        r,
        lambda method, alpha: int(comparison.bounds(method, alpha, [r])[0]),
        (f"The claim “at least {j + 1:,}”", evidence) if j is not None and j < r else None,
    )


def bounds_table(
    comparison: Comparison, methods: Iterable[Method], window: Viewport, view: View
) -> Markup:
    """Every method at a few round numbers of rows, and on all."""
    size = comparison.hypotheses
    round_numbers = [m * 10**k for k in range(1, 8) for m in (1, 5)]
    rows = [*[r for r in round_numbers if r <= min(max(window.last_row, 100), size - 1)][-3:], size]
    lines = [
        [method.label, method.assumption, *comparison.bounds(method, view.alpha, rows).tolist()]
        for method in methods
    ]
    if view.truth and comparison.false_nulls is not None:
        lines.append(["The truth", "", *comparison.truth(rows).tolist()])
    return table(
        f"True discoveries, at least, at {wording.confidence(view.alpha)}",
        ["Method", "Valid under", *(f"Top {r:,}" for r in rows[:-1]), f"All {size:,}"],
        lines,
    )
