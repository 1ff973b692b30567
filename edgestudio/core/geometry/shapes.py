"""Truth as other tools draw it: lines, closed shapes and painted masks, and the pixels that they cover."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.masks.boundaries import rim_rule

_FAR = 1 << 24  # OpenCV's drawing overflows beyond it


@dataclass(frozen=True, eq=False)
class DrawnShape:
    kind: str  # line, polygon, circle (its centre and a point on it) or mask
    label: str
    points: np.ndarray  # N × (x, y), as the file has them: a pixel spans from its number to the next
    area: Callable[[], np.ndarray] | None = None  # its pixels in the whole image, where the format defines them
    is_area: bool = False  # the file says that it is filled

    @property
    def is_closed(self) -> bool:
        return self.kind != "line"

    def is_filled(self, by_default: bool) -> bool:
        return self.is_closed and (by_default or self.is_area)

    def vertices(self, shape: Shape) -> np.ndarray:
        """The points as pixels. A point on the far border lies at the image's size, one past its last pixel."""
        return np.floor(self.points - (self.points == shape[::-1])).clip(-_FAR, _FAR).astype(np.int32)


def shapes_mask(shapes: Iterable[DrawnShape], size: Shape, filled: bool, width: int = 1) -> np.ndarray:
    """Closed shapes are filled or outlined. Lines and outlines are `width` pixels wide."""
    lines, areas = np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    for shape in shapes:
        if shape.is_filled(filled):
            _fill(areas, shape)
        else:
            _outline(lines, shape)
    return widened(lines.view(bool), width) | areas.view(bool)


def widened(mask: np.ndarray, width: int) -> np.ndarray:
    return mask if width == 1 else cv2.dilate(mask.view(np.uint8), disc(width)).view(bool)


def disc(diameter: int) -> np.ndarray:
    offsets = np.arange(diameter) - (diameter - 1) / 2
    return (np.hypot(offsets[:, None], offsets) <= diameter / 2).astype(np.uint8)


def box_corners(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def rotated(points: np.ndarray, degrees: float) -> np.ndarray:
    """Rotates the points clockwise about their centre."""
    if not degrees:
        return points
    cosine, sine, centre = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), points.mean(axis=0)
    return np.round(centre + (points - centre) @ np.array([(cosine, sine), (-sine, cosine)]), 6)


def _fill(canvas: np.ndarray, shape: DrawnShape) -> None:
    vertices = shape.vertices(shape_of(canvas))
    if shape.area:
        canvas |= shape.area()
    elif shape.kind == "circle":
        cv2.circle(canvas, vertices[0].tolist(), _radius(shape), [1], cv2.FILLED)
    else:
        cv2.fillPoly(canvas, [vertices], [1])


def _outline(canvas: np.ndarray, shape: DrawnShape) -> None:
    vertices = shape.vertices(shape_of(canvas))
    if shape.kind == "mask" and shape.area:
        canvas |= rim_rule(shape.area())
    elif shape.kind == "circle":
        cv2.circle(canvas, vertices[0].tolist(), _radius(shape), [1])
    else:
        cv2.polylines(canvas, [vertices if len(vertices) > 1 else vertices.repeat(2, axis=0)], shape.is_closed, [1])


def _radius(circle: DrawnShape) -> int:
    return min(round(math.dist(*circle.points)), 1 << 15)
