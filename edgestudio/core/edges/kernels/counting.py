"""A largest matching, without weights, kept from one threshold to the next. It suits thick truth and wide tolerances.

Pixels are numbered and found as in `strips`. Paths are found in rounds. A search from the free predicted pixels, and
one back from the free truth that it reaches, leave only the pixels that can still lie on a path, each labelled with its
distance from free truth. Then free pixels push down those labels (Goldberg and Tarjan, 1988), many for one search.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from edgestudio.core.edges.kernels.jit import helper, kernel
from edgestudio.core.edges.kernels.lanes import LANE_BITS, LANES, bits, least, load, lower_unsigned, where
from edgestudio.core.edges.kernels.mate_log import FREE, log_changes
from edgestudio.core.edges.kernels.strips import FAR, U, blocks_near, strips_near

_CLAMP = 1 << 13  # beyond the largest radius, and small enough to be squared
DETOUR = 3  # how much longer than the shortest a path may grow before it waits for the next round


@helper
def _squared(across: Any, down: Any) -> Any:
    across = lower_unsigned(across + _CLAMP, 2 * _CLAMP) - _CLAMP
    down = lower_unsigned(down + _CLAMP, 2 * _CLAMP) - _CLAMP
    return across * across + down * down


@kernel
def sweep_largest(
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
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the log of changed mates, and where each step's part of it begins."""
    _, limit, _, _ = disc
    count = ys.size
    mates, labels = np.full(count, FREE, np.int32), np.full(count, FAR, np.int32)
    is_on = np.zeros(predicted, np.bool_)
    # A bit for each pixel: truth that has no mate; and what a search may still enter, on either side.
    free, unseen = np.zeros(count // LANES, np.int32), np.zeros(count // LANES, np.int32)
    roots, ahead, back = np.empty(predicted + 1, np.int32), np.empty(count + 1, np.int32), np.empty(count + 1, np.int32)
    logged = np.full(count - predicted, FREE, np.int32)
    log = np.empty((0, 2), np.int32)
    log_starts = np.zeros(starts.size, np.int64)
    log_size = 0

    def put(flags: np.ndarray, v: Any) -> None:
        flags[U(v >> LANE_BITS)] |= 1 << (v & LANES - 1)

    def take(flags: np.ndarray, v: Any) -> None:
        flags[U(v >> LANE_BITS)] &= ~(1 << (v & LANES - 1))

    def nearest_free(u: Any) -> int:
        y, x, nearest, shortest = ys[U(u)], xs[U(u)], FREE, limit + 1
        for strip in range(*strips_near(y, shape, disc)):
            for block in range(*blocks_near(y, x, U(1), strip, cells, shape, disc, spans)):
                if free[U(block)]:
                    squares = _squared(load(xs, block) - x, load(ys, block) - y)
                    squares = where(load(mates, block) == FREE, squares, FAR)
                    if bits(squares < shortest) & free[U(block)]:
                        shortest = least(squares)
                        nearest = block * LANES + trailing_zeros(bits(squares == shortest))
        return nearest

    def enter_neighbours(u: Any, queue: np.ndarray, size: int) -> int:
        """Appends the unseen pixels within reach, and returns the queue's new size."""
        y, x, side = ys[U(u)], xs[U(u)], U(u < predicted)
        for strip in range(*strips_near(y, shape, disc)):
            for block in range(*blocks_near(y, x, side, strip, cells, shape, disc, spans)):
                if unseen[U(block)]:
                    near = bits(_squared(load(xs, block) - x, load(ys, block) - y) < limit + 1) & unseen[U(block)]
                    unseen[U(block)] ^= near
                    while near:
                        queue[U(size)] = block * LANES + trailing_zeros(near)
                        size += 1
                        near &= near - 1
        return size

    def search_ahead(root_count: int) -> int:
        """Lists the truth that the roots can reach, and lets the search back enter their mates."""
        size = done = 0
        for i in range(root_count):
            size = enter_neighbours(roots[U(i)], ahead, size)
            put(unseen, roots[U(i)])
        while done < size and not stop[0]:
            mate = mates[U(ahead[U(done)])]
            done += 1
            if mate != FREE:
                put(unseen, mate)
                size = enter_neighbours(mate, ahead, size)
        return size

    def search_back(reached: int, root_count: int) -> int:
        """Labels the truth from which free truth can be reached. Returns how many roots lead there, nearest first."""
        size = done = kept = 0
        for i in range(reached):
            if mates[U(ahead[U(i)])] == FREE:
                labels[U(ahead[U(i)])] = 0
                size = enter_neighbours(ahead[U(i)], back, size)
        level, level_end = 1, size
        while done < size and not stop[0]:
            if done == level_end:
                level, level_end = level + 1, size
            mate = mates[U(back[U(done)])]
            done += 1
            if mate != FREE:
                labels[U(mate)] = level
                size = enter_neighbours(mate, back, size)
        for i in range(root_count):
            take(unseen, roots[U(i)])
        for i in range(size):
            roots[U(kept)] = back[U(i)]
            kept += mates[U(back[U(i)])] == FREE
        for i in range(reached):  # truth without a label stays out of all searches until a matched pixel leaves
            v = ahead[U(i)]
            if labels[U(v)] != FAR:
                put(unseen, v)
            if mates[U(v)] != FREE:
                take(unseen, mates[U(v)])
        return kept

    def lowest_neighbour(u: Any, enough: int) -> int:
        y, x, lowest, best = ys[U(u)], xs[U(u)], FREE, FAR
        for strip in range(*strips_near(y, shape, disc)):
            for block in range(*blocks_near(y, x, U(1), strip, cells, shape, disc, spans)):
                heights = load(labels, block)
                if bits(heights < best):
                    heights = where(_squared(load(xs, block) - x, load(ys, block) - y) < limit + 1, heights, FAR)
                    if bits(heights < best):
                        best = max(least(heights), enough)
                        lowest = block * LANES + trailing_zeros(bits(heights < best + 1))
                        if best == enough:
                            return lowest
        return lowest

    def push(root: Any) -> int:
        """Takes the lowest neighbour, whose mate does the same. Returns the pixel that is left free, if any."""
        u, enough, steps_left = np.int64(root), 0, FAR
        while True:
            v = lowest_neighbour(u, enough)
            if v == FREE or labels[U(v)] > steps_left:
                return int(u)
            steps_left = min(steps_left, labels[U(v)] + DETOUR) - 1
            enough, pushed_out = max(labels[U(v)] - 1, 0), np.int64(mates[U(v)])
            mates[U(u)], mates[U(v)] = v, u
            labels[U(v)] += 1
            if pushed_out == FREE:
                take(free, v)
                return FREE
            u, mates[U(pushed_out)] = pushed_out, FREE

    for v in range(predicted, count):
        if ys[v] >= 0:
            put(free, v)
            put(unseen, v)
    truth_flags = unseen[predicted // LANES :].copy()

    for step in range(starts.size - 1):
        root_count, has_freed = 0, False
        for i in range(starts[step], starts[step + 1]):
            u = max(flips[U(i)], ~flips[U(i)])
            is_on[U(u)] = flips[U(i)] >= 0
            if mates[U(u)] != FREE:
                put(free, mates[U(u)])
                mates[U(mates[U(u)])], mates[U(u)], has_freed = FREE, FREE, True
            roots[U(root_count)] = u
            root_count += flips[U(i)] >= 0
        if has_freed:
            for block in range(truth_flags.size):  # assigning a slice takes numba seconds to compile
                unseen[predicted // LANES + block] = truth_flags[block]
            root_count = 0
            for u in range(predicted):
                roots[U(root_count)] = u
                root_count += is_on[u] and mates[u] == FREE
        kept = 0
        for i in range(root_count):
            u, v = roots[U(i)], nearest_free(roots[U(i)])
            if v == FREE:
                roots[U(kept)] = u
                kept += 1
            else:
                mates[U(u)], mates[U(v)] = v, u
                take(free, v)
        while kept:
            reached = search_ahead(kept)
            root_count, kept = search_back(reached, kept), 0
            for i in range(root_count):
                if stop[0]:
                    return log[:0], log_starts
                roots[U(kept)] = push(roots[U(i)])
                kept += roots[U(kept)] != FREE
            for i in range(reached):
                labels[U(ahead[U(i)])] = FAR
        log, log_size = log_changes(log, log_size, mates[predicted:], logged)
        log_starts[step + 1] = log_size
        stop[1] = 100 * step // starts.size
    return log[:log_size], log_starts
