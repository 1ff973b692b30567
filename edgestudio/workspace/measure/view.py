"""The choices of Measure, and what it finds out about the image on screen."""

from dataclasses import dataclass, replace
from typing import Self

from edgestudio.core.geometry.lines import Position
from edgestudio.core.metrics.regions import Box
from edgestudio.evaluation.measuring.results import MeasuredImage
from edgestudio.workspace.view import ModeView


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
