"""Random sequences of a visitor's actions, none of which may lose or swap anything."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from evalues_core.analysis import DataFile, Recipe
from evalues_core.analysis.rules import NamedSet, Top
from evalues_core.figures.view import View
from evalues_core.sharing.saved import Saved
from evalues_core.tables import Choices
from evalues_core.workspace.work import EDITED_SHEET
from evalues_core.workspace.workspace import MAX_WORKS, Workspace

RAW = Saved.example("golub").recipe
KINDS = st.sampled_from([None, False, True])
SETS = st.builds(NamedSet, name=st.sampled_from("ab"), rule=st.builds(Top, size=st.integers(1, 3)))
FILES = st.builds(DataFile, st.sampled_from(["x", "Breast cancer"]), st.sampled_from([b"1", b"2"]))
GMTS = st.none() | FILES


def state(work):
    return work.files, work.recipe, work.view, work.listed_sets, dict(work.other_sheets)


def fresh(file, raw=False):
    return Saved(file, RAW if raw else Recipe(), View())


class Visit(RuleBasedStateMachine):
    """`expected` is each analysis as it was last left by an action aimed at it."""

    def __init__(self):
        super().__init__()
        self.space, self.expected = Workspace(), {}

    def left(self, work):
        if work in self.space.changed:
            self.expected[work] = state(work)
        else:
            self.expected.pop(work, None)

    has_room = precondition(lambda self: len(self.space.works) + len(self.space.closed) < MAX_WORKS)

    @has_room
    @rule(file=FILES, raw=st.booleans())
    def upload(self, file, raw):
        work = self.space.upload(fresh(file, raw))
        assert self.space.shown() is self.space.shown(raw) is work
        assert work.files.table.data == file.data
        if work not in self.expected:
            assert (work.recipe.sets, work.files.gmt, work.recipe.choices.total) == ((), None, None)
            self.left(work)

    @has_room
    @rule(example=st.sampled_from(["simulated", "golub"]), alpha=st.sampled_from([0.05, 0.1]))
    def follow_a_link(self, example, alpha):
        saved = Saved.example(example)
        recipe = saved.recipe.changed(alpha=alpha)
        work = self.space.open(Saved(saved.file, recipe, saved.view, saved.gmt))
        assert (self.space.shown(), work.recipe) == (work, recipe)
        if work not in self.expected:
            self.left(work)

    @rule(data=st.data())
    def choose(self, data):
        self.space.choose(name := data.draw(st.sampled_from(self.space.names())))
        assert self.space.shown().name == name

    @rule(raw=KINDS)
    def look(self, raw):
        before = self.space.shown()
        assert raw in (None, self.space.shown(raw).recipe.is_raw)
        assert self.space.shown() is before

    @rule(raw=KINDS, total=st.integers(1, 3))
    def answer(self, raw, total):
        work = self.space.shown(raw)
        work.recipe = work.recipe.changed(choices=dict(work.recipe.choices) | {"total": total})
        self.left(work)

    @rule(new=SETS)
    def keep(self, new):
        work = self.space.shown()
        before, name = work.listed_sets, work.keep(new)
        assert NamedSet(name=name, rule=new.rule) in work.recipe.sets
        assert work.listed_sets[: len(before)] == before
        self.left(work)

    @rule(data=st.data(), undo=st.booleans())
    def remove_or_restore_twice(self, data, undo):
        work = self.space.shown()
        if before := work.listed_sets:
            name, kept = data.draw(st.sampled_from(before)).name, set(work.recipe.sets)
            for _ in range(2):
                (work.restore_set if undo else work.remove_set)(name)
            assert work.listed_sets == before
            assert {s.name for s in kept ^ set(work.recipe.sets)} <= {name}
            assert (name in [s.name for s in work.recipe.sets]) == undo
            self.left(work)

    @rule(gmt=GMTS)
    def change_gene_sets(self, gmt):
        work = self.space.shown()
        old = work.files.gmt
        work.use("gmt", gmt)
        assert old in (None, work.files.gmt, work.removed.get("gmt"))
        self.left(work)

    @rule(sheet=st.sampled_from("AB"))
    def visit_a_sheet_and_return(self, sheet):
        work = self.space.shown()
        before = work.recipe
        work.turn_to(sheet, before.changed(choices={"sheet": sheet}))
        work.turn_to(before.choices.sheet, Recipe())
        assert work.recipe == before
        self.left(work)

    @precondition(lambda self: self.space.changed)
    @rule(data=st.data())
    def borrow(self, data):
        work, other = self.space.shown(), data.draw(st.sampled_from(self.space.changed))
        before = work.recipe
        if len(work.listed_sets) + len(other.recipe.sets) < 40:
            work.borrow(other, ["pvalue", "gene"])
            rules = {kept.rule for kept in work.recipe.sets}
            assert rules >= {kept.rule for kept in (*before.sets, *other.recipe.sets)}
            assert before.choices.total in (None, work.recipe.choices.total)
            self.left(work)

    @precondition(lambda self: self.space.own)
    @rule(data=st.data())
    def close_twice(self, data):
        work = data.draw(st.sampled_from(self.space.own))
        for _ in range(2):
            self.space.close(work)
        assert work.name not in self.space.names()

    @precondition(lambda self: self.space.closed)
    @rule(data=st.data(), discard=st.booleans())
    def reopen_or_discard_twice(self, data, discard):
        work = data.draw(st.sampled_from(self.space.closed))
        for _ in range(2):
            (self.space.discard if discard else self.space.reopen)(work)
        if discard:
            del self.expected[work]
        else:
            assert self.space.shown() is work

    @rule(new=SETS)
    def work_in_a_duplicated_tab(self, new):
        twin = self.space.duplicate()
        twin.shown().remove_set(twin.shown().keep(new))
        twin.close(twin.shown())

    @invariant()
    def nothing_is_lost(self):
        works = [*self.space.changed, *self.space.closed]
        assert {work: state(work) for work in works} == self.expected
        assert all(self.space.works[work.name] is work for work in self.space.changed)
        assert not self.space.own or self.space.shown(self.space.own[0].recipe.is_raw)


TestVisit = Visit.TestCase
TestVisit.settings = settings(
    max_examples=80, stateful_step_count=30, derandomize=True, deadline=None
)


def test_no_example_stands_in_for_lost_work():
    space = Workspace(lost=True)
    assert [space.shown(raw) for raw in (None, False, True)] == [None] * 3
    space.choose("Breast cancer")
    assert space.shown().files.table.example == "hedenfalk"


def test_advice_reaches_the_table_in_use_or_else_the_next_upload_alone():
    space = Workspace()
    space.advise("simes")
    first, second = (space.upload(fresh(DataFile("x", data))) for data in (b"1", b"2"))
    assert (first.recipe.method, second.recipe.method) == ("simes", None)
    space.advise("fisher")
    assert (first.recipe.method, second.recipe.method) == ("simes", "fisher")
    assert space.upload(fresh(DataFile("x", b"3"))).recipe.method is None


def test_one_table_too_many_is_refused_rather_than_pushing_one_out():
    space = Workspace()
    for number in range(MAX_WORKS):
        space.upload(fresh(DataFile("x", bytes([number]))))
    with pytest.raises(ValueError, match="Close one and discard it first"):
        space.upload(fresh(DataFile("x", b"more")))
    assert len(space.own) == MAX_WORKS


def test_uploading_a_closed_table_again_brings_back_its_sets():
    space = Workspace()
    work = space.upload(fresh(DataFile("x", b"1")))
    work.keep(NamedSet(name="a", rule=Top(size=1)))
    space.close(work)
    assert (space.upload(fresh(DataFile("y", b"1"))), space.closed) == (work, [])


def test_keeping_a_removed_set_again_brings_it_back_under_its_name():
    work, kept = Workspace().shown(), NamedSet(name="a", rule=Top(size=1))
    work.remove_set(work.keep(kept))
    assert (work.keep(kept), work.recipe.sets, work.removed_sets) == ("a", (kept,), {})


def test_only_another_version_of_the_same_file_lends_its_total():
    space = Workspace()
    first, other, mended = (space.upload(fresh(DataFile(n, bytes(k)))) for k, n in enumerate("aba"))
    first.recipe = Recipe(choices={"total": 400, "column": "Raw p", "complete": True}, signed=True)
    first.use("annotation", DataFile("names", b"1"))
    other.borrow(first, ["p"])
    mended.borrow(first, ["Raw p"])
    assert other.recipe == Recipe(signed=True)
    assert other.files.annotation.name == "names"
    assert mended.recipe.choices == Choices(total=400, column="Raw p")


def test_an_uploaded_sheet_can_be_brought_back_after_many_edits():
    work = Workspace().upload(fresh(DataFile("x", b"1"), raw=True))
    for number, name in enumerate(["sheet.csv", EDITED_SHEET, EDITED_SHEET]):
        work.use("samples", DataFile(name, bytes(number)))
    assert work.removed["samples"].name == "sheet.csv"
