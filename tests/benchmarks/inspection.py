"""Adopting and measuring cracks, with a detector that three photos have taught."""

import json
import os
import shutil
import time

import cv2
import numpy as np

from edgestudio.core.protocol import preset
from edgestudio.core.stop import Stop
from edgestudio.evaluation.measuring.tasks import MapTask
from edgestudio.files.photos import Photo
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.ids import RunKey
from edgestudio.project.measuring import MeasureSpec
from edgestudio.project.runs.maps import StoredMap
from edgestudio.workspace.annotate.candidates import Proposer
from tests.benchmarks.measuring import Figure, command
from tests.support.samples import DATA, load

CRACKS, SPEC = DATA / "cracks", MeasureSpec()


def measure(scratch):
    folder, images = scratch / "inspection", sorted(path.stem for path in (CRACKS / "test").glob("*.mat"))
    for name in ("three", "photos"):
        (folder / name).mkdir(parents=True)
    for name in ("001", "040", "079"):
        shutil.copy(CRACKS / f"tune/{name}.mat", folder / "three")
    for image in images:
        shutil.copy(CRACKS / f"images/{image}.jpg", folder / "photos")
    network, model = os.environ.get("EDGESTUDIO_TEST_WEIGHTS", "resnet18"), folder / "cracks.onnx"
    teaching = "--images", CRACKS / "images", "--gt", folder / "three", "--gt-label", 2, "--protocol", "crack"
    command("teach", *teaching, "--network", network, model)
    detector = "--images", folder / "photos", "--model", model
    found = json.loads(command("measure", *detector, "--gt", CRACKS / "test", "--gt-label", 2, "--json").output)
    yield Figure(
        "Median error of the total length on the test cracks", 100 * found["accuracy"]["median_error"], "%", 12
    )
    yield Figure("Its bias", 100 * found["accuracy"]["bias"], "%")
    yield Figure("Objects in a photo, median", np.median([image["count"] for image in found["images"].values()]), "", 3)

    command("detect", *detector, folder / "maps")
    pairs = [(folder / f"photos/{image}.jpg", folder / f"maps/{image}.png") for image in images]
    protocol = preset("crack").with_values({"nms": "none"})
    proposer = Proposer(RunKey("run"), protocol, found["threshold"], True, 1, SPEC.bridge, SPEC.min_length, False)
    strokes = [len(proposer.candidates(load(soft), load(photo), None).drawing.strokes) for photo, soft in pairs]
    yield Figure("Strokes that adopting gives, median", np.median(strokes), "", 8)
    cv2.setNumThreads(1)
    costs = [[cost_of(photo, soft, found["threshold"]) for photo, soft in pairs] for _ in range(5)]
    yield Figure("What measuring adds to a photo, mean", 1000 * np.min(costs, axis=0).mean(), "ms", 30)

    few, many = (memory_for(count, pairs, folder, found["threshold"]) for count in (200, 2000))
    yield Figure("Memory for 2,000 photos", many, "MB")
    yield Figure("The same, against 200 photos", many / few, "×", 1.1)


def cost_of(photo, soft, threshold):
    """The CPU time beyond that of reading the photo and its map."""
    task = MapTask(TruthSource(photo.stem), Photo(photo), StoredMap(soft), threshold, SPEC.bridge, SPEC.min_length)
    start = time.process_time()
    task.source.load(task.photo.load().shape[:2])
    read = time.process_time()
    task.run(Stop())
    return time.process_time() - read - (read - start)


def memory_for(count, pairs, folder, threshold):
    photos, maps = folder / f"photos {count}", folder / f"maps {count}"
    for side, target in enumerate((photos, maps)):
        target.mkdir()
        for number in range(count):
            file = pairs[number % len(pairs)][side]
            (target / f"{number:04}{file.suffix}").symlink_to(file)
    options = "--at", threshold, "--report", folder / "sizes.csv", "--no-cache", "--workers", 1
    return command("measure", "--images", photos, "--pred", maps, *options).megabytes
