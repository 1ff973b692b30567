"""The sizes of an object, in pixels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edgestudio.core.geometry.lines import is_closed
from edgestudio.core.lines.objects import LineObject
from edgestudio.core.lines.polylines import Polyline, near_pairs, normals_of
from edgestudio.core.lines.sampling import profiles_at
from edgestudio.core.lines.sections import ridge_sides
from edgestudio.core.lines.wide_places import wide_places, widths_between

Point = tuple[float, float]
_STRETCH = 7  # points over which a width must hold, so that a speck is not the widest place
_USUAL_CONTRAST = 0.7  # the share of the mean contrast that uneven light may leave a line
_BACKGROUND = 24.0  # pixels to each side: far enough to see past a bulge in a thin line
_STRIDE = 2  # points between those at which a wide place is sought
_REAL_STRETCH = 12  # pixels; a shorter stretch without a width is a speck, or the edge of something that crosses
_AT_BORDER = 1.5  # pixels
_ELONGATED = 1.3  # the widest across over the narrowest
_OUT_OF_ROUND, _RAGGED = 0.1, 1.5  # by what share, or by how many pixels, the radii of a round outline may differ


@dataclass(frozen=True)
class Circle:
    centre: Point
    diameter: float | None  # None unless the outline is round
    roundness: float  # the outline's least distance from the centre over its greatest; 1 for a true circle
    across: tuple[float, float]  # the least and the greatest distance across, through the centre


@dataclass(frozen=True)
class Measurement:
    """An object is closed if its longest stroke is, and that stroke gives the area and the circle."""

    length: float
    width_mean: float | None  # the full width at half contrast; None for a step edge, or with no photo
    width_max: float | None
    widest: tuple[Point, Point] | None  # the line's two sides where it is widest
    area: float | None  # None unless closed
    circle: Circle | None
    unmeasured: Point | None  # a place on a stretch whose width cannot be measured
    is_outline: bool  # it runs along the side of an area, and not on a dark or bright line
    is_cut: bool = False  # it reaches the photo's border

    @property
    def closed(self) -> bool:
        return self.circle is not None


@dataclass(frozen=True, eq=False)
class _Widths:
    """What was found at points of an object, each of which stands for about a pixel of its length."""

    points: np.ndarray
    sides: np.ndarray  # N × 2 × (x, y); NaN on a stretch that is too wide to be measured


def measure_each(objects: Iterable[LineObject], photo: np.ndarray | None) -> Iterator[Measurement]:
    """Measures objects in turn. One that a region has cut keeps the widths that it has in the whole photo."""
    widths_of = cache(partial(_widths, photo=photo))
    for line_object in objects:
        whole = line_object.whole
        # What a region leaves out must not make an outline of the line that it holds.
        if whole is None or (_is_outline(whole) and not _is_outline(line_object)):
            sizes = _measurement(line_object, widths_of(line_object))
        else:
            found = widths_of(whole)
            is_held = np.isin(found.points @ (1, 1j), np.vstack(line_object.strokes) @ (1, 1j))
            sizes = _measurement(line_object, _Widths(found.points[is_held], found.sides[is_held]))
        yield replace(sizes, is_cut=photo is not None and _reaches_border(line_object, photo, sizes))


def _reaches_border(line_object: LineObject, photo: np.ndarray, sizes: Measurement) -> bool:
    points, half_width = np.vstack(line_object.strokes), 0 if sizes.is_outline else (sizes.width_mean or 0) / 2
    room = float(min(points.min(), (np.array(photo.shape[1::-1]) - 1 - points).min()))
    return room <= half_width + _AT_BORDER


def _measurement(line_object: LineObject, found: _Widths) -> Measurement:
    outline, length, is_outline = line_object.strokes[0], line_object.length, _is_outline(line_object)
    widths = widths_between(found.sides)
    is_open = np.isnan(widths)
    # Across a corner, any area has a short chord, so an outline has a width only if most of it has.
    if is_open.all() or (is_outline and (is_open.any() or 2 * len(widths) < length)):
        place = _middle(outline) if length >= _REAL_STRETCH else None
        return Measurement(length, None, None, None, *_enclosed(outline, None), place, is_outline)
    (x0, y0), (x1, y1) = found.sides[np.nanargmax(widths)].tolist()
    mean, greatest = float(np.nanmean(widths)), float(np.nanmax(widths))
    place = _middle(found.points[is_open]) if is_open.any() else None
    area, circle = _enclosed(outline, None if is_outline else _Widths(found.points[~is_open], found.sides[~is_open]))
    return Measurement(length, mean, greatest, ((x0, y0), (x1, y1)), area, circle, place, is_outline)


def _enclosed(stroke: Polyline, wall: _Widths | None) -> tuple[float | None, Circle | None]:
    """The area and the circle of a closed stroke. One that runs along a ring's wall gives those of the outside."""
    from scipy.spatial import KDTree

    if not is_closed(stroke):
        return None, None
    if wall is not None:
        sides = wall.sides[KDTree(wall.points).query(stroke)[1]]
        normals = normals_of(stroke) * widths_between(sides)[:, None] / 2
        stroke = max(stroke + normals, stroke - normals, key=_area)
    return _area(stroke), _fitted_circle(stroke)


def _middle(points: np.ndarray) -> Point:
    x, y = points[len(points) // 2].tolist()
    return x, y


def _is_outline(line_object: LineObject) -> bool:
    """The odd stroke of an outline passes for a line, which must not make a line of the whole."""
    sizes = [len(stroke) for stroke in line_object.strokes]
    lined = (size for size, ridge in zip(sizes, line_object.ridges, strict=True) if ridge and size >= _STRETCH)
    return 3 * sum(lined) < sum(sizes)


def _is_like_a_disc(line_object: LineObject) -> bool:
    """Whether it is the outline of an area that is about as wide as it is long, such as a chipped disc."""
    if not is_closed(line_object.strokes[0]) or line_object.ridges[0]:
        return False
    narrowest, widest = _fitted_circle(line_object.strokes[0]).across
    return widest < _ELONGATED * narrowest


def _widths(line_object: LineObject, photo: np.ndarray | None) -> _Widths:
    """Measures across the photo's line, and takes a wider look wherever that gives no sure width. A disc has none."""
    strokes, parts = line_object.strokes, [(np.empty((0, 2)), np.empty((0, 2, 2)))]
    if photo is None or _is_like_a_disc(line_object):
        return _Widths(*parts[0])
    pairs = zip(strokes, line_object.ridges, strict=True)
    ridges = [ridge if len(stroke) >= _STRETCH else None for stroke, ridge in pairs]
    lined = [(len(stroke), ridge) for stroke, ridge in zip(strokes, ridges, strict=True) if ridge]
    if _is_outline(line_object):
        parts += [_wide(photo, stroke, np.ones(len(stroke), bool), None, 0, 0) for stroke in strokes]
    else:
        main = max(lined, key=lambda pair: pair[0])[1]
        sizes, contrasts = zip(*((size, ridge.contrast) for size, ridge in lined), strict=True)
        contrast = _USUAL_CONTRAST * float(np.average(contrasts, weights=sizes))
        for stroke, ridge, at_junction in zip(strokes, ridges, _near_junctions(strokes, 3 + main.width), strict=True):
            is_unsure, levels = np.ones(len(stroke), bool), None
            if ridge:
                normals, reach = normals_of(stroke, max(3, ridge.width / 2)), max(_BACKGROUND, 3 * ridge.width)
                offsets = np.column_stack(ridge_sides(photo, stroke, normals, ridge, reach, contrast))
                sides = stroke[:, None] + offsets[:, :, None] * normals[:, None]
                is_in_photo = ((sides >= 0) & (sides <= np.array(photo.shape[1::-1]) - 1)).all(axis=(1, 2))
                rows = np.flatnonzero(is_in_photo & ~at_junction)
                if len(rows) >= _STRETCH:
                    kept = rows[_running_median_rows(offsets[rows, 1] - offsets[rows, 0], _STRETCH)]
                    parts.append((stroke[kept], sides[kept]))
                    levels = _line_levels(photo, stroke, rows, ridge.sign)
                    is_unsure[rows] = np.abs(offsets[rows]).max(axis=1) > reach / 3  # little background was seen
            line = ridge or main
            # Where two lines meet, they are up to twice as wide as either.
            parts.append(_wide(photo, stroke, is_unsure, line.sign, contrast, 2 * line.width + 2, levels))
    return _Widths(np.vstack([points for points, _ in parts]), np.vstack([sides for _, sides in parts]))


def _line_levels(photo: np.ndarray, stroke: Polyline, rows: np.ndarray, sign: int) -> np.ndarray:
    """Carries the line's grey level from those rows to all. Where the line fades, its usual level counts."""
    levels = sign * profiles_at(photo, stroke[rows], np.zeros((len(rows), 2)), np.zeros(1))[:, 0]
    nearby = levels[_running_median_rows(levels, _STRETCH)].clip(max=np.median(levels))
    return sign * np.interp(np.arange(len(stroke)), rows[_STRETCH // 2 :][: len(nearby)], nearby)


def _wide(
    photo: np.ndarray,
    stroke: Polyline,
    is_wanted: np.ndarray,
    sign: int | None,
    contrast: float,
    narrowest: float,
    levels: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the wanted points that lie in a wide place, and its sides at each."""
    rows, held = _STRIDE * np.flatnonzero(is_wanted[::_STRIDE]), _STRETCH // _STRIDE
    starts = np.flatnonzero(_starts_run(rows, np.ones(len(rows), bool), held))
    rows = np.unique(rows[starts[:, None] + np.arange(held)])  # lone points cannot give a width
    if not len(rows):
        return np.empty((0, 2)), np.empty((0, 2, 2))
    levels = None if levels is None else levels[rows]
    found = wide_places(photo, stroke[rows], normals_of(stroke)[rows], sign, contrast, narrowest, levels)
    widths = widths_between(found.sides)
    medians = _running_median_rows(widths, held)[_starts_run(rows, np.isfinite(widths), held)]
    opened = np.flatnonzero(_starts_run(rows, found.is_open, _REAL_STRETCH // _STRIDE))
    kept = np.repeat(np.concatenate((medians, opened)), _STRIDE)
    return stroke[rows[kept]], found.sides[kept]


def _starts_run(rows: np.ndarray, holds: np.ndarray, count: int) -> np.ndarray:
    """Marks the windows of that many points which follow each other on the stroke, and for which all holds."""
    if len(rows) < count:
        return np.zeros(0, bool)
    is_unbroken = np.ptp(sliding_window_view(rows, count), axis=1) == _STRIDE * (count - 1)
    return is_unbroken & sliding_window_view(holds, count).all(axis=1)


def _running_median_rows(values: np.ndarray, count: int) -> np.ndarray:
    windows = sliding_window_view(values, count)
    return np.arange(len(windows)) + windows.argsort(axis=1)[:, count // 2]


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
    angles = np.arctan2(*(points - centre).T)
    across = radii + np.interp(angles + np.pi, angles, radii, period=2 * np.pi)
    is_round = np.ptp(radii) <= max(_OUT_OF_ROUND * radii.max(), _RAGGED)
    return Circle(
        (float(centre[0]), float(centre[1])),
        float(2 * radii.mean()) if is_round else None,
        float(radii.min() / radii.max()),
        (float(across.min()), float(across.max())),
    )
