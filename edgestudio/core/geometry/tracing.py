"""From pixels to the segments, lines and outlines that give the same pixels."""

import cv2
import numpy as np

from edgestudio.core.geometry.lines import Line, Position, chain_of, compacted, through, without_vertices
from edgestudio.core.geometry.painting import nearest_index
from edgestudio.core.maps import Shape

THICK = 0.2  # the share of pixels that start a solid 2×2 block; thin truth stays under 0.04
_SMALLEST_AREA = 8  # in such blocks: a short line with a knot is still a line


def trace_lines(pixels: np.ndarray, shape: Shape) -> list[Line]:
    """A line from each end or junction to the next. Every pixel is on one of them."""
    return compacted([without_vertices(_points(path, shape)) for path in paths_of(pixels, shape)], find_vertices=True)


def paths_of(pixels: np.ndarray, shape: Shape) -> list[np.ndarray]:
    """Splits sorted pixels into paths between ends and junctions. A junction is in each path that ends on it."""
    neighbours = _neighbours(pixels, shape)
    is_end = [len(around) != 2 for around in neighbours]
    seen, paths = [False] * len(pixels), []

    def walk(start: int, neighbour: int) -> None:
        path = [start, neighbour]
        while not is_end[path[-1]] and path[-1] != start:
            first, second = neighbours[path[-1]]
            path.append(second if first == path[-2] else first)
        for index in path:
            seen[index] = True
        paths.append(path)

    ends = np.flatnonzero(is_end).tolist()
    for start in ends:
        for neighbour in neighbours[start]:
            if not is_end[neighbour] and not seen[neighbour]:
                walk(start, neighbour)
    for start in range(len(pixels)):  # what is left are rings, and the knots of junctions
        if not seen[start] and neighbours[start]:
            walk(start, min(neighbours[start], key=seen.__getitem__))
        elif not seen[start]:
            paths.append([start])
    return [pixels[path] for path in paths]


def thin_and_thick(pixels: np.ndarray, shape: Shape) -> tuple[np.ndarray, list[np.ndarray]]:
    """The pixels that are lines, and those of each connected area."""
    if not len(pixels):
        return pixels, []
    labels = component_labels(pixels, shape)
    block = np.isin(pixels + np.array([[1], [shape[1]], [shape[1] + 1]]), pixels).all(axis=0)
    solid = np.bincount(labels, block & (pixels % shape[1] < shape[1] - 1))
    is_thick = ((solid >= _SMALLEST_AREA) & (solid > THICK * np.bincount(labels)))[labels]
    return pixels[~is_thick], grouped(pixels[is_thick], labels[is_thick])


def components(pixels: np.ndarray, shape: Shape) -> list[np.ndarray]:
    return grouped(pixels, component_labels(pixels, shape)) if len(pixels) else []


def component_labels(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    patch, corner = patch_of(pixels, shape)
    xs, ys = (_points(pixels, shape) - corner).T
    return cv2.connectedComponents(patch, connectivity=8)[1][ys, xs]


def grouped(values: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(labels, kind="stable")
    return np.split(values[order], np.flatnonzero(np.diff(labels[order])) + 1) if len(values) else []


def outline_of(area: np.ndarray, shape: Shape) -> Line:
    """The closed line around one connected area, with its holes inside."""
    patch, corner = patch_of(area, shape)
    (contour,), _ = cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    points = contour[:, 0].astype(np.int64) + corner
    chain = chain_of(through(np.vstack((points, points[:1]))))
    return compacted([without_vertices(chain)], find_vertices=True)[0]


def patch_of(pixels: np.ndarray, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
    """The pixels as a mask of bytes within their bounding box, and the box's corner as (x, y)."""
    points = _points(pixels, shape)
    corner = points.min(axis=0)
    xs, ys = (points - corner).T
    patch = np.zeros((ys.max() + 1, xs.max() + 1), np.uint8)
    patch[ys, xs] = 1
    return patch, corner


def _points(pixels: np.ndarray, shape: Shape) -> np.ndarray:
    return np.column_stack(np.divmod(pixels, shape[1])[::-1])


def _neighbours(pixels: np.ndarray, shape: Shape) -> list[list[int]]:
    """Each pixel's neighbours, as indices. A diagonal counts only where no way leads round it: a stair is one line."""
    xs = pixels % shape[1]

    def indices(right: int, down: int) -> np.ndarray:
        wanted = pixels + down * shape[1] + right
        found = np.searchsorted(pixels, wanted).clip(max=len(pixels) - 1)
        return np.where((pixels[found] == wanted) & (xs + right >= 0) & (xs + right < shape[1]), found, -1)

    across, along = {right: indices(right, 0) for right in (-1, 1)}, {down: indices(0, down) for down in (-1, 1)}
    diagonal = [np.where((across[x] < 0) & (along[y] < 0), indices(x, y), -1) for x in (-1, 1) for y in (-1, 1)]
    table = np.column_stack([*across.values(), *along.values(), *diagonal])
    flat, stops = table[table >= 0].tolist(), np.cumsum((table >= 0).sum(axis=1)).tolist()
    return [flat[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]


class Segments:
    """A segment leaves out the junctions at its ends. `pixels` are sorted."""

    def __init__(self, pixels: np.ndarray, shape: Shape) -> None:
        self._pixels, self._shape = pixels, shape
        self._paths = paths_of(pixels, shape)
        self._owners = np.zeros(len(pixels), int)
        for number, path in enumerate(self._paths):
            self._owners[np.searchsorted(pixels, path)] = number

    def at(self, point: Position, reach: float) -> np.ndarray:
        index = nearest_index(self._pixels, point, reach, self._shape)
        if index is None:
            return self._pixels[:0]
        path = self._paths[self._owners[index]]
        segment = np.setdiff1d(path, [end for end in (path[0], path[-1]) if self._goes_on(end, path)])
        return segment if len(segment) else np.unique(path)

    def _goes_on(self, end: int, path: np.ndarray) -> bool:
        width = self._shape[1]
        first, last = np.searchsorted(self._pixels, (end - width - 1, end + width + 2))
        near = np.setdiff1d(self._pixels[first:last], path)
        return bool(((np.abs(near % width - end % width) <= 1) & (np.abs(near // width - end // width) <= 1)).any())
