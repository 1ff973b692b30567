"""Moving a stroke onto the photo's edge or ridge, between the pixels."""

import numpy as np

from edgestudio.core.geometry.lines import is_closed
from edgestudio.core.lines.polylines import Polyline, heading_of, normals_of, resampled, smoothed
from edgestudio.core.lines.sampling import distances_to_border, profiles_at
from edgestudio.core.lines.sections import Ridge, ridge_along, ridge_sides, step_offsets

_SMOOTHING = 2.0  # sigma, in pixels along the stroke
_FEWEST_POINTS = 5
_NEAR = 4  # pixels within which a step edge is sought


def refined(
    stroke: Polyline, photo: np.ndarray | None, loose_ends: tuple[bool, bool] = (False, False)
) -> tuple[Polyline, Ridge | None]:
    """Returns the stroke without its pixel stairs, on the middle of the photo's line or on its step edge.

    That line comes with it, if there is one. A loose end of a line also moves along it, to where the line stops.
    """
    points = smoothed(resampled(stroke), _SMOOTHING)
    if photo is None or len(points) < _FEWEST_POINTS:
        return points, None
    if ridge := ridge_along(photo, points):
        points = _on_ridge(points, photo, ridge, loose_ends)
    else:
        points = _on_step(points, photo)
    return points.clip(0, np.array(photo.shape[1::-1]) - 1), ridge


def _on_step(points: Polyline, photo: np.ndarray) -> Polyline:
    normals = normals_of(points)
    offsets = step_offsets(photo, points, normals, _NEAR)
    if np.mean(np.abs(offsets) < _NEAR / 2) < 0.75:
        # A ridge detector runs beside a step edge, at an even distance.
        further = step_offsets(photo, points, normals, 2 * _NEAR)
        if np.mean(np.abs(further - np.sort(further)[len(further) // 2]) < _NEAR / 2) > 0.9:
            points = _shifted(points, normals, further, _SMOOTHING)
            normals = normals_of(points)
            offsets = step_offsets(photo, points, normals, _NEAR)
    return _shifted(points, normals, offsets, _SMOOTHING)


def _on_ridge(points: Polyline, photo: np.ndarray, ridge: Ridge, loose_ends: tuple[bool, bool]) -> Polyline:
    # Within a width of its end, the skeleton of a line hooks towards a corner.
    hook = min(round(ridge.width), (len(points) - _FEWEST_POINTS) // 3)
    inner = points[hook * loose_ends[0] : len(points) - hook * loose_ends[1]]
    normals = normals_of(inner, max(3, ridge.width / 2))
    lows, highs = ridge_sides(photo, inner, normals, ridge, 6 + 1.5 * ridge.width)
    middles = (lows + highs) / 2
    middles[np.abs(middles) > 2 + ridge.width / 2] = np.nan
    inner = _shifted(inner, normals, middles, max(_SMOOTHING, ridge.width / 3))
    if loose_ends[0]:
        inner = _with_tip(inner, points[0], photo, ridge)
    if loose_ends[1]:
        inner = _with_tip(inner[::-1], points[-1], photo, ridge)[::-1]
    return resampled(inner)


def _shifted(points: Polyline, normals: np.ndarray, offsets: np.ndarray, sigma: float) -> Polyline:
    known = np.flatnonzero(np.isfinite(offsets))
    if not len(known):
        return points
    moved = points + normals * np.interp(np.arange(len(points)), known, offsets[known])[:, None]
    if is_closed(points):
        moved[-1] = moved[0]
    return smoothed(moved, sigma)


def _with_tip(points: Polyline, detected: np.ndarray, photo: np.ndarray, ridge: Ridge) -> Polyline:
    """Starts the stroke where the line has half its contrast, at the photo's border, or else as detected."""
    heading = heading_of(points)
    reach = 6 + 2 * ridge.width
    offsets = np.arange(-min(reach, len(points) / 3), reach, 0.5)
    beside = (2 + ridge.width) * heading[::-1] * (-1, 1)
    origins = points[0] + np.array([[0], [1], [-1]]) * beside
    middle, left, right = ridge.sign * profiles_at(photo, origins, np.tile(heading, (3, 1)), offsets)
    surplus = (left + right) / 2 - middle - ridge.contrast / 2
    on_line = np.flatnonzero(surplus > 0)
    to_border = float(distances_to_border(photo, points[0], heading))
    if not len(on_line) or on_line[-1] == len(offsets) - 1:
        return np.vstack((points[0] + to_border * heading if len(on_line) and to_border < reach else detected, points))
    last = on_line[-1]
    distance = min(offsets[last] + 0.5 * surplus[last] / (surplus[last] - surplus[last + 1]), to_border)
    return np.vstack((points[0] + distance * heading, points[max(int(1 - distance), 0) :]))
