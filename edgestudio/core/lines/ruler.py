"""The grey levels along a straight line, and the edges that it crosses, between the pixels."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edgestudio.core.lines.sampling import profiles_at, vertex_offsets

_STEP = 0.5  # pixels between samples
_BESIDE = np.arange(-2, 3)  # parallel profiles, whose mean has less noise
_BEYOND = 10  # samples past each end, so that an edge under an end has both its sides
_LEEWAY = 2  # samples by which an end may stop short of its edge
_MOST_GAPS = 8
_SAMPLES_AT_ONCE = 500  # a long slanting line would otherwise convert the whole photo
_SIGMA = 0.6  # in pixels; more would push the two edges of a thin line apart
_WEAKEST = 0.25  # as a share of the steepest edge
_SIGNIFICANCE = 5.0  # in standard deviations of the slope's noise
_AROUND = np.arange(-12, 13)  # the square in which an edge's direction is taken
_STRAIGHT, _PARALLEL = 0.9, math.radians(3)  # the least coherence of an edge, and the most that two may differ


@dataclass(frozen=True)
class Crossing:
    distance: float  # from the start
    point: tuple[float, float]
    slope: float  # grey levels a pixel, positive from dark to bright


@dataclass(frozen=True, eq=False)
class Profile:
    distances: np.ndarray
    levels: np.ndarray
    edges: list[Crossing]  # in order from the start
    slant: float | None = None  # in radians from a right angle, if the first and last edge are straight and parallel
    are_all_parallel: bool = False  # so are the edges of the `gaps`

    @property
    def gaps(self) -> list[float]:
        """The pixels between the first few neighbouring edges, which is across them where all are parallel."""
        along = np.diff([edge.distance for edge in self.edges[: _MOST_GAPS + 1]])
        return list(along * math.cos(self.slant or 0) if self.are_all_parallel else along)

    @property
    def span(self) -> float | None:
        """The pixels from the first edge to the last, which is across them both where they are parallel."""
        if len(self.edges) < 2:
            return None
        return (self.edges[-1].distance - self.edges[0].distance) * math.cos(self.slant or 0)


def profile_along(photo: np.ndarray, start: tuple[float, float], end: tuple[float, float]) -> Profile | None:
    """Reads a grey or BGR photo between two points, unless they are too close for that."""
    length = math.dist(start, end)
    if length < 2:
        return None
    direction = np.subtract(end, start) / length
    plain = _profile(photo, start, direction, length, None)
    if len(plain.edges) < 2:
        return plain
    first, last = (_slant_at(photo, plain.edges[index].point, direction) for index in (0, -1))
    slant = (first + last) / 2
    if not (abs(first - last) <= _PARALLEL and length * math.cos(slant) >= 2):
        return plain
    slanted = _profile(photo, start, direction, length, slant)
    slants = (_slant_at(photo, edge.point, direction) for edge in slanted.edges[: _MOST_GAPS + 1])
    return replace(slanted, are_all_parallel=all(abs(other - slant) <= _PARALLEL for other in slants))


def _profile(
    photo: np.ndarray, start: tuple[float, float], direction: np.ndarray, length: float, slant: float | None
) -> Profile:
    """With a slant, the parallel profiles are set off along the edges, which their mean would otherwise smear."""
    from scipy.signal import find_peaks

    cos, sin = math.cos(slant or 0), math.sin(slant or 0)
    origins = start + _BESIDE[:, None] * (cos * _beside(direction) - sin * direction)
    step = _STEP / cos
    distances = step * np.arange(-_BEYOND, round(length / step) + 1 + _BEYOND)
    under, sought = slice(_BEYOND, -_BEYOND), slice(_BEYOND - _LEEWAY, _LEEWAY - _BEYOND)
    stretches = np.array_split(distances, -(-len(distances) // _SAMPLES_AT_ONCE))
    profiles = np.hstack(
        [profiles_at(photo, origins, np.tile(direction, (len(origins), 1)), part) for part in stretches]
    )
    slopes = np.gradient(cv2.GaussianBlur(profiles, (0, 1), _SIGMA / _STEP), _STEP, axis=1)
    # What the parallel profiles disagree on is noise, however many edges they cross.
    noise = np.median(slopes.std(axis=0, ddof=1)) / len(origins) ** 0.5
    slope = slopes.mean(axis=0)
    steepness = np.abs(slope)
    floor = max(_WEAKEST * steepness[sought].max(), _SIGNIFICANCE / 2 * noise, 0.005 * np.abs(profiles).max(), 1e-9)
    peaks = find_peaks(steepness, height=floor, prominence=floor / 2)[0]
    peaks = np.intersect1d(peaks, np.arange(len(distances))[sought])
    is_sure = steepness[peaks] >= _SIGNIFICANCE * noise
    if is_sure.sum() == 1:  # on a rough surface, one side of a line often stands out less than the other
        sure = peaks[is_sure][0]
        is_facing = (slope[peaks] * slope[sure] < 0) & (np.abs(np.arange(len(peaks)) - is_sure.argmax()) == 1)
        is_sure[np.where(is_facing, steepness[peaks], 0).argmax()] |= is_facing.any()
    peaks = peaks[is_sure]
    found = distances[peaks] + step * vertex_offsets(steepness[peaks - 1], steepness[peaks], steepness[peaks + 1])
    points = start + found[:, None] * direction
    edges = [
        Crossing(distance, (x, y), rise)
        for distance, (x, y), rise in zip(found.tolist(), points.tolist(), slope[peaks].tolist(), strict=True)
    ]
    return Profile(distances[under], profiles.mean(axis=0)[under], edges, slant)


def _beside(direction: np.ndarray) -> np.ndarray:
    return direction[::-1] * (-1, 1)


def _slant_at(photo: np.ndarray, point: tuple[float, float], direction: np.ndarray) -> float:
    """The angle between the ruler and an edge's normal, from the structure tensor. NaN unless the edge is straight."""
    origins = point + _AROUND[:, None] * _beside(direction)
    patch = profiles_at(photo, origins, np.tile(direction, (len(origins), 1)), _AROUND)
    smooth = cv2.GaussianBlur(patch, (7, 7), 1)
    along, across = (cv2.Scharr(smooth, cv2.CV_64F, dx, 1 - dx)[4:-4, 4:-4] for dx in (1, 0))
    doubled = np.sum((along + 1j * across) ** 2)  # with twice the angle, opposite gradients add up
    is_straight = abs(doubled) > _STRAIGHT * np.sum(along**2 + across**2)
    return float(np.angle(doubled)) / 2 if is_straight else math.nan
