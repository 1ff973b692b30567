"""The matchers, as sweeps that repair the previous threshold's matching.

No adjacency is stored. Each side's pixels are sorted by (strip of rows, column), so the pixels near a point are a few
runs of consecutive numbers, which are read a block of lanes at a time. Predicted pixels are the first vertices and
truth pixels follow them; each side is padded to whole blocks with pixels that are out of everyone's reach.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from edgestudio.core.edges.kernels.jit import kernel
from edgestudio.core.edges.kernels.lanes import (
    LANE_BITS,
    LANES,
    LONGEST_SHORT,
    bits,
    lane_numbers,
    least,
    load,
    long_hundredths,
    lower,
    lower_unsigned,
    short_hundredths,
    spread,
    store,
    where,
)

FAR = 1 << 29  # the dual of a pixel that is off, and the length of a pair that is out of reach
FREE = -1
U = np.uint64  # an unsigned index spares numba's check for negative ones

UNSEEN, OPEN, CLOSED = range(3)
SETTLED = -1  # as a distance: below all others when signed, and above them when not


@kernel
def sort_into_strips(pixels: np.ndarray, shape: tuple[int, int], shift: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns each pixel's rank, and the first rank at or after each column of each strip of 2**shift rows."""
    height, width = shape
    starts = np.zeros((((height - 1) >> shift) + 1) * width + 2, np.int32)
    ranks = np.empty(pixels.size, np.int32)
    for i in range(pixels.size):
        y = np.uint32(pixels[i]) // np.uint32(width)
        ranks[i] = (y >> shift) * width + pixels[i] - y * width
        starts[ranks[i] + 2] += 1
    for cell in range(2, starts.size):
        starts[cell] += starts[cell - 1]
    for i in range(pixels.size):
        cell = ranks[i] + 1
        ranks[i] = starts[cell]
        starts[cell] += 1
    return ranks, starts


@kernel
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
def _lengths(across: Any, down: Any, limit: int) -> Any:
    if limit <= LONGEST_SHORT:
        return short_hundredths(across, down, limit, FAR)
    return long_hundredths(across, down, limit, FAR)


@kernel
def sweep_one_to_one(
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
    """Keeps a maximum-weight matching through the flips, by one Hungarian stage for each vertex that needs it.

    Returns the log of changed mates, where each step's part of it begins, and the final duals, which prove the last
    matching optimal. Ties fall to the lower vertex, so pixels that are never on cannot change the outcome.
    """
    height, width = shape
    reach, limit, shift, top_weight = disc
    count = ys.size
    duals = np.zeros(count, np.int32)
    for v in range(predicted):
        duals[v] = FAR
    mates = np.full(count, FREE, np.int32)
    distances = np.full(count, FAR, np.int32)
    parents, roots, freed = np.empty(count, np.int32), np.empty(count + 1, np.int32), np.empty(count + 1, np.int32)
    queue, settled_at = np.empty(count + 1, np.int32), np.empty(count, np.int32)
    # The blocks that a search has reached, and those of them that may still hold a vertex worth settling.
    states = np.zeros(count // LANES, np.uint8)
    reached, frontier = np.empty(count // LANES + 1, np.int32), np.empty(count // LANES + 1, np.int32)
    logged = np.full(count - predicted, FREE, np.int32)
    log = np.empty((0, 2), np.int32)
    log_starts = np.zeros(starts.size, np.int64)
    log_size = 0

    # numba inlines the phases, so they cost no call and share the arrays above.
    def apply_flips(step: int) -> int:
        """Switches pixels on and off. The roots are the arrivals, and then the truth pixels that lost their mates."""
        root_count = freed_count = 0
        for i in range(starts[step], starts[step + 1]):
            pixel = U(max(flips[U(i)], ~flips[U(i)]))
            mate = mates[pixel]
            roots[U(root_count)], freed[U(freed_count)] = pixel, mate
            root_count += flips[U(i)] >= 0
            freed_count += mate != FREE
            duals[pixel], mates[pixel] = FAR, FREE
        for i in range(freed_count):
            roots[U(root_count + i)], mates[U(freed[U(i)])] = freed[U(i)], FREE
        return root_count + freed_count

    def relax_neighbours(
        u: Any, other: Any, distance: int, queued: int, reached_count: int, frontier_size: int
    ) -> tuple[int, int, int]:
        """Shortens the way to each vertex within reach of `u`. Returns the three lists' new lengths."""
        base = distance + duals[U(u)] - top_weight
        y, x = ys[U(u)], xs[U(u)]
        for strip in range(max(y - reach, 0) >> shift, (min(y + reach, height - 1) >> shift) + 1):
            span = spans[U((strip + 1 << shift) - 1 - y + reach)]
            first = cells[other, U(strip * width + max(x - span, 0))]
            last = cells[other, U(strip * width + min(x + span + 1, width))]
            for block in range(first >> LANE_BITS, (last + LANES - 1 >> LANE_BITS) * (last > first)):
                lengths = _lengths(load(xs, block) - x, load(ys, block) - y, limit)
                through, known = load(duals, block) + base + lengths, load(distances, block)
                store(parents, block, where(through < known, u, load(parents, block)))
                # Most vertices are reached with no slack, and those are settled at once, with no contest.
                tight = through == distance
                store(distances, block, lower(where(tight, SETTLED, through), known))
                waiting = bits(tight & (known > SETTLED))
                while True:
                    queue[U(queued)] = block * LANES + trailing_zeros(waiting)
                    queued += waiting != 0
                    waiting &= waiting - 1
                    if not waiting:
                        break
                reached[U(reached_count)] = frontier[U(frontier_size)] = block
                reached_count += states[U(block)] == UNSEEN
                frontier_size += states[U(block)] != OPEN
                states[U(block)] = OPEN
        return queued, reached_count, frontier_size

    def nearest_distance(frontier_size: int, bound: int) -> int:
        nearest = spread(bound)
        for i in range(frontier_size):
            nearest = lower_unsigned(nearest, load(distances, frontier[U(i)]))
        return int(least(nearest))

    def queue_nearest(frontier_size: int, distance: int, bound: int, queued: int) -> int:
        """Queues the first vertex at the distance, and closes spent blocks. Returns the frontier's new size."""
        firsts, kept = spread(FAR), 0
        for i in range(frontier_size):
            block = frontier[U(i)]
            known = load(distances, block)
            firsts = lower(firsts, where(known == distance, lane_numbers() + block * LANES, FAR))
            is_open = bits((known > SETTLED) & (known < bound)) != 0
            frontier[U(kept)], states[U(block)] = block, OPEN if is_open else CLOSED
            kept += is_open
        v = least(firsts)
        queue[U(queued)], distances[U(v)] = v, SETTLED
        return kept

    def search(root: Any) -> tuple[Any, Any, int, int]:
        """Dijkstra over the slacks. Returns the way out, its distance, and how much was settled and reached.

        The way out is a free vertex of the other side, or a vertex of the root's side whose dual would reach zero.
        """
        other = U(root < predicted)
        bound: Any = np.int64(duals[U(root)])
        end: Any = root
        u = root
        distance = settled = queued = reached_count = frontier_size = 0
        while True:
            queued, reached_count, frontier_size = relax_neighbours(
                u, other, distance, queued, reached_count, frontier_size
            )
            if settled == queued:
                distance = nearest_distance(frontier_size, bound)
                if distance == bound:
                    break
                frontier_size = queue_nearest(frontier_size, distance, bound, queued)
                queued += 1
            v = int(queue[U(settled)])
            u = np.int64(mates[U(v)])
            if u == FREE:
                bound, end = distance, v
                break
            settled_at[U(settled)] = distance
            settled += 1
            if distance + duals[U(u)] < bound:
                bound, end = distance + duals[U(u)], u
            if bound == distance:
                break
        return end, bound, settled, reached_count

    def update_duals(root: Any, bound: int, settled: int) -> None:
        duals[U(root)] -= bound
        for i in range(settled):
            gap = bound - settled_at[U(i)]
            if gap == 0:
                break
            duals[U(queue[U(i)])] += gap
            duals[U(mates[U(queue[U(i)])])] -= gap

    def clear_search(reached_count: int) -> None:
        while reached_count:
            reached_count -= 1
            states[U(reached[U(reached_count)])] = UNSEEN
            store(distances, reached[U(reached_count)], FAR)

    def augment(root: Any, end: Any) -> None:
        """Swaps the mates along the path. An end on the root's own side gives up its mate."""
        v = np.int64(end)
        if (end < predicted) == (root < predicted):
            v = np.int64(mates[U(end)])
            mates[U(end)] = FREE
        while v != FREE:
            u = np.int64(parents[U(v)])
            previous = mates[U(u)]
            mates[U(u)], mates[U(v)] = v, u
            v = np.int64(previous)

    for step in range(starts.size - 1):
        for r in range(apply_flips(step)):
            if stop[0]:
                return log[:0], log_starts, duals
            root = np.int64(roots[U(r)])
            if root < predicted:
                duals[U(root)] = top_weight  # as high as it can need; the search lowers it
            elif duals[U(root)] == 0 or mates[U(root)] != FREE:
                continue
            end, bound, settled, reached_count = search(root)
            update_duals(root, bound, settled)
            clear_search(reached_count)
            augment(root, end)
        log, log_size = log_changes(log, log_size, mates[predicted:], logged)
        log_starts[step + 1] = log_size
        stop[1] = 100 * step // starts.size
    return log[:log_size], log_starts, duals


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
    height, width = shape
    reach, limit, shift, _ = disc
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
            for strip in range(max(y - reach, 0) >> shift, (min(y + reach, height - 1) >> shift) + 1):
                span = spans[U((strip + 1 << shift) - 1 - y + reach)]
                first = cells[other, U(strip * width + max(x - span, 0))]
                last = cells[other, U(strip * width + min(x + span + 1, width))]
                for block in range(first >> LANE_BITS, (last + LANES - 1 >> LANE_BITS) * (last > first)):
                    lengths = _lengths(load(xs, block) - x, load(ys, block) - y, limit)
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
