"""Which detection finds which truth, as in PASCAL VOC (Everingham et al., 2010), with COCO's rule for crowds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from edgestudio.core.boxes.box_set import BoxSet
from edgestudio.core.stop import Stop

_PAIRS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Nearest:
    """For each detection, the truth box that it overlaps most, or −1, and that overlap."""

    truth: np.ndarray
    overlap: np.ndarray


@dataclass(frozen=True, eq=False)
class Neighbours:
    """All that does not depend on the IoU limit, so that a new limit costs a few milliseconds."""

    same_class: Nearest
    other_class: Nearest
    crowd: Nearest  # of its class, by the share of the detection that lies inside


@dataclass(frozen=True, eq=False)
class Matching:
    iou: float
    right: np.ndarray  # for each detection; one that is neither right nor false is left out
    false: np.ndarray
    finders: np.ndarray  # for each truth box, its detection, or −1


def neighbours_of(truth: BoxSet, found: BoxSet, stop: Stop) -> Neighbours:
    nearest = [Nearest(np.full(len(found), -1), np.zeros(len(found))) for _ in range(3)]
    for detections, targets in _pairs(truth, found):
        stop.check()
        a, b = found.sides[detections].T, truth.sides[targets].T
        across, down = (np.minimum(a[i] + a[i + 2], b[i] + b[i + 2]) - np.maximum(a[i], b[i]) for i in (0, 1))
        meets = np.flatnonzero((across > 0) & (down > 0))
        detections, targets, shared = detections[meets], targets[meets], (across * down)[meets]
        box_area, truth_area = (a[2] * a[3])[meets], (b[2] * b[3])[meets]
        is_crowd, is_same = truth.crowds[targets], truth.classes[targets] == found.classes[detections]
        overlap = shared / np.where(is_crowd, box_area, box_area + truth_area - shared)
        for best, wanted in zip(nearest, (is_same & ~is_crowd, ~is_same & ~is_crowd, is_same & is_crowd), strict=True):
            # Of repeated indices numpy keeps the last: so the largest overlap, and in a tie the first box.
            order = np.flatnonzero(wanted)[::-1]
            order = order[np.argsort(overlap[order], kind="stable")]
            best.truth[detections[order]], best.overlap[detections[order]] = targets[order], overlap[order]
    return Neighbours(*nearest)


def match_boxes(truth: BoxSet, neighbours: Neighbours, iou: float) -> Matching:
    """The detections must be ranked. One on a difficult box, or inside a crowd, is left out unless it is right."""
    near = np.flatnonzero(reaches(neighbours.same_class, iou))
    targets = neighbours.same_class.truth[near]
    is_counted, finders = truth.counted[targets], np.full(len(truth), -1)
    finders[targets[is_counted][::-1]] = near[is_counted][::-1]
    right = np.zeros(len(neighbours.crowd.truth), bool)
    right[finders[finders >= 0]] = True
    false = ~(right | reaches(neighbours.crowd, iou))
    false[near[~is_counted]] = False
    return Matching(iou, right, false, finders)


def reaches(nearest: Nearest, limit: float) -> np.ndarray:
    """The margin keeps an overlap of exactly the limit from being lost to rounding."""
    return nearest.overlap >= limit * (1 - 1e-12)


def _pairs(truth: BoxSet, found: BoxSet) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each detection with each truth box of its image."""
    order, images = truth.by_image
    firsts = np.searchsorted(images, found.images)
    counts = np.searchsorted(images, found.images, "right") - firsts
    cuts = np.searchsorted(np.cumsum(counts), np.arange(_PAIRS_AT_ONCE, counts.sum(), _PAIRS_AT_ONCE))
    for part in np.split(np.arange(len(found)), cuts):
        starts = np.cumsum(counts[part]) - counts[part]
        rows = np.arange(counts[part].sum()) + (firsts[part] - starts).repeat(counts[part])
        yield part.repeat(counts[part]), order[rows]
