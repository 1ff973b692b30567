"""Scores that compare two masks as areas. docs/masks.md defines them."""

import math
from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from edgestudio.core.maps import as_unit, pixels_of, within
from edgestudio.core.masks.boundaries import corner_rule, eroded, rim_rule
from edgestudio.core.metrics.curves import f_measure

_HALF = int(np.float16(0.5).view(np.uint16))
LEVELS = 2 * _HALF + 1


class MaskPair:
    """The true mask and the predicted one, without what is ignored. Each method is a score."""

    def __init__(self, truth: np.ndarray, predicted: np.ndarray, ignore: np.ndarray | None, bf_radius: float) -> None:
        self._diagonal, self._bf_radius, self._clear = math.hypot(*truth.shape), bf_radius, np.ones(truth.shape, bool)
        if ignore is not None:  # where an ignored area cuts a mask, that is no boundary
            truth, predicted = truth & ~ignore, predicted & ~ignore
            self._clear = cv2.dilate(ignore.astype(np.uint8), np.ones((3, 3), np.uint8)) == 0
        self.truth, self.predicted, self._masks = truth, predicted, (truth, predicted)

    def iou(self) -> float:
        return _iou(*self._masks)

    def dice(self) -> float:
        return 2 * (iou := self.iou()) / (1 + iou)

    def distance(self) -> float:
        return float(self._distances.mean())

    def hd95(self) -> float:
        return float(np.percentile(self._distances, 95))

    @cached_property
    def _distances(self) -> np.ndarray:
        """From each pixel of either mask to the other mask. Where only one is empty, they are a diagonal apart."""
        if not (self.truth.any() and self.predicted.any()):
            return np.array([self._diagonal if self.truth.any() or self.predicted.any() else 0.0])
        ways = (self._masks, self._masks[::-1])
        return np.concatenate([_distances_to(other)[mask] for mask, other in ways], dtype=np.float64)

    def boundary_f(self) -> float:
        return _boundary_f([corner_rule(mask) & self._clear for mask in self._masks], math.ceil(0.008 * self._diagonal))

    def bf(self) -> float:
        return _boundary_f([rim_rule(mask) & self._clear for mask in self._masks], _just_under(self._bf_radius))

    def boundary_iou(self) -> float:
        band = np.ones((2 * max(1, round(0.02 * self._diagonal)) + 1,) * 2, np.uint8)
        return _iou(*(mask & ~eroded(mask, band) for mask in self._masks))

    def cl_dice(self) -> float:
        from skimage.morphology import skeletonize

        inside = (_share(skeletonize(mask), other) for mask, other in (self._masks, self._masks[::-1]))
        return float(f_measure(*inside)) if self.truth.any() or self.predicted.any() else 1.0


def cut_counts(values: np.ndarray, truth: np.ndarray, ignore: np.ndarray | None, thresholds: np.ndarray) -> np.ndarray:
    """Four rows, with a column for each threshold: true positives, false positives, false negatives, true negatives."""
    if values.dtype == np.uint8:
        passed = np.searchsorted(thresholds, np.arange(256) / 255, "right")[values]
    else:
        passed = np.searchsorted(thresholds, as_unit(values), "right")
    bins = len(thresholds) + 1
    passed += truth * bins
    counts = np.bincount(passed.ravel() if ignore is None else passed[~ignore], minlength=2 * bins).reshape(2, bins)
    outside, inside = counts.cumsum(axis=1)
    return np.array([inside[-1] - inside[:-1], outside[-1] - outside[:-1], inside[:-1], outside[:-1]])


def mask_ious(cuts: np.ndarray) -> np.ndarray:
    """The mask's IoU at each threshold of `cut_counts`."""
    union = cuts[:3].sum(axis=0)
    return np.where(union, cuts[0] / np.maximum(union, 1), 1.0)


def mean_ious(cuts: np.ndarray) -> np.ndarray:
    """The mean of the mask's and the background's IoU at each threshold of `cut_counts`."""
    return (mask_ious(cuts) + mask_ious(cuts[::-1])) / 2


def level_counts(values: np.ndarray, truth: np.ndarray, ignore: np.ndarray | None) -> np.ndarray:
    """At each level, the pixels outside the mask and those inside it.

    A level is the distance to 0 or to 1 in half precision, so a sigmoid's tails stay apart, and so do all 8-bit values.
    """
    unit = as_unit(values, np.float32 if values.dtype == np.uint8 else np.float64)
    nearest = np.minimum(unit, 1 - unit).astype(np.float16).view(np.uint16).astype(np.int32) & 0x7FFF
    levels = np.where(unit > 0.5, LEVELS - 1 - nearest, nearest) + truth * LEVELS
    return np.bincount(levels.ravel() if ignore is None else levels[~ignore], minlength=2 * LEVELS).reshape(2, LEVELS)


def roc_auc(of_images: Iterable[np.ndarray]) -> float | None:
    """The chance that a pixel inside the mask has a higher value than one outside it. A tie counts half."""
    outside, inside = sum(of_images, np.zeros((2, LEVELS)))
    pairs = outside.sum() * inside.sum()
    return float(inside @ (np.cumsum(outside) - outside / 2) / pairs) if pairs else None


def _iou(first: np.ndarray, second: np.ndarray) -> float:
    union = int(np.count_nonzero(first | second))
    return int(np.count_nonzero(first & second)) / union if union else 1.0


def _distances_to(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def _share(part: np.ndarray, mask: np.ndarray) -> float:
    return int(np.count_nonzero(part & mask)) / max(int(np.count_nonzero(part)), 1)


def _boundary_f(boundaries: list[np.ndarray], radius: float) -> float:
    truth, predicted = boundaries
    if not (truth.any() and predicted.any()):
        return float(not (truth.any() or predicted.any()))
    recall = within(pixels_of(truth), predicted, radius).mean()
    return float(f_measure(within(pixels_of(predicted), truth, radius).mean(), recall))


def _just_under(radius: float) -> float:
    """The longest distance between pixels that is strictly less. A tolerance of 0 still lets a pixel match itself."""
    return math.sqrt(max(math.ceil(radius * radius - 1e-9) - 1, 0))
