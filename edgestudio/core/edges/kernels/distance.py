"""The distance matcher, under which a pixel may be the mate of many, and the test for a pixel within a radius."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from edgestudio.core.edges.kernels.jit import kernel
from edgestudio.core.edges.kernels.lanes import LANES, bits, least, load, store, where
from edgestudio.core.edges.kernels.mate_log import FREE, log_changes
from edgestudio.core.edges.kernels.strips import FAR, U, blocks_near, pair_lengths, strips_near


@kernel
def sweep_distance(
    ys: np.ndarray,
    xs: np.ndarray,
    predicted: int,
    cells: np.ndarray,
    shape: tuple[int, int],
    disc: tuple[int, int, int, int],
    spans: np.ndarray,
    flips: np.ndarray,
    starts: np.ndarray,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keeps the nearest predicted pixel of each truth pixel through the flips.

    Returns the log of changed mates, where each step's part of it begins, and which predicted pixels have truth
    within reach.
    """
    _, limit, _, _ = disc
    count = ys.size
    off = np.full(predicted, FAR, np.int32)
    near_truth = np.zeros(predicted, np.bool_)
    mates = np.full(count, FREE, np.int32)
    apart = np.full(count, FAR, np.int32)
    seekers = np.empty(count + 1, np.int32)
    logged = np.full(count - predicted, FREE, np.int32)
    log = np.empty((0, 2), np.int32)
    log_starts = np.zeros(starts.size, np.int64)
    log_size = 0

    for step in range(starts.size - 1):
        seeker_count, is_mate_gone = 0, False
        for i in range(starts[step], starts[step + 1]):
            flip = flips[U(i)]
            off[U(max(flip, ~flip))] = FAR if flip < 0 else 0
            is_mate_gone |= flip < 0 and near_truth[U(~flip)]
            seekers[U(seeker_count)] = flip
            seeker_count += flip >= 0
        for truth in range(predicted, count if is_mate_gone else 0):
            if mates[U(truth)] != FREE and off[U(mates[U(truth)])]:
                mates[U(truth)], apart[U(truth)] = FREE, FAR
                seekers[U(seeker_count)] = truth
                seeker_count += 1

        for i in range(seeker_count):
            if stop[0]:
                return log[:0], log_starts, near_truth
            u = seekers[U(i)]
            y, x, other = ys[U(u)], xs[U(u)], U(u < predicted)
            for strip in range(*strips_near(y, shape, disc)):
                for block in range(*blocks_near(y, x, other, strip, cells, shape, disc, spans)):
                    lengths = pair_lengths(load(xs, block) - x, load(ys, block) - y, limit)
                    if u < predicted:
                        near_truth[U(u)] |= bits(lengths < FAR) != 0
                        better = lengths < load(apart, block)
                        store(apart, block, where(better, lengths, load(apart, block)))
                        store(mates, block, where(better, u, load(mates, block)))
                    else:
                        lengths = lengths + load(off, block)
                        shortest = least(lengths)
                        if shortest < apart[U(u)]:
                            lane = trailing_zeros(bits(lengths == shortest))
                            mates[U(u)], apart[U(u)] = block * LANES + lane, shortest

        log, log_size = log_changes(log, log_size, mates[predicted:], logged)
        log_starts[step + 1] = log_size
        stop[1] = 100 * step // starts.size
    return log[:log_size], log_starts, near_truth


@kernel
def any_within(queries: np.ndarray, targets: np.ndarray, half_widths: np.ndarray) -> np.ndarray:
    """For each flat pixel number in `queries`, whether the disc around it holds a pixel of the mask `targets`."""
    height, width = targets.shape
    before = np.empty((height, width + 1), np.int32)
    for y in range(height):
        total = before[y, 0] = 0
        for x in range(width):
            total += targets[y, x]
            before[y, x + 1] = total
    reach = half_widths.size - 1
    found = np.zeros(queries.size, np.bool_)
    for i in range(queries.size):
        y, x = queries[i] // width, queries[i] % width
        for row in range(max(y - reach, 0), min(y + reach + 1, height)):
            half = half_widths[abs(row - y)]
            if before[row, min(x + half + 1, width)] > before[row, max(x - half, 0)]:
                found[i] = True
                break
    return found
