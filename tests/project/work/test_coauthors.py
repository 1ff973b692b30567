"""Bundles, and reviews that come back."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.bundle import unpack_bundle
from edgestudio.project.storage.project_file import read_project, write_project
from edgestudio.project.work.drawing import Annotator, Drawing
from edgestudio.project.work.image_work import ImageWork, Verdict
from edgestudio.project.work.merging import merged
from edgestudio.project.work.strokes import pack
from edgestudio.project.work.verdicts import disagreements
from tests.support.driving import project_of
from tests.support.samples import work_in

SHAPE = (120, 160)


def reviewed(project, **work):
    return replace(project, work={ImageKey((image,)): one for image, one in work.items()})


def numbers(result):
    return [(run["name"], run["scores"], run["images"], run.get("slices")) for run in result["runs"]], result[
        "imported"
    ]


@pytest.mark.parametrize("as_list", [False, True])
def test_a_bundle_scores_the_same_when_the_data_is_gone(cli, sample, tmp_path, as_list):
    cli.run(sample.gt, sample.poor, "--report", sample.root / "curve")
    (sample.root / "tags.csv").write_text("image,light\na1,day\nb2,night\n")
    (sample.root / "pairs.lst").write_text("".join(f"images/{i}.png {sample.gt / i}.mat\n" for i in sample.scenes))
    data = DataSpec(str(sample.root / "pairs.lst")) if as_list else project_of(sample).data
    project = Project(
        replace(data, tags=str(sample.root / "tags.csv")), (RunSpec("g", MapFiles(str(sample.good / "*.png"))),)
    )
    project = with_pattern(replace(project, curves=(read_curve(sample.root / "curve"),)), str(sample.root / "po*"))
    work = ImageWork((Verdict("ambiguous", "why", reviewer="A"),), ignored=Drawing(SHAPE, pack(range(4000))))
    write_project(reviewed(project, b2=work), sample.root / "p.edgestudio")
    before = cli.json("evaluate", sample.root / "p.edgestudio")
    cli.text("bundle", sample.root / "p.edgestudio", tmp_path / "all.zip")
    cli.text("bundle", sample.root / "p.edgestudio", tmp_path / "some.zip", "--reviewed")
    shutil.rmtree(sample.root)
    assert numbers(cli.json("evaluate", tmp_path / "all.zip")) == numbers(before)
    some = cli.json("evaluate", tmp_path / "some.zip")["runs"]
    assert [run["images"] for run in some] == [{"b2": run["images"]["b2"]} for run in before["runs"]]
    assert list(read_project(unpack_bundle(tmp_path / "some.zip"))[0].work.values()) == [work]
    with zipfile.ZipFile(tmp_path / "some.zip") as zipped:
        assert not [name for name in zipped.namelist() if "a1" in name]
        assert str(tmp_path).encode() not in zipped.read("p.edgestudio")


@pytest.mark.parametrize("name", ["../../x", "data/../../../x", "{tmp}/x", "..\\..\\x", "C:x"])
def test_a_bundle_cannot_write_outside_its_folder(cli, sample, tmp_path, home, name):
    write_project(project_of(sample, "good"), tmp_path / "p.edgestudio")
    cli.text("bundle", tmp_path / "p.edgestudio", tmp_path / "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip", "a") as zipped:
        zipped.writestr(name.format(tmp=tmp_path), "x")
    assert "leads out of its folder" in cli.refusal("evaluate", tmp_path / "b.zip")
    assert not [*home.rglob("x"), *tmp_path.rglob("x")]


def test_a_zip_that_is_no_bundle_or_a_newer_one_is_refused(cli, tmp_path):
    for manifest, cause in (("other.json", "not a bundle"), ("bundle.json", "newer")):
        with zipfile.ZipFile(tmp_path / "b.zip", "w") as zipped:
            zipped.writestr(manifest, json.dumps({"format": 3}))
        assert cause in cli.refusal("evaluate", tmp_path / "b.zip")


def merge(own, other):
    return merged(own, open_dataset(own).attachment.searched({*own.work, *other.work}), other, "B")


def test_a_merge_keeps_both_sides_and_names_each_conflict(sample):
    good, mine, theirs = RunKey("good"), Drawing(SHAPE, pack([1, 2])), Drawing(SHAPE, pack([7]))
    shared = Verdict("ambiguous", "from before they parted")
    own = reviewed(
        project_of(sample, "good"),
        a1=ImageWork((Verdict("fine", "", good),), {"Annotator 1": mine}, tags={"light": "day"}),
        b2=ImageWork((shared,)),
    )
    other = reviewed(
        Project(
            runs=(RunSpec("good", MapFiles("/there/good"), id="x"), RunSpec("theirs", MapFiles("/there/t"), id="good"))
        ),
        a1=ImageWork((Verdict("model wrong", "gap", RunKey("x")),), {"Annotator 1": theirs}, tags={"light": "dusk"}),
        b2=ImageWork((shared, Verdict("fine", "", good, (1, 2, 3, 4), "C")), {"Annotator 2": theirs}, tags={"k": "v"}),
        gone=ImageWork((Verdict("truth wrong"),)),
    )
    result = merge(own, other)
    project, a1, b2 = result.project, work_in(result.project, "a1"), work_in(result.project, "b2")
    assert [(one.image, one.subject.split()[0]) for one in result.conflicts] == [
        ("a1", subject) for subject in ("verdict", "drawing", "tag")
    ]
    assert set(a1.verdicts) == {Verdict("fine", "", good), Verdict("model wrong", "gap", good, reviewer="B")}
    assert a1.tags == {"light": "day", "light (B)": "dusk"} and len(disagreements(a1)) == 1
    assert a1.drawings == {"Annotator 1": mine, "added/1": theirs}
    assert project.annotators == {"added/1": Annotator("Annotator 1 (B)", scored=False)}
    assert (b2.drawings, b2.tags, b2.verdicts[1]) == ({"Annotator 2": theirs}, {"k": "v"}, shared)
    assert (project.run_name(b2.verdicts[0].run), b2.verdicts[0].reviewer) == ("theirs", "C")
    assert work_in(project, "gone").verdicts[0].verdict == "truth wrong"
    again = merge(project, other)
    assert (again.project, again.conflicts) == (project, [])


def test_added_annotators_are_matched_by_name_and_not_by_their_ids(sample):
    def drawn_by(name, pixel):
        project = replace(project_of(sample, truth=False), annotators={"added/1": Annotator(name)})
        return reviewed(project, a1=ImageWork(drawings={"added/1": Drawing(SHAPE, pack([pixel]))}))

    result = merge(drawn_by("A", 1), drawn_by("B", 2))
    drawings = work_in(result.project, "a1").drawings
    assert {result.project.annotator(key).name: one.pixel_array.tolist() for key, one in drawings.items()} == {
        "A": [1],
        "B": [2],
    }
    assert not result.conflicts
