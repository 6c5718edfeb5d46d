"""What a report says about a table and its sets, so that it can be checked."""

from dataclasses import dataclass, field

from markupsafe import Markup

from evalues_core.analysis import Files, answers
from evalues_core.analysis.rules import NamedSet
from evalues_core.examples import EXAMPLES
from evalues_core.figures import several, tables
from evalues_core.figures.base import Figure
from evalues_core.figures.choosing import Chosen
from evalues_core.figures.data import set_bars
from evalues_core.figures.display import Display
from evalues_core.figures.scene import Scene, scene
from evalues_core.report import exports
from evalues_core.tables import KINDS, Matches

Part = str | Markup | Figure

_TOP = 25
_MANY_SETS = 200


@dataclass
class Contents:
    facts: list[tuple[str, str]] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    sections: list[tuple[str, list[Part]]] = field(default_factory=list)
    sets: list[NamedSet] = field(default_factory=list)  # Those that apply to this table.


def _facts(display: Display, files: Files) -> list[tuple[str, str]]:
    analysis = display.analysis
    rows, design, example = analysis.rows, analysis.recipe.design, files.table.example
    facts = {
        "File": rows.name,
        "Source": example and EXAMPLES[example].credit,
        "SHA-256": files.table.digest,
        "Sample sheet": files.samples and files.samples.name,
        "Sheet": rows.table.sheet,
        "Column": rows.choices and f"{rows.value_column} ({KINDS[rows.kind].label})",
        "Groups": design and f"{', '.join(design.first)} against {', '.join(design.second)}",
        "ID column": f"{(design or rows).id_column or 'none'}; {rows.repeated_ids:,} repeats",
        "Rows": f"{len(rows.values):,} used; {rows.missing:,} without a value and left out",
        "Notes on reading": " ".join(rows.notes),
        "Weights": analysis.weight_problem,
    }
    return [(name, text) for name, text in facts.items() if text]


def _top_hypotheses(display: Display) -> Markup:
    alone = Display(display.analysis, display.view.changed(methods=()))
    frame = exports.printed(exports.adjusted(alone, _TOP), alone)
    caption = f"The strongest {len(frame)}. Adjusted values control the family-wise error."
    return tables.table(caption, list(frame.columns), frame.to_numpy().tolist())


def _gene_sets(display: Display, matches: Matches) -> list[Part]:
    sets = {name: rows for name, rows in matches.positions.items() if len(rows)}
    if not sets:
        return [matches.summary]
    bounds = display.analysis.ranked(sets, display.compared)
    shown = {name: sets[name] for name in bounds.index[:_MANY_SETS]}
    frame = answers.sets_table(display.analysis, shown, display.compared).drop(columns="proportion")
    caption = f"True discoveries, at least, at {display.analysis.confidence}"
    if len(bounds) > _MANY_SETS:
        caption += f": the first {_MANY_SETS} of {len(bounds):,} sets"
    names = {method.name: display.label(method) for method in display.methods}
    names |= exports.SET_COLUMNS | {"size": "Size", "bound": names[display.analysis.method.name]}
    header, rows = ["Set", *map(names.__getitem__, frame)], frame.reset_index().to_numpy().tolist()
    return [matches.summary, set_bars(bounds, display), tables.table(caption, header, rows)]


def volcano(display: Display, shown: Chosen, with_table: bool) -> Scene:
    """Without the table, it names none but the top hypotheses, which the report lists anyway."""
    disclosed = None if with_table else display.analysis.evidence.ranking().top(_TOP)
    return scene(display, shown, disclosed=disclosed)


def of_table(display: Display, files: Files) -> Contents:
    analysis, contents = display.analysis, Contents(_facts(display, files))
    contents.sections += [(title, [plot]) for title, plot in several.pictures(analysis).items()]
    parts: list[Part] = []
    for named in analysis.recipe.sets:
        try:
            positions = named.rule.positions(analysis)
        except ValueError as error:
            contents.facts.append((f"Set “{named.name}”", f"Left out. {error}"))
            continue
        contents.sets.append(named)
        contents.facts.append((f"Set “{named.name}”", named.rule.describe()))
        contents.findings.append(analysis.finding(positions, f"“{named.name}”"))
        parts.append(tables.set_table(display, named.name, positions))
        parts.append(answers.beside_a_bound(analysis, positions))
    if parts:
        contents.sections.append(("Named sets", parts))
    if files.gmt and (matches := analysis.gene_sets):
        contents.sections.append(("Gene sets", _gene_sets(display, matches)))
        contents.facts.append(("Gene sets", f"{files.gmt.name}: {len(matches.positions):,} sets"))
    contents.sections.append(("Top hypotheses", [_top_hypotheses(display)]))
    return contents
