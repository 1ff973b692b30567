"""The Annotate part of the table of actions."""

from collections.abc import Callable
from functools import partial

from edgestudio.gui.action import Action, Menu
from edgestudio.gui.annotate.strokes_panel import BRUSH_RANGE
from edgestudio.gui.annotate.tools import TOOLS
from edgestudio.workspace.annotate import annotation, labelling, settling, strokes
from edgestudio.workspace.annotate.mode import ANNOTATE
from edgestudio.workspace.commands import models, viewing
from edgestudio.workspace.workspace import Workspace


def annotate_menu(workspace: Workspace) -> Menu:
    def annotating() -> bool:
        return workspace.mode.edits_truth and bool(workspace.evaluation.dataset.truth)

    def on_selection(text: str, command: Callable[[Workspace], object], *keys: str) -> Action:
        return Action(
            text, partial(command, workspace), keys, enabled=lambda: annotating() and workspace.view.selection
        )

    def side(text: str, is_edge: bool, key: str) -> Action:
        return Action(
            text, partial(settling.settle, workspace, is_edge), (key,), enabled=lambda: workspace.view.dispute
        )

    labels: Menu = [
        Action(
            f"Label {key}" if key else "No label",
            partial(labelling.use_key, workspace, key),
            (str(key),),
            None,
            annotating,
            is_in_help=key < 2,
        )
        for key in range(labelling.LABEL_KEYS + 1)
    ]
    return [
        *(_tool(workspace, name) for name in TOOLS),
        Action("Larger brush", partial(_resize_brush, workspace, 1), (".",)),
        Action("Smaller brush", partial(_resize_brush, workspace, -1), (",",)),
        None,
        Action("Select all strokes", partial(strokes.select_all, workspace), ("Ctrl+A",), enabled=annotating),
        ("Label", labels),
        on_selection("Smooth", strokes.smooth),
        on_selection("Snap to the photo", strokes.snap_to_photo),
        on_selection("Join", strokes.join, "Ctrl+J"),
        on_selection("Delete", strokes.delete, "Del"),
        None,
        side("The disputed line is an edge", True, "Y"),
        side("It is no edge", False, "X"),
        None,
        Action(
            "Done",
            partial(annotation.toggle_done, workspace),
            ("D",),
            "done",
            annotating,
            checked=partial(annotation.is_done, workspace),
            toolbars=(ANNOTATE.name,),
        ),
        Action(
            "Teach a detector from what is done",
            partial(models.teach_detector, workspace),
            ("Ctrl+T",),
            enabled=annotating,
        ),
        Action("Revert this annotator here", partial(annotation.revert, workspace), enabled=annotating),
        Action(
            "Blind",
            lambda: workspace.show(blind=not workspace.view.blind),
            ("Ctrl+B",),
            enabled=annotating,
            checked=lambda: workspace.view.blind,
        ),
    ]


def _tool(workspace: Workspace, name: str) -> Action:
    tool = TOOLS[name]
    return Action(
        tool.title,
        partial(viewing.take_tool, workspace, name, tool.mode),
        (tool.key,),
        name,
        lambda: workspace.evaluation.dataset.truth,
        checked=lambda: workspace.view.tool == name,
        toolbars=(tool.mode or ANNOTATE.name,),
    )


def _resize_brush(workspace: Workspace, by: int) -> None:
    size = workspace.view.brush + by * 2 * (workspace.view.brush // 12 + 1)
    workspace.show(brush=min(max(size, BRUSH_RANGE[0]), BRUSH_RANGE[1]))
