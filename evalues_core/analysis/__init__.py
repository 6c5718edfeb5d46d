"""Hypotheses with one method, one level and sets: all that pages, commands and reports show."""

from evalues_core.analysis.analysis import Analysis
from evalues_core.analysis.files import DataFile, Files
from evalues_core.analysis.recipe import Recipe

__all__ = ["Analysis", "DataFile", "Files", "Recipe"]
