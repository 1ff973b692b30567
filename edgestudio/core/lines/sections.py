"""What the photo shows across a stroke: a dark or bright line with two sides, or a step edge."""

from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.lines.polylines import Polyline, normals_of
from edgestudio.core.lines.sampling import profiles_at, vertex_offsets

_REACHES = (12, 36, 108)  # how far to each side a line's background is sought, in turn
_SAMPLED_POINTS = 96
_SIGNIFICANCE = 7.0  # in standard errors of the mean profile
_BALANCE = 0.4  # the lower side of a line rises by at least this share of the higher
_HALO = 0.25  # the most that sharpening or interpolation overshoots, as a share of a step
_FAINTEST = 0.4  # below this share of its usual contrast, a line is interrupted
_ASTRAY = 2.0  # how far beside its line a stroke may lie
_AGREEMENT = 0.8  # of the slope's sign along a step edge, from 0 to 1
_STEP_MARGIN = 6  # samples at each end, which only feed the smoothing


@dataclass(frozen=True)
class Ridge:
    """A line as it is on average along a stroke."""

    sign: int  # 1 for a dark line, and -1 for a bright one
    width: float
    contrast: float


def ridge_along(photo: np.ndarray, points: Polyline) -> Ridge | None:
    """Returns the line that the stroke lies on, or None if it lies on a step edge or on nothing."""
    every = max(len(points) // _SAMPLED_POINTS, 1)
    origins, normals, faint = points[::every], normals_of(points)[::every], None
    for reach in _REACHES:
        if reach > _REACHES[0] and len(points) < 0.6 * reach:  # it would be about as wide as it is long
            break
        offsets = np.linspace(-reach, reach, 49)
        profiles = profiles_at(photo, origins, normals, offsets)
        mean = profiles.mean(axis=0)
        error = (profiles - mean - profiles.mean(axis=1, keepdims=True)).std() / len(profiles) ** 0.5
        floor = _SIGNIFICANCE * error + 1e-3 * np.abs(mean).max()
        ridges = [ridge for sign in (1, -1) if (ridge := _ridge_in(mean, offsets, sign, floor))]
        ridge = max(ridges, key=lambda ridge: ridge.contrast, default=None)
        if ridge is None or (faint and faint.contrast > _HALO * ridge.contrast):
            continue
        if ridge.contrast > _HALO * np.ptp(mean):
            return ridge
        faint = ridge  # it may be only the middle of a wider line, between the halos of its sharp sides
    return faint


def ridge_sides(
    photo: np.ndarray, points: Polyline, normals: np.ndarray, ridge: Ridge, reach: float, least_contrast: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the two offsets along each normal at which the line has half its contrast, or NaN if it has none.

    The background is the median out to `reach`, on each side by itself. A place with less than `least_contrast` is cut
    as if it had that, since half of a faint contrast lies in the background's own noise.
    """
    side_samples = min(round(2 * reach), max(48, round(reach)))
    offsets = np.linspace(-reach, reach, 2 * side_samples + 1)
    profiles = ridge.sign * _along(profiles_at(photo, points, normals, offsets), max(1.5, ridge.width / 6))
    bottoms = _bottoms(profiles, offsets, max(_ASTRAY, ridge.width / 4))
    outside = int((offsets > ridge.width / 2 + _ASTRAY).sum())
    # Sorting such short rows is several times quicker than np.median.
    left = np.sort(profiles[:, :outside], axis=1)[:, outside // 2]
    right = np.sort(profiles[:, -outside:], axis=1)[:, outside // 2]
    depths = profiles[np.arange(len(points)), bottoms]
    contrasts = np.minimum(left, right) - depths
    lacking = (least_contrast - contrasts).clip(0)
    lows, highs = half_crossings(profiles, offsets, bottoms, left - lacking, right - lacking)
    is_faint = (contrasts < _FAINTEST * ridge.contrast) | (contrasts <= least_contrast / 2)
    lows[is_faint] = highs[is_faint] = np.nan
    return lows, highs


def step_offsets(photo: np.ndarray, points: Polyline, normals: np.ndarray, reach: int) -> np.ndarray:
    """Returns the offset along each normal at which the photo is steepest, or NaN if no edge is within reach."""
    samples = np.arange(-2 * reach - _STEP_MARGIN, 2 * reach + _STEP_MARGIN + 1) / 2
    profiles = cv2.GaussianBlur(profiles_at(photo, points, normals, samples), (0, 0), 2, sigmaY=1)
    rises = np.gradient(profiles, axis=1)[:, _STEP_MARGIN:-_STEP_MARGIN]
    slopes = np.abs(rises)
    rows, steepest = np.arange(len(points)), slopes[:, 1:-1].argmax(axis=1) + 1
    before, peaks, after = (slopes[rows, steepest + shift] for shift in (-1, 0, 1))
    offsets = samples[steepest + _STEP_MARGIN] + 0.5 * vertex_offsets(before, peaks, after)
    is_edge = (peaks >= np.maximum(before, after)) & (peaks > _FAINTEST * peaks.mean())
    # Noise has peaks too, but they do not agree in direction along the stroke.
    agreement = abs(rises[rows, steepest].mean()) / max(peaks.mean(), 1e-3)
    return np.where(is_edge & (agreement > _AGREEMENT), offsets, np.nan)


def _ridge_in(mean: np.ndarray, offsets: np.ndarray, sign: int, floor: float) -> Ridge | None:
    profile = sign * mean
    bottoms = _bottoms(profile[None], offsets, _ASTRAY)
    bottom = bottoms[0]
    left, right = profile[:bottom].max(), profile[bottom:].max()
    contrast, higher = sorted((left - profile[bottom], right - profile[bottom]))
    if contrast <= max(floor, _BALANCE * higher):
        return None
    (low,), (high,) = half_crossings(profile[None], offsets, bottoms, left[None], right[None])
    width, middle = high - low, (high + low) / 2
    is_line = width <= offsets[-1] and abs(middle) <= max(_ASTRAY, width / 4)
    return Ridge(sign, float(width), float(contrast)) if is_line else None


def _along(profiles: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(profiles, (1, 0), 0, sigmaY=sigma)


def _bottoms(profiles: np.ndarray, offsets: np.ndarray, reach: float) -> np.ndarray:
    near = np.flatnonzero(np.abs(offsets) <= reach)
    return near[profiles[:, near].argmin(axis=1)]


def half_crossings(
    profiles: np.ndarray, offsets: np.ndarray, bottoms: np.ndarray, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    lows = -_half_rise(profiles[:, ::-1], offsets, len(offsets) - 1 - bottoms, left)
    return lows, _half_rise(profiles, offsets, bottoms, right)


def _half_rise(profiles: np.ndarray, offsets: np.ndarray, bottoms: np.ndarray, backgrounds: np.ndarray) -> np.ndarray:
    """Returns the offset after each row's bottom at which it first rises half way to its background."""
    rows = np.arange(len(profiles))
    halves = (profiles[rows, bottoms] + backgrounds) / 2
    is_above = (profiles > halves[:, None]) & (np.arange(len(offsets)) > bottoms[:, None])
    first = is_above.argmax(axis=1)
    below, above = profiles[rows, first - 1], profiles[rows, first]
    crossings = offsets[first] - (offsets[1] - offsets[0]) * (above - halves) / np.maximum(above - below, 1e-9)
    return np.where(is_above[rows, first], crossings, np.nan)
