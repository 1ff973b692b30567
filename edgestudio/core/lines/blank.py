"""Recognising a photo with no picture in it, on which finding nothing would prove nothing."""

import cv2
import numpy as np

_BLACK, _WHITE = 20, 250  # of 255; a video camera's black is 16
_FLAT = 0.25  # any real surface varies by more, through its grain, its light or the camera's noise
_STRAY = 0.01  # the share of a blank photo that hot pixels or a time stamp may take


def blankness(grey: np.ndarray, region: np.ndarray | None, has_objects: bool) -> str | None:
    """Says how the region is blank, if it is. A small part that was found on black or white is a picture."""
    levels = cv2.blur(grey, (3, 3))
    levels = levels if region is None else levels[region]
    low, high = (levels.min(), levels.max()) if has_objects else np.quantile(levels, (_STRAY, 1 - _STRAY))
    if high <= _BLACK:
        return "black"
    if low >= _WHITE:
        return "over-exposed"
    return "one flat grey" if high - low < _FLAT else None
