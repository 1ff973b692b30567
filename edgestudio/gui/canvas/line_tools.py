"""The tools that draw a line: pen, polyline and intelligent scissors."""

from collections.abc import Callable

import numpy as np

from edgestudio.core.geometry import strokes
from edgestudio.core.geometry.strokes import Position
from edgestudio.gui.canvas.tool import Pointer, Tool
from edgestudio.render.layers import PixelLayer
from edgestudio.workspace.commands import annotation
from edgestudio.workspace.commands.annotators import active_annotator, annotators_here
from edgestudio.workspace.jobs import Job, JobQueue
from edgestudio.workspace.memo import Memo
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace

_SNAP_COLOUR = "#5fe3a1"


class LineTool(Tool):
    pans = False

    def __init__(self, workspace: Workspace, repaint: Callable[[], None]) -> None:
        self._workspace, self._repaint = workspace, repaint
        self._opened: OpenImage | None = None  # on which the stroke began
        self._points: list[Position] = []
        self._ahead: list[Position] = []  # what a click would add
        self._snapped: Position | None = None
        self._memo = Memo()

    @property
    def is_drawing(self) -> bool:
        return bool(self._points)

    def finish(self) -> None:
        opened, points = self._opened, self._points
        self.abandon()
        if opened and points:
            annotation.draw(self._workspace, opened, strokes.curve_pixels(points, opened.shape))

    def abandon(self) -> None:
        self._opened, self._points, self._ahead, self._snapped = None, [], [], None

    def preview(self) -> list[PixelLayer]:
        opened = self._opened or annotation.editable(self._workspace)
        if opened is None:
            return []
        width, layers = opened.shape[1], []
        if self._snapped:
            layers.append(
                PixelLayer("snap", _SNAP_COLOUR, strokes.brush_pixels([self._snapped], 4, opened.shape), width, 0.7)
            )
        if self._points:
            colour = annotators_here(self._workspace, opened)[active_annotator(self._workspace, opened)]
            layers.append(
                PixelLayer(
                    "ahead", "#ffffff", strokes.line_pixels([self._points[-1], *self._ahead], opened.shape), width
                )
            )
            layers.append(PixelLayer("stroke", colour, strokes.line_pixels(self._points, opened.shape), width))
        return layers

    def _begin(self, pointer: Pointer) -> bool:
        self._opened = annotation.editable(self._workspace)
        if self._opened:
            self._points = [self._aim(pointer)]
        return self._opened is not None

    def _aim(self, pointer: Pointer) -> Position:
        """The pointer's pixel or, near the end of a line or this stroke's own start, that end. Shift never snaps."""
        opened, self._snapped = self._opened or annotation.editable(self._workspace), None
        if opened is None:
            return pointer.spot
        if self._workspace.view.snap and not pointer.shift:
            drawn = annotation.active_drawing(self._workspace, opened)
            ends = self._memo.get("ends", drawn, lambda: strokes.line_ends(drawn.pixel_array, opened.shape))
            if self._points and np.ptp(self._points, axis=0).max() > 2 * pointer.reach:
                ends = np.union1d(ends, [self._points[0][1] * opened.shape[1] + self._points[0][0]])
            self._snapped = strokes.nearest(ends, pointer.spot, pointer.reach, opened.shape)
        return self._snapped or strokes.clamped(pointer.spot, opened.shape)


class Pen(LineTool):
    def press(self, pointer: Pointer) -> None:
        self._begin(pointer)

    def move(self, pointer: Pointer) -> None:
        self._aim(pointer)
        if self._opened:
            self._points.append(strokes.clamped(pointer.spot, self._opened.shape))

    def release(self, pointer: Pointer) -> None:
        if self._points:
            end = self._aim(pointer)
            # A short stroke that starts at a line's end must not fold back onto it.
            self._points.append(pointer.spot if end == self._points[0] and len(self._points) < 8 else end)
            self.finish()


class Polyline(LineTool):
    def __init__(self, workspace: Workspace, repaint: Callable[[], None]) -> None:
        super().__init__(workspace, repaint)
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
        self._ahead = self._path_to(spot) if self._points else []

    def step_back(self) -> None:
        if self._points:
            self._points, self._ahead = self._points[: self._corners.pop()], []
        if not self._points:
            self.abandon()

    def _path_to(self, spot: Position) -> list[Position]:
        return [spot]


class Scissors(Polyline):
    """The map of paths from each anchor is made in the background; a click that comes first waits for it."""

    def __init__(self, workspace: Workspace, repaint: Callable[[], None]) -> None:
        super().__init__(workspace, repaint)
        self._queue = JobQueue(workspace.jobs)
        self._paths: strokes.Scissors | None = None
        self._pointer: Pointer | None = None

    def press(self, pointer: Pointer) -> None:
        if self._points and not self._is_ready() and self._opened and self._opened.photo is not None:
            self._paths = strokes.Scissors(self._opened.photo, self._points[-1])
        super().press(pointer)
        self._prepare()

    def move(self, pointer: Pointer) -> None:
        self._pointer = pointer
        super().move(pointer)

    def step_back(self) -> None:
        super().step_back()
        self._prepare()

    def _is_ready(self) -> bool:
        return self._paths is not None and bool(self._points) and self._paths.anchor == self._points[-1]

    def _path_to(self, spot: Position) -> list[Position]:
        return self._paths.path_to(spot) if self._paths and self._is_ready() else [spot]

    def _prepare(self) -> None:
        self._paths = None
        if self._opened is None:
            return
        photo, anchor = self._opened.photo, self._points[-1]
        if photo is None:
            self._workspace.said.emit("This image has no photo, so the scissors draw straight lines.")
            return

        def prepare(job: Job) -> None:
            job.post(self._prepared, strokes.Scissors(photo, anchor))

        self._queue.request(prepare)

    def _prepared(self, paths: strokes.Scissors) -> None:
        self._paths = paths
        if self._pointer:
            self.move(self._pointer)
            self._repaint()
