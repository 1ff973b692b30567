"""Recognising the two edges that a detector such as Canny gives for a single dark or bright line."""

from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.geometry.tracing import component_labels
from edgestudio.core.lines.background import background_at
from edgestudio.core.lines.polylines import unit
from edgestudio.core.lines.sampling import grey_of
from edgestudio.core.lines.thresholding import PINHOLE, without_pinholes
from edgestudio.core.maps import Shape, pixels_of, shape_of

_WIDEST = 48  # in pixels; edges that are further apart are those of an area
_WIDEST_SHARE = 0.04  # of the longer side, for large photos
_OF_TWO_OUTLINES = 0.5  # as a share of the widest; the wall of a washer must not pass for a line
_LEEWAY = 1.2  # a band is judged by its mean width, so it is followed where it is a little wider
_RAY_SAMPLES = 200_000  # at once
_SIGMA = 1.5
_OPPOSITE = -0.8  # the cosine between the gradients of two edges that face each other
_ELONGATION = 2.5  # a line is this many times longer than wide; a small disc is not
_BLOB = 1.5  # the area over the square of the width; a disc has 0.79, and a square 1
_ROUND = 0.08  # the deviation of the distances from the centre, as a share of their mean
_ONE_SHADE = 0.6  # the share of an outline, net, that bounds a line of the same shade
_BORDER = 2  # pixels
_SHORTEST = 12  # in pixels along each edge


@dataclass(frozen=True, eq=False)
class _Edges:
    """The points on step edges, with a row of each array for each."""

    points: np.ndarray
    uphill: np.ndarray
    outlines: np.ndarray  # the number of the outline that it is on
    shares: np.ndarray  # of the widest line, that a line between this outline and another may have
    object_sides: np.ndarray  # 1 where the bright side differs from the background, and -1 where the dark one does


def between_paired_edges(skeleton: np.ndarray, photo: np.ndarray) -> np.ndarray | None:
    """Returns the mask of the narrow bands whose two sides are both step edges in the thinned mask, if any."""
    shape, pixels = shape_of(skeleton), pixels_of(skeleton)
    if not len(pixels):
        return None
    points = np.column_stack((pixels % shape[1], pixels // shape[1]))
    grey = cv2.GaussianBlur(grey_of(photo), (0, 0), _SIGMA)
    uphill, is_step = _steps(grey, points)
    outlines = component_labels(pixels, shape)
    # On the middle of a line, a few pixels pass for steps by chance.
    is_step &= (np.bincount(outlines, is_step) > 0.5 * np.bincount(outlines).clip(_SHORTEST))[outlines]
    if is_step.sum() < 2 * _SHORTEST:
        return None
    points, uphill, outlines = points[is_step], uphill[is_step], outlines[is_step]
    widest = max(_WIDEST, _WIDEST_SHARE * max(shape))
    # A line that crosses the whole photo has two outlines too, and both end at the border.
    is_at_border = ((points <= _BORDER) | (points >= np.array(shape[::-1]) - 1 - _BORDER)).any(axis=1)
    shares = np.where(np.bincount(outlines, is_at_border) > 0, 1, _OF_TWO_OUTLINES)[outlines]
    is_brighter = _outline_mean(grey[points[:, 1], points[:, 0]] - background_at(grey, points), outlines) > 0
    edges = _Edges(points, uphill, outlines, shares, np.where(is_brighter, 1, -1))
    partners = _partners(edges, shape, round(_LEEWAY * widest))
    if (partners >= 0).sum() < 2 * _SHORTEST:
        return None
    starts, stops = points[partners >= 0], points[partners[partners >= 0]]
    rungs = np.stack((starts, stops), axis=1).astype(np.int32)
    bands = np.zeros(shape, np.uint8)
    cv2.polylines(bands, list(rungs), False, [1], lineType=cv2.LINE_4)
    count, labels = cv2.connectedComponents(bands, connectivity=8)
    owners = labels[starts[:, 1], starts[:, 0]]
    sizes = np.bincount(owners, minlength=count)
    widths = np.bincount(owners, np.hypot(*(stops - starts).T), count) / np.maximum(sizes, 1)
    is_apart = np.bincount(owners, outlines[partners >= 0] != outlines[partners[partners >= 0]], count) > sizes / 2
    # A slanting edge has fewer pixels for its length.
    lengths = np.bincount(owners, 1 / np.abs(uphill[partners >= 0]).max(axis=1), count) / 2
    is_line = lengths > np.maximum(_ELONGATION * widths, _SHORTEST)
    allowed = widest * np.bincount(owners, shares[partners >= 0], count) / np.maximum(sizes, 1)
    is_line &= widths <= np.where(is_apart, allowed, widest)
    if not is_line.any():
        return None
    # A line's square end leaves a hole in its band.
    holes = max(PINHOLE, 4 * float(widths[is_line].max()))
    return _without_blobs(without_pinholes(is_line[np.asarray(labels, np.int32)] | skeleton, holes))


def _without_blobs(mask: np.ndarray) -> np.ndarray:
    """Drops the pieces that are about as wide as they are long, such as a small washer with its hole filled in.

    Their middle line would be a point, and they would be lost.
    """
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=8)
    pixels, radii = pixels_of(mask), np.zeros(count)
    owners = labels.ravel()[pixels]
    np.maximum.at(radii, owners, cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5).ravel()[pixels])
    is_long = np.bincount(owners, minlength=count) > _BLOB * (2 * radii) ** 2
    return is_long[np.asarray(labels, np.int32)]


def _steps(grey: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the direction of the gradient at each point, and whether the point lies on a slope and not a ridge."""

    def levels(shift: np.ndarray | tuple[int, int]) -> np.ndarray:
        xs, ys = np.rint(points + shift).astype(int).T
        return grey[ys.clip(0, grey.shape[0] - 1), xs.clip(0, grey.shape[1] - 1)]

    uphill = unit(np.column_stack((levels((1, 0)) - levels((-1, 0)), levels((0, 1)) - levels((0, -1)))))
    here = levels((0, 0))
    rise, fall = levels(2.5 * uphill) - here, here - levels(-2.5 * uphill)
    return uphill, np.minimum(rise, fall) > 0.1 * np.maximum(rise, fall)


def _circle_radii(points: np.ndarray, outlines: np.ndarray) -> np.ndarray:
    """Returns for each point the radius of its outline, or infinity if that is no circle."""
    radii = np.hypot(*(axis - _outline_mean(axis, outlines) for axis in points.T))
    mean = _outline_mean(radii, outlines)
    return np.where(_outline_mean((radii - mean) ** 2, outlines) < (_ROUND * mean) ** 2, mean, np.inf)


def _outline_mean(values: np.ndarray, outlines: np.ndarray) -> np.ndarray:
    return (np.bincount(outlines, values) / np.bincount(outlines).clip(1))[outlines]


def _partners(edges: _Edges, shape: Shape, reach: int) -> np.ndarray:
    """Returns for each edge point the index of the point that faces it across a line, or -1."""
    points, uphill, outlines = edges.points, edges.uphill, edges.outlines
    numbers = np.full((shape[0] + 2 * reach, shape[1] + 2 * reach + 1), -1, np.int32)
    origins, distances = points + reach, np.arange(2, reach + 1)
    for right in (1, 0):  # two pixels wide, or a ray would slip through a diagonal
        numbers[origins[:, 1], origins[:, 0] + right] = np.arange(len(points))
    partners, costs, signs = np.full(len(points), -1), np.full(len(points), np.inf), np.zeros(len(points))
    radii = _circle_radii(points, outlines)
    for rays in np.array_split(np.arange(len(points)), 1 + len(points) * reach // _RAY_SAMPLES):
        for sign in (-1, 1):
            xs, ys = np.rint(origins[rays].T[..., None] + sign * distances * uphill[rays].T[..., None]).astype(int)
            crossed = numbers[ys, xs]
            rows, steps = np.nonzero(crossed >= 0)
            starts, hits = rays[rows], crossed[rows, steps]
            cosines = (uphill[starts] * uphill[hits]).sum(axis=1)
            facing = np.flatnonzero(cosines <= 0)
            first = facing[np.unique(starts[facing], return_index=True)[1]]
            first = first[cosines[first] < _OPPOSITE]
            starts, hits, spans = starts[first], hits[first], distances[steps[first]]
            is_apart = outlines[starts] != outlines[hits]
            # The background between two parts or two lines is no line, and neither is a disc or a round hole.
            may_be_wall = (spans <= edges.shares[hits] * reach) & (edges.object_sides[starts] == sign)
            cost = np.where(np.where(is_apart, may_be_wall, spans < radii[starts]), spans + reach * is_apart, np.inf)
            is_better = cost < costs[starts]
            starts = starts[is_better]
            partners[starts], costs[starts], signs[starts] = hits[is_better], cost[is_better], sign
    # The two ends of a broken ring face each other too, but across the other shade than its wall has.
    return np.where(signs * _outline_mean(signs, outlines) < -_ONE_SHADE, -1, partners)
