"""A run's name, and how its files are read."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from edgestudio.core.settings import CHOICES, POLARITIES
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets import Choice, breakable, button, column, label, row
from edgestudio.project.model import LIVE_RUN, RunSpec, unused_name
from edgestudio.workspace.commands.review import choose_run
from edgestudio.workspace.workspace import Workspace

_SWITCHES = {
    "resize": "Resize maps of another size",
    "transpose": "Transpose maps whose width and height are swapped",
    "allow_missing": "Score the rest where maps are missing",
}


class RunSettings(Dialog):
    def __init__(self, workspace: Workspace, run: RunSpec, parent: QWidget) -> None:
        super().__init__("Run", parent)
        self._workspace, self._run = workspace, run
        self.name, self.key = QLineEdit(run.name), QLineEdit(run.pred_key or "", placeholderText="the only one")
        self.nms = Choice(lambda _: None, {None: "as the protocol says"} | {one: one for one in CHOICES["nms"]})
        self.polarity = Choice(lambda _: None, {one: one for one in POLARITIES})
        self.nms.choose(run.nms)
        self.polarity.choose(run.polarity)
        self.switches = {name: QCheckBox(text) for name, text in _SWITCHES.items()}
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("From", label(breakable(run.detector.name if run.detector else run.path or ""), "muted", wrap=True))
        if run.path:
            for title, control in (("NMS", self.nms), ("Edges are", self.polarity), ("Array", self.key)):
                form.addRow(title, control)
            for name, switch in self.switches.items():
                switch.setChecked(getattr(run, name))
                form.addRow("", switch)
        apply = button("Apply", self.accept, role="primary")
        apply.setDefault(True)
        self.setLayout(column(form, row(None, button("Cancel", self.reject), apply), margin=12))

    def accept(self) -> None:
        super().accept()
        runs = self._workspace.project.runs
        taken = {LIVE_RUN, *(run.name for run in runs if run != self._run)}
        switched: dict[str, Any] = {name: switch.isChecked() for name, switch in self.switches.items()}
        changed = replace(
            self._run,
            name=unused_name(self.name.text().strip() or self._run.name, taken),
            nms=self.nms.value,
            polarity=self.polarity.value,
            pred_key=self.key.text().strip() or None,
            **switched,
        )
        runs = tuple(changed if run == self._run else run for run in runs)
        self._workspace.edit(replace(self._workspace.project, runs=runs), "Run settings")
        choose_run(self._workspace, changed.name)
