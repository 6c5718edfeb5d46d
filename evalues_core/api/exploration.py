"""An analysis that takes sets as people have them, and draws, reports and saves itself."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from pydantic import TypeAdapter

from evalues_core import tables
from evalues_core.analysis import Analysis, DataFile, answers, breakdown
from evalues_core.analysis.rules import Discoveries, Rule, Top, unused
from evalues_core.api import frames
from evalues_core.figures import assets
from evalues_core.figures.choosing import set_named
from evalues_core.figures.curves import curves
from evalues_core.figures.data import volcano_plot
from evalues_core.figures.display import Display
from evalues_core.figures.scene import scene
from evalues_core.figures.tables import bounds_table
from evalues_core.figures.view import View, Viewport
from evalues_core.inference.methods import Method
from evalues_core.sharing import saved
from evalues_core.support.settings import plainly
from evalues_core.support.types import Ints

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Sets = str | Path | DataFile | Mapping[str, Iterable[object]]


def _as_id(given: object) -> str:
    """A column of whole IDs turns into floats in pandas as soon as one is missing."""
    return str(given).removesuffix(".0") if isinstance(given, float) else str(given)


class Exploration(Analysis):
    """What `analyse` returns. All its bounds hold at once, so sets may be chosen after looking."""

    view = View()
    index: pd.Index | None = None  # Of the frame that it was made from.
    inputs: Iterable[Path] = ()  # Files that it never writes over.

    @property
    def display(self) -> Display:
        return Display(self, self.view)

    @property
    def missing(self) -> int:
        """How many rows have no value."""
        return self.results.missing

    @property
    def kept(self) -> dict[str, Rule]:
        return {kept.name: kept.rule for kept in self.recipe.sets}

    @plainly()
    def top(self, size: int) -> Top:
        if size != int(size) or not 1 <= size <= self.evidence.listed:
            raise ValueError(f"top is {size:,}, but there are {self.evidence.listed:,} values.")
        return Top(size=size)

    @plainly()
    def _chosen(
        self,
        mask: Any = None,
        *,
        top: int | None = None,
        ids: Iterable[object] | None = None,
        rule: Rule | Mapping[str, Any] | None = None,
    ) -> Rule | Ints | None:
        if sum(way is not None for way in (mask, top, ids, rule)) > 1:
            raise ValueError("Give the set in one way: a mask, top=, ids= or rule=.")
        if top is not None:
            return self.top(top)
        if rule is not None:
            return TypeAdapter(Rule).validate_python(rule)
        if ids is not None:
            return self._matched({"": ids}).positions[""]
        return None if mask is None else frames.positions(self.rows, mask, self.index)

    def _positions(self, chosen: Rule | Ints | None) -> Ints | None:
        return (
            chosen if chosen is None or isinstance(chosen, np.ndarray) else chosen.positions(self)
        )

    def checked(self, matches: tables.Matches) -> tables.Matches:
        """Raises a `Question` if the IDs seem to belong to another column."""
        if matches.better_column and (self.recipe.plan or self.recipe.choices).id_column is None:
            raise tables.Question(matches.summary, "id_column", [matches.better_column])
        return matches

    def _matched(self, sets: Sets) -> tables.Matches:
        if isinstance(sets, Mapping):
            lists = {
                name: [ids] if isinstance(ids, str) else list(map(_as_id, ids))
                for name, ids in sets.items()
            }
        else:
            lists = tables.read_gmt(sets.content if isinstance(sets, DataFile) else sets)
        matches = self.checked(tables.match_sets(self.rows, lists))
        if matches.unmatched:
            warnings.warn(matches.summary, stacklevel=5 if "" in lists else 3)
        return matches

    def bound(
        self,
        mask: Any = None,
        *,
        top: int | None = None,
        ids: Iterable[object] | None = None,
        rule: Rule | Mapping[str, Any] | None = None,
    ) -> int:
        """At least this many of a set are true discoveries; by default, of all.

        A mask that is a Series aligns by its index. IDs that have no value are warned of.
        """
        return self.count(self._chosen(mask, top=top, ids=ids, rule=rule))

    def weighted_bound(self, column: str, mask: Any = None, **chosen: Any) -> float:
        """The true discoveries in a set, given as for `bound`, weigh at least this much."""
        test, positions = self.evidence.test(self.method.name), self._chosen(mask, **chosen)
        return test.weighted_bound(self.weights(column), self._positions(positions), self.alpha)

    def _members(self, mask: Any, chosen: dict[str, Any]) -> Ints:
        positions = self._positions(self._chosen(mask, **chosen))
        return np.arange(self.evidence.listed) if positions is None else positions

    def members(self, mask: Any = None, **chosen: Any) -> pd.DataFrame:
        """The rows of a set, given as for `bound`, strongest first."""
        rows = answers.members(self, self._members(mask, chosen))
        return rows if self.index is None else rows.set_axis(self.index[rows.index])

    @plainly()
    def discoveries(self, fdr: float = 0.05) -> pd.DataFrame:
        """The closed e-BH list: the most top rows whose expected share of false ones is `fdr`."""
        rows = self.members(rule=Discoveries(fdr=fdr))
        rows.attrs["terms"] = answers.fdr_terms(self, fdr)
        return rows

    @plainly()
    def may_report(self, mask: Any = None, *, fdr: float = 0.05, **chosen: Any) -> bool:
        """Whether a set, given as for `bound`, may be reported at this false discovery rate."""
        return answers.may_report(self, self._members(mask, chosen), Discoveries(fdr=fdr).fdr)

    def sets(self, sets: Sets | None = None, compared: Iterable[Method] = ()) -> pd.DataFrame:
        """Each set's size, bound and proportion, the best bound first.

        `sets` is a GMT file or a dict of ID lists; by default, its kept sets and its own GMT file.
        `up` and `down` bound its two halves, `random` is what a random set of its size gets, and
        `unmeasured` counts its IDs that have no value.
        """
        found = {} if sets is not None else {n: r.positions(self) for n, r in self.kept.items()}
        unmeasured = dict.fromkeys(found, 0)
        if matches := self._matched(sets) if sets is not None else self.gene_sets:
            for name, positions in matches.positions.items():
                new = unused(name, found)
                found[new], unmeasured[new] = positions, matches.unmeasured[name]
        frame = answers.sets_table(self, found, compared).assign(unmeasured=pd.Series(unmeasured))
        frame.attrs["terms"] = self.terms()
        return frame

    def history(self, mask: Any = None, **chosen: Any) -> pd.DataFrame:
        """The bound at each look, for a set given as for `bound`."""
        return breakdown.history(self, self._positions(self._chosen(mask, **chosen)))

    def studies(self) -> pd.DataFrame:
        """Each study's bound alone, for comparison, and its overlap with the others."""
        return breakdown.studies(self)

    def contrasts(self, sets: Sets | None = None) -> pd.DataFrame:
        """A family's bounds by set and contrast; sets as for `sets`. The first row is of all."""
        found = breakdown.named_sets(self) if sets is None else self._matched(sets).positions
        return breakdown.contrasts(self, found)[0]

    def heatmaps(self) -> Figure:
        """The discovery matrix of its method, beside those that it is compared with."""
        from evalues_core.figures.standalone import hovering_heatmaps  # Plotly is slow to import.

        return hovering_heatmaps(self.display)

    def curves(self) -> Figure:
        """The bound for the top r, against r."""
        from evalues_core.figures.standalone import standalone

        return standalone(curves(self.display, self.display.methods, self.display.viewport()))

    def volcano(self, mask: Any = None, *, effect: str | None = None, **chosen: Any) -> Figure:
        """Evidence against effect, with a set, given as for `bound`, in colour."""
        from evalues_core.figures.standalone import standalone

        plot = volcano_plot(*scene(self.display, self._chosen(mask, **chosen), effect))
        plot["layout"]["dragmode"] = "zoom"
        return standalone(plot)

    def figure(
        self,
        path: str | Path,
        show: str = "volcano",
        mask: Any = None,
        *,
        width: int = 1,
        name: str | None = None,
        effect: str | None = None,
        **chosen: Any,
    ) -> None:
        """Write "volcano", "heatmaps", "curves" or "sets" as PDF, SVG or PNG, 1 or 2 columns wide.

        The volcano's set is given as for `bound`, or by the `name` of a kept set or a gene set.
        """
        from evalues_core.figures.printed.writing import write

        shown = self._chosen(mask, **chosen)
        if name is not None and shown is not None:
            raise ValueError("Give the set either by its name or by its members.")
        named, form = name and set_named(self, name), Path(path).suffix[1:].lower()
        data = write(self.display, show, form, width, named or shown, effect)
        self._writable(path).write_bytes(data)

    def report(self, path: str | Path, *, with_table: bool = False) -> None:
        """Write one HTML file that opens offline. `with_table`, it bounds its readers' lists."""
        from evalues_core.report import html

        self._writable(path).write_bytes(html.render(self.display, with_table=with_table))

    def save(self, path: str | Path) -> None:
        """Write the data with every decision about it. `analyse` and the dashboard open it."""
        data = saved.dump(saved.Saved.of(self, self.view))
        # It may replace the saved analysis that it came from, since it holds all of that.
        target = Path(path) if Path(path).suffix == saved.SUFFIX else self._writable(path)
        target.write_bytes(data)
        self.files = self.files and self.files.saved_in(target.name)

    def _writable(self, path: str | Path) -> Path:
        if Path(path).exists() and any(map(Path(path).samefile, filter(Path.exists, self.inputs))):
            raise ValueError(f"{path} is an input file, which would be lost. Give another name.")
        return Path(path)

    def __repr__(self) -> str:
        return f"{self.finding()}\n{self.terms()}\n{self.account()}"

    def _repr_html_(self) -> str:
        display = self.display
        tops = bounds_table(display, display.methods, Viewport(last_row=1000, last_column=0))
        return str(
            Markup(
                '<style>{}</style><p class="ev-finding">{}</p><p class="ev-terms">{} {}</p>{}'
            ).format(
                Markup(assets.stylesheet()),
                self.finding(),
                self.terms(display.compared),
                f"{self.account()} {self.details(display.compared)}",
                tops,
            )
        )
