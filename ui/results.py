"""What the pages about a table share: the finding, the Share menu, and the folded details."""

from functools import partial

import streamlit as st

from evalues_core.analysis import Analysis
from evalues_core.analysis.rules import NamedSet
from evalues_core.examples import EXAMPLES
from evalues_core.figures import wording
from evalues_core.figures.data import histogram
from evalues_core.report import exports, subjects
from evalues_core.report.code import SAVED_NAME
from evalues_core.sharing import saved
from evalues_core.support.phrases import counted
from evalues_core.tables import Table
from ui import controls, links, share, text, uploads, work, workspace
from ui.chart import chart
from ui.matrices import show_matrices
from ui.state import controlled, remember
from ui.workspace import RECIPE, SOURCE, VIEW

_LISTED = 1000


def source_control(page: str | None = None) -> None:
    """Switch between the uploads and the examples: those of one page, or all."""
    titles = workspace.UPLOADS | {
        name: example.title.partition(" (")[0] for name, example in EXAMPLES.items()
    }
    names = [name for name in workspace.available() if page in (None, workspace.page_of(name))]
    st.pills(
        "Examples" if names[0] in EXAMPLES else "Tables",
        names,
        format_func=titles.__getitem__,
        required=True,
        wrap=True,
        **controlled(f"{page}-source", SOURCE.value.name, workspace.switch),
    )


def chosen_table(page: str) -> Table | None:
    """The sidebar's choice of table and sheet; None, with a message, if that cannot be read."""
    uploads.show_problem()
    with st.sidebar:
        source_control(page)
        if len(sheets := workspace.files().sheets) > 1:
            controls.select("Sheet", sheets, RECIPE.value.choices.sheet, workspace.change_sheet)
    try:
        return workspace.table()
    except ValueError as error:
        text.problem(error)
        return None


def _share(page: str, analysis: Analysis, current: NamedSet | None) -> None:
    recipe, view, files, sources = RECIPE.value, VIEW.value, workspace.files(), workspace.sources()
    if workspace.is_example():
        links.offer(page, *workspace.STORES)
    else:
        text.aside("Your own data gets no link. Send the report or the saved analysis instead.")
    reported, latest = recipe, VIEW.latest()
    if current is not None and all(kept.rule != current.rule for kept in recipe.sets):
        reported = recipe.model_copy(update={"sets": (current, *recipe.sets)})
    matches = workspace.matches(analysis)
    share.report_controls(
        VIEW, partial(subjects.of_analysis, analysis, reported, view, sources, matches)
    )
    # Saved with every choice spelled out, so that no later release has to recognise anything.
    resolved = recipe if recipe.design else recipe.changed(choices=analysis.results.choices)
    share.download(
        "Save the analysis",
        SAVED_NAME,
        lambda: saved.dump(saved.Saved(files.table, resolved, latest(), files.gmt)),
        "The data, the settings and the named sets. Upload it to carry on.",
    )
    share.matrix_downloads(analysis.comparison, view)


def heading(
    page: str, analysis: Analysis, sentence: str, terms: str, current: NamedSet | None = None
) -> None:
    """The finding and the Share menu. The report gets the `current` set with the kept ones."""
    with st.container(horizontal=True, wrap=False):
        text.finding(sentence, terms)
        links.share_button(partial(_share, page, analysis, current))


def _account(analysis: Analysis) -> str:
    results, what = analysis.results, workspace.available()[SOURCE.value.name]
    if analysis.design is None:
        what += f", column “{results.choices.column}”: {counted(len(results.values), 'value')} used"
        what += f", {results.missing:,} missing and left out" * bool(results.missing)
    if repeated := results.repeated_ids:
        what += f"; {repeated:,} repeat an ID and count separately"
    return " ".join([f"{what}.", analysis.conversion(VIEW.value.chosen), *results.notes])


def preview(table: Table, used: list[str | None]) -> None:
    """The first rows, with the columns in use marked."""
    marked = [name for name in table.frame if name in used]
    others = [name for name in table.frame if name not in used]
    text.aside(
        f"The first rows of {len(table.frame):,}. Columns in use come first, highlighted; "
        f"the other {len(others):,} play no part in the bounds."
    )
    head = table.frame[[*marked, *others][:60]].head(8).astype(object).map(_cell)
    style = {"background-color": "rgba(47, 123, 255, 0.15)"}
    st.dataframe(head.style.set_properties(subset=marked[:60], **style), hide_index=True)


def _cell(value: object) -> str:
    return f"{value:.10g}".replace("nan", "") if isinstance(value, float) else str(value)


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


def _hypotheses(analysis: Analysis) -> None:
    view = VIEW.value
    with work.progress_bar("Adjusting…"):
        key = workspace.key(), view.methods, view.alpha
        frame = remember("hypotheses", key, partial(exports.hypotheses, analysis, view, _LISTED))
    text.aside(
        f"The strongest {len(frame):,}. Adjusted values control the family-wise error. BH, BY "
        "and e-BH give a different guarantee: the expected share of false discoveries in their own "
        "whole list, which does not carry over to any subset of it."
    )
    # As text, because the grid takes a number above 2⁵³ for a broken integer.
    numbers = frame.select_dtypes(float).map("{:.3g}".format)
    st.dataframe(frame.assign(**numbers), hide_index=True)
    share.download_table(
        "All of them as CSV", "hypotheses", partial(exports.hypotheses, analysis, view)
    )


def show_results(page: str, analysis: Analysis, used: list[str | None]) -> None:
    sentence, terms = wording.headline(analysis.comparison, VIEW.value)
    heading(page, analysis, sentence, f"{terms} {_account(analysis)}")
    show_matrices(analysis.comparison, workspace.key(), VIEW)
    text.note(wording.CAUTION)
    if st.button("Choose a set from this table →", on_click=workspace.stay):
        st.switch_page(st.Page(lambda: None, url_path="sets"))
    controls.folded("Preview of the table", lambda: preview(workspace.table(), used))
    controls.folded("Histogram of the p-values", partial(_histogram, analysis))
    controls.folded(
        "Each hypothesis: adjusted values, BH, BY and e-BH", partial(_hypotheses, analysis)
    )
    workspace.credit()
