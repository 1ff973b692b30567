"""A run's name, and how its files are read."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from edgestudio.core.settings import CHOICES, MODEL_INPUTS, POLARITIES
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import breakable, column, label
from edgestudio.gui.widgets.fields import Choice, OptionalNumber
from edgestudio.project.model import RunSpec
from edgestudio.workspace.workspace import Workspace

_SWITCHES = {
    "pred_regions": "The maps are label images or masks: score their outlines",
    "resize": "Resize maps of another size",
    "transpose": "Transpose maps whose width and height are swapped",
    "allow_missing": "Score the rest where maps are missing",
    "score_no_data": "Score pixels that are marked as having no data",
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
        self.channel = OptionalNumber(lambda _: None, 9999, "the only one")
        self.label = OptionalNumber(lambda _: None, 65535, "none: the values are probabilities")
        self.channel.present_optional(run.pred_channel)
        self.label.present_optional(run.pred_label)
        self.switches = {name: QCheckBox(text) for name, text in _SWITCHES.items()}
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow(
            "From",
            label(breakable(run.detector.text if run.detector else run.path or run.model or ""), "muted", wrap=True),
        )
        self.input = Choice(lambda _: None, {"auto": "whichever scores best"} | MODEL_INPUTS)
        self.input.choose(run.model_input)
        self.output = QLineEdit(run.model_output or "", placeholderText="the last")
        if (run.model or "").lower().endswith(".onnx"):
            form.addRow("Input", self.input)
            form.addRow("Output", self.output)
        if not (run.path or (run.detector and run.detector.is_thin)):
            form.addRow("NMS", self.nms)
        if run.path:
            for title, control in (
                ("NMS", self.nms),
                ("Edges are", self.polarity),
                ("Array", self.key),
                ("Plane or colour", self.channel),
                ("Class", self.label),
            ):
                form.addRow(title, control)
            for name, switch in self.switches.items():
                switch.setChecked(getattr(run, name))
                form.addRow("", switch)
        self.setLayout(column(form, self.closing_row("Apply"), margin=12))

    def accept(self) -> None:
        super().accept()
        switched: dict[str, Any] = {name: switch.isChecked() for name, switch in self.switches.items()}
        changed = replace(
            self._run,
            name=self.name.text().strip() or self._run.name,
            nms=self.nms.value,
            polarity=self.polarity.value,
            model_input=self.input.value,
            model_output=self.output.text().strip() or None,
            pred_key=self.key.text().strip() or None,
            pred_channel=self.channel.optional,
            pred_label=self.label.optional,
            **switched,
        )
        self._workspace.edit(self._workspace.project.with_run_changed(changed), "Run settings")
