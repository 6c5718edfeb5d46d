"""Python that reproduces a report's numbers. Users' text enters it only through repr()."""

from collections.abc import Iterator, Sequence
from typing import Any

from evalues_core.analysis import Analysis, Files
from evalues_core.analysis.files import SAVED_NAME
from evalues_core.analysis.joining import sources
from evalues_core.analysis.rules import NamedSet, Top
from evalues_core.simulation.model import SimulatedHypotheses
from evalues_core.support.version import __version__

_LONGEST_RULES = 1_000_000


def _reading(analysis: Analysis, files: Files) -> dict[str, Any]:
    """Every decision about the files, as keywords."""
    options = analysis.settled.options()
    for name, file in {
        "sets": files.gmt,
        "samples": files.samples,
        "annotation": files.annotation,
    }.items():
        options[name] = file and (file.found_in or file.name)
    # An example or a saved analysis brings its own answers, so even an empty one is spelled out.
    empty = [name for name, value in options.items() if value is None or value is False]
    return {k: v for k, v in options.items() if files.table.found_in or k not in empty}


def _call(analysis: Analysis) -> Iterator[str]:
    results, files, options = analysis.results, analysis.files, {}
    places = {file.found_in for file in files.used if not file.example} if files else set()
    for place in sorted(filter(None, places)):
        yield f"# This reads the saved analysis {place!r}. Ask the author for it."
    yield "a = analyse("
    if files:
        yield f"    {sources(files)!r},"
        options = _reading(analysis, files)
    elif isinstance(results, SimulatedHypotheses):
        options = {"simulation": results.simulation.model_dump()}
    options |= {"method": analysis.method.name, "alpha": analysis.alpha}
    yield from (f"    {name}={value!r}," for name, value in options.items())
    yield ")"
    if files:
        yield f'assert a.files.digests == {files.digests!r}, "A file differs from the report\'s."'


def _questions(analysis: Analysis, sets: Sequence[NamedSet]) -> Iterator[str]:
    yield 'print("all", a.bound())'
    length, weights = 0, None if analysis.weight_problem else analysis.recipe.weight_column
    for kept in sets:
        rule = repr(kept.rule.model_dump())
        if (length := length + len(rule)) > _LONGEST_RULES and kept is not sets[0]:
            rule = f"analyse({SAVED_NAME!r}).kept[{kept.name!r}]"
        chosen = f"rule={rule}"
        if isinstance(kept.rule, Top):
            chosen = f"top={min(kept.rule.size, analysis.evidence.listed)}"
        yield f"print({kept.name!r}, a.bound({chosen}))"
        if weights is not None:
            yield f'print("  weighted", a.weighted_bound({weights!r}, {chosen}))'
    if (matches := analysis.gene_sets) and len(matches.unmatched) < matches.wanted:
        yield 'for name, bound in a.sets(a.files.gmt)["bound"].items():'
        yield "    print(name, bound)"


def reproducing(analysis: Analysis, sets: Sequence[NamedSet]) -> str:
    return "\n".join(
        [
            f"# First install E-values Explorer {__version__} or later. In a copy of its source:",
            "#     pip install .",
            "from evalues_core import analyse",
            "",
            *_call(analysis),
            *_questions(analysis, sets),
            "",
        ]
    )
