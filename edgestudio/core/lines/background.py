"""The grey level that a photo would have without its objects, under uneven light."""

import cv2
import numpy as np

_SIDE = 32  # samples along each side
_ROUNDS = 6


def background_at(grey: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Fits a quadratic surface to the half of the photo that it fits best, and returns its level at the points."""
    levels = cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_NEAREST).ravel()
    terms = _terms(np.indices((_SIDE, _SIDE))[::-1].reshape(2, -1).T / _SIDE)
    misfits = np.abs(levels - np.median(levels))
    for _ in range(_ROUNDS):
        is_kept = misfits <= np.median(misfits)
        weights = np.linalg.lstsq(terms[is_kept], levels[is_kept])[0]
        misfits = np.abs(levels - terms @ weights)
    return _terms(points / grey.shape[::-1]) @ weights


def _terms(places: np.ndarray) -> np.ndarray:
    xs, ys = places.T
    return np.column_stack((np.ones_like(xs), xs, ys, xs * xs, xs * ys, ys * ys))
