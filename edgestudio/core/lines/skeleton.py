"""The middle line of a mask, as paths that share their end points at junctions."""

import numpy as np

from edgestudio.core.geometry.tracing import component_labels, paths_of
from edgestudio.core.lines.linking import between_junctions, ends_by_point
from edgestudio.core.lines.polylines import Polyline, length_of
from edgestudio.core.maps import pixels_of, shape_of

_CROSSING = 3.0  # pixels beyond the line's width


def skeleton_paths(skeleton: np.ndarray) -> list[Polyline]:
    """Traces a thinned mask. A knot of junction pixels becomes a single point."""
    shape = shape_of(skeleton)
    traced = [path for path in paths_of(pixels_of(skeleton), shape) if len(path) > 1]
    if not traced:
        return []
    ends = np.array([(path[0], path[-1]) for path in traced]).ravel()
    _, firsts, knots = np.unique(component_labels(ends, shape), return_index=True, return_inverse=True)
    paths = []
    for path, (start, stop) in zip(traced, ends[firsts][knots].reshape(-1, 2).tolist(), strict=True):
        if start != stop or len(path) > 4:
            path[0], path[-1] = start, stop
            paths.append(np.array(np.divmod(path, shape[1])[::-1], float).T)
    return between_junctions(paths)


def pruned(paths: list[Polyline], shortest: float, radii: np.ndarray) -> list[Polyline]:
    """Removes the side branches that stand out of the mask by less than `shortest`.

    `radii` holds each pixel's distance to the mask's outside. Of a fork at the end of a line, the longer prong stays.
    """
    while True:
        meetings = ends_by_point(paths)
        free_ends = {ends[0] for ends in meetings.values() if len(ends) == 1}
        twigs: set[int] = set()
        for (x, y), ends in meetings.items():
            if len(ends) > 2:
                branches = sorted((length_of(paths[end // 2]), end // 2) for end in ends if end ^ 1 in free_ends)
                limit = shortest + radii[int(y), int(x)]
                twigs.update(number for length, number in branches[: len(ends) - 2] if length < limit)
        if not twigs:
            return paths
        paths = between_junctions([path for number, path in enumerate(paths) if number not in twigs])


def with_whole_crossings(paths: list[Polyline], radii: np.ndarray) -> list[Polyline]:
    """Makes one junction of the two close ones that thinning leaves where lines cross."""
    meetings = ends_by_point(paths)
    moved: dict[tuple[float, ...], np.ndarray] = {}
    kept = []
    for path in paths:
        start, stop, middle = tuple(path[0].tolist()), tuple(path[-1].tolist()), path[len(path) // 2]
        is_inner = start != stop and all(len(meetings[end]) > 2 and end not in moved for end in (start, stop))
        if is_inner and length_of(path) <= _CROSSING + 2 * radii[int(middle[1]), int(middle[0])]:
            moved[start] = moved[stop] = middle
        else:
            kept.append(path.copy())
    for path in kept:
        path[0], path[-1] = (moved.get(tuple(end.tolist()), end) for end in (path[0], path[-1]))
    return kept
