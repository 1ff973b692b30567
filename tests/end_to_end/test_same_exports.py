"""The window and the command line write the same content, in every form and for every kind of project."""

import re
import shlex
import shutil
import subprocess
import zipfile
from html import unescape

import numpy as np
import pytest

from edgestudio.project.arguments import with_options
from edgestudio.project.flags import flags_of
from edgestudio.project.model import Project
from edgestudio.project.options import TRUTH_FORMS
from edgestudio.project.storage.project_file import write_project
from edgestudio.report.kinds import FORMS, kind_of
from tests.support import boxes
from tests.support.documents import require
from tests.support.samples import save

NUMBERS = {
    "json": "All scores, as JSON",
    "summary": "Scores of each run, as CSV",
    "images": "Scores of each image, as CSV",
    "thresholds": "Scores at each threshold, as CSV",
    "benchmark": "Scores as the benchmark's eval_bdry files",
}
FROM_DIALOG = {
    "figure": "PR figure",
    "strip": "Images",
    "table": "Table",
    "series": "Training",
    "slices": "Slices",
    "report": "Report",
}


def edges(sample):
    for step, folder in enumerate((sample.poor, sample.good), 1):
        shutil.copytree(folder, sample.root / f"epoch_{step}")
    (sample.root / "tags.csv").write_text("image,light\na1,day\nb2,night\nc3,day\n")
    return {
        "gt": sample.gt,
        "images": sample.images,
        "runs": [str(sample.root / "epoch_{step}")],
        "tags": sample.root / "tags.csv",
    }


def masks(sample, labels=(255, 255)):
    for number, image in enumerate(sample.scenes):
        for folder, shift in (("regions", 0), ("found", number + 1), ("worse", 5)):
            picture = np.zeros((120, 160), np.uint8)
            picture[20 + shift : 60, 30:80], picture[70:100, 90 + shift : 140 + number] = labels
            save(sample.root / folder / f"{image}.png", picture)
    runs = [str(sample.root / name) for name in ("found", "worse")]
    return {
        "gt": sample.root / "regions",
        "images": sample.images,
        "pred": runs,
        "gt_regions": True,
        "pred_regions": True,
    }


def classes(sample):
    return masks(sample, (1, 2)) | {"classes": "all"}


def of_boxes(sample):
    truth, found = boxes.generated()
    paths = [boxes.write(sample.root / name, "coco", rows) for name, rows in (("truth", truth), ("found", found))]
    return {"gt": paths[0], "pred": [str(paths[1])], "boxes": True, "coco": True}


def contents(path):
    """A PDF holds the time at which it was made, so its text stands for it."""
    if path.is_dir():
        return {file.relative_to(path): contents(file) for file in path.rglob("*") if file.is_file()}
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as bundle:
            return {name: bundle.read(name) for name in bundle.namelist()}
    if path.suffix == ".pdf" and path.stem == "report":
        require("pdftotext")
        return subprocess.check_output(["pdftotext", path, "-"])
    return path.read_bytes()


def file_names(form, turn):
    """The three kinds of project with edges take turns at a form's suffixes. Boxes have no turn, and take all."""
    names = [form + suffix for suffix in FORMS[form].suffixes or [""] if suffix != ".htm"]
    return names if turn is None else names[turn % len(names) :: 3]


@pytest.mark.parametrize(("options_for", "turn"), [(edges, 0), (masks, 1), (classes, 2), (of_boxes, None)])
def test_every_form_is_the_same_from_the_window_and_the_command_line(launch, answer, cli, sample, options_for, turn):
    file, project = sample.root / "p.edgestudio", with_options(Project(), options_for(sample) | {"thresholds": 9})
    write_project(project, file)
    user, (window, command) = launch(file), (sample.root / "window", sample.root / "command")
    applies = {"series": project.has_series, "tolerance": len(project.protocols) > 1}
    forms = [form for form in kind_of(project).forms if applies.get(form, True)]
    names = {form: file_names(form, turn) for form in forms}
    for form in NUMBERS.keys() & forms:
        answer(window / names[form][0])
        user.export("Numbers…", NUMBERS[form])
    user.press("Ctrl+E")
    tabs = user.dialog.tabs
    for form in FROM_DIALOG.keys() & forms:
        index = [tabs.tabText(index) for index in range(tabs.count())].index(FROM_DIALOG[form])
        user.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())
        for name in names[form]:
            answer(window / name)
            user.click(user.dialog.go)
            assert user.dialog.outcome.text.startswith(f"Wrote {window / name}")
    user.push("Close")
    user.return_to_window()
    answer(window / "bundle.zip")
    user.export("Save a bundle to share…", "The project and all its data")
    cli.text("evaluate", file, *(f"--report={form}:{command / name}" for form in forms for name in names[form]))
    cli.text("bundle", file, command / "bundle.zip")
    for form, title in () if project.boxes else TRUTH_FORMS.items():
        answer(window / form)
        user.export("Ground truth…", title)
        cli.text("convert", file, "--to", form, command / form)

    ours, theirs = contents(window), contents(command)
    assert {name for listed in names.values() for name in listed} < {path.parts[0] for path in ours}
    assert ours.keys() == theirs.keys()
    assert [path for path in ours if ours[path] != theirs[path]] == []


def test_masks_have_their_overlap_scores_and_the_report_says_how_to_repeat_them(cli, sample):
    options = flags_of(masks(sample))
    first = cli.json("evaluate", *options, "--report", sample.root / "r.html")
    command = unescape(re.search(r"edgestudio evaluate [^<]*", (sample.root / "r.html").read_text("utf-8"))[0])
    assert "--overlap" in command
    assert first["runs"][0]["overlap"]["iou"] > 0.9
    assert cli.json(*shlex.split(command)[1:]) == first
