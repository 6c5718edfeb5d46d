"""From a table, the files that go with it and a recipe, to hypotheses."""

from __future__ import annotations

from dataclasses import replace

from evalues_core import permutation, samples, several, tables
from evalues_core.analysis.direction import signed
from evalues_core.analysis.files import Files
from evalues_core.analysis.recipe import Recipe


class Source:
    def __init__(self, table: tables.Table, files: Files | None) -> None:
        self._table = table
        self._readers = [file.table for file in (files.table, *files.more)] if files else []
        self._sheet = files.samples.table() if files and files.samples else None
        self._annotation = files.annotation.table() if files and files.annotation else None

    def _read(self, recipe: Recipe) -> tables.TableHypotheses:
        if recipe.design:
            return permutation.welch_hypotheses(self._table, recipe.design)
        if recipe.plan:
            return samples.sample_hypotheses(self._table, self._sheet, recipe.plan)
        if recipe.several:
            settings = recipe.choices, recipe.several, recipe.calibrator
            return several.several_hypotheses(self._table, self._readers, *settings)
        return several.interpret_one(self._table, recipe.choices)

    def _joined_ids(self, recipe: Recipe) -> str | None:
        """The ID column, if it is one that only the annotation has."""
        name = (recipe.plan or recipe.choices).id_column
        joined = self._annotation and name in self._annotation.frame
        return name if joined and name not in self._table.frame else None

    def hypotheses(self, recipe: Recipe) -> tables.TableHypotheses:
        ids = self._joined_ids(recipe)
        rows = self._read(recipe.with_options({"id_column": None}) if ids else recipe)
        if self._annotation:
            rows = replace(
                tables.annotated(rows, self._annotation), id_column=ids or rows.id_column
            )
        return signed(rows) if recipe.signed else rows

    def settled(self, recipe: Recipe, rows: tables.TableHypotheses) -> Recipe:
        plan = recipe.plan and samples.suggest_plan(self._table, self._sheet, recipe.plan)
        settled, ids = (
            recipe.changed(choices=rows.choices or recipe.choices, plan=plan),
            self._joined_ids(recipe),
        )
        if isinstance(rows, several.SeveralHypotheses):
            settled = settled.changed(**rows.settled)
        return settled.with_options({"id_column": ids}) if ids else settled
