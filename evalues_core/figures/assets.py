"""The script and the styles that figures need in a browser."""

from importlib import resources

_SCRIPTS = ("cells.js", "labels.js", "gestures.js", "toolbar.js", "chart.js")


def script() -> str:
    """Plotly and our own scripts: all that a browser needs to draw these figures."""
    plotly = resources.files("plotly") / "package_data" / "plotly.min.js"
    own = [resources.files(__package__) / name for name in _SCRIPTS]
    return ";\n".join(file.read_text(encoding="utf-8") for file in (plotly, *own))


def stylesheet() -> str:
    return (resources.files(__package__) / "chart.css").read_text(encoding="utf-8")
