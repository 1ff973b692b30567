"""The region of interest: its tools and its buttons, which Measure and the studio share."""

from functools import partial

from edgestudio.core.geometry.lines import Position
from edgestudio.core.geometry.painting import clamped
from edgestudio.core.metrics.regions import Box
from edgestudio.gui.canvas.tool import Pointer, WorkspaceTool, box_between
from edgestudio.gui.page import ToolEntry
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.render.layers import OutlineLayer, ShapeLayer
from edgestudio.workspace.commands import viewing
from edgestudio.workspace.measure import commands
from edgestudio.workspace.workspace import Workspace


class RegionTool(WorkspaceTool):
    """Drags one rectangle, and then hands back to panning."""

    _start: Position | None = None
    _box: Box | None = None

    def __init__(self, workspace: Workspace, is_shared: bool) -> None:
        super().__init__(workspace)
        self._is_shared = is_shared

    @property
    def is_drawing(self) -> bool:
        return self._box is not None

    def press(self, pointer: Pointer) -> None:
        self._start = pointer.spot

    def move(self, pointer: Pointer) -> None:
        if self._start and (self._box or pointer.has_left(self._start)) and (seen := self._workspace.inspection):
            self._box = box_between(clamped(self._start, seen.opened.shape), clamped(pointer.spot, seen.opened.shape))

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        box, workspace = self._box, self._workspace
        self.abandon()
        if box is None or min(box[2:]) < 2 or workspace.inspection is None:
            return
        if self._is_shared:
            commands.set_shared_roi(workspace, box)
        else:
            commands.set_image_roi(workspace, workspace.inspection.opened.key, box)
        workspace.show(tool="hand")

    def abandon(self) -> None:
        self._start = self._box = None

    def shapes(self) -> list[ShapeLayer]:
        return [OutlineLayer("#ffffff", ((self._box, ""),), margin=0)] if self._box else []


REGION_TOOLS = {
    name: ToolEntry(
        title, "", partial(RegionTool, is_shared=is_shared), f"Drag a rectangle around what counts {where}."
    )
    for name, title, is_shared, where in (
        ("shared region", "All images", True, "on every image"),
        ("image region", "This image", False, "on this image"),
    )
}


class RegionButtons(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._tools = {
            name: button(tool.title, partial(self._take, name), tool.hint) for name, tool in REGION_TOOLS.items()
        }
        for switch in self._tools.values():
            switch.setCheckable(True)
        self.clear = button("Clear", partial(commands.clear_roi, workspace))
        self.setLayout(row(*self._tools.values(), self.clear, spacing=4))

    def refresh(self) -> None:
        workspace = self.workspace
        for name, switch in self._tools.items():
            switch.setChecked(workspace.view.tool == name)
        whose = (
            "this image" if workspace.work.on(workspace.view.image).roi else workspace.project.data.roi and "all images"
        )
        self.clear.setEnabled(bool(whose))
        self.clear.setToolTip(f"Remove the region of {whose}" if whose else "No region has been drawn.")

    def _take(self, tool: str) -> None:
        viewing.take_tool(self.workspace, "hand" if self.workspace.view.tool == tool else tool, None)


class RegionTab(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        text = "Only what lies in the region of interest is shown, scored and measured. Draw one on:"
        self.setLayout(column(label(text, wrap=True), RegionButtons(workspace), None, margin=8, spacing=8))
