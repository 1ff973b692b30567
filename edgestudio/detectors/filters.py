"""The steps around the detector: filters that change the photo before it, and clean-up after it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from edgestudio.core.maps import pixels_of
from edgestudio.detectors.step import Step, number, whole_number


@dataclass(frozen=True)
class Filter(Step):
    """A step before the detector, which turns a photo into another."""


@dataclass(frozen=True)
class Flatten(Filter):
    keyword: ClassVar[str] = "flatten"
    title: ClassVar[str] = "Flatten the lighting"
    operation: ClassVar[str] = "flatten"

    sigma: float = number(25.0, 2, 1000, "Whatever is wider than this counts as lighting.", (6, 12, 25, 50, 100))


@dataclass(frozen=True)
class Median(Filter):
    keyword: ClassVar[str] = "median"
    title: ClassVar[str] = "Median"
    operation: ClassVar[str] = "median"

    size: int = whole_number(
        5, 3, 51, "The side of the window, in pixels. An even one is rounded up.", (3, 5, 7, 9, 13)
    )


@dataclass(frozen=True)
class Bilateral(Filter):
    keyword: ClassVar[str] = "bilateral"
    title: ClassVar[str] = "Bilateral"
    operation: ClassVar[str] = "bilateral"

    sigma: float = number(3.0, 0.5, 10, "The blur, in pixels.", (1.5, 3, 5))
    contrast: float = number(30.0, 1, 255, "Steps of more grey levels stay sharp.", (15, 30, 60, 120))


@dataclass(frozen=True)
class Clahe(Filter):
    keyword: ClassVar[str] = "clahe"
    title: ClassVar[str] = "Local contrast (CLAHE)"
    operation: ClassVar[str] = "clahe"

    limit: float = number(2.0, 0.1, 40, "How far contrast may be raised.", (0.5, 1, 2, 4))
    tiles: int = whole_number(8, 1, 64, "Along each side.", (2, 4, 8, 16))


@dataclass(frozen=True)
class Resize(Filter):
    keyword: ClassVar[str] = "resize"
    title: ClassVar[str] = "Reduce"
    operation: ClassVar[str] = "resize"

    scale: float = number(0.5, 0.05, 1, "The edge map returns to the size of the photo.", (0.25, 0.35, 0.5, 0.7, 1))


@dataclass(frozen=True)
class CleanUp(Step):
    """A step after the detector. Its `apply` takes binary edges."""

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
