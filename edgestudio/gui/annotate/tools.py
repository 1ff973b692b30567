"""The one table of tools. The menu, the toolbar, the keys and the canvas all come from it."""

from collections.abc import Callable
from dataclasses import dataclass

from edgestudio.gui.annotate import area_tools, line_tools, picking_tools
from edgestudio.gui.annotate.select_tool import Select
from edgestudio.gui.canvas.tool import Tool
from edgestudio.workspace.annotate.mode import ANNOTATE
from edgestudio.workspace.workspace import Workspace


@dataclass(frozen=True)
class ToolEntry:
    title: str
    key: str
    make: Callable[[Workspace], Tool]
    hint: str = ""  # how to go on, and how to finish
    mode: str | None = ANNOTATE.name  # None works in every mode
    tab: str | None = "Strokes"  # that holds its options


_ENDING = "Double-click or right-click ends it."
TOOLS = {  # each has an icon of its name
    "hand": ToolEntry("Pan", "H", picking_tools.Hand, mode=None, tab=None),
    "select": ToolEntry(
        "Select", "Z", Select, "Click or box strokes, and drag them or their points. Right-click for more."
    ),
    "pen": ToolEntry("Pen", "P", line_tools.Pen, "Drag to draw. The right button pans."),
    "polyline": ToolEntry("Polyline", "L", line_tools.Polyline, f"Click each corner. {_ENDING}"),
    "scissors": ToolEntry("Intelligent scissors", "I", line_tools.Scissors, f"Click along the line. {_ENDING}"),
    "redraw": ToolEntry(
        "Redraw a stretch", "Shift+P", line_tools.Redraw, "Drag from a stroke back onto it. What turns red is replaced."
    ),
    "eraser": ToolEntry("Eraser", "E", area_tools.Eraser, "Drag over what is to go."),
    "trim": ToolEntry(
        "Delete a segment", "T", picking_tools.Trim, "Click a line to delete it as far as its junctions."
    ),
    "ignore": ToolEntry(
        "Brush a region to ignore", "M", area_tools.IgnoreBrush, "Brush what is not to be scored. With Shift it clears."
    ),
    "ignore-polygon": ToolEntry(
        "Outline a region to ignore", "Shift+M", line_tools.IgnorePolygon, f"Click each corner. {_ENDING}"
    ),
    "adopt": ToolEntry(
        "Adopt", "A", picking_tools.Adopt, "Click a dashed line to adopt it, or drag a box around many."
    ),
    "ruler": ToolEntry("Ruler", "Shift+L", line_tools.Ruler, "Drag from one point to another.", tab="Measure"),
}
