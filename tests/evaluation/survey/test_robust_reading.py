"""One pixel, or one blank map, never changes how the rest of a run is read."""

import cv2
import numpy as np
from hypothesis import given, settings, strategies

import edgestudio

SHAPE = (32, 40)


def line(index):
    drawn = np.zeros(SHAPE, np.uint8)
    return cv2.line(drawn, (3, 6 + index), (36, 24 - index), 1) > 0


def ridge(index):
    return (cv2.GaussianBlur(line(index) * 4.0, (0, 0), 2) * np.linspace(0.6, 1, SHAPE[1])).clip(1e-4, 0.99)


FORMS = {
    "thick floats": ridge,
    "thin floats": lambda index: ridge(index) * line(index),
    "bytes": lambda index: np.rint(255 * ridge(index)).astype(np.uint8),
    "floats to 255": lambda index: 255 * ridge(index),
    "dark": lambda index: np.rint(255 - 255 * ridge(index)).astype(np.uint8),
    "logits": lambda index: np.log(ridge(index) / (1 - ridge(index))),
    "sigmoid twice": lambda index: 1 / (1 + np.exp(-ridge(index))),
    "masks of 1": lambda index: (ridge(index) > 0.4).astype(np.uint8),
    "masks of floats": lambda index: (ridge(index) > 0.4) * 1.0,
}
TRUTH = {str(index): line(index) for index in range(11)}
forms, places = strategies.sampled_from(list(FORMS)), strategies.integers(0, 9)


def run_of(form):
    return {str(index): FORMS[form](index) for index in range(10)}


def reading_of(maps, but):
    result = edgestudio.evaluate({image: TRUTH[image] for image in maps}, maps, thresholds=4, workers=1)
    others = {image: counts.tolist() for image, counts in result.images.items() if image != but}
    return others, result.protocol.nms, result.ap is None


@settings(max_examples=30)
@given(
    forms, places, strategies.integers(0, 32 * 40 - 1), strategies.sampled_from([-1e4, -0.6, 0, 0.5, 1.6, 7, 255, 1e6])
)
def test_one_changed_pixel_leaves_the_other_nine_as_they_were(form, place, pixel, value):
    maps = run_of(form)
    before, changed = reading_of(maps, str(place)), maps[str(place)]
    changed.flat[pixel] = np.clip(value, 0, 255) if changed.dtype == np.uint8 else value
    assert reading_of(maps, str(place)) == before


@settings(max_examples=15)
@given(forms, strategies.sampled_from([0, 0.5, 1, 255]))
def test_one_more_blank_map_leaves_the_others_as_they_were(form, value):
    maps = run_of(form)
    assert reading_of(maps | {"10": np.full_like(maps["0"], value)}, "10") == reading_of(maps, "10")
