import numpy as np
import pytest

from tests.support.samples import ink, save


@pytest.mark.parametrize(
    ("truth", "maps"),
    [
        ("{}_lab.png", "{}_pre.png"),
        ("gt_{}.png", "pred_{}.png"),
        ("{}-gt.png", "{}.png"),
        ("{}.label.bmp", "{}.prob.tif"),
        ("{}.png", "{}.npy"),
    ],
)
def test_ground_truth_beside_predictions_is_asked_for_and_the_answer_scores_right(cli, sample, truth, maps):
    for image, drawn in sample.scenes.items():
        save(sample.lines / f"{image}.png", ink(drawn.annotators[0]))
        save(sample.both / truth.format(image), ink(drawn.annotators[0]))
        (np.save if maps.endswith(".npy") else save)(sample.both / maps.format(image), drawn.good)
    asked, pattern = cli.refusal("evaluate", "--gt", sample.both, "--pred", sample.both), truth.format("*")
    assert "1 question" in asked and str(sample.both / pattern) in asked
    assert cli.run(sample.both / pattern, sample.both)["scores"] == cli.run(sample.lines, sample.good)["scores"]


def test_a_folder_of_one_kind_may_be_scored_against_itself(cli, sample):
    for image, drawn in sample.scenes.items():
        save(sample.lines / f"{image}_gt.png", ink(drawn.annotators[0]))
    assert cli.run(sample.lines, sample.lines)["scores"]["ods"] > 0.99
