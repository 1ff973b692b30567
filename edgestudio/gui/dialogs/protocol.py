"""Every setting of the protocol, each with its explanation. A change is scored at once, in the background."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import MAX_THRESHOLDS, preset
from edgestudio.core.settings import CHOICES, EXPLANATIONS, PRESET_NAMES
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.review.sensitivity import explain_difference
from edgestudio.gui.widgets.basic import button, check_box, column, label, row
from edgestudio.gui.widgets.fields import Choice, Number
from edgestudio.workspace.commands.settings import set_protocol
from edgestudio.workspace.workspace import Workspace

_TITLES = {"nms": "NMS", "thin": "Thinning", "protocol": "Preset"}


class ProtocolDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Protocol", parent)
        self._workspace = workspace
        self._shown: object = None
        self.preset = Choice(self._take_preset)
        self.choices = {
            name: Choice(partial(self._change, name), {one: one for one in CHOICES[name]}) for name in CHOICES
        }
        self.choices["tolerance_base"].offer({one: one for one in CHOICES["tolerance_base"][:2]}, None)
        self.tolerance = QLineEdit()
        self.tolerance.editingFinished.connect(lambda: self._change("tolerance", self.tolerance.text()))
        self.thresholds = Number(partial(self._change, "thresholds"), (1, MAX_THRESHOLDS))
        self.beta = Number(partial(self._change, "beta"), (0.001, 1000), 0.1, 3)
        self.thin = check_box("on", partial(self._change, "thin"))
        self.outcome, self.problem = label(wrap=True), label(role="warning", wrap=True)
        controls = {"protocol": self.preset, **self.choices} | {
            name: getattr(self, name) for name in ("tolerance", "thresholds", "thin", "beta")
        }
        grid = QGridLayout()
        grid.setSpacing(9)
        for place, (name, explanation) in enumerate(EXPLANATIONS.items()):
            title = label(_TITLES.get(name, name.replace("_", " ").capitalize()))
            controls[name].setFixedWidth(120)
            for across, widget in enumerate((title, controls[name], label(explanation, "muted"))):
                grid.addWidget(widget, place, across)
        why = button("Why does my number differ?", partial(explain_difference, workspace, parent))
        self.setLayout(
            column(grid, self.problem, self.outcome, row(why, None, button("Close", self.accept)), margin=14)
        )
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, protocol = self._workspace, self._workspace.project.protocol
        result, radii = workspace.result, workspace.evaluation.radii
        is_final = result and result.scores and workspace.scoreboard.is_final
        score = f"\n{result.name}: ODS {result.scores.ods:.3f}" if is_final and result and result.scores else "\n"
        self.outcome.setText(protocol.describe(radii if workspace.evaluation.protocol == protocol else None) + score)
        if protocol == self._shown:
            return
        self._shown = protocol
        self.preset.offer({name: name for name in (*PRESET_NAMES, protocol.name)}, protocol.name)
        for name, choice in self.choices.items():
            choice.choose(getattr(protocol, name))
        self.choices["tolerance_base"].setEnabled(protocol.tolerance_base != "pixels")
        self.tolerance.setText(protocol.tolerance_text)
        self.thin.setChecked(protocol.thin)
        self.thresholds.present(protocol.thresholds)
        self.beta.present(protocol.beta)

    def _take_preset(self, name: str) -> None:
        if name in PRESET_NAMES:
            self.problem.clear()
            set_protocol(self._workspace, preset(name))

    def _change(self, setting: str, value: Any) -> None:
        try:
            protocol = self._workspace.project.protocol.with_settings(**{setting: value})
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.problem.clear()
            set_protocol(self._workspace, protocol)
