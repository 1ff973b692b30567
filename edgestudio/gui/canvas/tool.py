"""The interface between the canvas and its tools. The base tool does nothing, and lets the left button pan."""

import math
from dataclasses import dataclass

from edgestudio.core.geometry.lines import Position
from edgestudio.core.metrics.regions import Box
from edgestudio.render.layers import PixelLayer, ShapeLayer
from edgestudio.workspace.commands.review import pick_region
from edgestudio.workspace.workspace import Workspace

_GRIP, DRAG = 9, 4  # pixels of the screen; a press that moves less than DRAG is a click


@dataclass(frozen=True)
class Pointer:
    spot: Position
    scale: float
    shift: bool = False

    @property
    def reach(self) -> float:
        """How near, in pixels of the image, a click must be."""
        return max(_GRIP / self.scale, 1.5)

    def has_left(self, pressed: Position) -> bool:
        return math.dist(self.spot, pressed) * self.scale >= DRAG


class Tool:
    pans = True

    @property
    def radius(self) -> float | None:
        """The radius of the circle that follows the cursor, or None for no circle."""
        return None

    @property
    def is_drawing(self) -> bool:
        return False

    def press(self, pointer: Pointer) -> None: ...

    def move(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        if self.is_drawing:
            self.finish()
        else:
            self.press(pointer)

    def finish(self) -> None: ...

    def abandon(self) -> None: ...

    def step_back(self) -> None: ...

    def preview(self) -> list[PixelLayer]:
        return []

    def shapes(self) -> list[ShapeLayer]:
        return []


class WorkspaceTool(Tool):
    pans = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace


class Hand(WorkspaceTool):
    pans = True

    def release(self, pointer: Pointer) -> None:
        if self._workspace.mode.judges_runs:
            pick_region(self._workspace, *pointer.spot)


def box_between(start: Position, end: Position) -> Box:
    return min(start[0], end[0]), min(start[1], end[1]), abs(start[0] - end[0]) + 1, abs(start[1] - end[1]) + 1
