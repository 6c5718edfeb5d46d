"""The report: one HTML file that needs nothing else."""

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from evalues_core import __version__
from evalues_core.figures import assets, base, tables, wording
from evalues_core.figures.curves import curves
from evalues_core.figures.heatmaps import Detail, heatmaps
from evalues_core.figures.hover import hover_cells
from evalues_core.figures.panels import Panel, difference, method_panels
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.methods.fisher import FISHER
from evalues_core.inference.methods.mean import U1
from evalues_core.report.subjects import Subject

_CORNERS = 90_000  # In all staircases together, which keeps the file under 8 MB.
_TEMPLATES = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
# Within a script element, "<" could close it.
_TEMPLATES.filters["figure"] = lambda spec: Markup(base.to_json(spec).replace("<", "\\u003c"))


def _heatmaps(
    subject: Subject, panels: list[Panel], window: Viewport, view: View, corners: int
) -> base.Figure:
    comparison = subject.comparison
    detail = corners // sum(len(panel.layers) for panel in panels)
    figure = heatmaps(
        panels, comparison.hypotheses, window, view, detail=Detail(detail * 2 // 3, detail // 3)
    )
    return figure | {"cells": hover_cells(comparison, panels, window, view)}


def _methods_paragraph(subject: Subject, view: View) -> str:
    described = "; ".join(
        f"{method.label} ({method.description}), valid under {method.assumption}"
        for method in view.chosen
    )
    return (
        f"We computed lower confidence bounds on the number of true discoveries among "
        f"{subject.comparison.hypotheses:,} hypotheses by closed testing (Goeman and Solari 2011; "
        f"Vovk and Wang, arXiv:1912.13292), with E-values Explorer {__version__}. {subject.origin} "
        f"Intersection hypotheses were tested with {described}. For each method, the bounds hold "
        f"with {wording.confidence(view.alpha)} for all sets of hypotheses simultaneously, so sets "
        "may be selected after seeing the data."
    )


def render(subject: Subject, view: View) -> bytes:
    comparison, methods = subject.comparison, view.chosen
    window = comparison.window(view, methods)
    guide = f"{wording.READING} Hover to read it, drag to zoom, double-click to zoom back."
    matrices: list[object] = [
        _heatmaps(subject, method_panels(comparison, view), window, view, _CORNERS),
        f"{guide} {wording.INFORMAL if view.informal else ''}",
    ]
    if view.row is not None and view.row <= comparison.hypotheses:
        matrices.append(tables.row_table(comparison, methods, view, view.row))
    if view.difference is not None:
        panel, sentence = difference(comparison, view.difference, view.alpha)
        matrices += [sentence, _heatmaps(subject, [panel], window, view, _CORNERS // 10)]
    tops = [
        curves(comparison, methods, window, view),
        tables.bounds_table(comparison, methods, window, view),
    ]
    facts = [
        *subject.facts,
        ("Hypotheses, K", f"{comparison.hypotheses:,}"),
        ("Level", f"α = {view.alpha:g} ({wording.confidence(view.alpha)})"),
        *((method.label, f"{method.name}: valid under {method.assumption}") for method in methods),
        ("Version", f"E-values Explorer {__version__}"),
    ]
    page = _TEMPLATES.get_template("report.html").render(
        title=view.title or subject.name,
        notes=view.notes,
        headline=wording.headline(comparison, view),
        findings=subject.findings,
        caution=wording.CAUTION,
        sections=[("Discovery matrices", matrices), ("The top r", tops), *subject.sections],
        facts=tables.table("", [], facts),
        paragraph=_methods_paragraph(subject, view),
        references=sorted({method.reference for method in (FISHER, U1, *methods)}),
        code=subject.code,
        script=Markup(assets.script()),
        styles=Markup(assets.stylesheet()),
    )
    return page.encode(errors="replace")
