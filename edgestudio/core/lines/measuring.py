"""The sizes of an object, in pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edgestudio.core.geometry.lines import is_closed
from edgestudio.core.lines.objects import LineObject
from edgestudio.core.lines.polylines import Polyline, near_pairs, normals_of
from edgestudio.core.lines.sections import ridge_sides

Point = tuple[float, float]
_STRETCH = 7  # points over which a width must hold, so that a speck is not the widest place
_USUAL_CONTRAST = 0.7  # the share of the mean contrast that uneven light may leave a line
_BACKGROUND = 24.0  # pixels to each side: far enough to see past a bulge in a thin line


@dataclass(frozen=True)
class Circle:
    centre: Point
    diameter: float
    roundness: float  # the outline's least distance from the centre over its greatest; 1 for a true circle


@dataclass(frozen=True)
class Measurement:
    length: float
    width_mean: float | None  # the full width at half contrast; None for a step edge, or with no photo
    width_max: float | None
    widest: tuple[Point, Point] | None  # the line's two sides where it is widest
    area: float | None  # None unless closed
    circle: Circle | None

    @property
    def closed(self) -> bool:
        return self.circle is not None


def measure(line_object: LineObject, photo: np.ndarray | None = None) -> Measurement:
    """Measures an object. It is closed if its longest stroke is, and that stroke gives the area and the circle."""
    outline = line_object.strokes[0]
    area, circle = (_area(outline), _fitted_circle(outline)) if is_closed(outline) else (None, None)
    sides = np.empty((0, 2, 2)) if photo is None else _sides(line_object, photo)
    if not len(sides):
        return Measurement(line_object.length, None, None, None, area, circle)
    widths = np.hypot(*(sides[:, 1] - sides[:, 0]).T)
    (x0, y0), (x1, y1) = sides[widths.argmax()].tolist()
    widest = (x0, y0), (x1, y1)
    return Measurement(line_object.length, float(widths.mean()), float(widths.max()), widest, area, circle)


def _sides(line_object: LineObject, photo: np.ndarray) -> np.ndarray:
    """Returns the two sides of the line, as N × 2 × (x, y), at every point where it has a width."""
    strokes = line_object.strokes
    pairs = zip(strokes, line_object.ridges, strict=True)
    ridges = [ridge if len(stroke) >= _STRETCH else None for stroke, ridge in pairs]
    lined = [(len(stroke), ridge.width) for stroke, ridge in zip(strokes, ridges, strict=True) if ridge]
    # The odd stroke of an outline passes for a line, which must not give the outline a width.
    if 3 * sum(size for size, _ in lined) < sum(map(len, strokes)):
        return np.empty((0, 2, 2))
    contrast = np.average([ridge.contrast for ridge in ridges if ridge], weights=[size for size, _ in lined])
    junctions = _near_junctions(strokes, 3 + max(lined)[1])
    sides = [np.empty((0, 2, 2))]
    for stroke, ridge, at_junction in zip(strokes, ridges, junctions, strict=True):
        if ridge is None:
            continue
        normals = normals_of(stroke, max(3, ridge.width / 2))
        reach = max(_BACKGROUND, 3 * ridge.width)
        offsets = np.column_stack(ridge_sides(photo, stroke, normals, ridge, reach, _USUAL_CONTRAST * contrast))
        found = stroke[:, None] + offsets[:, :, None] * normals[:, None]
        is_in_photo = ((found >= 0) & (found <= np.array(photo.shape[1::-1]) - 1)).all(axis=(1, 2))
        rows = np.flatnonzero(is_in_photo & ~at_junction)
        if len(rows) >= _STRETCH:
            sides.append(found[rows[_running_median_rows(offsets[rows, 1] - offsets[rows, 0])]])
    return np.vstack(sides)


def _running_median_rows(values: np.ndarray) -> np.ndarray:
    windows = sliding_window_view(values, _STRETCH)
    return np.arange(len(windows)) + windows.argsort(axis=1)[:, _STRETCH // 2]


def _near_junctions(strokes: tuple[Polyline, ...], reach: float) -> list[np.ndarray]:
    """Marks the points of each stroke at which a profile would run along a branch instead of into the background."""
    sizes = np.array([len(stroke) for stroke in strokes])
    owners, closed = np.repeat(np.arange(len(strokes)), sizes), np.array([is_closed(stroke) for stroke in strokes])
    pairs = near_pairs(np.vstack(strokes), reach)
    first, second = owners[pairs].T
    apart = pairs[:, 1] - pairs[:, 0]
    apart = np.where(closed[first], np.minimum(apart, sizes[first] - apart), apart)
    is_near = np.zeros(len(owners), bool)
    is_near[pairs[(first != second) | (apart > 3 * reach)]] = True
    return np.split(is_near, np.cumsum(sizes)[:-1])


def _area(outline: Polyline) -> float:
    xs, ys = (outline - outline[0]).T
    return float(abs(xs[:-1] @ ys[1:] - xs[1:] @ ys[:-1]) / 2)


def _fitted_circle(outline: Polyline) -> Circle:
    """Fits the centre by Kåsa's least squares. The radius is the mean distance from it."""
    points = outline[:-1]
    terms = np.column_stack((2 * points, np.ones(len(points))))
    centre = np.linalg.lstsq(terms, (points**2).sum(axis=1))[0][:2]
    radii = np.hypot(*(points - centre).T)
    return Circle((float(centre[0]), float(centre[1])), float(2 * radii.mean()), float(radii.min() / radii.max()))
