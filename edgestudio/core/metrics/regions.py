"""Errors grouped into connected regions."""

from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.maps import Shape
from edgestudio.core.metrics.error_kinds import KINDS, Errors

Box = tuple[int, int, int, int]  # left, top, width, height


@dataclass(frozen=True)
class Region:
    box: Box
    side: str  # "false" or "missed"
    kind: str  # the most common one
    size: float  # in pixels; one that counts for only some annotators counts in part


def error_regions(frame: Frame, errors: Errors, most: int) -> list[Region]:
    """The largest 8-connected regions of false pixels and of missed pixels, largest first."""
    regions = [
        *_regions("false", errors.false, errors.false_kinds, 1 / len(frame.judgements), frame.shape, most),
        *_regions("missed", errors.missed, errors.missed_kinds, 1 / frame.layers, frame.shape, most),
    ]
    return sorted(regions, key=lambda region: -region.size)[:most]


def surroundings(box: Box, shape: Shape, least: int) -> Box:
    """A square around the box with some context, moved and cut to fit the image."""
    left, top, width, height = box
    side = max(least, round(1.3 * max(width, height)))
    across, down = min(side, shape[1]), min(side, shape[0])
    x = min(max(left + (width - across) // 2, 0), shape[1] - across)
    y = min(max(top + (height - down) // 2, 0), shape[0] - down)
    return x, y, across, down


def _regions(side: str, pixels: np.ndarray, kinds: np.ndarray, weight: float, shape: Shape, most: int) -> list[Region]:
    mask = np.zeros(shape, np.uint8)
    mask.ravel()[pixels] = 1
    count, labels = cv2.connectedComponents(mask, connectivity=8)
    owners = labels.ravel()[pixels]
    sizes = np.bincount(owners, minlength=count)
    votes = np.bincount(owners * np.int64(len(KINDS)) + kinds, minlength=count * len(KINDS)).reshape(count, -1)
    points = np.column_stack(np.divmod(pixels, shape[1])[::-1]).astype(np.int32)
    return [
        Region(_box_around(points[owners == label]), side, KINDS[votes[label].argmax()], float(sizes[label] * weight))
        for label in np.argsort(-sizes, kind="stable")[: min(most, count - 1)]
    ]


def _box_around(points: np.ndarray) -> Box:
    left, top, width, height = cv2.boundingRect(points)
    return left, top, width, height
