"""Every setting of the protocol, each with its explanation. A change is scored at once, in the background."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QWidget

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import PRESETS, Protocol, preset
from edgestudio.core.side_by_side import titles_of
from edgestudio.gui.dialogs.dialog import Dialog, TextDialog
from edgestudio.gui.review.scores import explain_difference
from edgestudio.gui.widgets.basic import button, column, label, menu_button, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.gui.widgets.option_controls import OptionControls
from edgestudio.report.tables.table import score_text
from edgestudio.workspace.commands import settings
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
        self.on_screen = Choice(partial(settings.show_protocol, workspace))
        self.on_screen.setFixedWidth(150)
        self.add = menu_button("Add", self._offer_more, "Scores every run under another protocol too")
        self.remove = menu_button("Remove", self._offer_removal)
        self.beside = label(role="muted")
        side_by_side = row(label("Side by side"), self.on_screen, self.add, self.remove, self.beside, None)
        why = button("Why does my number differ?", partial(explain_difference, workspace, parent))
        closing = row(why, None, button("Close", self.accept))
        self.setLayout(column(side_by_side, grid, self.problem, self.outcome, closing, margin=14))
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, protocol = self._workspace, self._workspace.project.protocol
        result, evaluation, is_final = workspace.shown.result, workspace.shown.evaluation, workspace.scoreboard.is_final
        score = (
            f"\n{evaluation.run_title(result)}: ODS {score_text(result.score('ods'))}"
            if is_final and result and result.scores
            else "\n"
        )
        self.outcome.setText(protocol.describe(evaluation.radii if evaluation.protocol == protocol else None) + score)
        titles = titles_of(workspace.project.protocols)
        self.on_screen.offer(titles, protocol)
        for widget in (self.on_screen, self.remove):
            widget.setEnabled(len(titles) > 1)
        several = "The chosen one is on screen, and its settings are below."
        self.beside.setText(several if len(titles) > 1 else "Add CEval or other tolerances, to compare their scores.")
        if protocol == self._shown:
            return
        self._shown = protocol
        self.preset.offer({name: name for name in (*PRESETS, protocol.name)}, protocol.name)
        self.controls.present(protocol)
        self.tolerance.setText(protocol.tolerance_text)

    def _offer_more(self, menu: QMenu) -> None:
        project = self._workspace.project
        for name, protocol in PRESETS.items():
            if protocol not in project.protocols and bool(protocol.benchmark) == bool(project.protocol.benchmark):
                menu.addAction(name, partial(self._attempt, settings.add_protocols, [protocol]))
        in_pixels = project.protocol.tolerance_base == "pixels"
        usual = "0px, 1px, 2px, 3px, 5px" if in_pixels else "0.0025, 0.005, 0.0075, 0.011, 0.015"
        add, prompt = partial(self._attempt, settings.add_tolerances), "The tolerances, as fractions or in pixels"
        menu.addAction("Other tolerances…", lambda: TextDialog("Other tolerances", prompt, usual, add, self).open())

    def _offer_removal(self, menu: QMenu) -> None:
        for protocol, title in titles_of(self._workspace.project.protocols).items():
            menu.addAction(title, partial(settings.remove_protocol, self._workspace, protocol))

    def _attempt(self, command: Callable[[Workspace, Any], None], argument: object) -> None:
        self.problem.clear()
        try:
            command(self._workspace, argument)
        except InputError as error:
            self.problem.setText(str(error))

    def _take_preset(self, name: str) -> None:
        if name in PRESETS:
            self.problem.clear()
            settings.set_protocol(self._workspace, preset(name))

    def _change(self, setting: str) -> None:
        try:
            protocol = self._workspace.project.protocol.with_options({setting: self.controls.value(setting)})
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.problem.clear()
            settings.set_protocol(self._workspace, protocol)
