"""The one table of tools. The menu, the toolbar, the keys and the canvas all come from it."""

from collections.abc import Callable
from dataclasses import dataclass

from edgestudio.gui.canvas import area_tools, line_tools
from edgestudio.gui.canvas.tool import Tool
from edgestudio.workspace.modes import ANNOTATE
from edgestudio.workspace.workspace import Workspace


@dataclass(frozen=True)
class ToolEntry:
    title: str
    key: str
    make: Callable[[Workspace, Callable[[], None]], Tool]  # the second argument repaints the canvas
    mode: str | None = ANNOTATE.name  # None works in every mode


TOOLS = {  # each has an icon of its name
    "hand": ToolEntry("Pan", "H", area_tools.Hand, mode=None),
    "pen": ToolEntry("Pen", "P", line_tools.Pen),
    "polyline": ToolEntry("Polyline", "L", line_tools.Polyline),
    "scissors": ToolEntry("Intelligent scissors", "I", line_tools.Scissors),
    "eraser": ToolEntry("Eraser", "E", area_tools.Eraser),
    "trim": ToolEntry("Delete a segment", "T", area_tools.Trim),
    "ignore": ToolEntry("Brush a region to ignore", "M", area_tools.IgnoreBrush),
    "adopt": ToolEntry("Adopt a segment", "A", area_tools.Adopt),
}
