"""The pixels under a wide line, and inside a closed one."""

from functools import lru_cache

import cv2
import numpy as np

from edgestudio.core.geometry.lines import Line, Position, chain_of, pixels_along
from edgestudio.core.geometry.shapes import disc
from edgestudio.core.maps import Shape


def clamped(point: Position, shape: Shape) -> Position:
    return min(max(point[0], 0), shape[1] - 1), min(max(point[1], 0), shape[0] - 1)


def brush_pixels(line: Line, width: int, shape: Shape) -> np.ndarray:
    """The sorted pixels under a wide line. A disc that moves by a pixel covers anew only what is on its rim."""
    chain, (whole, rim) = chain_of(line)[:, :2], _disc_offsets(width)
    points = np.vstack((chain[0] + whole, (chain[1:, None] + rim).reshape(-1, 2)))
    return np.unique(pixels_along(points[((points >= 0) & (points < shape[::-1])).all(axis=1)], shape))


def filled_pixels(line: Line, shape: Shape) -> np.ndarray:
    """The sorted pixels inside a closed line, with those of the line itself."""
    corner = line[:, :2].min(axis=0)
    local = (line[:, :2] - corner).astype(np.int32)
    patch = cv2.fillPoly(np.zeros(local.max(axis=0)[::-1] + 1, np.uint8), [local], [1])
    ys, xs = np.nonzero(patch)
    return (ys + corner[1]) * shape[1] + xs + corner[0]


def nearest_index(pixels: np.ndarray, point: Position, reach: float, shape: Shape) -> int | None:
    """The index in `pixels`, which are sorted, of the nearest one within reach."""
    rows = np.array([point[1] - int(reach), point[1] + int(reach) + 1])
    first, last = np.searchsorted(pixels, rows * shape[1])
    ys, xs = np.divmod(pixels[first:last], shape[1])
    distances = np.hypot(xs - point[0], ys - point[1])
    return int(first + distances.argmin()) if distances.min(initial=np.inf) <= reach else None


@lru_cache(maxsize=16)
def _disc_offsets(width: int) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of a disc's pixels and of its rim, centred as in `shapes.widened`."""
    whole = disc(width)
    inner = cv2.erode(whole, np.ones((3, 3), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=[0])
    return width // 2 - np.argwhere(whole)[:, ::-1], width // 2 - np.argwhere(whole > inner)[:, ::-1]
