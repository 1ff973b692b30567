"""How the matchers find the pixels within reach of a pixel, without a stored graph.

Each side's pixels are sorted by (strip of rows, column), so the pixels near a point are a few runs of consecutive
numbers, which are read a block of lanes at a time. Predicted pixels are the first vertices and truth pixels follow
them; each side is padded to whole blocks with pixels that are out of everyone's reach.
"""

from typing import Any

import numpy as np

from edgestudio.core.edges.kernels.jit import helper, kernel
from edgestudio.core.edges.kernels.lanes import LANE_BITS, LANES, LONGEST_SHORT, long_hundredths, short_hundredths

FAR = 1 << 29  # the dual of a pixel that is off, and the length of a pair that is out of reach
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


@helper
def strips_near(y: int, shape: tuple[int, int], disc: tuple[int, int, int, int]) -> tuple[int, int]:
    """The range of strips that the disc around a pixel of row `y` touches."""
    reach, _, shift, _ = disc
    return max(y - reach, 0) >> shift, (min(y + reach, shape[0] - 1) >> shift) + 1


@helper
def blocks_near(
    y: int,
    x: int,
    side: Any,
    strip: int,
    cells: np.ndarray,
    shape: tuple[int, int],
    disc: tuple[int, int, int, int],
    spans: np.ndarray,
) -> tuple[int, int]:
    """The range of blocks that hold one side's pixels under the disc, within a strip."""
    reach, _, shift, _ = disc
    width = shape[1]
    span = spans[U((strip + 1 << shift) - 1 - y + reach)]
    first = cells[side, U(strip * width + max(x - span, 0))]
    last = cells[side, U(strip * width + min(x + span + 1, width))]
    return first >> LANE_BITS, (last + LANES - 1 >> LANE_BITS) * (last > first)


@helper
def pair_lengths(across: Any, down: Any, limit: int) -> Any:
    if limit <= LONGEST_SHORT:
        return short_hundredths(across, down, limit, FAR)
    return long_hundredths(across, down, limit, FAR)
