"""Some benchmarks score a halved or a cropped image. Its photo, maps and masks are all brought to that frame."""

from typing import Literal

import cv2
import numpy as np

from edgestudio.core.maps import Shape, full_scale

Framing = Literal["whole", "halved", "cropped"]
CROPPED = 5  # pixels, at each side
_HALVING = np.array([-3, -9, 29, 111, 111, 29, -9, -3], float)  # Keys' cubic, twice as wide, in 256ths
_FRAMINGS: dict[str | None, Framing] = {"seal-sbd": "cropped", "cityscapes": "halved", "cityscapes-raw": "halved"}


def framing_of(benchmark: str | None) -> Framing:
    return _FRAMINGS.get(benchmark, "whole")


def framed_labels(labels: np.ndarray, framing: Framing) -> np.ndarray:
    if framing == "halved":
        return np.ascontiguousarray(labels[1::2, 1::2])
    return np.ascontiguousarray(labels[CROPPED:-CROPPED, CROPPED:-CROPPED]) if framing == "cropped" else labels


def framed_map(values: np.ndarray, framing: Framing) -> np.ndarray:
    """Halving is MATLAB's `imresize`, which SEAL's benchmark uses: bicubic, antialiased, mirrored at the frame."""
    if framing != "halved":
        return framed_labels(values, framing)
    height, width = values.shape
    source = values if values.dtype in (np.uint8, np.uint16) else values.astype(np.float64)
    # Whole weights keep 8-bit sums exact, so a flat area does not slip under a threshold.
    smooth = cv2.sepFilter2D(source, cv2.CV_64F, _HALVING, _HALVING, anchor=(3, 3), borderType=cv2.BORDER_REFLECT)
    return (smooth[: height - 1 : 2, : width - 1 : 2] / (256**2 * full_scale(values))).clip(0, 1)


def binary_again(resized: np.ndarray, is_shrunk: bool) -> np.ndarray:
    """Cuts a resized mask at half its height. A thin line that was shrunk is lower, and is cut lower."""
    height = cv2.dilate(resized, np.ones((3, 3), np.uint8)) if is_shrunk else 1
    return np.multiply((resized > 0) & (2 * resized >= height), 255, dtype=np.uint8)


def is_unframed(found: Shape, framed: Shape, framing: Framing) -> bool:
    """Whether something of this size is still to be halved or cropped, to have the framed one."""
    if framing == "halved":
        return (found[0] // 2, found[1] // 2) == framed
    return framing == "cropped" and (found[0] - 2 * CROPPED, found[1] - 2 * CROPPED) == framed
