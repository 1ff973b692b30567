"""Every setting of the protocol, each with its explanation. A change is scored at once, in the background."""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import PRESETS, Protocol, preset
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.review.scores import explain_difference
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.gui.widgets.option_controls import OptionControls
from edgestudio.workspace.commands.settings import set_protocol
from edgestudio.workspace.workspace import Workspace


class ProtocolDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Protocol", parent)
        self._workspace = workspace
        self._shown: object = None
        self.preset = Choice(self._take_preset)
        self.controls = OptionControls(Protocol, self._change)
        self.tolerance = cast(QLineEdit, self.controls.widgets["tolerance"])
        self.tolerance.textEdited.disconnect()  # half of a number must not be scored
        self.tolerance.editingFinished.connect(partial(self._change, "tolerance"))
        self.outcome, self.problem = label(wrap=True), label(role="warning", wrap=True)
        rows = [("Preset", self.preset, "A named set of the settings below.")] + [
            (self.controls.title(name), widget, self.controls.options[name].help)
            for name, widget in self.controls.widgets.items()
        ]
        grid = QGridLayout()
        grid.setSpacing(9)
        for down, (title, control, explanation) in enumerate(rows):
            control.setFixedWidth(120)
            for across, widget in enumerate((label(title), control, label(explanation, "muted"))):
                grid.addWidget(widget, down, across)
        why = button("Why does my number differ?", partial(explain_difference, workspace, parent))
        closing = row(why, None, button("Close", self.accept))
        self.setLayout(column(grid, self.problem, self.outcome, closing, margin=14))
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, protocol = self._workspace, self._workspace.project.protocol
        result, evaluation, is_final = workspace.shown.result, workspace.shown.evaluation, workspace.scoreboard.is_final
        score = f"\n{result.name}: ODS {result.scores.ods:.3f}" if is_final and result and result.scores else "\n"
        self.outcome.setText(protocol.describe(evaluation.radii if evaluation.protocol == protocol else None) + score)
        if protocol == self._shown:
            return
        self._shown = protocol
        self.preset.offer({name: name for name in (*PRESETS, protocol.name)}, protocol.name)
        self.controls.present(protocol)
        self.tolerance.setText(protocol.tolerance_text)

    def _take_preset(self, name: str) -> None:
        if name in PRESETS:
            self.problem.clear()
            set_protocol(self._workspace, preset(name))

    def _change(self, setting: str) -> None:
        try:
            protocol = self._workspace.project.protocol.with_options({setting: self.controls.value(setting)})
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.problem.clear()
            set_protocol(self._workspace, protocol)
