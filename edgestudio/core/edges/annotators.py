"""The rules that turn several annotators into the truth that is matched."""

from collections.abc import Sequence

import numpy as np

from edgestudio.core.maps import mask_of, pixels_of, shape_of, within


def truth_layers(annotators: Sequence[np.ndarray], rule: str, radius: float) -> list[np.ndarray]:
    """The sets of pixels that are each matched on their own."""
    if rule == "union":
        return [pixels_of(np.logical_or.reduce(annotators))]
    if rule == "majority":
        return [_majority(annotators, radius)]
    return [pixels_of(annotator) for annotator in annotators]


def support(pixels: np.ndarray, annotators: Sequence[np.ndarray], radius: float) -> np.ndarray:
    """For each pixel, how many annotators have a pixel within the radius."""
    return np.sum([within(pixels, annotator, radius) for annotator in annotators], axis=0)


def _majority(annotators: Sequence[np.ndarray], radius: float) -> np.ndarray:
    drawn = pixels_of(np.logical_or.reduce(annotators))
    agreed = mask_of(drawn[2 * support(drawn, annotators, radius) > len(annotators)], shape_of(annotators[0]))
    kept = np.zeros_like(agreed)
    for annotator in annotators:
        candidates = pixels_of(annotator & agreed)
        kept.ravel()[candidates[~within(candidates, kept, radius)]] = True
    return pixels_of(kept)
