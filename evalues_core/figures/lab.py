"""A study's pictures: coverage against the promise, and bounds against the truth."""

from collections.abc import Collection, Sequence
from typing import Any

from evalues_core.figures.base import GRID, NEUTRAL, Figure, axis, figure, method_line
from evalues_core.inference import claims
from evalues_core.inference.methods import Method
from evalues_core.simulation.study import QUANTITIES, SHORT_LIST
from evalues_core.simulation.study_results import Estimate, Outcome, StudyResults
from evalues_core.simulation.study_wording import percent

Trace = dict[str, Any]

_REFERENCE = {"color": NEUTRAL, "width": 2, "dash": "dot"}
_BH = "#2f7bff"


def _bars(values: Sequence[float], lows: Sequence[float], highs: Sequence[float]) -> Trace:
    return {
        "array": [high - value for value, high in zip(values, highs, strict=True)],
        "arrayminus": [value - low for value, low in zip(values, lows, strict=True)],
        "thickness": 1.5,
        "width": 3,
    }


def _estimates(along: str, estimates: Sequence[Estimate]) -> Trace:
    """Points with their Monte Carlo intervals, along the x or the y axis."""
    values, lows, highs = zip(*((e.value, e.low, e.high) for e in estimates), strict=True)
    interval = "(%{customdata[0]:.1%} to %{customdata[1]:.1%})"
    return {
        "type": "scatter",
        along: values,
        f"error_{along}": _bars(values, lows, highs),
        "customdata": list(zip(lows, highs, strict=True)),
        "hovertemplate": f"%{{{along}:.1%}} {interval}",
    }


def _marker(outcomes: Sequence[Outcome], size: int) -> Trace:
    """Hollow where the method's assumption is false."""
    return {
        "color": method_line(outcomes[0].method)["color"],
        "size": size,
        "symbol": ["circle" if outcome.holds else "circle-open" for outcome in outcomes],
        "line": {"width": [0 if outcome.holds else 2 for outcome in outcomes]},
    }


def _rows(traces: list[Trace], across: dict[str, Any], mark: float, words: str) -> Figure:
    """One row a trace, and a line down through them all at `mark`."""
    line = {"type": "line", "x0": mark, "x1": mark, "yref": "paper", "y0": 0, "y1": 1}
    label = {"text": words, "x": mark, "yref": "paper", "y": 1, "yanchor": "bottom"}
    return figure(
        traces,
        height=max(190, 120 + 30 * len(traces)),
        xaxis=across,
        yaxis=axis("", type="category", range=[len(traces) - 0.5, -0.5], ticksuffix=" "),
        shapes=[line | {"line": _REFERENCE}],
        annotations=[label | {"showarrow": False}],
        showlegend=False,
    )


def _row(name: str, estimate: Estimate, marker: Trace) -> Trace:
    return _estimates("x", [estimate]) | {
        "mode": "markers",
        "name": name,
        "y": [name],
        "marker": marker,
    }


def _labels(outcomes: Sequence[Outcome]) -> list[str]:
    """Two mixtures may round to one label, and would then share a row."""
    labels = [outcome.method.label for outcome in outcomes]
    return [o.method.name if labels.count(o.method.label) > 1 else o.method.label for o in outcomes]


def coverage(results: StudyResults, *, picked: bool = False) -> Figure:
    """Of all the top-r bounds at once, or of the bound on the subset `picked` from BH's list."""
    outcomes, promise = results.outcomes(), 1 - results.study.alpha
    estimates = [o.picked_coverage if picked else o.coverage for o in outcomes]
    traces = [
        _row(label, estimate, _marker([outcome], 11))
        for label, estimate, outcome in zip(_labels(outcomes), estimates, outcomes, strict=True)
    ]
    low = max(0, min(2 * promise - 1, *(estimate.low for estimate in estimates)))
    margin = (1 - low) / 25
    title = "runs in which the bound on that subset held" if picked else "coverage"
    across = axis(title, tickformat=".4~%", range=[low - margin, 1 + margin])
    return _rows(traces, across, promise, f"promised: {percent(promise)}")


def bounds(results: StudyResults) -> Figure:
    """The bound for all K over the runs: the median, the middle half and the middle 90%."""
    outcomes, truth = results.outcomes(), results.study.simulation.false_nulls
    parts = {"lowerfence": "q05", "q1": "q25", "median": "median", "q3": "q75", "upperfence": "q95"}
    traces = [
        {
            "type": "box",
            "orientation": "h",
            "name": label,
            "y": [label],
            "line": {"color": method_line(outcome.method)["color"]},
            "hoverinfo": "x",
            **{part: [outcome.quantiles[name]] for part, name in parts.items()},
        }
        for label, outcome in zip(_labels(outcomes), outcomes, strict=True)
    ]
    most = max(1, truth, *(outcome.quantiles["q95"] for outcome in outcomes))
    title = f"bound for all K, at {claims.confidence(results.study.alpha)}"
    return _rows(traces, axis(title, range=[-most / 40, 1.1 * most]), truth, f"truth: {truth:,}")


def false_discovery_rates(results: StudyResults) -> Figure:
    first, alpha = results.outcomes()[0], results.study.alpha
    rates = {
        "BH’s whole list": first.false_discovery_rate("listed"),
        "The subset picked": first.false_discovery_rate("picked"),
    }
    traces = [_row(name, rate, {"color": _BH, "size": 11}) for name, rate in rates.items()]
    most = max(2 * alpha, *(rate.high for rate in rates.values()))
    across = axis("mean share that is false", tickformat=".4~%", range=[0, 1.05 * most])
    return _rows(traces, across, alpha, f"quoted: {percent(alpha)}")


def _swept(
    results: StudyResults,
    heights: list[Trace],
    reference: tuple[str, list[float]],
    up: dict[str, Any],
) -> Figure:
    """One line a method, each shifted a little so that the error bars stay apart."""
    sweep = results.study.sweep
    if sweep is None:
        raise ValueError("This study has no sweep.")
    values = sweep.values
    shift = (values[1] - values[0]) / 4 / len(heights)
    traces = [
        height
        | {
            "type": "scatter",
            "mode": "lines+markers",
            "name": series[0].method.label,
            "x": [value + shift * (i - (len(heights) - 1) / 2) for value in values],
            "line": method_line(series[0].method) | {"width": 2},
            "marker": _marker(series, 7),
        }
        for i, (height, series) in enumerate(zip(heights, _series(results), strict=True))
    ]
    name, line = reference
    traces.append({"mode": "lines", "name": name, "x": values, "y": line, "line": _REFERENCE})
    across = axis(QUANTITIES[sweep.over].label, tickvals=values, tickformat=".3~f")
    return figure(traces, height=420, xaxis=across, yaxis=up, showlegend=True)


def _series(results: StudyResults) -> list[tuple[Outcome, ...]]:
    """Each method's outcomes along the sweep."""
    return list(zip(*(outcomes for _, outcomes in results.swept()), strict=True))


def swept_coverage(results: StudyResults) -> Figure:
    heights = [_estimates("y", [o.coverage for o in series]) for series in _series(results)]
    promise = [1 - results.study.alpha] * len(results.swept())
    return _swept(results, heights, ("Promised", promise), axis("coverage", tickformat=".4~%"))


def swept_bounds(results: StudyResults) -> Figure:
    """The median bound for all K, with bars over the middle 90% of runs."""
    heights = []
    for series in _series(results):
        found = [outcome.quantiles for outcome in series]
        middle, low, high = ([q[name] for q in found] for name in ("median", "q05", "q95"))
        heights.append({"y": middle, "error_y": _bars(middle, low, high), "hoverinfo": "y+name"})
    truth = [float(outcomes[0].simulation.false_nulls) for _, outcomes in results.swept()]
    title = f"bound for all K, at {claims.confidence(results.study.alpha)}"
    return _swept(results, heights, ("Truth", truth), axis(title, rangemode="tozero"))


def winners(results: StudyResults, allowed: Collection[Method]) -> Figure:
    """Mean bounds for all K and for a short list. The best of the `allowed` methods is starred."""
    outcomes, traces, axes = results.outcomes(), [], {}
    panels = [
        ("", "bound", f"among all {results.study.simulation.size:,}", [0, 0.48]),
        ("2", "top_bound", f"among the top {SHORT_LIST}", [0.52, 1]),
    ]
    for number, field, title, domain in panels:
        means = [outcome.mean(field) for outcome in outcomes]
        valid = [outcome.method in allowed for outcome in outcomes]
        best = max(mean for mean, ok in zip(means, valid, strict=True) if ok)
        colours = [
            method_line(outcome.method)["color"] if ok else GRID
            for outcome, ok in zip(outcomes, valid, strict=True)
        ]
        texts = [
            f"<b>{mean:.1f} ★</b>" if ok and mean == best else f"{mean:.1f}"
            for mean, ok in zip(means, valid, strict=True)
        ]
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "xaxis": f"x{number}",
                "x": means,
                "y": _labels(outcomes),
                "marker": {"color": colours},
                "text": texts,
                "textposition": "outside",
                "cliponaxis": False,
                "hovertext": [f"valid under {o.method.assumption}" for o in outcomes],
                "hoverinfo": "y+text",
            }
        )
        hidden = {"showticklabels": False, "showgrid": False, "fixedrange": True}
        axes[f"xaxis{number}"] = axis(title, domain=domain, range=[0, 1.7 * max(means)], **hidden)
    down = axis("", autorange="reversed", fixedrange=True, showgrid=False, ticksuffix=" ")
    margin, height = {"l": 50, "r": 12, "t": 0, "b": 45}, 45 + 31 * len(outcomes)
    return figure(traces, height=height, margin=margin, yaxis=down, showlegend=False, **axes)
