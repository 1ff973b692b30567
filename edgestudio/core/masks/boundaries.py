"""From regions to their boundaries. docs/masks.md gives the three rules."""

from collections.abc import Collection
from itertools import product

import cv2
import numpy as np

from edgestudio.core.edges.thinning import thin


def corner_rule(labels: np.ndarray) -> np.ndarray:
    """The pixels that differ from their right, lower or lower-right neighbour."""
    marked = np.zeros(labels.shape, bool)
    marked[:, :-1] = labels[:, :-1] != labels[:, 1:]
    marked[:-1] |= labels[:-1] != labels[1:]
    marked[:-1, :-1] |= labels[:-1, :-1] != labels[1:, 1:]
    return marked


def outlines(labels: np.ndarray) -> np.ndarray:
    return thin(corner_rule(labels))


def rim_rule(mask: np.ndarray) -> np.ndarray:
    """The pixels of the mask that have a 4-neighbour outside it, or beyond the frame."""
    return mask & ~eroded(mask, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))


def eroded(mask: np.ndarray, footprint: np.ndarray) -> np.ndarray:
    """Erodes the mask, with all that is beyond the image counted as outside it."""
    return cv2.erode(mask.astype(np.uint8), footprint, borderType=cv2.BORDER_CONSTANT, borderValue=(0,)).view(bool)


def disc_rule(
    labels: np.ndarray, instances: np.ndarray, ignored: Collection[int], radius: int
) -> tuple[np.ndarray, np.ndarray]:
    """The boundary pixels of all classes, and for each a label whose boundary it is on. Pairs repeat.

    Two pixels within the radius that differ in label or instance are both on the boundaries of both their labels.
    """
    height, width = labels.shape
    keys = instances.astype(np.int32) << 8 | labels
    flat, is_ignored = labels.ravel(), np.isin(np.arange(256), list(ignored))
    pixels, owners = [], []
    for down, right in product(range(radius + 1), range(-radius, radius + 1)):
        if (down, right) <= (0, 0) or down * down + right * right > radius * radius:
            continue
        differs = np.zeros((height, width), bool)
        here = np.s_[: max(height - down, 0), max(-right, 0) : max(width - max(right, 0), 0)]
        differs[here] = keys[here] != keys[down:, max(right, 0) : max(width + min(right, 0), 0)]
        first = np.flatnonzero(differs)
        first = first[~(is_ignored[flat[first]] | is_ignored[flat[first + down * width + right]])]
        second = first + down * width + right
        pixels += [first, second, first, second]
        owners += [flat[first], flat[first], flat[second], flat[second]]
    return np.concatenate(pixels).astype(np.int32), np.concatenate(owners)
