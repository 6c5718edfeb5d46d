"""`evalues figure`: one figure for a paper."""

from pathlib import Path
from typing import Any

import click

from evalues_core.commands.options import load, table_options
from evalues_core.commands.report import output_option
from evalues_core.commands.terminal import working
from evalues_core.figures.printed.choices import FIGURES, FORMATS, WIDTHS


@click.command()
@table_options
@output_option("FIGURE.pdf", f"The file to write: {', '.join(FORMATS)}.")
@click.option("--show", type=click.Choice(FIGURES), default="volcano", show_default=True)
@click.option(
    "--width",
    type=click.Choice(list(WIDTHS)),
    default=1,
    show_default=True,
    help=f"In a journal's columns: {WIDTHS[1]} or {WIDTHS[2]} mm.",
)
@click.option(
    "--set",
    "name",
    metavar="NAME",
    help="The volcano's set: one of --sets, or of a saved analysis. "
    "[default: --top, or the usual thresholds]",
)
@click.option("--effect", metavar="C", help="The volcano's horizontal axis. [default: recognised]")
def figure(
    output: Path, show: str, width: int, name: str | None, effect: str | None, **options: Any
) -> None:
    """Draw a figure for a paper, as PDF, SVG or PNG."""
    analysis = load(**options)
    top = options["top"] if show == "volcano" and name is None else None
    with working("Drawing"):
        analysis.figure(output, show, width=width, name=name, effect=effect, top=top)
    click.echo(output)
