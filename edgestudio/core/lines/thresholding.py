"""From a map to the mask of its lines."""

import cv2
import numpy as np

from edgestudio.core.maps import full_scale, pixels_of

PINHOLE = 40.0  # the perimeter below which a hole is filled
_WEAK = 0.6  # as a share of the threshold


def hysteresis(edge_map: np.ndarray, threshold: float) -> np.ndarray:
    """Returns the mask of the pixels that reach the threshold, and of the weaker ones that connect to them."""
    level = threshold * full_scale(edge_map)
    weak = (edge_map >= _WEAK * level) & (edge_map > 0)
    count, labels = cv2.connectedComponents(weak.view(np.uint8), connectivity=8)
    pixels = pixels_of(weak)
    owners = labels.ravel()[pixels]
    is_strong = np.bincount(owners, edge_map.ravel()[pixels] >= level, count) > 0
    weak.flat[pixels] = is_strong[owners]
    return weak


def without_pinholes(mask: np.ndarray, perimeter: float) -> np.ndarray:
    """Fills the holes with a shorter perimeter than that, each of which would be a loop in the middle line."""
    filled = mask.astype(np.uint8, order="C")
    for contour in cv2.findContours(filled, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        is_hole = cv2.contourArea(contour, oriented=True) > 0
        if is_hole and cv2.arcLength(contour, True) < perimeter:
            cv2.fillPoly(filled, [contour], [1])
    return filled.view(bool)
