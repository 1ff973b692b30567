"""Edge maps and sets of pixels.

A map is a 2-D array: uint8 (v/255), uint16 (v/65535) or floats in [0, 1]. A set of pixels is an array of flat,
row-major pixel numbers.
"""

import math

import numpy as np

Shape = tuple[int, int]
AREAS = 0.9  # the share of pixels that start a solid block, beyond which they are regions and not thick lines


def shape_of(array: np.ndarray) -> Shape:
    return array.shape[0], array.shape[1]


def full_scale(values: np.ndarray) -> int:
    return int(np.iinfo(values.dtype).max) if values.dtype in (np.uint8, np.uint16) else 1


def as_unit(values: np.ndarray, dtype: type = np.float64) -> np.ndarray:
    return np.divide(values, full_scale(values), dtype=dtype)


def as_bytes(values: np.ndarray) -> np.ndarray:
    """Rounds to 8 bits, half up."""
    if values.dtype == np.uint8:
        return values
    return (as_unit(values, np.float32) * np.float32(255) + np.float32(0.5)).astype(np.uint8)


def pixels_of(mask: np.ndarray) -> np.ndarray:
    return np.flatnonzero(mask if mask.dtype == bool else mask != 0)


def mask_of(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    mask = np.zeros(shape, bool)
    mask.ravel()[pixels] = True
    return mask


def solid_counts(mask: np.ndarray) -> tuple[int, int]:
    """How many pixels start a solid 2×2 block, and how many are on: their ratio tells thick from thin."""
    pairs = mask[:-1] & mask[1:]
    return int(np.count_nonzero(pairs[:, :-1] & pairs[:, 1:])), int(np.count_nonzero(mask))


def squared_reach(radius: float) -> int:
    return math.floor(radius * radius + 1e-9)


def disc_half_widths(radius: float) -> np.ndarray:
    """The half width of the inclusive disc at each distance from its middle row."""
    limit = squared_reach(radius)
    return np.array([math.isqrt(limit - row * row) for row in range(math.isqrt(limit) + 1)], np.int64)


def within(pixels: np.ndarray, targets: np.ndarray, radius: float) -> np.ndarray:
    """For each pixel, whether the mask `targets` has a pixel within the radius."""
    from edgestudio.core.edges.kernels.distance import any_within

    return any_within(pixels.astype(np.int64), np.ascontiguousarray(targets, bool), disc_half_widths(radius))
