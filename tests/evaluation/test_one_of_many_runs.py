"""A run that is measured, tried or tuned by itself still belongs to its project, whose other runs it may need."""

import cv2
import numpy as np
from pytest import approx

from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation.edges.scoring import Paired, score_gradually
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import evaluate_edges, paired_files
from edgestudio.evaluation.survey.trying import example_for, tried
from edgestudio.evaluation.tuning import best_trial, score_setting, tune
from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import write_project
from tests.support.samples import ink, save

CANNY = Pipeline.parse("canny:sigma=2")


def project_with(**options):
    return with_options(Project(), {"thresholds": 5} | options)


def with_average_of_copies(sample, truth):
    return project_with(gt=str(truth), pred=[f"one={sample.good}", f"two={sample.good}"], average=["both=one,two"])


def with_maps_among_the_truth(sample):
    for image, scene in sample.scenes.items():
        save(sample.mixed / f"{image}.png", ink(scene.annotators[0]))
        save(sample.mixed / f"{image}_net.png", np.roll(ink(scene.annotators[0]), 20, 1))
    return project_with(gt=str(sample.mixed), images=str(sample.images), pred=[str(sample.mixed / "*_net.png")])


def test_an_average_is_measured_like_the_maps_that_it_averages(cli, sample, tmp_path):
    write_project(with_average_of_copies(sample, sample.gt), path := tmp_path / "p.edgestudio")
    both, one = (cli.json("measure", path, "--run", name)["images"] for name in ("both", "one"))
    assert both == one


def test_an_answer_on_the_ground_truth_is_tried_on_an_average(sample):
    for image, scene in sample.scenes.items():
        save(sample.thick / f"{image}.png", cv2.dilate(ink(scene.annotators[0]), np.ones((3, 3))))
    project = with_average_of_copies(sample, sample.thick)
    (evaluation,) = score_gradually([Paired(project, *paired_files(project))], Batch())
    (question,) = evaluation.questions
    one, both = (
        tried(evaluation, question, question.answers[0], example_for(question, evaluation, run), Batch()).results
        for run in evaluation.runs[::2]
    )
    assert [result.name for result in both] == ["both"] and both[0].score("ods") == approx(one[0].score("ods"))


def test_a_search_does_not_take_a_run_in_the_same_folder_for_ground_truth(sample):
    project = with_maps_among_the_truth(sample)
    best = best_trial(tune(project, CANNY, [], Batch()))
    (result,) = score_setting(project, project.data, CANNY, Batch()).results
    in_project = evaluate_edges(with_options(project, {"detector": [CANNY.text]}), Batch()).results[-1]
    assert result.score("ods") == in_project.score("ods")
    assert best.f == approx(in_project.score("ods_on_grid"))
