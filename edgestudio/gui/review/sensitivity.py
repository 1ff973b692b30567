"""Why does my number differ? The run's scores with one setting changed at a time."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.edges.sensitivity import changes
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.scores import sensitivity_table
from edgestudio.workspace.review.analyses import Sensitivity
from edgestudio.workspace.workspace import Workspace


def explain_difference(workspace: Workspace, parent: QWidget) -> None:
    if workspace.shown.result and workspace.shown.result.scores and workspace.scoreboard.is_final:
        SensitivityDialog(workspace, workspace.shown.result, parent).show()
    else:
        workspace.said.emit("This needs a run whose scores are complete.")


class SensitivityDialog(Dialog):
    def __init__(self, workspace: Workspace, result: RunResult, parent: QWidget) -> None:
        super().__init__("Why does my number differ?", parent)
        self._expected = len(changes(result)) + 1
        self.work = Sensitivity(workspace)
        self.table, self.progress = TableView(), label(role="muted")
        self.table.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("+0.0000"))
        heading = label(
            f"{result.name}, with one setting changed at a time. Look for the row with your number.", wrap=True
        )
        as_scored = f"It was scored with NMS {result.run.nms}, under {workspace.shown.evaluation.protocol_text}."
        base = label(as_scored, "muted", wrap=True)
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(str(sensitivity_table(self.work.rows))))
        closing = row(self.progress, None, copy, button("Close", self.accept))
        self.setLayout(column(heading, base, self.table, closing, margin=12))
        self.resize(820, 520)
        self.work.changed.connect(self._refresh)
        workspace.document.replaced.connect(self.reject)
        self.finished.connect(lambda: self.work.queue.cancel())

    def _refresh(self) -> None:
        self.table.fill(sensitivity_table(self.work.rows))
        done = len(self.work.rows)
        self.progress.setText("" if done == self._expected else f"{done} of {self._expected} rows so far")
