"""Linking polylines end to end.

Ends are numbered: polyline i starts at end 2i, and stops at end 2i + 1.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from edgestudio.core.geometry.lines import is_closed
from edgestudio.core.lines.polylines import Polyline, heading_of, length_of, near_pairs

_SHARPEST_TURN = 0.25  # the cosine of the turn that a line may take at a junction


def join_near_ends(lines: Sequence[np.ndarray], reach: float) -> list[np.ndarray]:
    """Joins open lines whose ends are within reach, the nearest first, and returns all the lines that result.

    Rows start with x and y, and further columns are kept. Where several ends meet, the straightest way is taken.
    """
    rings = [line for line in lines if is_closed(line)]
    pieces = [line for line in lines if not is_closed(line)]
    if not pieces:
        return rings
    outward = [from_end(pieces, end)[:, :2] for end in range(2 * len(pieces))]
    tips = np.array([points[0] for points in outward], float)
    candidates = []
    for first, second in near_pairs(tips, reach).tolist():
        gap = float(np.hypot(*(tips[first] - tips[second])))
        if first // 2 != second // 2 or 3 * gap < length_of(outward[first]):  # a short line is no ring
            candidates.append((gap + heading_of(outward[first]) @ heading_of(outward[second]), first, second))
    return rings + linked(pieces, cheapest_links(candidates))


def through_junctions(paths: Sequence[Polyline]) -> list[Polyline]:
    """Links the paths that share an end point, each to its straightest continuation."""
    candidates = []
    for ends in ends_by_point(paths).values():
        if len(ends) == 2:
            candidates.append((0.0, ends[0], ends[1]))
        elif len(ends) > 2:
            headings = {end: heading_of(from_end(paths, end)) for end in ends}
            turns = [(headings[first] @ headings[second], first, second) for first, second in combinations(ends, 2)]
            candidates += [turn for turn in turns if turn[0] < -_SHARPEST_TURN]
    return linked(paths, cheapest_links(candidates))


def between_junctions(paths: Sequence[Polyline]) -> list[Polyline]:
    """Links the paths wherever exactly two ends share a point."""
    links = [(ends[0], ends[1]) for ends in ends_by_point(paths).values() if len(ends) == 2]
    return linked(paths, links) if links else list(paths)


def ends_by_point(paths: Sequence[Polyline]) -> dict[tuple[float, ...], list[int]]:
    ends = defaultdict(list)
    for number, path in enumerate(paths):
        ends[tuple(path[0].tolist())].append(2 * number)
        ends[tuple(path[-1].tolist())].append(2 * number + 1)
    return ends


def from_end(paths: Sequence[Polyline], end: int) -> Polyline:
    """Returns the path of that end, turned so that it starts there."""
    return paths[end // 2][:: -1 if end % 2 else 1]


def cheapest_links(candidates: Iterable[tuple[float, int, int]]) -> list[tuple[int, int]]:
    """Picks from (cost, end, end), the cheapest first, so that no end is linked twice."""
    links, taken = [], set[int]()
    for _, first, second in sorted(candidates):
        if first not in taken and second not in taken:
            links.append((first, second))
            taken.update((first, second))
    return links


def linked(paths: Sequence[Polyline], links: Sequence[tuple[int, int]]) -> list[Polyline]:
    """Returns the chains that those links make of the paths. A chain that comes back to its start is closed."""
    partner = dict(links) | {second: first for first, second in links}
    chains, used = [], set()
    for start in sorted(range(2 * len(paths)), key=partner.__contains__):  # free ends first, which leaves the rings
        pieces: list[Polyline] = []
        end: int | None = start
        while end is not None and end // 2 not in used:
            used.add(end // 2)
            pieces.append(from_end(paths, end))
            end = partner.get(end ^ 1)
        if pieces and end == start:
            pieces.append(pieces[0][:1])
        if pieces:
            chains.append(_concatenated(pieces))
    return chains


def _concatenated(pieces: Sequence[Polyline]) -> Polyline:
    if len(pieces) == 1:
        return pieces[0]
    points = np.concatenate(pieces)
    moves = (points[1:, :2] != points[:-1, :2]).any(axis=1)
    return points[np.append(True, moves)]
