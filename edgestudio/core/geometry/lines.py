"""Polylines and their pixels."""

from collections.abc import Sequence

import numpy as np

from edgestudio.core.maps import Shape

Position = tuple[int, int]
Line = np.ndarray
VERTEX_TOLERANCE = 1.5  # how far a traced line may stray from the straight way between two vertices
_STAIRS = 1.0  # how far the pixels of a straight line stray from it


def through(points: Sequence[Position] | np.ndarray) -> Line:
    return np.column_stack((np.asarray(points, np.int64), np.ones(len(points), np.int64)))


def is_closed(line: Line) -> bool:
    return len(line) > 2 and bool((line[0, :2] == line[-1, :2]).all())


def chain_of(line: Line) -> Line:
    """The same line with a point on each of its pixels."""
    return chains_of([line])[0]


def chains_of(lines: Sequence[Line]) -> tuple[Line, np.ndarray]:
    """All chains in one array, and the number of the line that each row belongs to."""
    points, sizes = np.concatenate(lines), [len(line) for line in lines]
    lasts, ends = np.cumsum(sizes) - 1, np.roll(points[:, :2], -1, axis=0)
    ends[lasts] = points[lasts, :2]
    counts = np.abs(ends - points[:, :2]).max(axis=1)
    counts[lasts] = 1
    piece = np.repeat(np.arange(len(points)), counts)
    steps = np.arange(len(piece)) - (np.cumsum(counts) - counts)[piece]
    pixels = _pixel_at(points[piece, :2], ends[piece], steps)
    owners = np.repeat(np.arange(len(lines)), sizes)[piece]
    return np.column_stack((pixels, points[piece, 2] * (steps == 0))), owners


def pixels_along(chain: np.ndarray, shape: Shape) -> np.ndarray:
    return chain[:, 1] * shape[1] + chain[:, 0]


def compact(chain: Line) -> Line:
    """Reduces a chain to its vertices, its ends, and as few other points as give the same pixels."""
    return compacted([chain])[0]


def compacted(chains: Sequence[Line], find_vertices: bool = False) -> list[Line]:
    """Compacts many chains at once, which is far quicker than one by one."""
    if not chains:
        return []
    rows, lasts = np.concatenate(chains), np.cumsum([len(chain) for chain in chains]) - 1
    is_vertex = rows[:, 2] != 0
    is_vertex[lasts] = is_vertex[(lasts + 1) % len(rows)] = True
    if find_vertices:
        is_vertex = _needed(rows[:, :2], is_vertex, VERTEX_TOLERANCE)
    kept = _needed(rows[:, :2], is_vertex, None)
    return np.split(np.column_stack((rows[:, :2], is_vertex))[kept], np.cumsum(kept)[lasts[:-1]])


def without_vertices(points: np.ndarray) -> Line:
    return np.column_stack((points[:, :2], np.zeros(len(points), np.int64)))


def freehand(points: Sequence[Position] | np.ndarray) -> Line:
    """The line under a moving hand, without the corner pixels that would make it thicker than one."""
    chain: list[list[int]] = []
    for x, y in chain_of(through(points))[:, :2].tolist():
        while len(chain) > 1 and max(abs(x - chain[-2][0]), abs(y - chain[-2][1])) <= 1:
            chain.pop()
        if chain[-1:] != [[x, y]]:
            chain.append([x, y])
    return compacted([without_vertices(np.array(chain))], find_vertices=True)[0]


def travelled(points: np.ndarray) -> np.ndarray:
    return np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0, prepend=points[:1, :2]).T))


def nearest_row(points: np.ndarray, spot: Position | np.ndarray) -> tuple[int, float]:
    """The index of the point nearest to the spot, and its distance."""
    distances = np.hypot(points[:, 0] - spot[0], points[:, 1] - spot[1])
    return int(distances.argmin()), float(distances.min())


def _pixel_at(starts: np.ndarray, ends: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Bresenham's line from left to right, as OpenCV draws it, so that an exported polyline keeps its pixels."""
    backwards = ends[:, :1] < starts[:, :1]
    origins, spans = np.where(backwards, ends, starts), np.where(backwards, starts - ends, ends - starts)
    lengths = np.abs(spans).max(axis=1, keepdims=True)
    taken = np.where(backwards, lengths - steps[:, None], steps[:, None])
    return origins + np.sign(spans) * ((2 * np.abs(spans) * taken + lengths - 1) // np.maximum(2 * lengths, 1))


def _needed(points: np.ndarray, kept: np.ndarray, tolerance: float | None) -> np.ndarray:
    """Douglas and Peucker's rule, on all pieces at once. With no tolerance, a piece must give its very pixels."""
    kept, open_rows = kept.copy(), np.flatnonzero(~kept)
    while len(open_rows):
        corners = np.flatnonzero(kept)
        piece = np.searchsorted(corners, open_rows)
        first, last = corners[piece - 1], corners[piece]
        away = _distance_to_pieces(points[open_rows], points[first], points[last])
        if tolerance is None:
            is_wrong = (_pixel_at(points[first], points[last], open_rows - first) != points[open_rows]).any(axis=1)
            is_wrong |= np.abs(points[last] - points[first]).max(axis=1) != last - first
        else:
            is_wrong = away > tolerance
        in_wrong_piece = np.isin(piece, piece[is_wrong])
        open_rows, piece, away = open_rows[in_wrong_piece], piece[in_wrong_piece], away[in_wrong_piece]
        by_distance = np.lexsort((-away, piece))
        farthest = by_distance[np.diff(piece[by_distance], prepend=-1) != 0]
        kept[open_rows[farthest]] = True
        open_rows = np.delete(open_rows, farthest)
    return kept


def _distance_to_pieces(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    spans, offsets = ends - starts, points - starts
    shares = ((offsets * spans).sum(axis=1) / np.maximum((spans * spans).sum(axis=1), 1)).clip(0, 1)
    return np.hypot(*(offsets - shares[:, None] * spans).T)


def lengths_of(lines: Sequence[Line]) -> np.ndarray:
    """Measures each line between the centres of its end pixels. The stairs of its pixels do not count."""
    if not lines:
        return np.zeros(0)
    chains, owners = chains_of(lines)
    is_end = (np.diff(owners, prepend=-1) != 0) | (np.diff(owners, append=-1) != 0)
    kept = _needed(chains[:, :2], is_end, _STAIRS)
    steps, owners = np.hypot(*np.diff(chains[kept, :2], axis=0).T), owners[kept]
    return np.bincount(owners[1:], steps * (np.diff(owners) == 0), len(lines))
