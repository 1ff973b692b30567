"""Recognising the two edges that a detector such as Canny gives for a single dark or bright line."""

import cv2
import numpy as np

from edgestudio.core.geometry.tracing import component_labels
from edgestudio.core.lines.polylines import unit
from edgestudio.core.lines.sampling import grey_of
from edgestudio.core.maps import Shape, pixels_of, shape_of

_WIDEST = 24  # in pixels; edges that are further apart are those of an area
_WIDEST_SHARE = 0.02  # of the longer side, for large photos
_SIGMA = 1.5
_OPPOSITE = -0.8  # the cosine between the gradients of two edges that face each other
_ELONGATION = 3.0  # a line is this many times longer than wide; a small disc is not
_SHORTEST = 12  # in pixels along each edge


def between_paired_edges(skeleton: np.ndarray, photo: np.ndarray) -> np.ndarray:
    """Returns the mask of the narrow bands whose two sides are both step edges in the thinned mask."""
    shape, pixels = shape_of(skeleton), pixels_of(skeleton)
    bands = np.zeros(shape, np.uint8)
    if not len(pixels):
        return bands.view(bool)
    points = np.column_stack((pixels % shape[1], pixels // shape[1]))
    uphill, is_step = _steps(cv2.GaussianBlur(grey_of(photo), (0, 0), _SIGMA), points)
    outlines = component_labels(pixels, shape)
    # On the middle of a line, a few pixels pass for steps by chance.
    is_step &= (np.bincount(outlines, is_step) > 0.5 * np.bincount(outlines).clip(_SHORTEST))[outlines]
    if is_step.sum() < 2 * _SHORTEST:
        return bands.view(bool)
    points, uphill, outlines = points[is_step], uphill[is_step], outlines[is_step]
    partners = _partners(points, uphill, outlines, shape)
    starts, stops = points[partners >= 0], points[partners[partners >= 0]]
    rungs = np.stack((starts, stops), axis=1).astype(np.int32)
    cv2.polylines(bands, list(rungs), False, [1], lineType=cv2.LINE_4)
    count, labels = cv2.connectedComponents(bands, connectivity=8)
    owners = labels[starts[:, 1], starts[:, 0]]
    sizes = np.bincount(owners, minlength=count)
    widths = np.bincount(owners, np.hypot(*(stops - starts).T), count) / np.maximum(sizes, 1)
    return (sizes / 2 > np.maximum(_ELONGATION * widths, _SHORTEST))[np.asarray(labels, np.int32)]


def _steps(grey: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the direction of the gradient at each point, and whether the point lies on a slope and not a ridge."""

    def levels(shift: np.ndarray | tuple[int, int]) -> np.ndarray:
        xs, ys = np.rint(points + shift).astype(int).T
        return grey[ys.clip(0, grey.shape[0] - 1), xs.clip(0, grey.shape[1] - 1)]

    uphill = unit(np.column_stack((levels((1, 0)) - levels((-1, 0)), levels((0, 1)) - levels((0, -1)))))
    here = levels((0, 0))
    rise, fall = levels(2.5 * uphill) - here, here - levels(-2.5 * uphill)
    return uphill, np.minimum(rise, fall) > 0.1 * np.maximum(rise, fall)


def _partners(points: np.ndarray, uphill: np.ndarray, outlines: np.ndarray, shape: Shape) -> np.ndarray:
    """Returns for each edge point the index of the point that faces it across a line, or -1."""
    widest = max(_WIDEST, round(_WIDEST_SHARE * max(shape)))
    numbers = np.full((shape[0] + 2 * widest, shape[1] + 2 * widest + 1), -1, np.int32)
    origins = points + widest
    for right in (1, 0):  # two pixels wide, or a ray would slip through a diagonal
        numbers[origins[:, 1], origins[:, 0] + right] = np.arange(len(points))
    partners, costs = np.full(len(points), -1), np.full(len(points), np.inf)
    for sign in (-1, 1):
        rays = np.arange(len(points))
        for distance in range(2, widest + 1):
            xs, ys = np.rint(origins[rays] + sign * distance * uphill[rays]).astype(int).T
            hits = numbers[ys, xs]
            cosines = np.where(hits >= 0, (uphill[rays] * uphill[hits]).sum(axis=1), 1)
            # The space between two dark lines is a bright one, but its sides belong to two outlines.
            cost = distance + widest * (outlines[rays] != outlines[hits])
            is_better = (cosines < _OPPOSITE) & (cost < costs[rays])
            partners[rays[is_better]], costs[rays[is_better]] = hits[is_better], cost[is_better]
            rays = rays[cosines > 0]
    return partners
