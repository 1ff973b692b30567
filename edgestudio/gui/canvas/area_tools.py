"""The tools that act on what is there: the brushes, and those that pick a segment or a region."""

from collections.abc import Callable

import numpy as np

from edgestudio.core.geometry import strokes
from edgestudio.core.geometry.strokes import Position
from edgestudio.gui.canvas.tool import Pointer, Tool
from edgestudio.render.colours import LAYER_COLOURS
from edgestudio.render.layers import PixelLayer
from edgestudio.workspace.commands import annotation, review
from edgestudio.workspace.memo import Memo
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace

_REMOVING = "#ff3b30"


class _Tool(Tool):
    def __init__(self, workspace: Workspace, repaint: Callable[[], None]) -> None:
        self._workspace = workspace


class Hand(_Tool):
    def release(self, pointer: Pointer) -> None:
        if self._workspace.mode.judges_runs:
            review.pick_region(self._workspace, *pointer.spot)


class Eraser(_Tool):
    pans = False
    colour = _REMOVING
    _opened: OpenImage | None = None

    @property
    def radius(self) -> float:
        return self._workspace.view.brush / 2

    @property
    def is_drawing(self) -> bool:
        return self._opened is not None

    def press(self, pointer: Pointer) -> None:
        self._opened, self._shift = annotation.editable(self._workspace), pointer.shift
        self._last: Position = pointer.spot
        self._dabs: list[np.ndarray] = []
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        if self._opened:
            path = [self._last, pointer.spot]
            self._dabs.append(strokes.brush_pixels(path, self._workspace.view.brush, self._opened.shape))
            self._last = pointer.spot

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        self.finish()

    def finish(self) -> None:
        opened, self._opened = self._opened, None
        if opened:
            self._apply(opened, np.concatenate(self._dabs))

    def abandon(self) -> None:
        self._opened = None

    def preview(self) -> list[PixelLayer]:
        if self._opened is None:
            return []
        return [PixelLayer("brush", self.colour, np.concatenate(self._dabs), self._opened.shape[1], 0.35)]

    def _apply(self, opened: OpenImage, pixels: np.ndarray) -> None:
        annotation.erase(self._workspace, opened, pixels)


class IgnoreBrush(Eraser):
    """With Shift it clears."""

    colour = LAYER_COLOURS["ignored"]

    def _apply(self, opened: OpenImage, pixels: np.ndarray) -> None:
        annotation.ignore(self._workspace, opened, pixels, not self._shift)


class Trim(_Tool):
    """Shows the segment under the cursor, and deletes it on a click."""

    pans = False
    colour = _REMOVING

    def __init__(self, workspace: Workspace, repaint: Callable[[], None]) -> None:
        super().__init__(workspace, repaint)
        self._memo = Memo()
        self._under: tuple[OpenImage, np.ndarray] | None = None

    def move(self, pointer: Pointer) -> None:
        opened = annotation.editable(self._workspace)
        segments = self._segments(opened) if opened else None
        self._under = (opened, segments.at(pointer.spot, pointer.reach)) if opened and segments else None

    def press(self, pointer: Pointer) -> None:
        self.move(pointer)
        under, self._under = self._under, None
        if under and len(under[1]):
            self._apply(*under)

    def abandon(self) -> None:
        self._under = None

    finish = abandon

    def preview(self) -> list[PixelLayer]:
        return [PixelLayer("segment", self.colour, self._under[1], self._under[0].shape[1])] if self._under else []

    def _segments(self, opened: OpenImage) -> strokes.Segments | None:
        drawn = annotation.active_drawing(self._workspace, opened)
        return self._memo.get("segments", drawn, lambda: strokes.Segments(drawn.pixel_array, opened.shape))

    def _apply(self, opened: OpenImage, pixels: np.ndarray) -> None:
        annotation.erase(self._workspace, opened, pixels)


class Adopt(Trim):
    colour = "#ffffff"

    def _segments(self, opened: OpenImage) -> strokes.Segments | None:
        inspection = self._workspace.inspection
        if inspection is None or inspection.adoptable is None:
            return None
        self._run, pixels = inspection.adoptable
        return self._memo.get(
            "segments", inspection.own, lambda: strokes.Segments(pixels, opened.shape, junctions=True)
        )

    def _apply(self, opened: OpenImage, pixels: np.ndarray) -> None:
        annotation.draw(self._workspace, opened, pixels, self._run)
