"""The value that stands for white in photos of more than 8 bits. A few hot pixels, or one odd file, never decide it."""

from collections.abc import Sequence

import cv2
import numpy as np

FULL_WHITE = 65535
_WHOLE_LEVELS = (255, 1023, 4095, 16383, FULL_WHITE)
_STRAY_SHARE, _FEWEST_STRAYS = 1e-4, 4
_OVERSHOOT = 1.1  # of floats, after a bicubic resize
_NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


def white_in(pixels: np.ndarray) -> float:
    """The lowest usual level that holds the photo: that of 8, 10, 12, 14 or 16 bits, and more for floats."""
    top = brightest(pixels)
    if pixels.dtype.kind == "f":
        for limit in (1, 255):
            if top <= limit * _OVERSHOOT:
                levels = (level * limit / FULL_WHITE for level in _WHOLE_LEVELS)
                return next((level for level in levels if top <= level), limit)
    if top > FULL_WHITE:
        return FULL_WHITE * 4.0 ** np.ceil(np.log2(top / FULL_WHITE) / 2).item()
    return next(level for level in _WHOLE_LEVELS if top <= level)


def shared_white(whites: Sequence[float]) -> float:
    """The highest level that two photos reach. Among fewer than three, none can be called odd."""
    return sorted(whites)[-2] if len(whites) > 2 else max(whites, default=0)


def brightest(pixels: np.ndarray) -> float:
    """The highest value, leaving out pixels that stand alone, and the brightest ten-thousandth of the rest."""
    values = pixels if pixels.dtype == np.uint16 else pixels.astype(np.float32)
    supported = np.minimum(values, cv2.dilate(values, _NEIGHBOURS)).ravel()
    strays = max(int(supported.size * _STRAY_SHARE), _FEWEST_STRAYS * np.atleast_3d(pixels).shape[2])
    if supported.size <= 10 * strays:
        return float(values.max())
    supported.partition(-1 - strays)
    return float(supported[-1 - strays])


def in_16_bits(pixels: np.ndarray, white: float) -> tuple[np.ndarray, int]:
    """The photo as whole numbers, and its white among them. Floats up to 1 or 255 are spread over the 16 bits."""
    if pixels.dtype == np.uint16:
        return pixels, int(min(white, FULL_WHITE))
    is_small_float = pixels.dtype.kind == "f" and white <= 255
    gain = FULL_WHITE / ((1 if white <= 1 else 255) if is_small_float else max(white, FULL_WHITE))
    return np.rint((pixels * np.float32(gain)).clip(0, FULL_WHITE)).astype(np.uint16), round(white * gain)
