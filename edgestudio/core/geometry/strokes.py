"""The geometry of drawing: one-pixel curves, brushes, segments and intelligent scissors. Points are (x, y)."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import Shape, mask_of, pixels_of

Position = tuple[int, int]
SCISSORS_REACH = 160
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))  # clockwise from above, as (dy, dx)


def clamped(point: Position, shape: Shape) -> Position:
    return min(max(point[0], 0), shape[1] - 1), min(max(point[1], 0), shape[0] - 1)


def curve_pixels(points: Sequence[Position], shape: Shape) -> np.ndarray:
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


def line_pixels(points: Sequence[Position], shape: Shape) -> np.ndarray:
    """A quick likeness of `curve_pixels`, for previews."""
    corners = np.array(points).clip(0, np.array(shape[::-1]) - 1)
    travelled = np.cumsum(np.abs(np.diff(corners, axis=0, prepend=corners[:1])).max(axis=1))
    xs, ys = (np.rint(np.interp(np.arange(travelled[-1] + 1), travelled, side)).astype(np.int64) for side in corners.T)
    return ys * shape[1] + xs


def brush_pixels(points: Sequence[Position], diameter: int, shape: Shape) -> np.ndarray:
    corner = np.min(points, axis=0) - diameter
    local = (np.array([points[0], *points]) - corner).astype(np.int32)
    width, height = local.max(axis=0) + diameter + 1
    patch = np.zeros((height, width), np.uint8)
    cv2.polylines(patch, [local], False, 1, diameter)
    ys, xs = np.nonzero(patch) + corner[::-1, None]
    return (ys * shape[1] + xs)[(ys >= 0) & (ys < shape[0]) & (xs >= 0) & (xs < shape[1])]


def nearest(pixels: np.ndarray, point: Position, reach: float, shape: Shape) -> Position | None:
    """`pixels` are sorted."""
    rows = np.array([point[1] - int(reach), point[1] + int(reach) + 1])
    ys, xs = np.divmod(pixels[slice(*np.searchsorted(pixels, rows * shape[1]))], shape[1])
    distances = np.hypot(xs - point[0], ys - point[1])
    if distances.min(initial=np.inf) > reach:
        return None
    return int(xs[distances.argmin()]), int(ys[distances.argmin()])


def line_ends(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    return pixels[_branches(pixels, shape) <= 1]


class Segments:
    """A set of one-pixel lines, cut at its junctions. With `junctions`, a segment includes those at its ends."""

    def __init__(self, pixels: np.ndarray, shape: Shape, junctions: bool = False) -> None:
        self._shape, self._with_junctions = shape, junctions
        is_junction = _branches(pixels, shape) > 2
        self._junctions, self._pixels = pixels[is_junction], pixels[~is_junction]
        # Branches touch each other diagonally around a junction, so its neighbours are left out and joined after.
        is_tip = _ring(self._pixels, mask_of(self._junctions, shape)).any(axis=0)
        count, labels = cv2.connectedComponents(mask_of(self._pixels[~is_tip], shape).view(np.uint8), connectivity=8)
        self._labels = labels.ravel()[self._pixels]
        beside = _ring(self._pixels[is_tip], labels).max(axis=0)
        self._labels[is_tip] = np.where(beside > 0, beside, count + np.arange(len(beside)))

    def at(self, point: Position, reach: float) -> np.ndarray:
        start = nearest(self._pixels, point, reach, self._shape)
        if start is None:
            lone = nearest(self._junctions, point, reach, self._shape)
            return np.array([lone[1] * self._shape[1] + lone[0]] if lone else [], np.int64)
        label = self._labels[np.searchsorted(self._pixels, start[1] * self._shape[1] + start[0])]
        segment = self._pixels[self._labels == label]
        if not self._with_junctions:
            return segment
        return np.union1d(segment, self._junctions[_ring(self._junctions, mask_of(segment, self._shape)).any(axis=0)])


class Scissors:
    """Mortensen and Barrett's intelligent scissors (1995) from one anchor, on a crop: a 4K photo takes seconds."""

    def __init__(self, photo: np.ndarray, anchor: Position) -> None:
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

    def path_to(self, point: Position) -> list[Position]:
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
