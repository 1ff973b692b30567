"""Some benchmarks score a halved or a cropped image. Its photo, maps and masks are all brought to that frame."""

from typing import Literal

import numpy as np

from edgestudio.core.maps import Shape, full_scale

Framing = Literal["whole", "halved", "cropped"]
CROPPED = 5  # pixels, at each side
_FRAMINGS: dict[str | None, Framing] = {"seal-sbd": "cropped", "cityscapes": "halved", "cityscapes-raw": "halved"}


def framing_of(benchmark: str | None) -> Framing:
    return _FRAMINGS.get(benchmark, "whole")


def framed_labels(labels: np.ndarray, framing: Framing) -> np.ndarray:
    if framing == "halved":
        return np.ascontiguousarray(labels[1::2, 1::2])
    return np.ascontiguousarray(labels[CROPPED:-CROPPED, CROPPED:-CROPPED]) if framing == "cropped" else labels


def framed_map(values: np.ndarray, framing: Framing) -> np.ndarray:
    """Halving averages blocks of 2×2, and rounds nothing."""
    if framing != "halved":
        return framed_labels(values, framing)
    rows = values[0 : len(values) - 1 : 2].astype(np.uint16 if values.dtype == np.uint8 else np.float64) + values[1::2]
    return (rows[:, 0 : rows.shape[1] - 1 : 2] + rows[:, 1::2]) / (4.0 * full_scale(values))


def is_unframed(found: Shape, framed: Shape, framing: Framing) -> bool:
    """Whether something of this size is still to be halved or cropped, to have the framed one."""
    if framing == "halved":
        return (found[0] // 2, found[1] // 2) == framed
    return framing == "cropped" and (found[0] - 2 * CROPPED, found[1] - 2 * CROPPED) == framed
