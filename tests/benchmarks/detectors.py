"""Pipelines, teaching and models."""

import json
import shutil
from functools import partial

import numpy as np
import onnxruntime

from edgestudio.detectors.detection import detect
from edgestudio.detectors.filters import MinArea
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.pipeline import Pipeline
from tests.benchmarks.measuring import ALONE, PHOTOS, PIDINET, TRUTH, Figure, best_in_turns, command, seconds
from tests.support.samples import DATA, exposed, load

CRACKS, MODEL = DATA / "cracks", DATA / "models/LDC_640x360.onnx"


def measure(scratch):
    soft = detect(Pipeline.parse("flatten | ridge"), exposed(load(CRACKS / "images/001.jpg")))
    opening = [seconds(partial(MinArea(200).at_every_threshold, soft)) for _ in range(21)]
    yield Figure("min-area on a crack photo", 1000 * np.median(opening), "ms", 30)

    (scratch / "three").mkdir()
    for name in ("001", "040", "079"):
        shutil.copy(CRACKS / f"tune/{name}.mat", scratch / "three")
    reading = "--images", CRACKS / "images", "--gt-label", 2, "--protocol", "crack"
    trees = scratch / "cracks.edgemodel"
    yield Figure("teach on three photos", command("teach", *reading, "--gt", scratch / "three", trees).seconds, "s", 5)
    run = command("evaluate", *reading, "--gt", CRACKS / "test", "--model", trees, "--json").run
    yield Figure("Trees taught on three cracks, ODS", 100 * run["scores"]["ods"], "%", least=80)
    search = "--detector", "flatten | ridge | min-area", "--test-gt", CRACKS / "test"
    tuning = command("tune", *reading, "--gt", CRACKS / "tune", *search, "--no-cache")
    yield Figure("tune on 40 crack photos", tuning.seconds, "s", 60)

    validation = "--images", PHOTOS.with_name("val"), "--gt", TRUTH.with_name("val")
    tuned = json.loads(command("tune", *validation, "--test-images", PHOTOS, "--test-gt", TRUTH, "--json").output)
    yield Figure("Canny tuned on val, ODS on test", 100 * tuned["test"]["scores"]["ods"], "%", least=60.5)

    session, image = onnxruntime.InferenceSession(MODEL), np.zeros((1, 3, 360, 640), np.float32)
    evaluate = partial(command, "evaluate", "--gt", TRUTH / "3*.mat", "--nms", "hed", *ALONE)
    model = partial(evaluate, "--images", PHOTOS, "--model", MODEL, "--model-input", "caffe")
    best = best_in_turns(
        {
            "alone": lambda: seconds(lambda: [session.run(None, {"input_image": image}) for _ in TRUTH.glob("3*.mat")]),
            "imported": partial(evaluate, "--pred", PIDINET),
            "model": model,
            "output given": partial(model, "--model-output", OnnxModel(MODEL).map_outputs()[0]),
        }
    )
    scores = best["model"].output.splitlines()[1].split()[1:4]
    assert scores == ["0.737", "0.754", "0.684"], scores
    least = best["alone"] + best["imported"].seconds
    yield Figure("A model run, against onnxruntime alone plus an imported run", best["model"].seconds / least, "×", 1.2)
    yield Figure("  with no trial of its outputs", best["output given"].seconds / least, "×", 1.2)
