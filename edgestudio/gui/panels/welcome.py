"""An empty window says what to do."""

from functools import partial

from PySide6.QtCore import Qt

from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.theme import icon
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.commands import opening
from edgestudio.workspace.workspace import Workspace

_INVITATION = (
    "Drop folders of photos, ground truth and edge maps on this window.\n"
    "Photos alone are enough to tune a detector or to annotate."
)


class Welcome(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        logo, self.text = label(), label(role="muted")
        logo.setPixmap(icon("application", side=192).pixmap(88))
        lines = logo, label("EdgeStudio", "title"), self.text
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ways = row(
            None,
            button("Open data…", partial(file_flows.open_data, workspace, self), role="primary"),
            button("Open a project…", partial(file_flows.open_project, workspace, self)),
            button("Try the demo", partial(opening.open_demo, workspace)),
            None,
        )
        self.setLayout(column(None, *lines, ways, None, None, margin=30, spacing=14))

    def refresh(self) -> None:
        is_opening = not self.workspace.project.is_empty and not self.workspace.scoreboard.error
        self.text.setText("Pairing the files…" if is_opening else _INVITATION)
