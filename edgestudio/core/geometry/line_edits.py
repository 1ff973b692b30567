"""Changes to a line. What a change does not reach keeps its very pixels."""

import cv2
import numpy as np

from edgestudio.core.geometry.lines import (
    Line,
    Position,
    chain_of,
    compact,
    compacted,
    freehand,
    is_closed,
    nearest_row,
    travelled,
)
from edgestudio.core.maps import Shape

_SMOOTHING = 3.0  # sigma, in pixels along the line


def with_vertex_at(line: Line, index: int, spot: Position, shape: Shape) -> Line:
    """The points between this vertex and the next on either side follow it in proportion."""
    is_dragged = np.arange(len(line)) == index
    if is_closed(line) and index in (0, len(line) - 1):
        is_dragged[[0, -1]] = True
    distance, is_vertex = travelled(line) + 1e-6 * np.arange(len(line)), line[:, 2] != 0
    shares = np.interp(distance, distance[is_vertex], is_dragged[is_vertex])
    moved = line[:, :2] + np.rint(shares[:, None] * (spot - line[index, :2])).astype(np.int64)
    return np.column_stack((moved.clip(0, np.array(shape[::-1]) - 1), line[:, 2]))


def with_vertex_near(line: Line, spot: Position) -> Line:
    chain = chain_of(line)
    chain[nearest_row(chain, spot)[0], 2] = 1
    return compact(chain)


def without_vertex(line: Line, index: int) -> Line:
    """Joins the vertex's neighbours by a straight line. A line keeps two vertices, and a ring three."""
    vertices = np.flatnonzero(line[:, 2])
    if len(vertices) <= (4 if is_closed(line) else 2):
        return line
    if is_closed(line) and index in (0, len(line) - 1):
        return np.vstack((line[vertices[1] : vertices[-2] + 1], line[vertices[1]]))
    before, after = vertices[vertices < index], vertices[vertices > index]
    return np.vstack((line[: before.max(initial=-1) + 1], line[after.min(initial=len(line)) :]))


def split_near(line: Line, spot: Position) -> list[Line]:
    chain = chain_of(line)
    index = nearest_row(chain, spot)[0]
    return compacted([chain[: index + 1], chain[index:]]) if 0 < index < len(chain) - 1 else [line]


def remnants(chain: Line, is_removed: np.ndarray) -> list[Line]:
    runs = np.split(np.arange(len(chain)), np.flatnonzero(np.diff(is_removed)) + 1)
    pieces = [chain[run] for run in runs if not is_removed[run[0]]]
    if is_closed(chain) and len(pieces) > 1 and not is_removed[0]:
        pieces = [np.vstack((pieces[-1], pieces[0][1:])), *pieces[1:-1]]
    return compacted(pieces)


def closed(line: Line) -> Line:
    return line if is_closed(line) else np.vstack((line, line[:1]))


def smoothed(line: Line) -> Line:
    """Smooths the line, and leaves its ends where they are."""
    points, reach = chain_of(line)[:, :2].astype(np.float64), round(3 * _SMOOTHING)
    if len(points) < 3:
        return line
    padded = np.pad(points, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    blurred = cv2.GaussianBlur(padded, (1, 2 * reach + 1), 0, sigmaY=_SMOOTHING)[reach:-reach]
    return freehand(np.rint(blurred.clip(points.min(axis=0), points.max(axis=0))).astype(np.int64))


def redrawn(line: Line, new: Line, reach: float) -> tuple[Line, Line]:
    """The line with `new` in place of a stretch, and that stretch's chain.

    `new` starts on the line. If it ends there too, it replaces what lies between; if not, the end that it heads for.
    """
    chain = chain_of(line)
    (first, _), (last, gap) = nearest_row(chain, new[0]), nearest_row(chain, new[-1])
    if gap > reach and not is_closed(line):
        heads_back = nearest_row(chain[[-1, 0]], new[-1])[0] == 1
        if 0 < last < len(chain) - 1 and last != first:
            heads_back = last < first
        chain, first = (chain[::-1], len(chain) - 1 - first) if heads_back else (chain, first)
        return _linked(chain[: first + 1], new, chain[:0]), chain[first:]
    if last < first:
        first, last, new = last, first, new[::-1]
    if is_closed(line) and 2 * (last - first) > len(chain):  # the shorter way round is the one that is meant
        kept = chain[first : last + 1]
        return _linked(kept, new[::-1], kept[:1]), np.vstack((chain[last:], chain[: first + 1]))
    return _linked(chain[: first + 1], new, chain[last:]), chain[first : last + 1]


def _linked(before: Line, new: Line, after: Line) -> Line:
    between = freehand(np.vstack((before[-1:], new, after[:1]))[:, :2])
    return compact(chain_of(np.vstack((before[:-1], between, after[1:]))))
