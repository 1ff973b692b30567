"""Each kind of project gets 100 random actions for each of `EDGESTUDIO_TEST_SEEDS`."""

import os
import random
import shutil
import sys
from dataclasses import replace
from itertools import count

import pytest

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import preset
from edgestudio.evaluation.boxes.scoring import evaluate_boxes
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measuring.plan import measure_project
from edgestudio.evaluation.plan import evaluate_edges
from edgestudio.gui.dialogs import choosers
from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.project.runs.run import RunSpec
from tests.support import boxes
from tests.support.driving import project_of
from tests.support.random_user import RandomUser
from tests.support.samples import save
from tests.support.streets import write_streets

ACTIONS = 50  # between two checks
SEEDS = int(os.environ.get("EDGESTUDIO_TEST_SEEDS", 1))


def of_training(sample):
    for seed, step in ((1, 1), (1, 2), (2, 2)):
        shutil.copytree(sample.good if seed == step else sample.poor, sample.root / f"ckpt/s{seed}/e{step}")
    return with_pattern(project_of(sample), str(sample.root / "ckpt/s{seed}/e{step}"))


def of_classes(sample):
    write_streets(city := sample.root / "city", 3, (128, 256), photos=True)
    return Project(
        DataSpec(str(city), classes="road,car"), (RunSpec("net", MapFiles(str(city / "pred"))),), preset("cityscapes")
    )


def of_boxes(sample):
    truth, found = boxes.generated()
    options = {
        "gt": boxes.write(sample.root / "truth", "coco", truth),
        "pred": [str(boxes.write(sample.root / form, form, found)) for form in ("text", "coco")],
        "images": boxes.write_photos(sample.root / "photos"),
    }
    return with_options(Project(), options | {"boxes": True})


STARTS = {
    "review": (lambda sample: project_of(sample, "good", "poor"), "Ctrl+1"),
    "studio": (lambda sample: project_of(sample, "good"), "Ctrl+2"),
    "correcting": (lambda sample: project_of(sample, "good", "poor"), "Ctrl+3"),
    "drawing": (lambda sample: project_of(sample, truth=False), "Ctrl+3"),
    "measuring": (lambda sample: project_of(sample, "good"), "Ctrl+4"),
    "training": (of_training, "Ctrl+1"),
    "classes": (of_classes, "Ctrl+1"),
    "masks": (lambda sample: replace(project_of(sample, "good", "poor"), overlap=True), "Ctrl+1"),
    "boxes": (of_boxes, "Ctrl+1"),
}


def choose_files_at_random(monkeypatch, chance, folder):
    """What was exported may be imported again."""
    folder.mkdir()
    (folder / "tags.csv").write_text("image,light\na1,day\nb2,night\n1,day\n")
    numbers = count()

    def existing(*_):
        return chance.choice([None, *sorted(folder.glob("[!.]*"))])

    def new_file(parent, title, stem, suffixes):
        return folder / f"{stem} {next(numbers)}{chance.choice(suffixes)}"

    monkeypatch.setattr(choosers, "file", existing)
    monkeypatch.setattr(choosers, "folder", existing)
    monkeypatch.setattr(choosers, "files", lambda *_: list(filter(None, [existing()])))
    monkeypatch.setattr(choosers, "new_file", new_file)
    monkeypatch.setattr(choosers, "new_folder", lambda *_: folder / f"folder {next(numbers)}")


def scores_of(evaluation):
    if evaluation.project.boxes:
        return [one.scores.map_area for one in evaluation.results]
    return [one.scores for one in evaluation.results if not one.run.is_live]


def check_and_reopen(user, launch, work_at_first):
    """Returns the user of the new window."""
    user.press("Esc", "F5")
    document, project = user.workspace.document, user.project
    try:
        fresh = (evaluate_boxes if project.boxes else evaluate_edges)(project, Batch())
    except InputError as error:
        if "No image has ground truth" in str(error):
            assert not any(one.has_truth for one in user.workspace.shown.results)
        elif "No drawing is marked as done" in str(error):
            assert not user.workspace.dataset.finished
        else:  # a protocol or a reading was chosen that these files do not fit
            assert user.workspace.scoreboard.error or any(
                one.run.error or one.failures for one in user.workspace.shown.results
            )
    else:
        assert scores_of(user.workspace.shown.scored) == scores_of(fresh)
    if (measurements := user.workspace.measurer.state.measurements) and user.workspace.mode.measures:
        again = measure_project(project, Batch(), user.workspace.scoreboard.class_on_screen)
        assert measurements.images == again.images
    steps = len(document.history.done)
    for _ in range(steps):
        document.undo()
    assert user.project.work == work_at_first
    for _ in range(steps):
        document.redo()
    assert user.project.work == project.work
    user.settle().quit()
    again = launch(document.path, settle=False)
    assert again.project == user.project
    return again


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("start", STARTS)
def test_random_actions_lose_no_work_and_leave_no_stale_score(
    launch, sample, monkeypatch, record_property, start, seed
):
    chance, (make, key) = random.Random(f"{start} {seed}"), STARTS[start]
    choose_files_at_random(monkeypatch, chance, sample.root / "out")
    user, record_error = launch(make(sample)), sys.excepthook

    def show_refusals(kind, error, trace):
        user.workspace.refuse(error) if isinstance(error, InputError) else record_error(kind, error, trace)

    monkeypatch.setattr(sys, "excepthook", show_refusals)
    user.press(key)
    for _ in range(2):
        monkey, work = RandomUser(user, chance), user.project.work
        for _ in range(ACTIONS):
            monkey.act()
            if chance.random() < 0.02:
                save(sample.good / "b2.png", chance.choice([*sample.scenes.values()]).good)
        monkey.close_all()
        record_property("reached", dict(monkey.reached))
        user = check_and_reopen(user, launch, work)
