import cv2
import numpy as np
from hypothesis import given, strategies

from edgestudio.core.geometry import strokes
from edgestudio.core.maps import mask_of

SHAPE = (60, 80)


@given(strategies.lists(strategies.tuples(*[strategies.integers(-10, 90)] * 2), min_size=1, max_size=3))
def test_a_stroke_is_connected_and_one_pixel_wide(points):
    mask = mask_of(strokes.curve_pixels(points, SHAPE), SHAPE)
    assert cv2.connectedComponents(mask.view(np.uint8), connectivity=8)[0] == 2
    assert not (mask[:-1, :-1] & mask[1:, :-1] & mask[:-1, 1:] & mask[1:, 1:]).any()


def test_a_segment_ends_at_junctions():
    cross = np.union1d(
        strokes.curve_pixels([(10, 30), (70, 30)], SHAPE), strokes.curve_pixels([(40, 5), (40, 55)], SHAPE)
    )
    segments = strokes.Segments(cross, SHAPE)
    assert segments.at((20, 31), 3).tolist() == list(range(30 * 80 + 10, 30 * 80 + 40))
    assert not len(segments.at((5, 5), 3))


def test_the_scissors_follow_an_edge():
    photo = cv2.circle(np.zeros((120, 120), np.uint8), (60, 60), 40, 200, -1)
    path = np.array(strokes.Scissors(photo, (20, 60)).path_to((60, 20)))
    assert np.abs(np.hypot(*(path - 60).T) - 40).max() < 2
