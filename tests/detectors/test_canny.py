from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, strategies

from edgestudio.core.maps import mask_of
from edgestudio.core.messages import InputError
from edgestudio.detectors import canny as canny_module
from edgestudio.detectors import operations
from edgestudio.detectors.canny import Canny, CannyStages, step_response
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.detectors.soft import Prewitt, Sobel
from tests.support.samples import scene


@given(
    strategies.integers(0, 999),
    strategies.sampled_from([0.5, 1, 2, 3.5]),
    strategies.sampled_from([0.0, 0.3, 0.4, 0.5, 0.7, 1.0]),
    strategies.integers(1, 240).map(lambda half: half / 2),
)
def test_the_soft_map_strictly_above_high_is_opencvs_canny(seed, sigma, ratio, high):
    photo, detector = scene(seed).photo, Canny(sigma=sigma, ratio=ratio, high=high)
    smoothed = cv2.GaussianBlur(cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY), (0, 0), sigma)
    expected = cv2.Canny(smoothed, detector.low, high, L2gradient=True) > 0
    assert np.array_equal(replace(detector, high=None).apply(photo) > np.float32(high / step_response(sigma)), expected)


@pytest.mark.parametrize("sigma", [0.3, 0.9, 2.13, 6])
@pytest.mark.parametrize(("channel", "precision"), [("grey", "rounded"), ("grey", "float"), ("lab", "float")])
def test_the_bands_of_a_large_photo_leave_no_seam(monkeypatch, sigma, channel, precision):
    monkeypatch.setattr(canny_module, "BAND_PIXELS", 1)
    photo = np.random.default_rng(0).integers(0, 256, (833, 37, 3), np.uint8)
    whole = operations.canny_gradients(operations.blurred(operations.planes(photo, channel, "auto"), sigma, precision))
    assert np.array_equal(CannyStages(photo, Canny(sigma, channel=channel, precision=precision)).gradients, whole[:2])


def test_a_step_below_one_8_bit_level_is_found_in_a_16_bit_photo():
    photo = np.full((40, 40), 30000, np.uint16)
    photo[:, 20:] += 100
    assert np.count_nonzero(CannyStages(photo, Canny(sigma=1)).edges(0.2, 0.4)) == 40


def test_the_scale_is_a_full_step_and_not_the_images_maximum():
    step = np.repeat(np.array([[0, 1]], np.uint8), 40, axis=1).repeat(20, axis=0)
    assert step_response(2) == 384
    for detector in (Canny(), Sobel(), Prewitt(), Sobel(sigma=2)):
        peaks = [detector.apply(step * np.uint8(level)).max() for level in (255, 51)]
        assert peaks == pytest.approx([1, 0.2], abs=0.01)


def test_hysteresis_splits_the_ridge():
    stages = CannyStages(scene(0).photo, Canny(sigma=0.8))
    strong, kept, dropped = stages.hysteresis(12, 20)
    assert min(map(len, (strong, kept, dropped))) > 0
    assert np.array_equal(mask_of(np.append(strong, kept), (120, 160)), stages.edges(12, 20) > 0)


def test_a_setting_survives_its_own_text():
    detector = Pipeline.parse("canny:" + " Sigma = 2.5, low=63, high=90, channel=red,").detector
    assert (detector.low, Pipeline.parse("canny:" + detector.text).detector) == (63, detector)


@pytest.mark.parametrize(
    "text", ["sigma=0", "sigma=nan", "ratio=2", "low=9", "low=9,high=3", "high=1e9", "sigma=2,5", "size=3"]
)
def test_a_bad_setting_is_refused(text):
    with pytest.raises(InputError, match="Canny"):
        Pipeline.parse(f"canny:{text}")


def test_a_high_threshold_of_zero_stays_one_setting_in_its_text():
    detector = Pipeline.parse("canny:" + Canny(high=0).text).detector
    assert (detector.low, detector.high) == (0, 0)
