"""`evalues app`: serve the dashboard."""

import os
from pathlib import Path

import click

_PACKAGE = Path(__file__).resolve().parent.parent
_HOSTS = "STREAMLIT_SERVER_ALLOWED_HOSTS"


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free from 8501]")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def app(port: int | None, host: str, no_browser: bool) -> None:
    """Open the dashboard."""
    from streamlit.web import cli

    script = _PACKAGE / "dashboard" / "app.py"
    if not script.exists():  # A checkout keeps it beside the package.
        script = _PACKAGE.parent / "app.py"
    options = [f"--server.address={host}", f"--server.headless={no_browser}"]
    if host not in ("127.0.0.1", "localhost", "::1") and _HOSTS not in os.environ:
        options.append("--server.allowedHosts=*")  # Visitors may know this machine by any name.
    if port is not None:
        options.append(f"--server.port={port}")
    cli.main(["run", str(script), *options], prog_name="evalues app")
