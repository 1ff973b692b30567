"""Chooses the runs whose maps are averaged."""

from PySide6.QtWidgets import QLineEdit, QWidget

from edgestudio.core.messages import InputError
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import check_box, column, holder, label, scrolling
from edgestudio.project.runs.average import with_average
from edgestudio.workspace.workspace import Workspace


class AverageDialog(Dialog):
    def __init__(self, workspace: Workspace, ticked: set[str], parent: QWidget) -> None:
        """`ticked` holds the ids of the runs that are chosen at first."""
        super().__init__("Average runs", parent)
        self._workspace = workspace
        evaluation = workspace.shown.evaluation
        titles = {result.name: evaluation.run_title(result) for result in evaluation.results}
        self.boxes = {
            run.name: check_box(titles.get(run.name, run.name), lambda _: None) for run in workspace.project.runs
        }
        for run in workspace.project.runs:
            self.boxes[run.name].setChecked(run.id in ticked)
        self.name, self.problem = QLineEdit(placeholderText="Name of the new run"), label(role="warning", wrap=True)
        hint = label("The new run's edge map is the mean of the ticked runs' maps, taken before NMS.", wrap=True)
        runs = scrolling(holder(column(*self.boxes.values(), None, margin=6)))
        self.setLayout(column(hint, runs, self.name, self.problem, self.closing_row("Add"), margin=12))
        self.setMinimumWidth(380)

    def accept(self) -> None:
        members = [name for name, box in self.boxes.items() if box.isChecked()]
        try:
            project = with_average(self._workspace.project, self.name.text().strip(), members)
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
        self._workspace.edit_and_say(project, "Average runs", f"Added {project.runs[-1].name}.")
