"""A stroke: a line or an area that can be picked, moved and labelled."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry import lines, tracing
from edgestudio.core.geometry.line_edits import remnants
from edgestudio.core.geometry.lines import Line, Position, lengths_of
from edgestudio.core.geometry.painting import brush_pixels, filled_pixels
from edgestudio.core.geometry.shapes import DrawnShape, shapes_mask
from edgestudio.core.maps import Shape, pixels_of, shape_of

Totals = dict[str | None, tuple[int, float]]  # by label: how many strokes, and their length in pixels


def pack(pixels: np.ndarray) -> str:
    """The gaps between the sorted pixel numbers, as little-endian uint32, deflated, in base 64."""
    gaps = np.diff(pixels, prepend=0).astype("<u4")
    return base64.b64encode(zlib.compress(gaps.tobytes())).decode() if len(pixels) else ""


def unpack(text: str) -> np.ndarray:
    return np.cumsum(np.frombuffer(zlib.decompress(base64.b64decode(text)) if text else b"", "<u4"), dtype=np.int64)


NO_PIXELS = np.empty(0, np.int64)


@dataclass(frozen=True)
class Stroke:
    points: tuple[Position, ...]
    label: str | None = None  # an id
    width: int = 1
    vertices: tuple[int, ...] = ()  # the indices of the points that can be grasped; none means all
    filled: bool = False
    holes: str = ""  # the packed pixels that a wide or filled one leaves out

    @property
    def line(self) -> Line:
        line = np.ones((len(self.points), 3), np.int64)
        line[:, :2] = np.fromiter(chain.from_iterable(self.points), np.int64).reshape(-1, 2)
        if self.vertices:
            line[:, 2] = 0
            line[list(self.vertices), 2] = 1
        return line

    @property
    def is_thin(self) -> bool:
        return self.width == 1 and not self.filled

    def along(self, line: Line) -> "Stroke":
        """The same stroke along another line, whose ends always become vertices."""
        vertices = sorted({0, *np.flatnonzero(line[:, 2]).tolist(), len(line) - 1})
        points = tuple(map(tuple, line[:, :2].tolist()))
        return replace(self, points=points, vertices=() if len(vertices) == len(line) else tuple(vertices))

    def pixels(self, shape: Shape) -> np.ndarray:
        covered = filled_pixels(self.line, shape) if self.filled else brush_pixels(self.line, self.width, shape)
        return np.setdiff1d(covered, unpack(self.holes), assume_unique=True)

    def moved(self, right: int, down: int, shape: Shape) -> "Stroke":
        ys, xs = np.divmod(unpack(self.holes), shape[1]) + np.array([[down], [right]])
        holes = (ys * shape[1] + xs)[(ys >= 0) & (ys < shape[0]) & (xs >= 0) & (xs < shape[1])]
        return replace(self, points=tuple((x + right, y + down) for x, y in self.points), holes=pack(holes))

    def cut(self, removed: np.ndarray, shape: Shape) -> list["Stroke"]:
        """What is left of it without those pixels."""
        if not np.isin(pixels := self.pixels(shape), removed).any():
            return [self]
        if self.filled:
            return areas_of(tracing.components(np.setdiff1d(pixels, removed), shape), shape, self.label)
        centre = lines.chain_of(self.line)
        pieces = [self.along(line) for line in remnants(centre, np.isin(lines.pixels_along(centre, shape), removed))]
        if self.is_thin:
            return pieces
        gone = np.union1d(unpack(self.holes), removed)
        return [
            replace(piece, holes=pack(np.intersect1d(brush_pixels(piece.line, self.width, shape), gone)))
            for piece in pieces
        ]


def pixels_under(strokes: Sequence[Stroke], shape: Shape) -> np.ndarray:
    """The pixels that the strokes cover, in sorted order."""
    parts = [stroke.pixels(shape) for stroke in strokes if not stroke.is_thin]
    if thin_lines := [stroke.line for stroke in strokes if stroke.is_thin]:
        parts.append(lines.pixels_along(lines.chains_of(thin_lines)[0], shape))
    return np.unique(np.concatenate([NO_PIXELS, *parts]))


def traced(pixels: np.ndarray, shape: Shape, label: str | None = None) -> list[Stroke]:
    """Strokes with exactly these pixels, which are sorted."""
    of_lines, areas = tracing.thin_and_thick(pixels, shape)
    return [*map(Stroke((), label).along, tracing.trace_lines(of_lines, shape)), *areas_of(areas, shape, label)]


def areas_of(areas: Iterable[np.ndarray], shape: Shape, label: str | None) -> list[Stroke]:
    strokes = []
    for area in areas:
        outline = tracing.outline_of(area, shape)
        covered = filled_pixels(outline, shape)
        strokes.append(Stroke((), label, filled=True, holes=pack(np.setdiff1d(covered, area))).along(outline))
    return strokes


def strokes_of(drawn: DrawnShape, shape: Shape, filled: bool, width: int) -> list[Stroke]:
    """A shape of another tool keeps its own vertices, where those are all that it is made of."""
    label, points, filled = drawn.label or None, drawn.vertices(shape), drawn.is_filled(filled)
    is_inside = ((points >= 0) & (points < shape[::-1])).all()
    if drawn.kind in ("line", "polygon") and is_inside and not (filled and drawn.area):
        line = lines.through(np.vstack((points, points[:1])) if drawn.is_closed else points)
        return [Stroke((), label, 1 if filled else width, filled=filled).along(line)]
    return traced(pixels_of(shapes_mask([drawn], shape, filled, width)), shape, label)


def stroke_lengths(strokes: Sequence[Stroke], shape: Shape) -> list[float]:
    """The length of each stroke's centre line, in pixels. A filled stroke has the length of its skeleton."""
    along = iter(lengths_of([stroke.line for stroke in strokes if not stroke.filled]).tolist())
    return [_skeleton_length(stroke, shape) if stroke.filled else next(along) for stroke in strokes]


def totals_by_label(strokes: Sequence[Stroke], lengths: Sequence[float]) -> Totals:
    by_label = defaultdict(list)
    for stroke, length in zip(strokes, lengths, strict=True):
        by_label[stroke.label].append(length)
    return {label: (len(measured), sum(measured)) for label, measured in by_label.items()}


def length_text(pixels: float, mm_per_pixel: float | None) -> str:
    if mm_per_pixel is None:
        return f"{pixels:,.1f} px"
    millimetres = pixels * mm_per_pixel
    return f"{millimetres:,.1f} mm" if millimetres >= 100 else f"{millimetres:.3g} mm"


@lru_cache(maxsize=1000)
def _skeleton_length(stroke: Stroke, shape: Shape) -> float:
    if not len(pixels := stroke.pixels(shape)):
        return 0.0
    skeleton = thin(np.pad(tracing.patch_of(pixels, shape)[0], 1))
    return float(lengths_of(tracing.trace_lines(pixels_of(skeleton), shape_of(skeleton))).sum())
