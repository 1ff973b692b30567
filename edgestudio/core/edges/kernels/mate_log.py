"""The log of changed mates, which every matcher writes, and the counts that replaying it gives."""

import numpy as np

from edgestudio.core.edges.kernels.jit import helper, kernel
from edgestudio.core.edges.kernels.lanes import LANES, bits, load, store
from edgestudio.core.edges.kernels.strips import U

FREE = -1


@helper
def log_changes(log: np.ndarray, size: int, mates: np.ndarray, logged: np.ndarray) -> tuple[np.ndarray, int]:
    """Appends (truth pixel, its new mate) for each truth pixel whose mate differs from the one last logged."""
    if size + mates.size >= len(log):
        longer = np.empty((2 * (size + mates.size) + 1, 2), np.int32)
        for i in range(size):
            longer[i, 0], longer[i, 1] = log[i, 0], log[i, 1]
        log = longer
    for block in range(mates.size // LANES):
        if bits(load(mates, block) == load(logged, block)) + 1 != 1 << LANES:
            for truth in range(block * LANES, (block + 1) * LANES):
                log[U(size), 0], log[U(size), 1] = truth, mates[U(truth)]
                size += mates[U(truth)] != logged[U(truth)]
            store(logged, block, load(mates, block))
    return log, size


@kernel
def count_matches(
    log: np.ndarray, log_starts: np.ndarray, first_truths: np.ndarray, predicted: int
) -> tuple[np.ndarray, np.ndarray]:
    """Replays the annotators' logs side by side; `log_starts` has a row for each, and `first_truths` an entry.

    Returns, for each step, the matched truth pixels and the predicted pixels that are the mate of at least one.
    """
    annotators, steps = log_starts.shape[0], log_starts.shape[1] - 1
    mates = np.full(first_truths[-1], FREE, np.int32)
    takers = np.zeros(predicted, np.int32)
    matched_truth = np.empty(steps, np.int64)
    matched_predicted = np.empty(steps, np.int64)
    truths = taken = 0
    for step in range(steps):
        for annotator in range(annotators):
            for i in range(log_starts[annotator, step], log_starts[annotator, step + 1]):
                truth, new = U(log[i, 0] + first_truths[annotator]), log[i, 1]
                old = mates[truth]
                mates[truth] = new
                if old != FREE:
                    takers[old] -= 1
                    truths -= 1
                    taken -= takers[old] == 0
                if new != FREE:
                    takers[new] += 1
                    truths += 1
                    taken += takers[new] == 1
        matched_truth[step], matched_predicted[step] = truths, taken
    return matched_truth, matched_predicted
