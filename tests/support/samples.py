"""Small generated data sets, and where the real ones are."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from hypothesis import strategies
from scipy.io import savemat

from edgestudio.files.photos import Exposure
from edgestudio.files.white import white_in

DATA = Path(os.environ.get("EDGESTUDIO_TEST_DATA") or Path(__file__).parents[3] / "shared" / "data")
COMMAND = [sys.executable, "-m", "edgestudio"]
SHAPE = (120, 160)
IDS = ("a1", "b2", "c3", "d4")


def save(path, pixels, *settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), pixels, list(settings))[1].tobytes())
    return path


def load(path):
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)


def exposed(photo):
    return Exposure(photo, 255 if photo.dtype == np.uint8 else white_in(photo))


def ink(mask):
    return mask.astype(np.uint8) * 255


def save_bsds_truth(path, annotators):
    cell = np.empty((1, len(annotators)), object)
    for i, edges in enumerate(annotators):
        cell[0, i] = {"Boundaries": edges.astype(np.uint8)}
    path.parent.mkdir(parents=True, exist_ok=True)
    savemat(path, {"groundTruth": cell}, do_compression=True)


@dataclass
class Scene:
    photo: np.ndarray
    annotators: list[np.ndarray]
    good: np.ndarray  # thin, with a false line and a gap
    poor: np.ndarray  # thick and displaced


def scene(seed):
    random = np.random.default_rng(seed)
    right, bottom, radius = (int(value) for value in random.integers((60, 70, 16), (80, 95, 26)))

    def outlines(offset, value=1):
        drawn = np.zeros(SHAPE, np.uint8)
        cv2.rectangle(drawn, (20 + offset, 20), (right, bottom + offset), value)
        return cv2.circle(drawn, (120, 50), radius + offset, value)

    photo = np.full((*SHAPE, 3), (60, 90, 70), np.uint8)
    cv2.rectangle(photo, (20, 20), (right, bottom), (120, 180, 230), -1)
    cv2.circle(photo, (120, 50), radius, (220, 140, 90), -1)
    photo = (photo + random.normal(0, 6, photo.shape)).clip(0, 255).astype(np.uint8)
    good = outlines(0) * random.integers(90, 256, SHAPE).astype(np.uint8)
    good[30 : 36 + 8 * (seed % 4), 15:25] = 0
    good[108, 10 : 40 + 25 * (seed % 4)] = 200
    good[112, 10:150] = 40
    poor = cv2.GaussianBlur(outlines(2, 255).astype(np.float32), (0, 0), 2) * 4
    return Scene(photo, [outlines(0) > 0, outlines(1) > 0], good, poor.clip(0, 255).astype(np.uint8))


@dataclass
class SampleSet:
    root: Path
    scenes: dict[str, Scene]

    def __getattr__(self, name):
        """The folders: images, gt, good and poor."""
        return self.root / name

    @property
    def options(self):
        return ["--images", self.images, "--gt", self.gt, "--pred", self.good, "--pred", self.poor]


def write_set(root, ids=IDS):
    scenes = {image: scene(seed) for seed, image in enumerate(ids)}
    for image, one in scenes.items():
        save_bsds_truth(root / "gt" / f"{image}.mat", one.annotators)
        for folder, pixels in (("images", one.photo), ("good", one.good), ("poor", one.poor)):
            save(root / folder / f"{image}.png", pixels)
    return SampleSet(root, scenes)


@strategies.composite
def small_cases(draw, longest=14):
    """A map and its annotators, from empty to full and down to one pixel, so edges often lie on the border."""
    shape = draw(strategies.tuples(*[strategies.integers(1, longest)] * 2))
    densities = strategies.sampled_from([0.0, 0.08, 0.25, 0.5, 0.8, 1.0])
    random = np.random.default_rng(draw(strategies.integers(0, 2**32)))
    edge_map = (random.integers(1, 256, shape) * (random.random(shape) < draw(densities))).astype(np.uint8)
    return edge_map, [random.random(shape) < draw(densities) for _ in range(draw(strategies.integers(1, 3)))]


def work_in(project, image):
    """By name, for tests that rename nothing."""
    (work,) = [work for key, work in project.work.items() if image in key.names]
    return work
