"""The steps that follow the detector."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from edgestudio.core.maps import pixels_of
from edgestudio.detectors.step import Step, whole_number


@dataclass(frozen=True)
class CleanUp(Step):
    """`apply` takes binary edges."""

    def at_every_threshold(self, soft: np.ndarray) -> np.ndarray:
        raise NotImplementedError


@dataclass(frozen=True)
class MinArea(CleanUp):
    keyword: ClassVar[str] = "min-area"
    title: ClassVar[str] = "Drop small pieces"
    operation: ClassVar[str] = "min_area"

    pixels: int = whole_number(
        100, 1, 100_000, "Connected pieces of fewer are dropped.", (5, 10, 25, 50, 100, 200, 400, 800)
    )

    def at_every_threshold(self, soft: np.ndarray) -> np.ndarray:
        from edgestudio.core.edges.kernels.opening import area_opening

        pixels, values = pixels_of(soft > 0), np.ascontiguousarray(soft, np.float32)
        # Positive floats sort as their bits do, and one sort of whole numbers is quicker than an argsort.
        keys = np.sort(values.ravel()[pixels].view(np.uint32).astype(np.int64) << 32 | pixels)
        return area_opening(values, keys[::-1] & 0xFFFFFFFF, self.pixels)
