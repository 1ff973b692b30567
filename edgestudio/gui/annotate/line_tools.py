"""The tools that draw a line: by hand, by its corners, or along the photo."""

import math

import numpy as np

from edgestudio.core.geometry import lines, scissors
from edgestudio.core.geometry.line_edits import redrawn
from edgestudio.core.geometry.lines import Position
from edgestudio.core.geometry.painting import brush_pixels, clamped, filled_pixels
from edgestudio.core.memo import Identity
from edgestudio.gui.annotate.picking_tools import StrokeTool
from edgestudio.gui.canvas.tool import Pointer
from edgestudio.project.work.strokes import Stroke
from edgestudio.render.colours import LAYER_COLOURS, REMOVING
from edgestudio.render.layers import PathLayer, PixelLayer, PointLayer, ShapeLayer
from edgestudio.workspace.annotate import annotation, strokes
from edgestudio.workspace.annotate.annotators import active_annotator, annotators_here
from edgestudio.workspace.annotate.view import Aids, annotating
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.scenes.truth_layers import label_of
from edgestudio.workspace.workspace import Workspace

_SNAP_COLOUR = "#5fe3a1"


class LineTool(StrokeTool):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._opened: OpenImage | None = None  # the image on which the stroke began
        self._points: list[Position] = []
        self._ahead: list[Position] = []  # what a click would add
        self._snapped: Position | None = None

    @property
    def is_drawing(self) -> bool:
        return bool(self._points)

    @property
    def radius(self) -> float | None:
        return self._width / 2 if self._width > 1 else None

    def finish(self) -> None:
        opened, points = self._opened, self._points
        self.abandon()
        if opened and points:
            self._apply(opened, points)

    def abandon(self) -> None:
        self._opened, self._points, self._ahead, self._snapped = None, [], [], None

    def preview(self) -> list[PixelLayer]:
        if self._opened is None or not self._points:
            return []
        shape = self._opened.shape
        ahead = brush_pixels(lines.through([self._points[-1], *self._ahead]), 1, shape)
        drawn = brush_pixels(lines.through(self._points), self._width, shape)
        return [
            PixelLayer("ahead", "#ffffff", ahead, shape[1]),
            PixelLayer("stroke", self._colour(self._opened), drawn, shape[1]),
        ]

    def shapes(self) -> list[ShapeLayer]:
        return [PointLayer(_SNAP_COLOUR, np.array([self._snapped]))] if self._snapped else []

    @property
    def _width(self) -> int:
        return annotating(self._workspace).width

    def _colour(self, opened: OpenImage) -> str:
        workspace = self._workspace
        if label := annotating(workspace).label:
            return label_of(workspace.project, label).colour
        return annotators_here(workspace, opened)[active_annotator(workspace, opened)]

    def _apply(self, opened: OpenImage, points: list[Position]) -> None:
        annotation.draw(self._workspace, opened, lines.freehand(points))

    def _begin(self, pointer: Pointer) -> bool:
        self._opened = annotation.editable(self._workspace)
        if self._opened:
            self._points = [self._aim(pointer)]
        return self._opened is not None

    def _aim(self, pointer: Pointer) -> Position:
        """Returns the pointer's pixel, snapped to a nearby line or to this stroke's start unless Shift is held."""
        opened, self._snapped = self._opened or annotation.editable(self._workspace), None
        if opened is None:
            return pointer.spot
        if annotating(self._workspace).snap and not pointer.shift:
            has_gone_far = self._points and np.ptp(self._points, axis=0).max() > 2 * pointer.reach
            closes = has_gone_far and math.dist(pointer.spot, self._points[0]) <= pointer.reach
            self._snapped = self._points[0] if closes else self._index(opened).snapped(pointer.spot, pointer.reach)
        return self._snapped or clamped(pointer.spot, opened.shape)


class Pen(LineTool):
    def press(self, pointer: Pointer) -> None:
        self._begin(pointer)

    def move(self, pointer: Pointer) -> None:
        self._aim(pointer)
        if self._opened:
            self._points.append(clamped(pointer.spot, self._opened.shape))

    def release(self, pointer: Pointer) -> None:
        if self._points and self._opened:
            end = self._aim(pointer)
            # A short stroke that starts at a line's end must not fold back onto it.
            folds = end == self._points[0] and len(self._points) < 8
            self._points.append(clamped(pointer.spot, self._opened.shape) if folds else end)
            self.finish()


class Redraw(LineTool):
    """Replaces a stretch of a stroke with the dragged line, and leaves no gap."""

    _stroke: Stroke | None = None
    _reach = 0.0

    def press(self, pointer: Pointer) -> None:
        opened = annotation.editable(self._workspace)
        self._stroke = self._index(opened).at(pointer.spot, pointer.reach) if opened else None
        if opened and self._stroke:
            self._opened, self._points = opened, [clamped(pointer.spot, opened.shape)]
        else:
            self._workspace.said.emit("Start on the stroke that is to be redrawn.")

    def move(self, pointer: Pointer) -> None:
        self._reach = pointer.reach
        if self._opened:
            self._points.append(clamped(pointer.spot, self._opened.shape))

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        self.finish()

    def preview(self) -> list[PixelLayer]:
        if self._opened is None or self._stroke is None or not self._is_long_enough(self._points):
            return super().preview()
        replaced, shape = redrawn(self._stroke.line, lines.through(self._points), self._reach)[1], self._opened.shape
        return [PixelLayer("replaced", REMOVING, lines.pixels_along(replaced, shape), shape[1]), *super().preview()]

    @property
    def _width(self) -> int:
        return 1

    def _colour(self, opened: OpenImage) -> str:
        return "#ffffff"

    def _is_long_enough(self, points: list[Position]) -> bool:
        return bool(np.ptp(points, axis=0).max() > self._reach)

    def _apply(self, opened: OpenImage, points: list[Position]) -> None:
        if self._stroke and self._is_long_enough(points):
            line = redrawn(self._stroke.line, lines.through(points), self._reach)[0]
            strokes.replace_strokes(self._workspace, opened, "Redraw", {self._stroke: [self._stroke.along(line)]})


class Polyline(LineTool):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._corners: list[int] = []  # how many points there were before each click

    def press(self, pointer: Pointer) -> None:
        if self._points:
            self.move(pointer)
            self._corners.append(len(self._points))
            self._points += self._ahead
        elif self._begin(pointer):
            self._corners = [0]
        self._ahead = []
        if len(self._corners) > 2 and self._points and self._points[-1] == self._points[0]:
            self.finish()

    def move(self, pointer: Pointer) -> None:
        spot = self._aim(pointer)
        self._ahead = self._path_to(spot) if self._points and spot != self._points[-1] else []

    def step_back(self) -> None:
        if self._points:
            self._points, self._ahead = self._points[: self._corners.pop()], []
        if not self._points:
            self.abandon()

    def _path_to(self, spot: Position) -> list[Position]:
        return [spot]

    def _apply(self, opened: OpenImage, points: list[Position]) -> None:
        annotation.draw(self._workspace, opened, lines.through(points))


class IgnorePolygon(Polyline):
    def shapes(self) -> list[ShapeLayer]:
        closing = [lines.through([self._points[0], (self._ahead or self._points)[-1]])] if self._points else []
        return [PathLayer.along(LAYER_COLOURS["ignored"], closing), *super().shapes()]

    @property
    def _width(self) -> int:
        return 1

    def _colour(self, opened: OpenImage) -> str:
        return LAYER_COLOURS["ignored"]

    def _apply(self, opened: OpenImage, points: list[Position]) -> None:
        if len(points) > 2:
            annotation.ignore(self._workspace, opened, filled_pixels(lines.through(points), opened.shape), True)


class Scissors(Polyline):
    """Traces the photo, which is prepared in the background. Until then the preview is straight, and a click waits."""

    def press(self, pointer: Pointer) -> None:
        opened = self._opened or annotation.editable(self._workspace)
        if opened and opened.photo is None:
            self._workspace.said.emit("This image has no photo, so the scissors draw straight lines.")
        elif self._points:
            self._scissors(may_wait=True)
        super().press(pointer)

    def _scissors(self, may_wait: bool = False) -> scissors.Scissors | None:
        photo, inspection = self._opened.photo if self._opened else None, self._workspace.inspection
        if photo is None or inspection is None:
            return None
        follows = annotating(self._workspace).follows
        key = Identity(photo), follows
        ready = inspection.of(Aids).scissors if inspection.opened.photo is photo else None
        ready = ready if ready and ready.follows == follows else None
        if not (ready or may_wait or self._memo.holds("scissors", key)):
            return None
        return self._memo.get("scissors", key, lambda: ready or scissors.Scissors(photo, follows))

    def _path_to(self, spot: Position) -> list[Position]:
        ready = self._scissors()
        return [(x, y) for x, y in ready.path(self._points[-1], spot)[1:].tolist()] if ready else [spot]

    def _apply(self, opened: OpenImage, points: list[Position]) -> None:
        annotation.draw(self._workspace, opened, lines.freehand(points))
