"""What the pages about a table share: the finding, the Share menu, and the folded details."""

from functools import partial

import streamlit as st

from evalues_core.analysis import Analysis
from evalues_core.analysis.files import SAVED_NAME
from evalues_core.analysis.rules import NamedSet
from evalues_core.examples import EXAMPLES
from evalues_core.figures.data import histogram
from evalues_core.figures.display import Display
from evalues_core.inference import claims
from evalues_core.report import exports
from evalues_core.sharing import saved
from evalues_core.support.phrases import counted
from evalues_core.tables import Table
from ui import controls, downloads, links, overview, several, share, text, work
from ui.chart import chart
from ui.headline import headline
from ui.matrices import show_matrices
from ui.state import remember
from ui.workspace import Desk

_LISTED = 1000


def _share(desk: Desk, display: Display, current: NamedSet | None) -> None:
    analysis, recipe, view = display.analysis, desk.work.recipe, desk.work.view
    if (parts := desk.link) is not None:
        links.offer_parts(desk.page, parts)
    else:
        text.aside("Your own data gets no link. Send the report or the saved analysis instead.")
    if current is not None and all(kept.rule != current.rule for kept in recipe.sets):
        shown = current.named_apart([kept.name for kept in recipe.sets])
        recipe = recipe.model_copy(update={"sets": (shown, *recipe.sets)})
    share.report_controls(Display(analysis.having(recipe=recipe), view), desk.view, current)
    gmt = desk.work.files.gmt
    text.aside(
        f"It holds {counted(len(recipe.sets), 'named set')}{f' and {gmt.name}' if gmt else ''}."
    )
    downloads.button(
        "Save the analysis",
        SAVED_NAME,
        lambda: saved.dump(saved.Saved.of(analysis, view)),
        "The data, the settings and the named sets. Upload it to carry on.",
    )
    share.matrix_downloads(display, current)


def heading(
    desk: Desk, display: Display, sentence: str, more: str, current: NamedSet | None = None
) -> None:
    """The report gets the `current` set with the kept ones."""
    more = "Example: " * bool(desk.work.files.table.example) + more
    headline(display, desk.recipe, sentence, more, partial(_share, desk, display, current))


def sidebar_controls(desk: Desk, analysis: Analysis) -> None:
    if analysis.signs and analysis.results.scale == "p":
        hint = "A discovery then also has the direction that was seen. Decide before you look."
        st.toggle("Certify the sign too", help=hint, **desk.recipe.bind("signed"))
    controls.view_controls(desk.recipe, desk.view, analysis)


def preview(table: Table, used: list[str | None]) -> None:
    """The first rows, with the columns in use marked."""
    marked = [name for name in table.frame if name in used]
    others = [name for name in table.frame if name not in used]
    text.aside(f"The first rows of {len(table.frame):,}. Columns in use come first, highlighted.")
    head = text.cells(table.frame[[*marked, *others][:60]].head(8))
    style = {"background-color": "rgba(47, 123, 255, 0.15)"}
    st.dataframe(head.style.set_properties(subset=marked[:60], **style), hide_index=True)


def _histogram(analysis: Analysis) -> None:
    evidence = analysis.evidence
    made = evidence.converts("p")
    chart(
        histogram(evidence.sorted("p")[: evidence.listed], "p = 1/e" if made else "p"), "histogram"
    )
    if not made:
        text.aside(
            "Valid null p-values spread evenly or lean to the right; signals pile up near 0."
        )


def _hypotheses(desk: Desk, display: Display) -> None:
    with work.progress_bar("Adjusting…"):
        key = desk.key, display.key
        frame = remember("hypotheses", key, partial(exports.hypotheses, display, _LISTED))
    text.aside(
        f"The strongest {len(frame):,}. Adjusted values control the family-wise error. BH, BY "
        "and e-BH give a different guarantee: the expected share of false discoveries in their own "
        "whole list, which does not carry over to any subset of it."
    )
    st.dataframe(exports.printed(frame, display), hide_index=True)
    share.download_table("All of them as CSV", "hypotheses", partial(exports.hypotheses, display))


def show_results(desk: Desk, analysis: Analysis, used: list[str | None]) -> None:
    display = Display(analysis, desk.work.view)
    with work.progress_bar(f"Computing {analysis.method.label}…"):
        sentence = analysis.finding()
    heading(desk, display, sentence, analysis.account())
    several.show(desk, display)
    overview.show(desk, display)
    text.note(f"{claims.CAUTION}\n{analysis.details(display.compared)}".strip())
    st.subheader("Every top set, and other methods for comparison", anchor=False)
    show_matrices(display, desk.key, desk.view)
    controls.folded("Preview of the table", lambda: preview(desk.table(), used))
    controls.folded("Histogram of the p-values", partial(_histogram, analysis))
    label = "Each hypothesis: adjusted values, BH, BY and e-BH"
    controls.folded(label, partial(_hypotheses, desk, display))
    if example := EXAMPLES.get(desk.work.files.table.example or ""):
        text.aside(f"{example.description} {example.credit}")
