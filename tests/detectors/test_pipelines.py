import cv2
import numpy as np
import pytest
from hypothesis import given, strategies
from skimage.morphology import area_opening

from edgestudio.core.maps import pixels_of, within
from edgestudio.core.messages import InputError
from edgestudio.detectors.code import python_code
from edgestudio.detectors.detection import Detection, detect
from edgestudio.detectors.filters import Flatten, MinArea
from edgestudio.detectors.pipeline import STARTING_POINTS, STEPS, Pipeline
from edgestudio.detectors.tiling import tiled
from tests.support.samples import exposed, scene

PHOTO = scene(1).photo
FORMS = PHOTO, PHOTO[..., 1].copy(), PHOTO * np.uint16(257), PHOTO * np.uint16(16), PHOTO[..., 2] * np.uint16(4)
TEXTS = [
    *STARTING_POINTS.values(),
    "canny:sigma=1.3,low=8,high=21.5,channel=red",
    "median:size=3 | bilateral | canny:auto=otsu,gain=0.8,channel=lab | min-area:pixels=20",
    "clahe | resize:scale=0.6 | canny:high=30",
    "resize | sobel:sigma=1,channel=lab,threshold=0.05 | min-area",
    "prewitt:channel=blue,threshold=0.05",
]


def test_the_texts_below_use_every_step():
    assert {step.keyword for text in TEXTS for step in Pipeline.parse(text).steps} == set(STEPS)


@pytest.mark.parametrize("text", TEXTS)
def test_the_copied_code_and_the_cut_curve_give_the_previews_pixels_at_any_depth(text):
    pipeline, copied = Pipeline.parse(text), {}
    assert Pipeline.parse(pipeline.text) == pipeline
    for photo in FORMS:
        exec(python_code(pipeline.for_white(exposed(photo).white)), copied)
        edges = Detection(exposed(photo)).edges(pipeline)
        assert edges.any() and np.array_equal(copied["detect_edges"](photo), edges)
        cut = detect(pipeline.curve, exposed(photo)) >= pipeline.detector.level
        assert np.count_nonzero(cut != (edges > 0)) <= 0.01 * cut.sum()


@pytest.mark.parametrize(
    "text", [STARTING_POINTS["Dark lines"], "flatten | canny:high=40", "canny:auto=otsu,precision=float"]
)
def test_one_setting_holds_at_a_quarter_of_the_exposure_and_at_12_bits(text):
    usual, *others = (detect(Pipeline.parse(text), exposed(photo)) > 0 for photo in (PHOTO, PHOTO // 4, FORMS[3]))
    for other in others:
        assert min(within(pixels_of(usual), other, 1.5).mean(), within(pixels_of(other), usual, 1.5).mean()) > 0.95


@given(strategies.integers(0, 999), strategies.integers(1, 60), strategies.sampled_from([3, 1000]))
def test_min_area_is_an_area_opening(seed, pixels, levels):
    noise = np.random.default_rng(seed).integers(-levels // 2, levels, (12, 17)).clip(0)
    soft = (noise / levels).astype(np.float32)
    expected = area_opening(noise.astype(np.uint16), pixels, connectivity=2) / levels
    assert np.array_equal(MinArea(pixels).at_every_threshold(soft), expected.astype(np.float32))


def test_a_ridge_is_strongest_in_the_middle_of_a_line_of_its_kind():
    photo = cv2.line(np.full((40, 41), 200, np.uint8), (20, 0), (20, 39), 170, 4)
    dark, bright = (detect(Pipeline.parse(f"ridge:lines={lines}"), exposed(photo))[20] for lines in ("dark", "bright"))
    assert dark.argmax() == 20 and dark[20] > 0.4 and bright[20] == 0


def test_a_later_step_does_not_run_the_earlier_ones_again(monkeypatch):
    calls, apply = [], Flatten.apply
    monkeypatch.setattr(Flatten, "apply", lambda self, image: calls.append(self.sigma) or apply(self, image))
    detection = Detection(exposed(PHOTO))
    for text in (
        "flatten | ridge | min-area",
        "flatten | ridge:sigma=2 | min-area:pixels=5",
        "flatten:sigma=9 | ridge",
    ):
        pipeline = Pipeline.parse(text)
        assert np.array_equal(detection.soft_map(pipeline), detect(pipeline, exposed(PHOTO)))
    assert calls == [25, 25, 25, 9, 9]


@given(*[strategies.integers(1, 90)] * 2)
def test_tiles_give_what_the_whole_photo_gives(height, width):
    values = np.random.default_rng(0).random((height, width), np.float32)
    assert np.array_equal(
        tiled(lambda tile: cv2.dilate(tile, np.ones((9, 9))), values, (32, 24), 4), cv2.dilate(values, np.ones((9, 9)))
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("flatten", "needs one detector"),
        ("canny | ridge", "has 2"),
        ("ridge | flatten", "filters come before"),
        ("blur | canny", "no step called 'blur'"),
        ("ridge:sigma=2,5", "Cannot read '5='"),
        ("ridge:white=grey", "Cannot read"),
    ],
)
def test_a_bad_pipeline_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Pipeline.parse(text)
