"""The choices of Measure, and what it finds out about the image on screen."""

import math
from dataclasses import dataclass, replace
from typing import Self

from edgestudio.core.geometry.lines import Position
from edgestudio.core.metrics.regions import Box
from edgestudio.evaluation.measuring.results import MeasuredImage
from edgestudio.workspace.view import ModeView

_ON_OUTLINE, _ON_OUTLINE_PIXELS = 0.03, 3  # how far from an outline a point may lie: a share of the diameter, or pixels


@dataclass(frozen=True)
class Place:
    box: Box


@dataclass(frozen=True)
class MeasureView(ModeView):
    ruler: tuple[Position, Position] | None = None  # it stays from image to image
    place: Place | None = None  # of the object that was picked
    figure: str | None = None  # of the histogram

    @property
    def focus(self) -> Place | None:
        return self.place

    def cleared(self) -> Self:
        return replace(self, place=None) if self.place else replace(self, ruler=None)

    def on_another_image(self) -> Self:
        return replace(self, place=None)

    def in_another_mode(self) -> Self:
        return replace(self, place=None)


@dataclass(frozen=True, eq=False)
class Sizes:
    image: MeasuredImage | None = None
    mm_per_pixel: float | None = None  # the scale at which it was judged

    def diameter_through(self, *points: tuple[float, float]) -> float | None:
        """The diameter, in pixels, of the round object on whose outline all these points lie."""
        for line in self.image.lines if self.image else ():
            if line.diameter and line.centre:
                diameter = line.diameter / (self.mm_per_pixel or 1)
                farthest = max(abs(math.dist(point, line.centre) - diameter / 2) for point in points)
                if farthest <= max(_ON_OUTLINE * diameter, _ON_OUTLINE_PIXELS):
                    return diameter
        return None
