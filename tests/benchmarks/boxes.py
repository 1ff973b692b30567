"""5,000 images with 36,000 objects of 80 classes, and 500,000 detections."""

import json
from itertools import cycle

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from edgestudio.gui.boxes.curves import BoxSliders
from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from tests.benchmarks.measuring import Figure, command
from tests.benchmarks.window import in_a_window, latency
from tests.support.driving import User


def measure(scratch):
    gt, pred = write_boxes(scratch)
    yield Figure("VOC's mAP of 500,000 detections", command("boxes", "--gt", gt, "--pred", pred).seconds, "s", 10)
    yield Figure(
        "  with --diagnose --json", command("boxes", "--gt", gt, "--pred", pred, "--diagnose", "--json").seconds, "s"
    )
    yield from in_a_window(sliders(gt, pred))


def write_boxes(folder):
    random = np.random.default_rng(0)
    images, classes = random.integers(0, 5000, 36_000), random.zipf(1.3, 36_000) % 80
    sides = np.hstack((random.uniform(0, 400, (36_000, 2)), random.uniform(10, 200, (36_000, 2))))
    near, noise = random.integers(0, 36_000, 500_000), random.uniform(0, 0.6, (500_000, 1))
    found = np.abs(sides[near] + random.normal(0, 1, (500_000, 4)) * noise * np.tile(sides[near, 2:], 2)).round(2)
    named = np.where(random.random(500_000) < 0.7, classes[near], random.integers(0, 80, 500_000))
    scores = ((1 - noise[:, 0] / 0.6) * random.random(500_000)).round(5)

    def rows(*columns):
        keys = ("image_id", "category_id", "bbox", "score")[: len(columns)]
        return [dict(zip(keys, row, strict=True)) for row in zip(*(one.tolist() for one in columns), strict=True)]

    truth = {
        "images": [{"id": i, "file_name": f"{i:06}.jpg", "width": 640, "height": 640} for i in range(5000)],
        "categories": [{"id": i, "name": f"class {i}"} for i in range(80)],
        "annotations": rows(images, classes, sides),
    }
    (folder / "truth.json").write_text(json.dumps(truth))
    (folder / "found.json").write_text(json.dumps(rows(images[near], named, found, scores)))
    return folder / "truth.json", folder / "found.json"


def sliders(gt, pred):
    user = User(with_options(Project(), {"boxes": True, "gt": gt, "pred": [str(pred)]})).settle()
    for name in ("score", "iou"):
        slider = getattr(user.window.panels[BoxSliders], name)
        keys = cycle([Qt.Key.Key_Left] * 8 + [Qt.Key.Key_Right] * 8)
        delay = latency(
            lambda slider=slider, keys=keys: QTest.keyClick(slider, next(keys)), lambda: user.workspace.inspection
        )
        yield Figure(f"500,000 detections: a step of the {name} slider", delay, "ms", 50)
    user.quit()
