"""Whole commands on the BSDS500 test set, start-up included."""

from functools import partial

import cv2
import numpy as np
from scipy.io import loadmat

import edgestudio
from edgestudio.core.metrics import bootstrap
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.runs import survey
from edgestudio.files.truth import read_truth
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.data.truth import truth_findings
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec, pair_runs
from tests.benchmarks.measuring import ALONE, HED, IDS, PHOTOS, PIDINET, TRUTH, Figure, best_in_turns, command, seconds
from tests.support.samples import load

CANNY = ("--images", PHOTOS, "--canny", "sigma=2.5,ratio=0.5")


def decode():
    for image in IDS:
        loadmat(TRUTH / f"{image}.mat")
        load(HED / f"{image}.png")


def checks():
    project = Project(DataSpec(str(TRUTH)), (RunSpec("hed", MapFiles(str(HED))),))
    dataset = open_dataset(project)
    spent = seconds(lambda: survey(pair_runs(project, dataset)[0], dataset, project.protocol, Batch(1)))
    return spent + sum(seconds(partial(truth_findings, read_truth(TRUTH / f"{image}.mat"))) for image in IDS)


def measure(scratch):
    cv2.setNumThreads(1)
    evaluate = partial(command, "evaluate", "--gt", TRUTH)
    hed = partial(evaluate, "--pred", HED)
    validation = ("--images", PHOTOS.with_name("val"), "--gt", TRUTH.with_name("val"))
    best = best_in_turns(
        {
            "decode": partial(seconds, decode),
            "hed": partial(hed, *ALONE),
            "checks": checks,
            "nms": partial(evaluate, "--pred", PIDINET, *ALONE),
            "no nms": partial(evaluate, "--pred", PIDINET, "--nms", "none", *ALONE),
            "distance": partial(hed, "--matcher", "distance", *ALONE),
            "999": partial(hed, "--thresholds", 999, *ALONE),
            "diagnose": partial(hed, "--diagnose", *ALONE),
            "canny": partial(evaluate, *CANNY, *ALONE),
            "canny on val": partial(command, "evaluate", *validation, *CANNY[2:], *ALONE),
        }
    )
    base = best["hed"].seconds
    yield Figure("HED, one worker, no cache", base, "s")
    yield Figure("  against decoding its files", base / best["decode"], "×", 3.6)
    yield Figure("  peak memory with two workers", hed("--workers", 2, "--no-cache").megabytes, "MB", 500)
    yield Figure("The checks add", 100 * best["checks"] / (base - best["checks"]), "%", 10)
    for name, key, most in (
        ("A raw map with NMS", "nms", 1.5),
        ("A raw map thinned without NMS", "no nms", 4),
        ("The distance matcher", "distance", 1),
        ("999 thresholds", "999", 3),
        ("With --diagnose", "diagnose", 2),
        ("A Canny run", "canny", 3),
    ):
        yield Figure(f"{name}, against HED", best[key].seconds / base, "×", most)
    tuning = command("tune", *validation, *ALONE).seconds
    yield Figure("tune on the val set, against a Canny run on it", tuning / best["canny on val"].seconds, "×", 20)

    counts = np.array(list(edgestudio.evaluate(TRUTH, HED, cache=False).images.values()))
    resampling = seconds(lambda: [bootstrap.resampled_scores(counts, Protocol(), Stop()) for _ in range(2)])
    yield Figure("The bootstrap of two runs", resampling, "s", 1)

    report = partial(hed, "--pred", PIDINET, *CANNY, "--report", scratch / "report.html")
    report()
    yield Figure("The HTML report of three runs, from the cache", report().seconds, "s", 10)
    yield Figure("  its size", (scratch / "report.html").stat().st_size / 1e6, "MB", 10)
