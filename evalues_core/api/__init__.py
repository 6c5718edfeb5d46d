"""One call from a table to its answers. The commands use it as a notebook does."""

from evalues_core.api.exploration import Exploration
from evalues_core.api.opening import analyse

__all__ = ["Exploration", "analyse"]
