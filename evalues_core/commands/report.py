"""`evalues report`: one HTML file to send to a collaborator."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from evalues_core.commands.options import load, table_options
from evalues_core.commands.terminal import working


def output_option(example: str, words: str) -> Callable[..., Any]:
    file = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option("-o", "--output", required=True, metavar=example, type=file, help=words)


@click.command()
@table_options
@output_option("REPORT.html", "The file to write.")
@click.option("--title", help="[default: the file's name]")
@click.option("--notes", help="Your own words, shown under the title.")
@click.option(
    "--with-table",
    is_flag=True,
    help="Include every ID and value, so that readers can bound their own lists.",
)
def report(output: Path, with_table: bool, **options: Any) -> None:
    """Write a report on a table, as one HTML file that opens offline."""
    analysis = load(**options)
    with working("Writing"):
        from evalues_core.report import answering

        analysis.report(output, with_table=with_table)
    if with_table and (why := answering.unavailable(analysis)):
        click.echo(f"{why} The report says so, and does not hold the table.", err=True)
    click.echo(output)
