"""Work whose image is gone or was replaced: what it holds, and the image that it should go to."""

from PySide6.QtWidgets import QAbstractItemView, QWidget

from edgestudio.core.messages import InputError, count_text, size_text
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import button, caption, column, label, row
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.ids import ImageKey
from edgestudio.project.work.image_work import ImageWork
from edgestudio.report.tables.scores import verdict_text
from edgestudio.report.tables.table import Table
from edgestudio.workspace.commands.unmatched import attach_work, delete_work
from edgestudio.workspace.workspace import Workspace

_ADVICE = (
    "Work on a file that has changed can be confirmed for the new file. For work whose image is gone, first pick the "
    "right image in the window. Undo takes either back."
)


class UnmatchedWork(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Work without its image", parent)
        self._workspace = workspace
        self._keys: list[ImageKey] = []
        self.table, self.problem = TableView(), label(role="warning", wrap=True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.attach, self.delete = button("Attach", self._attach, role="primary"), button("Delete", self._delete)
        answers = row(self.attach, self.delete, None, button("Close", self.accept))
        self.setLayout(column(label(_ADVICE, wrap=True), self.table, self.problem, answers, margin=12))
        self.resize(620, 300)
        workspace.changed.connect(self._refresh)
        self.table.itemSelectionChanged.connect(self._refresh)
        workspace.document.replaced.connect(self.reject)
        self._refresh()

    def _refresh(self) -> None:
        workspace, work = self._workspace, self._workspace.work
        keys = list(work.apart)
        if keys != self._keys:
            self._keys = keys
            states = ["file changed"] * len(work.held) + ["not found"] * len(work.unmatched)
            rows = [
                [key.names[0], state, self._contents(workspace.project.work[key])]
                for key, state in zip(keys, states, strict=True)
            ]
            self.table.fill(Table(("Image", "Why", "Holds"), rows, range(3)))
            self.table.clearSelection()
            if len(keys) == 1:
                self.table.selectRow(0)
        chosen, image = self._chosen, self._target
        verb = "Confirm for" if chosen in work.held else "Attach to"
        self.attach.setText(caption(f"{verb} {image}") if chosen and image else "Attach")
        self.attach.setEnabled(bool(chosen and image))
        self.delete.setEnabled(bool(chosen))

    @property
    def _chosen(self) -> ImageKey | None:
        rows = self.table.selectionModel().selectedRows()
        return self._keys[rows[0].row()] if rows and rows[0].row() < len(self._keys) else None

    @property
    def _target(self) -> str | None:
        workspace, chosen = self._workspace, self._chosen
        is_held = chosen is not None and chosen in workspace.work.held
        return workspace.attachment.image_of(chosen) if chosen and is_held else workspace.view.image

    def _contents(self, work: ImageWork) -> str:
        parts = [count_text(len(work.drawings), "drawing")] if work.drawings else []
        parts += ["an ignored region"] if work.ignored else []
        parts += [size_text(shape) for shape in work.shapes]
        parts += [verdict_text(self._workspace.shown.evaluation, verdict) for verdict in work.verdicts]
        return "; ".join(parts)

    def _attach(self) -> None:
        self.problem.clear()
        try:
            attach_work(self._workspace, self._keys[self.table.currentRow()], self._target or "")
        except InputError as error:
            self.problem.setText(str(error))

    def _delete(self) -> None:
        delete_work(self._workspace, self._keys[self.table.currentRow()])
