"""Polylines between the pixels.

A polyline is a float array of rows (x, y), with the centre of a pixel at whole numbers. A closed one ends on its first
point.
"""

import math

import cv2
import numpy as np

from edgestudio.core.geometry.lines import is_closed, travelled

Polyline = np.ndarray
_HEADING_POINTS = 10


def length_of(points: Polyline) -> float:
    steps = points[1:] - points[:-1]
    return float(np.hypot(steps[:, 0], steps[:, 1]).sum())


def resampled(points: Polyline) -> Polyline:
    """Returns the same way in even steps of at most a pixel, with the same ends."""
    distances = travelled(points)
    stops = np.linspace(0, distances[-1], math.ceil(distances[-1]) + 1)
    return np.column_stack([np.interp(stops, distances, values) for values in points.T])


def smoothed(points: Polyline, sigma: float) -> Polyline:
    """Smooths evenly spaced points. The ends of an open polyline stay, and a circle keeps its size."""
    if len(points) < 4:
        return points
    closed = is_closed(points)
    blurred = _blurred(points, sigma, closed)
    # A blur alone pulls every bend inwards. Adding back the blur of what it took undoes that.
    result = blurred + _blurred(points - blurred, sigma, closed)
    result[[0, -1]] = result[0] if closed else points[[0, -1]]
    return result


def normals_of(points: Polyline, sigma: float = 3.0) -> np.ndarray:
    """Returns the unit vector across the polyline at each of at least two evenly spaced points."""
    closed = is_closed(points)
    blurred = _blurred(points, sigma, closed)
    tangents = np.concatenate((blurred[1:], blurred[-1:])) - np.concatenate((blurred[:1], blurred[:-1]))
    if closed:
        tangents[[0, -1]] = blurred[1] - blurred[-2]
    return unit(tangents[:, ::-1] * (-1, 1))


def heading_of(points: Polyline) -> np.ndarray:
    """Returns the unit vector that points out of the polyline at its first point."""
    return unit(points[0] - points[min(_HEADING_POINTS, len(points) - 1)])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.hypot(vectors[..., :1], vectors[..., 1:]), 1e-9)


def near_pairs(points: np.ndarray, reach: float) -> np.ndarray:
    """Returns a row of two indices, the lower first, for each two points that are within reach of each other."""
    from scipy.spatial import KDTree

    return KDTree(points, balanced_tree=False, compact_nodes=False).query_pairs(reach, output_type="ndarray")


def _blurred(points: Polyline, sigma: float, closed: bool) -> Polyline:
    reach = math.ceil(3 * sigma)
    if closed:
        padded = points[np.arange(-reach, len(points) + reach) % (len(points) - 1)]
    else:
        inward = np.arange(1, reach + 1).clip(max=len(points) - 1)
        padded = np.concatenate((2 * points[0] - points[inward[::-1]], points, 2 * points[-1] - points[-1 - inward]))
    kernel, blurred = cv2.getGaussianKernel(2 * reach + 1, sigma)[:, 0], np.empty(points.shape)
    for axis in (0, 1):  # on so few values, this is several times quicker than OpenCV's filter
        blurred[:, axis] = np.convolve(padded[:, axis], kernel, "valid")
    return blurred
