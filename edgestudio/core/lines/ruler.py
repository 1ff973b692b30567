"""The edges that a straight line crosses, between the pixels."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.lines.sampling import profiles_at, vertex_offsets

_STEP = 0.5  # pixels between samples
_BESIDE = np.arange(-2, 3)  # parallel profiles, whose mean has less noise
_SIGMA = 0.6  # in pixels; more would push the two edges of a thin line apart
_WEAKEST = 0.25  # as a share of the steepest edge
_SIGNIFICANCE = 5.0  # in standard deviations of the slope's noise


@dataclass(frozen=True)
class Crossing:
    distance: float  # from the start
    point: tuple[float, float]
    slope: float  # grey levels a pixel, positive from dark to bright


def edges_along(photo: np.ndarray, start: tuple[float, float], end: tuple[float, float]) -> list[Crossing]:
    """Finds the edges between two points of a grey or BGR photo, in order from the start."""
    from scipy.signal import find_peaks

    length = math.dist(start, end)
    if length < 2:
        return []
    direction = np.subtract(end, start) / length
    origins = start + _BESIDE[:, None] * direction[::-1] * (-1, 1)
    distances = np.arange(0, length + _STEP / 2, _STEP)
    profiles = profiles_at(photo, origins, np.tile(direction, (len(origins), 1)), distances)
    slopes = np.gradient(cv2.GaussianBlur(profiles, (0, 1), _SIGMA / _STEP), _STEP, axis=1)
    # What the parallel profiles disagree on is noise, however many edges they cross.
    noise = np.median(slopes.std(axis=0, ddof=1)) / len(origins) ** 0.5
    slope = slopes.mean(axis=0)
    steepness = np.abs(slope)
    floor = max(_WEAKEST * steepness.max(), _SIGNIFICANCE * noise, 0.005 * np.abs(profiles).max(), 1e-9)
    peaks = find_peaks(steepness, height=floor, prominence=floor / 2)[0]
    found = distances[peaks] + _STEP * vertex_offsets(steepness[peaks - 1], steepness[peaks], steepness[peaks + 1])
    points = start + found[:, None] * direction
    return [
        Crossing(distance, (x, y), rise)
        for distance, (x, y), rise in zip(found.tolist(), points.tolist(), slope[peaks].tolist(), strict=True)
    ]
