"""The tools that act on an area or on what is there: the brushes, deleting a segment, and adopting lines."""

import numpy as np

from edgestudio.core.geometry.lines import Position, through
from edgestudio.core.geometry.painting import brush_pixels
from edgestudio.core.memo import Memo
from edgestudio.core.metrics.regions import Box
from edgestudio.gui.canvas.tool import Pointer, WorkspaceTool, box_between
from edgestudio.project.work.stroke_index import StrokeIndex, index_of
from edgestudio.project.work.strokes import Stroke
from edgestudio.render.colours import LAYER_COLOURS, REMOVING
from edgestudio.render.layers import OutlineLayer, PixelLayer, ShapeLayer
from edgestudio.workspace.annotate import adopting, annotation
from edgestudio.workspace.annotate.candidates import Candidates
from edgestudio.workspace.annotate.view import AnnotateView, aids, annotating
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


class StrokeTool(WorkspaceTool):
    """A tool that looks up the strokes near the pointer, in an index that it keeps until the drawing changes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._memo = Memo()

    def _index(self, opened: OpenImage) -> StrokeIndex:
        drawing = annotation.active_drawing(self._workspace, opened)
        return self._memo.get("index", drawing, lambda: index_of(drawing))


class Trim(StrokeTool):
    """Shows the segment under the cursor, and deletes it on a click."""

    _under: tuple[OpenImage, np.ndarray] | None = None

    def move(self, pointer: Pointer) -> None:
        self._under = None
        if opened := annotation.editable(self._workspace):
            self._under = opened, self._index(opened).segment_at(pointer.spot, pointer.reach)

    def press(self, pointer: Pointer) -> None:
        self.move(pointer)
        under, self._under = self._under, None
        if under and len(under[1]):
            annotation.erase(self._workspace, *under)

    def preview(self) -> list[PixelLayer]:
        return [PixelLayer("segment", REMOVING, self._under[1], self._under[0].shape[1])] if self._under else []


class Adopt(StrokeTool):
    """A click adopts one line. A box adopts all lines within it, and stays, so that it can be used on other images."""

    _under: tuple[OpenImage, Candidates, Stroke] | None = None
    _pressed: Position | None = None
    _box: Box | None = None

    @property
    def is_drawing(self) -> bool:
        return self._box is not None

    def press(self, pointer: Pointer) -> None:
        self._pressed = pointer.spot

    def move(self, pointer: Pointer) -> None:
        opened, self._under = annotation.editable(self._workspace), None
        if self._pressed and (self._box or pointer.has_left(self._pressed)):
            self._box = box_between(self._pressed, pointer.spot)
        elif opened and (candidates := aids(self._workspace).candidates):
            index = self._memo.get("index", candidates, lambda: index_of(candidates.drawing))
            if stroke := index.at(pointer.spot, pointer.reach):
                self._under = opened, candidates, stroke

    def release(self, pointer: Pointer) -> None:
        if self._pressed is None:
            return
        self.move(pointer)
        box, under = self._box, self._under
        self.abandon()
        self._workspace.choose(AnnotateView, adopt_box=box)
        if box:
            adopting.adopt_here(self._workspace)
        elif under:
            adopting.adopt(self._workspace, under[0], under[1].only(under[2]))

    def abandon(self) -> None:
        self._under = self._pressed = self._box = None

    def preview(self) -> list[PixelLayer]:
        if self._under is None:
            return []
        opened, _, stroke = self._under
        return [PixelLayer("segment", "#ffffff", stroke.pixels(opened.shape), opened.shape[1])]

    def shapes(self) -> list[ShapeLayer]:
        box = self._box or annotating(self._workspace).adopt_box
        return [OutlineLayer("#ffffff", ((box, ""),), margin=0)] if box else []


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
