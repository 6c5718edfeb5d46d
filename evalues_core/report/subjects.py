"""What a report says about its subject, a simulation or a file, so that it can be checked."""

from dataclasses import dataclass, field
from functools import partial

from markupsafe import Markup

from evalues_core.analysis import Analysis, Recipe
from evalues_core.analysis.rules import Rule
from evalues_core.figures import tables, wording
from evalues_core.figures.base import Figure
from evalues_core.figures.data import set_bars
from evalues_core.figures.view import View
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.methods import Method
from evalues_core.report import code, exports
from evalues_core.simulation.model import Simulation
from evalues_core.support.types import Ints
from evalues_core.tables import KINDS, Matches

Part = str | Markup | Figure

_TOP = 25
_MANY_SETS = 200


@dataclass
class Subject:
    name: str
    comparison: Comparison
    origin: str  # Where the values come from, for the methods paragraph.
    facts: list[tuple[str, str]]
    code: str
    findings: list[str] = field(default_factory=list)
    sections: list[tuple[str, list[Part]]] = field(default_factory=list)


def of_simulation(simulation: Simulation, comparison: Comparison, view: View) -> Subject:
    facts = [("Simulation", simulation.describe()), ("Seed", str(simulation.seed))]
    origin = f"{simulation.describe()} E-values are likelihood ratios, and p-values are one-sided."
    return Subject("A simulation", comparison, origin, facts, code.for_simulation(simulation, view))


def set_summary(
    analysis: Analysis, view: View, name: str, positions: Ints, weight_column: str | None
) -> Markup:
    """Every method on one set, with its weighted bound if there are weights."""

    def bound(method: Method, alpha: float) -> int:
        return analysis.evidence.test(method.name).bound(positions, alpha)

    def weighted(column: str, method: Method) -> str:
        test = analysis.evidence.test(method.name)
        return wording.at_least(
            test.weighted_bound(analysis.weights(column), positions, view.alpha)
        )

    extra = None
    if weight_column is not None:
        whole = analysis.weights(weight_column)[positions].sum()
        extra = (
            f"True {weight_column}, at least (of {whole:,.6g})",
            partial(weighted, weight_column),
        )
    caption = f"{name} ({len(positions):,} in all)"
    return tables.set_table(caption, view.chosen, view, len(positions), bound, extra)


def set_finding(analysis: Analysis, view: View, name: str, positions: Ints) -> tuple[str, str]:
    """The claim about one set, and the terms on which it holds."""
    method = analysis.comparison.headline(view)
    bound = analysis.evidence.test(method.name).bound(positions, view.alpha)
    claim = wording.claim(bound, f"the {len(positions):,} in {name}") + "."
    return claim if len(positions) else f"No hypothesis is in {name}.", wording.guarantee(
        method, view.alpha
    ) + "."


def _facts(analysis: Analysis, view: View, credit: str | None) -> list[tuple[str, str]]:
    results, choices, design = analysis.results, analysis.results.choices, analysis.design
    ids = (design or choices).id_column or "none"
    facts = {
        "File": results.table.name,
        "Source": credit,
        "SHA-256": results.table.digest,
        "Sheet": choices.sheet,
        "Column": None if design else f"{choices.column} ({KINDS[str(choices.kind)].label})",
        "Groups": design and f"{', '.join(design.first)} against {', '.join(design.second)}",
        "ID column": f"{ids}; {results.repeated_ids:,} rows repeat an ID",
        "Conversion": analysis.conversion(view.chosen),
        "Rows": f"{len(results.values):,} used; {results.missing:,} missing and left out",
        "Notes on reading": " ".join(results.notes),
        "Seed": str(design.seed) if design else "none: nothing here is random",
    }
    return [(name, text) for name, text in facts.items() if text]


def _top_hypotheses(analysis: Analysis, view: View) -> Markup:
    lead = analysis.comparison.headline(view)
    frame = exports.hypotheses(analysis, view.changed(methods=(lead.name,)), _TOP).iloc[:, :4]
    rows = [
        [name, *(f"{x:.3g}" for x in numbers)] for name, *numbers in frame.itertuples(index=False)
    ]
    caption = f"The strongest {len(frame)}. Adjusted values control the family-wise error."
    return tables.table(caption, list(frame.columns), rows)


def _gene_sets(analysis: Analysis, view: View, matches: Matches) -> list[Part]:
    sets = {name: rows for name, rows in matches.positions.items() if len(rows)}
    matching = matches.advice or (
        f"{len(matches.unmatched):,} of the sets’ {matches.wanted:,} IDs are not in the table."
    )
    if not sets:
        return [matching]
    methods = view.chosen
    bounds = analysis.ranked_sets(sets, view)
    caption = f"True discoveries, at least, at {wording.confidence(view.alpha)}"
    if len(bounds) > _MANY_SETS:
        caption += f": the first {_MANY_SETS} of {len(bounds):,} sets"
    header = ["Set", "Size", *map(wording.short_label, methods)]
    rows = bounds.head(_MANY_SETS).to_numpy().tolist()
    return [matching, set_bars(bounds, methods, view.alpha), tables.table(caption, header, rows)]


def of_analysis(
    analysis: Analysis,
    recipe: Recipe,
    view: View,
    sources: code.Sources,
    matches: Matches | None = None,
) -> Subject:
    subject = Subject(
        analysis.results.table.name,
        analysis.comparison,
        analysis.conversion(view.chosen),
        _facts(analysis, view, sources.credit),
        "",
    )
    weights = recipe.weight_column
    if problem := analysis.weight_problem(weights):
        subject.facts.append(("Weights", problem))
        weights = None
    parts: list[Part] = []
    usable: dict[str, Rule] = {}
    for named in recipe.sets:
        try:
            positions = named.rule.positions(analysis)
        except ValueError as error:
            subject.facts.append((f"Set “{named.name}”", f"Left out. {error}"))
            continue
        usable[named.name] = named.rule
        subject.facts.append((f"Set “{named.name}”", named.rule.describe()))
        subject.findings.append(set_finding(analysis, view, f"“{named.name}”", positions)[0])
        parts.append(set_summary(analysis, view, named.name, positions, weights))
    if parts:
        subject.sections.append(("Named sets", parts))
    if matches is not None:
        subject.sections.append(("Gene sets", _gene_sets(analysis, view, matches)))
        subject.facts.append(("Gene sets", f"{sources.gmt}: {len(matches.positions):,} sets"))
    subject.sections.append(("Top hypotheses", [_top_hypotheses(analysis, view)]))
    subject.code = code.for_analysis(analysis, usable, weights, view, sources)
    return subject
