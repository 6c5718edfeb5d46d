"""The `evalues` command."""

import atexit
import gc
from typing import Any

import click

from evalues_core.commands.app import app
from evalues_core.commands.bounds import bounds
from evalues_core.commands.figure import figure
from evalues_core.commands.report import report
from evalues_core.commands.study import study
from evalues_core.commands.terminal import INTERRUPTED, spell_what_cannot_be_printed
from evalues_core.support.version import __version__


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        spell_what_cannot_be_printed()
        # Searching the libraries for garbage on the way out takes a quarter of a short command.
        atexit.register(gc.freeze)
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            from evalues_core.support.settings import explain

            raise _Refusal(explain(error)) from error
        except MemoryError as error:
            raise _Refusal("This needs more memory than the machine has free.") from error


@click.group(cls=_Commands, commands=[app, bounds, figure, report, study])
@click.version_option(__version__)
def main() -> None:
    """Of the results you picked after looking at your data, how many are real?"""
