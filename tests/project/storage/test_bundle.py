import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.bundle import unpack_bundle
from edgestudio.project.storage.project_file import read_project, write_project
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork, Verdict
from edgestudio.project.work.strokes import pack
from tests.support.driving import project_of

SHAPE = (120, 160)


def reviewed(project, **work):
    return replace(project, work={ImageKey((image,)): done for image, done in work.items()})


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
    assert list(read_project(unpack_bundle(tmp_path / "some.zip", tmp_path))[0].work.values()) == [work]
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


def test_a_zip_means_its_own_content_whatever_was_done_to_an_unpacked_copy(cli, sample, tmp_path):
    write_project(project_of(sample, "good"), sample.root / "p.edgestudio")
    cli.text("bundle", sample.root / "p.edgestudio", tmp_path / "b.zip")
    before = cli.json("evaluate", tmp_path / "b.zip")
    first = unpack_bundle(tmp_path / "b.zip", tmp_path / "here")
    write_project(reviewed(read_project(first)[0], a1=ImageWork(ignored=Drawing(SHAPE, pack(range(9000))))), first)
    renamed = first.rename(first.with_stem("renamed"))
    second = unpack_bundle(tmp_path / "b.zip", tmp_path / "here")
    assert numbers(cli.json("evaluate", tmp_path / "b.zip")) == numbers(cli.json("evaluate", second)) == numbers(before)
    assert numbers(cli.json("evaluate", renamed)) != numbers(before)
