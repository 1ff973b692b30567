"""The matchers, as sweeps that repair the previous threshold's matching.

No adjacency is stored. Each side's pixels are sorted by (strip of rows, column), so the pixels near a point are a few
runs of consecutive numbers. Predicted pixels are vertices 0 to P − 1, and truth pixels follow them.
"""

import numpy as np

from edgestudio.core.kernels.jit import kernel

FAR = 1 << 29  # the dual of a pixel that is off, and the negated weight of a pair that is out of reach
FREE = -1
U = np.uint64  # an unsigned index spares numba's check for negative ones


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
def _log_changes(log: np.ndarray, size: int, mates: np.ndarray, logged: np.ndarray) -> tuple[np.ndarray, int]:
    """Appends (truth pixel, its new mate) for each truth pixel whose mate differs from the one last logged."""
    if size + mates.size >= len(log):
        longer = np.empty((2 * (size + mates.size) + 1, 2), np.int32)
        for i in range(size):
            longer[i, 0], longer[i, 1] = log[i, 0], log[i, 1]
        log = longer
    for truth in range(mates.size):
        if mates[truth] != logged[truth]:
            logged[truth] = mates[truth]
            log[size, 0], log[size, 1] = truth, mates[truth]
            size += 1
    return log, size


@kernel
def sweep_one_to_one(
    ys: np.ndarray,
    xs: np.ndarray,
    predicted: int,
    cells: np.ndarray,
    shape: tuple[int, int],
    shift: int,
    weights: np.ndarray,
    spans: np.ndarray,
    flips: np.ndarray,
    starts: np.ndarray,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keeps a maximum-weight matching through the flips, by one Hungarian stage for each vertex that needs it.

    Returns the log of changed mates, where each step's part of it begins, and the final duals, which prove the last
    matching optimal.
    """
    height, width = shape
    count = ys.size
    side = weights.shape[1]
    reach = side // 2
    centre = weights.size // 2
    weight_at = weights.ravel()
    places = np.empty(count, np.int32)
    duals = np.zeros(count, np.int32)
    for v in range(count):
        places[v] = ys[v] * side + xs[v]
        duals[v] = FAR if v < predicted else 0
    mates = np.full(count, FREE, np.int32)
    distances = np.full(count, FAR, np.int32)
    parents = np.empty(count, np.int32)
    touched = np.empty(count, np.int32)
    heap = np.empty(count + 1, np.int64)
    slots = np.empty(count, np.int32)
    roots = np.empty(count, np.int32)
    logged = np.full(count - predicted, FREE, np.int32)
    log = np.empty((0, 2), np.int32)
    log_starts = np.zeros(starts.size, np.int64)
    log_size = 0
    in_strip = (1 << shift) - 1

    for step in range(starts.size - 1):
        root_count = 0
        for flip in flips[starts[step] : starts[step + 1]]:
            if flip >= 0:
                roots[root_count] = flip
                root_count += 1
        for flip in flips[starts[step] : starts[step + 1]]:
            if flip < 0:
                duals[~flip] = FAR
                mate = mates[~flip]
                if mate != FREE:
                    mates[mate] = mates[~flip] = FREE
                    roots[root_count] = mate
                    root_count += 1

        for r in range(root_count):
            if stop[0]:
                return log[:0], log_starts, duals
            root = np.int64(roots[r])
            if root < predicted:
                other, offset = 1, predicted
                y, x = ys[U(root)], xs[U(root)]
                origin = centre - places[U(root)]
                best = 0
                for strip in range(max(y - reach, 0) >> shift, (min(y + reach, height - 1) >> shift) + 1):
                    span = spans[U((strip << shift) - y + reach + in_strip)]
                    first = cells[1, U(strip * width + max(x - span, 0))] + offset
                    last = cells[1, U(strip * width + min(x + span + 1, width))] + offset
                    for v in range(first, last):
                        best = max(best, weight_at[U(places[U(v)] + origin)] - duals[U(v)])
                duals[U(root)] = best
            else:
                other, offset = 0, 0
            if duals[U(root)] == 0 or mates[U(root)] != FREE:
                continue

            # Dijkstra over the slacks. `end` is the best way out so far, at the distance `bound`: a free vertex of
            # the other side, or a vertex of the root's side whose dual would reach zero.
            bound = np.int64(duals[U(root)])
            end = u = root
            distance = heap_size = touched_count = 0
            while True:
                base = distance + duals[U(u)]
                y, x = ys[U(u)], xs[U(u)]
                origin = centre - places[U(u)]
                for strip in range(max(y - reach, 0) >> shift, (min(y + reach, height - 1) >> shift) + 1):
                    span = spans[U((strip << shift) - y + reach + in_strip)]
                    first = cells[U(other), U(strip * width + max(x - span, 0))] + offset
                    last = cells[U(other), U(strip * width + min(x + span + 1, width))] + offset
                    for v in range(first, last):
                        through = base + duals[U(v)] - weight_at[U(places[U(v)] + origin)]
                        if through >= min(bound, distances[U(v)]):
                            continue
                        parents[U(v)] = u
                        if mates[U(v)] == FREE:
                            bound, end = through, np.int64(v)
                            continue
                        if distances[U(v)] == FAR:
                            touched[U(touched_count)] = v
                            touched_count += 1
                            heap_size += 1
                            slot = heap_size
                        else:
                            slot = slots[U(v)]
                        distances[U(v)] = through
                        entry = (through << 32) | v
                        while slot > 1 and heap[U(slot >> 1)] > entry:
                            heap[U(slot)] = heap[U(slot >> 1)]
                            slots[U(heap[U(slot)] & 0xFFFFFFFF)] = slot
                            slot >>= 1
                        heap[U(slot)] = entry
                        slots[U(v)] = slot
                if heap_size == 0 or heap[1] >> 32 >= bound:
                    break
                distance = heap[1] >> 32
                u = np.int64(mates[U(heap[1] & 0xFFFFFFFF)])
                if distance + duals[U(u)] < bound:
                    bound, end = distance + duals[U(u)], u
                entry = heap[U(heap_size)]
                heap_size -= 1
                slot = 1
                while 2 * slot <= heap_size:
                    child = 2 * slot + (heap[U(2 * slot + 1)] < heap[U(2 * slot)])
                    if heap[U(child)] >= entry:
                        break
                    heap[U(slot)] = heap[U(child)]
                    slots[U(heap[U(slot)] & 0xFFFFFFFF)] = slot
                    slot = child
                heap[U(slot)] = entry
                slots[U(entry & 0xFFFFFFFF)] = slot

            duals[U(root)] -= bound
            for i in range(touched_count):
                v = touched[i]
                gap = max(bound - distances[U(v)], 0)
                duals[U(v)] += gap
                duals[U(mates[U(v)])] -= gap
                distances[U(v)] = FAR
            if (end < predicted) == (root < predicted):
                giver = end
                end = np.int64(mates[U(giver)])
                mates[U(giver)] = FREE
            while end != FREE:
                u = np.int64(parents[U(end)])
                previous = mates[U(u)]
                mates[U(u)], mates[U(end)] = end, u
                end = np.int64(previous)

        log, log_size = _log_changes(log, log_size, mates[predicted:], logged)
        log_starts[step + 1] = log_size
    return log[:log_size], log_starts, duals


@kernel
def sweep_distance(
    ys: np.ndarray,
    xs: np.ndarray,
    predicted: int,
    cells: np.ndarray,
    shape: tuple[int, int],
    shift: int,
    weights: np.ndarray,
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
    count = ys.size
    side = weights.shape[1]
    reach = side // 2
    weight_at = weights.ravel()
    on = np.zeros(predicted, np.bool_)
    near_truth = np.zeros(predicted, np.bool_)
    mates = np.full(count, FREE, np.int32)
    closeness = np.zeros(count, np.int32)
    seekers = np.empty(count, np.int32)
    logged = np.full(count - predicted, FREE, np.int32)
    log = np.empty((0, 2), np.int32)
    log_starts = np.zeros(starts.size, np.int64)
    log_size = 0
    for step in range(starts.size - 1):
        seeker_count = 0
        for flip in flips[starts[step] : starts[step + 1]]:
            on[max(flip, ~flip)] = flip >= 0
            seekers[seeker_count] = flip
            seeker_count += flip >= 0
        for truth in range(predicted, count):
            if mates[U(truth)] != FREE and not on[U(mates[U(truth)])]:
                mates[truth], closeness[truth] = FREE, 0
                seekers[seeker_count] = truth
                seeker_count += 1
        for u in seekers[:seeker_count]:
            if stop[0]:
                return log[:0], log_starts, near_truth
            other, offset = (1, predicted) if u < predicted else (0, 0)
            y, x = ys[U(u)], xs[U(u)]
            origin = weights.size // 2 - y * side - x
            for strip in range(max(y - reach, 0) >> shift, (min(y + reach, height - 1) >> shift) + 1):
                span = spans[U((strip << shift) - y + reach + (1 << shift) - 1)]
                first = cells[other, U(strip * width + max(x - span, 0))] + offset
                last = cells[other, U(strip * width + min(x + span + 1, width))] + offset
                for v in range(first, last):
                    weight = weight_at[U(ys[U(v)] * side + xs[U(v)] + origin)]
                    pixel, drawn = U(min(u, v)), U(max(u, v))
                    near_truth[pixel] |= weight > 0
                    if weight > closeness[drawn] and on[pixel]:
                        mates[drawn], closeness[drawn] = pixel, weight
        log, log_size = _log_changes(log, log_size, mates[predicted:], logged)
        log_starts[step + 1] = log_size
    return log[:log_size], log_starts, near_truth


@kernel
def count_matches(
    log: np.ndarray, log_starts: np.ndarray, truth_count: int, predicted: int
) -> tuple[np.ndarray, np.ndarray]:
    """Replays the annotators' logs side by side; `log_starts` has a row for each.

    Returns, for each step, the matched truth pixels and the predicted pixels that are the mate of at least one.
    """
    annotators, steps = log_starts.shape[0], log_starts.shape[1] - 1
    mates = np.full(truth_count, FREE, np.int32)
    takers = np.zeros(predicted, np.int32)
    matched_truth = np.empty(steps, np.int64)
    matched_predicted = np.empty(steps, np.int64)
    truths = taken = 0
    for step in range(steps):
        for annotator in range(annotators):
            for i in range(log_starts[annotator, step], log_starts[annotator, step + 1]):
                truth, new = log[i, 0], log[i, 1]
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
