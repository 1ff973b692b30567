"""The tools beside the canvas, and the line under it that says how to use the one in hand."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar

from edgestudio.gui.canvas.viewer import Viewer
from edgestudio.gui.widgets.basic import Line, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.workspace import Workspace


class ToolStrip(QToolBar):
    def __init__(self) -> None:
        super().__init__(orientation=Qt.Orientation.Vertical, iconSize=QSize(16, 16))
        self.setObjectName("tools")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self._group = ""

    def add(self, action: QAction, group: str) -> None:
        """Adds a tool at the end, with a line before it where a new group begins."""
        if self._group not in ("", group):
            self.addSeparator()
        self._group = group
        self.addAction(action)
        self.widgetForAction(action).setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)


class ToolHint(Panel):
    """The hint stays for as long as the mode does, so that taking a tool does not move the picture."""

    delay_ms = 0

    def __init__(self, workspace: Workspace, viewer: Viewer) -> None:
        super().__init__(workspace)
        self._viewer, self.line = viewer, Line("muted")
        layout = row(self.line)
        layout.setContentsMargins(8, 3, 6, 3)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.line.setText(self._viewer.tool_entry.hint)
