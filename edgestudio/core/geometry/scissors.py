"""Intelligent scissors, after Mortensen and Barrett (1995): the cheapest path along an edge or a line of a photo."""

import math
from itertools import pairwise

import cv2
import numpy as np

from edgestudio.core.geometry.lines import Line, Position, chain_of, freehand
from edgestudio.core.maps import Shape, shape_of

FOLLOWS = {"edge": "Edges", "dark": "Dark lines", "bright": "Bright lines"}
_SIGMA = 1.2
_WIDEST_LINE = 1 / 300  # as a sigma, in shares of the photo's longer side
_FLAT, _FALL = 255, 4.0  # the cost where there is nothing to follow, and the power by which strength lowers it
_DIRECT = 30_000  # pixels; a larger search is made on a reduced picture first
_LEAST_MARGIN = 30
_SNAP_REACH, _SNAP_STEP = 6, 24


class Scissors:
    def __init__(self, photo: np.ndarray, follows: str) -> None:
        strength = _edge_strength(photo) if follows == "edge" else _line_strength(photo, follows == "dark")
        typical = max(float(strength[::3, ::3].mean()), 1e-3 * float(strength.max()), 1e-9)
        self.follows, self._levels = follows, list[np.ndarray]()
        while not self._levels or 4 * strength.size > _DIRECT // 4:
            self._levels.append(_costs(strength / np.float32(typical)))
            strength = _halved(strength)

    def path(self, start: Position, end: Position) -> np.ndarray:
        """The cheapest path between two points, however far apart, as rows of (x, y)."""
        ends = np.array([start, end], np.int64)
        margin = max(_LEAST_MARGIN, round(math.dist(start, end) / 2))
        area = np.minimum(np.ptp(ends, axis=0) + 2 * margin, self._levels[0].shape[::-1]).prod()
        if area <= _DIRECT:
            return self._direct(0, ends, margin)
        level = min(math.ceil(math.log(2 * area / _DIRECT, 4)), len(self._levels) - 1)
        path = self._direct(level, ends >> level, margin >> level)
        while level:
            finer = max(level - 2, 0)
            path, level = self._beside(path, level - finer, finer, ends >> finer), finer
        return path

    def snapped(self, line: Line) -> Line:
        """The line, moved onto what it runs beside."""
        chain = chain_of(line)[:, :2]
        points = np.array([self._cheapest_near(point) for point in _every(chain, 0)])
        # Each of those points may have hit a speck. A second pass leads from between them, and so around them.
        for start in (None, _SNAP_STEP // 2):
            stops = points if start is None else _every(points, start)
            points = np.vstack([self._direct(0, np.array(leg), _SNAP_REACH) for leg in pairwise(stops)])
        return freehand(points)

    def _cheapest_near(self, point: np.ndarray) -> np.ndarray:
        left, top = np.maximum(point - _SNAP_REACH, 0)
        around = self._levels[0][top : point[1] + _SNAP_REACH + 1, left : point[0] + _SNAP_REACH + 1]
        ys, xs = np.indices(around.shape) + np.array([top, left])[:, None, None]
        best = (around * (1 + np.hypot(xs - point[0], ys - point[1]) / (4 * _SNAP_REACH))).argmin()
        return np.array([xs.flat[best], ys.flat[best]])

    def _direct(self, level: int, ends: np.ndarray, margin: int) -> np.ndarray:
        (left, top), (right, bottom) = np.maximum(ends.min(axis=0) - margin, 0), ends.max(axis=0) + margin + 1
        costs = np.ascontiguousarray(self._levels[level][top:bottom, left:right])
        corner, everywhere = np.array([left, top]), np.ones(_reduced(shape_of(costs), 3), np.uint8)
        return _search(costs, everywhere, 3, ends - corner) + corner

    def _beside(self, coarse: np.ndarray, bits: int, level: int, ends: np.ndarray) -> np.ndarray:
        """Refines a coarse path, staying within one coarse pixel of it, or two where they are small."""
        reach = 1 if bits > 1 else 2
        corner = np.maximum(coarse.min(axis=0) - reach, 0)
        (left, top), (right, bottom) = corner << bits, (coarse.max(axis=0) + reach + 1) << bits
        costs = np.ascontiguousarray(self._levels[level][top:bottom, left:right])
        allowed = np.zeros(_reduced(shape_of(costs), bits), np.uint8)
        allowed[coarse[:, 1] - corner[1], coarse[:, 0] - corner[0]] = 1
        corridor = cv2.dilate(allowed, np.ones((2 * reach + 1,) * 2, np.uint8))
        return _search(costs, corridor, bits, ends - (corner << bits)) + (corner << bits)


def _search(costs: np.ndarray, allowed: np.ndarray, bits: int, ends: np.ndarray) -> np.ndarray:
    from edgestudio.core.edges.kernels.paths import cheapest_path

    blocks, indices = np.full(allowed.shape, -1, np.int32), np.flatnonzero(allowed.view(bool))
    blocks.ravel()[indices] = np.arange(len(indices))
    return cheapest_path(costs, blocks, bits, np.ascontiguousarray(ends))[::-1]


def _every(points: np.ndarray, start: int) -> np.ndarray:
    return np.vstack((points[:1], points[start or _SNAP_STEP : -_SNAP_STEP // 3 : _SNAP_STEP], points[-1:]))


def _edge_strength(photo: np.ndarray) -> np.ndarray:
    """The gradient magnitude at each pixel, in the channel where it is greatest."""
    strength = np.zeros(shape_of(photo), np.float32)
    for channel in cv2.split(photo):
        smooth = cv2.GaussianBlur(channel.astype(np.float32), (0, 0), 1)
        np.maximum(strength, cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)), out=strength)
    return strength


def _line_strength(photo: np.ndarray, dark: bool) -> np.ndarray:
    """The greater curvature of the brightness, summed over the widths that a line may have in a photo of this size."""
    grey = (cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY) if photo.ndim == 3 else photo).astype(np.float32)
    pyramid: list[np.ndarray] = [grey if dark else -grey]
    while _SIGMA * 2 ** (len(pyramid) - 1) < _WIDEST_LINE * max(grey.shape):
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    strength = _curvature(pyramid.pop())
    for finer in reversed(pyramid):
        strength = _curvature(finer) + cv2.pyrUp(strength, dstsize=finer.shape[::-1])
    return strength


def _curvature(grey: np.ndarray) -> np.ndarray:
    smooth = cv2.GaussianBlur(grey, (0, 0), _SIGMA)
    xx, yy, xy = (cv2.Sobel(smooth, -1, across, down) for across, down in ((2, 0), (0, 2), (1, 1)))
    return np.maximum(xx + yy + cv2.magnitude(xx - yy, 2 * xy), 0)


def _costs(strength: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(cv2.pow(1 + strength / 3, -_FALL), alpha=_FLAT - 1, beta=1)


def _halved(strength: np.ndarray) -> np.ndarray:
    """Halves by the root mean square: in a mean a thin line fades, and in a maximum every speck grows."""
    even = np.pad(strength, [(0, side % 2) for side in strength.shape], "edge")
    return cv2.sqrt(cv2.resize(even * even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def _reduced(shape: Shape, bits: int) -> Shape:
    return -(-shape[0] >> bits), -(-shape[1] >> bits)
