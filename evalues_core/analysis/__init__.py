"""A user's file with every decision about it: what pages show, and reports and saved files keep."""

from evalues_core.analysis.analysis import Analysis, DataFile
from evalues_core.analysis.recipe import Recipe

__all__ = ["Analysis", "DataFile", "Recipe"]
