"""Non-maximum suppression as in Dollár and Zitnick's structured edges (2015), in the recipes that papers use."""

from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.maps import as_bytes, as_unit, full_scale

BORDER_FADE = 5


@dataclass(frozen=True)
class Recipe:
    presmooth: bool
    radius: int
    margin: float


RECIPES = {
    "hed": Recipe(True, 1, 1.01),
    "rcf": Recipe(False, 2, 1.01),
    "rcf-nyud": Recipe(False, 4, 1.01),
    "dexined": Recipe(False, 1, 1.03),
}


def apply_nms(edge_map: np.ndarray, recipe: str) -> np.ndarray:
    """Returns 8 bits, because published scores pass through an 8-bit PNG here. `none` returns the map itself."""
    if recipe == "none":
        return edge_map
    from edgestudio.core.edges.kernels.ridges import suppress

    settings = RECIPES[recipe]
    edges = np.ascontiguousarray(as_unit(edge_map, np.float32))
    if settings.presmooth:
        edges = _triangle(edges, 1)
    kept = suppress(edges, _triangle(edges, 4), settings.radius, settings.margin)
    fade = min(BORDER_FADE, min(kept.shape) // 2)
    for i in range(fade):
        for lines in (kept, kept.T):
            lines[i] *= np.float32(i / fade)
            lines[-1 - i] *= np.float32(i / fade)
    return as_bytes(kept)


def crispness(edge_map: np.ndarray) -> float | None:
    """The share of the map's sum that survives `rcf` NMS. None for an empty map."""
    before = _total(edge_map)
    return _total(apply_nms(edge_map, "rcf")) / before if before else None


def _total(edge_map: np.ndarray) -> float:
    """OpenCV's sum of floats depends on where the array lies in memory."""
    return float(edge_map.sum(dtype=np.float64)) / full_scale(edge_map)


def _triangle(values: np.ndarray, radius: int) -> np.ndarray:
    taps = (radius + 1 - np.abs(np.arange(-radius, radius + 1, dtype=np.float32))) / np.float32((radius + 1) ** 2)
    return cv2.sepFilter2D(values, -1, taps, taps, borderType=cv2.BORDER_REFLECT)
