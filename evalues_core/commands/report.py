"""`evalues report`: one HTML file to send to a collaborator."""

from pathlib import Path
from typing import Any

import click

from evalues_core.commands.options import load, table_options
from evalues_core.commands.terminal import working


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
@click.option("--title", help="[default: the file's name]")
@click.option("--notes", help="Your own words, shown under the title.")
def report(output: Path, **options: Any) -> None:
    """Write a report on a table, as one HTML file that opens offline."""
    analysis = load(**options)
    with working("Writing"):
        analysis.report(output)
    click.echo(output)
