from itertools import pairwise

import cv2
import numpy as np
import pytest

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry import lines
from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.geometry.tracing import trace_lines
from edgestudio.core.maps import pixels_of
from edgestudio.files.truth import TruthReading, read_truth
from tests.support.samples import load

DISC = cv2.circle(np.zeros((120, 120), np.uint8), (60, 60), 40, 200, -1)


def off_the_circle(points):
    return np.abs(np.hypot(*(points[:, :2] - 60).T) - 40).max()


def test_they_follow_an_edge():
    assert off_the_circle(Scissors(DISC, "edge").path((20, 60), (60, 20))) < 2


def test_a_rough_line_snaps_to_the_edge_beside_it():
    rough = lines.through([(17, 60), (24, 38), (38, 24), (60, 16), (82, 24)])
    assert off_the_circle(lines.chain_of(rough)) > 3
    assert off_the_circle(lines.chain_of(Scissors(DISC, "edge").snapped(rough))) < 2


@pytest.mark.parametrize(("follows", "ink"), [("dark", 60), ("bright", 200)])
def test_they_follow_the_middle_of_a_line_however_far_the_click(follows, ink):
    xs = np.arange(20, 1980)
    ys = np.rint(400 + 250 * np.sin(xs / 150)).astype(np.int32)
    photo = cv2.polylines(
        np.full((801, 2001), 128, np.uint8), [np.column_stack((xs, ys)).astype(np.int32)], False, ink, 4
    )
    noisy = (photo + np.random.default_rng(0).normal(0, 12, photo.shape)).clip(0, 255).astype(np.uint8)
    path = Scissors(noisy, follows).path((20, int(ys[0])), (1979, int(ys[-1])))
    assert path[[0, -1]].tolist() == [[20, ys[0]], [1979, ys[-1]]]
    assert (np.abs(np.diff(path, axis=0)).max(axis=1) == 1).all()
    assert (photo[path[:, 1], path[:, 0]] == ink).mean() > 0.99


def test_a_blank_photo_gives_a_straight_line():
    assert Scissors(np.zeros((9, 9), np.uint8), "dark").path((0, 4), (8, 4)).tolist() == [[x, 4] for x in range(9)]


def test_they_stay_on_real_cracks(data):
    followed, straight = [], []
    for path in sorted((data / "cracks/test").glob("*.mat"))[:10]:
        crack = read_truth(path, TruthReading(label=2))[0].edges
        away = cv2.distanceTransform((~crack).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        scissors = Scissors(load(data / f"cracks/images/{path.stem}.jpg"), "dark")
        for branch in map(lines.chain_of, trace_lines(pixels_of(thin(crack)), crack.shape)):
            clicks = branch[np.linspace(0, len(branch) - 1, round(len(branch) / 100) + 1).astype(int), :2].tolist()
            for start, end in pairwise(clicks):
                followed += [away[y, x] <= 2 for x, y in scissors.path(start, end)]
                straight += [away[y, x] <= 2 for x, y, _ in lines.chain_of(lines.through([start, end]))]
    assert len(followed) > 3000 and np.mean(followed) >= 0.96 and np.mean(straight) < 0.8
