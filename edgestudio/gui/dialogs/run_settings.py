"""A run's name, and how its files are read."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from edgestudio.core.protocol import NMS_CHOICES
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import breakable, column, label
from edgestudio.gui.widgets.fields import Choice
from edgestudio.gui.widgets.option_controls import OptionControls
from edgestudio.project.runs.run import RunSpec
from edgestudio.workspace.workspace import Workspace


class RunSettings(Dialog):
    def __init__(self, workspace: Workspace, run: RunSpec, parent: QWidget) -> None:
        super().__init__("Run", parent)
        self._workspace, self._run = workspace, run
        self.name = QLineEdit(run.name)
        self.nms = Choice(lambda _: None, {None: "as the protocol says"} | {nms: nms for nms in NMS_CHOICES})
        self.nms.choose(run.nms)
        self.of_source = OptionControls(type(run.source.options), lambda _: None)
        self.of_run = OptionControls(RunSpec, lambda _: None, ["allow_missing"])
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("From", label(breakable(run.source.text), "muted", wrap=True))
        if not run.source.is_thin:
            form.addRow("NMS", self.nms)
        for controls, options in ((self.of_source, run.source.options), (self.of_run, run)):
            controls.present(options)
            for name, widget in controls.widgets.items():
                form.addRow(controls.title(name), widget)
        self.setLayout(column(form, self.closing_row("Apply"), margin=12))

    def accept(self) -> None:
        super().accept()
        run = self.of_run.applied_to(self._run)
        source = replace(run.source, options=self.of_source.applied_to(run.source.options))
        run = replace(run, name=self.name.text().strip() or run.name, nms=self.nms.value, source=source)
        self._workspace.edit(self._workspace.project.with_run_changed(run), "Run settings")
