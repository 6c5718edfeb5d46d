"""Links and saved analyses: round trips, damage, and the stored fixtures of each version."""

import base64
import io
import json
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalues_core import analyse
from evalues_core.analysis import Analysis, DataFile
from evalues_core.figures.view import View, Viewport
from evalues_core.sharing import link, saved
from evalues_core.simulation.model import Simulation
from evalues_core.tables import Question
from tests.samples import GMT, RECIPE, analysed, csv, genes

FIXTURE = Path(__file__).with_name("fixtures") / "version-1.evalues"
FUZZ = settings(max_examples=300, derandomize=True, deadline=None)
VIEW = View(
    methods=("u1", "0.5*u1+0.5*u2"), zoom=Viewport(last_row=9, last_column=4), row=3, notes="é"
)
PARTS = {"simulation": Simulation(seed=7, correlation=0.3), "view": VIEW}
MODELS = {name: type(part) for name, part in PARTS.items()}
QUERY = link.encode("simulate", PARTS)
SAVED = saved.Saved(analysed()[0], RECIPE, VIEW, DataFile("sets.gmt", GMT))
ARCHIVE = saved.dump(SAVED)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=4,
)


def edited_link(edit):
    content = json.loads(zlib.decompress(base64.urlsafe_b64decode(QUERY["s"] + "==")))
    edit(content)
    return {
        "v": QUERY["v"],
        "s": base64.urlsafe_b64encode(zlib.compress(json.dumps(content).encode())).decode(),
    }


def edited_archive(edit=None, **members):
    with (
        zipfile.ZipFile(io.BytesIO(ARCHIVE)) as old,
        zipfile.ZipFile(new := io.BytesIO(), "w") as out,
    ):
        manifest = json.loads(old.read("analysis.json"))
        if edit:
            edit(manifest)
        contents = {name: old.read(name) for name in old.namelist()}
        for name, data in (contents | {"analysis.json": json.dumps(manifest)} | members).items():
            if data is not None:
                out.writestr(name, data)
    return new.getvalue()


def test_a_link_restores_its_settings():
    assert link.decode(QUERY, "simulate", MODELS) == PARTS


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"s": QUERY["s"]}, "version is missing"),
        ({"v": "1"}, "cut off"),
        (QUERY | {"v": "999"}, "Upgrade"),
        (QUERY | {"s": QUERY["s"][:-5]}, "cut off"),
        (QUERY | {"s": "A" * 9000}, "over the limit"),
        (edited_link(lambda c: c.update(page="lab")), "another page"),
        (edited_link(lambda c: c.update(padding=" " * 10**6)), "damaged"),
        (edited_link(lambda c: c["settings"]["simulation"].pop("seed")), "“seed” is missing"),
        (edited_link(lambda c: c["settings"]["view"]["zoom"].pop("first_row")), "is missing"),
        (edited_link(lambda c: c["settings"]["simulation"].update(size=10**9)), "size"),
        (edited_link(lambda c: c["settings"]["simulation"].update(size=10**6, runs=9)), "limit"),
        (edited_link(lambda c: c["settings"]["view"].update(methods=["u99"])), "u8"),
    ],
)
def test_a_bad_link_says_what_is_wrong(query, message):
    with pytest.raises(ValueError, match=message):
        link.decode(query, "simulate", MODELS)


def test_no_change_of_one_character_shows_something_else():
    code, refused = QUERY["s"], 0
    for at in range(len(code)):
        for new in ("", "A", "é"):
            try:
                parts = link.decode(
                    {"v": QUERY["v"], "s": code[:at] + new + code[at + 1 :]}, "simulate", MODELS
                )
            except ValueError as error:
                refused += "This link" in str(error)
            else:
                assert parts == PARTS
    assert refused > 2.9 * len(code)


def spoil(data, content):
    """Replace one value anywhere in some JSON."""
    key = data.draw(
        st.sampled_from(list(content) if isinstance(content, dict) else range(len(content)))
    )
    if isinstance(content[key], dict | list) and content[key] and data.draw(st.integers(0, 5)):
        spoil(data, content[key])
    else:
        content[key] = data.draw(JUNK)


@FUZZ
@given(st.data())
def test_any_link_gives_settings_or_a_message(data):
    try:
        parts = link.decode(edited_link(lambda content: spoil(data, content)), "simulate", MODELS)
    except ValueError as error:
        assert str(error).startswith("This link")
    else:
        assert link.decode(link.encode("simulate", parts), "simulate", MODELS) == parts


def test_a_saved_analysis_comes_back_whole():
    opened = saved.load(ARCHIVE)
    assert (opened.recipe, opened.view) == (RECIPE, VIEW)
    assert (opened.file.name, opened.file.data, opened.gmt.data) == (
        "genes.csv",
        SAVED.file.data,
        GMT,
    )
    assert saved.is_saved(DataFile("renamed.zip", ARCHIVE))
    assert not saved.is_saved(SAVED.file)


@pytest.mark.parametrize(
    ("archive", "message"),
    [
        (ARCHIVE[:-40], "cut off"),
        (ARCHIVE[:-3] + b"\x01" + ARCHIVE[-2:], "damaged"),
        (b"p\n0.1\n", "not a saved analysis"),
        (edited_archive(**{"analysis.json": None}), "not a saved analysis"),
        (edited_archive(**{"analysis.json": "[" * 10**5}), "damaged"),
        (edited_archive(lambda m: m.update(format="other")), "another program"),
        (edited_archive(lambda m: m.update(version=999, new_field=1)), "Upgrade"),
        (edited_archive(data=b"p\n0.1\n"), "changed after it was saved"),
        (
            edited_archive(
                lambda m: m["recipe"]["sets"][2]["rule"]["conditions"][0].pop("absolute")
            ),
            "missing",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_says_what_is_wrong(archive, message):
    with pytest.raises(ValueError, match=message):
        saved.load(archive)


@FUZZ
@given(st.data())
def test_any_archive_gives_an_analysis_or_a_message(data):
    if data.draw(st.booleans()):
        archive = edited_archive(lambda manifest: spoil(data, manifest))
    else:  # The ZIP's own bookkeeping is at its two ends.
        archive = bytearray(ARCHIVE)
        archive[data.draw(st.integers(-250, 100))] = data.draw(st.integers(0, 255))
    try:
        opened = saved.load(bytes(archive))
    except ValueError as error:
        assert str(error).startswith("This ")
        return
    assert opened.file.data == SAVED.file.data
    with suppress(ValueError):
        analysis = Analysis(opened.file.table(), opened.recipe)
        for named in opened.recipe.sets:
            assert len(named.rule.positions(analysis)) <= 400


def test_a_version_1_file_opens_whole():
    opened = saved.load(FIXTURE)
    analysis, view = Analysis(opened.file.table(), opened.recipe), opened.view
    test = analysis.evidence.test()
    bounds = [
        test.bound(kept.rule.positions(analysis), analysis.alpha) for kept in opened.recipe.sets
    ]
    assert bounds == [50, 67, 40, 5, 12, 67]
    assert view.methods == ("grid-harmonic", "u1", "0.5*u1+0.5*u2", "fisher")
    assert (view.zoom.rows, view.row, view.title) == (range(20, 121), 60, "Version 1")
    assert (opened.recipe.weight_column, opened.gmt.name) == ("weight", "sets.gmt")
    assert (analysis.method.name, analysis.alpha) == ("grid-harmonic", 0.1)


@pytest.mark.parametrize(
    ("name", "method", "bound", "sets"),
    [
        ("table", "grid-harmonic", 64, 6),
        ("studies", "grid-harmonic", 23, 0),
        ("looks", "u1", 2, 0),
        ("samples", "permutation", 15, 0),
    ],
)
def test_a_version_2_file_opens_whole(name, method, bound, sets):
    opened = analyse(FIXTURE.with_name(f"version-2-{name}.evalues"))
    assert (opened.method.name, opened.bound(), len(opened.recipe.sets)) == (method, bound, sets)


def test_a_version_2_link_opens_whole():
    query = json.loads(FIXTURE.with_name("version-2-link.json").read_text())
    assert link.decode(query, "simulate", MODELS) == PARTS


def version_1(data=None, choices=None, **view):
    """The fixture, as version 1 would have saved it with another table or view."""
    with zipfile.ZipFile(FIXTURE) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as out:
        manifest, data = json.loads(old.read("analysis.json")), data or old.read("data")
        manifest["view"] |= view
        manifest["recipe"]["choices"] |= choices or {}
        manifest["data"]["sha256"] = DataFile("", data).digest
        out.writestr("analysis.json", json.dumps(manifest))
        out.writestr("data", data)
        out.writestr("gene_sets", old.read("gene_sets"))
    return saved.load(new.getvalue())


@pytest.mark.parametrize(
    ("shown", "led"),
    [
        (["simes"], "grid-harmonic"),
        (["simes", "hommel"], "hommel"),
        (["u1", "u2"], "u1"),
        (["hommel", "grid-harmonic"], "grid-harmonic"),
    ],
)
def test_a_version_1_file_opens_with_the_method_that_led_it(shown, led):
    opened = version_1(methods=shown)
    assert Analysis(opened.file.table(), opened.recipe).method.name == led
    assert opened.view.methods == tuple(shown)


@pytest.mark.parametrize("view", [{"methods": []}, {"methods": 5}, {"methods": ["u99"]}])
def test_damage_to_a_version_1_file_is_a_message_too(view):
    with pytest.raises(ValueError, match="is damaged"):
        version_1(**view)


def test_a_version_1_file_that_now_meets_a_question_opens_whole_and_asks():
    hits = genes().head(15)[["gene", "pvalue"]]
    opened = version_1(csv(hits), {"total": 15})
    assert (len(opened.recipe.sets), opened.gmt.name, opened.view.title) == (
        6,
        "sets.gmt",
        "Version 1",
    )
    with pytest.raises(Question) as asked:
        Analysis(opened.file.table(), opened.recipe)
    assert asked.value.option == "total"


@pytest.mark.parametrize(("rows", "total"), [(15, 300), (30, 30)])
def test_a_total_that_the_user_gave_in_version_1_is_kept(rows, total):
    opened = version_1(csv(genes().head(rows)[["gene", "pvalue"]]), {"total": total})
    assert Analysis(opened.file.table(), opened.recipe).hypotheses == total


def test_version_1s_guess_that_a_column_held_e_values_is_asked_about():
    data = b"gene,E-value\n" + b"".join(b"g%d,1e-%d\n" % (k, k) for k in range(40))
    opened = version_1(data, {"column": "E-value", "kind": "e", "total": 40})
    with pytest.raises(Question):
        Analysis(opened.file.table(), opened.recipe)
