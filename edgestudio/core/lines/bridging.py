"""Closing the gaps that a detector leaves in a line."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from edgestudio.core.lines.linking import between_junctions, cheapest_links, ends_by_point, from_end
from edgestudio.core.lines.polylines import Polyline, heading_of, length_of, near_pairs, resampled, unit

_AIM = 0.7  # the cosine of the angle by which an end may miss what it points at
_TOUCHING = 4.0  # across so small a gap, as at a corner, the direction of an end says nothing
_SIDE_SHARE = 0.5  # any end points at some line, so a bridge to a line's side may span less


def bridged(paths: list[Polyline], gap: float) -> list[Polyline]:
    """Links ends that point at each other, and then ends that point at the side of a line."""
    if gap <= 0:
        return paths
    paths = between_junctions(paths + _end_to_end(paths, gap))
    return between_junctions(_end_to_side(paths, _SIDE_SHARE * gap))


def _end_to_end(paths: list[Polyline], gap: float) -> list[Polyline]:
    ends, tips, headings, lengths = _free_ends(paths)
    first, second = near_pairs(tips, gap).T
    spans = tips[second] - tips[first]
    gaps, directions = np.hypot(*spans.T), unit(spans)
    aims = np.minimum((headings[first] * directions).sum(axis=1), -(headings[second] * directions).sum(axis=1))
    # Specks must not add up to a line, nor a short arc to a ring.
    support = np.where(ends[first] // 2 == ends[second] // 2, lengths[first] / 2, lengths[first] + lengths[second])
    fits = ((aims > _AIM) | (gaps <= _TOUCHING)) & (2 * gaps < support)
    candidates = zip((gaps * (2 - aims))[fits].tolist(), first[fits].tolist(), second[fits].tolist(), strict=True)
    return [resampled(tips[list(link)]) for link in cheapest_links(candidates)]


def _end_to_side(paths: list[Polyline], gap: float) -> list[Polyline]:
    from scipy.spatial import KDTree

    ends, tips, headings, lengths = _free_ends(paths)
    if not len(ends):
        return paths
    points, sizes = np.concatenate(paths), [len(path) for path in paths]
    owners, starts = np.repeat(np.arange(len(paths)), sizes), np.cumsum(sizes) - sizes
    surroundings = KDTree(points, balanced_tree=False, compact_nodes=False).query_ball_point(
        tips, np.minimum(gap, lengths / 2)
    )
    bridges, cuts, met = [], defaultdict(set), set()
    for end, tip, heading, around in zip(ends, tips, headings, surroundings, strict=True):
        others = np.array(around)[owners[around] != end // 2]
        ahead = others[unit(points[others] - tip) @ heading > _AIM]
        if not len(ahead) or tuple(tip) in met:
            continue
        target = ahead[np.hypot(*(points[ahead] - tip).T).argmin()]
        bridges.append(resampled(np.array([tip, points[target]])))
        met.add(tuple(points[target]))
        cuts[owners[target]].add(target - starts[owners[target]])
    for number, path in enumerate(paths):
        stops = sorted(cuts[number] | {0, len(path) - 1})
        bridges += [path[start : stop + 1] for start, stop in pairwise(stops)]
    return bridges


def _free_ends(paths: list[Polyline]) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Returns the ends that meet nothing: their numbers, points and headings, and the lengths of their paths."""
    ends = [ends[0] for ends in ends_by_point(paths).values() if len(ends) == 1]
    turned = [from_end(paths, end) for end in ends]
    tips = np.array([path[0] for path in turned]).reshape(-1, 2)
    headings = np.array([heading_of(path) for path in turned]).reshape(-1, 2)
    return np.array(ends, int), tips, headings, np.array([length_of(path) for path in turned])
