"""What the boosted trees know of each pixel. A change here needs a new format of their file."""

from collections.abc import Iterator

import cv2
import numpy as np

from edgestudio.detectors.operations import blurred, hessian_eigenvalues, length, planes

COUNT = 28
REACH = 96  # how far the widest blur looks
_SIGMAS, _COLOUR_SIGMAS = (0.7, 1.4, 2.8, 5.6), (1.4, 4.0)


def features_of(photo: np.ndarray) -> np.ndarray:
    """The H × W × COUNT features of a photo, which must be at its full range."""
    lightness, *colours = cv2.split(planes(photo, "lab", 65535))
    found = [feature for sigma in _SIGMAS for feature in _of_lightness(lightness, sigma)]
    found += [length(*_slopes(blurred(colour, sigma))) for colour in colours for sigma in _COLOUR_SIGMAS]
    return cv2.merge(found)


def _of_lightness(lightness: np.ndarray, sigma: float) -> Iterator[np.ndarray]:
    smooth = blurred(lightness, sigma)
    dx, dy = _slopes(smooth)
    magnitude = length(dx, dy)
    yield from (magnitude, blurred(magnitude, 4 * sigma), smooth - blurred(lightness, 4 * sigma))
    yield from hessian_eigenvalues(smooth)
    xx, yy, xy = (blurred(product, 2 * sigma) for product in (dx * dx, dy * dy, dx * dy))
    yield length(xx - yy, 2 * xy) / (xx + yy + np.float32(1e-6))  # the structure tensor's coherence


def _slopes(smooth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
