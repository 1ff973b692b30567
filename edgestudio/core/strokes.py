"""The geometry of drawing: one-pixel curves, brushes, segments and intelligent scissors. Points are (x, y)."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from edgestudio.core.maps import Shape, mask_of, pixels_of
from edgestudio.core.thinning import thin

Spot = tuple[int, int]
SCISSORS_REACH = 160
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))  # clockwise from above, as (dy, dx)


def clamped(point: Spot, shape: Shape) -> Spot:
    return min(max(point[0], 0), shape[1] - 1), min(max(point[1], 0), shape[0] - 1)


def curve_pixels(points: Sequence[Spot], shape: Shape) -> np.ndarray:
    """An 8-connected line through the points, without the corner pixels that would make it thicker than one."""
    points = [clamped(point, shape) for point in points]
    chain = points[:1]
    for start, end in pairwise(points):
        length = max(abs(end[0] - start[0]), abs(end[1] - start[1]))
        for x, y in np.rint(np.linspace(start, end, length + 1)[1:]).astype(int).tolist():
            while len(chain) > 1 and max(abs(x - chain[-2][0]), abs(y - chain[-2][1])) == 1:
                chain.pop()
            chain.append((x, y))
    pixels = np.unique(np.array([y * shape[1] + x for x, y in chain], np.int64))
    return _without_blocks(pixels, shape)


def brush_pixels(points: Sequence[Spot], diameter: int, shape: Shape) -> np.ndarray:
    corner = np.min(points, axis=0) - diameter
    local = (np.array([points[0], *points]) - corner).astype(np.int32)
    width, height = local.max(axis=0) + diameter + 1
    patch = np.zeros((height, width), np.uint8)
    cv2.polylines(patch, [local], False, 1, diameter)
    ys, xs = np.nonzero(patch) + corner[::-1, None]
    return (ys * shape[1] + xs)[(ys >= 0) & (ys < shape[0]) & (xs >= 0) & (xs < shape[1])]


def nearest(pixels: np.ndarray, point: Spot, reach: float, shape: Shape) -> Spot | None:
    """`pixels` are sorted."""
    rows = np.array([point[1] - int(reach), point[1] + int(reach) + 1])
    ys, xs = np.divmod(pixels[slice(*np.searchsorted(pixels, rows * shape[1]))], shape[1])
    distances = np.hypot(xs - point[0], ys - point[1])
    if distances.min(initial=np.inf) > reach:
        return None
    return int(xs[distances.argmin()]), int(ys[distances.argmin()])


def line_ends(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    return pixels[_branches(pixels, shape) <= 1]


def segment_at(pixels: np.ndarray, point: Spot, reach: float, shape: Shape) -> np.ndarray:
    """The run of pixels nearest the point, as far as the junctions at its ends, which it leaves out."""
    junctions = _branches(pixels, shape) > 2
    start = nearest(pixels[~junctions], point, reach, shape)
    if start is None:
        return pixels[:0]
    # Branches touch each other diagonally around a junction, so the walk takes its neighbours but stops there.
    beside_junction = _ring(pixels, mask_of(pixels[junctions], shape)).any(axis=0)
    open_road = mask_of(pixels[~junctions & ~beside_junction], shape)
    if not open_road[start[1], start[0]]:
        inner = nearest(pixels[~junctions & ~beside_junction], start, 1.5, shape)
        if inner is None:
            return np.array([start[1] * shape[1] + start[0]])
        start = inner
    filled = open_road.view(np.uint8)
    cv2.floodFill(filled, None, start, 2, flags=8)
    walked = filled == 2
    tips = pixels[beside_junction & ~junctions]
    return np.union1d(pixels_of(walked), tips[_ring(tips, walked).any(axis=0)])


class Scissors:
    """Mortensen and Barrett's intelligent scissors (1995) from one anchor, on a crop: a 4K photo takes seconds."""

    def __init__(self, photo: np.ndarray, anchor: Spot) -> None:
        self.anchor = anchor
        self._corner = np.maximum(np.array(anchor) - SCISSORS_REACH, 0)
        left, top = self._corner
        crop = photo[top : anchor[1] + SCISSORS_REACH + 1, left : anchor[0] + SCISSORS_REACH + 1]
        self._shape = crop.shape[0], crop.shape[1]
        stretched = cv2.normalize(crop, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
        self._tool = cv2.segmentation.IntelligentScissorsMB()
        self._tool.setEdgeFeatureCannyParameters(24, 64)
        self._tool.setGradientMagnitudeMaxLimit(200)
        self._tool.applyImage(cv2.GaussianBlur(stretched, (0, 0), 1))
        self._tool.buildMap((anchor[0] - int(left), anchor[1] - int(top)))

    def path_to(self, point: Spot) -> list[Spot]:
        """Follows the photo's edges from the anchor, as far towards the point as the crop goes."""
        x, y = (np.array(point) - self._corner).tolist()
        path = self._tool.getContour(clamped((x, y), self._shape)).reshape(-1, 2) + self._corner
        return [(x, y) for x, y in path.tolist()]


def _ring(pixels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The mask at the eight neighbours of each pixel."""
    padded = np.pad(mask, 1)
    ys, xs = np.divmod(pixels, mask.shape[1])
    return np.array([padded[ys + 1 + dy, xs + 1 + dx] for dy, dx in _RING])


def _branches(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    ring = _ring(pixels, mask_of(pixels, shape))
    return np.sum(ring & ~np.roll(ring, 1, axis=0), axis=0)


def _without_blocks(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    """Thins a stroke that runs back alongside itself."""
    corners = pixels[pixels % shape[1] < shape[1] - 1]
    solid = np.isin(corners + np.array([[1], [shape[1]], [shape[1] + 1]]), pixels).all(axis=0).any()
    return pixels_of(thin(mask_of(pixels, shape))) if solid else pixels
