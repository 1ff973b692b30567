"""The widths of places that are far wider than their line, or whose stroke runs along one of their sides."""

from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.lines.sampling import distances_to_border, profiles_at
from edgestudio.core.lines.sections import half_crossings

_REACH = 96  # pixels to each side
_OFFSETS = np.arange(-_REACH, _REACH + 1.0)
_NEAR = slice(_REACH - 4, _REACH + 5)  # a stroke on the side of an area is this near to its full depth
_BACKGROUND = 0.6  # the quantile of a profile; over a half, since an area may fill one side
_FILLED = 0.4  # a background that is within this share of the contrast from the line's level is part of the line
_GRAIN = 6  # pixels between the levels whose difference is the surface's roughness
_SIGNIFICANCE = 5.0  # times the roughness
_ANGLES = np.linspace(0, np.pi, 16, endpoint=False)
_DIRECTIONS = np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES)))


@dataclass(frozen=True, eq=False)
class WidePlaces:
    sides: np.ndarray  # N × 2 × (x, y) for N points; NaN where there is no width
    is_open: np.ndarray  # the point lies on an area whose other side is out of reach, or out of the photo


def wide_places(
    photo: np.ndarray,
    points: np.ndarray,
    normals: np.ndarray,
    sign: int | None,
    contrast: float,
    narrowest: float,
    line_levels: np.ndarray | None,
) -> WidePlaces:
    """Measures the dark or bright area at each point by its shortest chord, which no branch or slant can lengthen.

    Only an area with at least that contrast and width counts. With no sign, it is the one that stands out more.
    `line_levels` gives, for each point, the grey level of the thin line that leads to it.
    """
    sides, is_open = np.full((len(points), 2, 2), np.nan), np.zeros(len(points), bool)
    profiles = _profiles(photo, points, normals)
    if sign is None:
        sign = 1 if (np.median(profiles, axis=1) - profiles[:, _NEAR].mean(axis=1)).mean() > 0 else -1
    profiles = sign * profiles
    bottoms = _NEAR.start + profiles[:, _NEAR].argmin(axis=1)
    depths = profiles[np.arange(len(points)), bottoms]
    backgrounds = np.sort(profiles, axis=1)[:, round(_BACKGROUND * len(_OFFSETS))]
    roughness = np.sort(np.abs(profiles[:, _GRAIN:] - profiles[:, :-_GRAIN]), axis=1)[:, _REACH]
    if line_levels is not None:  # an area that fills the profile would be its own background
        is_filled = backgrounds < sign * line_levels + _FILLED * contrast
        backgrounds = np.where(is_filled, sign * line_levels + 1.5 * contrast, backgrounds)
    lows, highs = half_crossings(profiles, _OFFSETS, bottoms, backgrounds, backgrounds)
    lows, highs = np.fmax(lows, -_room(photo, points, -normals)), np.fmin(highs, _room(photo, points, normals))
    stands_out = backgrounds - depths > np.maximum(
        _SIGNIFICANCE * roughness, max(contrast, 1e-3 * np.abs(depths).max())
    )
    rows = np.flatnonzero(stands_out & (highs - lows >= narrowest))
    if len(rows):
        middles = points[rows] + normals[rows] * ((lows + highs)[rows, None] / 2)
        chords, is_slanted = _shortest_chords(photo, middles, sign, (backgrounds + depths)[rows] / 2)
        widths = widths_between(chords)
        is_open[rows] = np.isnan(widths)
        is_kept = widths >= narrowest
        if 2 * (is_kept & is_slanted).sum() < is_kept.sum():  # otherwise, a width that is too great is better than none
            is_kept &= ~is_slanted
        sides[rows[is_kept]] = chords[is_kept]
    return WidePlaces(sides, is_open)


def widths_between(sides: np.ndarray) -> np.ndarray:
    """Returns the distance within each of N pairs of points."""
    return np.hypot(*(sides[:, 1] - sides[:, 0]).T)


def _shortest_chords(
    photo: np.ndarray, middles: np.ndarray, sign: int, halves: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the ends of each middle's shortest chord, and whether the photo's border may hide a shorter one."""
    count = len(_DIRECTIONS)
    origins, directions = np.repeat(middles, count, axis=0), np.tile(_DIRECTIONS, (len(middles), 1))
    profiles = sign * _profiles(photo, origins, directions)
    # The crossings are sought half way between the middle's level and these.
    levels = 2 * np.repeat(halves, count) - profiles[:, _REACH]
    offsets = np.column_stack(half_crossings(profiles, _OFFSETS, np.full(len(profiles), _REACH), levels, levels))
    offsets[np.abs(offsets) > np.column_stack([_room(photo, origins, way * directions) for way in (-1, 1)])] = np.nan
    offsets[profiles[:, _REACH] >= levels] = 0
    offsets = offsets.reshape(len(middles), count, 2)
    rows, lengths = np.arange(len(middles)), np.nan_to_num(offsets[..., 1] - offsets[..., 0], nan=np.inf)
    shortest = lengths.argmin(axis=1)
    is_slanted = np.isinf(lengths[rows, shortest - 1] + lengths[rows, (shortest + 1) % count])
    return middles[:, None] + offsets[rows, shortest][..., None] * _DIRECTIONS[shortest, None], is_slanted


def _room(photo: np.ndarray, points: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Returns how far a profile runs from each point before it ends, or leaves the photo."""
    return distances_to_border(photo, points, directions).clip(0, _REACH)


def _profiles(photo: np.ndarray, points: np.ndarray, directions: np.ndarray) -> np.ndarray:
    return cv2.blur(profiles_at(photo, points, directions, _OFFSETS), (3, 1))
