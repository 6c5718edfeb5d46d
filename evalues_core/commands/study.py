"""`evalues study`: repeat a simulation, and check each method's promise."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evalues_core.commands.terminal import INTERRUPTED

if TYPE_CHECKING:
    from evalues_core.simulation.study import Study
    from evalues_core.simulation.study_results import StudyResults

MAX_SETTINGS = 100_000  # Bytes.


@click.command()
@click.option("--preset", metavar="NAME", help="A ready-made study, such as toy.")
@click.option(
    "--settings",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE.json",
    help="A study of your own. The lab's page saves such files.",
)
@click.option("--list", "listing", is_flag=True, help="List the presets.")
@click.option("--repeats", type=int, metavar="N", help="How many runs. [default: the study's]")
@click.option("--seed", type=int, metavar="S", help="[default: the study's]")
@click.option("--alpha", type=float, metavar="A", help="The level. [default: the study's]")
@click.option("--method", "methods", multiple=True, metavar="M", help="May be repeated.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes. [default: 1]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on all of a Dask cluster's workers.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
def study(
    listing: bool,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    as_csv: bool,
    **choices: Any,
) -> None:
    """Repeat a simulation, and measure each method's coverage and bounds.

    Each run has its own seed, so --jobs and --scheduler change only the speed.
    Ctrl-C stops it and prints the runs that are done.
    """
    from evalues_core.simulation.study_presets import STUDIES
    from evalues_core.simulation.study_wording import report

    if listing:
        for name, preset in STUDIES.items():
            click.echo(f"{name:<{max(map(len, STUDIES))}}  {preset.purpose}")
        return
    if as_json and as_csv:
        raise ValueError("Give --json or --csv, not both.")
    results = _run(_chosen(**choices), jobs or 1, scheduler)
    if as_csv:
        import pandas as pd

        from evalues_core.tables import to_csv

        click.echo(to_csv(pd.DataFrame(results.rows())), nl=False)
    else:
        click.echo(json.dumps(results.summary(), indent=2) if as_json else report(results))
    if results.done < results.study.repeats:
        raise SystemExit(INTERRUPTED)


def _chosen(preset: str | None, settings: Path | None, seed: int | None, **changes: Any) -> Study:
    from evalues_core.simulation.study_presets import STUDIES
    from evalues_core.support.settings import explain

    if settings is not None and preset is None:
        chosen = _read(settings)
    elif settings is None and preset in STUDIES:
        chosen = STUDIES[preset].study
    else:
        unknown = f"There is no preset {preset!r}. " if preset and not settings else ""
        raise ValueError(
            f"{unknown}Give either --settings FILE.json, or --preset with one of "
            f"{', '.join(STUDIES)}."
        )
    try:
        if seed is not None:
            changes["simulation"] = chosen.simulation.changed(seed=seed)
        return chosen.changed(**{k: v for k, v in changes.items() if v not in (None, ())})
    except ValueError as error:
        raise ValueError(explain(error)) from error


def _read(path: Path) -> Study:
    from evalues_core.simulation.study import Study
    from evalues_core.support.settings import explain

    with path.open("rb") as file:
        text = file.read(MAX_SETTINGS + 1)
    if len(text) > MAX_SETTINGS:
        raise ValueError(f"{path} is over the limit of {MAX_SETTINGS:,} bytes for settings.")
    try:
        return Study.model_validate_json(text)
    except ValueError as error:
        raise ValueError(f"{path} does not hold a study's settings. {explain(error)}") from error


def _run(chosen: Study, jobs: int, scheduler: str | None) -> StudyResults:
    from tqdm import tqdm

    from evalues_core.simulation.study_results import StudyResults
    from evalues_core.simulation.study_runs import batches

    parts = []
    try:
        with tqdm(total=chosen.repeats, unit="run", leave=False, disable=None) as bar:
            for part in batches(chosen, jobs=jobs, scheduler=scheduler):
                parts.append(part)
                bar.update(len(part))
    except KeyboardInterrupt:
        if not parts:
            raise
        click.echo(f"Stopped after {sum(map(len, parts)):,} of {chosen.repeats:,} runs.", err=True)
    return StudyResults.of(chosen, parts)
