"""Exact tests for "is any of those pixels within the radius?"."""

import numpy as np

from edgestudio.core.edges.kernels.jit import kernel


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
