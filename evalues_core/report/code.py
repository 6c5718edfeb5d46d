"""Python that reproduces a report's numbers. Users' text enters it only through repr()."""

from collections.abc import Mapping
from dataclasses import dataclass

from evalues_core.analysis import Analysis
from evalues_core.analysis.rules import Rule
from evalues_core.figures.view import View
from evalues_core.simulation.model import Simulation

SAVED_NAME = "analysis.evalues"
_LONGEST_RULES = 300_000


@dataclass(frozen=True)
class Sources:
    """Where a reader finds the data: in the package, in a file, or only in the saved analysis."""

    example: str | None = None
    credit: str | None = None
    on_disk: bool = True
    gmt: str | None = None
    example_gmt: bool = False


def _loop(view: View) -> str:
    return f"alpha = {view.alpha!r}\nfor method in {[method.name for method in view.chosen]!r}:"


def for_simulation(simulation: Simulation, view: View) -> str:
    return f"""\
from evalues_core import get_method
from evalues_core.simulation.model import Simulation

comparison = {simulation!r}.comparison()
{_loop(view)}
    print(method, "all", comparison.total(get_method(method), alpha))
"""


def for_analysis(
    analysis: Analysis,
    rules: Mapping[str, Rule],
    weight_column: str | None,
    view: View,
    sources: Sources,
) -> str:
    table = analysis.results.table
    imports = ["from evalues_core.analysis import Analysis, Recipe"]
    listed = "{\n" + "".join(f"    {name!r}: {rule!r},\n" for name, rule in rules.items()) + "}"
    lines = []
    if len(listed) > _LONGEST_RULES or not sources.on_disk:
        imports.append("from evalues_core.sharing.saved import load")
        lines.append(f"saved = load({SAVED_NAME!r})  # Ask the author for the saved analysis.")
    if len(listed) > _LONGEST_RULES:
        listed = f"{{s.name: s.rule for s in saved.recipe.sets if s.name in {list(rules)!r}}}"
    elif rules:
        used = {type(rule).__name__ for rule in rules.values()}
        names = sorted(used | ({"Condition"} if "Thresholds" in used else set()))
        imports.append(f"from evalues_core.analysis.rules import {', '.join(names)}")
    imports.append(
        "from evalues_core.tables import Choices, match_sets, read_gmt, read_table"
        if sources.gmt
        else "from evalues_core.tables import Choices, read_table"
    )
    source = repr(table.name) if sources.on_disk else "saved.file.data"
    gmt = repr(sources.gmt) if sources.on_disk else "saved.gmt.data"
    if sources.example:
        imports.append("from evalues_core.examples import EXAMPLES")
        source = f"EXAMPLES[{sources.example!r}].data()"
        gmt = f"EXAMPLES[{sources.example!r}].gmt()" if sources.example_gmt else gmt
    how = f"choices={analysis.results.choices!r}"
    if analysis.design:
        imports.append("from evalues_core.permutation import Design")
        how = f"design={analysis.design!r}"
    lines += [
        f"table = read_table({source}, sheet={table.sheet!r})",
        f'assert table.digest == {table.digest!r}, "This is a different file."',
        f"analysis = Analysis(table, Recipe({how}, calibrator={analysis.calibrator!r}))",
        f"rules = {listed if rules else {}}",
        "sets = [(name, rule.positions(analysis)) for name, rule in rules.items()]",
    ]
    if sources.gmt:
        lines.append(f"sets += match_sets(analysis.results, read_gmt({gmt})).positions.items()")
    lines += [
        _loop(view),
        "    test = analysis.evidence.test(method)",
        '    print(method, "all", test.bound(alpha=alpha))',
        "    for name, positions in sets:",
        "        print(method, name, test.bound(positions, alpha))",
    ]
    if weight_column is not None:
        weights = f"analysis.weights({weight_column!r})"
        lines.append(
            f'        print("  weighted", test.weighted_bound({weights}, positions, alpha))'
        )
    return "\n".join([*sorted(imports), "", *lines, ""])
