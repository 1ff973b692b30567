"""The area opening of a map, by union and find, after Meijster and Wilkinson (2002)."""

import numpy as np

from edgestudio.core.edges.kernels.jit import kernel


@kernel
def area_opening(values: np.ndarray, order: np.ndarray, least: int) -> np.ndarray:
    """Lowers each pixel to the highest level at which its piece has `least` pixels. `order` is brightest first."""
    height, width = values.shape
    parents, areas = np.full(values.size, -1, np.int32), np.zeros(values.size, np.int32)
    for pixel in order:
        y, x = pixel // width, pixel % width
        parents[pixel], area = pixel, 1
        for row in range(max(y - 1, 0), min(y + 2, height)):
            for other in range(row * width + max(x - 1, 0), row * width + min(x + 2, width)):
                root = np.int64(other)
                if parents[root] < 0:
                    continue
                while parents[root] != root:
                    parents[root] = parents[parents[root]]
                    root = np.int64(parents[root])
                if root != pixel:
                    area = min(area + areas[root], least)
                    if areas[root] < least:
                        parents[root] = pixel
        areas[pixel] = area
    flat, opened = values.reshape(-1), np.zeros(values.size, np.float32)
    for pixel in order[::-1]:
        if parents[pixel] != pixel:
            opened[pixel] = opened[parents[pixel]]
        elif areas[pixel] >= least:
            opened[pixel] = flat[pixel]
    return opened.reshape(height, width)
