"""Small tables as HTML, with all text escaped. Pages and the report share them."""

from collections.abc import Callable, Iterable, Sequence

from markupsafe import Markup

from evalues_core.analysis.rules import Top
from evalues_core.figures.display import Display
from evalues_core.figures.view import Viewport
from evalues_core.inference import claims
from evalues_core.inference.methods import Method
from evalues_core.support.types import Ints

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


def _by_method(
    display: Display,
    methods: Iterable[Method],
    caption: str,
    header: Sequence[str],
    cells: Callable[[Method], Iterable[object]],
    last: Iterable[Sequence[object]] = (),
) -> Markup:
    """A row for each method: the one in use first and in bold, the others as a comparison."""
    analysis, rows = display.analysis, []
    for method in sorted(methods, key=lambda method: not display.is_own(method)):
        row = [method.label + display.role(method), analysis.assumption(method), *cells(method)]
        bold = Markup("<strong>{}</strong>").format
        rows.append([bold(_text(cell)) for cell in row] if display.is_own(method) else row)
    caption = f"{caption} at {analysis.confidence}"
    return table(caption, ["Method", "Valid under", *header], [*rows, *last])


def _strip(display: Display, method: Method, chosen: Top | Ints, size: int) -> Markup:
    """A set's discovery vector as a bar of colour, from j = 0 on the left."""
    parts, done = [], 0
    for band in reversed(display.view.colours(method).bands):
        reach = size if band.alpha is None else display.analysis.count(chosen, method, band.alpha)
        if reach > done:
            parts.append(
                Markup('<span style="flex:{};background:{}" title="Up to {:,}: {}"></span>').format(
                    reach - done, band.colour(display.view.palette), reach, band.label
                )
            )
            done = reach
    return Markup('<div class="ev-strip">{}</div>').format(Markup().join(parts))


def _set_table(
    display: Display,
    methods: Iterable[Method],
    caption: str,
    chosen: Top | Ints,
    size: int,
    extra: dict[str, Callable[[Method], str]],
) -> Markup:
    """Every method on one set. `extra` maps the headings of more columns to their contents."""

    def cells(method: Method) -> list[object]:
        count = display.analysis.count(chosen, method)
        more = [contents(method) for contents in extra.values()]
        return [count, claims.proportion(count, size), _strip(display, method, chosen, size), *more]

    header = ["At least", "Proportion", "Evidence for 1, 2, 3, … of them", *extra]
    return _by_method(display, methods, f"{caption}: true discoveries", header, cells)


def set_table(display: Display, name: str, positions: Ints) -> Markup:
    """Every method on one set, with its weighted bound if there are weights."""
    analysis, extra = display.analysis, {}
    if (column := analysis.recipe.weight_column) is not None and not analysis.weight_problem:
        weights = analysis.weights(column)
        extra[f"True {column}, at least (of {weights[positions].sum():,.6g})"] = lambda method: (
            claims.at_least(
                analysis.evidence.test(method.name).weighted_bound(
                    weights, positions, analysis.alpha
                )
            )
        )
    caption = f"{name} ({len(positions):,} in all)"
    return _set_table(display, display.methods, caption, positions, len(positions), extra)


def row_table(
    display: Display, methods: Iterable[Method], cell: Callable[[Method, int, int], float]
) -> Markup:
    """Every method on the selected row, and on its selected cell if there is one."""
    r, j = display.view.row, display.view.column
    if r is None or r > display.analysis.hypotheses:
        return Markup()

    def evidence(method: Method) -> str:
        value = cell(method, r, j or 0)
        band = display.view.colours(method).band(value, method.scale)
        return f"{band.words} ({display.value(value, method)})"

    extra = {f"The claim “at least {j + 1:,}”": evidence} if j is not None and j < r else {}
    return _set_table(display, methods, f"Among the top {r:,}", Top(size=r), r, dict(extra))


def bounds_table(display: Display, methods: Iterable[Method], window: Viewport) -> Markup:
    """Every method at a few round numbers of rows, and on all."""
    analysis, size = display.analysis, display.analysis.hypotheses
    round_numbers = [m * 10**k for k in range(1, 8) for m in (1, 5)]
    rows = [*[r for r in round_numbers if r <= min(max(window.last_row, 100), size - 1)][-3:], size]
    truth = analysis.matrices.truth(rows) if display.view.truth else None
    return _by_method(
        display,
        methods,
        "True discoveries, at least,",
        [*(f"Top {r:,}" for r in rows[:-1]), f"All {size:,}"],
        lambda method: analysis.matrices.bounds(method, analysis.alpha, rows).tolist(),
        [] if truth is None else [["The truth", "", *truth.tolist()]],
    )
