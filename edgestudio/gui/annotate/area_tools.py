"""The two brushes: one erases strokes, and the other marks regions to ignore."""

import numpy as np

from edgestudio.core.geometry.lines import Position, through
from edgestudio.core.geometry.painting import brush_pixels
from edgestudio.gui.canvas.tool import Pointer, WorkspaceTool
from edgestudio.render.colours import LAYER_COLOURS, REMOVING
from edgestudio.render.layers import PixelLayer
from edgestudio.workspace.annotate import annotation
from edgestudio.workspace.annotate.view import annotating
from edgestudio.workspace.scenes.open_image import OpenImage


class Eraser(WorkspaceTool):
    colour = REMOVING
    _opened: OpenImage | None = None

    @property
    def radius(self) -> float:
        return annotating(self._workspace).brush / 2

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
            path = through([self._last, pointer.spot])
            self._dabs.append(brush_pixels(path, annotating(self._workspace).brush, self._opened.shape))
            self._last = pointer.spot

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        self.finish()

    def finish(self) -> None:
        opened, self._opened = self._opened, None
        if opened:
            self._apply(opened, np.unique(np.concatenate(self._dabs)))

    def abandon(self) -> None:
        self._opened = None

    def preview(self) -> list[PixelLayer]:
        if self._opened is None:
            return []
        return [PixelLayer("brush", self.colour, np.concatenate(self._dabs), self._opened.shape[1], 0.35)]

    def _apply(self, opened: OpenImage, pixels: np.ndarray) -> None:
        annotation.erase(self._workspace, opened, pixels)


class IgnoreBrush(Eraser):
    """Marks pixels as ignored or, while Shift is held, clears the mark."""

    colour = LAYER_COLOURS["ignored"]

    def _apply(self, opened: OpenImage, pixels: np.ndarray) -> None:
        annotation.ignore(self._workspace, opened, pixels, not self._shift)
