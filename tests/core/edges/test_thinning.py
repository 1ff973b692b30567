import cv2
import numpy as np
import pytest
from hypothesis import given, strategies
from skimage.morphology import thin as oracle

from edgestudio.core.edges.thinning import threshold_and_thin
from edgestudio.core.maps import mask_of
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from tests.support.samples import small_cases


def binary_maps(edge_map, count, thinned=True):
    flips = threshold_and_thin(edge_map, Protocol(thresholds=count).grid, thinned, None, Stop())
    return [mask_of(flips.pixels[flips.on_at(step)], flips.shape) for step in flips.steps]


def assert_like_the_oracle(edge_map, count):
    for threshold, found in zip(Protocol(thresholds=count).grid, binary_maps(edge_map, count), strict=True):
        assert np.array_equal(found, oracle(edge_map / 255 >= threshold))


@given(small_cases(20), strategies.sampled_from([1, 5, 99]))
def test_every_threshold_is_thinned_as_scikit_image_does(case, count):
    assert_like_the_oracle(case[0], count)


@pytest.mark.parametrize(("shape", "count"), [((70, 150), 99), ((140, 64), 30), ((33, 129), 300)])
def test_broad_blobs_are_thinned_as_scikit_image_does(shape, count):
    blobs = cv2.GaussianBlur(np.random.default_rng(count).random(shape), (0, 0), 4)
    assert_like_the_oracle(cv2.normalize(blobs, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U), count)


def test_a_value_equal_to_the_threshold_is_on():
    assert [one.tolist() for one in binary_maps(np.array([[84, 85, 170]], np.uint8), 2, thinned=False)] == [
        [[False, True, True]],
        [[False, False, 1 - 1 / 3 <= 170 / 255]],
    ]
