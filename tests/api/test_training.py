"""The Python API in a validation loop."""

import pickle
from dataclasses import asdict

import cv2
import numpy as np
import pytest

import edgestudio
from tests.support.samples import SHAPE, scene

SCENES = {image: scene(seed) for seed, image in enumerate("abcde")}


def meter_of(images, named=True, run="good"):
    meter = edgestudio.Evaluator(nms="none")
    for image in images:
        meter.update(getattr(SCENES[image], run) / 255, SCENES[image].annotators, image=image if named else None)
    return meter


def test_merged_evaluators_equal_the_plain_evaluation():
    truth, maps = ({image: getattr(one, side) for image, one in SCENES.items()} for side in ("annotators", "good"))
    plain, meter = edgestudio.evaluate(truth, maps, nms="none"), meter_of("abc")
    meter.merge(pickle.loads(pickle.dumps(meter_of("cde"))))
    assert meter.compute().to_dict() == pytest.approx(plain.to_dict())
    assert list(meter.compute().images) == list("abcde")
    with pytest.raises(edgestudio.InputError, match="different settings"):
        meter.merge(edgestudio.Evaluator("nyud"))


def test_unnamed_images_are_renumbered_past_the_names():
    meter = meter_of("ab", named=False)
    meter.merge(meter_of("ab", named=False))
    meter.update(SCENES["c"].good / 255, SCENES["c"].annotators, image=np.int64(1))
    assert list(meter.compute().images) == ["0", "2", "3", "4", "1"]


@pytest.mark.parametrize("with_channel", [False, True])
def test_a_batch_is_its_images_one_by_one_or_nothing(with_channel):
    maps, truths = (
        np.array([one.good / 255 for one in SCENES.values()]),
        np.array([one.annotators for one in SCENES.values()]),
    )
    meter = edgestudio.Evaluator(nms="none")
    meter.update_batch(maps[:, None] if with_channel else maps, truths, images=list(SCENES))
    maps[-1] *= 2
    with pytest.raises(edgestudio.InputError, match="pred_range='each'"):
        meter.update_batch(maps, truths)
    assert meter.compute().scores == meter_of(SCENES).compute().scores
    assert len(repr(meter.compute())) < 100


def test_compare_gives_the_intervals_of_the_command(cli, sample):
    (expected,) = cli.json("evaluate", *sample.options)["differences"]
    good, poor = (edgestudio.evaluate(sample.gt, folder) for folder in (sample.good, sample.poor))
    assert asdict(edgestudio.compare(poor, good).ods) == expected["ods"]
    with pytest.raises(edgestudio.InputError, match="same images"):
        edgestudio.compare(good, meter_of("ab").compute())


def test_the_overlay_is_rgb_with_each_error_in_its_colour():
    one = SCENES["a"]
    photo = np.full((3, *SHAPE), [[[0.8]], [[0.4]], [[0.0]]])
    picture = edgestudio.overlay(one.good / 255, one.annotators, 0.3, photo, nms="none")
    assert (picture.shape, picture.dtype) == ((*SHAPE, 3), np.uint8)
    assert picture[108, 20].tolist() == [255, 138, 30]
    assert picture[20, 40].tolist() == [244, 244, 244]
    assert picture[0, 0].tolist() == [102, 51, 0]


@pytest.mark.parametrize("error", [TypeError("cuda:0"), RuntimeError("requires grad")])
def test_a_tensor_that_numpy_cannot_take_is_told_what_to_do(error):
    class Tensor:
        def __array__(self, *_, **__):
            raise error

    with pytest.raises(edgestudio.InputError, match=r"detach\(\)"):
        edgestudio.Evaluator().update(Tensor(), SCENES["a"].annotators)


@pytest.mark.parametrize("blur", [0, 2])
def test_an_evaluator_chooses_the_nms_that_evaluate_does(blur):
    truth = np.zeros((60, 80), bool)
    truth[30, 2:78] = truth[2:58, 40] = True
    strengths = truth * np.linspace(0.5, 1, 80)
    maps = [np.zeros((60, 80))] * 6 + [cv2.GaussianBlur(strengths, (0, 0), blur) if blur else strengths] * 7
    meter = edgestudio.Evaluator()
    for edge_map in maps:
        meter.update(edge_map, truth)
    ours, whole = meter.compute(), edgestudio.evaluate([truth] * 13, maps)
    assert ours.protocol.nms == whole.protocol.nms == ("hed" if blur else "none")
    assert ours.scores.ods == whole.scores.ods


@pytest.mark.parametrize(
    "form",
    [lambda p: p, lambda p: p * 1.0, lambda p: 1 - p / 255, lambda p: (p - 128.0) / 10],
    ids=["bytes", "floats to 255", "dark", "logits"],
)
def test_an_evaluator_reads_the_values_as_evaluate_does(form):
    scenes = [*SCENES.values(), scene(5), scene(6)]
    truth = [scenes[0].annotators, *(one.annotators for one in scenes)]
    maps = [np.zeros_like(form(scenes[0].poor)), *(form(one.poor) for one in scenes)]
    meter = edgestudio.Evaluator(thresholds=5)
    meter.update_batch(maps, truth)
    ours, whole = meter.compute(), edgestudio.evaluate(truth, maps, thresholds=5)
    assert (ours.scores, ours.protocol) == (whole.scores, whole.protocol)


def test_an_evaluator_asks_at_the_first_update_that_shows_a_question():
    thick = cv2.dilate(SCENES["a"].annotators[0].astype(np.uint8), np.ones((3, 3)))
    with pytest.raises(edgestudio.InputError, match="protocol='crack'"):
        edgestudio.Evaluator().update(SCENES["a"].good / 255, thick)
    meter = edgestudio.Evaluator("crack")
    meter.update(thick * 0.9, thick)
    assert meter.compute().ods == 1


def test_an_evaluator_keeps_its_decision_and_asks_about_a_map_that_goes_against_it():
    meter = meter_of(SCENES)
    with pytest.raises(edgestudio.InputError, match="polarity='each'"):
        meter.update(1 - SCENES["a"].good / 255, SCENES["a"].annotators)
    assert meter.compute().scores == meter_of(SCENES).compute().scores


def test_an_evaluator_does_not_invert_the_mask_of_a_large_object():
    large = np.indices(SHAPE)[1] > 30
    meter = edgestudio.Evaluator("pixel", thresholds=3)
    meter.update(large * 0.8 + 0.1, large)
    assert meter.compute().ods == 1


def test_a_merged_evaluator_that_had_too_few_maps_to_decide_follows_the_other():
    most, few, whole = (edgestudio.Evaluator(thresholds=5) for _ in range(3))
    for meter, image, run in [(most, "a", "poor"), (most, "b", "poor"), (few, "c", "good")]:
        for filled in (meter, whole):
            filled.update(getattr(SCENES[image], run) / 255, SCENES[image].annotators)
    most.merge(few)
    assert (few.protocol.nms, most.protocol.nms) == ("none", "hed")
    assert most.compute().scores == whole.compute().scores
