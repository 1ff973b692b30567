"""The panels, menus and tools that Annotate mode adds to the window."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from edgestudio.gui.annotate import line_tools, picking_tools, teaching
from edgestudio.gui.annotate.agreement import Agreement
from edgestudio.gui.annotate.annotators import Annotators
from edgestudio.gui.annotate.select_tool import Select
from edgestudio.gui.annotate.selection import editing_marks, stroke_menu
from edgestudio.gui.annotate.strokes_panel import BRUSH_RANGE, Strokes
from edgestudio.gui.page import HAND, Action, Menu, Page, ToolEntry, actions_on
from edgestudio.gui.panels.canvas_bars import ThresholdBar
from edgestudio.gui.panels.classes import Classes
from edgestudio.gui.panels.runs import Runs
from edgestudio.workspace.annotate import annotation, labelling, settling, strokes
from edgestudio.workspace.annotate.mode import Annotate
from edgestudio.workspace.annotate.view import AnnotateView, annotating
from edgestudio.workspace.commands import viewing
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.workspace import Workspace

_Tool = partial(ToolEntry, tab="Strokes")
_ENDING = "Double-click or right-click ends it."
_TOOLS = {
    "select": _Tool(
        "Select", "Z", Select, "Click or box strokes, and drag them or their points. Right-click for more."
    ),
    "pen": _Tool("Pen", "P", line_tools.Pen, "Drag to draw. The right button pans."),
    "polyline": _Tool("Polyline", "L", line_tools.Polyline, f"Click each corner. {_ENDING}"),
    "scissors": _Tool("Intelligent scissors", "I", line_tools.Scissors, f"Click along the line. {_ENDING}"),
    "redraw": _Tool(
        "Redraw a stretch", "Shift+P", line_tools.Redraw, "Drag from a stroke back onto it. What turns red is replaced."
    ),
    "eraser": _Tool("Eraser", "E", picking_tools.Eraser, "Drag over what is to go."),
    "trim": _Tool("Delete a segment", "T", picking_tools.Trim, "Click a line to delete it as far as its junctions."),
    "ignore": _Tool(
        "Brush a region to ignore",
        "M",
        picking_tools.IgnoreBrush,
        "Brush what is not to be scored. With Shift it clears.",
    ),
    "ignore-polygon": _Tool(
        "Outline a region to ignore", "Shift+M", line_tools.IgnorePolygon, f"Click each corner. {_ENDING}"
    ),
    "adopt": _Tool(
        "Adopt",
        "A",
        picking_tools.Adopt,
        "Click a dashed line to adopt it, or drag a box around many.",
        spares="Teaching",
    ),
}
_STRIP = {  # each group's tools, with the names under their icons
    "choosing": {"hand": "Pan", "select": "Select"},
    "drawing": {"pen": "Pen", "polyline": "Polyline", "scissors": "Scissors", "adopt": "Adopt"},
    "correcting": {"redraw": "Redraw", "eraser": "Eraser", "trim": "Trim"},
    "ignoring": {"ignore": "Ignore", "ignore-polygon": "Outline"},
}


def _menus(workspace: Workspace, window: QWidget) -> dict[str, Menu]:
    anywhere = partial(actions_on(workspace), enabled=lambda: workspace.has_images)
    here = partial(anywhere, enabled=lambda: workspace.mode.edits_truth and workspace.has_images)
    on_selection = partial(anywhere, enabled=lambda: workspace.mode.edits_truth and annotating(workspace).selection)
    on_dispute = partial(anywhere, enabled=lambda: annotating(workspace).dispute)

    def is_here(mode: Mode) -> bool:
        return isinstance(mode, Annotate)

    def tool(tool: str, name: str, group: str) -> Action:
        entry, mode = (_TOOLS[tool], Annotate.name) if tool in _TOOLS else (HAND, None)
        action = anywhere(entry.title, viewing.take_tool, tool, mode, key=entry.key, icon=tool)
        return replace(action, name=name, tool_group=group, checked=lambda: workspace.view.tool == tool)

    labels: Menu = [
        here(f"Label {key}" if key else "No label", labelling.use_key, key, key=str(key), is_in_help=key < 2)
        for key in range(labelling.LABEL_KEYS + 1)
    ]
    done = here("Done", annotation.toggle_done, key="D", icon="done", name="Done", in_toolbar=is_here)
    return {
        "Annotate": [
            *(tool(*named, group) for group, tools in _STRIP.items() for named in tools.items()),
            anywhere("Larger brush", _resize_brush, 1, key="."),
            anywhere("Smaller brush", _resize_brush, -1, key=","),
            None,
            here("Select all strokes", strokes.select_all, key="Ctrl+A"),
            ("Label", labels),
            on_selection("Smooth", strokes.smooth),
            on_selection("Snap to the photo", strokes.snap_to_photo),
            on_selection("Join", strokes.join, key="Ctrl+J"),
            on_selection("Delete", strokes.delete, key="Del Ctrl+Backspace"),
            None,
            on_dispute("The disputed line is an edge", settling.settle, True, key="Y"),
            on_dispute("It is no edge", settling.settle, False, key="X"),
            None,
            replace(done, checked=partial(annotation.is_done, workspace)),
            here("Teach a detector from what is done", teaching.teach, window, key="Ctrl+T"),
            here("Revert this annotator here", annotation.revert),
            here("Blind", _toggle_blind, key="Ctrl+B", checked=lambda: annotating(workspace).blind),
        ],
    }


def _toggle_blind(workspace: Workspace) -> None:
    workspace.choose(AnnotateView, blind=not annotating(workspace).blind)


def _resize_brush(workspace: Workspace, by: int) -> None:
    size = annotating(workspace).brush + by * 2 * (annotating(workspace).brush // 12 + 1)
    workspace.choose(AnnotateView, brush=min(max(size, BRUSH_RANGE[0]), BRUSH_RANGE[1]))


ANNOTATE_PAGE = Page(
    Annotate(),
    {
        "Strokes": Strokes,
        "Teaching": teaching.Teaching,
        "Annotators": Annotators,
        "Agreement": Agreement,
    },
    left=(Runs, Classes),
    below=(ThresholdBar,),
    menus=_menus,
    tools=_TOOLS,
    marks=editing_marks,
    context_menu=stroke_menu,
)
