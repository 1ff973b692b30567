"""Dijkstra's cheapest path through a picture of costs, within chosen blocks of it."""

import heapq

import numpy as np

from edgestudio.core.edges.kernels.jit import kernel

_STRAIGHT, _DIAGONAL = 5, 7
_NODE_BITS = 28


@kernel
def cheapest_path(costs: np.ndarray, blocks: np.ndarray, bits: int, ends: np.ndarray) -> np.ndarray:
    """Rows of (x, y), from `ends[1]` back to `ends[0]`.

    `blocks` numbers the squares of 2^bits pixels that the path may use, and is −1 elsewhere. Only those take memory,
    so a long corridor through a large photo is cheap. They must connect the ends.
    """
    height, width = costs.shape
    inner, count = (1 << bits) - 1, blocks.max() + 1
    corners = np.empty((count, 2), np.int64)
    for row in range(blocks.shape[0]):
        for column in range(blocks.shape[1]):
            if blocks[row, column] >= 0:
                corners[blocks[row, column], 0], corners[blocks[row, column], 1] = column << bits, row << bits
    totals = np.full(count << 2 * bits, np.iinfo(np.int32).max, np.int32)
    came_by = np.zeros(count << 2 * bits, np.uint8)
    x, y = ends[0, 0], ends[0, 1]
    heap = [np.int64(blocks[y >> bits, x >> bits] << 2 * bits | (y & inner) << bits | x & inner)]
    totals[heap[0]] = 0
    while heap:
        entry = heapq.heappop(heap)
        total, node = entry >> _NODE_BITS, entry & (1 << _NODE_BITS) - 1
        if total > totals[node]:
            continue
        x, y = corners[node >> 2 * bits, 0] + (node & inner), corners[node >> 2 * bits, 1] + (node >> bits & inner)
        if x == ends[1, 0] and y == ends[1, 1]:
            break
        for way in range(9):
            nx, ny = x + way % 3 - 1, y + way // 3 - 1
            if nx < 0 or ny < 0 or nx >= width or ny >= height or blocks[ny >> bits, nx >> bits] < 0:
                continue
            other = blocks[ny >> bits, nx >> bits] << 2 * bits | (ny & inner) << bits | nx & inner
            reached = total + np.int64(costs[ny, nx]) * (_STRAIGHT if way & 1 else _DIAGONAL)
            if reached < totals[other]:
                totals[other], came_by[other] = reached, way
                heapq.heappush(heap, reached << _NODE_BITS | other)
    path, length = np.empty((totals.size, 2), np.int64), 0
    while True:
        path[length, 0], path[length, 1], length = x, y, length + 1
        if x == ends[0, 0] and y == ends[0, 1]:
            return path[:length].copy()
        back = np.int64(came_by[blocks[y >> bits, x >> bits] << 2 * bits | (y & inner) << bits | x & inner])
        x, y = x - back % 3 + 1, y - back // 3 + 1
