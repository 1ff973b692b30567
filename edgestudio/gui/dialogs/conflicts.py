"""Where an imported review differs from the project's own."""

from dataclasses import astuple

from PySide6.QtWidgets import QWidget

from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.work.merging import Conflict
from edgestudio.report.tables.table import Table
from edgestudio.workspace.workspace import Workspace

_ADVICE = (
    "Both sides were kept. Click a row to see its image. Later, the filter “disagreed on” finds the verdicts again."
)


class Conflicts(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget, conflicts: list[Conflict]) -> None:
        super().__init__("Where the reviews differ", parent)
        self._workspace, self._conflicts = workspace, conflicts
        self.table = TableView()
        self.table.fill(Table(("Image", "What", "Yours", "Theirs"), list(map(astuple, conflicts)), range(4)))
        self.table.cellClicked.connect(self._show)
        closing = row(None, button("Close", self.accept))
        self.setLayout(column(label(_ADVICE, wrap=True), self.table, closing, margin=12))
        self.resize(780, 320)
        workspace.document.replaced.connect(self.reject)

    def _show(self, index: int) -> None:
        if (image := self._conflicts[index].image) in self._workspace.dataset.truth:
            self._workspace.show_image(image)
