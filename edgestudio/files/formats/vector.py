"""What the readers of annotation tools' files share."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from edgestudio.core.geometry.shapes import DrawnShape, shapes_mask
from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError
from edgestudio.files.decoding import check_size

IGNORE_LABEL = "__ignore__"
FILLED = "filled"  # the flag or attribute that says a closed shape is an area, and not an outline


@dataclass(frozen=True)
class VectorImage:
    size: Shape
    shapes: tuple[DrawnShape, ...]
    findings: frozenset[str] = frozenset()  # of what the file holds beside its shapes, or in their place


def checked_size(place: object, height: Any, width: Any) -> Shape:
    try:
        size = int(height), int(width)
    except (TypeError, ValueError, OverflowError):
        size = 0, 0
    if min(size) < 1:
        raise InputError(f"{place} has the width {width!r} and the height {height!r}. Give the photo's size.")
    check_size(place, size[::-1])
    return size


def checked_points(place: object, points: Any, least: int = 1) -> np.ndarray:
    try:
        array = np.array(points, float)
    except (TypeError, ValueError):
        array = np.empty(0)
    if array.ndim != 2 or array.shape[1] != 2 or not np.isfinite(array).all():
        raise InputError(f"{place} has a coordinate that is null or not a number. Draw that shape again.")
    if len(array) < least:
        raise InputError(f"{place} has fewer than {least} points. Draw that shape again.")
    return array


def pasted(patch: np.ndarray, left: int, top: int, size: Shape) -> np.ndarray:
    """What of the patch lies beyond the image is cut off."""
    mask = np.zeros(size, bool)
    inside = mask[max(top, 0) : max(top + patch.shape[0], 0), max(left, 0) : max(left + patch.shape[1], 0)]
    inside[:] = patch[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]]
    return mask


def patch_and_corner(shape: DrawnShape, size: Shape) -> tuple[np.ndarray, int, int]:
    """The box of a closed shape's pixels, with its left and top."""
    mask = shapes_mask([shape], size, filled=True)
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return mask[top : top + max(height, 1), left : left + max(width, 1)], left, top


def run_lengths(flat: np.ndarray) -> list[int]:
    """The lengths of a flat mask's runs, starting with the background."""
    return np.diff([0, *np.flatnonzero(np.diff(flat, prepend=False)), len(flat)]).tolist()
