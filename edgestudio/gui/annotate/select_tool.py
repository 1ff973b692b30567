"""The tool that selects strokes, and drags them or their vertices. The drawing changes when the button is let go."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from edgestudio.core.geometry import line_edits
from edgestudio.core.geometry.lines import Position, nearest_row
from edgestudio.core.geometry.painting import clamped
from edgestudio.gui.annotate.picking_tools import StrokeTool
from edgestudio.gui.canvas.tool import Pointer, box_between
from edgestudio.project.work.stroke_index import StrokeIndex
from edgestudio.project.work.strokes import Stroke
from edgestudio.render.layers import OutlineLayer, PathLayer, PointLayer, ShapeLayer
from edgestudio.workspace.annotate import annotation, strokes
from edgestudio.workspace.annotate.view import AnnotateView
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace

SELECTED, _HOVERED = "#ffffff", "#b8ffffff"


class _Drag(Protocol):
    def shapes(self, spot: Position) -> list[ShapeLayer]: ...

    def apply(self, workspace: Workspace, spot: Position) -> None: ...


@dataclass(frozen=True)
class _VertexDrag:
    opened: OpenImage
    stroke: Stroke
    vertex: int

    def shapes(self, spot: Position) -> list[ShapeLayer]:
        return outlines([self._line(spot)])

    def apply(self, workspace: Workspace, spot: Position) -> None:
        changes = {self.stroke: [self.stroke.along(self._line(spot))]}
        strokes.replace_strokes(workspace, self.opened, "Move a vertex", changes)

    def _line(self, spot: Position) -> np.ndarray:
        shape = self.opened.shape
        return line_edits.with_vertex_at(self.stroke.line, self.vertex, clamped(spot, shape), shape)


class _StrokeDrag:
    def __init__(self, opened: OpenImage, moved: list[Stroke], start: Position) -> None:
        self._opened, self._moved, self._start = opened, moved, start
        self._pieces = PathLayer.along(SELECTED, [stroke.line for stroke in moved]).pieces
        points = np.vstack([stroke.points for stroke in moved])
        self._least, self._most = -points.min(axis=0), np.array(opened.shape[::-1]) - 1 - points.max(axis=0)

    def shapes(self, spot: Position) -> list[ShapeLayer]:
        return [PathLayer(SELECTED, self._pieces + self._offset(spot))]

    def apply(self, workspace: Workspace, spot: Position) -> None:
        right, down = self._offset(spot).tolist()
        changes = {stroke: [stroke.moved(right, down, self._opened.shape)] for stroke in self._moved}
        strokes.replace_strokes(workspace, self._opened, "Move", changes)

    def _offset(self, spot: Position) -> np.ndarray:
        """Returns how far the strokes move. They stop at the image's border, so that nothing is cut off."""
        return np.subtract(spot, self._start).clip(self._least, self._most)


@dataclass(frozen=True)
class _BoxDrag:
    index: StrokeIndex
    start: Position
    kept: tuple[Stroke, ...]

    def shapes(self, spot: Position) -> list[ShapeLayer]:
        return [OutlineLayer(SELECTED, ((box_between(self.start, spot), ""),), margin=0)]

    def apply(self, workspace: Workspace, spot: Position) -> None:
        touched = self.index.touching(box_between(self.start, spot))
        workspace.choose(AnnotateView, selection=tuple(dict.fromkeys((*self.kept, *touched))))


class Select(StrokeTool):
    _hovered: Stroke | None = None
    _drag: _Drag | None = None
    _pressed: Position = (0, 0)
    _dragged_to: Position | None = None

    @property
    def is_drawing(self) -> bool:
        return self._dragged_to is not None

    def press(self, pointer: Pointer) -> None:
        opened, self._hovered = annotation.editable(self._workspace), None
        if opened is None:
            return
        index, chosen, self._pressed = self._index(opened), strokes.selected(self._workspace), pointer.spot
        stroke, vertex = stroke_under(index, chosen, pointer)
        if stroke is None:
            chosen = chosen if pointer.shift else []
            self._drag = _BoxDrag(index, pointer.spot, tuple(chosen))
        elif pointer.shift:
            chosen = [other for other in chosen if other != stroke] if stroke in chosen else [*chosen, stroke]
        else:
            chosen = chosen if stroke in chosen else [stroke]
            if vertex is not None and len(chosen) == 1:
                self._drag = _VertexDrag(opened, stroke, vertex)
            else:
                self._drag = _StrokeDrag(opened, chosen, pointer.spot)
        self._workspace.choose(AnnotateView, selection=tuple(chosen))

    def move(self, pointer: Pointer) -> None:
        if self._drag:
            self._dragged_to = pointer.spot if self._dragged_to or pointer.has_left(self._pressed) else None
        elif opened := annotation.editable(self._workspace):
            self._hovered = self._index(opened).at(pointer.spot, pointer.reach)

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        self.finish()

    def double_click(self, pointer: Pointer) -> None:
        """A double click on a stroke adds a vertex, or removes the vertex that is there."""
        if opened := annotation.editable(self._workspace):
            stroke, vertex = stroke_under(self._index(opened), strokes.selected(self._workspace), pointer)
            if stroke and vertex is not None:
                strokes.remove_vertex(self._workspace, stroke, vertex)
            elif stroke:
                strokes.add_vertex(self._workspace, stroke, pointer.spot)

    def finish(self) -> None:
        drag, spot = self._drag, self._dragged_to
        self.abandon()
        if drag and spot:
            drag.apply(self._workspace, spot)

    def abandon(self) -> None:
        self._drag = self._dragged_to = self._hovered = None

    def step_back(self) -> None:
        strokes.delete(self._workspace)

    def shapes(self) -> list[ShapeLayer]:
        if self._drag and self._dragged_to:
            return self._drag.shapes(self._dragged_to)
        return outlines([self._hovered.line], _HOVERED) if self._hovered else []


def stroke_under(index: StrokeIndex, chosen: list[Stroke], pointer: Pointer) -> tuple[Stroke | None, int | None]:
    """Finds the stroke at the pointer and the index of a vertex in reach. At a junction, the selected stroke wins."""
    nearest = index.at(pointer.spot, pointer.reach)
    for stroke in [*(chosen if len(chosen) == 1 else ()), *filter(None, [nearest])]:
        line = stroke.line
        vertices = np.flatnonzero(line[:, 2])
        closest, distance = nearest_row(line[vertices], pointer.spot)
        if distance <= pointer.reach * 2 / 3:  # so that a line with close vertices can still be grasped between them
            return stroke, int(vertices[closest])
    return nearest, None


def outlines(lines: list[np.ndarray], colour: str = SELECTED) -> list[ShapeLayer]:
    """Outlines a single line with its vertices, and several lines, which move only as a whole, with their ends."""
    points = [line[line[:, 2] != 0] if len(lines) == 1 else line[[0, -1]] for line in lines]
    return [PathLayer.along(colour, lines), PointLayer(colour, np.vstack(points)[:, :2])] if lines else []
