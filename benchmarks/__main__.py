from importlib import import_module

import click

NAMES = (
    "core",
    "long_work",
    "reading",
    "samples",
    "several",
    "study",
    "page",
    "upload",
    "interfaces",
    "starting",
    "load",
    "paper",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all of them."""
    for name in names or NAMES:
        click.echo(f"\n## {name}\n\n| Measured | Figure | Goal |\n|---|---|---|")
        for what, figure, goal in import_module(f"benchmarks.{name}").run():
            click.echo(f"| {what} | {figure:.3g} | {goal} |")


main()
