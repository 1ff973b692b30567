"""Every command that the manual shows runs, on small generated files with the names that it uses."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from edgestudio.demo import files as demo_files
from edgestudio.demo.parts import CRACKED, DIAMETERS
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.project_file import write_project
from tests.support import boxes
from tests.support.samples import ink, save, write_set
from tests.support.streets import write_streets

ROOT = Path(__file__).parent.parent
COPIES = {
    "gt": ["truth", "BSDS500/BSDS500/data/groundTruth/test"],
    "images": ["new-photos", "BSDS500/BSDS500/data/images/test"],
    "good": ["rgb", "out/fine", "exp/net/seed1/epoch_1", "seeds/net/seed1", "splits/net/split1"],
    "poor": ["results", "hha", "out/coarse", "exp/hed/seed1/epoch_1", "seeds/net/seed2", "splits/net/split2"],
}


def blocks(page):
    return re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    """Each command's arguments, and the file that its output goes to."""
    text = "".join(blocks(page)).replace("\\\n", "")
    for name, value in re.findall(r"^(\w+)=(\S+)$", text, re.MULTILINE):
        text = text.replace(f"${name}", value)
    lines = re.findall(r"^(?:uv run )?edgestudio\b(.*?)(?: > (\S+))?$", text, re.MULTILINE)
    return [(shlex.split(arguments, comments=True), output) for arguments, output in lines]


PAGES = [page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))) if commands(page)]


def write_edges(root):
    sample = write_set(root, ("a1", "b2"))
    for source, copies in COPIES.items():
        for copy in copies:
            shutil.copytree(root / source, root / copy)
    (root / "images.csv").write_text("image,light\na1,day\nb2,night\n")
    (published,) = re.findall(r"```\n(Method.*?)```", (ROOT / "docs/tables.md").read_text("utf-8"), re.DOTALL)
    (root / "others.csv").write_text(published, "utf-8")
    project = Project(DataSpec(str(sample.gt), str(sample.images)), (RunSpec("net", MapFiles(str(sample.good))),))
    for name in ("paper", "uded", "bridge"):
        write_project(project, root / f"{name}.edgestudio")


def write_cracks(root):
    for image, scene in write_set(root / "sample", ("a1",)).scenes.items():
        save(root / f"cracks/{image}_label.png", cv2.dilate(ink(scene.annotators[0]), None))
        save(root / f"cracks/{image}_fused.png", scene.poor)


def write_masks(root):
    write_edges(root)
    write_streets(root, 1, (64, 128))
    for folder in ("labels", "masks"):
        save(root / folder / "a1.png", cv2.circle(np.zeros((60, 80), np.uint8), (40, 30), 20, 1, -1))


def write_boxes(root):
    truth, found = boxes.generated()
    (root / "instances.json").write_text(json.dumps(boxes.coco(truth)))
    (root / "results.json").write_text(json.dumps(boxes.coco(found, has_tables=False)))
    boxes.write(root / "labels/val", "yolo", truth)
    boxes.write(root / "runs/val/labels", "yolo", found)
    boxes.write_photos(root / "images/val")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page_run_in_order(page, cli, tmp_path, monkeypatch, hub):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(demo_files, "SCENES", 1)
    monkeypatch.setattr("edgestudio.cli.open.open_window", Mock())
    if page.stem == "measuring":  # a taught detector has a threshold, and needs no --model-input
        sample = write_set(tmp_path / "sample", ("a1",))
        cli.text("teach", "--images", sample.images, "--gt", sample.gt, "--network", "resnet18", "cracks.onnx")
    if not page.stem.startswith("tutorial"):
        {"command-line": write_cracks, "masks": write_masks, "boxes": write_boxes}.get(page.stem, write_edges)(tmp_path)
    for arguments, output in commands(page):
        outcome = cli(*arguments)
        assert outcome.status == ("--limit" in arguments), (arguments, outcome.err)  # some of the images fail
        if output:
            Path(output).write_text(outcome.out, "utf-8")


def test_the_demos_parts_measure_as_they_were_drawn(cli, tmp_path):
    cli.text("demo", "--parts", tmp_path)
    options = "--detector", "canny:low=20,high=50", "--mm-per-pixel", 0.05
    images = cli.json("measure", "--images", tmp_path / "images", *options)["images"]
    assert {name: image["diameter"] for name, image in images.items()} == pytest.approx(DIAMETERS, abs=0.005)
    assert [name for name, image in images.items() if image["count"] != 1] == [CRACKED]


def test_the_report_on_a_cracked_disc_keeps_the_crack_apart_from_the_outline(cli, tmp_path):
    cli.text("demo", "--parts", tmp_path)
    options = "--detector", "canny:low=20,high=50", "--mm-per-pixel", 0.05, "--limit", "count<=1"
    reports = [f"--report={tmp_path / name}" for name in ("r.html", "r.csv", "r.json")]
    assert cli("measure", "--images", tmp_path / f"images/{CRACKED}.*", *options, *reports).status == 1
    outline, crack = json.loads((tmp_path / "r.json").read_text())["images"][CRACKED]["lines"]
    sentences = f"mean diameter of {outline['diameter']:.4g} mm. It has 1 other object, {crack['length']:.4g} mm long"
    assert sentences in (tmp_path / "r.html").read_text("utf-8")
    (row,) = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert all(float(row[key]) == outline[key] for key in ("diameter_min", "diameter_max"))
