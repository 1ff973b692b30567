import csv
import json
import shutil
import sys
from dataclasses import replace
from itertools import product

import pytest

from edgestudio.core.messages import InputError
from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.project_file import write_project
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import pack
from edgestudio.report.export import Target
from edgestudio.report.kinds import FORMS
from edgestudio.workspace.commands import exports
from tests.support.driving import project_of, spin, wait_until
from tests.support.samples import ink, save


@pytest.fixture(params=["folders", "list"])
def inputs(request, cli, sample):
    """A project with every kind of input, and one file of each kind."""
    root = sample.root
    for image, scene in sample.scenes.items():
        save(root / "truth/Annotator 1" / f"{image}.png", ink(scene.annotators[0]))
        save(root / "mixed" / f"{image}_fuse.png", scene.good)
        save(root / "out-ignore" / f"{image}.png", ink(scene.annotators[0] & False))
    cli.run(sample.gt, sample.poor, "--report", root / "curve")
    pairs = [[f"images/{image}.png", f"truth/Annotator 1/{image}.png"] for image in sample.scenes]
    (root / "pairs.json").write_text(json.dumps(pairs))
    data = DataSpec(str(root / "pairs.json"), None, str(root / "out-ignore"))
    if request.param == "folders":
        data = replace(data, gt=str(root / "truth"), images=str(sample.images))
    project = Project(
        data,
        (RunSpec("good", MapFiles(str(sample.good))), RunSpec("fuse", MapFiles(str(root / "mixed/*_fuse.png")))),
        curves=(read_curve(root / "curve"),),
        work={ImageKey(("a1",)): ImageWork(ignored=Drawing((120, 160), pack([1])))},
    )
    write_project(project, root / "p.edgestudio")
    names = ["images/a1.png", "truth/Annotator 1/a1.png", "out-ignore/a1.png", "good/a1.png", "mixed/a1_fuse.png"]
    names += ["curve/eval_bdry_thr.txt", "curve/eval_bdry.txt", "p.edgestudio"]
    return project, [root / name for name in names + ["pairs.json"] * (request.param == "list")]


def contents(files):
    """Of every file beside these, too."""
    return {path: path.read_bytes() for file in files for path in file.parent.iterdir() if path.is_file()}


def link_to(file, suffix, folder):
    """A target of any suffix can be an input, through a link."""
    link = folder / f"link{suffix}"
    link.unlink(missing_ok=True)
    (link.hardlink_to if sys.platform == "win32" else link.symlink_to)(file)
    return file if file.suffix == suffix else link


def test_no_command_writes_over_any_input(cli, sample, inputs, tmp_path):
    _, files = inputs
    before, command = contents(files), ["evaluate", sample.root / "p.edgestudio"]
    for file, form in product(files, FORMS):
        for suffix in FORMS[form].suffixes:
            assert "inputs" in cli.refusal(*command, "--report", f"{form}:{link_to(file, suffix, tmp_path)}")
    for file in files:
        assert "inputs" in cli.refusal("open", command[1], "--screenshot", link_to(file, ".png", tmp_path))
    assert "inputs" in cli.refusal(*command, "--report", sample.root / "curve")
    shutil.copytree(sample.root / "curve", tmp_path / "several/good")
    assert cli(*command, "--curve", tmp_path / "several/good", "--report", tmp_path / "several").status == 2
    assert contents(files) == before


@pytest.mark.usefixtures("symbolic_links")
def test_no_command_writes_into_a_link_to_its_inputs(cli, sample, tmp_path):
    (tmp_path / "alias").symlink_to(sample.good, target_is_directory=True)
    assert "inputs" in cli.refusal("nms", sample.good / "*.png", tmp_path / "alias")


def test_no_export_of_the_window_writes_over_any_input(session, sample, inputs, tmp_path):
    _, files = inputs
    user = session(Project())
    workspace = user.workspace
    workspace.document.open(sample.root / "p.edgestudio")
    user.settle()
    before = contents(files)

    def is_refused(export, *arguments):
        workspace.notify(None)
        export(workspace, *arguments)
        wait_until(lambda: workspace.notice)
        return workspace.notice.is_problem and "inputs" in workspace.notice.text

    for file in files:
        assert is_refused(exports.export_view, link_to(file, ".png", tmp_path))
        for form in FORMS:
            suffixes = FORMS[form].suffixes
            assert all(is_refused(exports.export_results, Target(form, link_to(file, s, tmp_path))) for s in suffixes)
    assert is_refused(exports.export_results, Target("benchmark", sample.root / "curve"))
    for folder in [file.parent for file in files if file.suffix == ".png"]:
        assert is_refused(exports.export_edges, folder)
        assert all(is_refused(exports.export_truth, folder, form) for form in ("png", "mat"))
    for folder in (sample.root / "truth", sample.root / "out"):  # by `Annotator 1`, and by `out-ignore`
        assert is_refused(exports.export_truth, folder, "png")
    with pytest.raises(InputError, match="inputs"):
        workspace.document.save_as(link_to(files[0], ".edgestudio", tmp_path))
    spin()
    assert contents(files) == before
    assert not (sample.root / "out").exists()


def test_what_would_be_read_as_an_input_next_time_is_refused_and_a_report_beside_the_inputs_is_not(cli, sample):
    for path in sample.good.iterdir():
        path.rename(path.with_suffix(".bmp"))
    command = ["evaluate", "--gt", sample.gt, "--pred", sample.good, "--report"]
    assert "taken for one of the inputs" in cli.refusal(*command, sample.good / "a1.png")
    for _ in range(2):
        cli.text(*command, sample.good / "scores.csv", "--report", sample.good)
    assert (sample.good / "eval_bdry.txt").exists()


def test_every_table_says_which_images_and_runs_it_leaves_out(session, sample):
    (sample.good / "b2.png").write_text("damaged")
    user = session(project_of(sample, "good", "absent"))
    for form, name in (("json", "r.json"), ("summary", "r.csv"), ("table", "r.tex")):
        exports.export_results(user.workspace, Target(form, sample.root / name))
    user.settle()
    (run,) = json.loads((sample.root / "r.json").read_text())["runs"]
    assert [(note["code"], note["files"]) for note in run["notes"]] == [("unreadable", ["b2"]), ("run-left-out", [])]
    (row,) = csv.DictReader((sample.root / "r.csv").read_text().splitlines())
    assert row["notes"].startswith("unreadable run-left-out")
    assert "unreadable, run-left-out" in (sample.root / "r.tex").read_text()
