"""The report: one HTML file that needs nothing else."""

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from evalues_core.analysis.rules import NamedSet
from evalues_core.figures import assets, base, tables
from evalues_core.figures.choosing import hits
from evalues_core.figures.curves import curves
from evalues_core.figures.display import Display
from evalues_core.figures.heatmaps import Detail, heatmaps
from evalues_core.figures.hover import hover_cells
from evalues_core.figures.panels import Panel, difference, method_panels
from evalues_core.figures.scene import Scene
from evalues_core.figures.view import Viewport
from evalues_core.figures.volcano import volcano_plot
from evalues_core.inference import claims
from evalues_core.inference.methods.fisher import FISHER
from evalues_core.inference.methods.mean import U1
from evalues_core.report import answering, code, sections
from evalues_core.support.version import __version__

_CORNERS = 90_000  # In all staircases together, which keeps the file under 8 MB.
_TEMPLATES = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
# Within a script element, "<" could close it.
_TEMPLATES.filters["figure"] = lambda spec: Markup(base.to_json(spec).replace("<", "\\u003c"))


def _heatmaps(display: Display, panels: list[Panel], window: Viewport, corners: int) -> base.Figure:
    each = corners // sum(len(panel.layers) + 1 for panel in panels)
    detail = Detail(each * 2 // 3, each // 3)
    figure = heatmaps(panels, display.analysis.hypotheses, window, display.view.row, detail=detail)
    return figure | {"cells": hover_cells(display, panels, window)}


def _volcano(scene: Scene, selectable: bool) -> base.Figure:
    plot = volcano_plot(*scene, height=480)
    plot["selectable"] = selectable
    if not selectable:
        for size in ("layout", "middle", "narrow"):
            plot[size]["dragmode"] = "zoom"
    return plot


def _methods_paragraph(display: Display) -> str:
    analysis, method = display.analysis, display.analysis.method
    if analysis.matrices.runs > 1:
        promise = f"The figures are at {analysis.confidence}: they illustrate the method."
    elif analysis.results.voids(method):
        promise = "The bounds therefore carry no guarantee."
    else:
        promise = (
            f"The bounds hold with {analysis.confidence} for all sets of hypotheses "
            "simultaneously, so sets may be selected after seeing the data."
        )
    origin = f"{analysis.results.conversion} {analysis.details()}".strip()
    return (
        f"We computed lower bounds on the number of true discoveries among "
        f"{analysis.hypotheses:,} hypotheses by closed testing (Goeman and Solari 2011; "
        f"Vovk and Wang, arXiv:1912.13292), with E-values Explorer {__version__}. "
        f"{origin} Intersection hypotheses were tested with {method.label} "
        f"({method.description}), valid under {analysis.assumption(method)}. "
        + " ".join([promise, *analysis.results.warnings])
    )


def render(display: Display, *, with_table: bool = False, shown: NamedSet | None = None) -> bytes:
    """`shown` is the kept set for the volcano; by default the first, or else the usual hits.

    Only `with_table` does it hold every ID and value, and answer for the reader's own sets.
    """
    analysis, view, methods = display.analysis, display.view, display.methods
    window, files = display.viewport(), analysis.files
    contents = sections.of_table(display, files) if files else sections.Contents()
    refusal = answering.unavailable(analysis) if with_table else None
    answers = with_table and not refusal
    if answers and (problem := answering.too_large(analysis)):
        raise ValueError(problem)
    volcano, checked = None, contents.sets
    if files:
        usual = hits(analysis)
        volcano = sections.volcano(display, shown or next(iter(checked), usual), answers)
        checked = checked or [NamedSet(name="the volcano's set", rule=usual)]
    matrices: list[sections.Part] = [
        _heatmaps(display, method_panels(display), window, _CORNERS),
        display.how_to_read("Hover to read it, drag to zoom, double-click to zoom back."),
        tables.row_table(display, methods, display.cell),
    ]
    if display.difference is not None:
        panel, sentence = difference(analysis, display.difference)
        matrices += [sentence, _heatmaps(display, [panel], window, _CORNERS // 10)]
    tops = [curves(display, methods, window), tables.bounds_table(display, methods, window)]
    facts = [
        *contents.facts,
        ("Values", f"{analysis.results.conversion} {analysis.details(display.compared)}"),
        ("Hypotheses, K", f"{analysis.hypotheses:,}"),
        ("Level", f"α = {analysis.alpha:g} ({analysis.confidence})"),
        *(
            (m.label + display.role(m), f"{m.name}: valid under {analysis.assumption(m)}")
            for m in methods
        ),
        ("Version", f"E-values Explorer {__version__}"),
    ]
    page = _TEMPLATES.get_template("report.html").render(
        title=view.title or analysis.results.name,
        notes=view.notes,
        headline=(analysis.finding(), analysis.terms(display.compared)),
        findings=contents.findings,
        caution=claims.CAUTION,
        volcano=volcano and _volcano(volcano, answers),
        table=volcano and answers and answering.prepared(analysis, volcano.volcano),
        refusal=refusal,
        answering=Markup(answering.script()),
        sections=[("Discovery matrices", matrices), ("The top r", tops), *contents.sections],
        facts=tables.table("", [], facts),
        paragraph=_methods_paragraph(display),
        references=sorted({method.reference for method in (FISHER, U1, analysis.method)}),
        code=code.reproducing(analysis, checked),
        script=Markup(assets.script()),
        styles=Markup(assets.stylesheet()),
    )
    return page.encode(errors="replace")
