"""What the canvas shows of the selection and a disputed place; and a stroke's context menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from edgestudio.core.geometry.scissors import FOLLOWS
from edgestudio.core.memo import Memo
from edgestudio.gui.annotate.select_tool import outlines, stroke_under
from edgestudio.gui.canvas.tool import Pointer
from edgestudio.gui.page import Marks
from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import caption
from edgestudio.render.colours import REMOVING
from edgestudio.render.layers import OutlineLayer, PixelLayer
from edgestudio.workspace.annotate import labelling, strokes
from edgestudio.workspace.annotate.view import AnnotateView, annotating
from edgestudio.workspace.workspace import Workspace


def editing_marks(workspace: Workspace, memo: Memo) -> Marks:
    """Returns the same layer objects while nothing has changed, so that the canvas does not repaint."""
    chosen, view = strokes.selected(workspace), annotating(workspace)

    def make() -> Marks:
        marks = outlines([stroke.line for stroke in chosen])
        pixels = []
        if (dispute := view.dispute) and workspace.inspection:
            pixels.append(PixelLayer("disputed", REMOVING, dispute.pixels, workspace.inspection.opened.shape[1]))
            marks.append(OutlineLayer(REMOVING, ((dispute.box, dispute.caption),)))
        return tuple(pixels), tuple(marks)

    return memo.get("marks", (chosen, view.dispute), make)


def stroke_menu(workspace: Workspace, pointer: Pointer, parent: QWidget) -> QMenu | None:
    """Builds the context menu of the stroke under the pointer, and selects that stroke unless it is selected."""
    index, chosen = strokes.index_here(workspace), strokes.selected(workspace)
    stroke, vertex = stroke_under(index, chosen, pointer) if index else (None, None)
    if stroke is None:
        return None
    if stroke not in chosen:
        chosen = [stroke]
        workspace.choose(AnnotateView, selection=(stroke,))
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add(text: str, command: Callable[..., object], *arguments: object) -> None:
        menu.addAction(text, partial(command, workspace, *arguments))

    if labels := labelling.labels_here(workspace):
        choices = menu.addMenu("Label")
        choices.addAction("No label", partial(labelling.use_label, workspace, None))
        for label in labels:
            use = partial(labelling.use_label, workspace, label.id)
            choices.addAction(swatch_icon(label.colour), caption(label.name), use)
    if vertex is None:
        add("Add a vertex here", strokes.add_vertex, stroke, pointer.spot)
    else:
        add("Remove this vertex", strokes.remove_vertex, stroke, vertex)
    if not stroke.filled:
        add("Split here", strokes.split, stroke, pointer.spot if vertex is None else stroke.points[vertex])
        add(*(("Join", strokes.join) if len(chosen) > 1 else ("Join its ends", strokes.close)))
    add("Keep only the outline" if stroke.filled else "Fill", strokes.toggle_filled)
    menu.addSeparator()
    add("Smooth", strokes.smooth)
    add(f"Snap to {FOLLOWS[annotating(workspace).follows].lower()}", strokes.snap_to_photo)
    menu.addSeparator()
    add("Delete", strokes.delete)
    return menu
