"""`evalues report`: one HTML file to send to a collaborator."""

from pathlib import Path
from typing import Any

import click

from evalues_core.commands.options import load, progress_bar, table_options


@click.command()
@table_options
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="REPORT.html",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="The file to write.",
)
@click.option("--title", default="", help="[default: the file's name]")
@click.option("--notes", default="", help="Your own words, shown under the title.")
def report(output: Path, title: str, notes: str, **options: Any) -> None:
    """Write a report on a results table, as one HTML file that opens offline."""
    from evalues_core.analysis import Recipe
    from evalues_core.analysis.rules import NamedSet, Top
    from evalues_core.figures.view import MAX_LEVEL, MIN_LEVEL, View
    from evalues_core.report import code, html, subjects

    file, gmt = options["file"], options["sets"]
    if output.resolve() in (file.resolve(), gmt and gmt.resolve()):
        raise ValueError("--output names an input file, which would be lost. Give another name.")
    if not MIN_LEVEL <= options["alpha"] <= MAX_LEVEL:
        raise ValueError(f"For a report, --alpha must be between {MIN_LEVEL:g} and {MAX_LEVEL:g}.")
    view = View(alpha=options["alpha"], title=title, notes=notes)
    with progress_bar("Reading"):
        request = load(**options)
    view = view.changed(methods=options["methods"] or view.methods, row=request.top)
    top = [NamedSet(name=f"Top {request.top:,}", rule=Top(size=request.top))] if request.top else []
    with progress_bar("Writing"):
        recipe, sources = Recipe(sets=tuple(top)), code.Sources(gmt=gmt and gmt.name)
        subject = subjects.of_analysis(request.analysis, recipe, view, sources, request.matches)
        output.write_bytes(html.render(subject, view))
    click.echo(output)
