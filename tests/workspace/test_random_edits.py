"""After each of many random edits, all work is on its image, and the live scores are those of a fresh evaluation."""

import copy
import random
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
import pytest

from edgestudio.core.maps import mask_of
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import evaluate_edges
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.project_file import read_project
from edgestudio.project.work.image_work import IMAGE_VERDICTS, VERDICTS
from edgestudio.workspace.annotate import annotation, annotators
from edgestudio.workspace.commands import review, verdicts
from tests.support.samples import SHAPE, ink, save
from tests.support.session import row_pixels


@dataclass
class Expected:
    """The work on one scene, kept by the test alone."""

    drawn: set = field(default_factory=set)
    ignored: set = field(default_factory=set)
    verdicts: dict = field(default_factory=dict)  # by the run's folder, or None for the image


class Editor:
    def __init__(self, user, sample, chance):
        self.user, self.workspace, self.sample, self.chance = user, user.workspace, sample, chance
        self.names = {scene: scene for scene in sample.scenes}
        self.expected = {scene: Expected() for scene in sample.scenes}
        self.done, self.undone = [], []
        self.numbers = count(1)

    def image(self, scene):
        (image,) = [image for image in self.user.images if image.removesuffix("_gt") == self.names[scene]]
        return image

    def step(self):
        history, before = self.workspace.document.history, copy.deepcopy(self.expected)
        edits = (self.toggle_run, self.toggle_photos, self.rename_run, self.rename_annotator, self.import_truth)
        edits += (self.stroke, self.stroke, self.ignore, self.verdict, self.verdict)
        action = self.chance.choice([*edits, self.rename_files, self.undo, self.undo, self.redo])
        steps = len(history.done)
        action(self.chance.choice(list(self.names)))
        self.user.settle()
        if action in edits and len(history.done) > steps:
            self.done, self.undone = [*self.done, before], []

    def toggle_run(self, scene):
        project, path = self.user.project, str(self.chance.choice([self.sample.good, self.sample.poor]))
        present = next((run for run in project.runs if run.source.text == path), None)
        self.user.edit(
            project.without_run(present.id) if present else project.with_runs(RunSpec("run", MapFiles(path)))
        )

    def toggle_photos(self, scene):
        data = self.user.project.data
        self.user.edit(
            replace(self.user.project, data=replace(data, images=None if data.images else str(self.sample.images)))
        )

    def rename_run(self, scene):
        for run in self.user.project.runs[:1]:
            self.user.edit(self.user.project.with_run_changed(replace(run, name=f"run {next(self.numbers)}")))

    def rename_annotator(self, scene):
        annotators.rename_annotator(self.workspace, "Annotator 1", f"person {next(self.numbers)}")

    def rename_files(self, scene):
        old, new = self.names[scene], f"z{next(self.numbers)}"
        files = [
            path
            for folder in ("images", "truth", "good", "poor")
            for path in (self.sample.root / folder).glob(f"{old}[._]*")
        ]
        self.user.files_changed(lambda: [path.rename(path.with_name(path.name.replace(old, new))) for path in files])
        self.names[scene] = new

    def import_truth(self, scene):
        row = next(self.numbers)
        folder = self.sample.root / f"colleague {row}" / "Annotator 1"
        save(folder / f"{self.image(scene)}.png", ink(mask_of(row_pixels(row), SHAPE)))
        self.user.merge(folder)
        self.expected[scene].drawn.add(row)

    def stroke(self, scene):
        row = next(self.numbers)
        self.user.draw(self.image(scene), row)
        self.expected[scene].drawn.add(row)

    def ignore(self, scene):
        pixel = 119 * 160 + next(self.numbers)
        annotation.ignore(self.workspace, self.user.open(self.image(scene), "annotate"), np.array([pixel]), True)
        self.expected[scene].ignored.add(pixel)

    def verdict(self, scene):
        self.user.open(self.image(scene), "review")
        runs = self.workspace.shown.results
        verdict, run = self.chance.choice(VERDICTS if runs else IMAGE_VERDICTS), self.chance.choice(runs or [None])
        if run:
            review.choose_run(self.workspace, run.run.key)
        verdicts.give_verdict(self.workspace, verdict)
        self.expected[scene].verdicts[None if verdict in IMAGE_VERDICTS else run.run.spec.source.text] = verdict

    def undo(self, scene):
        if self.done:
            self.workspace.document.undo()
            self.undone.append(self.expected)
            self.expected = self.done.pop()

    def redo(self, scene):
        if self.undone:
            self.workspace.document.redo()
            self.done.append(self.expected)
            self.expected = self.undone.pop()

    def found(self, scene):
        project, image = self.user.project, self.image(scene)
        ignore = self.workspace.dataset.truth[image].load().ignore
        paths = {run.id: run.source.text for run in (*project.runs, *project.former_runs)}
        given = self.workspace.work.on(image).verdicts
        return Expected(
            self.user.drawn_rows(image),
            set() if ignore is None else set(np.flatnonzero(ignore).tolist()),
            {paths[one.about.id] if one.about else None: one.verdict for one in given},
        )


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_lose_no_work_and_leave_no_stale_score(session, sample, seed):
    for image, scene in sample.scenes.items():
        save(sample.truth / f"{image}_gt.png", ink(scene.annotators[0]))
    user = session(Project(DataSpec(str(sample.truth))))
    editor = Editor(user, sample, random.Random(seed))
    for _ in range(40):
        editor.step()
        assert {scene: editor.found(scene) for scene in sample.scenes} == editor.expected
        assert user.workspace.work.unmatched == ()
        fresh = evaluate_edges(user.project, Batch(1)).results
        assert [(one.scores, one.notes) for one in user.workspace.shown.results] == [
            (one.scores, one.notes) for one in fresh
        ]
    user.workspace.document.flush()
    assert read_project(user.workspace.document.path)[0] == user.project
