"""The commands on the active annotator's selected strokes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from edgestudio.core.geometry import line_edits
from edgestudio.core.geometry.lines import Line, Position, chain_of, compact, is_closed
from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.lines.linking import join_near_ends
from edgestudio.core.messages import InputError
from edgestudio.project.work.stroke_index import StrokeIndex, index_of
from edgestudio.project.work.strokes import Stroke
from edgestudio.workspace import preferences
from edgestudio.workspace.annotate.annotation import active_drawing, editable, revise
from edgestudio.workspace.annotate.view import AnnotateView, annotating
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace

_AROUND = 64  # pixels of the photo around the strokes that snap
_JOIN_REACH = 20  # pixels


def index_here(workspace: Workspace) -> StrokeIndex | None:
    opened = editable(workspace) if workspace.mode.edits_truth else None
    return index_of(active_drawing(workspace, opened)) if opened else None


def selected(workspace: Workspace) -> list[Stroke]:
    index = index_here(workspace) if annotating(workspace).selection else None
    return [stroke for stroke in annotating(workspace).selection if index and stroke in index]


def select_all(workspace: Workspace) -> None:
    if index := index_here(workspace):
        workspace.choose(AnnotateView, selection=index.strokes)


def replace_strokes(
    workspace: Workspace, opened: OpenImage, label: str, changes: Mapping[Stroke, Sequence[Stroke]]
) -> None:
    """Replaces each stroke by its new ones. Those that replace a selected stroke are selected."""
    if all(list(new) == [old] for old, new in changes.items()):
        return
    selection = tuple(new for old in annotating(workspace).selection for new in changes.get(old, (old,)))
    revise(workspace, opened, label, lambda drawing: index_of(drawing).drawing.with_replaced(changes), every=False)
    workspace.choose(AnnotateView, selection=selection)


def change_selected(workspace: Workspace, label: str, change: Callable[[Stroke], Sequence[Stroke]]) -> None:
    if opened := editable(workspace):
        replace_strokes(workspace, opened, label, {stroke: change(stroke) for stroke in selected(workspace)})


def _reshape(workspace: Workspace, stroke: Stroke, label: str, *lines: Line) -> None:
    if opened := editable(workspace):
        replace_strokes(workspace, opened, label, {stroke: [stroke.along(line) for line in lines]})


def add_vertex(workspace: Workspace, stroke: Stroke, spot: Position) -> None:
    _reshape(workspace, stroke, "Add a vertex", line_edits.with_vertex_near(stroke.line, spot))


def remove_vertex(workspace: Workspace, stroke: Stroke, index: int) -> None:
    _reshape(workspace, stroke, "Remove a vertex", line_edits.without_vertex(stroke.line, index))


def delete(workspace: Workspace) -> None:
    change_selected(workspace, "Delete", lambda stroke: [])


def smooth(workspace: Workspace) -> None:
    change_selected(workspace, "Smooth", lambda stroke: [stroke.along(line_edits.smoothed(stroke.line))])


def set_width(workspace: Workspace, width: int) -> None:
    """Sets the width of the selected strokes, and of those drawn next."""
    workspace.choose(AnnotateView, width=width)
    change_selected(workspace, "Width", lambda stroke: [stroke if stroke.filled else replace(stroke, width=width)])


def use_follows(workspace: Workspace, follows: str) -> None:
    preferences.remember(follows=follows)
    workspace.choose(AnnotateView, follows=follows)


def toggle_filled(workspace: Workspace) -> None:
    def toggled(stroke: Stroke) -> list[Stroke]:
        closed = stroke.along(line_edits.closed(stroke.line))
        return [replace(closed, filled=not stroke.filled, width=1, holes="")]

    change_selected(workspace, "Fill", toggled)


def split(workspace: Workspace, stroke: Stroke, spot: Position) -> None:
    _reshape(workspace, stroke, "Split", *line_edits.split_near(stroke.line, spot))
    workspace.choose(AnnotateView, selection=())


def close(workspace: Workspace) -> None:
    change_selected(workspace, "Close", lambda stroke: [stroke.along(line_edits.closed(stroke.line))])


def join(workspace: Workspace) -> None:
    """Joins those ends of the selected strokes that are near each other.

    A joined line takes the label and the width of the first of its strokes.
    """
    opened, strokes = editable(workspace), [stroke for stroke in selected(workspace) if not is_closed(stroke.line)]
    if opened is None or not strokes:
        raise InputError("Select the open strokes that are to be joined.")
    numbered = [np.insert(stroke.line, 3, number, axis=1) for number, stroke in enumerate(strokes)]
    changes: dict[Stroke, list[Stroke]] = {stroke: [] for stroke in strokes}
    for line in join_near_ends(numbered, _JOIN_REACH):
        first = strokes[line[:, 3].min()]
        changes[first].append(first.along(compact(chain_of(line[:, :3]))))
    if all(len(new) == 1 and not is_closed(new[0].line) for new in changes.values()):
        raise InputError(f"No two ends lie within {_JOIN_REACH} px of each other. Draw the piece between them.")
    replace_strokes(workspace, opened, "Join", changes)


def snap_to_photo(workspace: Workspace) -> None:
    """Moves the selected strokes onto whatever the scissors follow in the photo."""
    opened, strokes = editable(workspace), selected(workspace)
    if opened is None or not strokes:
        return
    if opened.photo is None:
        raise InputError("This image has no photo to snap to. Add photos with File ▸ Edit data and runs.")
    points = np.vstack([stroke.points for stroke in strokes])
    (left, top), (right, bottom) = np.maximum(points.min(axis=0) - _AROUND, 0), points.max(axis=0) + _AROUND
    scissors = Scissors(opened.photo[top:bottom, left:right], annotating(workspace).follows)
    corner = np.array([left, top, 0])
    change_selected(workspace, "Snap", lambda stroke: [stroke.along(scissors.snapped(stroke.line - corner) + corner)])
