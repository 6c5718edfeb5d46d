"""Hypotheses with one method and one level. Every bound that is shown anywhere comes from here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, Self, cast

from evalues_core import tables
from evalues_core.analysis.files import Files
from evalues_core.analysis.pool import Pool
from evalues_core.analysis.recipe import Recipe
from evalues_core.analysis.rules import Rule, Top
from evalues_core.analysis.source import Source
from evalues_core.inference import claims
from evalues_core.inference.hypotheses import Hypotheses
from evalues_core.inference.methods import PERMUTATION, Method, get_method
from evalues_core.inference.names import CALIBRATOR_WORDS
from evalues_core.support import progress
from evalues_core.support.phrases import counted
from evalues_core.support.types import Ints

if TYPE_CHECKING:
    import pandas as pd


class Analysis(Pool):
    """Raises a `Question` where the recipe leaves something open about a table."""

    def __init__(
        self, source: tables.Table | Hypotheses, recipe: Recipe, files: Files | None = None
    ) -> None:
        self._source = None if isinstance(source, Hypotheses) else Source(source, files)
        results = self._source.hypotheses(recipe) if self._source else cast(Hypotheses, source)
        super().__init__(results, recipe.calibrator)
        self.recipe = recipe
        self.files = files
        self._matches: dict[str, tables.Matches] = {}

    def having(self, **parts: Any) -> Self:
        """A copy that shares all that has been computed, so a new recipe must read alike."""
        if parts.get("recipe", self.recipe).reading != self.recipe.reading:
            raise ValueError("This recipe reads the table differently. Make a new analysis.")
        vars(changed := copy(self)).update(parts)
        return changed

    @property
    def method(self) -> Method:
        """Unless the recipe names one, it is valid under any dependence."""
        name = self.recipe.method
        return get_method(name) if name and self.offers(name) else self.evidence.default

    def refusal(self, method: str) -> str | None:
        """Why this method cannot be used here, if it cannot."""
        if self.recipe.signed and (
            method == PERMUTATION.name or not get_method(method).any_dependence
        ):
            return f"Signs need a method for p-values under any dependence, which {method} is not."
        if method == PERMUTATION.name and self.results.joint_null is None:
            return "The permutation method needs raw samples, and enough of them to relabel."
        return self.results.refusal(method)

    def offers(self, method: str) -> bool:
        return self.refusal(method) is None

    @property
    def alpha(self) -> float:
        return self.recipe.alpha

    @property
    def settled(self) -> Recipe:
        """The recipe with all that was recognised spelled out, so that no release need guess."""
        recipe = self._source.settled(self.recipe, self.rows) if self._source else self.recipe
        return recipe.changed(method=self.method.name)

    def count(
        self,
        chosen: Rule | Ints | None = None,
        method: Method | None = None,
        alpha: float | None = None,
    ) -> int:
        """The bound for a rule's set, for positions, or for all; by default, on its own terms."""
        method, alpha = method or self.method, self.alpha if alpha is None else alpha
        if chosen is None:
            return self.matrices.total(method, alpha)
        if isinstance(chosen, Top):
            size = min(chosen.size, self.hypotheses)
            return int(self.matrices.bounds(method, alpha, [size])[0])
        positions = chosen.positions(self) if hasattr(chosen, "positions") else chosen
        return self.evidence.test(method.name).bound(positions, alpha)

    def ranked(self, sets: Mapping[str, Ints], compared: Iterable[Method] = ()) -> pd.DataFrame:
        """By set: its size, bound and proportion, then the compared methods' bounds. Best first."""
        import pandas as pd

        methods, rows = [self.method, *compared], []
        for positions in progress.each(sets.values()):
            rows.append([len(positions), *(self.count(positions, method) for method in methods)])
        columns = ["size", "bound", *(method.name for method in methods[1:])]
        frame = pd.DataFrame(rows, pd.Index(list(sets), name="set"), columns, dtype="int64")
        frame.insert(2, "proportion", frame["bound"] / frame["size"])
        return frame.sort_values("bound", ascending=False, kind="stable")

    @property
    def gene_sets(self) -> tables.Matches | None:
        """Where the sets of its GMT file are in the table, if it has such a file."""
        if self.files is None or (gmt := self.files.gmt) is None:
            return None
        if gmt.digest not in self._matches:
            self._matches.clear()
            self._matches[gmt.digest] = tables.match_sets(self.rows, tables.read_gmt(gmt.content))
        return self._matches[gmt.digest]

    @property
    def weight_problem(self) -> str | None:
        """Why the recipe's weights cannot be used, if they cannot."""
        try:
            if self.recipe.weight_column is not None:
                self.weights(self.recipe.weight_column)
        except ValueError as error:
            return f"The weights are not used. {error}"
        return None

    @property
    def confidence(self) -> str:
        """Completes "at …"."""
        if (runs := self.matrices.runs) > 1:
            return f"level {100 * self.alpha:g}%, median of {runs} runs, no guarantee"
        return claims.confidence(self.alpha)

    def assumption(self, method: Method) -> str:
        """Completes "valid under …"."""
        if self.results.premise and method != PERMUTATION:
            return f"{method.assumption}, if {self.results.premise}"
        return method.assumption + ", which fails here" * self.results.voids(method)

    def guarantee(self, method: Method) -> str:
        return f"{method.label}, {self.confidence}, valid under {self.assumption(method)}"

    def terms(self, compared: Iterable[Method] = ()) -> str:
        """The level, the assumption and every warning: what stands beside each bound."""
        sentences = [f"{self.guarantee(self.method)}."]
        if voided := [m.label for m in (self.method, *compared) if self.results.voids(m)]:
            sentences.append(f"This dependence voids the guarantee of {', '.join(voided)}.")
        return " ".join([*sentences, *self.warnings])

    @property
    def warnings(self) -> list[str]:
        """Reasons to doubt the bounds and, if they are all 0, why that is."""
        why_none = self.results.if_none if self.method == self.evidence.default else ""
        return [*self.results.warnings, *([why_none] if why_none and not self.count() else [])]

    def finding(self, positions: Ints | None = None, name: str = "this set") -> str:
        """The claim about a set, or about all the hypotheses."""
        if positions is None:
            among = f"the {counted(self.hypotheses, self.noun)}"
        elif len(positions):
            among = f"the {counted(len(positions), self.noun)} in {name}"
        else:
            return f"No {self.noun} is in {name}."
        return claims.claim(self.count(positions), among, signed=self.recipe.signed) + "."

    def account(self) -> str:
        """What was read, what was left out, and what was made of the rest."""
        rows, what = self.results, self.results.name
        if self.files is None or not isinstance(rows, tables.TableHypotheses):
            return rows.conversion
        if rows.choices:
            what += f", column “{rows.value_column}”: {counted(len(rows.values), 'value')} used"
            what += f", {rows.missing:,} missing and left out" * bool(rows.missing)
        if rows.choices and rows.repeated_ids:
            what += f"; {rows.repeated_ids:,} repeated IDs in “{rows.id_column}” count separately"
        return " ".join([f"{what}.", rows.conversion, *rows.notes])

    def details(self, compared: Iterable[Method] = ()) -> str:
        """The test behind the values, and how they are converted for methods of the other kind."""
        sentences = [self.results.model] if self.results.model else []
        methods, scale = (self.method, *compared), self.results.scale
        if converted := ", ".join(m.label for m in methods if self.evidence.converts(m.scale)):
            how = CALIBRATOR_WORDS[self.recipe.calibrator] if scale == "p" else "p = min(1, 1/e)"
            sentences.append(f"For {converted} the {scale}-values are converted by {how}.")
        return " ".join(sentences)
