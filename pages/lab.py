"""The lab: repeat a simulation, and see whether each method keeps its promise."""

from dataclasses import dataclass, field

import streamlit as st

from evalues_core.figures import lab as figures
from evalues_core.figures.tables import table
from evalues_core.inference.methods import PERMUTATION
from evalues_core.inference.methods.mean import U1
from evalues_core.simulation import sample_model
from evalues_core.simulation import study_wording as words
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study import (
    MAX_POINTS,
    QUANTITIES,
    LabStudy,
    Pathway,
    Sweep,
    Swept,
)
from evalues_core.simulation.study_looks import MAX_LOOKS
from evalues_core.simulation.study_presets import STUDIES
from evalues_core.simulation.study_results import StudyResults
from evalues_core.simulation.study_runs import Records, run_for
from ui import controls, links, tab, text
from ui.chart import chart
from ui.state import M, Stored, controlled, redraw, remember

PRESETS = {p.title: LabStudy(**dict(p.study)) for p in STUDIES.values() if p.title}
STUDY = Stored("study", PRESETS["The toy"])
GIVEN = {"both": "Both, from the observations", "p": "Only p-values", "e": "Only e-values"}

# Seconds. Work is done in slices that the browser asks for, so it ends when the tab is closed.
FIRST_SLICE, SLICE, TICK = 0.1, 0.4, 0.5


class _Part(Stored[M]):
    """One field of the study. A change to it is checked against the limits of the whole."""

    @property
    def value(self) -> M:
        return getattr(STUDY.value, self.name.removeprefix("study-")) or self.default

    def set(self, value: M) -> None:
        STUDY.set(STUDY.value.changed(**{self.name.removeprefix("study-"): value}))


SIMULATION = _Part("study-simulation", Simulation())
SWEEP = _Part("study-sweep", Sweep.usual("strength"))
SAMPLES = _Part("study-samples", sample_model.Samples())
PATHWAY = _Part("study-pathway", Pathway())


@dataclass
class _Work:
    """The runs so far. They outlast a change in the number of repeats."""

    settings: LabStudy  # With one repeat.
    parts: list[Records] = field(default_factory=list)

    @property
    def done(self) -> int:
        return sum(map(len, self.parts))

    def _goal(self, study: LabStudy) -> int:
        """Where it was stopped outlasts a reload, after which the same runs are made again."""
        stopped, at, repeats = tab.current().settings.get("lab-stop", (None, 0, 0))
        still = stopped == self.settings and study.repeats <= repeats
        return min(at, study.repeats) if still else study.repeats

    def is_running(self, study: LabStudy) -> bool:
        return self.done < self._goal(study)

    def advance(self, study: LabStudy) -> StudyResults:
        if self.is_running(study):
            self.parts.append(run_for(study, self.done, SLICE if self.parts else FIRST_SLICE))
        return StudyResults(study, StudyResults.of(study, self.parts).records[: self._goal(study)])

    def stop(self, stopped: bool, repeats: int) -> None:
        tab.current().settings["lab-stop"] = self.settings if stopped else None, self.done, repeats


def _sweep_controls() -> None:
    def choose(over: Swept | None) -> None:
        STUDY.update(sweep=Sweep.usual(over) if over in QUANTITIES else None)

    sweep = STUDY.value.sweep
    labels = {"nothing": "Nothing"} | {k: q.label.capitalize() for k, q in QUANTITIES.items()}
    st.selectbox(
        "Sweep over",
        labels,
        format_func=labels.__getitem__,
        **controlled("study-over", sweep.over if sweep else "nothing", choose),
    )
    if sweep:
        most = float(QUANTITIES[sweep.over].most)
        st.slider(
            "From and to",
            0.0,
            most,
            step=0.1 if most > 1 else 0.01,
            **controlled(
                f"study-ends-{sweep.over}",
                (float(sweep.start), float(sweep.stop)),
                lambda ends: SWEEP.update(start=ends[0], stop=ends[1]),
            ),
        )
        st.number_input("Points", 2, MAX_POINTS, **SWEEP.bind("points"))


def _expert_controls() -> None:
    study = STUDY.value
    st.selectbox(
        "The methods are given",
        GIVEN,
        format_func=GIVEN.__getitem__,
        help="A kind that is not given is converted from the other, as for an uploaded table.",
        **controlled(
            "study-given",
            study.given or "both",
            lambda given: STUDY.update(given=None if given == "both" else given),
        ),
    )
    hint = "The data arrive in this many batches, and every look’s bounds must hold."
    st.number_input("Looks", 1, MAX_LOOKS, help=hint, **STUDY.bind("looks"))
    st.checkbox(
        "Apply BH, then pick a pathway",
        **controlled(
            "study-bh",
            study.pathway is not None,
            lambda on: STUDY.update(pathway=Pathway() if on else None),
        ),
    )
    if study.pathway:
        st.slider("Its share of the signals", 0.0, 1.0, **PATHWAY.bind("signal_share"))
        st.slider("Its share of the nulls", 0.0, 1.0, **PATHWAY.bind("null_share"))


def _sample_controls() -> None:
    left, right = st.columns(2)
    left.number_input("First group", 3, sample_model.MAX_GROUP, **SAMPLES.bind("first"))
    right.number_input("Second group", 3, sample_model.MAX_GROUP, **SAMPLES.bind("second"))
    label = "Heavy tails: degrees of freedom"
    st.number_input(label, 1, 100, value=None, placeholder="Normal noise", **SAMPLES.bind("tails"))
    st.slider("Share missing", 0.0, sample_model.MAX_MISSING, **SAMPLES.bind("missing"))
    st.number_input("Batches", 1, sample_model.MAX_BATCHES, **SAMPLES.bind("batches"))
    st.checkbox("The analysis allows for them", **SAMPLES.bind("blocked"))


def _sidebar() -> None:
    st.number_input("Repeats", 1, LabStudy.MAX_RUNS, step=500, **STUDY.bind("repeats"))
    if STUDY.value.samples:
        controls.folded("The raw samples", _sample_controls)
    _sweep_controls()
    controls.simulation_controls(SIMULATION, max_size=LabStudy.MAX_SIZE, runs=False)
    controls.level_control(STUDY)
    controls.method_control(STUDY, "Methods", PERMUTATION if STUDY.value.samples else U1)
    with st.expander("More of the study"):
        _expert_controls()
    st.caption(
        f"Limits: K up to {LabStudy.MAX_SIZE:,}, repeats × points up to {LabStudy.MAX_RUNS:,}, and "
        f"K × repeats × points up to {LabStudy.MAX_DRAWS:,}. The settings above count as one "
        "point. For more, download the settings and use `evalues study --settings`."
    )


def _pair(**charts: figures.Figure) -> None:
    for column, (name, figure) in zip(st.columns(2), charts.items(), strict=True):
        with column:
            chart(figure, name.replace("_", "-"))


def _pictures(results: StudyResults) -> None:
    if results.study.pathway:
        _pair(
            false_discovery_rate=figures.false_discovery_rates(results),
            subset_coverage=figures.coverage(results, picked=True),
        )
        text.note("\n".join(words.subset_sentences(results)))
        header, *rows = words.subset_table(results)
        st.html(table("Closed testing on the same subset", header, rows))
    if results.study.sweep:
        _pair(
            swept_coverage=figures.swept_coverage(results),
            swept_bounds=figures.swept_bounds(results),
        )
        text.aside(
            f"{words.sweep_sentence(results)} Bounds are medians, with bars over the middle 90% "
            "of runs. A hollow dot marks a false assumption."
        )
        st.markdown("**Without the sweep, at the settings as they stand**")
    _pair(coverage=figures.coverage(results), bounds=figures.bounds(results))
    text.aside(
        "A hollow dot marks a method whose assumption is false. Boxes hold the middle half of the "
        "runs, and their whiskers the middle 90%."
    )
    text.note("\n".join(map(words.sentence, results.outcomes())))


def _csv(results: StudyResults) -> bytes:
    import pandas as pd

    from evalues_core.tables import to_csv

    return to_csv(pd.DataFrame(results.rows()))


def _downloads(results: StudyResults) -> None:
    # A stopped study is reproduced by the runs that it made.
    settings = results.study.changed(repeats=results.done).model_dump_json(indent=2)
    st.download_button("Results (CSV)", lambda: _csv(results), "study.csv", on_click="ignore")
    st.download_button("Settings (JSON)", settings, "study.json", on_click="ignore")


def _live(study: LabStudy, work: _Work, ticking: bool) -> None:
    results = work.advance(study)
    if work.is_running(study) != ticking:
        redraw()  # Only a run of the whole page starts or stops the timer.
    text.finding(words.headline(results), words.terms(results))
    with st.container(key="runs", horizontal=True, vertical_alignment="center"):
        st.progress(results.done / study.repeats, f"{results.done:,} of {study.repeats:,} runs")
        if results.done < study.repeats:
            label = "Stop" if ticking else "Continue"
            st.button(label, on_click=work.stop, args=(ticking, study.repeats))
        if not ticking:
            _downloads(results)
    _pictures(results)


def show() -> None:
    links.follow("lab", STUDY)
    with st.sidebar:
        _sidebar()
    study = STUDY.value
    with st.container(horizontal=True, wrap=False):
        st.pills(
            "Ready-made studies",
            list(PRESETS),
            label_visibility="collapsed",
            width="stretch",
            **controlled(
                "study-preset",
                next((title for title, preset in PRESETS.items() if preset == study), None),
                lambda title: STUDY.set(PRESETS.get(title, study)),
            ),
        )
        links.share_button(lambda: links.offer("lab", STUDY))
    settings = study.changed(repeats=1)
    work = remember("study", settings, lambda: _Work(settings))
    ticking = work.is_running(study)
    st.fragment(_live, run_every=TICK if ticking else None)(study, work, ticking)
