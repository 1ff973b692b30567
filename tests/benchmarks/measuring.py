import json
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from edgestudio.files.truth import read_truth
from tests.support.samples import COMMAND, DATA, load, save, save_bsds_truth

PHOTOS, TRUTH = DATA / "bsds500/images/test", DATA / "bsds500/groundTruth/test"
HED, PIDINET = DATA / "runs/hed-nms", DATA / "runs/pidinet"
IDS = sorted(path.stem for path in TRUTH.glob("*.mat"))
ALONE = ("--workers", 1, "--no-cache")

# A child starts with its parent's peak memory, so a small process stands between this one and the command.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    most: float | None = None
    least: float | None = None

    @property
    def is_missed(self):
        return not (self.least or -np.inf) <= self.value <= (self.most or np.inf)

    def __str__(self):
        goal = f"at most {self.most:g}" if self.most else f"at least {self.least:g}" if self.least else ""
        return f"{self.name:62}{self.value:10,.2f} {self.unit:4}{goal:15}{'MISSED' * self.is_missed}".rstrip()


@dataclass
class Cost:
    seconds: float
    megabytes: float
    output: str

    @property
    def run(self):
        return json.loads(self.output)["runs"][0]


def command(*arguments):
    finished = subprocess.run(
        [sys.executable, "-c", _METER, *COMMAND, *map(str, arguments)], capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr
    output, _, figures = finished.stdout.rstrip().rpartition("\n")
    return Cost(*map(float, figures.split()), output)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_in_turns(works, rounds=3):
    """Taking turns spreads the machine's noise over all of them."""
    costs = [{name: work() for name, work in works.items()} for _ in range(rounds)]
    return {name: min((one[name] for one in costs), key=lambda c: getattr(c, "seconds", c)) for name in works}


@cache
def mosaic(folder):
    """The first 64 landscape images, 8 by 8, with their first annotator."""
    landscape = [image for image in IDS if load(HED / f"{image}.png").shape == (321, 481)][:64]

    def tiled(read):
        return np.vstack([np.hstack([read(image) for image in landscape[row : row + 8]]) for row in range(0, 64, 8)])

    save(folder / "mosaic/pred/m.png", tiled(lambda image: load(HED / f"{image}.png")))
    save(folder / "mosaic/images/m.jpg", tiled(lambda image: load(PHOTOS / f"{image}.jpg")))
    save_bsds_truth(folder / "mosaic/gt/m.mat", [tiled(lambda image: read_truth(TRUTH / f"{image}.mat")[0].edges)])
    return folder / "mosaic"


@cache
def checkpoints(folder, count):
    """A training run, imitated from PiDiNet's maps: blur and stray texture fade, and late steps lose faint edges."""
    for image in IDS:
        edges = load(PIDINET / f"{image}.png").astype(np.float32)
        grey = cv2.GaussianBlur(cv2.cvtColor(load(PHOTOS / f"{image}.jpg"), cv2.COLOR_BGR2GRAY), (0, 0), 1.5)
        texture = np.hypot(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)).clip(0, 255)
        for step in range(1, count + 1):
            early, late = max(0.75 - step / count, 0), max(step / count - 0.75, 0)
            mixed = cv2.GaussianBlur(edges, (0, 0), 0.3 + 3 * early) * (1 - early) + early * texture
            mixed *= 1 - 3 * late * (grey < 70)
            save(folder / f"ckpt{count}/epoch_{step}/{image}.png", mixed.astype(np.uint8))
    return folder / f"ckpt{count}"


@cache
def ten_times(folder):
    """The test set's truth, HED's maps and the photos, each under ten names."""
    for source, suffix in ((TRUTH, "mat"), (HED, "png"), (PHOTOS, "jpg")):
        (folder / suffix).mkdir()
        for copy in "abcdefghij":
            for image in IDS:
                (folder / suffix / f"{copy}{image}.{suffix}").symlink_to(source / f"{image}.{suffix}")
    return folder
