"""pyEdgeEval on two images, on one core. It needs the dependency group `benchmark`, and several minutes."""

import time

import numpy as np
from pyEdgeEval.common.binary_label.evaluate_boundaries import evaluate_boundaries_threshold_multiple_gts

from edgestudio.core.edges.sweep import sweep
from edgestudio.core.protocol import Protocol
from edgestudio.files.truth import read_truth
from tests.benchmarks.measuring import HED, TRUTH, Figure
from tests.support.samples import load

PROTOCOL = Protocol(nms="none")


def seconds(work):
    """Processor time, which other programs disturb less."""
    start = time.thread_time()
    work()
    return time.thread_time() - start


def both(image):
    edge_map = load(HED / f"{image}.png") / 255
    truth = [one.edges for one in read_truth(TRUTH / f"{image}.mat")]
    counts = []

    def ours():
        counts.append(sweep(edge_map, truth, PROTOCOL).counts())

    def theirs():
        found = evaluate_boundaries_threshold_multiple_gts(PROTOCOL.grid, edge_map, truth, max_dist=0.0075)
        counts.append(np.column_stack(found))

    peer, own = seconds(theirs), np.median([seconds(ours) for _ in range(21)])
    # Both did the same work. The peer's matcher is randomised, and its thinning can leave a pixel more.
    print(f"{image}: counts differ by at most {np.abs(counts[0] - counts[1]).max(axis=0)}")
    assert np.allclose(counts[0], counts[1], rtol=0.02, atol=10)
    return peer, own


def measure(scratch):
    peer, own = np.sum([both(image) for image in ("100007", "100039")], axis=0)
    yield Figure("pyEdgeEval on 100007 and 100039", peer, "s")
    yield Figure("EdgeStudio on the same arrays", own * 1000, "ms")
    yield Figure("  speed-up", peer / own, "×", least=5000)
