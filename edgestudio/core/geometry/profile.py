"""The grey levels along a straight line."""

import math

import cv2
import numpy as np

from edgestudio.core.geometry.lines import Position


def grey_profile(photo: np.ndarray, start: Position, end: Position) -> tuple[np.ndarray, np.ndarray]:
    """The distances from the start, about a pixel apart, and the level at each, on the photo's own scale."""
    length = math.dist(start, end)
    points = np.linspace(start, end, math.ceil(length) + 1)
    (xs, ys), (right, down) = np.floor(points).astype(int).T, (points % 1).T

    def levels(across: int, along: int) -> np.ndarray:
        taken = photo[np.minimum(ys + along, len(photo) - 1), np.minimum(xs + across, photo.shape[1] - 1)]
        taken = taken.astype(np.float32)
        return cv2.cvtColor(taken[None], cv2.COLOR_BGR2GRAY)[0] if photo.ndim == 3 else taken

    upper, lower = ((1 - right) * levels(0, row) + right * levels(1, row) for row in (0, 1))
    return np.linspace(0, length, len(points)), (1 - down) * upper + down * lower
