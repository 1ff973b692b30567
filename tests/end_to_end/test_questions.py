"""The card of a question, in the real window."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edgestudio.core.protocol import Protocol
from edgestudio.project.options import DataSpec
from edgestudio.report.export import parse_target
from edgestudio.workspace.commands.exports import export_results
from tests.support.driving import project_of
from tests.support.samples import ink, save


@pytest.fixture
def thick(sample):
    for image, scene in sample.scenes.items():
        lines = cv2.dilate(ink(scene.annotators[0]), np.ones((4, 4)))
        save(sample.thick / f"{image}.png", lines)
        save(sample.masks / f"{image}.png", lines)
    return replace(project_of(sample, "masks"), data=DataSpec(str(sample.thick), str(sample.images)))


def previews(user):
    card = user.window.centres["question"]
    assert card.isVisible()
    return {
        answer.label: (choice.picture.preview.picture, choice.score.text()) for answer, choice in card.choices.items()
    }


def test_thick_ground_truth_has_no_score_until_an_answer_is_chosen_from_the_pictures(launch, thick):
    user = launch(replace(thick, protocol=Protocol(thresholds=5)))
    shown = previews(user)
    assert user.workspace.shown.result.scores is None
    assert shown["Compare whole areas, within 2 px"][1] == "ODS 1.000 on 4 images"
    assert shown["Thin only the predictions"][1] < "ODS 0.5"
    assert not np.array_equal(shown["Thin only the predictions"][0], shown["Thin the ground truth too"][0])
    user.push("Compare whole areas, within 2 px")
    assert (user.project.protocol.name, user.workspace.shown.result.scores.ods) == ("crack", 1)
    assert user.canvas.isVisible()


def test_an_answer_that_changes_no_setting_is_saved_with_the_project(launch, thick, answer, tmp_path):
    user = launch(replace(thick, protocol=Protocol(thresholds=5)))
    user.push("Decide later")
    assert user.canvas.isVisible() and user.workspace.inspection.counts is None
    user.push("Show the question")
    user.push("Thin only the predictions")
    path = answer(tmp_path / "p.edgestudio")
    user.press("Ctrl+Shift+S")
    user.quit()
    shown = launch(path).workspace.shown
    assert shown.question is None and shown.result.scores.ods < 0.5


def test_the_studio_shows_no_score_while_a_question_is_open(launch, thick):
    user = launch(replace(thick, protocol=Protocol(thresholds=5)))
    user.push("Decide later")
    user.press("Ctrl+2")
    assert user.canvas.isVisible() and user.marks("edges")
    assert user.canvas.content.scene.point is None and user.workspace.inspection.counts is None


def test_a_question_on_one_run_leaves_the_other_scored_and_unchanged(launch, sample):
    save(sample.good / "b2.png", 255 - sample.scenes["b2"].good)
    user = launch(replace(project_of(sample, "good", "poor"), protocol=Protocol(thresholds=5)))
    assert [result.scores is None for result in user.workspace.shown.results] == [True, False]
    (_, each), (_, alike) = previews(user).values()
    assert each > alike
    user.push("Read each edge map by its own background")
    assert [run.source.options.polarity for run in user.project.runs] == ["each", "auto"]
    user.press("Ctrl+Z")
    assert user.workspace.shown.question.code == "mixed-polarity"


def test_a_first_drawing_counts_in_the_score_once_it_is_marked_as_done(launch, sample):
    user = launch(replace(project_of(sample, "good", truth=False), protocol=Protocol(thresholds=5)))
    user.press("Ctrl+3", "P")
    user.stroke((20, 20), (60, 20))
    result, image = user.workspace.shown.result, user.view.image
    assert result.scores is None and result.by_image[image].counts[0, 0] > 0
    user.press("D")
    assert user.workspace.shown.result.images == (image,)


def test_an_export_leads_to_the_open_question_and_writes_nothing(launch, thick, tmp_path):
    user = launch(replace(thick, protocol=Protocol(thresholds=5)))
    user.push("Decide later")
    export_results(user.workspace, parse_target(str(tmp_path / "scores.csv"), user.project))
    assert user.settle().window.centres["question"].isVisible()
    assert not (tmp_path / "scores.csv").exists()
