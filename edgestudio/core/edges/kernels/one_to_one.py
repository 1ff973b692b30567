"""The one-to-one matcher, as a sweep that repairs the previous threshold's matching."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from edgestudio.core.edges.kernels.jit import kernel
from edgestudio.core.edges.kernels.lanes import (
    LANES,
    bits,
    lane_numbers,
    least,
    load,
    lower,
    lower_unsigned,
    spread,
    store,
    where,
)
from edgestudio.core.edges.kernels.mate_log import FREE, log_changes
from edgestudio.core.edges.kernels.strips import FAR, U, blocks_near, pair_lengths, strips_near

UNSEEN, OPEN, CLOSED = range(3)
UNKNOWN = -1
SETTLED = -1  # as a distance: below all others when signed, and above them when not
REMEMBERED = 1 << 14  # blocks of lengths, at least; that is a megabyte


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
    _, limit, _, top_weight = disc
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
    # A vertex is visited many times, so its row of blocks and pair lengths is remembered until the room runs out.
    room = REMEMBERED + count // LANES + LANES  # and the longest row, where each strip may repeat a block
    row_blocks, row_lengths = np.empty(room, np.int32), np.empty(room * LANES, np.int32)
    row_starts, row_ends = np.empty(count, np.int32), np.full(count, UNKNOWN, np.int32)
    row_owners, used = np.empty(count, np.int32), np.zeros(2, np.int32)  # how many blocks, and how many owners
    logged = np.full(count - predicted, FREE, np.int32)
    log = np.empty((0, 2), np.int32)
    log_starts = np.zeros(starts.size, np.int64)
    log_size = 0

    # numba inlines the phases, so they cost no call and share the arrays above.
    def remember_row(u: Any) -> None:
        """Stores the blocks that hold a vertex within reach of `u`, and the lengths to their vertices."""
        size, owners = np.int64(used[0]), np.int64(used[1])
        if size > REMEMBERED:
            for i in range(owners):
                row_ends[U(row_owners[U(i)])] = UNKNOWN
            size = owners = np.int64(0)
        row_starts[U(u)], row_owners[U(owners)] = size, u
        y, x, other = ys[U(u)], xs[U(u)], U(u < predicted)
        for strip in range(*strips_near(y, shape, disc)):
            for block in range(*blocks_near(y, x, other, strip, cells, shape, disc, spans)):
                lengths = pair_lengths(load(xs, block) - x, load(ys, block) - y, limit)
                row_blocks[U(size)] = block
                store(row_lengths, size, lengths)
                size += bits(lengths < FAR) != 0
        row_ends[U(u)], used[0], used[1] = size, size, owners + 1

    def apply_flips(step: int) -> int:
        """Switches pixels on and off. The roots are the arrivals near truth, and then the truth that lost its mates."""
        root_count = freed_count = 0
        for i in range(starts[step], starts[step + 1]):
            pixel, arrives = np.int64(max(flips[U(i)], ~flips[U(i)])), flips[U(i)] >= 0
            mate = mates[U(pixel)]
            if row_ends[U(pixel)] == UNKNOWN:
                remember_row(pixel)
            roots[U(root_count)], freed[U(freed_count)] = pixel, mate
            root_count += arrives & (row_ends[U(pixel)] > row_starts[U(pixel)])
            freed_count += mate != FREE
            duals[U(pixel)], mates[U(pixel)] = 0 if arrives else FAR, FREE
        for i in range(freed_count):
            roots[U(root_count + i)], mates[U(freed[U(i)])] = freed[U(i)], FREE
        return root_count + freed_count

    def relax_neighbours(
        u: Any, distance: int, queued: int, reached_count: int, frontier_size: int
    ) -> tuple[int, int, int]:
        """Shortens the way to each vertex within reach of `u`. Returns the three lists' new lengths."""
        if row_ends[U(u)] == UNKNOWN:
            remember_row(u)
        base = distance + duals[U(u)] - top_weight
        for entry in range(row_starts[U(u)], row_ends[U(u)]):
            block = row_blocks[U(entry)]
            through, known = load(duals, block) + base + load(row_lengths, entry), load(distances, block)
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
        bound: Any = np.int64(duals[U(root)])
        end: Any = root
        u = root
        distance = settled = queued = reached_count = frontier_size = 0
        while True:
            queued, reached_count, frontier_size = relax_neighbours(u, distance, queued, reached_count, frontier_size)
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
